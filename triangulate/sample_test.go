package triangulate_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/facetwork/facetwork/triangulate"
)

// uniformity returns the p-value of Pearson's test that draw is uniform on a
// number of triangulations.
func uniformity(cells int, draw func() *triangulate.Triangulation) float64 {
	const expected = 100
	seen := map[string]float64{}
	for range expected * cells {
		seen[draw().String()]++
	}
	statistic := float64((cells - len(seen)) * expected)
	for _, n := range seen {
		statistic += (n - expected) * (n - expected) / expected
	}
	return distuv.ChiSquared{K: float64(cells - 1)}.Survival(statistic)
}

func TestSamplerIsUniformAndTheTestSeesBias(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	for _, tc := range []struct {
		c     *triangulate.Configuration
		opts  options
		cells int
	}{{grid(t, 2, 2), options{Fine: true}, 64}, {configuration(t, mother...), options{Regular: true}, 16}} {
		sampler, err := triangulate.NewSampler(t.Context(), tc.c, &tc.opts)
		require.NoError(t, err)
		fair := func() *triangulate.Triangulation {
			tri, err := sampler.Draw(t.Context(), random)
			require.NoError(t, err)
			return tri
		}
		assert.Greater(t, uniformity(tc.cells, fair), 0.001)

		// Random heights and one random flip are the usual shortcuts.
		byHeights := func() *triangulate.Triangulation {
			var heights []float64
			for _, x := range tc.c.Points() {
				heights = append(heights, float64(x[0]*x[0]+x[1]*x[1])+0.4*random.Float64())
			}
			tri, err := triangulate.FromHeights(t.Context(), tc.c, heights)
			require.NoError(t, err)
			return tri
		}
		byFlip := func() *triangulate.Triangulation {
			tri := fair()
			flips := tri.Flips()
			next, err := tri.Flip(flips[0])
			require.NoError(t, err)
			return next
		}
		assert.Less(t, uniformity(tc.cells, byHeights), 0.001)
		assert.Less(t, uniformity(tc.cells, byFlip), 0.001)
	}
}

func TestRegularFraction(t *testing.T) {
	var results []triangulate.Fraction
	for _, workers := range []int{1, 3} {
		sampler, err := triangulate.NewSampler(t.Context(), configuration(t, mother...), &options{Fine: true, Workers: workers})
		require.NoError(t, err)
		assert.EqualValues(t, 8, sampler.Population().Int64())
		f, err := sampler.RegularFraction(t.Context(), 2000)
		require.NoError(t, err)
		results = append(results, f)
	}
	assert.Equal(t, results[0], results[1])
	low, high := results[0].Interval()
	assert.True(t, low < 6.0/8 && 6.0/8 < high && high-low < 0.05, "%v to %v", low, high)
}

// A narrow beam run very often must converge on the count: any bias would show.
func TestEstimateIsUnbiased(t *testing.T) {
	for _, tc := range []struct {
		c    *triangulate.Configuration
		opts options
		want float64
	}{
		{grid(t, 3, 3), options{Fine: true, Width: 3}, 46456},
		{triangle(t, 6, 4), options{Fine: true, Regular: true, Width: 4}, 405706},
		{configuration(t, mother...), options{Regular: true, Width: 1}, 16},
	} {
		tc.opts.Runs = 6000
		e, err := triangulate.EstimateCount(t.Context(), tc.c, &tc.opts)
		require.NoError(t, err)
		assert.Nil(t, e.Exact)
		assert.Less(t, e.StdErr, 0.01)
		assert.InDelta(t, math.Log10(tc.want), e.Log10, 3.5*e.StdErr)
	}
}

func TestIntervalCovers(t *testing.T) {
	c, covered := grid(t, 3, 3), 0
	for seed := range uint64(200) {
		e, err := triangulate.EstimateCount(t.Context(), c, &options{Fine: true, Width: 8, Runs: 16, Seed: seed})
		require.NoError(t, err)
		if low, high := e.Interval(); low <= math.Log10(46456) && math.Log10(46456) <= high {
			covered++
		}
	}
	assert.InDelta(t, 189, covered, 9)
}

func TestEstimateEdges(t *testing.T) {
	c := grid(t, 3, 3)
	one, err := triangulate.EstimateCount(t.Context(), c, &options{Fine: true, Regular: true, Width: 16, Workers: 1})
	require.NoError(t, err)
	many, err := triangulate.EstimateCount(t.Context(), c, &options{Fine: true, Regular: true, Width: 16, Workers: 5})
	require.NoError(t, err)
	assert.Equal(t, one, many)

	whole, err := triangulate.EstimateCount(t.Context(), c, &options{Fine: true, Width: 10_000})
	require.NoError(t, err)
	assert.Equal(t, "46456", whole.Exact.String())

	_, err = triangulate.EstimateCount(t.Context(), grid(t, 6, 6), &options{Fine: true, Width: 1})
	assert.ErrorIs(t, err, triangulate.ErrUnreliable)
	_, err = triangulate.EstimateCount(t.Context(), c, &options{Runs: 2})
	assert.ErrorContains(t, err, "runs")
}

func TestNoDrawsStillReportTheirSamplersError(t *testing.T) {
	var errs []error
	for _, err := range triangulate.Draws(t.Context(), grid(t, 3, 3), triangulate.DrawUniform, 0, &options{Budget: 1}) {
		errs = append(errs, err)
	}
	require.Len(t, errs, 1)
	assert.ErrorIs(t, errs[0], triangulate.ErrBudget)
}
