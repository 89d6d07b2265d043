package batch

import (
	"cmp"
	"context"
	"iter"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/internal/boltfile"
	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/triangulate"
)

// Options adjusts a run. Nil and the zero value are the defaults.
type Options struct {
	// Options apply to each polytope, but for the side, which is its record's. Below an
	// effort of 100 the Workers take a polytope each, and Progress is not called.
	estimate.Options
	// Filter chooses among the polytopes.
	Filter lattice.Filter
	// Warn, if not nil, is told of each polytope that had to be translated.
	Warn func(msg string)
	// Store, if not empty, names a file that keeps each result, four times a second, and
	// from which those of earlier runs are taken. One process at a time may use it.
	Store string
	// Remote, if not nil, has the work done on other machines. Workers is then the
	// number of tasks under way. No result depends on it. Workers count natively, so
	// with another Backend the work is done here.
	Remote Remote
}

// heavy is the effort from which one polytope is worth several processors.
const heavy = 100

// An Entry is the outcome for one record.
type Entry struct {
	Record polyio.Record
	// Polytope is nil for a record that the filter drops, which has no Result.
	Polytope *lattice.Polytope
	// Centre is the point that was moved to the origin, or nil if the polytope was
	// reflexive as given.
	Centre lattice.Point
	Result *estimate.Result
}

type run struct {
	Options
	// results is nil without a store.
	results *boltfile.Batch
}

// FRST yields the entry of each record, in order. An error ends the sequence; one
// about a record is a [*polyio.Error].
func FRST(ctx context.Context, records iter.Seq2[polyio.Record, error], opts *Options) iter.Seq2[Entry, error] {
	o := *cmp.Or(opts, new(Options))
	o.Cache = cmp.Or(o.Cache, new(estimate.Cache))
	entries := func(ctx context.Context, results *boltfile.Batch) iter.Seq2[Entry, error] {
		r := &run{o, results}
		if o.Effort >= heavy && o.Remote == nil {
			return parallel.Map(ctx, 1, records, r.here)
		}
		r.Workers, r.Progress = 1, nil
		if o.Remote == nil {
			return parallel.Map(ctx, o.Workers, records, r.here)
		}
		return parallel.MapChunks(ctx, o.Workers, r.taskSize(), records, r.elsewhere, r.here)
	}
	if o.Store == "" {
		return entries(ctx, nil)
	}
	return func(yield func(Entry, error) bool) {
		file, err := storeFormat.Open(o.Store)
		if err != nil {
			yield(Entry{}, err)
			return
		}
		defer func() { _ = file.Close() }() // each commit is synced, and has reported its error
		boltfile.Keeping(ctx, file, resultsBucket, entries)(yield)
	}
}

// begin returns a record's entry, with a result only if the store has it.
func (r *run) begin(ctx context.Context, record polyio.Record) (e Entry, err error) {
	e.Record = record
	e.Polytope, e.Centre, err = record.Reflexive(ctx, r.Filter, r.Warn)
	if e.Polytope != nil {
		err = r.recall(&e)
	}
	return e, err
}

func (r *run) isNative() bool {
	_, native := r.Backend.(triangulate.Native)
	return native || r.Backend == nil
}

func (e Entry) isPending() bool { return e.Polytope != nil && e.Result == nil }

// here does a record on this machine.
func (r *run) here(ctx context.Context, record polyio.Record) (Entry, error) {
	e, err := r.begin(ctx, record)
	if err != nil || !e.isPending() {
		return e, record.At(ctx, err)
	}
	options := r.Options.Options
	options.Side = record.Side
	result, err := estimate.FRST(ctx, e.Polytope, &options)
	if err == nil {
		err = r.finish(&e, result)
	}
	return e, record.At(ctx, err)
}
