package features

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform/census"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/topcom"
)

func TestPublishedCounts(t *testing.T) {
	for want, corners := range map[string][]lattice.Point{
		"1":         {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
		"74":        {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}},
		"736983568": {{0, 0}, {4, 0}, {0, 4}, {4, 4}},
	} {
		l := sampleOf(t, facetOf(t, corners...), nil).Label
		require.Equal(t, want, l.Count.String())
		n, _ := l.Count.Float64()
		require.Equal(t, Label{Count: l.Count, Ln: math.Log(n)}, l)
	}
}

func TestSampledLabelsCoverExactOnes(t *testing.T) {
	facets := randomFacets(t, 160, 8, 2, 2, 2)
	truths := collect(t, LabelAll(t.Context(), facets, nil))
	sampled, squares := 0.0, 0.0
	for i, s := range collect(t, LabelAll(t.Context(), facets, &Options{Budget: 1, Width: 8})) {
		require.True(t, truths[i].Label.Exact())
		require.Equal(t, truths[i].Measures, s.Measures)
		if s.Label.Exact() {
			require.Equal(t, truths[i].Label, s.Label)
		} else if s.Label.StdErr > 1e-9 {
			z := (s.Label.Ln - truths[i].Label.Ln) / s.Label.StdErr
			sampled, squares = sampled+1, squares+z*z
		}
	}
	require.Greater(t, sampled, 30.0)
	require.InDelta(t, 1.05, math.Sqrt(squares/sampled), 0.4, "errors in units of the stated error")
}

// At width 1 most runs die, which the estimator refuses to average.
func TestHardFacetsAreWidenedNotDropped(t *testing.T) {
	f := facetOf(t, lattice.Point{0, 0, 0}, lattice.Point{3, 0, 0}, lattice.Point{0, 4, 0}, lattice.Point{0, 0, 4})
	s, err := f.shape(t.Context())
	require.NoError(t, err)
	c, err := s.skeleton()
	require.NoError(t, err)
	_, err = triangulate.EstimateCount(t.Context(), c,
		&triangulate.Options{Fine: true, Width: 1, Runs: runs, Seed: hash("label", 0, f.Form)})
	require.ErrorIs(t, err, triangulate.ErrUnreliable)

	l := sampleOf(t, f, &Options{Budget: 1, Width: 1}).Label
	require.False(t, l.Exact())
	require.Positive(t, l.StdErr)
}

func TestLabelsIgnoreWorkersAndNeighbours(t *testing.T) {
	facets := randomFacets(t, 30, 7, 3, 2, 2)
	var done, total int64
	o := Options{Budget: 200, Width: 8, Seed: 5, Workers: 1, Progress: func(d, n int64) { done, total = d, n }}
	want := collect(t, LabelAll(t.Context(), facets, &o))
	require.Equal(t, [2]int64{30, 30}, [2]int64{done, total})

	o.Workers = 5
	slices.Reverse(facets)
	got := collect(t, LabelAll(t.Context(), facets, &o))
	slices.Reverse(got)
	require.Equal(t, want, got)

	o.Seed = 6
	slices.Reverse(facets)
	require.NotEqual(t, want, collect(t, LabelAll(t.Context(), facets, &o)))
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var last error
	for _, last = range LabelAll(ctx, randomFacets(t, 5, 7, 3, 2, 2), nil) {
		require.Error(t, last)
	}
	require.ErrorIs(t, last, context.Canceled)
}

func TestDraw(t *testing.T) {
	facets := randomFacets(t, 60, 5, 7, 7)
	for i := range facets {
		facets[i].FirstH11 = 1 + i%3
	}
	draw := func(facets []Facet, o DrawOptions) []Facet {
		drawn, err := Draw(each(facets), &o)
		require.NoError(t, err)
		return drawn
	}
	require.Equal(t, facets, draw(facets, DrawOptions{}))

	few := draw(facets, DrawOptions{PerH11: 4, AllUpTo: 1})
	sizes := map[int]int{}
	for _, f := range few {
		sizes[f.FirstH11]++
	}
	require.Equal(t, map[int]int{1: 20, 2: 4, 3: 4}, sizes)
	require.Subset(t, draw(facets, DrawOptions{PerH11: 9, AllUpTo: 1}), few)
	slices.Reverse(facets)
	slices.Reverse(few)
	require.Equal(t, few, draw(facets, DrawOptions{PerH11: 4, AllUpTo: 1}))

	// Each facet is drawn a fifth of the time: 200 +- 12.6 in 1000 draws.
	times := map[Facet]int{}
	for seed := range uint64(1000) {
		for _, f := range draw(facets, DrawOptions{PerH11: 4, Seed: seed}) {
			times[f]++
		}
	}
	for _, f := range facets {
		require.InDelta(t, 200, times[f], 50)
	}

	_, err := Draw(each(append(facets, facets[3])), nil)
	require.ErrorContains(t, err, "listed twice")
}

func TestFromCensusMarksBounds(t *testing.T) {
	got := collect(t, FromCensus(each([]census.Facet{{FirstH11: 11}, {FirstH11: 12}, {FirstH11: 13}}), 11))
	require.Equal(t, []Facet{{FirstH11: 11}, {FirstH11: 12}, {FirstH11: 13, H11IsBound: true}}, got)
}

func TestSummarise(t *testing.T) {
	at := func(dim, h11 int, l Label) Sample {
		return Sample{Facet: Facet{FirstH11: h11, H11IsBound: l.Ln == 5}, Measures: Measures{Dim: dim}, Label: l}
	}
	one := sampleOf(t, facetOf(t, lattice.Point{0, 0}, lattice.Point{1, 0}, lattice.Point{0, 1}), nil).Label
	require.Equal(t, []Bin{
		{Dim: 2, FirstH11: 9, Facets: 1},
		{Dim: 3, FirstH11: 4, Facets: 3, Sampled: 3, H11Bounds: 1, MeanLn: 3, MaxLn: 5, StdDevLn: 2, MaxStdErr: 0.5},
	}, Summarise([]Sample{at(3, 4, Label{Ln: 1, StdErr: 0.5}), at(2, 9, one), at(3, 4, Label{Ln: 5, StdErr: 0.1}),
		at(3, 4, Label{Ln: 3})}))
}

func TestTOPCOMGivesTheSameLabel(t *testing.T) {
	testenv.Program(t, "topcom-points2nallfinetriangs", "points2nallfinetriangs")
	p, err := lattice.NewPolytope(paperFacet)
	require.NoError(t, err)
	f, err := NewFacet(p)
	require.NoError(t, err)
	want, err := NewSample(t.Context(), f, nil)
	require.NoError(t, err)
	// The native count would be sampled under this budget.
	options := &Options{Backend: topcom.Backend{}, Budget: 1}
	got, err := NewSample(t.Context(), f, options)
	require.NoError(t, err)
	require.Equal(t, want, got)

	options.Remote = func(context.Context, Task, func([]Sample) error) error { return nil }
	var last error
	for _, err := range LabelAll(t.Context(), []Facet{f}, options) {
		last = err
	}
	require.ErrorContains(t, last, "native")
}
