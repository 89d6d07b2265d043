// Hull converts between the two descriptions of a polytope, exactly: it prints the
// facets for points, and the vertices for inequalities, in cddlib's format.
package main

import (
	"context"
	"os"
	"runtime/debug"
	"strings"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/rational"
)

const octahedron = "[[1,0,0],[-1,0,0],[0,1,0],[0,-1,0],[0,0,1],[0,0,-1]]"

func main() {
	app := cli.NewWithoutJSON("hull", "[flags] [FILE...]",
		"Prints the facets of the points, or the vertices of the inequalities, in each file\n"+
			"(- is standard input), or the facets of an octahedron.")
	memory := app.Flags.Int64("memory", 2048, "`MiB` that a hull may hold")
	app.Run(func(ctx context.Context) error {
		if *memory < 1 || *memory > 1<<30 {
			return cli.UsageError("-memory must be positive")
		}
		app.OnlyPrints(ctx)
		ctx = lattice.WithMemory(ctx, *memory<<20)
		debug.SetMemoryLimit((*memory + 64) << 20) // or garbage would take as much again
		if len(app.Args) == 0 {
			return rational.Convert(ctx, app.Out, strings.NewReader(octahedron), "built-in")
		}
		for _, name := range app.Args {
			if err := convert(ctx, app, name); err != nil {
				return err
			}
		}
		return nil
	})
}

func convert(ctx context.Context, app *cli.App, name string) error {
	if name == "-" {
		return rational.Convert(ctx, app.Out, os.Stdin, "stdin")
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	return rational.Convert(ctx, app.Out, file, name)
}
