// Dstep turns a wide prismatoid into an explicit polytope that breaks the Hirsch bound.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/hopper/finds"
	"github.com/facetwork/facetwork/hopper/prismatoid"
	"github.com/facetwork/facetwork/hopper/rational"
)

func main() {
	app := cli.New("dstep", "[flags] [FILE]",
		"Applies Santos's strong d-step construction to the prismatoid in a file (- is standard\n"+
			"input), or to this project's with 24 vertices, and prints a line for each step.")
	out := app.Flags.String("out", "", "write the last polytope to this `file`, in cddlib's H-format")
	opts := new(prismatoid.DStepOptions)
	app.Flags.IntVar(&opts.Steps, "steps", 0, "stop after this many steps")
	app.Flags.IntVar(&opts.MaxVertices, "max-vertices", 0, "give up on a polytope with more vertices (default 250000)")
	app.Run(func(ctx context.Context) (err error) {
		if len(app.Args) > 1 || min(opts.Steps, opts.MaxVertices) < 0 {
			return cli.UsageError("give one file at most, and no negative number")
		}
		var p *rational.Polytope
		name := "prismatoid-24.ext"
		if app.Builtin = len(app.Args) == 0; app.Builtin {
			p, err = finds.Read(ctx, name)
		} else {
			name = app.Args[0]
			p, err = cli.ReadContext(ctx, name, rational.Read)
		}
		if err != nil {
			return err
		}
		file, err := app.NewFile("-out", *out)
		if err != nil {
			return err
		}
		q, err := prismatoid.New(p)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		table := app.NewTable("dim", "facets", "vertices", "distance", "non_hirsch")
		opts.Workers, opts.Progress = app.Workers, func(s *prismatoid.Spindle) {
			row := table.NewRow()
			row.Int("dim", s.Graph.Dim)
			row.Int("facets", s.Graph.Facets)
			row.Int("vertices", s.Graph.Vertices)
			row.Int("distance", s.Graph.Distance)
			row.Bool("non_hirsch", s.Graph.BreaksHirsch())
			_ = table.Print(row) // the error is kept, and seen at exit
		}
		s, stopped := q.DStep(ctx, opts)
		if s == nil {
			return stopped
		}
		distance := fmt.Sprintf("the vertices of the first and of the last %d rows are %d edges apart",
			s.Graph.Dim, s.Graph.Distance)
		return errors.Join(stopped, file.Save(stopped == nil, func(w io.Writer) error {
			return rational.WriteInequalities(w, s.Inequalities, "strong d-step construction on "+name, distance)
		}))
	})
}
