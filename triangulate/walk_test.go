package triangulate_test

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
)

// mirrorOfLargest has 252 FRSTs.
func mirrorOfLargest(t *testing.T) *triangulate.Configuration {
	largest := []lattice.Point{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {21, 28, 36, 42}, {-63, -56, -48, -42}}
	p, err := polytope(t, largest...).OnSide(lattice.M, lattice.N)
	require.NoError(t, err)
	c, err := triangulate.ToricPoints(t.Context(), p)
	require.NoError(t, err)
	return c
}

func unitCube(t *testing.T) *triangulate.Configuration {
	var corners []lattice.Point
	for i := range int64(8) {
		corners = append(corners, lattice.Point{i & 1, i >> 1 & 1, i >> 2})
	}
	return configuration(t, corners...)
}

// uniformOver returns the p-value of Pearson's test that draws are uniform over
// all the triangulations that the options select.
func uniformOver(t *testing.T, c *triangulate.Configuration, o options, draw func() *triangulate.Triangulation) float64 {
	const each = 6
	seen := map[string]float64{}
	for listed, err := range triangulate.All(t.Context(), c, &o) {
		require.NoError(t, err)
		seen[listed.String()] = 0
	}
	for range max(each*len(seen), 600) {
		key := draw().String()
		require.Contains(t, seen, key)
		seen[key]++
	}
	expected, chiSquared := float64(max(each*len(seen), 600))/float64(len(seen)), 0.0
	for _, n := range seen {
		chiSquared += (n - expected) * (n - expected) / expected
	}
	return distuv.ChiSquared{K: float64(len(seen) - 1)}.Survival(chiSquared)
}

func TestFairSamplerIsUniformWhereTheFastOneIsNot(t *testing.T) {
	t.Parallel()
	star := options{Fine: true, Regular: true, Star: true}
	for name, test := range map[string]struct {
		c *triangulate.Configuration
		o options
	}{
		"FRSTs":                        {mirrorOfLargest(t), star},
		"irregular ones left out":      {configuration(t, mother...), options{Fine: true, Regular: true}},
		"irregular ones too":           {configuration(t, mother...), options{Fine: true}},
		"unequal numbers of simplices": {unitCube(t), options{Fine: true, Regular: true}},
	} {
		sampler, err := triangulate.NewFairSampler(t.Context(), test.c, &test.o)
		require.NoError(t, err)
		p := uniformOver(t, test.c, test.o, func() *triangulate.Triangulation {
			drawn, err := sampler.Draw(t.Context())
			require.NoError(t, err)
			return drawn
		})
		t.Logf("%s: p = %.3f", name, p)
		assert.Greater(t, p, 0.001, name)
	}
	c, random := mirrorOfLargest(t), rand.New(rand.NewPCG(1, 1))
	p := uniformOver(t, c, star, func() *triangulate.Triangulation {
		drawn, heights, err := triangulate.RandomFRST(t.Context(), c, random)
		require.NoError(t, err)
		require.True(t, drawn.Verify(triangulate.Certificate{Heights: heights}))
		return drawn
	})
	t.Logf("fast: p = %.3g", p)
	assert.Less(t, p, 1e-9)
}

func TestAnnealingAgreesWithExactCounts(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		c     *triangulate.Configuration
		o     options
		count float64
	}{
		{configuration(t, mother...), options{Regular: true, Tolerance: 0.02}, 6},
		{configuration(t, mother...), options{Tolerance: 0.02}, 8},
		{unitCube(t), options{Regular: true, Tolerance: 0.05}, 74},
		{mirrorOfLargest(t), options{Regular: true, Star: true, Tolerance: 0.05}, 252},
		{triangle(t, 6, 4), options{Regular: true}, 405706},
		{triangle(t, 1, 1), options{Regular: true}, 1},
		{configuration(t, lattice.Point{3}), options{Regular: true}, 1},
	} {
		test.o.Fine = true
		a, err := triangulate.AnnealCount(t.Context(), test.c, &test.o)
		require.NoError(t, err)
		assert.InDelta(t, math.Log10(test.count), a.Log10, 3.5*a.StdErr, "%v", test.count)
		assert.Less(t, a.StdErr, 4*cmp.Or(test.o.Tolerance, 0.1))
		assert.LessOrEqual(t, a.AtLeast, math.Log10(test.count))
	}
}

// Flips mix very slowly on a long thin triangle. Its exact count has 66 digits.
func TestAnnealingRefusesWhereFlipsMixSlowly(t *testing.T) {
	c := triangle(t, 3, 84)
	a, err := triangulate.AnnealCount(t.Context(), c, &options{Fine: true, Budget: 500_000})
	require.ErrorIs(t, err, triangulate.ErrUnreliable)
	assert.Less(t, a.AtLeast, 65.88)
	assert.Greater(t, a.AtLeast, 40.0)
	assert.True(t, math.IsNaN(a.Log10))
}

func TestAStoppedHeatingKeepsItsBound(t *testing.T) {
	c := triangle(t, 3, 84)
	var reports, stopAt int
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	o := options{Fine: true, Budget: 200_000, Workers: 1, Progress: func(_, _ int64) {
		reports++
		if reports == stopAt {
			stop()
		}
	}}
	whole, err := triangulate.AnnealCount(ctx, c, &o)
	require.ErrorIs(t, err, triangulate.ErrUnreliable)

	reports, stopAt = 0, reports*3/4
	part, err := triangulate.AnnealCount(ctx, c, &o)
	require.ErrorIs(t, err, context.Canceled)
	assert.ErrorContains(t, err, "at least 10^")
	assert.Positive(t, part.AtLeast)
	assert.LessOrEqual(t, part.AtLeast, whole.AtLeast)
}

func TestAnnealingDependsOnTheSeedAlone(t *testing.T) {
	anneal := func(seed uint64, workers int) triangulate.Annealed {
		o := options{Fine: true, Regular: true, Star: true, Tolerance: 0.3, Seed: seed, Workers: workers}
		a, err := triangulate.AnnealCount(t.Context(), mirrorOfLargest(t), &o)
		require.NoError(t, err)
		return a
	}
	assert.Equal(t, anneal(1, 1), anneal(1, 3))
	assert.NotEqual(t, anneal(1, 1), anneal(2, 1))
}

func TestWalksRefuseWhatTheyCannotDo(t *testing.T) {
	_, err := triangulate.AnnealCount(t.Context(), unitCube(t), &options{Regular: true})
	assert.ErrorContains(t, err, "fine triangulations only")
	huge := configuration(t, []lattice.Point{{0, 0}, {1 << 30, 0}, {0, 1 << 30}, {1 << 30, 1 << 30}}...)
	_, err = triangulate.AnnealCount(t.Context(), huge, &options{Fine: true, Regular: true})
	assert.ErrorIs(t, err, lattice.ErrTooLarge)
	small := &options{Fine: true, Regular: true, Budget: 1}
	_, err = triangulate.AnnealCount(t.Context(), unitCube(t), small)
	assert.ErrorIs(t, err, triangulate.ErrBudget)
	_, err = triangulate.NewFairSampler(t.Context(), unitCube(t), small)
	assert.ErrorIs(t, err, triangulate.ErrBudget)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = triangulate.AnnealCount(ctx, unitCube(t), &options{Fine: true, Regular: true})
	assert.ErrorIs(t, err, context.Canceled)
}
