package estimate

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/facetwork/facetwork/triangulate"
)

// refine goes from the bounds to a count or an estimate. The estimate comes first
// because it is cheap and tells whether the count is.
func (j *job) refine(ctx context.Context, n Number) (_ Number, err error) {
	most := math.Log10(float64(j.scaled(exactTriangulations)))
	few := log10(n.Upper.Value) <= most
	if !few {
		if n, err = j.sampleFronts(ctx, n); err != nil {
			return n, err
		}
	}
	if n.Method != Exact && n.likely() <= most {
		count, err := j.count(ctx, j.config, j.search(true, true, exactBudget))
		if err == nil {
			return counted(count), nil
		} else if !triangulate.OutOfReach(err) {
			return n, err
		}
	}
	if few {
		if n, err = j.sampleFronts(ctx, n); err != nil {
			return n, err
		}
	}
	if n.Method == Bounds {
		return j.anneal(ctx, n)
	}
	return n, nil
}

// likely returns the logarithm of the estimate, or without one, of the lower bound.
func (n Number) likely() float64 {
	if n.Method == Bounds {
		return log10(n.Lower.Value)
	}
	return n.Log10
}

// sampleFronts tries the quick sampler. Its runs grow more skewed with every
// point, and narrow ones may agree by luck, so it starts wider for more points.
func (j *job) sampleFronts(ctx context.Context, n Number) (Number, error) {
	points := len(j.config.Points())
	if points > sampledPoints {
		return n, nil
	}
	facets, err := j.config.Faces(ctx, j.polytope.Dim()-1)
	if err != nil {
		return n, err
	}
	largest := len(slices.MaxFunc(facets, func(a, b []int) int { return len(a) - len(b) }))
	excess := float64(min(max(points-narrowPoints, largest-narrowFacet, 0), sampledPoints-narrowPoints))
	o := j.search(true, true, sampleBudget)
	o.Runs, o.Seed = runs, j.Seed
	o.Width = int(j.scaled(int64(width * math.Exp2(excess/pointsPerWidthDoubling))))
	o.Draws = int(j.scaled(int64(draws * math.Exp2(excess/pointsPerDrawsDoubling))))
	e, err := triangulate.EstimateCount(ctx, j.config, o)
	if err != nil && !triangulate.OutOfReach(err) {
		return n, err
	}
	if e.Population != nil && e.Population.Cmp(n.Upper.Value) < 0 {
		n = bounded(n.Lower, Bound{e.Population, ByFineStar})
	}
	if err == nil && n.Method != Exact {
		n = n.withEstimate(e)
		n.Sampler = Fronts
	}
	return n, nil
}

// anneal estimates by random walks, or failing that raises the lower bound with confidence.
func (j *job) anneal(ctx context.Context, n Number) (Number, error) {
	o := j.search(true, true, annealBudget)
	o.Tolerance, o.Seed = annealTolerance/math.Sqrt(j.Effort), j.Seed
	a, err := triangulate.AnnealCount(ctx, j.config, o)
	switch {
	case err == nil:
		n = n.withEstimate(a.Estimate)
		n.Sampler = Annealing
	case errors.Is(err, triangulate.ErrUnreliable) && a.AtLeast > log10(n.Lower.Value):
		n.AtLeast, n.Sampler = min(a.AtLeast, log10(n.Upper.Value)), Annealing
	case !triangulate.OutOfReach(err):
		return n, err
	}
	return n, nil
}
