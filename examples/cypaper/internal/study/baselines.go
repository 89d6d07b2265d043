package study

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/eql/baseline"
	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/lattice"
)

// baselines covers the paper's sections 4.1 to 4.3.
func (s *study) baselines(ctx context.Context) error {
	s.labels()
	if err := s.example(ctx); err != nil {
		return err
	}
	tuples, err := tabulate(features.Tuple(), s.facets)
	if err != nil {
		return err
	}
	if err := s.classical(ctx, tuples); err != nil {
		return err
	}
	data, err := tabulate(features.Paper3D(), s.facets)
	if err != nil {
		return err
	}
	train, test, err := within(data, 6, lastSeen).SplitBalanced(perH11, s.Seed)
	if err != nil {
		return err
	}
	mlp, err := baseline.MLP(ctx, train,
		&baseline.Options{Steps: eql.PaperOptions().Steps / s.thin, Seed: s.Seed, Workers: s.Workers})
	if err != nil {
		return err
	}
	s.means("Table 3", fmt.Sprintf("An ordinary network on the 22 features, trained on %s facets of each h11 from 6 to 11. "+
		"Its MAPE on the others of that range is %s (the paper: 6.304).", whole(perH11), decimal(score(mlp, test).MAPE, 3)), mlp,
		data, lastSeen+1, table3)
	s.errorHistograms("Figure 5", "The errors of that network. In the paper they drift to the left as h11 grows.", mlp, data,
		40)
	return nil
}

func (s *study) labels() {
	const caption = "Labelled facets. Ours are Facetwork's stored data set, in which every label is exact: all facets " +
		"up to h11 = 11, and at each later h11 a uniform sample of the new ones, of which none is dropped for being hard. " +
		"The paper labels those that TOPCOM could finish, so from h11 = 13 its test sets lean to small counts."
	t := s.Section.Add("Table 1", caption, "h11", "Facets, paper", "Labelled, paper", "Labelled, ours")
	early := 0
	for _, b := range features.Summarise(s.facets) {
		if b.FirstH11 > lastSeen {
			paper := table1[b.FirstH11]
			t.Row(fmt.Sprint(b.FirstH11), whole(paper[0]), whole(paper[1]), whole(b.Facets))
			continue
		}
		early += b.Facets
		if b.FirstH11 == lastSeen {
			t.Row("1 to 11", "142,257", "142,257", whole(early))
		}
	}
	t.Row("over 15", "45,207,459", "1,360", "0")
	s.Headline("Distinct facets up to h11 = 11 (stored)", "142,257", whole(early))
}

func newFacet(vertices ...lattice.Point) (features.Facet, error) {
	p, err := lattice.NewPolytope(vertices)
	if err != nil {
		return features.Facet{}, err
	}
	return features.NewFacet(p)
}

// example works through the facet of the paper's equation 10.
func (s *study) example(ctx context.Context) error {
	f, err := newFacet([]lattice.Point{{1, 0, 0, 0}, {1, 2, 0, 0}, {0, 0, 1, 0}, {0, 1, 1, 0}, {0, 0, 0, 1}, {3, 3, -1, -1},
		{3, 2, -2, 0}, {0, 1, 0, 1}}...)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(s.facets, func(sample features.Sample) bool { return sample.Form == f.Form })
	if at < 0 {
		return errors.New("the facet of equation 10 is not in the data set")
	}
	sample, err := features.NewSample(ctx, s.facets[at].Facet, nil)
	if err != nil {
		return err
	}
	set := features.Paper3D()
	x, err := set.Vector(sample.Facet, sample.Measures)
	if err != nil {
		return err
	}
	t := s.Section.Add("Equation 11", fmt.Sprintf("The features of the paper's example, which has exactly N = %v, so ln N "+
		"= %.2f. Those named seed depend on a choice of triangulation; ours is the placing triangulation of the normal form.",
		sample.Label.Count, sample.Label.Ln), "Feature", "Paper", "Ours")
	for i, name := range set.Names() {
		t.Row(fmt.Sprintf("x%d %s", i, name), decimal(equation11[i], 0), decimal(x[i], 0))
	}
	return nil
}

// classical trains the learners of section 4.2 on the four simplest features.
func (s *study) classical(ctx context.Context, tuples *eql.Data) error {
	train, test, err := within(tuples, 5, 10).Split(0.6/float64(s.thin), s.Seed)
	if err != nil {
		return err
	}
	options := &baseline.Options{Seed: s.Seed, Workers: s.Workers}
	t := s.Section.Add("Section 4.2", "MAPE of the learners that the paper tries first, on the numbers of points, interior "+
		"points, boundary points and vertices, trained on 60% of the facets with h11 from 5 to 10. It gives no figures, and "+
		"says that CART fits well and extrapolates badly.",
		"Learner", "Test", "h11 = 11", "12", "13", "14", "15")
	for _, learner := range []struct {
		name  string
		learn baseline.Learner
	}{{"LDA", baseline.LDA}, {"k-nearest neighbours", baseline.KNN}, {"CART", baseline.CART}, {"Naive Bayes",
		baseline.NaiveBayes}} {
		model, err := learner.learn(ctx, train, options)
		if err != nil {
			return err
		}
		model = byTuple{model, map[[4]float64]float64{}}
		row := []string{learner.name, decimal(score(model, test).MAPE, 3)}
		for h11 := lastSeen; h11 <= lastLabelled; h11++ {
			row = append(row, decimal(score(model, within(tuples, h11, h11)).MAPE, 3))
		}
		t.Row(row...)
	}
	trees, err := baseline.ExtraTrees(ctx, train, options)
	if err != nil {
		return err
	}
	s.means("Table 2", fmt.Sprintf("ExtraTrees on the same rows. Its MAPE is %s on them (the paper: 5.723) and %s on the "+
		"other 40%% (5.821). It never predicts over %s (12.467), and its largest label is %s (12.595).",
		decimal(score(trees, train).MAPE, 3), decimal(score(trees, test).MAPE, 3),
		decimal(slices.Max(each(tuples.X, byTuple{trees, map[[4]float64]float64{}}.Predict)), 3), decimal(slices.Max(train.Y), 3)),
		trees, tuples, lastSeen, table2)
	return nil
}

// byTuple predicts each of the few distinct tuples once. It serves one goroutine.
type byTuple struct {
	model eql.Predictor
	known map[[4]float64]float64
}

func (m byTuple) Predict(x []float64) float64 {
	y, ok := m.known[[4]float64(x)]
	if !ok {
		y = m.model.Predict(x)
		m.known[[4]float64(x)] = y
	}
	return y
}

// means adds a table in the shape of the paper's Tables 2 and 3.
func (s *study) means(name, caption string, model eql.Predictor, data *eql.Data, from int, paper map[int][]float64) {
	t := s.Section.Add(name, caption, "h11", "MAPE, paper", "ours", "Mean ln N, paper", "ours", "Predicted mean, paper", "ours",
		"Left out of MAPE")
	for h11 := from; h11 <= lastLabelled; h11++ {
		e, p := score(model, within(data, h11, h11)), paper[h11]
		t.Row(fmt.Sprint(h11), printed(p, 0, 3), decimal(e.MAPE, 3), printed(p, 1, 3), decimal(e.MeanActual, 3), printed(p, 2, 3),
			decimal(e.MeanPredicted, 3), whole(e.Zeros))
	}
}
