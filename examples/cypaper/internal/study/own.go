package study

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/estimate/learned"
	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/normalform"
	"github.com/facetwork/facetwork/normalform/reflexive"
)

// ownTable returns the embedded model and its features of the samples.
func (s *study) ownTable(ctx context.Context, dim int, samples []features.Sample) (*eql.Model, *eql.Data, error) {
	model, err := learned.Formula(dim)
	if err != nil {
		return nil, nil, err
	}
	data := &eql.Data{X: make([][]float64, len(samples)),
		Y: each(samples, func(f features.Sample) float64 { return f.Label.Ln }), Groups: firstH11s(samples)}
	return model, data, s.forEach(ctx, len(samples), func(i int) (err error) {
		data.X[i], err = learned.Features(ctx, samples[i].Form)
		return err
	})
}

func (s *study) ownModel(ctx context.Context) error {
	for _, kind := range []struct {
		dim  int
		name string
	}{{3, "3-dimensional facets"}, {2, "polygons"}} {
		model, err := learned.Formula(kind.dim)
		if err != nil {
			return err
		}
		formula, err := model.Formula()
		if err != nil {
			return err
		}
		s.Section.Add("The formula for "+kind.name, "It is embedded in package learned, and was fitted and chosen on facets "+
			"with h11 ≤ 11. Its inputs are mean-field entropies, which docs/learning.md defines.").Formula = "ln N = " +
			formula.String()
	}
	var later []features.Sample
	for i, f := range s.facets {
		if f.FirstH11 > lastSeen && i%s.thin == 0 {
			later = append(later, f)
		}
	}
	model, data, err := s.ownTable(ctx, 3, later)
	if err != nil {
		return err
	}
	t := s.Section.Add("Extrapolation",
		"The first formula on all our labelled facets with h11 from 12 to 15, beside the paper's Table 4.",
		"h11", "Facets", "Left out of MAPE", "MAPE, paper", "ours", "Largest error of ln N", "Mean ln N", "Predicted mean")
	for h11 := lastSeen + 1; h11 <= lastLabelled; h11++ {
		e := score(model, within(data, h11, h11))
		t.Row(fmt.Sprint(h11), whole(e.Rows), whole(e.Zeros), printed(table5[h11], 0, 3), decimal(e.MAPE, 3), decimal(e.Max, 3),
			decimal(e.MeanActual, 3), decimal(e.MeanPredicted, 3))
		s.Headline(fmt.Sprint("Facetwork's model: MAPE, h11 = ", h11), printed(table5[h11], 0, 3), decimal(e.MAPE, 3))
	}
	s.errorHistograms("Errors", "As in Figure 7, on a scale twenty times finer.", model, data, 2)
	return s.wholePolytopes(ctx)
}

// trial is one polytope's predicted facet product, and log10 of the true one and
// of the FRSTs.
type trial struct {
	estimate.Prediction
	product, frsts float64
}

// wholePolytopes tests estimate.Predict, intervals and all.
func (s *study) wholePolytopes(ctx context.Context) error {
	options := &reflexive.Options{Seed: s.Seed, Workers: s.Workers}
	list, err := reflexive.Sample(ctx, max(1, 100/s.thin), lastSeen+1, lastLabelled, options)
	if err != nil {
		return err
	}
	var trials []trial
	for t, err := range polyio.Map(ctx, s.Workers, list.Records(), s.try) {
		if err != nil {
			return err
		}
		trials = append(trials, t)
	}
	table := s.Section.Add("Whole polytopes", "estimate.Predict on random 4-polytopes, against the product of their "+
		"facets' labels. The last column shows how far that product, even when it is known, lies above the number of FRSTs, "+
		"on the polytopes where estimate.FRST counts or samples those. All logarithms are to base 10.",
		"h11", "Polytopes", "In the validated range", "Interval holds the product", "Mean error", "Mean width of interval",
		"Mean log product", "Mean log (product / FRSTs)")
	for h11 := lastSeen + 1; h11 <= lastLabelled; h11++ {
		valid := slices.DeleteFunc(slices.Clone(trials),
			func(t trial) bool { return t.Hodge.H11 != h11 || t.Validity != estimate.Validated })
		const rounding = 1e-9
		held := slices.DeleteFunc(slices.Clone(valid),
			func(t trial) bool { return t.product < t.Low-rounding || t.product > t.High+rounding })
		mean := func(value func(trial) float64) string {
			known, sum := slices.DeleteFunc(each(valid, value), math.IsNaN), 0.0
			for _, v := range known {
				sum += v
			}
			return decimal(sum/float64(len(known)), 3)
		}
		table.Row(fmt.Sprint(h11), whole(list.Count(h11)), whole(len(valid)), whole(len(held)),
			mean(func(t trial) float64 { return math.Abs(t.Log10FacetProduct - t.product) }),
			mean(func(t trial) float64 { return t.High - t.Low }),
			mean(func(t trial) float64 { return t.product }), mean(func(t trial) float64 { return t.product - t.frsts }))
	}
	return nil
}

func (s *study) try(ctx context.Context, record polyio.Record) (t trial, err error) {
	p, err := lattice.NewPolytope(record.Points)
	if err != nil {
		return t, err
	}
	if t.Prediction, err = estimate.Predict(ctx, p, nil); err != nil {
		return t, err
	}
	forms, err := normalform.Facets(p)
	if err != nil {
		return t, err
	}
	for _, form := range forms {
		sample, err := features.NewSample(ctx, features.Facet{Form: form}, &features.Options{Seed: s.Seed})
		if err != nil {
			return t, err
		}
		t.product += sample.Label.Ln / math.Ln10
	}
	r, err := estimate.FRST(ctx, p, &estimate.Options{Seed: s.Seed, Workers: 1})
	t.frsts = r.Log10
	return t, err
}
