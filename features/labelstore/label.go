package labelstore

import (
	"cmp"
	"context"
	"iter"

	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/features/internal/ordered"
	"github.com/facetwork/facetwork/internal/boltfile"
)

// LabelAll is [features.LabelAll], except that it takes from the store what is
// there and adds the rest. A failure to write ends the sequence with an error,
// which may come after the last sample.
func (s *Store) LabelAll(
	ctx context.Context, facets []features.Facet, opts *features.Options,
) iter.Seq2[features.Sample, error] {
	o := *cmp.Or(opts, new(features.Options))
	o.Budget, o.Width = cmp.Or(o.Budget, features.DefaultBudget), cmp.Or(o.Width, features.DefaultWidth)
	label := func(ctx context.Context, labels *boltfile.Batch) iter.Seq2[features.Sample, error] {
		r := &run{labels: labels, options: o, settings: settingsOf(o)}
		bulk := r.samples
		if o.Remote == nil {
			bulk = nil
		}
		return ordered.Map(ctx, o.Workers, o.Progress, facets, bulk, r.sample)
	}
	return boltfile.Keeping(ctx, s.file, labelsBucket, label)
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
		samples[i] = sample
		if !found {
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
