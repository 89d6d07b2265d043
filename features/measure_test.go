package features

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
)

var paperVector = []float64{1, 10, 8, 9, 10, 8, 10, 16, 13, 72, 48, 12, 29, 32, 13, 6, 3, 1, 16, 0, 0, 0}

func TestPaperExample(t *testing.T) {
	f := facetOf(t, paperFacet...)
	f.FirstH11 = 8
	s, set := sampleOf(t, f, nil), Paper3D()
	require.Equal(t, "391", s.Label.Count.String())
	vector, err := set.Vector(f, s.Measures)
	require.NoError(t, err)
	require.Len(t, vector, 22)
	differing := map[string]float64{}
	for i, feature := range set {
		if vector[i] != paperVector[i] {
			require.True(t, feature.FromSeed, feature.Name)
			differing[feature.Name] = vector[i]
		}
	}
	require.Equal(t, map[string]float64{"seed_flips": 6, "seed_edges_in_3": 4, "seed_edges_in_4": 6}, differing)

	tuple, err := Tuple().Vector(f, s.Measures)
	require.NoError(t, err)
	require.Equal(t, []float64{11, 1, 10, 8}, tuple)

	// On the seed that TOPCOM 1.1.2 makes from the paper's order of points, only
	// the flips differ from the paper, and they are the 7 that TOPCOM finds.
	c, err := triangulate.NewConfiguration(append(slices.Clone(paperFacet), lattice.Point{2, 1, -1, 0},
		lattice.Point{2, 2, -1, 0}))
	require.NoError(t, err)
	seed, err := triangulate.NewTriangulation(t.Context(), c, [][]int{
		{0, 1, 2, 4}, {1, 2, 3, 4}, {0, 1, 4, 5}, {0, 1, 2, 5}, {1, 2, 3, 5}, {1, 3, 4, 7},
		{4, 5, 6, 8}, {0, 4, 5, 8}, {1, 4, 5, 9}, {4, 5, 6, 9}, {4, 6, 7, 9}, {1, 4, 7, 9},
	})
	require.NoError(t, err)
	s.Measures.Seed = measureTriangulation(seed)
	vector, err = set.Vector(f, s.Measures)
	require.NoError(t, err)
	require.Equal(t, slices.Concat(paperVector[:8], []float64{7}, paperVector[9:]), vector)
}

func TestPolygonFeatures(t *testing.T) {
	f := facetOf(t, lattice.Point{0, 0}, lattice.Point{0, 4}, lattice.Point{6, 0})
	s := sampleOf(t, f, nil)
	vector, err := Paper2D().Vector(f, s.Measures)
	require.NoError(t, err)
	require.Equal(t, []float64{19, 12, 7, 3, 6, 2, 4}, vector)
	require.Equal(t, "408826", s.Label.Count.String())
}

func TestInvariance(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		dim := rapid.IntRange(2, 3).Draw(t, "dim")
		corners := rapid.SliceOfN(rapid.SliceOfN(rapid.Int64Range(0, 2), dim, dim), 5, 7).Draw(t, "corners")
		var points, moved []lattice.Point
		for _, x := range corners {
			points, moved = append(points, x), append(moved, append(slices.Clone(x), 1))
		}
		if p, err := lattice.NewPolytope(points); err != nil || p.Dim() < 2 {
			t.Skip()
		}
		// Shears on homogeneous points translate them, and tilt them in a larger space.
		for range 8 {
			i, j := rapid.IntRange(0, dim).Draw(t, "i"), rapid.IntRange(0, dim).Draw(t, "j")
			by := rapid.Int64Range(-3, 3).Draw(t, "by")
			for _, x := range moved {
				if i == j {
					x[i] = -x[i]
				} else {
					x[i] += by * x[j]
				}
			}
		}
		options := &Options{Budget: 50, Width: 8}
		want, err := NewSample(context.Background(), facetOf(t, points...), options)
		require.NoError(t, err)
		got, err := NewSample(context.Background(), facetOf(t, rapid.Permutation(moved).Draw(t, "order")...), options)
		require.NoError(t, err)
		require.Equal(t, want, got)
	})
}

// The features come from Euler's formula and from points grouped by face. Here
// each is counted directly.
func TestAgainstDirectCounts(t *testing.T) {
	for _, f := range slices.Concat(randomFacets(t, 60, 7, 3, 3, 2), randomFacets(t, 30, 4, 4, 4, 4),
		randomFacets(t, 30, 4, 6, 6)) {
		m, err := Measure(t.Context(), f)
		require.NoError(t, err)
		set := map[int]Set{2: Paper2D(), 3: Paper3D().WithoutH11()}[m.Dim]
		vector, err := set.Vector(f, m)
		require.NoError(t, err)
		want := directCounts(t, f)
		for i, name := range set.Names() {
			require.Equal(t, want[name], vector[i], "%s of %v", name, f.Form)
		}
	}
}

func directCounts(t *testing.T, f Facet) map[string]float64 {
	corners, err := f.Form.Vertices()
	require.NoError(t, err)
	p, err := lattice.NewPolytope(corners)
	require.NoError(t, err)
	all, err := p.Points(t.Context())
	require.NoError(t, err)
	walls, err := p.Facets()
	require.NoError(t, err)
	faces, err := p.Faces(t.Context())
	require.NoError(t, err)

	n := map[string]float64{"points": float64(len(all)), "vertices": float64(len(corners)), "edges": float64(len(faces[1])),
		"faces": float64(len(faces[2]))}
	var boundary []lattice.Point
	for _, x := range all {
		on := 0
		for _, w := range walls {
			if exact.VectorOf(w.Normal).Dot(exact.VectorOf(x)).Is(-w.Offset) {
				on++
			}
		}
		n[[]string{"interior", "in_face", "skeleton1"}[min(on, 2)]]++
		if on > 0 {
			boundary = append(boundary, x)
		}
	}
	n["boundary"], n["skeleton2"] = float64(len(boundary)), float64(len(boundary))
	var sides []float64
	for _, e := range faces[1] {
		a, b := exact.VectorOf(p.Vertices()[e.Vertices[0]]), exact.VectorOf(p.Vertices()[e.Vertices[1]])
		sides = append(sides, a.Sub(b).Content().Float())
		n["mean_side"] += sides[len(sides)-1]
	}
	n["longest_side"], n["shortest_side"], n["mean_side"] = slices.Max(sides), slices.Min(sides),
		n["mean_side"]/float64(len(sides))
	if p.Dim() == 3 {
		countSeed(t, boundary, n)
	}
	return n
}

func countSeed(t *testing.T, boundary []lattice.Point, n map[string]float64) {
	c, err := triangulate.NewConfiguration(boundary)
	require.NoError(t, err)
	seed, err := triangulate.Placing(t.Context(), c, nil)
	require.NoError(t, err)
	require.True(t, seed.IsFine())
	n["seed_flips"], n["seed_tetrahedra"] = float64(len(seed.Flips())), float64(len(seed.Simplices()))
	for k, name := range map[int]string{1: "seed_edges", 2: "seed_triangles"} {
		for _, face := range seed.Faces(k) {
			degree := 0
			for _, s := range seed.Simplices() {
				if !slices.ContainsFunc(face, func(v int) bool { return !slices.Contains(s, v) }) {
					degree++
				}
			}
			n[name]++
			n[name+"_repeated"] += float64(degree)
			n[name+"_in_"+string(rune('0'+degree))]++
		}
	}
}

func TestRefusals(t *testing.T) {
	segment, err := lattice.NewPolytope([]lattice.Point{{0, 0}, {2, 2}})
	require.NoError(t, err)
	_, err = NewFacet(segment)
	require.ErrorContains(t, err, "dimension 1")
	_, err = Measure(t.Context(), Facet{})
	require.Error(t, err)

	s := sampleOf(t, facetOf(t, paperFacet...), nil)
	_, err = Paper3D().Vector(s.Facet, s.Measures)
	require.ErrorContains(t, err, "first_h11")
	_, _, err = Paper2D().Table([]Sample{s})
	require.ErrorContains(t, err, "longest_side is a feature in dimension 2")
	_, err = Tuple().Vector(s.Facet, Measures{})
	require.Error(t, err)
	_, err = NewSample(t.Context(), s.Facet, &Options{Budget: -1})
	require.ErrorContains(t, err, "negative")
}
