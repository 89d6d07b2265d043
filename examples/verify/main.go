// Verify measures a polytope exactly: its width, longest monotone path,
// neighbourliness, diameter, f-vector or volume, or the distance across a spindle.
package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/hopper/finds"
	"github.com/facetwork/facetwork/hopper/rational"
)

func main() {
	app := cli.New("verify", "[flags] [FILE...]",
		"Measures the polytope in each file (- is standard input) in exact arithmetic.\n"+
			"With no file, it checks one of this project's finds.")
	name := app.Flags.String("game", "hirsch", "`hirsch|monotone|neighbourly|diameter|spindle`: "+
		"the value is a prismatoid's width, the vertices on\n"+
		"the longest path that rises in the first coordinate, the neighbourliness, the diameter (with the\n"+
		"f-vector and the volume), or the distance between the vertices of the first and the last inequalities")
	goal := app.Flags.Int("goal", 0, "fail if a value is below this")
	app.Run(func(ctx context.Context) (short error) {
		app.OnlyPrints(ctx)
		g, ok := games[*name]
		if !ok || g.builtin == "" && len(app.Args) == 0 {
			return cli.UsageError("-game must be hirsch, monotone, neighbourly, diameter or, with a file, spindle")
		}
		names := app.Args
		if len(names) == 0 {
			names = []string{g.builtin}
		}
		columns := append([]string{"dim", "vertices", "facets", "value"}, g.columns...)
		table := app.NewTable(append(columns, "file:-1")...)
		check := g.check
		if g.measure == nil {
			check = spindle
		}
		for _, file := range names {
			row := table.NewRow()
			row.String("file", file)
			value, err := check(ctx, app, file, row)
			if err == nil {
				err = table.Print(row)
			}
			if err != nil {
				return err
			}
			if value < *goal {
				short = errors.Join(short, fmt.Errorf("%s: the value %d is below -goal", file, value))
			}
		}
		return short
	})
}

func (g game) check(ctx context.Context, app *cli.App, file string, row *cli.Row) (int, error) {
	var p *rational.Polytope
	var err error
	if len(app.Args) == 0 {
		p, err = finds.Read(ctx, file)
	} else {
		p, err = cli.ReadContext(ctx, file, rational.Read)
	}
	if err != nil {
		return 0, err
	}
	row.Int("dim", p.Dim())
	row.Int("vertices", len(p.Vertices()))
	row.Int("facets", len(p.Facets()))
	value, err := g.measure(ctx, p, row)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", file, err)
	}
	row.Int("value", value)
	return value, nil
}
