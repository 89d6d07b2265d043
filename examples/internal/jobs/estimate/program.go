// Package estimate is the estimate program, which swarm runs too.
package estimate

import (
	"context"
	_ "embed"
	"fmt"
	"math"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/triangulate"
)

//go:embed builtin.txt
var builtin string

// heavy is the effort from which one polytope is worth several processors, or a task.
const heavy = 100

type program struct {
	source       *input.Source
	table        *cli.Table
	options      estimate.Options
	classes, sum bool
	total        estimate.Total
	totalClasses int
	noClasses    bool // some polytope's were over budget
	learned      bool
	prediction   estimate.PredictOptions
	resume       resumption
}

type measured struct {
	Result  estimate.Result
	Classes int // 0 if not counted
}

type outcome struct {
	row *cli.Row
	measured
}

// Program returns the program with its flags, and its job.
func Program() (*cli.App, func(context.Context) error) {
	app := cli.New("estimate", "[flags] [FILE...]",
		"Counts the fine regular star triangulations of each reflexive polytope in the files\n(- is standard input), or of built-in ones from the quintic to h11 = 491.")
	p := &program{source: input.New(app, builtin).AddPolytopeFlags(), options: estimate.Options{Cache: new(estimate.Cache)}}
	app.Flags.Float64Var(&p.options.Effort, "effort", 1, "multiply every budget: more exact counts, smaller errors, larger h11")
	app.Flags.BoolVar(&p.options.BoundsOnly, "bounds", false, "give only the bounds from the faces, which is much faster")
	app.Flags.BoolVar(&p.classes, "classes", false, "also count the classes by 2-faces, where the FRSTs are counted exactly")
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
	columns := []cli.Column{
		{Key: "line", Width: 6}, {Key: "lattice"}, {Key: "h11"}, {Key: "h21"}, {Key: "method", Width: -7}, {Key: "exact", Width: 9},
		{Key: "log10_lower"}, {Key: "log10_estimate"}, {Key: "log10_stderr"}, {Key: "log10_upper"},
	}
	if p.classes {
		columns = append(columns, cli.Column{Key: "classes"})
	}
	p.table, p.options.Seed = app.NewTable(columns...), app.Seed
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
	m, err := measure(ctx, polytope, r.Side, p.options, p.classes)
	if err != nil {
		return outcome{}, err
	}
	return p.describe(r, polytope, centre, m), p.remember(at, m)
}

func measure(ctx context.Context, polytope *lattice.Polytope, side lattice.Side, options estimate.Options, classes bool) (m measured, err error) {
	options.Side = side
	m.Result, err = estimate.FRST(ctx, polytope, &options)
	if err == nil && classes && m.Result.Method == estimate.Exact {
		if m.Classes, err = estimate.TwoFaceClasses(ctx, polytope, &options); triangulate.OutOfReach(err) {
			m.Classes, err = 0, nil
		}
	}
	return m, err
}

func (p *program) describe(r polyio.Record, polytope *lattice.Polytope, centre lattice.Point, m measured) outcome {
	row := p.newRow(r, polytope, m.Result.Hodge)
	setNumber(row, m.Result.Number)
	row.String("lower_by", string(m.Result.Lower.Proof))
	row.String("upper_by", string(m.Result.Upper.Proof))
	if centre != nil {
		row.Ints("reflexive_about", centre)
	}
	if m.Classes > 0 {
		row.String("classes", fmt.Sprint(m.Classes))
	}
	return outcome{row, m}
}

func (p *program) newRow(r polyio.Record, polytope *lattice.Polytope, hodge lattice.Hodge) *cli.Row {
	row := input.NewRow(p.table, r)
	row.String("lattice", r.Side.String())
	row.Int("h11", hodge.H11)
	if polytope.Dim() >= 4 {
		row.Int("h21", hodge.H21)
	}
	return row
}

func setNumber(row *cli.Row, n estimate.Number) {
	row.String("method", string(n.Method))
	if n.Exact != nil {
		row.String("exact", n.Exact.String())
	}
	lower, upper := n.Log10Bounds()
	row.Float("log10_lower", lower, 3, math.Floor)
	row.Float("log10_upper", upper, 3, math.Ceil)
	row.Float("log10_estimate", n.Log10, 3, math.Round)
	row.Float("log10_stderr", n.StdErr, 3, math.Ceil)
}

func (p *program) print(o outcome) error {
	if o.row != nil {
		p.total.Add(o.Result)
		p.totalClasses, p.noClasses = p.totalClasses+o.Classes, p.noClasses || o.Classes == 0
	}
	return p.table.Print(o.row)
}

func (p *program) printTotal() error {
	row := p.table.NewRow()
	row.Heading("total")
	for _, method := range []estimate.Method{estimate.Exact, estimate.Sampled, estimate.Bounds} {
		row.Int("polytopes_"+string(method), p.total.Polytopes[method])
	}
	setNumber(row, p.total.Sum())
	row.String("facet_product", p.total.FacetProduct().String())
	if p.classes && !p.noClasses {
		row.String("classes", fmt.Sprint(p.totalClasses))
	}
	return p.table.Print(row)
}
