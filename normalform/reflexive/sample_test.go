package reflexive

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sample(tb testing.TB, n, minH11, maxH11 int, opts *Options) *List {
	tb.Helper()
	list, err := Sample(tb.Context(), n, minH11, maxH11, opts)
	require.NoError(tb, err)
	return list
}

func TestSampleIsDistinctAndFixedByItsSeed(t *testing.T) {
	list := sample(t, 100, 13, 14, &Options{Seed: 7, Workers: 1})
	assert.Equal(t, []int{100, 100, 200}, []int{list.Count(13), list.Count(14), len(headers(t, list))})
	checkEntries(t, list)

	want := text(t, list, nil)
	assert.Contains(t, want, text(t, sample(t, 100, 14, 14, &Options{Seed: 7, Workers: 3}), nil))
	assert.NotContains(t, want, text(t, sample(t, 100, 14, 14, &Options{Seed: 8}), nil))
}

func TestSampleAtItsLimit(t *testing.T) {
	skipIfShort(t)
	checkEntries(t, sample(t, 50, MaxSampleH11, MaxSampleH11, nil))
}

// Without its Hastings ratio the chain fails this.
func TestChainIsNearUniform(t *testing.T) {
	skipIfShort(t)
	const h11 = 6
	list, want := part(t, upToSeven, h11, h11), 0.0
	for n, b := range list.levels[0] {
		want += float64(n*len(b.keys)) / float64(list.Len())
	}
	c, sum, draws := newChain(h11, 1, 0), 0, 0
	for c.draw(warmUpSteps); draws < 8000; {
		if f, ok := c.draw(stepsPerDraw); ok {
			sum, draws = sum+f.numVertices, draws+1
		}
	}
	assert.InDelta(t, want, float64(sum)/float64(draws), 0.2)
}

func TestSampleSaysWhenItIsShort(t *testing.T) {
	skipIfShort(t)
	// Some polytopes with h11 = 1 are no one-point step from any other.
	list, err := Sample(t.Context(), 5, 1, 1, nil)
	require.ErrorIs(t, err, ErrShort)
	assert.Less(t, list.Len(), 5)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	list, err = Sample(ctx, 100_000, 12, 13, &Options{Progress: func(_, _ int64) { cancel() }})
	require.ErrorIs(t, err, context.Canceled)
	assert.Positive(t, list.Count(12))
}

func TestSampleRefuses(t *testing.T) {
	for _, c := range [][3]int{{0, 5, 5}, {37, 2, 9}, {1, 0, 3}, {1, 4, 3}, {1, 1, MaxSampleH11 + 1},
		{MaxSampleSize + 1, 20, 20}} {
		list, err := Sample(t.Context(), c[0], c[1], c[2], nil)
		require.Error(t, err, c)
		assert.Nil(t, list)
	}
}
