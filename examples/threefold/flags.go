package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/facetwork/facetwork/triangulate/threefold"
)

// words splits a list as people type it, with or without brackets.
func words(list string) []string {
	return strings.Fields(strings.ReplaceAll(strings.Trim(list, "[]() "), ",", " "))
}

func (p *program) setKahler(list string) error {
	p.kahler = nil
	for _, word := range words(list) {
		x, err := strconv.ParseFloat(word, 64)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return fmt.Errorf("%q is not a finite number", word)
		}
		p.kahler = append(p.kahler, x)
	}
	if p.kahler == nil {
		return errors.New("want a list of numbers")
	}
	return nil
}

// basisFlag holds indices or a matrix, or neither for the default basis.
type basisFlag struct {
	indices []int
	matrix  [][]int64
}

func (b *basisFlag) set(text string) error {
	*b = basisFlag{}
	if strings.Count(text, "[") > 1 {
		if json.Unmarshal([]byte(text), &b.matrix) != nil || strings.Contains(text, "null") {
			return errors.New("want a matrix of integers such as [[3,0,0,0,0,1],[1,0,0,0,0,0]]")
		}
		return nil
	}
	for _, word := range words(text) {
		index, err := strconv.Atoi(word)
		if err != nil {
			return fmt.Errorf("%q is not the index of a point", word)
		}
		b.indices = append(b.indices, index)
	}
	if b.indices == nil {
		return errors.New("want a list of indices")
	}
	return nil
}

func (b *basisFlag) apply(f *threefold.Family) (*threefold.Family, error) {
	if b.indices == nil && b.matrix == nil {
		return f, nil
	}
	classes := threefold.Divisors(b.indices...)
	for _, row := range b.matrix {
		if want := len(f.Configuration().Points()) - 1; len(row) != want {
			return nil, fmt.Errorf("-basis: a row has %d entries, and there are %d points besides the origin", len(row), want)
		}
		classes = append(classes, threefold.Sparse(slices.Insert(slices.Clone(row), f.Origin(), 0)))
	}
	f, err := f.WithBasis(classes)
	if err != nil {
		return nil, fmt.Errorf("-basis: %w", err)
	}
	return f, nil
}
