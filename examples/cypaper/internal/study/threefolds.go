package study

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/examples/internal/chart"
	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/normalform"
	"github.com/facetwork/facetwork/normalform/census"
)

// lastH11In3D is the largest h11 of a reflexive 3-polytope.
const lastH11In3D = 35

// threefolds covers the paper's section 5.
func (s *study) threefolds(ctx context.Context) error {
	var entries []census.Entry
	c, err := s.takeCensus(ctx, 3, lastH11In3D, func(entry census.Entry) { entries = append(entries, entry) })
	if err != nil {
		return err
	}
	s.polygonCensus(c.Summary())

	data, err := tabulate(features.Paper2D(), s.polygons)
	if err != nil {
		return err
	}
	networks, err := s.train(ctx, seeds, func(n *network, o *eql.Options) error {
		n.train = within(data, 4, lastSeen)
		o.Layers[0].Units = []eql.Group{{Unit: eql.Identity, Count: 7}, {Unit: eql.Square, Count: 8},
			{Unit: eql.Product, Count: 15}}
		return nil
	})
	if err != nil {
		return err
	}
	own, ownData, err := s.ownTable(ctx, 2, s.polygons)
	if err != nil {
		return err
	}
	s.polygonErrors(networks, data, own, ownData)
	s.facetProducts(entries, map[string][]float64{
		"exact":               data.Y,
		"the paper's network": each(data.X, networks[0].model.Predict),
		"Facetwork's model":   each(ownData.X, own.Predict),
	})
	return s.formulas(12, networks[0], figure12, "The paper does not say how it measures a side; ours are lattice lengths.")
}

func (s *study) polygonCensus(sum census.Summary) {
	facets, paper, polytopes := chart.Series{Name: "ours"}, chart.Series{Name: "the paper's Table 6"}, chart.Series{}
	later := int64(0)
	for h11 := 1; h11 <= lastH11In3D; h11++ {
		facets.Add(h11, float64(sum.NewByH11[h11]))
		polytopes.Add(h11, float64(sum.PolytopesByH11[h11]))
		if row := table6[h11]; row != nil {
			paper.Add(h11, row[0])
		}
		if h11 > lastSeen {
			later += sum.NewByH11[h11]
		}
	}
	left := chart.Lines("New facets", "polygons", facets, paper)
	left.Legend.Left = false
	s.Figure("Figure 10", fmt.Sprintf("All %s reflexive 3-polytopes (the paper: 4,319), generated in this run, have %s "+
		"distinct facets (344). Here h11 is the number of lattice points less 4. By that definition, the paper's own, %s "+
		"facets first appear at h11 ≥ 12. The paper says 243, and its Table 6 has other bins.", whole(sum.Polytopes),
		whole(sum.Unique), whole(later)), 8, left, chart.Lines("Polytopes", "polytopes", polytopes))
	s.Headline("Distinct facets of reflexive 3-polytopes", "344", whole(sum.Unique))
}

func (s *study) polygonErrors(networks []network, data *eql.Data, own eql.Predictor, ownData *eql.Data) {
	t := s.Section.Add("Table 6", "Errors on polygons, all of which have exact labels here; the paper has 328. Its network "+
		"is trained on h11 = 4 to 11 with the paper's 7 features, and its figures are the median and range of five seeds. The "+
		"paper says only that its units are linear and quadratic; ours are 7 identities, 8 squares and 15 products. Rows up "+
		"to h11 = 11 are training errors. The last column is the model of the next section.",
		"h11", "Polygons, paper", "ours", "MAPE, paper", "its network retrained", "MSE, paper", "retrained",
		"MAPE, Facetwork's model")
	row := func(name string, from, to int, paper []float64) []string {
		part := within(data, from, to)
		t.Row(name, printed(paper, 0, 0), whole(len(part.Y)),
			printed(paper, 1, 3), spread(each(networks, func(n network) float64 { return score(n.model, part).MAPE }), 2),
			printed(paper, 2, 3), decimal(median(each(networks, func(n network) float64 { return score(n.model, part).MSE })), 3),
			decimal(score(own, within(ownData, from, to)).MAPE, 3))
		return t.Rows[len(t.Rows)-1]
	}
	// The paper has no total, so its rows are averaged by their numbers of polygons.
	var count, mape, mse float64
	for h11 := 6; h11 <= lastH11In3D; h11++ {
		paper := table6[h11]
		if paper != nil || slices.Contains(data.Groups, h11) {
			row(fmt.Sprint(h11), h11, h11, paper)
		}
		if paper != nil && h11 > lastSeen {
			count, mape, mse = count+paper[0], mape+paper[0]*paper[1], mse+paper[0]*paper[2]
		}
	}
	total := row("12 and up", lastSeen+1, lastH11In3D, []float64{count, mape / count, mse / count})
	s.Headline("Polygons, h11 from 12: MAPE of the paper's network", total[3], total[4])
	s.Headline("Polygons, h11 from 12: MAPE of Facetwork's model", total[3], total[7])
}

// facetProducts draws Figure 11 from each source's ln N of every polygon.
func (s *study) facetProducts(entries []census.Entry, sources map[string][]float64) {
	index := map[normalform.Form]int{}
	for i, polygon := range s.polygons {
		index[polygon.Form] = i
	}
	var curves []chart.Series
	for _, name := range []string{"exact", "the paper's network", "Facetwork's model"} {
		sums, counts := map[int]float64{}, map[int]float64{}
		for _, entry := range entries {
			counts[entry.H11]++
			for _, m := range entry.Facets {
				sums[entry.H11] += float64(m.Count) * sources[name][index[m.Form]] / math.Ln10
			}
		}
		curve := chart.Series{Name: name}
		for _, h11 := range slices.Sorted(maps.Keys(counts)) {
			curve.Add(h11, sums[h11]/counts[h11])
		}
		curves = append(curves, curve)
	}
	s.Figure("Figure 11", "The mean of log10 of the facet product, which the paper calls the number of FRSTs, by exact "+
		"labels and by both models (the network with the first seed). The paper's known values end at h11 = 30, and it "+
		"reports good agreement up to there.", 9,
		chart.Lines("Facet products of reflexive 3-polytopes", "mean log10", curves...))
}
