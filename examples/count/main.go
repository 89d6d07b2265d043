// Count counts, estimates, lists or draws the triangulations of each set of
// points in its input.
package main

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/topcom"
)

const twoTriangles = "[[0,0],[4,0],[0,4],[1,1],[2,1],[1,2]]"

// baseMemory is what the program needs besides its searches.
const baseMemory = 64 << 20

type program struct {
	source                                 *input.Source
	app                                    *cli.App
	table                                  *cli.Table
	backend                                triangulate.Backend
	options                                triangulate.Options
	latticePoints, frst, sample, list, one bool
	draws                                  int
	sampler                                string
	widths                                 struct{ coordinates, simplices int } // of the table's columns
	// memory is held for reading by a count within its share, and alone by one that needs more.
	memory sync.RWMutex
}

func main() {
	app := cli.New("count", "[flags] [FILE...]", "Counts the triangulations of each set of points in the files (- is standard input),\nor of two nested triangles.")
	source := input.New(app, twoTriangles).AddPolytopeFlags()
	p, flags := &program{app: app, source: source}, app.Flags
	flags.BoolVar(&p.options.Fine, "fine", false, "only triangulations that use every point")
	flags.BoolVar(&p.options.Regular, "regular", false, "only regular triangulations")
	flags.BoolVar(&p.options.Star, "star", false, "only triangulations with the origin in every simplex")
	flags.BoolVar(&p.options.Orbits, "orbits", false, "one of each orbit, under the file's symmetry generators or else all lattice symmetries")
	flags.BoolVar(&p.latticePoints, "lattice-points", false, "use all lattice points of the points' hull")
	flags.BoolVar(&p.frst, "frst", false, "fine regular star triangulations of a reflexive polytope, on the points that estimate uses")
	flags.BoolVar(&p.sample, "sample", false, "estimate the count, with a standard error")
	flags.IntVar(&p.options.Width, "width", 1024, "with -sample, partial triangulations kept at each size")
	flags.IntVar(&p.options.Runs, "runs", 0, "with -sample, independent runs (default 32, or 8 walks)")
	flags.Float64Var(&p.options.Tolerance, "stderr", 0.1, "with -sample -sampler walk, the standard error in log10 to aim for")
	flags.StringVar(&p.sampler, "sampler", "fronts", "`fronts|walk|fast`: fronts draws exactly uniformly; walk flips fine regular\n"+
		"triangulations, and reaches larger sizes; fast draws FRSTs of any size, far from uniformly")
	flags.BoolVar(&p.list, "list", false, "print the triangulations")
	flags.IntVar(&p.draws, "draw", 0, "print this many random triangulations, by default exactly uniform ones")
	flags.BoolVar(&p.one, "one", false, "with -frst, print one triangulation and its verified heights, however large the polytope")
	memory := flags.Int64("memory", 2048, "`MiB` that the searches may hold together, and a hull")
	backend := flags.String("backend", "native", "`native|topcom`")
	app.Run(func(ctx context.Context) error {
		p.backend = map[string]triangulate.Backend{"native": triangulate.Native{}, "topcom": topcom.Backend{}}[*backend]
		if err := p.check(*backend, *memory); err != nil {
			return err
		}
		p.options.Seed, p.options.Workers, p.options.Memory = app.Seed, app.Workers, *memory<<20
		app.OnlyPrints(ctx)
		ctx = lattice.WithMemory(ctx, p.options.Memory)
		debug.SetMemoryLimit(p.options.Memory + baseMemory) // or garbage would take as much again
		p.table = app.NewTable(p.columns()...)
		if p.frst {
			p.options.Fine, p.options.Regular, p.options.Star = true, true, true
		}
		if !p.frst && !p.lists() {
			source.IgnoreSide()
		}
		if !p.frst && !p.latticePoints && source.Filter == (lattice.Filter{}) {
			source.AllowFractions() // The triangulations of points do not depend on their scale.
		}
		err := input.Each(ctx, source, app.Workers, p.start, func(j job) error { return input.At(ctx, j.record, p.finish(ctx, j)) })
		if errors.Is(err, triangulate.ErrBudget) && p.draws > 0 {
			return fmt.Errorf("%w; raise -memory, or draw with -sampler walk", err)
		}
		if errors.Is(err, triangulate.ErrBudget) && !p.sample {
			return fmt.Errorf("%w; raise -memory, or estimate with -sample", err)
		}
		return err
	})
}

func (p *program) check(backend string, memory int64) error {
	modes := 0
	for _, on := range []bool{p.sample, p.list, p.draws > 0, p.one} {
		if on {
			modes++
		}
	}
	switch random := modes > 0 && !p.list; {
	case p.backend == nil:
		return cli.UsageError("-backend must be native or topcom")
	case modes > 1:
		return cli.UsageError("choose one of -sample, -list, -draw and -one")
	case random && (backend != "native" || p.options.Orbits):
		return cli.UsageError("-sample, -draw and -one go with neither -orbits nor -backend topcom")
	case p.one && !p.frst, p.frst && p.latticePoints:
		return cli.UsageError("-one needs -frst, which does not go with -lattice-points")
	case p.source.Forces(lattice.M) && !p.frst:
		return cli.UsageError("-lattice M needs -frst, which triangulates the dual; without it the points are triangulated as given")
	case p.draws < 0, p.options.Width < 1, !(p.options.Tolerance > 0), memory < 1, memory > 1<<30:
		return cli.UsageError("-draw, -width, -stderr and -memory must be positive")
	case p.options.Runs != 0 && p.options.Runs < 8:
		return cli.UsageError("-runs must be at least 8")
	}
	return p.checkSampler()
}

func (p *program) checkSampler() error {
	switch p.sampler {
	case "fronts":
	case "walk":
		if !p.sample && p.draws == 0 || !p.frst && (!p.options.Fine || !p.options.Regular) {
			return cli.UsageError("-sampler walk needs -sample or -draw, and -frst or -fine -regular")
		}
	case "fast":
		if p.draws == 0 || !p.frst {
			return cli.UsageError("-sampler fast needs -draw and -frst")
		}
	default:
		return cli.UsageError("-sampler must be fronts, walk or fast")
	}
	return nil
}

// columns are those of a table of counts.
func (p *program) columns() []cli.Column {
	columns := []cli.Column{{Key: "line", Width: 6}}
	if p.frst {
		columns = append(columns, cli.Column{Key: "lattice"})
	}
	columns = append(columns, cli.Column{Key: "dim"}, cli.Column{Key: "points"})
	if p.options.Orbits {
		columns = append(columns, cli.Column{Key: "symmetries"})
	}
	if p.sample {
		return append(columns, cli.Column{Key: "log10_estimate"}, cli.Column{Key: "log10_stderr"},
			cli.Column{Key: "log10_low"}, cli.Column{Key: "log10_high"})
	}
	return append(columns, cli.Column{Key: "count", Width: 12})
}
