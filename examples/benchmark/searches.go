package main

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/facetwork/facetwork/hopper/search"
)

// A trial is one problem, searched from random starts with several seeds.
type trial struct {
	search.Problem
	label string
}

// Every trial has so many seeds, each with this long to reach the goal.
const trialSeeds, trialLimit = 5, 5 * time.Minute

func (b *bench) try(ctx context.Context, t trial) error {
	var seconds []float64
	var each []string
	reached := 0
	for i := range uint64(trialSeeds) {
		s, err := t.Setup(b.app.Seed+i, b.app.Workers)
		if err != nil {
			return err
		}
		result, err := s.Attempt(ctx, trialLimit)
		if err != nil {
			return err
		}
		if result.Reached {
			reached++
		} else {
			result.Seconds = math.Inf(1)
		}
		seconds, each = append(seconds, result.Seconds), append(each, fmt.Sprintf("%.2f", result.Seconds))
	}
	b.printf("%s: %d of %d seeds within %v, median %.2f s (%s)",
		t.label, reached, trialSeeds, trialLimit, median(seconds), strings.Join(each, " "))
	return nil
}

// records times the default searches to the Hopper paper's results.
func (b *bench) records(ctx context.Context) error {
	var trials []trial
	add := func(label string, p search.Problem) {
		trials = append(trials, trial{Problem: p, label: label})
	}
	for _, c := range [][3]int{{9, 5, 30}, {9, 6, 29}, {10, 5, 41}, {11, 5, 55}} {
		add(fmt.Sprintf("f(%d,%d) >= %d", c[0], c[1], c[2]),
			search.Problem{Game: search.Monotone, Size: c[0], Dim: c[1], Goal: c[2]})
	}
	for _, c := range [][3]int{{10, 6}, {11, 6}, {12, 6}, {13, 6}, {12, 8}, {13, 8}, {8, 4, 3}, {9, 4, 23}} {
		add(fmt.Sprintf("neighbourly (%d,%d), %d types", c[0], c[1], max(c[2], 1)),
			search.Problem{Game: search.Neighbourly, Size: c[0], Dim: c[1], Types: c[2]})
	}
	for _, vertices := range []int{28, 24} {
		add(fmt.Sprintf("width 6, %d vertices", vertices),
			search.Problem{Game: search.Hirsch, Size: vertices, Dim: 5})
	}
	for _, t := range trials {
		if err := b.try(ctx, t); err != nil {
			return err
		}
	}
	return nil
}
