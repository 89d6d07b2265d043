package label

import (
	"math"
	"strconv"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/features"
)

// output prints each sample as it comes, or keeps them all for a summary.
type output struct {
	table   *cli.Table
	sets    map[int]features.Set
	summary bool
	samples []features.Sample
	added   int
}

func (p *program) newOutput() *output {
	if p.summary || p.out != "" {
		return &output{summary: true, table: p.NewTable("dim", "first_h11", "facets:7", "sampled", "h11_bounds",
			"mean_ln:8", "stddev_ln", "max_ln:8", "max_stderr")}
	}
	return &output{
		sets:  map[int]features.Set{2: features.Paper2D(), 3: features.Paper3D().WithoutH11()},
		table: p.NewTable("dim", "first_h11", "h11_is_bound", "count:12", "ln:8", "ln_stderr", "normal_form:-1"),
	}
}

func (o *output) addAll(samples []features.Sample, err error) error {
	for i := 0; i < len(samples) && err == nil; i++ {
		err = o.add(samples[i])
	}
	return err
}

func (o *output) add(s features.Sample) error {
	o.added++
	if o.summary {
		o.samples = append(o.samples, s)
		return nil
	}
	row := o.table.NewRow()
	row.Int("dim", s.Measures.Dim)
	if s.FirstH11 > 0 {
		row.Int("first_h11", s.FirstH11)
		row.Bool("h11_is_bound", s.H11IsBound)
	}
	row.Float("ln", s.Label.Ln, 4, math.Round)
	if s.Label.Exact() {
		row.String("count", s.Label.Count.String())
	} else {
		row.Float("ln_stderr", s.Label.StdErr, 4, math.Ceil)
	}
	set := o.sets[s.Measures.Dim]
	vector, err := set.Vector(s.Facet, s.Measures)
	if err != nil {
		return err
	}
	for i, f := range set {
		row.Raw(f.Name, strconv.FormatFloat(vector[i], 'f', -1, 64))
	}
	row.Text("normal_form", s.Form.AppendText)
	return o.table.Print(row)
}

func (o *output) finish() error {
	for _, bin := range features.Summarise(o.samples) {
		row := o.table.NewRow()
		row.Int("dim", bin.Dim)
		if bin.FirstH11 > 0 {
			row.Int("first_h11", bin.FirstH11)
		}
		row.Int("facets", bin.Facets)
		row.Int("sampled", bin.Sampled)
		row.Int("h11_bounds", bin.H11Bounds)
		row.Float("mean_ln", bin.MeanLn, 3, math.Round)
		row.Float("stddev_ln", bin.StdDevLn, 3, math.Round)
		row.Float("max_ln", bin.MaxLn, 3, math.Round)
		row.Float("max_stderr", bin.MaxStdErr, 4, math.Ceil)
		if err := o.table.Print(row); err != nil {
			return err
		}
	}
	return nil
}
