package lattice

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/testenv"
)

func polytopeOf(t *testing.T, points ...Point) *Polytope {
	p, err := Hull(t.Context(), points)
	require.NoError(t, err)
	return p
}

func numPoints(t *testing.T, p *Polytope) int {
	n, err := p.NumPoints(t.Context())
	require.NoError(t, err)
	return n
}

// withoutLines returns a copy of p on which no lineScan runs.
func withoutLines(p *Polytope) *Polytope {
	return &Polytope{vertices: p.vertices, dim: p.dim, frame: p.frame, numFacets: p.numFacets, large: p.inequalities()}
}

func TestLargeCountsNeedNoList(t *testing.T) {
	tall := polytopeOf(t, Point{0, 1}, Point{2, 1e8}, Point{1, 10000}, Point{2, -1}, Point{0, -1})
	assert.Equal(t, 150_000_007, numPoints(t, tall))
	for dim, side := range map[int]int64{2: 100_000_000, 3: 20_000, 4: 300, 5: 40} {
		simplex := []Point{make(Point, dim)}
		for j := range dim {
			simplex = append(simplex, make(Point, dim))
			simplex[j+1][j] = side
		}
		want, _ := exact.Binomial(exact.New(side+int64(dim)), dim).Int64()
		assert.EqualValues(t, want, numPoints(t, polytopeOf(t, simplex...)))
		skewed := testenv.Scramble(rand.New(rand.NewPCG(1, 1)), simplex, 40)
		assert.EqualValues(t, want, numPoints(t, polytopeOf(t, skewed...)))
	}
	_, err := polytopeOf(t, Point{0, 0}, Point{1e9, 0}, Point{0, 1e9}).NumPoints(t.Context())
	assert.ErrorIs(t, err, ErrTooLarge)
}

func TestPolygonsObeyPick(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 200 {
		p := polytopeOf(t, testenv.RandomPoints[Point](random, 2, 12, 4<<random.IntN(23))...)
		area, err := p.Volume(t.Context())
		require.NoError(t, err)
		faces, err := p.Faces(t.Context())
		require.NoError(t, err)
		boundary := int64(0)
		for _, edge := range faces[1] {
			a, b := p.vertices[edge.Vertices[0]], p.vertices[edge.Vertices[1]]
			boundary += exact.SmallGCD(a[0]-b[0], a[1]-b[1])
		}
		require.EqualValues(t, (area.Int64()+boundary)/2+1, numPoints(t, p), "%v", p.vertices)
	}
}

func TestLinesAndPlanesFindThePointsOfTheBox(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 150 {
		dim := 2 + random.IntN(4)
		radius := 1 + random.Int64N([]int64{2: 12, 3: 5, 4: 3, 5: 2}[dim])
		p := polytopeOf(t, testenv.RandomPoints[Point](random, dim, dim+1+random.IntN(7), radius)...)
		var want []Point
		for x := slices.Repeat(Point{-radius}, dim); x[0] <= radius; {
			if p.Contains(x) {
				want = append(want, slices.Clone(x))
			}
			j := dim - 1
			for x[j]++; j > 0 && x[j] > radius; j-- {
				x[j] = -radius
				x[j-1]++
			}
		}
		for _, q := range []*Polytope{p, withoutLines(p)} {
			got, err := q.Points(t.Context())
			require.NoError(t, err)
			require.Equal(t, want, got)
			require.Equal(t, len(want), numPoints(t, q))
		}
		require.Equal(t, len(want), numPoints(t, polytopeOf(t, testenv.Scramble(random, p.vertices, 3+random.IntN(10))...)))
	}
}

func TestACountStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	const side = 200_000
	_, err := polytopeOf(t, Point{0, 0, 0}, Point{side, 0, 0}, Point{0, side, 0}, Point{0, 0, side}).NumPoints(ctx)
	assert.ErrorIs(t, err, context.Canceled)
}
