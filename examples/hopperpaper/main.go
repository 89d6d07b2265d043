// Hopperpaper recomputes the tables and figures of Świrszcz et al., "Advancing
// Geometry with AI: Multi-agent Generation of Polytopes", as one HTML page.
package main

import (
	"context"
	"errors"

	"github.com/facetwork/facetwork/examples/hopperpaper/internal/study"
	"github.com/facetwork/facetwork/examples/internal/cli"
)

func main() {
	app := cli.New("hopperpaper", "[flags]",
		"Repeats the searches of \"Advancing Geometry with AI: Multi-agent Generation of Polytopes\"\n"+
			"from random starts, writes them as one HTML page, and prints the main results.")
	out := app.Flags.String("out", "hopperpaper.html", "the page to write")
	full := app.Flags.Bool("full", false,
		"give each search an hour instead of a minute, go for 20 vertices and f(11,5) = 56, and sample 100 prismatoids")
	app.Run(func(ctx context.Context) error {
		if len(app.Args) > 0 {
			return cli.UsageError("this program reads no file; name its page with -out")
		}
		file, err := app.NewFile("-out", *out)
		if err != nil {
			return err
		}
		options := study.Options{Budget: study.Short, Seed: app.Seed, Workers: app.Workers}
		options.Progress = app.Progress("sections")
		if *full {
			options.Budget = study.Full
		}
		report, stopped := study.Run(ctx, options)
		return errors.Join(stopped, report.Publish(app, file))
	})
}
