package triangulate

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/triangulate/internal/flipwalk"
)

// RandomFRST returns a random fine regular star triangulation, and heights that
// induce it: a random positive definite quadratic form with noise, and the origin
// far below. It is quick at any size, but far from uniform. For that see
// [NewFairSampler].
func RandomFRST(ctx context.Context, c *Configuration, random *rand.Rand) (*Triangulation, []*big.Int, error) {
	if c.origin < 0 {
		return nil, nil, errNoOrigin
	}
	heights, form := c.squaredLengths(), make(exact.Vector, c.Dim()+1)
	for range c.Dim() {
		for j := range c.Dim() {
			form[j] = exact.New(random.Int64N(5) - 2)
		}
		atOrigin := form.Dot(c.vectors[c.origin])
		for i, v := range c.vectors {
			value := form.Dot(v).Sub(atOrigin)
			heights[i] = heights[i].Add(value.Mul(value))
		}
	}
	t, heights, err := c.perturbed(ctx, heights, true, random)
	return t, heights.Bigs(), err
}

// FairSampler draws fine regular triangulations by a random walk of flips whose
// equilibrium is exactly uniform. It reaches far larger configurations than a
// [Sampler], but its draws are only as fair as the walk is long, and that length
// is measured, not proved. It is not for concurrent use.
type FairSampler struct {
	graph *flipGraph
	walk  *flipwalk.Walk
	// Spacing is the number of flips proposed between two draws.
	Spacing int64
	// Correlation is the largest that was measured, over a quarter of the
	// spacing, for any entry of the GKZ vector. It is at most 1/2.
	Correlation float64
}

const (
	// records is how many GKZ vectors the correlations are measured on.
	records        = 200
	maxCorrelation = 0.5
	// stridesPerDraw brings a correlation that decays exponentially down to 1/16.
	stridesPerDraw = 4
)

// NewFairSampler prepares to draw the fine regular triangulations, star if opts
// says so, with opts.Seed. Without opts.Regular it draws the fine ones that flips
// connect to those, which for a polygon is all of them.
//
// It walks until it has forgotten its start: until 200 GKZ vectors at equal
// distances along its whole path show no entry with a correlation above 1/2 from
// one to the next. That costs about 50 draws. Past opts.Budget it gives [ErrBudget].
func NewFairSampler(ctx context.Context, c *Configuration, opts *Options) (*FairSampler, error) {
	o := opts.orDefault()
	graph, err := c.newFlipGraph(ctx, o)
	if err != nil {
		return nil, err
	}
	s := &FairSampler{graph: graph, walk: flipwalk.New(graph.problem)}
	if err := graph.start(ctx, s.walk, stream(o.Seed, 0)); err != nil {
		return nil, err
	}
	meter := parallel.Meter{Report: o.Progress}
	s.walk.Progress = meter.Add
	var path [][]float64
	for stride := 4 * s.walk.Sweep(); ; stride *= 2 {
		for len(path) < records {
			if _, err := s.walk.Run(ctx, stride, 0, 0); err != nil {
				return nil, err
			}
			if o.Budget > 0 && float64(s.walk.Flips)*graph.problem.FlipCost() > float64(o.Budget)*stepsPerFront {
				return nil, fmt.Errorf("%w: the walk has not yet forgotten its start", ErrBudget)
			}
			path = append(path, slices.Clone(s.walk.GKZ()))
		}
		s.Spacing, s.Correlation = stridesPerDraw*stride, largestCorrelation(path)
		if s.Correlation <= maxCorrelation {
			return s, nil
		}
		for i := range records / 2 {
			path[i] = path[2*i+1]
		}
		path = path[:records/2]
	}
}

// largestCorrelation compares each vector of a path with the next, entry by entry.
func largestCorrelation(path [][]float64) float64 {
	largest, series := 0.0, make([]float64, len(path))
	for j := range path[0] {
		for i, vector := range path {
			series[i] = vector[j]
		}
		// An entry that never changes has no correlation, and gives NaN.
		if r := stat.Correlation(series[1:], series[:len(series)-1], nil); r > largest {
			largest = r
		}
	}
	return largest
}

// Draw returns the next triangulation. [Triangulation.Regularity] gives its heights.
func (s *FairSampler) Draw(ctx context.Context) (*Triangulation, error) {
	if _, err := s.walk.Run(ctx, s.Spacing, 0, 0); err != nil {
		return nil, err
	}
	return s.graph.triangulation(s.walk), nil
}
