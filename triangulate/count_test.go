package triangulate_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform/census"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/backendtest"
	"github.com/facetwork/facetwork/triangulate/topcom"
)

type options = triangulate.Options

func TestConformance(t *testing.T) { backendtest.Run(t, triangulate.Native{}) }

func configuration(tb testing.TB, points ...lattice.Point) *triangulate.Configuration {
	c, err := triangulate.NewConfiguration(points)
	require.NoError(tb, err)
	return c
}

func polytope(tb testing.TB, points ...lattice.Point) *lattice.Polytope {
	p, err := lattice.NewPolytope(points)
	require.NoError(tb, err)
	return p
}

func filled(tb testing.TB, vertices ...lattice.Point) *triangulate.Configuration {
	c, err := triangulate.LatticePoints(tb.Context(), polytope(tb, vertices...))
	require.NoError(tb, err)
	return c
}

func grid(tb testing.TB, m, n int64) *triangulate.Configuration {
	return filled(tb, lattice.Point{0, 0}, lattice.Point{m, 0}, lattice.Point{0, n}, lattice.Point{m, n})
}

func triangle(tb testing.TB, m, n int64) *triangulate.Configuration {
	return filled(tb, lattice.Point{0, 0}, lattice.Point{m, 0}, lattice.Point{0, n})
}

// stretched doubles every coordinate, which changes no count but is no longer
// all the lattice points of a polygon.
func stretched(tb testing.TB, c *triangulate.Configuration) *triangulate.Configuration {
	var points []lattice.Point
	for _, x := range c.Points() {
		points = append(points, lattice.Point{2 * x[0], 2 * x[1]})
	}
	return configuration(tb, points...)
}

func count(tb testing.TB, c *triangulate.Configuration, opts options) string {
	n, err := triangulate.Count(tb.Context(), c, &opts)
	require.NoError(tb, err)
	return n.String()
}

// randomConfiguration is small and, in so small a box, very degenerate.
func randomConfiguration(tb testing.TB, random *rand.Rand) *triangulate.Configuration {
	d := 1 + random.IntN(4)
	points := []lattice.Point{make(lattice.Point, d)}
	for range d + 2 + random.IntN(4) {
		x := make(lattice.Point, d)
		for j := range x {
			x[j] = random.Int64N(int64(max(3, 7-2*d+random.IntN(2)))) - 1
		}
		points = append(points, x)
	}
	return configuration(tb, points...)
}

func TestGrids(t *testing.T) {
	for m, counts := range map[int64][]string{
		3: {"20", "852", "46456", "2822648", "182881520"},
		4: {"70", "12170", "2822648", "736983568"},
	} {
		for i, want := range counts {
			c := grid(t, m, int64(i+1))
			assert.Equal(t, want, count(t, c, options{Fine: true}), "transfer matrix")
			assert.Equal(t, want, count(t, stretched(t, c), options{Fine: true}), "fronts")
		}
	}
	assert.Equal(t, "46452", count(t, grid(t, 3, 3), options{Fine: true, Regular: true}))
}

func TestTriangles(t *testing.T) {
	assert.Equal(t, "408826", count(t, triangle(t, 6, 4), options{Fine: true}))
	if testing.Short() {
		return
	}
	assert.Equal(t, "405706", count(t, triangle(t, 6, 4), options{Fine: true, Regular: true}))
	assert.Equal(t, "761342982944289349099618507228200078481281500600912757801568059775", count(t, triangle(t, 3, 84), options{Fine: true}))
}

func TestCountsPastInt64(t *testing.T) {
	// C(70, 35) by the strip's formula.
	assert.Equal(t, "112186277816662845432", count(t, stretched(t, grid(t, 1, 35)), options{Fine: true}))
}

func TestProductsOfSimplices(t *testing.T) {
	for _, tc := range []struct {
		m, n        int
		all, orbits string
	}{{3, 3, "108", "5"}, {4, 3, "4488", "35"}, {4, 4, "4533408", "7955"}} {
		if testing.Short() && tc.n == 4 {
			continue
		}
		// The published orbits are under the two symmetric groups, without the swap.
		var points []lattice.Point
		generators := make([][]int, 4)
		swap := func(i int) int { return i ^ (1 - min(i/2, 1)) }
		for i := range tc.m {
			for j := range tc.n {
				x := make(lattice.Point, tc.m+tc.n)
				x[i], x[tc.m+j] = 1, 1
				points = append(points, x)
				for g, to := range [][2]int{{(i + 1) % tc.m, j}, {swap(i), j}, {i, (j + 1) % tc.n}, {i, swap(j)}} {
					generators[g] = append(generators[g], to[0]*tc.n+to[1])
				}
			}
		}
		c := configuration(t, points...)
		assert.Equal(t, tc.all, count(t, c, options{}))
		assert.Equal(t, tc.orbits, count(t, c, options{Orbits: true, Symmetries: generators}))
	}
}

// The facet of eq. 10 of Altman, Carifio, Halverson and Nelson.
func TestPaperFacet(t *testing.T) {
	p := polytope(t, []lattice.Point{{1, 0, 0, 0}, {1, 2, 0, 0}, {0, 0, 1, 0}, {0, 1, 1, 0}, {0, 0, 0, 1}, {3, 3, -1, -1}, {3, 2, -2, 0}, {0, 1, 0, 1}}...)
	skeleton, err := triangulate.Skeleton(t.Context(), p, 2)
	require.NoError(t, err)
	assert.Len(t, skeleton.Points(), 10)
	assert.Equal(t, "391", count(t, skeleton, options{Fine: true}))
	assert.Equal(t, "391", count(t, skeleton, options{Fine: true, Regular: true}))
	assert.Equal(t, "904", count(t, filled(t, p.Vertices()...), options{Fine: true}))
}

func TestTransferMatrixAgreesWithFronts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		var vertices []lattice.Point
		for range 3 + random.IntN(3) {
			x, y := random.Int64N(7), random.Int64N(4)
			vertices = append(vertices, lattice.Point{x + 3*y, 2*x + 5*y})
		}
		c := filled(t, vertices...)
		require.Equal(t, count(t, stretched(t, c), options{Fine: true}), count(t, c, options{Fine: true}), "%v", vertices)
	}
}

func TestEveryKindAgainstTOPCOM(t *testing.T) {
	testenv.Program(t, "topcom-points2nalltriangs", "points2nalltriangs")
	random := rand.New(rand.NewPCG(2, 2))
	for i := range 16 * 12 {
		if testing.Short() && i == 32 {
			break
		}
		c, opts := randomConfiguration(t, random), options{Fine: i&1 != 0, Regular: i&2 != 0, Star: i&4 != 0, Orbits: i&8 != 0}
		want, err := topcom.Backend{}.Count(t.Context(), c, &opts)
		require.NoError(t, err, "%v %+v", c.Points(), opts)
		require.Equal(t, want.String(), count(t, c, opts), "%v %+v", c.Points(), opts)
	}
}

func TestRealFacetsAgainstTOPCOM(t *testing.T) {
	testenv.Program(t, "topcom-points2nallfinetriangs", "points2nallfinetriangs")
	if testing.Short() {
		t.Skip("takes seconds")
	}
	checked := 0
	for facet, err := range census.DistinctFacets(t.Context(), testenv.Data(t, "v26.gz")) {
		require.NoError(t, err)
		c, err := triangulate.Skeleton(t.Context(), facet, 2)
		require.NoError(t, err)
		if n := len(c.Points()); n < 7 || n > 12 {
			continue
		}
		want, err := topcom.Backend{}.Count(t.Context(), c, &options{Fine: true})
		require.NoError(t, err)
		require.Equal(t, want.String(), count(t, c, options{Fine: true}), "%v", c.Points())
		if checked++; checked == 300 {
			break
		}
	}
	assert.Equal(t, 300, checked)
}

func TestBudgetDoesNotDependOnWorkers(t *testing.T) {
	c := stretched(t, grid(t, 3, 3))
	for _, regular := range []bool{false, true} {
		outcomes := map[string]bool{}
		for budget := int64(50); budget < 200_000; budget *= 4 {
			var got [2]string
			for i := range got {
				n, err := triangulate.Count(t.Context(), c, &options{Fine: true, Regular: regular, Budget: budget, Workers: 1 + 3*i})
				got[i] = fmt.Sprint(n, err)
			}
			assert.Equal(t, got[0], got[1])
			outcomes[got[0]] = true
		}
		assert.Len(t, outcomes, 2, "some budgets are too small and some are enough")
	}
}

func TestLimits(t *testing.T) {
	_, err := triangulate.Count(t.Context(), stretched(t, grid(t, 4, 4)), &options{Fine: true, Memory: 10_000})
	assert.ErrorIs(t, err, triangulate.ErrBudget)
	_, err = triangulate.Count(t.Context(), grid(t, 9, 9), &options{Fine: true, Memory: 1 << 20})
	assert.ErrorIs(t, err, triangulate.ErrBudget)
	_, err = triangulate.Count(t.Context(), grid(t, 40, 40), nil)
	assert.ErrorIs(t, err, lattice.ErrTooLarge)
	_, err = triangulate.LatticePoints(t.Context(), polytope(t, lattice.Point{0}, lattice.Point{triangulate.MaxPoints}))
	assert.ErrorIs(t, err, lattice.ErrTooLarge)
}
