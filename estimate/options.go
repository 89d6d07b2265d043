package estimate

import (
	"cmp"
	"fmt"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
)

// MaxEffort is the largest Options.Effort.
const MaxEffort = 1_000_000

// Options adjusts a count. Nil and the zero value are the defaults.
type Options struct {
	// Side says which polytope of the dual pair was given. The default, N,
	// triangulates it as it is.
	Side lattice.Side
	// Effort multiplies every budget; 0 is 1, which suits long lists: some
	// milliseconds for a typical polytope, and some seconds past
	// h11 = 38. More effort makes more counts exact, narrows errors as its square
	// root, and reaches larger h11.
	Effort float64
	// BoundsOnly skips counting and sampling the FRSTs themselves.
	BoundsOnly bool
	// Classes asks for Result.TwoFace and Result.Classes too. With BoundsOnly the
	// first has only its bounds. It changes no other result.
	Classes bool
	Seed    uint64
	// Backend makes the exact counts of FRSTs and of the faces; nil is [triangulate.Native].
	// Another is given only configurations whose fine triangulations are few enough to
	// list, so fewer results are exact and bounds are wider. The samplers and the 2-face
	// triangulations are always native.
	Backend triangulate.Backend
	// Cache, if not nil, shares counts of faces between calls. It changes no
	// result.
	Cache *Cache
	// Workers is the number of goroutines; 0 is one for each processor.
	Workers int
	// Progress, if not nil, follows each search in turn: the work done, and
	// the total if it is known, else 0.
	Progress func(done, total int64)
}

// Budgets at effort 1, in partial triangulations extended unless named otherwise.
const (
	facetBudget       = 100_000
	regularFaceBudget = 1_000
	// A round facet of more than roundFacetPoints takes most of facetBudget, or passes it.
	roundFacetPoints, thinFacetBudget = 15, 1_500
	// An exact count is tried when the estimate is at most exactTriangulations.
	exactTriangulations = 3_000
	exactBudget         = 8 * exactTriangulations
	// The sampler starts at this width and number of draws, and widens if it must and can.
	sampleBudget       = 24_000_000
	width, draws, runs = 8, 4, 9
	// Both double for every few points that the polytope has past narrowPoints, or a
	// facet past narrowFacet. Past sampledPoints the sampler is not tried.
	narrowPoints, narrowFacet, sampledPoints       = 26, 15, 43
	pointsPerWidthDoubling, pointsPerDrawsDoubling = 3, 6
	// Annealing works towards this standard error in log10, within its budget.
	annealTolerance = 0.2
	annealBudget    = 8_000_000
)

func (o *Options) checked() (Options, error) {
	var c Options
	if o != nil {
		c = *o
	}
	if c.Effort = cmp.Or(c.Effort, 1); !(c.Effort > 0 && c.Effort <= MaxEffort) {
		return c, fmt.Errorf("the effort must be positive and at most %d", MaxEffort)
	}
	if c.Backend == nil {
		c.Backend = triangulate.Native{}
	}
	if c.Cache == nil {
		c.Cache = new(Cache)
	}
	return c, nil
}

func (o Options) scaled(budget int64) int64 { return max(1, int64(o.Effort*float64(budget))) }

// search returns the options for fine triangulations within a budget.
func (o Options) search(regular, star bool, budget int64) *triangulate.Options {
	return &triangulate.Options{
		Fine: true, Regular: regular, Star: star, Budget: o.scaled(budget), Workers: o.Workers, Progress: o.Progress,
	}
}
