package hopper

import (
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/hopper/rational"
)

// randomShape returns a simplicial polytope, or a prismatoid with two large facets.
func randomShape(random *rand.Rand, n, dim int, prismatoid bool) *Shape {
	for s := new(Shape); ; {
		points := Sphere(random, n, dim)
		if prismatoid {
			points = Sphere(random, n, dim-1)
			for v := range points {
				points[v] = append(points[v], float64(1-v%2*2))
			}
		}
		if s.Build(points, false) {
			return s
		}
	}
}

// nearby returns a place near vertex v, with the same last coordinate if that is 1 or -1.
func nearby(random *rand.Rand, s *Shape, v int) []float64 {
	p := slices.Clone(s.Vertex(v))
	for i, x := range p {
		if math.Abs(x) != 1 {
			p[i] += 0.1 * random.NormFloat64()
		}
	}
	return p
}

// requireSound checks what fitness functions rely on, however wrong the floats.
func requireSound(t *testing.T, s *Shape) {
	for f, mask := range s.masks {
		rest := mask
		for _, g := range s.Neighbours(f) {
			ridge := mask &^ (rest & -rest)
			rest &= rest - 1
			if int(g) >= len(s.masks) || f >= s.large && s.masks[g]&mask != ridge ||
				!slices.Contains(s.Neighbours(int(g)), int32(f)) {
				t.Fatalf("facet %d of %d has the false neighbour %d", f, len(s.masks), g)
			}
		}
	}
}

// requireExact compares the facets, their graph and the measures with the exact ones.
func requireExact(t *testing.T, s *Shape) {
	p, err := rational.FromFloats(t.Context(), s.Points())
	require.NoError(t, err)
	numbers := slices.Collect(members(s.present))
	masks := make([]uint64, len(p.Facets()))
	for f, facet := range p.Facets() {
		for _, v := range facet.Vertices {
			masks[f] |= 1 << numbers[v]
		}
	}
	want, got := map[[2]uint64]int{}, map[[2]uint64]int{}
	for f, neighbours := range p.Adjacent() {
		for _, g := range neighbours {
			want[[2]uint64{masks[f], masks[g]}]++
		}
	}
	for f, mask := range s.Facets() {
		for _, g := range s.Neighbours(f) {
			got[[2]uint64{mask, s.masks[g]}]++
		}
	}
	require.True(t, maps.Equal(want, got), "%v", s.Points())
	faces, err := p.FVector(t.Context())
	require.NoError(t, err)
	require.Equal(t, faces, s.FVector())
	volume, err := p.Volume(t.Context())
	require.NoError(t, err)
	require.InEpsilon(t, RoundDown(volume), s.Volume(), 1e-9)
}

func TestUpdatesAgreeWithTheExactHull(t *testing.T) {
	for seed := range uint64(16) {
		random := rand.New(rand.NewPCG(seed, 0))
		dim := 3 + int(seed/2%4)
		s, deletion, next := randomShape(random, 2*dim+4, dim, seed%2 == 0), new(Shape), new(Shape)
		for moves := 0; moves < 60; {
			v := random.IntN(s.NumVertices())
			if deletion.Remove(s, v) && next.Insert(deletion, v, nearby(random, s, v)) {
				s, next, moves = next, s, moves+1
				requireSound(t, deletion)
				requireSound(t, s)
			}
		}
		requireExact(t, s)
	}
}

// Points of a small grid have every kind of coincidence.
func TestDegenerateUpdatesAgreeWithTheExactHull(t *testing.T) {
	for seed := range uint64(32) {
		random, dim := rand.New(rand.NewPCG(seed, 2)), 2+int(seed%4)
		gridPoint := func() (p []float64) {
			for range dim {
				p = append(p, float64(random.IntN(3+int(seed/16))))
			}
			return p
		}
		var points [][]float64
		for range 3 * dim {
			points = append(points, gridPoint())
		}
		s, deletion, next := new(Shape), new(Shape), new(Shape)
		p, err := rational.FromFloats(t.Context(), points)
		require.Equal(t, err == nil, s.Build(points, true))
		if err != nil {
			continue
		}
		require.ElementsMatch(t, p.Floats(), s.Points())
		for range 15 {
			v, place := random.IntN(s.NumVertices()), gridPoint()
			rest := slices.Delete(s.Points(), v, v+1)
			_, err := rational.FromFloats(t.Context(), rest)
			require.Equal(t, err == nil, deletion.Remove(s, v))
			if err != nil {
				continue
			}
			requireExact(t, deletion)
			p, err := rational.FromFloats(t.Context(), append(rest, place))
			require.NoError(t, err)
			allVertices := len(p.Vertices()) == s.NumVertices()
			require.Equal(t, allVertices, next.Insert(deletion, v, place))
			if allVertices {
				s, next = next, s
				requireExact(t, s)
			}
		}
	}
}

// orbitUnder returns the images of p under a change of sign and the given permutations.
func orbitUnder(t *testing.T, p []float64, permutations ...[]int) [][]float64 {
	flip := []int{-1, 2, 3, 4}[:len(p)]
	generators := [][][]int64{SignedPermutation(flip...)}
	for _, permutation := range permutations {
		generators = append(generators, SignedPermutation(permutation...))
	}
	g, err := NewGroup(generators...)
	require.NoError(t, err)
	return g.images(p, MaxVertices)
}

func TestRegularPolytopesBuildInAnyOrderAndAtAnyScale(t *testing.T) {
	random, cycle := rand.New(rand.NewPCG(1, 3)), []int{2, 3, 1}
	symmetric := Sphere(random, 5, 4)
	for _, p := range clonePoints(symmetric) {
		scale(p, -1)
		symmetric = append(symmetric, p)
	}
	for name, tc := range map[string]struct {
		points   [][]float64
		faces    []int
		diameter int // of the polar
	}{
		"octahedron":  {orbitUnder(t, []float64{1, 0, 0}, cycle), []int{6, 12, 8}, 3},
		"icosahedron": {orbitUnder(t, []float64{0, 1, math.Phi}, cycle), []int{12, 30, 20}, 5},
		"cube":        {orbitUnder(t, []float64{1, 1, 1}, cycle), []int{8, 12, 6}, 2},
		"24-cell": {orbitUnder(t, []float64{1, 1, 0, 0}, []int{2, 3, 4, 1}, []int{2, 1, 3, 4}),
			[]int{24, 96, 96, 24}, 3},
		"symmetric": {points: symmetric},
	} {
		for i := range 100 {
			points := clonePoints(tc.points)
			random.Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
			for _, p := range points {
				scale(p, math.Ldexp(1, (i%5-2)*30))
			}
			var s Shape
			require.True(t, s.Build(points, false), name)
			requireExact(t, &s)
			if tc.faces != nil {
				steps, _ := s.Distances(0)
				require.Equal(t, tc.faces, s.FVector(), name)
				require.Equal(t, tc.diameter, slices.Max(steps), name)
				require.Equal(t, tc.diameter, s.PolarDiameter(), name)
			}
		}
	}
}

// Noisy planes stand for the rounding errors of a nearly flat polytope.
func TestWrongPlanesNeverTearTheHull(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		s, deletion, next := randomShape(random, 12, 5, seed%2 == 0), new(Shape), new(Shape)
		for range 300 {
			s.planes[random.IntN(len(s.planes))] += 0.3 * random.NormFloat64()
			v := random.IntN(s.NumVertices())
			if !deletion.Remove(s, v) {
				continue
			}
			requireSound(t, deletion)
			if next.Insert(deletion, v, nearby(random, s, v)) {
				s, next = next, s
				requireSound(t, s)
			}
		}
	}
}

func TestBuildRefusesPointsThatAreNoVertices(t *testing.T) {
	simplex := [][]float64{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
	var s Shape
	require.True(t, s.Build(simplex, false))
	for _, extra := range [][]float64{{0.1, 0.1, 0.1}, {0.5, 0.5, 0}, {2, 0, 0}, {1, 0, 0}, {1, 1}, {math.NaN(), 1, 1}} {
		assert.False(t, s.Build(append(simplex[:4:4], extra), false), "%v", extra)
	}
}

func TestBallIsCentredInItsRegion(t *testing.T) {
	// The triangle with sides 3, 4 and 5 has the incircle of radius 1 about (1, 1).
	var b ball
	require.True(t, b.inscribe([][]float64{{-1, 0, 0}, {0, 1, 0}, {0.6, 0.8, -2.4}}))
	assert.InDeltaSlice(t, []float64{1, 1, 1}, b.at, 1e-12)
	require.True(t, b.cut([]float64{1, 0, -1.2}))
	assert.InDelta(t, 0.6, b.radius(), 1e-12)
}

func TestRefinedBallsClearEveryPlane(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var a arrangement
	a.build(&Game{Dim: 4}, randomShape(random, 9, 4, false), random)
	require.Len(t, a.through, 126)
	refined := 0
	for i := range 100 {
		var b ball
		if !b.inscribe(slices.Collect(slices.Chunk(a.planes[5*i:5*i+25], 5))) || !refine(&b, a.planes, random) {
			continue
		}
		refined++
		for k, mask := range a.through {
			require.Equal(t, 4, bits.OnesCount64(mask))
			require.GreaterOrEqual(t, math.Abs(height(a.plane(k), b.centre())), 0.8*b.radius())
		}
	}
	assert.Greater(t, refined, 50)
}
