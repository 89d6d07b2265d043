package input

import (
	"context"
	"iter"

	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/lattice/polyio"
)

// placed is a value with the record that it comes from.
type placed[T any] struct {
	record *polyio.Record
	value  T
}

// EachOfEach is [Each] where a record gives any number of items, which the label
// names. Records are prepared in parallel and expanded one after another, and
// their items are computed in parallel too. use gets the results in order.
func EachOfEach[P, I, T any](ctx context.Context, s *Source, label string,
	prepare func(context.Context, polyio.Record) (P, error), expand func(P) iter.Seq2[I, error],
	compute func(context.Context, I) (T, error), use func(T) error,
) error {
	prepared := parallel.Map(ctx, s.app.Workers, s.Records(), func(ctx context.Context, r polyio.Record) (placed[P], error) {
		value, err := prepare(ctx, r)
		return placed[P]{&r, value}, At(ctx, r, err)
	})
	items := func(yield func(placed[I], error) bool) {
		for p, err := range prepared {
			if err != nil {
				yield(placed[I]{}, err)
				return
			}
			for item, err := range expand(p.value) {
				if !yield(placed[I]{p.record, item}, At(ctx, *p.record, err)) || err != nil {
					return
				}
			}
		}
	}
	results := parallel.Map(ctx, s.app.Workers, items, func(ctx context.Context, item placed[I]) (T, error) {
		result, err := compute(ctx, item.value)
		return result, At(ctx, *item.record, err)
	})
	return useAll(ctx, s.app.Progress(label), results, use)
}
