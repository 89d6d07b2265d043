package parallel

import (
	"context"
	"errors"
	"iter"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var errTest = errors.New("test")

func numbers(n int, then func() error) iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		for i := range n {
			if !yield(i, nil) {
				return
			}
		}
		if err := then(); err != nil {
			yield(0, err)
		}
	}
}

func drain(t *testing.T, results iter.Seq2[int, error], each func(int)) (n int, err error) {
	for got, err := range results {
		if err != nil {
			return n, err
		}
		require.Equal(t, n, got)
		n++
		each(n)
	}
	return n, nil
}

func TestMapKeepsOrderUpToTheFirstError(t *testing.T) {
	for _, workers := range []int{1, 5} {
		for _, tc := range []struct {
			failAt, want int
			end, wantErr error
		}{{-1, 20_000, nil, nil}, {-1, 20_000, errTest, errTest}, {12_345, 12_345, nil, errTest}} {
			source := numbers(20_000, func() error { return tc.end })
			n, err := drain(t, Map(t.Context(), workers, source, func(_ context.Context, i int) (int, error) {
				if tc.failAt >= 0 && i >= tc.failAt {
					return 0, errTest
				}
				return i, nil
			}), func(int) {})
			assert.Equal(t, tc.want, n)
			assert.Equal(t, tc.wantErr, err)
		}
	}
}

// A cancelled run must never look complete, and must not wait for its input.
func TestMapCancel(t *testing.T) {
	same := func(_ context.Context, i int) (int, error) { return i, nil }
	for round := range 200 {
		ctx, cancel := context.WithCancel(t.Context())
		total := 2 + round*20
		n, err := drain(t, Map(ctx, 3, numbers(total, func() error { return nil }), same), func(int) { cancel() })
		require.True(t, n == total || errors.Is(err, context.Canceled), "%d of %d, %v", n, total, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	blocked := func() error { <-t.Context().Done(); return nil }
	n, err := drain(t, Map(ctx, 2, numbers(1, blocked), same), func(int) { cancel() })
	assert.Equal(t, 1, n)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestFor(t *testing.T) {
	var sum atomic.Int64
	require.NoError(t, For(t.Context(), 4, 1000, func(_, i int) error { sum.Add(int64(i)); return nil }))
	assert.EqualValues(t, 499_500, sum.Load())
	assert.ErrorIs(t, For(t.Context(), 4, 1000, func(_, _ int) error { return errTest }), errTest)
}
