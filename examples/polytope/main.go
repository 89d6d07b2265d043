// Polytope describes each lattice polytope in its input as it is written:
// dimension, vertices, facets, lattice points, volume, reflexivity, Hodge
// numbers and normal forms. With -out it writes the polytopes that pass its
// filters as a list instead. It streams, so lists may be of any length.
package main

import (
	"context"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
)

const quintic = "5 4\n1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n-1 -1 -1 -1\n"

func main() {
	app := cli.New("polytope", "[flags] [FILE...]",
		"Describes each polytope in the files (- is standard input), or the quintic's.")
	source := input.New(app, quintic).AddPolytopeFlags()
	only := app.OnlyFlag(columns)
	out := app.Flags.String("out", "",
		"write the polytopes that pass the filters to this `file` as a list for PALP; - is standard output")
	app.Run(func(ctx context.Context) error {
		if *out == "" {
			app.OnlyPrints(ctx)
			return describeAll(ctx, app, source, only)
		}
		if app.JSON || only.Given() {
			return cli.UsageError("-out writes a list of polytopes, and goes with neither -json nor -only")
		}
		return writeList(ctx, app, source, *out)
	})
}
