package triangulate_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
)

var mother = []lattice.Point{{0, 0}, {4, 0}, {0, 4}, {1, 1}, {2, 1}, {1, 2}}

func list(t *testing.T, c *triangulate.Configuration, opts options) (all []*triangulate.Triangulation) {
	for tri, err := range triangulate.All(t.Context(), c, &opts) {
		require.NoError(t, err)
		all = append(all, tri)
	}
	return all
}

func TestInvalidTriangulations(t *testing.T) {
	// A square with its centre and the midpoint of an edge.
	c := configuration(t, []lattice.Point{{0, 0}, {2, 0}, {2, 2}, {0, 2}, {1, 1}, {1, 0}}...)
	for message, simplices := range map[string][][]int{
		"indices":       {{0, 1, 6}},
		"flat":          {{0, 4, 2}},
		"twice":         {{0, 1, 2}, {2, 1, 0}, {0, 2, 3}},
		"overlap":       {{0, 1, 2}, {0, 2, 3}, {0, 1, 3}, {1, 2, 3}},
		"one side only": {{0, 1, 4}, {1, 2, 4}, {0, 2, 3}},
		"volume":        {},
	} {
		_, err := triangulate.NewTriangulation(t.Context(), c, simplices)
		assert.ErrorIs(t, err, triangulate.ErrInvalid)
		assert.ErrorContains(t, err, message)
	}
}

// The certificate, the hull of its heights, the search's own filter and the flips
// are four separate computations that must agree.
func TestRegularityHeightsAndFlips(t *testing.T) {
	random, irregular := rand.New(rand.NewPCG(1, 1)), 0
	for i := range 40 {
		c := randomConfiguration(t, random)
		if i < 3 {
			c = configuration(t, testenv.Scramble(random, mother, 30*i)...)
		}
		all, known, gkz := list(t, c, options{}), map[string]bool{}, map[string]bool{}
		if len(all) > 400 {
			continue
		}
		for _, tri := range all {
			known[tri.String()] = true
		}
		var regular []*triangulate.Triangulation
		for k, tri := range all {
			proof, err := tri.Regularity(t.Context())
			require.NoError(t, err)
			require.True(t, tri.Verify(proof))
			if proof.Regular() {
				regular = append(regular, tri)
				again, err := triangulate.FromHeights(t.Context(), c, proof.Heights)
				require.NoError(t, err)
				require.True(t, again.Equal(tri))
				require.True(t, k == 0 || !all[k-1].Verify(proof), "heights induce one triangulation")
				gkz[stringOf(tri.GKZVector())] = true
			} else {
				irregular++
				proof.Weights[0].Add(proof.Weights[0], big.NewInt(1))
				require.False(t, tri.Verify(proof))
			}
			for _, f := range tri.Flips() {
				next, err := tri.Flip(f)
				require.NoError(t, err)
				require.True(t, known[next.String()] && !next.Equal(tri))
				back, err := next.Flip(triangulate.Flip{Removed: f.Added, Added: f.Removed})
				require.NoError(t, err)
				require.True(t, back.Equal(tri))
			}
		}
		require.Equal(t, regular, list(t, c, options{Regular: true}))
		require.Len(t, gkz, len(regular), "a GKZ vector fixes a regular triangulation")

		order := random.Perm(len(c.Points()))
		placed, err := triangulate.Placing(t.Context(), c, order)
		require.NoError(t, err)
		pulled, err := triangulate.Pulling(t.Context(), c, order)
		require.NoError(t, err)
		require.True(t, slices.ContainsFunc(regular, placed.Equal) && slices.ContainsFunc(regular, pulled.Equal))
		require.True(t, pulled.IsFine())
	}
	assert.GreaterOrEqual(t, irregular, 6)
}

func stringOf(values []*big.Int) (s string) {
	for _, v := range values {
		s += v.String() + " "
	}
	return s
}

func TestPlacingAndPulling(t *testing.T) {
	c := configuration(t, []lattice.Point{{0, 0}, {2, 0}, {2, 2}, {0, 2}, {1, 1}}...)
	for want, build := range map[string]func() (*triangulate.Triangulation, error){
		"[[0,1,2],[0,2,3]]": func() (*triangulate.Triangulation, error) { return triangulate.Placing(t.Context(), c, nil) },
		"[[0,1,3],[1,2,3]]": func() (*triangulate.Triangulation, error) {
			return triangulate.Placing(t.Context(), c, []int{0, 1, 3, 2, 4})
		},
		"[[0,1,4],[0,3,4],[1,2,4],[2,3,4]]": func() (*triangulate.Triangulation, error) {
			return triangulate.Pulling(t.Context(), c, nil)
		},
	} {
		tri, err := build()
		require.NoError(t, err)
		assert.Equal(t, want, tri.String())
	}
	pentagon := configuration(t, []lattice.Point{{0, 0}, {1, 0}, {2, 1}, {1, 2}, {0, 1}}...)
	tri, err := triangulate.Pulling(t.Context(), pentagon, []int{2, 0, 1, 3, 4})
	require.NoError(t, err)
	assert.Equal(t, "[[0,1,2],[0,2,4],[2,3,4]]", tri.String())
}

func TestHeightsWhereFloatsFail(t *testing.T) {
	square := configuration(t, []lattice.Point{{0, 0}, {1, 0}, {0, 1}, {1, 1}}...)
	// In floats, 1e300 + 1e-300 - 1e300 is 0.
	for tiny, want := range map[float64]string{1e-300: "[[0,1,2],[1,2,3]]", -1e-300: "[[0,1,3],[0,2,3]]"} {
		tri, err := triangulate.FromHeights(t.Context(), square, []float64{1e300, 1e300, 0, tiny})
		require.NoError(t, err)
		assert.Equal(t, want, tri.String())
	}
	_, err := triangulate.FromHeights(t.Context(), square, []int{0, 1, 2, 3})
	assert.ErrorIs(t, err, triangulate.ErrNotGeneric)
	_, err = triangulate.FromHeights(t.Context(), square, []float64{0, 1, 2, math.NaN()})
	assert.ErrorContains(t, err, "height 3")
	_, err = triangulate.FromHeights(t.Context(), square, []*big.Rat{nil})
	assert.ErrorContains(t, err, "1 heights")
}

func TestLargestPolytope(t *testing.T) {
	p := polytope(t, []lattice.Point{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {21, 28, 36, 42}, {-63, -56, -48, -42}}...)
	c, err := triangulate.ToricPoints(t.Context(), p)
	require.NoError(t, err)
	require.Len(t, c.Points(), 496)
	tri, heights, err := triangulate.FineRegularStar(t.Context(), c, nil)
	require.NoError(t, err)
	_, err = triangulate.NewTriangulation(t.Context(), c, tri.Simplices())
	require.NoError(t, err)
	assert.True(t, tri.IsFine() && tri.IsStar() && tri.Verify(triangulate.Certificate{Heights: heights}))
	if !testing.Short() {
		proof, err := tri.Regularity(t.Context())
		require.NoError(t, err)
		assert.True(t, proof.Regular() && tri.Verify(proof))
	}
}

func TestStanleyReisnerAndFaces(t *testing.T) {
	// P1 x P2: the ideal is (x0 x1, y0 y1 y2).
	c := configuration(t, []lattice.Point{{0, 0, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, -1, -1}}...)
	stars := list(t, c, options{Fine: true, Star: true})
	require.Len(t, stars, 1)
	assert.Equal(t, [][]int{{1, 2}, {3, 4, 5}}, stars[0].StanleyReisnerIdeal())
	assert.Len(t, stars[0].Faces(1), 5+9)

	coarse, err := triangulate.NewTriangulation(t.Context(), configuration(t, mother...),
		[][]int{{0, 1, 3}, {0, 2, 3}, {1, 2, 3}})
	require.NoError(t, err)
	assert.Equal(t, [][]int{{4}, {5}, {0, 1, 2}}, coarse.StanleyReisnerIdeal())
	assert.Equal(t, "8 12 12 16 0 0 ", stringOf(coarse.GKZVector()))
	assert.Len(t, coarse.SecondaryCone(), 3)
}

func TestRestrictionsAndClasses(t *testing.T) {
	// Each triangulation of a prism is fixed by its three squares' diagonals,
	// which may be anything but cyclic; its symmetries relate all six.
	c := configuration(t, []lattice.Point{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}}...)
	faces, err := c.Faces(t.Context(), 2)
	require.NoError(t, err)
	symmetries, err := c.Symmetries()
	require.NoError(t, err)
	assert.Len(t, symmetries, 12)
	restrictions := map[string]bool{}
	for _, tri := range list(t, c, options{}) {
		key := ""
		for _, face := range faces {
			part, err := tri.Restrict(t.Context(), face)
			require.NoError(t, err)
			_, err = triangulate.NewTriangulation(t.Context(), part.Configuration(), part.Simplices())
			require.NoError(t, err)
			key += part.String()
		}
		restrictions[key] = true
		_, err = tri.Restrict(t.Context(), []int{0, 4})
		assert.Error(t, err)
	}
	assert.Len(t, restrictions, 6)
	assert.Equal(t, "1", count(t, c, options{Orbits: true}))
}
