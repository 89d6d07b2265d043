package measure

import (
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/hopper/rational"
)

func hullOf(tb testing.TB, n, d int, entry func(i, j int) int64) *rational.Polytope {
	points := make([]rational.Point, n)
	for i := range points {
		for j := range d {
			points[i] = append(points[i], big.NewRat(entry(i, j), 1))
		}
	}
	p, err := rational.New(tb.Context(), points)
	if err != nil {
		require.ErrorIs(tb, err, rational.ErrFlat)
	}
	return p
}

// randomPolytope is often degenerate when the radius is small.
func randomPolytope(tb testing.TB, random *rand.Rand, n, d int, radius int64) *rational.Polytope {
	for {
		if p := hullOf(tb, n, d, func(int, int) int64 { return random.Int64N(radius + 1) }); p != nil {
			return p
		}
	}
}

func cyclic(tb testing.TB, n, d int) *rational.Polytope {
	return hullOf(tb, n, d, func(i, j int) int64 {
		return new(big.Int).Exp(big.NewInt(int64(i-n/2)), big.NewInt(int64(j+1)), nil).Int64()
	})
}

func masksOf(p *rational.Polytope) []uint64 {
	masks := make([]uint64, len(p.Facets()))
	for i, f := range p.Facets() {
		for _, v := range f.Vertices {
			masks[i] |= 1 << v
		}
	}
	return masks
}

func permuted(facets []uint64, to []int) []uint64 {
	out := make([]uint64, len(facets))
	for i, f := range facets {
		for v, w := range to {
			out[i] |= f >> v & 1 << w
		}
	}
	slices.Sort(out)
	return out
}

func TestMonotonePathAgainstAllPaths(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 200 {
		p := randomPolytope(t, random, 6+i%6, 1+i%4, []int64{1, 3, 100}[i%3])
		rises := func(u, v int) bool { return p.Vertices()[u][0].Cmp(p.Vertices()[v][0]) < 0 }
		longest := 0
		var walk func(u, length int)
		walk = func(u, length int) {
			longest = max(longest, length)
			for _, v := range p.Edges()[u] {
				if rises(u, v) {
					walk(v, length+1)
				}
			}
		}
		for v := range p.Vertices() {
			walk(v, 1)
		}
		path := MonotonePath(p)
		require.Len(t, path, longest)
		for k, v := range path[1:] {
			require.True(t, rises(path[k], v) && slices.Contains(p.Edges()[v], path[k]))
		}
	}
}

func TestNeighbourlinessAgainstAllSubsets(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	seen := map[int]bool{}
	for i := range 400 {
		d := 1 + i%8
		p := randomPolytope(t, random, d+1+random.IntN(4), d, []int64{1, 2, 50}[i%3])
		masks, all := masksOf(p), uint64(1)<<len(p.Vertices())-1
		want := len(p.Vertices()) - 1
		for set := uint64(1); set < all; set++ {
			face := all
			for _, f := range masks {
				if f&set == set {
					face &= f
				}
			}
			if face != set {
				want = min(want, bits.OnesCount64(set)-1)
			}
		}
		require.Equal(t, want, Neighbourliness(p))
		seen[want] = seen[want] || len(p.Vertices()) > d+1
	}
	assert.True(t, seen[1] && seen[2] && seen[3])
}

// The free sum of two 20-simplices has 441 facets and 5e11 sets of 20 vertices.
func TestNeighbourlinessDoesNotListFaces(t *testing.T) {
	p := hullOf(t, 42, 40, func(i, j int) int64 {
		switch i {
		case j:
			return 1
		case 40 + j/20:
			return -1
		}
		return 0
	})
	assert.Equal(t, 20, Neighbourliness(p))
}

func TestCyclicFacetsAreThoseOfTheMomentCurve(t *testing.T) {
	for d := 2; d <= 7; d++ {
		for n := d + 1; n <= 12; n++ {
			p := cyclic(t, n, d)
			require.ElementsMatch(t, masksOf(p), CyclicFacets(n, d))
			is, err := IsCyclic(p)
			require.NoError(t, err)
			require.True(t, is)
		}
	}
	assert.Len(t, CyclicFacets(64, 4), 64*61/2)
	for _, bad := range [][2]int{{4, 4}, {65, 4}, {5, 1}, {-1, -3}, {64, 32}} {
		assert.Nil(t, CyclicFacets(bad[0], bad[1]))
	}
	_, err := IsCyclic(cyclic(t, 65, 4))
	assert.ErrorIs(t, err, ErrTooManyVertices)
}

func TestCanonicalFormAgainstAllPermutations(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	leasts, forms := map[string][]uint64{}, [][]uint64{}
	for i := range 150 {
		p := randomPolytope(t, random, 7, 3+i%2, []int64{1, 2, 50}[i%3])
		masks := masksOf(p)
		var least []uint64
		var permute func(to []int)
		permute = func(to []int) {
			if len(to) == len(p.Vertices()) {
				if image := permuted(masks, to); least == nil || slices.Compare(image, least) < 0 {
					least = image
				}
			}
			for v := range p.Vertices() {
				if !slices.Contains(to, v) {
					permute(append(to, v))
				}
			}
		}
		permute(nil)
		form := CanonicalForm(masks)
		if known, ok := leasts[form]; ok {
			require.Equal(t, known, least, "two types share a form")
			continue
		}
		require.NotContains(t, forms, least, "one type has two forms")
		leasts[form], forms = least, append(forms, least)
	}
	assert.Greater(t, len(forms), 25)
}

func TestCanonicalFormOfSymmetricInput(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	cross := make([]uint64, 1<<9)
	for i := range cross {
		cross[i] = uint64(i) | uint64(511^i)<<9
	}
	// Refinement cannot tell the vertices of unequal polygons apart.
	var polygons []uint64
	for shift, sides := 0, 4; sides < 10; shift, sides = shift+sides, sides+1 {
		for _, edge := range CyclicFacets(sides, 2) {
			polygons = append(polygons, edge<<shift)
		}
	}
	for _, facets := range [][]uint64{
		nil, cross, polygons, CyclicFacets(40, 39), CyclicFacets(64, 4), CyclicFacets(13, 8), CyclicFacets(22, 20),
	} {
		want := CanonicalForm(facets)
		for range 3 {
			require.Equal(t, want, CanonicalForm(permuted(facets, random.Perm(64))))
		}
	}
}

// Grünbaum and Sreedharan: there are three neighbourly 4-polytopes with eight vertices.
func TestThreeNeighbourlyTypesWithEightVertices(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	isCyclic := map[string]bool{}
	for range 6000 {
		if p := randomPolytope(t, random, 8, 4, 30); len(p.Facets()) == 20 {
			require.Equal(t, 2, Neighbourliness(p))
			form, err := Type(p)
			require.NoError(t, err)
			isCyclic[form], err = IsCyclic(p)
			require.NoError(t, err)
		}
	}
	assert.Len(t, isCyclic, 3)
	for form, is := range isCyclic {
		assert.Equal(t, form == CanonicalForm(CyclicFacets(8, 4)), is)
	}
}

func BenchmarkCanonicalForm(b *testing.B) {
	for name, facets := range map[string][]uint64{
		"random-12-6": masksOf(randomPolytope(b, rand.New(rand.NewPCG(6, 6)), 12, 6, 1000)),
		"cyclic-13-8": CyclicFacets(13, 8),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				CanonicalForm(facets)
			}
		})
	}
}
