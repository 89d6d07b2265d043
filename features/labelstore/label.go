package labelstore

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/features/internal/ordered"
	"github.com/facetwork/facetwork/internal/boltfile"
)

// LabelAll is [features.LabelAll], except that it takes from the store what is
// there and adds the rest. A failure to write ends the sequence with an error,
// which may come after the last sample.
func (s *Store) LabelAll(ctx context.Context, facets []features.Facet, opts *features.Options) iter.Seq2[features.Sample, error] {
	return func(yield func(features.Sample, error) bool) {
		ctx, fail := context.WithCancelCause(ctx)
		defer fail(nil)
		r := &run{labels: s.file.NewBatch(labelsBucket, fail), options: *cmp.Or(opts, new(features.Options))}
		r.options.Budget, r.options.Width = cmp.Or(r.options.Budget, features.DefaultBudget), cmp.Or(r.options.Width, features.DefaultWidth)
		r.settings = settingsOf(r.options)
		finish := r.labels.Finish
		defer func() { _ = finish() }() // if the consumer has left, there is no one to tell

		bulk := r.samples
		if r.options.Remote == nil {
			bulk = nil
		}
		for sample, err := range ordered.Map(ctx, r.options.Workers, r.options.Progress, facets, bulk, r.sample) {
			if err != nil {
				if last := finish(); last != nil && !errors.Is(err, last) {
					err = errors.Join(err, last)
				}
				yield(features.Sample{}, err)
				return
			}
			if !yield(sample, nil) {
				return
			}
		}
		if err := finish(); err != nil {
			yield(features.Sample{}, err)
		}
	}
}

// run is one call of LabelAll.
type run struct {
	labels   *boltfile.Batch
	options  features.Options
	settings string
}

func (r *run) sample(ctx context.Context, f features.Facet) (features.Sample, error) {
	sample, found, err := r.lookUp(f)
	if found || err != nil {
		return sample, err
	}
	if sample, err = features.NewSample(ctx, f, &r.options); err != nil {
		return sample, err
	}
	return sample, r.keep(sample)
}

// samples has the facets that the store lacks labelled elsewhere, as one task.
func (r *run) samples(ctx context.Context, facets []features.Facet) ([]features.Sample, error) {
	samples := make([]features.Sample, len(facets))
	var missing []features.Facet
	var places []int
	for i, f := range facets {
		sample, found, err := r.lookUp(f)
		if err != nil {
			return nil, err
		}
		if samples[i] = sample; !found {
			missing, places = append(missing, f), append(places, i)
		}
	}
	options := r.options
	options.Workers, options.Progress = 1, nil
	for sample, err := range features.LabelAll(ctx, missing, &options) {
		if err == nil {
			err = r.keep(sample)
		}
		if err != nil {
			return nil, err
		}
		samples[places[0]], places = sample, places[1:]
	}
	return samples, nil
}

func (r *run) lookUp(f features.Facet) (sample features.Sample, found bool, err error) {
	err = r.labels.Get(keyOf(f.Form), func(record []byte) (err error) {
		sample, found, err = decode(record, f, r.settings)
		return err
	})
	return sample, found, err
}

func (r *run) keep(sample features.Sample) error {
	record, err := encode(sample, r.settings)
	if err == nil {
		r.labels.Put(keyOf(sample.Form), record)
	}
	return err
}
