package dataset

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/normalform"
	"github.com/facetwork/facetwork/normalform/census"
	"github.com/facetwork/facetwork/triangulate"
)

var loadFacets = sync.OnceValues(Facets)

// pick returns n random facets among those that pass.
func pick(t *testing.T, n int, pass func(features.Sample) bool) []features.Sample {
	all, err := loadFacets()
	require.NoError(t, err)
	var picked []features.Sample
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(all)) {
		if len(picked) < n && pass(all[i]) {
			picked = append(picked, all[i])
		}
	}
	require.Len(t, picked, n)
	return picked
}

func polytopeOf(t *testing.T, s features.Sample) *lattice.Polytope {
	vertices, err := s.Form.Vertices()
	require.NoError(t, err)
	p, err := lattice.NewPolytope(vertices)
	require.NoError(t, err)
	return p
}

func TestContents(t *testing.T) {
	require.Less(t, len(facets)+len(polygons), 10_000_000)
	all, err := loadFacets()
	require.NoError(t, err)
	forms := map[normalform.Form]bool{}
	for _, s := range all {
		forms[s.Form] = true
	}
	require.Len(t, forms, len(all))

	upTo11, later := 0, map[int]int{}
	for _, bin := range features.Summarise(all) {
		require.Equal(t, 3, bin.Dim)
		require.Zero(t, bin.Sampled+bin.H11Bounds)
		if bin.FirstH11 > 11 {
			later[bin.FirstH11] = bin.Facets
			continue
		}
		upTo11 += bin.Facets
	}
	require.Equal(t, 142_257, upTo11)
	require.Equal(t, map[int]int{12: 5000, 13: 5000, 14: 5000, 15: 5000}, later)
}

// The stored measures and labels must be what today's code computes.
func TestRecomputed(t *testing.T) {
	samples, err := Polygons()
	require.NoError(t, err)
	require.Len(t, samples, 344)
	n := 300
	if testing.Short() {
		n = 30
	}
	for _, want := range append(samples,
		pick(t, n, func(s features.Sample) bool { return s.Label.Exact() && s.Label.Ln < 15 })...) {
		f, err := features.NewFacet(polytopeOf(t, want))
		require.NoError(t, err)
		f.FirstH11, f.H11IsBound = want.FirstH11, want.H11IsBound
		got, err := features.NewSample(t.Context(), f, nil)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func TestAgainstKreuzerSkarke(t *testing.T) {
	for name, load := range map[string]func() ([]features.Sample, error){"reflexive-3d.txt": Polygons,
		"ks-h11-1-to-5.txt.gz": loadFacets} {
		c, err := census.Take(t.Context(), polyio.ReadFile(testenv.Data(t, name), nil), nil)
		require.NoError(t, err)
		want, got := map[normalform.Form]int{}, map[normalform.Form]int{}
		for f, err := range c.Facets() {
			require.NoError(t, err)
			want[f.Form] = f.FirstH11
		}
		samples, err := load()
		require.NoError(t, err)
		for _, s := range samples {
			if s.Measures.Dim == 2 || s.FirstH11 <= 5 {
				got[s.Form] = s.FirstH11
			}
		}
		require.Equal(t, want, got, name)
	}
}

func TestAgainstTOPCOM(t *testing.T) {
	counter := testenv.Program(t, "topcom-points2nallfinetriangs", "points2nallfinetriangs")
	flipper := testenv.Program(t, "topcom-points2nflips", "points2nflips")
	n := 100
	if testing.Short() {
		n = 10
	}
	for _, s := range pick(t, n, func(s features.Sample) bool { return 0 < s.Label.Ln && s.Label.Ln < 10 }) {
		c, err := triangulate.Skeleton(t.Context(), polytopeOf(t, s), 2)
		require.NoError(t, err)
		points := slices.SortedFunc(slices.Values(c.Points()), slices.Compare)
		input, err := polyio.AppendTOPCOM(nil, points, nil)
		require.NoError(t, err)
		// TOPCOM's seed for points in lexicographic order is ours.
		for program, want := range map[string]string{counter: s.Label.Count.String(), flipper: fmt.Sprint(s.Measures.Seed.Flips)} {
			cmd := exec.CommandContext(t.Context(), program)
			cmd.Stdin = strings.NewReader(string(input))
			out, err := cmd.Output()
			require.NoError(t, err)
			require.Equal(t, want, strings.TrimSpace(string(out)), "%s on %v", program, s.Form)
		}
	}
}

func BenchmarkLoadWithFeatures(b *testing.B) {
	for b.Loop() {
		samples, err := Facets()
		require.NoError(b, err)
		_, _, err = features.Paper3D().Table(samples)
		require.NoError(b, err)
	}
}
