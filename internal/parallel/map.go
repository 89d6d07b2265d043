package parallel

import (
	"cmp"
	"context"
	"iter"
	"sync"
	"sync/atomic"
	"time"
)

// Items travel in batches worth about batchTime of work, so that cheap ones do
// not drown in scheduling and costly ones are not held back.
const (
	batchTime        = 2 * time.Millisecond
	maxBatch         = 64
	batchesPerWorker = 16
)

type batch[In, Out any] struct {
	in   []In
	out  []Out
	err  error // what follows out
	done chan struct{}
}

// Map yields f of each item of source, in order, with a bounded number of items
// in flight. The first error, from source, f or ctx, is yielded after the
// results before it and ends the sequence. No call of f outlives the iteration;
// a source that is blocked on its input may.
func Map[In, Out any](ctx context.Context, workers int, source iter.Seq2[In, error],
	f func(context.Context, In) (Out, error),
) iter.Seq2[Out, error] {
	return func(yield func(Out, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var running sync.WaitGroup
		defer running.Wait()
		defer cancel()

		workers := Workers(workers)
		ordered := make(chan *batch[In, Out], batchesPerWorker*workers)
		jobs := make(chan *batch[In, Out], cap(ordered)+2)
		var size atomic.Int64
		var complete atomic.Bool
		go func() {
			complete.Store(feed(ctx, source, &size, jobs, ordered))
			close(ordered)
		}()
		for range workers {
			running.Go(func() { work(ctx, jobs, &size, f) })
		}

		var none Out
		for {
			b, open := receive(ctx, ordered)
			if !open {
				if !complete.Load() || len(ordered) > 0 {
					yield(none, context.Cause(ctx))
				}
				return
			}
			select {
			case <-b.done:
			case <-ctx.Done():
				running.Wait() // so that what is finished is kept
				if b.err == nil && len(b.out) < len(b.in) {
					b.err = context.Cause(ctx)
				}
			}
			for _, out := range b.out {
				if !yield(out, nil) {
					return
				}
			}
			if b.err != nil {
				yield(none, b.err)
				return
			}
		}
	}
}

// receive takes what is waiting in c even if ctx has ended.
func receive[T any](ctx context.Context, c <-chan T) (item T, ok bool) {
	select {
	case item, ok = <-c:
	case <-ctx.Done():
		select {
		case item, ok = <-c:
		default:
		}
	}
	return item, ok
}

// feed reports whether it passed on all of source.
func feed[In, Out any](ctx context.Context, source iter.Seq2[In, error], size *atomic.Int64,
	jobs, ordered chan<- *batch[In, Out],
) bool {
	defer close(jobs)
	b := &batch[In, Out]{}
	send := func() bool {
		b.done = make(chan struct{})
		select {
		case ordered <- b:
		case <-ctx.Done():
			return false
		}
		jobs <- b // has room for all that is in ordered or being yielded
		b = &batch[In, Out]{in: make([]In, 0, size.Load())}
		return true
	}
	// A slow source gets small batches too, or its results would lag.
	start, pace := time.Now(), 1
	for item, err := range source {
		if err != nil {
			b.err = err
			break
		}
		if b.in = append(b.in, item); len(b.in) >= min(int(size.Load()), pace) {
			pace = min(2*pace, maxBatch)
			if time.Since(start) > 10*batchTime {
				pace = 1
			}
			if !send() {
				return false
			}
			start = time.Now()
		}
	}
	return send()
}

func work[In, Out any](ctx context.Context, jobs <-chan *batch[In, Out], size *atomic.Int64,
	f func(context.Context, In) (Out, error),
) {
	for ctx.Err() == nil {
		b, open := receive(ctx, jobs)
		if !open {
			return
		}
		start := time.Now()
		out, err := inTurn(ctx, b.in, f)
		b.out, b.err = out, cmp.Or(err, b.err)
		size.Store(min(int64(len(b.out))*int64(batchTime)/int64(time.Since(start)+1), maxBatch))
		close(b.done)
	}
}

// inTurn returns f of the items, up to the first error or the end of ctx.
func inTurn[In, Out any](ctx context.Context, items []In, f func(context.Context, In) (Out, error)) ([]Out, error) {
	results := make([]Out, 0, len(items))
	for _, item := range items {
		if ctx.Err() != nil {
			return results, context.Cause(ctx)
		}
		result, err := f(ctx, item)
		if err != nil {
			return results, err
		}
		results = append(results, result)
	}
	return results, nil
}
