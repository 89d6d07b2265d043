package study

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/examples/internal/chart"
)

// quadratic is a polynomial: entry [i][j], for j ≤ i, multiplies the i-th and
// j-th of 1, x0, x1 and so on.
type quadratic [][]float64

func expand(model *eql.Model) (quadratic, error) {
	c, err := model.Quadratic()
	if err != nil {
		return nil, err
	}
	q := quadratic{{c.Constant}}
	for i, linear := range c.Linear {
		q = append(q, append([]float64{linear}, c.Pairs[i]...))
	}
	return q, nil
}

// terms returns the value of each term at x.
func (q quadratic) terms(x []float64) quadratic {
	x = append([]float64{1}, x...)
	terms := make(quadratic, len(q))
	for i, row := range q {
		for j, c := range row {
			terms[i] = append(terms[i], c*x[i]*x[j])
		}
	}
	return terms
}

// Predict returns the positive part of the polynomial, as the networks do.
func (q quadratic) Predict(x []float64) (sum float64) {
	for _, term := range slices.Concat(q.terms(x)...) {
		sum += term
	}
	return max(0, sum)
}

func monomial(i, j int) string {
	switch {
	case i == 0:
		return ""
	case j == 0:
		return fmt.Sprintf(" x%d", i-1)
	case i == j:
		return fmt.Sprintf(" x%d²", i-1)
	}
	return fmt.Sprintf(" x%d x%d", j-1, i-1)
}

func (q quadratic) String() string {
	var b strings.Builder
	b.WriteString("ln N =")
	for i, row := range q {
		for j, c := range row {
			if c != 0 {
				fmt.Fprintf(&b, " %+.7g%s", c, monomial(i, j))
			}
		}
	}
	return b.String()
}

// heat returns log10 of the size of each term at x, as a symmetric matrix with
// NaN for the terms that vanish, and the monomial of the largest.
func (q quadratic) heat(x []float64) (z [][]float64, hottest string) {
	terms, most := q.terms(x), 0.0
	for i := range q {
		z = append(z, slices.Repeat([]float64{math.NaN()}, len(q)))
		for j := range q {
			size := math.Abs(terms[max(i, j)][min(i, j)])
			if size > 0 {
				z[i][j] = math.Log10(size)
			}
			if size > most && i > 0 && j <= i {
				most, hottest = size, strings.TrimSpace(monomial(i, j))
			}
		}
	}
	return z, hottest
}

// formulas adds a network's polynomial and the paper's, and their heat maps.
func (s *study) formulas(figure int, n network, paper quadratic, remark string) error {
	ours, err := expand(n.model)
	if err != nil {
		return err
	}
	var legend []string
	means := make([]float64, len(n.train.Names))
	for i, name := range n.train.Names {
		legend = append(legend, fmt.Sprintf("x%d %s", i, name))
		for _, row := range n.train.X {
			means[i] += row[i] / float64(len(n.train.X))
		}
	}
	name := fmt.Sprint("Figure ", figure)
	s.Section.Add(name, "The formula of our network with the first seed; the prediction is its positive part. The "+
		"variables are "+
		strings.Join(legend, ", ")+".").Formula = ours.String()
	s.Section.Add(name+", as printed",
		fmt.Sprintf("The paper's formula. On our training rows its MAPE is %s, and that of ours %s. %s",
			decimal(score(paper, n.train).MAPE, 1), decimal(score(ours, n.train).MAPE, 1), remark)).Formula = paper.String()

	ourHeat, ourHottest := ours.heat(means)
	paperHeat, paperHottest := paper.heat(means)
	known := slices.DeleteFunc(slices.Concat(slices.Concat(ourHeat, paperHeat)...), math.IsNaN)
	high := math.Ceil(slices.Max(known))
	low := max(high-7, math.Floor(slices.Min(known)))
	s.Figure(fmt.Sprint("Figure ", figure+1), fmt.Sprintf("The size of each coefficient c once every variable is scaled to "+
		"mean 1, by the means of our training rows. The top row holds the constant and the linear terms, and grey is a term "+
		"that is 0. Apart from the constant, the largest term is %s in the paper's formula and %s in ours.", paperHottest,
		ourHottest), 12,
		chart.Heat("The paper's formula", paperHeat, low, high), chart.Heat("Ours", ourHeat, low, high),
		chart.HeatScale("log10 |c|", low, high))
	return nil
}
