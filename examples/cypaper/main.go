// Cypaper recomputes the tables and figures of Altman, Carifio, Halverson and
// Nelson, "Estimating Calabi-Yau Hypersurface and Triangulation Counts with
// Equation Learners", and writes them beside the paper's as one HTML page.
package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/facetwork/facetwork/examples/cypaper/internal/study"
	"github.com/facetwork/facetwork/examples/internal/cli"
)

func main() {
	app := cli.New("cypaper", "[flags]",
		"Recomputes the tables and figures of \"Estimating Calabi-Yau Hypersurface and Triangulation\nCounts with Equation "+
			"Learners\", writes them as one HTML page, and prints the main results.")
	out := app.Flags.String("out", "cypaper.html", "the page to write")
	maxH11 := app.Flags.Int("max-h11", study.DefaultMaxH11, "take the facet census of all 4-polytopes up to this h11")
	app.Run(func(ctx context.Context) error {
		if len(app.Args) > 0 {
			return cli.UsageError("this program reads no file; name its page with -out")
		}
		if *maxH11 < study.LeastMaxH11 || *maxH11 > study.GreatestMaxH11 {
			return cli.UsageError(fmt.Sprintf("-max-h11 must be from %d to %d", study.LeastMaxH11, study.GreatestMaxH11))
		}
		file, err := app.NewFile("-out", *out)
		if err != nil {
			return err
		}
		report, stopped := study.Run(ctx,
			&study.Options{MaxH11: *maxH11, Seed: app.Seed, Workers: app.Workers, Progress: app.Progress("sections")})
		return errors.Join(stopped, report.Publish(app, file))
	})
}
