package eql

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
)

// dimensionMatrix returns a row for each base, with the power of it in each column named.
func dimensionMatrix(dimensions map[string]Dimension, columns []string) (exact.Matrix, error) {
	bases := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(dimensions)) {
		if !slices.Contains(columns, name) {
			return nil, fmt.Errorf("eql: a dimension is given for %q, which is not a column", name)
		}
		for base := range dimensions[name] {
			bases[base] = true
		}
	}
	for _, name := range columns {
		if _, ok := dimensions[name]; !ok {
			return nil, fmt.Errorf("eql: no dimension is given for %q; every column needs one, even a pure number", name)
		}
	}
	matrix := exact.NewMatrix(len(bases), len(columns))
	for i, base := range slices.Sorted(maps.Keys(bases)) {
		for j, name := range columns {
			matrix[i][j] = exact.New(int64(dimensions[name][base]))
		}
	}
	return matrix, nil
}

// eliminate brings the matrix to a multiple of its reduced echelon form on the columns
// given, tried in that order, and returns the pivot column of each of its first rows.
func eliminate(matrix exact.Matrix, columns []int) (pivots []int) {
	last := exact.New(1)
	for _, j := range columns {
		top := len(pivots)
		if i := slices.IndexFunc(matrix[top:], func(row exact.Vector) bool { return !row[j].IsZero() }); i >= 0 {
			matrix[top], matrix[top+i] = matrix[top+i], matrix[top]
			matrix.Pivot(top, j, last)
			last, pivots = matrix[top][j], append(pivots, j)
		}
	}
	return pivots
}

// dimensionless returns the change of variables of Buckingham's theorem: a law that
// holds in any units is a monomial with the target's dimension, times a function of
// the pure numbers that the inputs can form.
func (s *search) dimensionless() (change, error) {
	matrix, err := dimensionMatrix(s.Dimensions, append(s.train.names(), s.train.target()))
	if err != nil {
		return change{}, err
	}
	// The pivots end up in denominators and under roots, so positive inputs come first.
	var positive, others []int
	for j, v := range s.vars {
		if v.positive {
			positive = append(positive, j)
		} else {
			others = append(others, j)
		}
	}
	pivots, target := eliminate(matrix, append(positive, others...)), len(s.vars)
	if slices.ContainsFunc(matrix[len(pivots):], func(row exact.Vector) bool { return !row[target].IsZero() }) {
		return change{}, errors.New("eql: no product of the inputs has the target's dimension; " +
			"a constant of nature that the law needs must be a column too")
	}
	// like returns the monomial in the pivots that has the dimension of column j.
	like := func(j int) term {
		t := term{c: 1}
		for i, pivot := range pivots {
			if p, _ := new(big.Rat).SetFrac(matrix[i][j].Big(), matrix[i][pivot].Big()).Float64(); p != 0 {
				t = t.times(s.vars[pivot].to(p))
			}
		}
		return t
	}
	c := change{scale: like(target)}
	for j, v := range s.vars {
		if !slices.Contains(pivots, j) {
			c.inputs = append(c.inputs, expr{v.to(1).times(like(j).to(-1))})
		}
	}
	if c.inputs == nil {
		c.inputs = []expr{constant(1)}
	}
	return c, nil
}

// searchDimensionless is the whole of a search that was given dimensions.
func (s *search) searchDimensionless(ctx context.Context) (*Result, error) {
	if s.Start != nil {
		return nil, errors.New("eql: Start does not go with Dimensions")
	}
	c, err := s.dimensionless()
	if err != nil {
		return nil, err
	}
	r := s.refiner(context.WithoutCancel(ctx), 0)
	o := s.SearchOptions
	o.Dimensions, o.Validation = nil, c.data(&r.tape, s.allHeld)
	inner, err := newSearch(c.data(&r.tape, s.all), &o)
	if err != nil {
		return nil, fmt.Errorf("eql: a dimensionless ratio is undefined where an input is zero or negative: %w", err)
	}
	inner.heldShare = s.heldShare
	stopped := inner.explore(ctx, nil)
	s.allowed = append(s.allowed, Div, Exp, Log) // The dimensions may call for any power.
	var entries []entry
	for _, e := range inner.polished(r.ctx) {
		if judged, ok := r.judge(tidy(c.back(inner, e.e)), s.all, s.allHeld); ok && judged.size <= s.MaxSize {
			entries = append(entries, judged)
		}
	}
	result, err := s.result(r.ctx, entries)
	return result, cmp.Or(err, stopped)
}
