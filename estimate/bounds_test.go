package estimate

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/twoface"
)

// columns returns the 2-skeleton of a 3-polytope with vertical lines of the given
// numbers of steps over the given points.
func columns(t *testing.T, feet [][]int64, steps []int64) (*lattice.Polytope, *triangulate.Configuration) {
	var points []lattice.Point
	for i, foot := range feet {
		points = append(points, lattice.Point{foot[0], foot[1], 0}, lattice.Point{foot[0], foot[1], steps[i]})
	}
	p, err := lattice.NewPolytope(points)
	require.NoError(t, err)
	c, err := triangulate.Skeleton(t.Context(), p, 2)
	require.NoError(t, err)
	return p, c
}

func linesOfSolid(t *testing.T, p *lattice.Polytope, c *triangulate.Configuration) exact.Int {
	polygons, err := c.Faces(t.Context(), 2)
	require.NoError(t, err)
	solids, err := c.Faces(t.Context(), 3)
	require.NoError(t, err)
	n, err := lineBound(t.Context(), p, c.Points(), polygons, solids)
	require.NoError(t, err)
	return n
}

// Three lines over a unit triangle can be interleaved in any way, and nothing else
// can be chosen.
func TestLineBoundIsExactOnAPrism(t *testing.T) {
	p, c := columns(t, [][]int64{{0, 0}, {1, 0}, {0, 1}}, []int64{3, 2, 2})
	assert.Equal(t, "210", linesOfSolid(t, p, c).String()) // 7! / (3! 2! 2!)
}

func TestBoundsOfFacesHold(t *testing.T) {
	random, compared := rand.New(rand.NewPCG(1, 1)), 0
	for compared < 60 {
		steps := []int64{2, random.Int64N(3), random.Int64N(3), random.Int64N(2), random.Int64N(2)}
		p, c := columns(t, testenv.RandomPoints[[]int64](random, 2, 3+random.IntN(3), 1), steps)
		if p.Dim() < 3 || len(c.Points()) > 11 {
			continue
		}
		compared++
		regular, _, err := Options{Effort: 1000, Backend: triangulate.Native{}}.listRegular(t.Context(), c)
		require.NoError(t, err)
		upper, err := gkzBound(t.Context(), p, 2, false)
		require.NoError(t, err)
		assert.LessOrEqual(t, linesOfSolid(t, p, c).Cmp(regular), 0, "%v", p.Vertices())
		assert.GreaterOrEqual(t, upper.Cmp(regular), 0, "%v", p.Vertices())
	}
}

// Each of the six triangulations of a triangular prism has diagonals of its own.
// The 2-faces of a cube do not fix its 74.
func TestPairsThatAgreeOnTheBoundary(t *testing.T) {
	_, prism := columns(t, [][]int64{{0, 0}, {1, 0}, {0, 1}}, []int64{1, 1, 1})
	_, cube := columns(t, [][]int64{{0, 0}, {1, 0}, {0, 1}, {1, 1}}, []int64{1, 1, 1, 1})
	for _, c := range []*triangulate.Configuration{prism, cube} {
		faces, err := c.Faces(t.Context(), 2)
		require.NoError(t, err)
		seen, want := map[string]int64{}, int64(0)
		for triangulation, err := range triangulate.All(t.Context(), c, nil) {
			require.NoError(t, err)
			key := ""
			for _, face := range faces {
				part, err := triangulation.Restrict(t.Context(), face)
				require.NoError(t, err)
				key += part.String()
			}
			want += 2*seen[key] + 1
			seen[key]++
		}
		_, pairs, err := Options{Effort: 1, Backend: triangulate.Native{}}.listRegular(t.Context(), c)
		require.NoError(t, err)
		assert.True(t, pairs.Is(want), "%v, not %d", pairs, want)
	}
}

func TestTwoFaceResults(t *testing.T) {
	methods, cache, i := map[Method]int{}, new(Cache), 0
	for p, err := range polyio.NPolytopes(testenv.Data(t, "v26.gz")) {
		require.NoError(t, err)
		i++
		if i%150 != 0 {
			continue
		}
		if i > 6000 {
			break
		}
		c, err := triangulate.ToricPoints(t.Context(), p)
		require.NoError(t, err)
		tally, err := twoface.Count(t.Context(), c, &twoface.Options{Classes: true})
		require.NoError(t, err)
		truth := big.NewInt(tally.Triangulations)
		for _, o := range []Options{{Effort: 0.2}, {Effort: 1e-3}, {BoundsOnly: true}, {BoundsOnly: true, Effort: 1e-5}} {
			o.Classes, o.Cache = true, cache
			r, err := FRST(t.Context(), p, &o)
			require.NoError(t, err)
			n := r.TwoFace
			methods[n.Method]++
			require.True(t, n.Lower.Value.Cmp(truth) <= 0 && truth.Cmp(n.Upper.Value) <= 0, "%v, not %v", n, truth)
			if n.Method == Sampled {
				assert.InDelta(t, math.Log10(float64(tally.Triangulations)), n.Log10, 5*n.StdErr)
			}
			if r.Classes != nil {
				assert.Equal(t, tally.Classes, r.Classes.Int64())
			}
		}
	}
	assert.Len(t, methods, 3)
}
