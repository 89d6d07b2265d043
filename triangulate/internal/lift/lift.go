// Package lift bounds how much heights can weigh in a circuit of a polytope's points.
package lift

import (
	"context"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
)

// CircuitBound exceeds the sum of the absolute coefficients of every circuit of the
// lattice points of p: each side of one is a triangulation of a part of p.
func CircuitBound(ctx context.Context, p *lattice.Polytope) (exact.Int, error) {
	volume, err := p.Volume(ctx)
	if err != nil {
		return exact.Int{}, err
	}
	return exact.FromBig(volume).Mul(exact.New(2)).Add(exact.New(1)), nil
}

// SinkOrigin lowers the origin until it outweighs the rest of every circuit, so that the
// heights induce a star subdivision.
func SinkOrigin(heights exact.Vector, origin int, circuitBound exact.Int) {
	heights[origin] = exact.Int{}
	low, high := slices.MinFunc(heights, exact.Int.Cmp), slices.MaxFunc(heights, exact.Int.Cmp)
	spread := high.Sub(low)
	if spread.IsZero() {
		spread = exact.New(1)
	}
	heights[origin] = low.Sub(spread.Mul(circuitBound))
}
