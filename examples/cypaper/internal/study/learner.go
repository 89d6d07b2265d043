package study

import (
	"context"
	"fmt"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/examples/internal/chart"
	"github.com/facetwork/facetwork/features"
)

// perH11 is the number of facets trained on at each h11. The paper does not give
// its own; there are about 2,400 at h11 = 6.
const perH11 = 2000

// network is a trained equation learner with the rows that it did and did not see.
type network struct {
	model       *eql.Model
	train, test *eql.Data
}

// train fits n networks, each with its own seed, by the options that prepare sets.
func (s *study) train(ctx context.Context, n int, prepare func(*network, *eql.Options) error) ([]network, error) {
	networks := make([]network, n)
	return networks, s.forEach(ctx, n, func(i int) error {
		options := eql.PaperOptions()
		options.Seed, options.Steps = s.Seed+uint64(i), options.Steps/s.thin
		err := prepare(&networks[i], options)
		if err == nil {
			networks[i].model, err = eql.Train(ctx, networks[i].train, options)
		}
		return err
	})
}

// equationLearner covers the paper's sections 4.4 and 4.5.
func (s *study) equationLearner(ctx context.Context) error {
	s.architecture()
	data, err := tabulate(features.Paper3D(), s.facets)
	if err != nil {
		return err
	}
	t := s.Section.Add("Table 4", fmt.Sprintf("MAPE of the paper's network on its 22 features, trained on %s facets of "+
		"each h11 in a range and tested on the others (the paper tests on all). The row for 6 to 11 has the median and range "+
		"of five seeds, and the rest one seed. The paper states no step size, batch size, scaling or length of training; ours "+
		"are those of eql.PaperOptions. It prints the same extrapolation for both ranges that start at 7.", whole(perH11)),
		"Trained on", "", "Test", "h11 = 12", "13", "14", "15")
	for _, paper := range table4 {
		n, chosen := 1, paper.from == 6 && paper.to == lastSeen
		if chosen {
			n = seeds
		}
		networks, err := s.train(ctx, n, func(n *network, o *eql.Options) (err error) {
			n.train, n.test, err = within(data, paper.from, paper.to).SplitBalanced(perH11, o.Seed)
			return err
		})
		if err != nil {
			return err
		}
		theirs, ours, ranges := []string{fmt.Sprint(paper.from, " to ", paper.to), "paper"}, []string{"", "ours"},
			[]string{"", "range"}
		for i := range 1 + lastLabelled - lastSeen {
			where, mape := "test", func(n network) float64 { return score(n.model, n.test).MAPE }
			if i > 0 {
				later := within(data, lastSeen+i, lastSeen+i)
				where, mape = fmt.Sprint("h11 = ", lastSeen+i), func(n network) float64 { return score(n.model, later).MAPE }
			}
			values := each(networks, mape)
			theirs, ours, ranges = append(theirs, printed(paper.mape, i, 3)), append(ours, decimal(median(values), 3)),
				append(ranges, extent(values, 3))
			if chosen {
				s.networks = networks
				s.Headline("The paper's network, five seeds: MAPE, "+where, theirs[2+i], spread(values, 3))
			}
		}
		t.Row(theirs...)
		t.Row(ours...)
		if chosen {
			t.Row(ranges...)
		}
	}
	first := s.networks[0]
	s.means("Table 5", "The network trained on h11 = 6 to 11, with the first seed. The paper's mean at h11 = 12 is 10.882 "+
		"in its Tables 2 and 3.",
		first.model, data, lastSeen+1, table5)
	s.errorHistograms("Figure 7", "The errors of that network. In the paper they stay centred on zero.", first.model, data, 40)
	return s.formulas(8, first, figure8, fmt.Sprintf("On the paper's own example, equation 11, it gives %.1f; ours gives "+
		"%.1f. Its variables may be in another order than the paper states: it has terms in x19 to x21, which are always 0, "+
		"and the paper names x9 x12 and x11 x12 as its largest.",
		figure8.Predict(equation11), first.model.Predict(equation11)))
}

func (s *study) architecture() {
	all := []int{0, 1, 2}
	s.Figure("Figure 6", "An equation-learner layer with four linear outputs and three units. The paper's network has 22 "+
		"inputs and 45 linear outputs, of which 15 are squared and 30 multiplied in pairs, so it is the positive part of a "+
		"quadratic polynomial.", 6.5,
		chart.Network([]string{"inputs", "z = Wx + b", "units", "output"}, [][]chart.Node{
			{{Label: "x0"}, {Label: "x1"}, {Label: "x2"}},
			{{Label: "z0", From: all}, {Label: "z1", From: all}, {Label: "z2", From: all}, {Label: "z3", From: all}},
			{{Label: "z0²", From: []int{0}}, {Label: "z1²", From: []int{1}}, {Label: "z2·z3", From: []int{2, 3}}},
			{{Label: "ln N", From: all}},
		}))
}
