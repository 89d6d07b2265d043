package hull

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/testenv"
)

func cyclic(n, d int) [][]int64 {
	points := make([][]int64, n)
	for i := range points {
		for power := int64(i + 1); len(points[i]) < d; power *= int64(i + 1) {
			points[i] = append(points[i], power)
		}
	}
	return points
}

func zeroOne(random *rand.Rand, n, d int) [][]int64 {
	points := make([][]int64, n)
	for i, corner := range random.Perm(1 << d)[:n] {
		for j := range d {
			points[i] = append(points[i], int64(corner>>j&1))
		}
	}
	return points
}

// checkIncidences compares them with the exact pairings.
func checkIncidences(t *testing.T, vectors exact.Matrix, h *Hull) {
	incidences := h.Incidences()
	for i, facet := range h.Facets() {
		on := []int{}
		for place, v := range h.Vertices {
			if facet.Dot(vectors[v]).IsZero() {
				on = append(on, place)
			}
		}
		require.Equal(t, on, incidences[i])
	}
}

// The hulls are large enough for a tree, and the way back is that of the primal-dual method.
func TestLargeHullsThereAndBack(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, points := range [][][]int64{
		cyclic(17, 8), zeroOne(random, 24, 9), zeroOne(random, 70, 7), testenv.RandomPoints[[]int64](random, 7, 22, 1<<40),
	} {
		vectors := exact.MatrixOf(points).Homogenised()
		there, err := OfCone(t.Context(), vectors, DefaultWork)
		require.NoError(t, err)
		require.Equal(t, sortedRows(peerFacets(t, cddlib, points)), sortedRows(there.Facets()))
		checkIncidences(t, vectors, there)

		back, err := OfCone(t.Context(), there.Facets(), DefaultWork)
		require.NoError(t, err)
		assert.Len(t, back.Vertices, there.NumFacets())
		assert.Equal(t, sortedRows(vectors.Pick(there.Vertices)), sortedRows(back.Facets()))
		checkIncidences(t, there.Facets(), back)
	}
}

func TestCyclicPolytopesMeetTheUpperBound(t *testing.T) {
	for _, size := range [][2]int{{300, 2}, {100, 4}, {22, 10}} {
		n, half := size[0], size[1]/2
		h, err := OfPoints(t.Context(), cyclic(n, size[1]), DefaultWork)
		require.NoError(t, err)
		subsets, _ := exact.Binomial(exact.New(int64(n-half)), half).Int64()
		assert.Equal(t, n*int(subsets)/(n-half), h.NumFacets())
		assert.Len(t, h.Vertices, n)
	}
}

func TestTheTwoMethodsAgree(t *testing.T) {
	random, compared, unsuited := rand.New(rand.NewPCG(4, 4)), 0, 0
	for i := range 600 {
		// The cones lie anywhere, and have repeated, zero and interior vectors, or lines.
		d := 1 + random.IntN(5)
		points := testenv.RandomPoints[[]int64](random, d, d+1+random.IntN(40), []int64{1, 2, 1 << 40}[i%3])
		for _, p := range points {
			if p[0] < 0 && i%10 > 0 {
				p[0] = -p[0]
			}
			p[0] += int64(i % 2)
		}
		vectors := exact.MatrixOf(testenv.Scramble(random, points, 4+40*(i%3/2)))
		want, err := OfCone(t.Context(), vectors, DefaultWork)
		if len(vectors.Independent()) < d {
			require.ErrorIs(t, err, ErrFlat)
			continue
		}
		require.NoError(t, err)
		m, err := newPrimalDual(newBudget(t.Context(), DefaultWork), vectors)
		for more := true; more && err == nil; {
			more, err = m.step()
		}
		if err != nil {
			require.ErrorIs(t, err, errUnsuited)
			require.True(t, len(want.Vertices) == 0 || want.NumFacets() > len(m.point.input.rows), "%v", vectors)
			unsuited++
			continue
		}
		got := m.hull()
		require.Equal(t, sortedRows(want.Facets()), sortedRows(got.Facets()), "%v", vectors)
		require.Equal(t, directions(vectors.Pick(want.Vertices)), directions(vectors.Pick(got.Vertices)), "%v", vectors)
		checkIncidences(t, vectors, got)
		compared++
	}
	assert.Greater(t, compared, 300)
	assert.Greater(t, unsuited, 30)
}

func directions(vectors exact.Matrix) string {
	vectors = vectors.Clone()
	for _, v := range vectors {
		v.MakePrimitive()
	}
	return sortedRows(vectors)
}

func TestFloatsNeverSettleAWrongSign(t *testing.T) {
	random, settled := rand.New(rand.NewPCG(5, 5)), 0
	for range 20000 {
		// The last terms cancel the others, but for a small rest.
		points := exact.MatrixOf(testenv.RandomPoints[[]int64](random, 6, 2, 1<<random.IntN(61)))
		x, y := points[0], points[1]
		rest := exact.New(random.Int64N(3) - 1).Mul(exact.New(1 << random.IntN(62)))
		x, y = append(x, exact.New(1)), append(y, rest.Sub(x.Dot(y)))
		list := filtered{width: len(x)}
		list.append(x)
		list.append(y)
		if sign, ok := floatSign(list.approximate(0), list.approximate(1)); ok {
			require.EqualValues(t, rest.Sign(), sign, "%v %v", x, y)
			settled++
		}
	}
	assert.InDelta(t, 13000, settled, 5000)
	_, ok := floatSign([]float64{math.Inf(1), 1}, []float64{0, 1})
	assert.False(t, ok)
}

// watcher is a context that is told each time that a hull looks at it.
type watcher struct {
	context.Context
	look func() error
}

func (w watcher) Err() error { return w.look() }

func hopeless() (inputs [][][]int64) {
	random := rand.New(rand.NewPCG(6, 6))
	for _, radius := range []int64{1, 1 << 40} {
		for _, n := range []int{60, 200} {
			inputs = append(inputs, testenv.RandomPoints[[]int64](random, 14, n, radius))
		}
	}
	return inputs
}

func TestAHullStopsWithItsContext(t *testing.T) {
	for _, points := range append(hopeless(), testenv.RandomPoints[[]int64](rand.New(rand.NewPCG(7, 7)), 200, 300, 1<<40)) {
		looks := 0
		_, err := OfPoints(watcher{context.Background(), func() error {
			if looks++; looks > 20 {
				return context.Canceled
			}
			return nil
		}}, points, 64*checkInterval)
		assert.ErrorIs(t, err, context.Canceled)
	}
}

func TestAHullKeepsWithinItsMemory(t *testing.T) {
	const limit = 4 << 20
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	for i, points := range hopeless() {
		before, held, looks, next := live(), []int64{0}, 0, 1
		ctx := watcher{WithMemory(context.Background(), limit), func() error {
			if looks++; looks == next {
				held, next = append(held, live()-before), next*3/2+1
			}
			return nil
		}}
		_, err := OfPoints(ctx, points, LongWork)
		assert.ErrorIs(t, err, ErrTooLarge)
		assert.ErrorContains(t, err, fmt.Sprint(limit>>20, " MiB"))
		assert.Less(t, slices.Max(held), int64(limit), "input %d", i)
		assert.Positive(t, looks)
	}
}
