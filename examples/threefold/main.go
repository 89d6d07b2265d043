// Threefold computes the Calabi-Yau data of fine regular star triangulations
// (FRSTs) of reflexive 4-polytopes: charges, intersection numbers, the second
// Chern class, cones and volumes. With -json each threefold is one whole row.
package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/triangulate/threefold"
)

const builtin = "18 1 1 1 6 9\n"

type program struct {
	app    *cli.App
	source *input.Source
	only   *cli.Only

	all, classes, walls, rays, distinct bool
	random                              int
	sampler                             string
	basis                               basisFlag
	kahler                              []float64
}

func main() {
	app := cli.New("threefold", "[flags] [FILE...]",
		"Computes the Calabi-Yau threefold of an FRST of each polytope in the files (- is standard input),\n"+
			"or of P(1,1,1,6,9). A JSON row with points, and simplices or heights, gives its own FRST.")
	p, flags := &program{app: app, source: input.New(app, builtin).AddPolytopeFlags()}, app.Flags
	p.only = app.OnlyFlag(columns)
	flags.BoolVar(&p.all, "all", false, "one threefold for each 2-face triangulation")
	flags.BoolVar(&p.classes, "classes", false, "with -all, one for each class under the polytope's automorphisms")
	flags.IntVar(&p.random, "random", 0, "this many random threefolds of each polytope")
	flags.StringVar(&p.sampler, "sampler", "two-face", "`two-face|fair|fast`: -random is uniform on 2-face triangulations, "+
		"uniform on FRSTs,\nor quick and far from uniform")
	flags.Func("basis", "the toric divisor `basis`: indices of points, such as 1,6, or a JSON matrix whose rows "+
		"have a coefficient for each point but the origin", p.basis.set)
	flags.Func("kahler", "take the volumes at this `point` in the basis, such as 4,1.5, and not at the tip", p.setKahler)
	flags.BoolVar(&p.walls, "walls", false, "generate the Mori cone by the curves of all walls, not only the extremal ones")
	flags.BoolVar(&p.rays, "rays", false, "add kahler_rays, whose number can grow exponentially with h11")
	flags.BoolVar(&p.distinct, "distinct", false, "print only lower bounds on how many of the threefolds are distinct")
	app.Run(func(ctx context.Context) error {
		app.OnlyPrints(ctx)
		if err := p.check(); err != nil {
			return err
		}
		if p.distinct {
			return p.printDistinct(ctx)
		}
		return p.printRows(ctx)
	})
}

func (p *program) check() error {
	switch {
	case p.random < 0:
		return cli.UsageError("-random must be positive")
	case p.all && p.random > 0:
		return cli.UsageError("choose one of -all and -random")
	case !slices.Contains([]string{"two-face", "fair", "fast"}, p.sampler):
		return cli.UsageError("-sampler must be two-face, fair or fast")
	case p.sampler != "two-face" && p.random == 0:
		return cli.UsageError("-sampler needs -random")
	case p.classes && !p.all:
		return cli.UsageError("-classes needs -all")
	case p.distinct && (p.only.Given() || p.kahler != nil || p.walls || p.rays):
		return cli.UsageError("-distinct goes with none of -only, -kahler, -walls and -rays")
	}
	return nil
}

func (p *program) printRows(ctx context.Context) error {
	wanted := slices.DeleteFunc(slices.Clone(columns), func(c string) bool { return !p.wants(cli.Key(c)) })
	table := p.app.NewTable(append([]string{"line:6"}, wanted...)...)
	fill := func(ctx context.Context, c choice) (*cli.Row, error) {
		d, row := p.newData(ctx, c), input.NewRow(table, *c.Record)
		for _, column := range wanted {
			key := cli.Key(column)
			err := d.set(ctx, cell{row, key})
			if input.IsPastLimit(err) || errors.Is(err, threefold.ErrTip) {
				row.Omit(c.At(ctx, fmt.Errorf("%s is left out: %w", key, err)))
			} else if err != nil {
				return nil, err
			}
		}
		return row, nil
	}
	return errors.Join(each(ctx, p, fill, table.Print), table.Err())
}
