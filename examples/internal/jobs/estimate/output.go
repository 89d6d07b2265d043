package estimate

import (
	"context"
	"math"
	"math/big"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/estimate/batch"
	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/triangulate"
)

func (p *program) printEntry(e batch.Entry) error {
	row := p.newRow(e.Record, e.Polytope, e.Result.Hodge)
	setNumber(row, e.Result.Number)
	row.String("lower_by", string(e.Result.Lower.Proof))
	row.String("upper_by", string(e.Result.Upper.Proof))
	if e.Centre != nil {
		cli.SetJSON(row, "reflexive_about", e.Centre)
	}
	setTwoFaces(row, e.Result.TwoFace, e.Result.Classes)
	return p.table.Print(row)
}

func (p *program) predictOne(ctx context.Context, r polyio.Record) (*cli.Row, error) {
	polytope, centre, err := r.Reflexive(ctx, p.source.Filter, p.source.Warn)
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
		cli.SetJSON(row, "reflexive_about", centre)
	}
	return row, nil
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
	row.Big("exact", n.Exact)
	setRanges(row, "log10", n)
	row.Float("log10_estimate", n.Log10, 3, math.Round)
	if n.Sampler != "" {
		row.String("sampler", string(n.Sampler))
	}
	if n.AtLeast > 0 {
		row.Float("log10_confident_lower", n.AtLeast, 3, math.Floor)
		row.Float("confidence", triangulate.Confidence, 2, math.Round)
	}
}

// setRanges sets the proven bounds, the interval and the standard error, rounded outwards.
func setRanges(row *cli.Row, prefix string, n estimate.Number) {
	lower, upper := n.Log10Bounds()
	row.Float(prefix+"_lower", lower, 3, math.Floor)
	row.Float(prefix+"_upper", upper, 3, math.Ceil)
	row.Float(prefix+"_low", n.Low, 3, math.Floor)
	row.Float(prefix+"_high", n.High, 3, math.Ceil)
	row.Float(prefix+"_stderr", n.StdErr, 3, math.Ceil)
}

func setTwoFaces(row *cli.Row, n *estimate.Number, classes *big.Int) {
	if n == nil {
		return
	}
	row.Big("classes", classes)
	row.Big("two_face", n.Exact)
	row.Float("log10_two_face", n.Log10, 3, math.Round)
	setRanges(row, "log10_two_face", *n)
}

func (p *program) printTotal(total *estimate.Total) error {
	row := p.table.NewRow()
	row.Heading("total")
	for _, method := range []estimate.Method{estimate.Exact, estimate.Sampled, estimate.Bounds} {
		row.Int("polytopes_"+string(method), total.Polytopes[method])
	}
	setNumber(row, total.Sum())
	row.Big("facet_product", total.FacetProduct())
	if p.options.Classes {
		setTwoFaces(row, total.TwoFace(), total.Classes())
	}
	return p.table.Print(row)
}
