// Package estimate is the estimate program, which swarm runs too.
package estimate

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
)

//go:embed builtin.txt
var builtin string

// heavy is the effort from which one polytope is worth several processors, or a task.
const heavy = 100

type program struct {
	source     *input.Source
	table      *cli.Table
	options    estimate.Options
	sum        bool
	total      estimate.Total
	learned    bool
	prediction estimate.PredictOptions
	resume     resumption
}

type outcome struct {
	row    *cli.Row
	result estimate.Result
}

// Program returns the program with its flags, and its job.
func Program() (*cli.App, func(context.Context) error) {
	app := cli.New("estimate", "[flags] [FILE...]",
		"Counts the fine regular star triangulations of each reflexive polytope in the files\n(- is standard input), or of built-in ones from the quintic to h11 = 491.")
	p := &program{source: input.New(app, builtin).AddPolytopeFlags(), options: estimate.Options{Cache: new(estimate.Cache)}}
	app.Flags.Float64Var(&p.options.Effort, "effort", 1, "multiply every budget: more exact counts, smaller errors, larger h11")
	app.Flags.BoolVar(&p.options.BoundsOnly, "bounds", false, "give only the bounds from the faces, which is much faster")
	app.Flags.BoolVar(&p.options.Classes, "classes", false, "also count or estimate the 2-face triangulations, and count their classes")
	app.Flags.BoolVar(&p.sum, "total", false, "end with a row for the sum over the input")
	app.Flags.BoolVar(&p.learned, "learned", false, "predict the facet product, an upper bound on the FRSTs and not their number, with a trained model")
	app.Flags.BoolVar(&p.prediction.Extrapolate, "extrapolate", false, "with -learned, predict for facets larger than the model was validated on too")
	p.resume.addFlags(app)
	return app, func(ctx context.Context) error {
		return p.resume.run(ctx, app, p.learned, func(ctx context.Context) error { return p.run(ctx, app) })
	}
}

func (p *program) run(ctx context.Context, app *cli.App) error {
	if p.learned || p.prediction.Extrapolate {
		return p.runLearned(ctx, app)
	}
	if !(p.options.Effort > 0 && p.options.Effort <= estimate.MaxEffort) {
		return cli.UsageError(fmt.Sprintf("-effort must be positive and at most %d", estimate.MaxEffort))
	}
	p.table, p.options.Seed = app.NewTable(p.columns()...), app.Seed
	// Light jobs share out the polytopes, and heavy ones each search.
	workers := app.Workers
	if p.options.Workers = 1; p.options.Effort >= heavy && app.Remote == nil {
		workers, p.options.Workers, p.options.Progress = 1, app.Workers, app.Progress("search")
	}
	results := parallel.Map(ctx, workers, p.source.Records(), input.Placed(p.count))
	if app.Remote != nil {
		results = p.countElsewhere(ctx, app)
	}
	if err := input.Use(ctx, p.source, results, p.print); err != nil || !p.sum {
		return err
	}
	return p.printTotal()
}

func (p *program) count(ctx context.Context, r polyio.Record) (outcome, error) {
	polytope, centre, err := p.source.Reflexive(ctx, r)
	if polytope == nil {
		return outcome{}, err
	}
	at, known, err := p.recall(r, polytope)
	if err != nil {
		return outcome{}, err
	}
	if known != nil {
		return p.describe(r, polytope, centre, *known), nil
	}
	result, err := measure(ctx, polytope, r.Side, p.options)
	if err != nil {
		return outcome{}, err
	}
	return p.describe(r, polytope, centre, result), p.remember(at, result)
}

func measure(ctx context.Context, polytope *lattice.Polytope, side lattice.Side, o estimate.Options) (estimate.Result, error) {
	o.Side = side
	return estimate.FRST(ctx, polytope, &o)
}
