package triangulate_test

import (
	"context"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
)

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// gauge is a context that measures the heap now and then, when a search looks at it.
type gauge struct {
	context.Context
	looks, next int
	peak        int64
}

func (g *gauge) Err() error {
	if g.looks++; g.looks > g.next {
		g.peak, g.next = max(g.peak, liveBytes()), g.looks*9/8
	}
	return nil
}

func TestSearchesKeepWithinTheirMemory(t *testing.T) {
	const limit = 8 << 20
	count := func(ctx context.Context, c *triangulate.Configuration, o *triangulate.Options) error {
		_, err := triangulate.Count(ctx, c, o)
		return err
	}
	sample := func(ctx context.Context, c *triangulate.Configuration, o *triangulate.Options) error {
		_, err := triangulate.NewSampler(ctx, c, o)
		return err
	}
	for name, tc := range map[string]struct {
		side   int64
		fine   bool
		search func(context.Context, *triangulate.Configuration, *triangulate.Options) error
	}{
		"a count": {5, false, count}, "a sampler": {5, false, sample}, "a fine sampler": {6, true, sample},
		"a table": {8, false, count}, "a wide polygon": {40, true, count},
	} {
		square, err := lattice.NewPolytope([]lattice.Point{{0, 0}, {tc.side, 0}, {0, tc.side}, {tc.side, tc.side}})
		require.NoError(t, err)
		c, err := triangulate.LatticePoints(t.Context(), square)
		require.NoError(t, err)
		before, ctx := liveBytes(), &gauge{Context: context.Background()}
		err = tc.search(ctx, c, &triangulate.Options{Fine: tc.fine, Memory: limit, Workers: 1})
		assert.ErrorIs(t, err, triangulate.ErrBudget, name)
		assert.Less(t, ctx.peak-before, int64(limit), name)
	}
}
