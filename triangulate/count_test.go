package triangulate_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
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
	t.Parallel()
	assert.Equal(t, "408826", count(t, triangle(t, 6, 4), options{Fine: true}))
	if testing.Short() {
		return
	}
	assert.Equal(t, "405706", count(t, triangle(t, 6, 4), options{Fine: true, Regular: true}))
	assert.Equal(t, "761342982944289349099618507228200078481281500600912757801568059775",
		count(t, triangle(t, 3, 84), options{Fine: true}))
}

func TestCountsPastInt64(t *testing.T) {
	// C(70, 35) by the strip's formula.
	assert.Equal(t, "112186277816662845432", count(t, stretched(t, grid(t, 1, 35)), options{Fine: true}))
}

func TestProductsOfSimplices(t *testing.T) {
	t.Parallel()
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
	p := polytope(t, []lattice.Point{
		{1, 0, 0, 0}, {1, 2, 0, 0}, {0, 0, 1, 0}, {0, 1, 1, 0}, {0, 0, 0, 1}, {3, 3, -1, -1}, {3, 2, -2, 0}, {0, 1, 0, 1},
	}...)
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
	t.Parallel()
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

var rerunTOPCOM = flag.Bool("rerun-topcom", false, "have TOPCOM count the large facets too, which takes half a minute")

// largeFacetCounts is what TOPCOM 1.1.2 printed for the facets of 11 and 12 points, in order.
const largeFacetCounts = `
8360 6274 6644 3051 9298 4130 51945 8315 556 32406 8269 35745 5569 49652 6295 6731 26820 4222 4207 3547 2755 2009 26698
35210 39306 5793 2360 13804 5813 55738 2103 42082 38867 1915 21413 9335 17887 4081 2220 2457 7364 33210 37374 44312
44525 21391 46808 3326 22289 3246 18660 32775 23886 18567 3089 25766 6518 5278 6416 22363 6113 11860 10748 9047 2514 988
30916 43738 1476 2881 2595 19596 5468 7236 1660 19670 24835 17749 24733 6470 39647 40056 7909 11256 8844 21634 27456
10372 4884 10750 19565 9634 21471 27971 12151 12442 1993 4114 24334 5447 11787 21398 5222 3514 16616 3343 4255 19341
1954 2710 33315 2444 47335 1953 9732 11638 1451 1059 1689 2931 9452 8322 18927 5640 1706 1202 1070 17186 3970 3228 70271
6050 554 911 4134 4448 10369 26891 40602 2827 11604 11648 20506 18603 1626 24428 25976 4469
`

func TestRealFacetsAgainstTOPCOM(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "topcom-points2nallfinetriangs", "points2nallfinetriangs")
	if testing.Short() {
		t.Skip("takes seconds")
	}
	checked, recorded := 0, strings.Fields(largeFacetCounts)
	for facet, err := range census.DistinctFacets(t.Context(), testenv.Data(t, "v26.gz")) {
		require.NoError(t, err)
		c, err := triangulate.Skeleton(t.Context(), facet, 2)
		require.NoError(t, err)
		if n := len(c.Points()); n < 7 || n > 12 {
			continue
		}
		var want string
		if len(c.Points()) > 10 && !*rerunTOPCOM {
			want, recorded = recorded[0], recorded[1:]
		} else {
			n, err := topcom.Backend{}.Count(t.Context(), c, &options{Fine: true})
			require.NoError(t, err)
			want = n.String()
			t.Log(len(c.Points()), "points:", want)
		}
		require.Equal(t, want, count(t, c, options{Fine: true}), "%v", c.Points())
		checked++
		if checked == 300 {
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
