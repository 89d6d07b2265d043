package estimate

import (
	"math"
	"math/big"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/triangulate"
)

func (p *program) columns() []cli.Column {
	columns := []cli.Column{
		{Key: "line", Width: 6}, {Key: "lattice"}, {Key: "h11"}, {Key: "h21"}, {Key: "method", Width: -7},
		{Key: "exact", Width: 9}, {Key: "log10_lower"}, {Key: "log10_low"}, {Key: "log10_estimate"}, {Key: "log10_high"},
		{Key: "log10_upper"}, {Key: "log10_confident_lower"},
	}
	if p.options.Classes {
		for _, key := range []string{"classes", "two_face", "log10_two_face", "log10_two_face_stderr"} {
			columns = append(columns, cli.Column{Key: key})
		}
	}
	return columns
}

func (p *program) describe(r polyio.Record, polytope *lattice.Polytope, centre lattice.Point, result estimate.Result) outcome {
	row := p.newRow(r, polytope, result.Hodge)
	setNumber(row, result.Number)
	row.String("lower_by", string(result.Lower.Proof))
	row.String("upper_by", string(result.Upper.Proof))
	if centre != nil {
		row.Ints("reflexive_about", centre)
	}
	setTwoFaces(row, result.TwoFace, result.Classes)
	return outcome{row, result}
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
	if classes != nil {
		row.String("classes", classes.String())
	}
	if n.Exact != nil {
		row.String("two_face", n.Exact.String())
	}
	row.Float("log10_two_face", n.Log10, 3, math.Round)
	setRanges(row, "log10_two_face", *n)
}

func (p *program) print(o outcome) error {
	if o.row != nil {
		p.total.Add(o.result)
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
	if p.options.Classes {
		setTwoFaces(row, p.total.TwoFace(), p.total.Classes())
	}
	return p.table.Print(row)
}
