package study

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/estimate/learned"
	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform"
)

// The paper's equation 16. Every facet has e1, e2 and the two vertices listed.
var (
	e1, e2     = lattice.Point{1, 0, 0, 0}, lattice.Point{0, 1, 0, 0}
	largest491 = []lattice.Point{e1, e2, {0, 0, 1, 0}, {21, 28, 36, 42}, {-63, -56, -48, -42}}
	facets491  = []struct {
		u, v      lattice.Point
		firstH11  int
		ln, error float64
	}{
		{lattice.Point{0, 0, 1, 0}, lattice.Point{21, 28, 36, 42}, 23, 29.32, 1.30},
		{lattice.Point{3, 4, 6, 0}, lattice.Point{3, 4, 6, 84}, 491, 2391.5, 106.0},
		{lattice.Point{7, 8, 14, 0}, lattice.Point{7, 8, 14, 84}, 491, 10753.0, 476.7},
		{lattice.Point{7, 15, 21, 0}, lattice.Point{7, 15, 21, 84}, 491, 10985.9, 487.0},
	}
)

// largest covers the paper's sections 4.6 and 4.7.
func (s *study) largest(ctx context.Context) error {
	p, err := lattice.NewPolytope(largest491)
	if err != nil {
		return err
	}
	products, err := s.largestFacets(ctx, p)
	if err != nil {
		return err
	}
	return s.finalSum(ctx, p, products)
}

func (s *study) mostPointsSeen() (n int) {
	for _, f := range s.facets {
		if f.FirstH11 <= lastSeen {
			n = max(n, f.Measures.Boundary)
		}
	}
	return n
}

// largestFacets tabulates the facets of p, and returns log10 of the facet product
// by each of the paper's networks.
func (s *study) largestFacets(ctx context.Context, p *lattice.Polytope) ([]float64, error) {
	forms, err := normalform.Facets(p)
	if err != nil {
		return nil, err
	}
	t := s.Section.Add("Equation 16", fmt.Sprintf("ln N of the four distinct facets. All are far outside the training "+
		"range. The bound is proven, and is on the fine regular triangulations, which the paper says it predicts: it counts "+
		"their possible GKZ vectors. Facetwork's model and the sampled label are given for facets of up to %d points.",
		learned.MaxPoints),
		"Facet", "Times", "Points triangulated", "Paper", "Its network retrained, five seeds", "Facetwork's model", "Sampled",
		"Upper bound")
	products, found := make([]float64, len(s.networks)), 0
	for i, paper := range facets491 {
		f, err := newFacet(e1, e2, paper.u, paper.v)
		if err != nil {
			return nil, err
		}
		f.FirstH11 = paper.firstH11
		times := len(forms) - len(slices.DeleteFunc(slices.Clone(forms), func(g normalform.Form) bool { return g == f.Form }))
		found += times
		m, predicted, err := s.predict(ctx, f)
		if err != nil {
			return nil, err
		}
		for k, ln := range predicted {
			products[k] += float64(times) * ln / math.Ln10
		}
		own, sampled, err := s.reachable(ctx, f, m)
		if err != nil {
			return nil, err
		}
		bound, err := lnGKZBound(ctx, f.Form)
		if err != nil {
			return nil, err
		}
		t.Row(fmt.Sprint("F", i+1), whole(times), whole(m.Boundary), decimal(paper.ln, 1)+" ± "+decimal(paper.error, 1),
			spread(predicted, 1),
			own, sampled, decimal(math.Ceil(10*bound)/10, 1))
	}
	if found != len(forms) {
		return nil, errors.New("the facets of equation 16 are not those of the polytope")
	}
	return products, nil
}

// reachable returns our model's ln N and a sampled one, if the facet is small enough.
func (s *study) reachable(ctx context.Context, f features.Facet, m features.Measures) (own, sampled string, err error) {
	if m.Boundary > learned.MaxPoints {
		return missing, missing, nil
	}
	p, err := learned.Predict(ctx, f.Form, &learned.Options{Extrapolate: true})
	if err != nil {
		return "", "", err
	}
	own = decimal(p.Ln, 2)
	if p.Extrapolated {
		own += " (extrapolated)"
	}
	sample, err := features.NewSample(ctx, f,
		&features.Options{Budget: 100_000, Width: features.DefaultWidth / min(s.thin, 4), Seed: s.Seed})
	return own, decimal(sample.Label.Ln, 2) + " ± " + decimal(sample.Label.StdErr, 2), err
}

// lnGKZBound bounds the fine regular triangulations of a facet's 2-skeleton.
func lnGKZBound(ctx context.Context, facet normalform.Form) (float64, error) {
	p, err := facet.Polytope()
	if err != nil {
		return 0, err
	}
	bound, err := estimate.GKZBound(ctx, p, 2)
	if err != nil {
		return 0, err
	}
	var mantissa big.Float
	exponent := new(big.Float).SetInt(bound).MantExp(&mantissa)
	fraction, _ := mantissa.Float64()
	return math.Log(fraction) + float64(exponent)*math.Ln2, nil
}
