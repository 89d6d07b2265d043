package twoface_test

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/twoface"
)

func withH11(t testing.TB, h11 int) *triangulate.Configuration {
	rows := references(t)
	return configuration(t, rows[slices.IndexFunc(rows, func(r reference) bool { return r.H11 == h11 })].Points)
}

// wide has 2-faces that are triangles of side 9, too wide for a whole transfer matrix.
func wide(t testing.TB) *triangulate.Configuration {
	return toric(t, lattice.Point{-1, -1, -1, -1}, lattice.Point{8, -1, -1, -1}, lattice.Point{-1, 8, -1, -1},
		lattice.Point{-1, -1, 2, -1}, lattice.Point{-1, -1, -1, 2})
}

func TestRandomIsUniform(t *testing.T) {
	const triangulations, draws = 360, 10_000
	seen, drawn := map[string]float64{}, 0
	for two, err := range twoface.Random(t.Context(), withH11(t, 11), &twoface.Options{Seed: 1}) {
		require.NoError(t, err)
		seen[fmt.Sprint(two.Triangles())]++
		drawn++
		if drawn%1000 == 0 {
			checkFRST(t, two)
		}
		if drawn == draws {
			break
		}
	}
	require.Len(t, seen, triangulations)
	expected := slices.Repeat([]float64{float64(draws) / triangulations}, triangulations)
	chiSquare := stat.ChiSquare(slices.Collect(maps.Values(seen)), expected)
	assert.Less(t, chiSquare, distuv.ChiSquared{K: triangulations - 1}.Quantile(0.999))
}

func TestRandomOnWideFaces(t *testing.T) {
	for two, err := range twoface.Random(t.Context(), wide(t), nil) {
		require.NoError(t, err)
		checkFRST(t, two)
		break
	}
}

func TestIntervalsCoverAnExactCount(t *testing.T) {
	c := withH11(t, 14)
	tally, err := twoface.Count(t.Context(), c, nil)
	require.NoError(t, err)
	truth := math.Log10(float64(tally.Triangulations))
	for _, method := range []twoface.Method{twoface.Transfer, twoface.Flips} {
		const trials = 40
		covered := 0
		for seed := range uint64(trials) {
			e, err := twoface.EstimateCount(t.Context(), c, &twoface.Options{Seed: seed, Method: method})
			require.NoError(t, err)
			require.Less(t, e.StdErr, 0.1)
			if low, high := e.Interval(); low <= truth && truth <= high {
				covered++
			}
		}
		assert.GreaterOrEqual(t, covered, trials-5)
	}
}

func TestEstimateDoesNotDependOnWorkers(t *testing.T) {
	c := withH11(t, 30)
	one, err := twoface.EstimateCount(t.Context(), c, &twoface.Options{Workers: 1, StdErr: 0.02})
	require.NoError(t, err)
	three, err := twoface.EstimateCount(t.Context(), c, &twoface.Options{Workers: 3, StdErr: 0.02})
	require.NoError(t, err)
	assert.Equal(t, one, three)
	assert.LessOrEqual(t, one.StdErr, 0.02)

	short, err := twoface.EstimateCount(t.Context(), c, &twoface.Options{StdErr: 0.001, Budget: 1})
	require.NoError(t, err)
	assert.Greater(t, short.StdErr, 0.001)
	assert.InDelta(t, one.Log10, short.Log10, 4*short.StdErr)
}

func TestSamplingRefusals(t *testing.T) {
	c := withH11(t, 39)
	for _, o := range []twoface.Options{
		{StdErr: -1}, {StdErr: math.NaN()}, {Method: 7}, {Classes: true}, {Width: -1}, {Draws: 1 << 30},
	} {
		_, err := twoface.EstimateCount(t.Context(), c, &o)
		assert.Error(t, err)
	}
	for _, err := range twoface.Random(t.Context(), c, &twoface.Options{Budget: 1}) {
		require.ErrorIs(t, err, triangulate.ErrBudget)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := twoface.EstimateCount(ctx, c, &twoface.Options{Progress: func(int64, int64) { cancel() }})
	assert.ErrorIs(t, err, context.Canceled)
}
