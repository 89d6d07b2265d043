package polygon

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/facetwork/facetwork/triangulate/internal/front"
)

func rectangle(width, height int64) (points [][2]int64) {
	for x := range width + 1 {
		for y := range height + 1 {
			points = append(points, [2]int64{x, y})
		}
	}
	return points
}

func triangle(width, height int64) (points [][2]int64) {
	for _, v := range rectangle(width, height) {
		if v[0]*height+v[1]*width <= width*height {
			points = append(points, v)
		}
	}
	return points
}

func TestWidePolygonIsRefusedBeforeAnyWork(t *testing.T) {
	for _, points := range [][][2]int64{rectangle(40, 40), rectangle(9, 9), triangle(7, 84)} {
		_, err := Count(t.Context(), points, front.Limits{Memory: 2 << 30, Progress: func(int64, int64) {
			t.Fatal("the count has begun")
		}})
		assert.ErrorIs(t, err, front.ErrBudget)
		assert.ErrorContains(t, err, "too wide")
	}
}

// shapes has polygons with empty columns, slanted sides and no vertical edge.
func shapes() [][][2]int64 {
	all := [][][2]int64{rectangle(1, 5), rectangle(3, 2), triangle(3, 3), triangle(2, 7), triangle(3, 5)}
	random := rand.New(rand.NewPCG(1, 2))
	for len(all) < 40 {
		a, b, c := point{}, point{random.Int64N(9), random.Int64N(9) - 4}, point{random.Int64N(9), random.Int64N(9) - 4}
		if area := turn(a, b, c); area < 3 || area > 14 {
			continue
		}
		var points [][2]int64
		for _, xy := range rectangle(8, 8) {
			v := point{xy[0], xy[1] - 4}
			if turn(a, b, v) >= 0 && turn(b, c, v) >= 0 && turn(c, a, v) >= 0 {
				points = append(points, [2]int64{v.x, v.y})
			}
		}
		all = append(all, points)
	}
	return all
}

func completions(f Partial) (n int) {
	for _, t := range f.AppendNext(nil) {
		next, _ := f.With(t, nil)
		n += completions(next)
	}
	return max(n, 1)
}

func TestSearchGraphAndAnnealingAgreeWithTheCount(t *testing.T) {
	for _, points := range shapes() {
		p := New(points)
		want, err := Count(t.Context(), points, front.Limits{})
		require.NoError(t, err)
		assert.InDelta(t, want.Float(), completions(p.Empty()), 0)
		g, err := p.NewGraph(t.Context(), 0, nil)
		require.NoError(t, err)
		assert.InDelta(t, math.Log(want.Float()), g.Ln, 1e-12)
		assert.LessOrEqual(t, p.leastChains(), int64(len(g.first)-1))
		assert.GreaterOrEqual(t, p.MostChains(), float64(len(g.first)-1))
		ln, err := p.NewMesh().Anneal(t.Context(), 10_000, rand.NewPCG(1, 1))
		require.NoError(t, err)
		assert.InDelta(t, g.Ln, ln, 0.25)
	}
}

func TestDrawsAreUniform(t *testing.T) {
	const triangulations, draws = 79, 20_000
	p, bits := New(triangle(3, 3)), rand.NewPCG(3, 4)
	g, err := p.NewGraph(t.Context(), 0, nil)
	require.NoError(t, err)
	mesh := p.NewMesh()
	for _, step := range []func(){
		func() { mesh.Set(g.AppendDraw(nil, rand.New(bits))) },
		func() {
			for range 101 {
				mesh.Sweep(1, bits)
			}
		},
	} {
		seen := map[[9]Wall]float64{}
		for range draws {
			step()
			seen[[9]Wall(mesh.AppendWalls(nil))]++
		}
		require.Len(t, seen, triangulations)
		expected := slices.Repeat([]float64{float64(draws) / triangulations}, triangulations)
		chiSquare := stat.ChiSquare(slices.Collect(maps.Values(seen)), expected)
		assert.Less(t, chiSquare, distuv.ChiSquared{K: triangulations - 1}.Quantile(0.999))
	}
}

func TestThinnedGraphIsUnbiased(t *testing.T) {
	p, random := New(triangle(4, 6)), rand.New(rand.NewPCG(5, 6))
	values := make([]float64, 4000)
	for i := range values {
		g, err := p.NewGraph(t.Context(), 4, random)
		require.NoError(t, err)
		values[i] = math.Exp(g.Ln)
	}
	mean, deviation := stat.MeanStdDev(values, nil)
	stdErr := stat.StdErr(deviation, float64(len(values)))
	assert.InDelta(t, 408_826, mean, 3*stdErr)
	assert.Less(t, stdErr, mean/30)
}

// MacFadden, Orevkov and Stepniczka counted this triangle exactly: 1.96e180.
func TestThinnedGraphOfTheLargestFace(t *testing.T) {
	g, err := New(triangle(7, 84)).NewGraph(t.Context(), 1000, rand.New(rand.NewPCG(1, 1)))
	require.NoError(t, err)
	assert.InDelta(t, 180.29, g.Ln/math.Ln10, 0.5)
}
