package main

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/prismatoid"
	"github.com/facetwork/facetwork/hopper/rational"
	"github.com/facetwork/facetwork/hopper/search"
)

// A trial is one problem, searched from random starts with several seeds.
type trial struct {
	search.Problem
	label string
	seeds int
	limit time.Duration
	// adjust, if not nil, changes the game.
	adjust func(*search.Setup)
}

func (b *bench) try(ctx context.Context, t trial) error {
	var seconds []float64
	var each []string
	var hops hopper.HopCount
	reached := 0
	for i := range uint64(t.seeds) {
		s, err := t.Setup(b.app.Seed+i, b.app.Workers)
		if err != nil {
			return err
		}
		if t.adjust != nil {
			t.adjust(s)
		}
		result, err := s.Attempt(ctx, t.limit)
		if err != nil {
			return err
		}
		hops.Tried, hops.Improving = hops.Tried+result.Hops.Tried, hops.Improving+result.Hops.Improving
		if result.Reached {
			reached++
		} else {
			result.Seconds = math.Inf(1)
		}
		seconds, each = append(seconds, result.Seconds), append(each, fmt.Sprintf("%.2f", result.Seconds))
	}
	line := fmt.Sprintf("%s: %d of %d seeds within %v, median %.2f s (%s)",
		t.label, reached, t.seeds, t.limit, median(seconds), strings.Join(each, " "))
	if hops.Tried > 0 {
		line += fmt.Sprintf("; %.2f%% of %d hops improved", 100*float64(hops.Improving)/float64(hops.Tried), hops.Tried)
	}
	b.printf("%s", line)
	return nil
}

// records times the default searches to the Hopper paper's results.
func (b *bench) records(ctx context.Context) error {
	var trials []trial
	add := func(label string, p search.Problem) {
		trials = append(trials, trial{Problem: p, label: label, seeds: 5, limit: 5 * time.Minute})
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

// sparse is the ablation's goal for prismatoids, since hops alone do not reach
// width 6 in seconds: width 5, with at most one shortest path for this many pairs
// of the bases' neighbours.
const sparse = 100

func aimAtSparse(s *search.Setup) {
	verdict := func(width int, isSparse bool) hopper.Verdict {
		if width == 5 && isSparse {
			width++
		}
		return hopper.Verdict{Value: width}
	}
	game := s.Game
	s.Game.Propose = func(shape *hopper.Shape) hopper.Verdict {
		pairs := 1
		for f := range shape.Facets() {
			if math.Abs(shape.Plane(f)[shape.Dim()-1]) == 1 {
				pairs *= len(shape.Neighbours(f))
			}
		}
		return verdict(game.Propose(shape).Value, sparse*game.Hint(shape) <= pairs)
	}
	s.Game.Judge = func(_ context.Context, p *rational.Polytope) (hopper.Verdict, error) {
		q, err := prismatoid.New(p)
		if err != nil {
			return hopper.Verdict{}, err
		}
		pairs := int64(1)
		for f, neighbours := range p.Adjacent() {
			if on := p.Facets()[f].Vertices; slices.Equal(on, q.Bases()[0]) || slices.Equal(on, q.Bases()[1]) {
				pairs *= int64(len(neighbours))
			}
		}
		return verdict(q.Width(), q.Defect().Cmp(big.NewInt(pairs/sparse)) <= 0), nil
	}
}

// ablation compares the guides of the paper's move with each other and with ours.
func (b *bench) ablation(ctx context.Context) error {
	methods := [][2]string{{"anneal", "none"}, {"hop", "none"}, {"hop", "linear"}, {"hop", "small"}, {"hop", "paper"}}
	for _, base := range []trial{
		{Problem: search.Problem{Game: search.Monotone, Size: 9, Dim: 5}, label: "f(9,5) = 30"},
		{Problem: search.Problem{Game: search.Hirsch, Size: 24, Dim: 5, Rigid: true},
			label: fmt.Sprint("24 vertices, density <= 1/", sparse), adjust: aimAtSparse},
	} {
		for _, method := range methods {
			t := base
			t.Move, t.Guide, t.seeds, t.limit = method[0], method[1], 10, 10*time.Second
			t.label += fmt.Sprintf(", -move %s -guide %s", t.Move, t.Guide)
			if err := b.try(ctx, t); err != nil {
				return err
			}
		}
	}
	return nil
}
