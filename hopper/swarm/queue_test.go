package swarm

import (
	"bytes"
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func spaceOn(t *testing.T, config string) space {
	return space{connect(t, external(t, config)), Options{Name: "test"}}
}

func newQueue(t *testing.T) (space, *Queue) {
	space := spaceOn(t, "jetstream: on")
	q, err := OpenQueue(t.Context(), space.JetStream, &space.Options)
	require.NoError(t, err)
	return space, q
}

func work(t *testing.T, space space, handle handler) {
	done := make(chan error)
	go func() { done <- space.work(t.Context(), 2, handle) }()
	t.Cleanup(func() { assert.ErrorIs(t, <-done, context.Canceled) })
}

func want(text string) func([]byte) error {
	return func(result []byte) error {
		if string(result) != text {
			return errors.New("wrong")
		}
		return nil
	}
}

func TestResultsAreKeptUntilCleared(t *testing.T) {
	t.Parallel()
	space, q := newQueue(t)
	var calls atomic.Int64
	work(t, space, func(_ context.Context, task []byte) ([]byte, error) { calls.Add(1); return bytes.ToUpper(task), nil })
	require.NoError(t, q.call(t.Context(), []byte("a"), want("A")))
	// A result is heard a moment before it is stored.
	results, err := space.JetStream.Stream(t.Context(), space.streamName("results"))
	require.NoError(t, err)
	for info := results.CachedInfo(); info.State.Msgs == 0; {
		info, err = results.Info(t.Context())
		require.NoError(t, err)
	}
	before := calls.Load()
	q, err = OpenQueue(t.Context(), space.JetStream, &space.Options)
	require.NoError(t, err)
	require.NoError(t, q.call(t.Context(), []byte("a"), want("A")))
	assert.Equal(t, before, calls.Load())
	require.NoError(t, q.Clear(t.Context()))
	require.NoError(t, q.call(t.Context(), []byte("a"), want("A")))
	assert.Greater(t, calls.Load(), before)
}

func TestBadTasksAndResultsComeBackToTheCaller(t *testing.T) {
	t.Parallel()
	space, q := newQueue(t)
	var lied atomic.Bool
	work(t, space, func(_ context.Context, task []byte) ([]byte, error) {
		switch string(task) {
		case "fail":
			return nil, errors.New("no")
		case "panic":
			panic("no")
		case "large":
			return make([]byte, space.maxMessage()+1), nil
		case "once":
			if lied.Swap(true) {
				return []byte("good"), nil
			}
		}
		return []byte("bad"), nil
	})
	oversized := make([]byte, space.maxMessage()+1)
	for _, task := range [][]byte{[]byte("fail"), []byte("panic"), []byte("large"), []byte("always"), oversized} {
		assert.ErrorIs(t, q.call(t.Context(), task, want("good")), errors.ErrUnsupported, "%.9q", task)
	}
	assert.NoError(t, q.call(t.Context(), []byte("once"), want("good")))
}

func TestATaskIsRedeliveredWhenItsWorkerFallsSilent(t *testing.T) {
	t.Parallel()
	space, q := newQueue(t)
	done := make(chan error)
	go func() { done <- q.call(t.Context(), []byte("a"), want("a")) }()
	consumer, err := space.JetStream.Consumer(t.Context(), space.streamName("tasks"), "workers")
	require.NoError(t, err)
	_, err = consumer.Next()
	require.NoError(t, err)
	work(t, space, func(_ context.Context, task []byte) ([]byte, error) { return task, nil })
	assert.NoError(t, <-done)
}

func TestAWorkerDoesOnlyTheJobsThatItKnows(t *testing.T) {
	t.Parallel()
	space, q := newQueue(t)
	length := func(_ context.Context, word string) (int, error) { return len(word), nil }
	known, newer := Job[string, int]{"length 1", length}, Job[string, int]{"length 2", length}
	done := make(chan error)
	go func() { done <- Work(t.Context(), space.JetStream, 1, []AnyJob{known}, &space.Options) }()
	t.Cleanup(func() { assert.ErrorIs(t, <-done, context.Canceled) })

	var got []int
	accept := func(n int) error {
		got = append(got, n)
		return nil
	}
	assert.NoError(t, known.Remote(q)(t.Context(), "ridge", accept))
	assert.ErrorIs(t, newer.Remote(q)(t.Context(), "ridge", accept), errors.ErrUnsupported)
	assert.ErrorIs(t, Job[int, int]{Name: known.Name}.Remote(q)(t.Context(), 7, accept), errors.ErrUnsupported)
	assert.Equal(t, []int{5}, got)
}
