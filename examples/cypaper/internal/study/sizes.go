package study

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/facetwork/facetwork/estimate/learned"
	"github.com/facetwork/facetwork/examples/internal/chart"
	"github.com/facetwork/facetwork/examples/internal/page"
	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/normalform"
	"github.com/facetwork/facetwork/normalform/reflexive"
	"github.com/facetwork/facetwork/triangulate"
)

// bands are ranges of the points that a facet triangulates, with how many facets to test.
var bands = []struct{ from, to, facets int }{
	{10, 14, 8}, {15, 19, 8}, {20, 29, 6}, {30, 44, 4}, {45, 64, 4}, {65, 99, 2}, {100, 149, 2},
}

// facetBudget is the most work for one facet's count.
const facetBudget = 5_000_000

// sizedFacet is a facet that no model has seen, with ln N three ways.
type sizedFacet struct {
	features.Facet
	config *triangulate.Configuration
	// sampled is NaN if the walks did not mix, and own if the facet is too large
	// for our model. networks is the median of the paper's networks.
	sampled, stdErr, networks, own float64
}

func (f sizedFacet) points() int { return len(f.config.Points()) }

const sizeCaption = "The paper applies its network to facets of hundreds of points, and could test it only on small " +
	"ones. Here ln N is sampled by annealed flips, which like the paper's TOPCOM runs count the fine triangulations that " +
	"flips connect to a regular one. The facets are drawn from random polytopes with h11 from 16 to 40, and from the " +
	"Fermat simplices and their duals, which give the largest. Their first h11 is the least among those polytopes. None is " +
	"in a training set. A facet with N = 1, or whose walks did not mix, is left out. The network is the paper's, " +
	"retrained: the median of five seeds."

// bySize tests the learned formulas as far as counts can be sampled.
func (s *study) bySize(ctx context.Context) error {
	pool, err := s.unseenFacets(ctx)
	if err != nil {
		return err
	}
	t := s.Section.Add("By size of facet", sizeCaption, "Points", "Facets", "Left out", "Mean ln N, sampled",
		"Mean standard error, %", "Network: mean", "MAPE", "Facetwork's model: mean", "MAPE")
	var all []sizedFacet
	for _, band := range bands[:max(len(bands)/s.thin, 2)] {
		outside := func(f sizedFacet) bool { return f.points() < band.from || f.points() > band.to }
		facets := slices.DeleteFunc(slices.Clone(pool), outside)
		drawn := min(len(facets), max(band.facets/s.thin, 2))
		err := s.forEach(ctx, drawn, func(i int) error { return s.measure(ctx, &facets[i]) })
		if err != nil {
			return err
		}
		facets = slices.DeleteFunc(facets[:drawn], func(f sizedFacet) bool { return !(f.sampled > 0) })
		s.tabulateBand(t, fmt.Sprint(band.from, " to ", band.to), drawn, facets)
		all = append(all, facets...)
	}
	curves := []chart.Series{{Name: "sampled"}, {Name: "the paper's network"}, {Name: "Facetwork's model"}}
	for _, f := range all {
		for i, ln := range []float64{f.sampled, f.networks, f.own} {
			if !math.IsNaN(ln) {
				curves[i].Add(f.points(), ln/float64(f.points()))
			}
		}
	}
	s.Figure("Growth", "The same facets, one by one.", 8,
		chart.Marks("", "points triangulated", "ln N per point", false, curves...))
	return nil
}

// tabulateBand adds the row of those facets of a band that were sampled.
func (s *study) tabulateBand(t *page.Item, name string, drawn int, facets []sizedFacet) {
	mean := func(value func(sizedFacet) float64) string { return decimal(stat.Mean(each(facets, value), nil), 1) }
	networkError := mean(func(f sizedFacet) float64 { return 100 * math.Abs(f.networks/f.sampled-1) })
	ownError := mean(func(f sizedFacet) float64 { return 100 * math.Abs(f.own/f.sampled-1) })
	t.Row(name, whole(drawn), whole(drawn-len(facets)),
		mean(func(f sizedFacet) float64 { return f.sampled }),
		mean(func(f sizedFacet) float64 { return 100 * f.stdErr / f.sampled }),
		mean(func(f sizedFacet) float64 { return f.networks }), networkError,
		mean(func(f sizedFacet) float64 { return f.own }), ownError)
	s.Headline("Facets of "+name+" points: MAPE of the paper's network; of our model", missing, networkError+"; "+ownError)
}

// measure samples a facet's ln N, and predicts it.
func (s *study) measure(ctx context.Context, f *sizedFacet) error {
	// That is about a hundredth of ln N.
	tolerance := 0.006 * float64(f.points())
	e, err := triangulate.AnnealCount(ctx, f.config, &triangulate.Options{
		Fine: true, Budget: facetBudget / int64(s.thin), Tolerance: tolerance, Seed: s.Seed, Workers: 1,
	})
	if triangulate.OutOfReach(err) {
		f.sampled = math.NaN()
		return nil
	} else if err != nil {
		return err
	}
	f.sampled, f.stdErr = e.Log10*math.Ln10, e.StdErr*math.Ln10
	_, predicted, err := s.predict(ctx, f.Facet)
	if err != nil {
		return err
	}
	f.networks, f.own = median(predicted), math.NaN()
	if f.points() > learned.MaxPoints {
		return nil
	}
	own, err := learned.Predict(ctx, f.Form, &learned.Options{Extrapolate: true})
	f.own = own.Ln
	return err
}

// predict returns a facet's measures, and its ln N by each of the paper's networks.
func (s *study) predict(ctx context.Context, f features.Facet) (features.Measures, []float64, error) {
	m, err := features.Measure(ctx, f)
	if err != nil {
		return m, nil, err
	}
	x, err := features.Paper3D().Vector(f, m)
	if err != nil {
		return m, nil, err
	}
	return m, each(s.networks, func(n network) float64 { return n.model.Predict(x) }), nil
}

// unseenFacets returns, in random order, distinct facets that are not in the data set.
func (s *study) unseenFacets(ctx context.Context) ([]sizedFacet, error) {
	polytopes, err := s.largePolytopes(ctx)
	if err != nil {
		return nil, err
	}
	firstH11 := map[normalform.Form]int{}
	for _, p := range polytopes {
		hodge, err := p.Hodge(ctx, lattice.N)
		if err != nil {
			return nil, err
		}
		forms, err := normalform.Facets(p)
		if err != nil {
			return nil, err
		}
		for _, form := range forms {
			firstH11[form] = min(cmp.Or(firstH11[form], hodge.H11), hodge.H11)
		}
	}
	for _, known := range s.facets {
		delete(firstH11, known.Form)
	}
	var facets []sizedFacet
	byKey := func(a, b normalform.Form) int { return cmp.Compare(a.Key(), b.Key()) }
	for _, form := range slices.SortedFunc(maps.Keys(firstH11), byKey) {
		p, err := form.Polytope()
		if err != nil {
			return nil, err
		}
		f := sizedFacet{Facet: features.Facet{Form: form, FirstH11: firstH11[form], H11IsBound: true}}
		if f.config, err = triangulate.Skeleton(ctx, p, 2); err != nil {
			return nil, err
		}
		facets = append(facets, f)
	}
	rand.New(rand.NewPCG(s.Seed, 0)).Shuffle(len(facets), func(i, j int) { facets[i], facets[j] = facets[j], facets[i] })
	return facets, nil
}

// largePolytopes returns N polytopes: a random few at each h11 past the data set, and
// those of the Fermat hypersurfaces and their mirrors.
func (s *study) largePolytopes(ctx context.Context) ([]*lattice.Polytope, error) {
	const perH11, lastH11 = 8, 40
	options := &reflexive.Options{Seed: s.Seed, Workers: s.Workers}
	list, err := reflexive.Sample(ctx, perH11, lastLabelled+1, max(lastH11/s.thin, lastLabelled+1), options)
	if err != nil {
		return nil, err
	}
	var polytopes []*lattice.Polytope
	add := func(points []lattice.Point, mirrorToo bool) error {
		m, err := lattice.NewPolytope(points)
		if err != nil {
			return err
		}
		n, err := m.Dual()
		polytopes = append(polytopes, n)
		if mirrorToo {
			polytopes = append(polytopes, m)
		}
		return err
	}
	for record, err := range list.All(ctx, options) {
		if err == nil {
			err = add(record.Vertices, false)
		}
		if err != nil {
			return nil, err
		}
	}
	weights := fermatWeights(nil, 1, 1)
	text := strings.NewReader(strings.Join(weights[len(weights)-len(weights)/min(s.thin, 4):], "\n"))
	for record, err := range polyio.Read(text, "Fermat weights", nil) {
		if err == nil {
			err = add(record.Points, true)
		}
		if err != nil {
			return nil, err
		}
	}
	return polytopes, nil
}

// fermatWeights returns the weight line of each way to go on to five increasing
// exponents whose inverses sum to 1, where rest / of is still missing from the sum.
func fermatWeights(exponents []int64, rest, of int64) (lines []string) {
	if len(exponents) == 5 {
		if rest != 0 {
			return nil
		}
		degree := exponents[4]
		for slices.ContainsFunc(exponents, func(k int64) bool { return degree%k != 0 }) {
			degree += exponents[4]
		}
		line := fmt.Sprint(degree)
		for _, k := range exponents {
			line += fmt.Sprint(" ", degree/k)
		}
		return []string{line}
	}
	if rest <= 0 {
		return nil
	}
	for k := slices.Max(append(slices.Clip(exponents), 2)); k*rest <= of*int64(5-len(exponents)); k++ {
		lines = append(lines, fermatWeights(append(slices.Clip(exponents), k), rest*k-of, of*k)...)
	}
	return lines
}
