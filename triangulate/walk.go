package triangulate

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate/internal/flipwalk"
)

// flipGraph is a configuration prepared for random walks among one kind of its
// triangulations.
type flipGraph struct {
	config  *Configuration
	problem flipwalk.Problem
	// star is set when the walk's simplices leave out the origin.
	star bool
}

func (c *Configuration) newFlipGraph(ctx context.Context, o Options) (*flipGraph, error) {
	if o.Orbits {
		return nil, errSampledOrbits
	}
	if !o.Fine {
		return nil, errors.New("a random walk is among fine triangulations only")
	}
	if o.Star && c.origin < 0 {
		return nil, errNoOrigin
	}
	g := &flipGraph{config: c, star: o.Star && c.Dim() > 0}
	g.problem = flipwalk.Problem{Vectors: c.vectors, Cells: [][]int{upTo(len(c.points))}, Regular: o.Regular}
	if g.star {
		var err error
		if g.problem.Vectors, g.problem.Cells, err = c.cones(ctx); err != nil {
			return nil, err
		}
	}
	if g.problem.Vectors.Cols() > flipwalk.MaxRank {
		return nil, fmt.Errorf("%w: a walk flips simplices of at most %d vertices", lattice.ErrTooLarge, flipwalk.MaxRank)
	}
	bound, err := c.circuitBound(ctx)
	if err != nil {
		return nil, err
	}
	longest := slices.MaxFunc(c.squaredLengths(), exact.Int.Cmp)
	if bound.Mul(longest).BitLen() > maxEnergyBits {
		return nil, fmt.Errorf("%w: for a random walk, twice the volume times a point's squared length must be below 2^%d",
			lattice.ErrTooLarge, maxEnergyBits)
	}
	return g, nil
}

// maxEnergyBits keeps the value of a circuit on perturbed heights, which are 2^20
// times the squared lengths, exact in a float.
const maxEnergyBits = 32

// start puts a walk at a random triangulation near the Delaunay one.
func (g *flipGraph) start(ctx context.Context, w *flipwalk.Walk, random *rand.Rand) error {
	t, heights, err := g.config.perturbed(ctx, g.config.squaredLengths(), g.star, random)
	if err != nil {
		return err
	}
	simplices := t.simplices
	if g.star {
		simplices = make([][]int, len(t.simplices))
		for i, s := range t.simplices {
			simplices[i] = difference(s, []int{g.config.origin})
		}
	}
	rounded := make([]float64, len(heights))
	for i, h := range heights {
		rounded[i] = h.Float()
	}
	return w.Start(ctx, simplices, rounded, random)
}

// triangulation returns the one that a walk is at.
func (g *flipGraph) triangulation(w *flipwalk.Walk) *Triangulation {
	simplices := w.Simplices()
	if g.star {
		for i, s := range simplices {
			simplices[i] = append(s, g.config.origin)
		}
	}
	return newTriangulation(g.config, simplices)
}
