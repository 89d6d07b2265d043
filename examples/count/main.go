// Count counts, estimates, lists or draws the triangulations of each set of
// points in its input.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
)

const twoTriangles = "[[0,0],[4,0],[0,4],[1,1],[2,1],[1,2]]"

type program struct {
	*cli.App
	source  *input.Source
	table   *cli.Table
	backend triangulate.Backend
	options triangulate.Options
	sampler triangulate.DrawMethod
	draws   int
	widths  struct{ coordinates, simplices int } // of the table's columns

	latticePoints, frst, sample, list, one bool
	// memory is held for reading by a count within its share, and alone by one that needs more.
	memory sync.RWMutex
}

func main() {
	p := &program{backend: triangulate.Native{}, App: cli.New("count", "[flags] [FILE...]",
		"Counts the triangulations of each set of points in the files (- is standard input),\nor of two nested triangles.")}
	p.source = input.New(p.App, twoTriangles).AddPolytopeFlags()
	flags := p.Flags
	flags.BoolVar(&p.options.Fine, "fine", false, "only triangulations that use every point")
	flags.BoolVar(&p.options.Regular, "regular", false, "only regular triangulations")
	flags.BoolVar(&p.options.Star, "star", false, "only triangulations with the origin in every simplex")
	flags.BoolVar(&p.options.Orbits, "orbits", false,
		"one of each orbit, under the file's symmetry generators or else all lattice symmetries")
	flags.BoolVar(&p.latticePoints, "lattice-points", false, "use all lattice points of the points' hull")
	flags.BoolVar(&p.frst, "frst", false,
		"fine regular star triangulations of a reflexive polytope, on the points that estimate uses")
	flags.BoolVar(&p.sample, "sample", false, "estimate the count, with a standard error")
	flags.IntVar(&p.options.Width, "width", 1024, "with -sample, partial triangulations kept at each size")
	flags.IntVar(&p.options.Runs, "runs", 0, "with -sample, independent runs (default 32, or 8 walks)")
	flags.Float64Var(&p.options.Tolerance, "stderr", 0.1, "with -sample -sampler walk, the standard error in log10 to aim for")
	cli.Choice(flags, "sampler", "`fronts|walk|fast`: fronts, the default, draws exactly uniformly; walk flips fine\n"+
		"regular triangulations, and reaches larger sizes; fast draws FRSTs of any size, far from uniformly", &p.sampler,
		map[string]triangulate.DrawMethod{
			"fronts": triangulate.DrawUniform, "walk": triangulate.DrawFair, "fast": triangulate.DrawFast,
		})
	flags.BoolVar(&p.list, "list", false, "print the triangulations")
	flags.IntVar(&p.draws, "draw", 0, "print this many random triangulations, by default exactly uniform ones")
	flags.BoolVar(&p.one, "one", false,
		"with -frst, print one triangulation and its verified heights, however large the polytope")
	memory := flags.Int64("memory", 2048, "`MiB` that the searches may hold together, and a hull")
	input.AddBackendFlag(p.App, &p.backend)
	p.Run(func(ctx context.Context) (err error) {
		p.options.Memory, err = cli.LimitMemory(*memory)
		if err := cmp.Or(p.check(), err); err != nil {
			return err
		}
		return p.run(lattice.WithMemory(ctx, p.options.Memory))
	})
}

func (p *program) run(ctx context.Context) error {
	p.OnlyPrints(ctx)
	p.options.Seed, p.options.Workers = p.Seed, p.Workers
	p.table = p.NewTable(p.columns()...)
	if p.frst {
		p.options.Fine, p.options.Regular, p.options.Star = true, true, true
	}
	p.source.NeedsSide = p.frst || p.lists()
	// The triangulations of points do not depend on their scale.
	p.source.Fractions = !p.frst && !p.latticePoints && p.source.Filter == lattice.Filter{}
	err := input.Each(ctx, p.source, p.start, func(j job) error { return j.record.At(ctx, p.finish(ctx, j)) })
	if errors.Is(err, triangulate.ErrBudget) && p.draws > 0 {
		return fmt.Errorf("%w; raise -memory, or draw with -sampler walk", err)
	}
	if errors.Is(err, triangulate.ErrBudget) && !p.sample {
		return fmt.Errorf("%w; raise -memory, or estimate with -sample", err)
	}
	return err
}

func (p *program) check() error {
	_, native := p.backend.(triangulate.Native)
	random, fineRegular := p.sample || p.draws > 0, p.frst || p.options.Fine && p.options.Regular
	switch {
	case cli.Count(p.sample, p.list, p.draws > 0, p.one) > 1:
		return cli.UsageError("choose one of -sample, -list, -draw and -one")
	case (random || p.one) && (!native || p.options.Orbits):
		return cli.UsageError("-sample, -draw and -one go with neither -orbits nor -backend topcom")
	case p.one && !p.frst, p.frst && p.latticePoints:
		return cli.UsageError("-one needs -frst, which does not go with -lattice-points")
	case p.source.Side != nil && *p.source.Side == lattice.M && !p.frst:
		return cli.UsageError("-lattice M needs -frst, which triangulates the dual; " +
			"without it the points are triangulated as given")
	case p.draws < 0, p.options.Width < 1, !(p.options.Tolerance > 0):
		return cli.UsageError("-draw, -width and -stderr must be positive")
	case p.options.Runs != 0 && p.options.Runs < 8:
		return cli.UsageError("-runs must be at least 8")
	case p.sampler == triangulate.DrawFair && (!random || !fineRegular):
		return cli.UsageError("-sampler walk needs -sample or -draw, and -frst or -fine -regular")
	case p.sampler == triangulate.DrawFast && (p.draws == 0 || !p.frst):
		return cli.UsageError("-sampler fast needs -draw and -frst")
	}
	return nil
}

// columns are those of a table of counts.
func (p *program) columns() []string {
	columns := []string{"line:6"}
	if p.frst {
		columns = append(columns, "lattice")
	}
	columns = append(columns, "dim", "points")
	if p.options.Orbits {
		columns = append(columns, "symmetries")
	}
	if p.sample {
		return append(columns, "log10_estimate", "log10_stderr", "log10_low", "log10_high")
	}
	return append(columns, "count:12")
}
