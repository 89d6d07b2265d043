package estimate

import (
	"context"
	"math"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/lattice/polyio"
)

func (p *program) runLearned(ctx context.Context, app *cli.App) error {
	if !p.learned {
		return cli.UsageError("-extrapolate needs -learned")
	}
	if app.Remote != nil {
		return cli.UsageError("-learned is quick and runs on one machine, so leave swarm out")
	}
	if p.options.Classes || p.sum || p.options.BoundsOnly || p.options.Effort != 1 {
		return cli.UsageError("-learned counts no FRSTs, so it does not go with -bounds, -classes, -effort or -total")
	}
	p.prediction.Cache = new(estimate.PredictCache)
	p.table = app.NewTable([]cli.Column{
		{Key: "line", Width: 6}, {Key: "lattice"}, {Key: "h11"}, {Key: "h21"}, {Key: "learned", Width: -12},
		{Key: "log10_facet_product"}, {Key: "log10_product_low"}, {Key: "log10_product_high"}, {Key: "log10_lower"}, {Key: "log10_upper"},
	}...)
	return input.Each(ctx, p.source, app.Workers, p.predict, p.table.Print)
}

func (p *program) predict(ctx context.Context, r polyio.Record) (*cli.Row, error) {
	polytope, centre, err := p.source.Reflexive(ctx, r)
	if polytope == nil {
		return nil, err
	}
	options := p.prediction
	options.Side = r.Side
	result, err := estimate.Predict(ctx, polytope, &options)
	if err != nil {
		return nil, err
	}
	row := p.newRow(r, polytope, result.Hodge)
	row.String("learned", string(result.Validity))
	row.Float("log10_facet_product", result.Log10FacetProduct, 3, math.Round)
	row.Float("log10_product_low", result.Low, 3, math.Floor)
	row.Float("log10_product_high", result.High, 3, math.Ceil)
	if result.Proven != nil {
		setNumber(row, *result.Proven)
	}
	if centre != nil {
		row.Ints("reflexive_about", centre)
	}
	return row, nil
}
