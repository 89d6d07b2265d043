package parallel

import (
	"cmp"
	"context"
	"errors"
	"iter"
)

// MapChunks is [Map], except that it first offers size items at a time to bulk,
// which is meant to wait while other machines work, and returns a result for each.
// Where that gives [errors.ErrUnsupported], f does the items, on no more goroutines
// than there are processors. So an error about an item is always f's own, and follows
// the results before it.
func MapChunks[In, Out any](ctx context.Context, workers, size int, source iter.Seq2[In, error],
	bulk func(context.Context, []In) ([]Out, error), f func(context.Context, In) (Out, error),
) iter.Seq2[Out, error] {
	type outcome struct {
		out []Out
		err error
	}
	processors := make(chan struct{}, Workers(0))
	do := func(ctx context.Context, chunk []In) (outcome, error) {
		out, err := bulk(ctx, chunk)
		if !errors.Is(err, errors.ErrUnsupported) {
			return outcome{out: out}, err
		}
		processors <- struct{}{}
		defer func() { <-processors }()
		var o outcome
		o.out, o.err = inTurn(ctx, chunk, f)
		return o, nil
	}
	return func(yield func(Out, error) bool) {
		for o, err := range Map(ctx, workers, chunks(source, size), do) {
			for _, out := range o.out {
				if !yield(out, nil) {
					return
				}
			}
			if err = cmp.Or(err, o.err); err != nil {
				var none Out
				yield(none, err)
				return
			}
		}
	}
}

func chunks[T any](source iter.Seq2[T, error], size int) iter.Seq2[[]T, error] {
	return func(yield func([]T, error) bool) {
		var chunk []T
		for item, err := range source {
			if err != nil {
				if len(chunk) == 0 || yield(chunk, nil) {
					yield(nil, err)
				}
				return
			}
			if chunk = append(chunk, item); len(chunk) == size {
				if !yield(chunk, nil) {
					return
				}
				chunk = nil
			}
		}
		if len(chunk) > 0 {
			yield(chunk, nil)
		}
	}
}
