package study

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/facetwork/facetwork/examples/internal/chart"
	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/normalform"
	"github.com/facetwork/facetwork/normalform/census"
	"github.com/facetwork/facetwork/normalform/reflexive"
)

// takeCensus generates the polytopes up to an h11, and shows visit the entry of each.
func (s *study) takeCensus(ctx context.Context, dim, maxH11 int, visit func(census.Entry)) (*census.Census, error) {
	list, err := reflexive.Generate(ctx, dim, 1, maxH11, &reflexive.Options{Workers: s.Workers})
	if err != nil {
		return nil, err
	}
	c := new(census.Census)
	for entry, err := range census.Scan(ctx, list.Records(), &census.Options{Workers: s.Workers}) {
		if err == nil {
			_, err = c.Add(entry)
		}
		if err != nil {
			return nil, err
		}
		visit(entry)
	}
	return c, nil
}

// census covers the paper's section 3.
func (s *study) census(ctx context.Context) error {
	simplex, err := census.ParseFacet("[[0,0,0],[1,0,0],[0,1,0],[0,0,1]]")
	if err != nil {
		return err
	}
	withSimplex := map[int]int64{}
	c, err := s.takeCensus(ctx, 4, s.MaxH11, func(entry census.Entry) {
		if slices.ContainsFunc(entry.Facets, func(m census.Multiplicity) bool { return m.Form == simplex }) {
			withSimplex[entry.H11]++
		}
	})
	if err != nil {
		return err
	}
	sum := c.Summary()
	facets, err := census.MostCommon(c.Facets(), int(sum.Unique))
	if err != nil {
		return err
	}
	s.censusTotals(sum, facets, simplex)
	s.byH11(sum)
	s.newFacets(sum)

	scope := fmt.Sprintf("Drawn over h11 ≤ %d only, where the paper has the whole list. ", s.MaxH11)
	counts := each(facets, func(f census.Facet) float64 { return float64(f.Count) / 1000 })
	logs := each(facets, func(f census.Facet) float64 { return math.Log10(float64(f.Count)) })
	s.Figure("Figure 3", scope+"How often each distinct facet occurs. The paper finds a few facets that make up most "+
		"occurrences, and a straight decline on logarithmic axes. It shades the facets that it could label.", 8,
		chart.Histogram("Linear bins", "occurrences, thousands", counts, 0, counts[0], 40, true),
		chart.Histogram("Logarithmic bins", "log10 occurrences", logs, 0, logs[0], 20, true))

	ours, paper := chart.Series{Name: "ours"}, chart.Series{Name: "the paper's average over the whole list"}
	for h11 := 1; h11 <= s.MaxH11; h11++ {
		ours.Add(h11, 100*float64(withSimplex[h11])/float64(sum.PolytopesByH11[h11]))
		paper.Add(h11, 87.8)
	}
	panel := chart.Lines("Polytopes with the standard simplex as a facet", "per cent", ours, paper)
	panel.Legend.Top, panel.Legend.Left, panel.Y.Max = false, false, 100
	s.Figure("Figure 4", scope+"The paper's two panels differ only past h11 = 120, so here they are one.", 7, panel)
	return nil
}

func (s *study) censusTotals(sum census.Summary, commonFirst []census.Facet, simplex normalform.Form) {
	var top100, other int64
	var standard census.Facet
	for i, f := range commonFirst {
		if i < 100 {
			top100 += f.Count
		}
		if f.Form == simplex {
			standard = f
		} else {
			other = max(other, f.Count)
		}
	}
	t := s.Section.Add("Section 3.3", fmt.Sprintf("The census. This run generated every reflexive 4-polytope up to h11 = "+
		"%d and classified the facets of its N side. The two columns cover different ranges, and need not agree.", s.MaxH11), "",
		"Paper, whole list", fmt.Sprint("Ours, h11 ≤ ", s.MaxH11))
	t.Row("Polytopes", "473,800,776", whole(sum.Polytopes))
	t.Row("Facets", "7,471,985,487", whole(sum.Facets))
	t.Row("Distinct facets", "45,990,557", whole(sum.Unique))
	t.Row("Facets that are the standard simplex", "20.45%", percent(standard.Count, sum.Facets))
	t.Row("Facets that are the most common other one", "8.57%", percent(other, sum.Facets))
	t.Row("Facets among the 100 most common", "74%", percent(top100, sum.Facets))
	t.Row("Polytopes that have the standard simplex", "87.8%", percent(standard.Polytopes, sum.Polytopes))
}

// byH11 puts the census beside the published counts of polytopes and of new facets.
func (s *study) byH11(sum census.Summary) {
	t := s.Section.Add("Table 1, facets", "The polytopes that this run generated, and the facets that first appear in them. "+
		"Up to h11 = 11 the paper gives only the total, 142,257; -max-h11 15 reaches the rest of its table.",
		"h11", "Polytopes, Kreuzer and Skarke", "ours", "New facets, paper", "ours", "Distinct facets so far, ours")
	var distinct int64
	for h11 := 1; h11 <= s.MaxH11; h11++ {
		distinct += sum.NewByH11[h11]
		paper := missing
		if h11 > lastSeen {
			paper = whole(table1[h11][0])
			s.Headline(fmt.Sprint("New facets at h11 = ", h11), paper, whole(sum.NewByH11[h11]))
		}
		t.Row(fmt.Sprint(h11), whole(reflexive.PublishedCount(h11)), whole(sum.PolytopesByH11[h11]),
			paper, whole(sum.NewByH11[h11]), whole(distinct))
	}
}

// newFacets draws Figures 1 and 2, from the census and from the data set.
func (s *study) newFacets(sum census.Summary) {
	var curves [4][2]chart.Series
	add := func(source, last int, facets, polytopes func(h11 int) float64) {
		var allFacets, allPolytopes float64
		for h11 := 1; h11 <= last; h11++ {
			f, p := facets(h11), polytopes(h11)
			allFacets, allPolytopes = allFacets+f, allPolytopes+p
			for i, y := range []float64{math.Log10(f), math.Log10(p), f / p, allFacets / allPolytopes} {
				curves[i][source].Name = []string{"this run", "stored"}[source]
				curves[i][source].Add(h11, y)
			}
		}
	}
	bins := features.Summarise(s.facets)
	add(0, s.MaxH11, func(h int) float64 { return float64(sum.NewByH11[h]) },
		func(h int) float64 { return float64(sum.PolytopesByH11[h]) })
	add(1, lastSeen, func(h int) float64 { return float64(bins[h-1].Facets) },
		func(h int) float64 { return float64(reflexive.PublishedCount(h)) })
	paper := chart.Series{Name: "the paper's Table 1"}
	for h11 := lastSeen + 1; h11 <= lastLabelled; h11++ {
		paper.Add(h11, math.Log10(float64(table1[h11][0])))
	}
	scope := fmt.Sprintf("Drawn over h11 ≤ %d only, where the paper has the whole list. “Stored” is the facets of "+
		"Facetwork's data set, and Kreuzer and Skarke's counts of polytopes. ", max(lastSeen, s.MaxH11))
	s.Figure("Figure 1", scope+"The paper's curves peak at h11 = 33 and 27, beyond this range.", 8,
		chart.Lines("New facets", "log10 facets", curves[0][0], curves[0][1], paper),
		chart.Lines("Polytopes", "log10 polytopes", curves[1][:]...))
	ratios := []*chart.Panel{chart.Lines("New facets per polytope", "at this h11", curves[2][:]...),
		chart.Lines("Distinct facets per polytope", "up to this h11", curves[3][:]...)}
	ratios[0].Legend.Left, ratios[1].Legend.Left = false, false
	s.Figure("Figure 2", scope+"Over the whole list the paper's second ratio settles near 0.1.", 8, ratios...)
}
