package triangulate

import (
	"errors"

	"github.com/facetwork/facetwork/triangulate/internal/front"
)

// ErrBudget is returned when a search needs more than Options.Budget or
// Options.Memory. Whether it does is the same on every run and machine.
var ErrBudget = front.ErrBudget

var errNoOrigin = errors.New("star triangulations need the origin among the points")

// Options chooses the triangulations and limits the search for them. Nil and
// the zero value ask for all triangulations.
type Options struct {
	Fine, Regular, Star bool

	// Orbits counts or lists one triangulation of each orbit of
	// [Configuration.Group].
	Orbits bool
	// Symmetries, if not empty, generate that group, as permutations of the
	// points. The default is all symmetries that preserve the lattice.
	Symmetries [][]int

	// Budget is the most partial triangulations that a search may
	// extend; 0 is no limit. A core extends a few million a second, or a few
	// hundred thousand if they must be regular. A random walk counts its
	// work in units of like cost.
	Budget int64
	// Memory is the most bytes that a search may hold; 0 is 2 GiB. Its garbage
	// comes on top, unless runtime/debug.SetMemoryLimit bounds that too.
	Memory int64

	// Width is how many partial triangulations of each size one run of
	// [EstimateCount] keeps, and Runs how many independent runs it makes. 0 is
	// 1024 and 32. The error falls as the square root of their product.
	Width, Runs int
	// Draws is how many triangulations each of those runs tests for regularity; 0 is a
	// quarter of Width.
	Draws int
	// Tolerance is the standard error, in log10, that [AnnealCount] aims for;
	// 0 is 0.1.
	Tolerance float64
	Seed      uint64

	// Workers is the number of goroutines; 0 is one for each processor. No
	// result depends on it.
	Workers int
	// Progress, if not nil, is told of the work done so far, and of the total
	// if that is known, else 0. Calls do not overlap.
	Progress func(done, total int64)
}

func (o *Options) orDefault() Options {
	if o == nil {
		return Options{}
	}
	return *o
}

func (o Options) limits() front.Limits {
	if o.Memory <= 0 {
		o.Memory = 2 << 30
	}
	return front.Limits{Fronts: o.Budget, Memory: o.Memory, Workers: o.Workers, Progress: o.Progress}
}
