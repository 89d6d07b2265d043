package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/normalform/census"
)

// Options adjusts [Store.Add]. Nil and the zero value mean the defaults.
type Options struct {
	census.Options
	// CommitEvery is the most records between commits; 0 means 131,072. Fewer
	// lose less work to a kill, and take more disk.
	CommitEvery int
}

// A commit comes early when its segment takes this much memory or time.
const (
	defaultCommitEvery = 1 << 17
	maxSegmentBytes    = 32 << 20
	maxSegmentTime     = 30 * time.Second
)

// Add counts a list, and returns its shard as it now stands and the number of
// polytopes that this call added. A polytope that the store holds already, in any
// shard and any coordinates, adds nothing.
//
// If the list repeats all that a shard has read, with the same filter, only what
// follows is counted. A list under a shard's name and filter must do so, or the
// error is an [ErrChanged] and nothing is counted. An empty name is for a stream:
// it is taken only while a shard without a name is unfinished.
//
// The list of an unchecked shard is read again, as by [Store.Check]. Another list
// is an [ErrOverlap] if such a shard is known to hold one of its records, or may
// hold all of them.
//
// When ctx ends or a record is bad, the records before it are committed. When a
// write fails, the store is as it was after the last commit.
func (s *Store) Add(
	ctx context.Context, name string, records iter.Seq2[polyio.Record, error], opts *Options,
) (Shard, int64, error) {
	var o Options
	if opts != nil {
		o = *opts
	}
	known, err := s.states()
	if err != nil {
		return Shard{}, 0, err
	}
	in := &resumption{store: s, known: known, name: name, filter: describeFilter(o.Filter)}
	w, stop := s.count(ctx, in, records, o, true)
	added, undecided, err := s.gain(w.added)
	if isNew := w.added[w.shard.ID] == 0; stop == nil && isNew && added > 0 && undecided == added {
		stop = fmt.Errorf("%s: %w: each of its polytopes has the h11 and the facets of one in an unchecked shard",
			w.file, ErrOverlap)
		return Shard{}, 0, errors.Join(stop, s.Remove(w.shard.ID))
	}
	return w.shard.Shard, added, errors.Join(stop, err)
}

// count writes what is new in a list. If whole, the list's end completes the shard.
func (s *Store) count(ctx context.Context, in *resumption, records iter.Seq2[polyio.Record, error],
	o Options, whole bool,
) (*writer, error) {
	in.progress = func(int64, int64) {}
	if o.Progress != nil {
		in.progress = o.Progress
		o.Progress = func(done, total int64) { in.progress(in.start.Load().records()+done, total) }
	}
	w := &writer{store: s, name: in.name, every: int64(o.CommitEvery), added: fresh{}}
	if w.every <= 0 {
		w.every = defaultCommitEvery
	}
	var stop error
	for e, err := range census.Scan(ctx, in.unread(ctx, records), &o.Options) {
		if err == nil && w.segment == nil {
			err = w.begin(ctx, in.start.Load(), true)
		}
		if err == nil {
			err = w.add(e)
		}
		if stop = err; stop != nil {
			break
		}
		if w.due() {
			if err := w.commit(false); err != nil {
				return w, err
			}
		}
	}
	if start := in.start.Load(); w.segment == nil && start != nil && stop == nil {
		stop = w.begin(ctx, start, false)
	}
	switch {
	case w.segment == nil:
		return w, stop
	case w.shard.Unchecked && stop == nil:
		return w, errDiffers(w.file, w.shard.Shard, w.segment.header.Records)
	case w.shard.Unchecked:
		return w, stop
	}
	return w, errors.Join(stop, w.commit(stop == nil && whole))
}

// writer turns entries into segments, or into the IDs of unchecked ones.
type writer struct {
	hasher
	store *Store
	name  string
	every int64
	dim   int
	shard shardState // as on disk
	// headers are those of the segments that the shard had at the start.
	headers []header
	added   fresh

	segment *builder
	opened  time.Time
	file    string
}

// begin takes up a shard. A list that parts from it before its end, or has more than
// another list that is complete, gets a new shard with a copy of the shared segments.
func (w *writer) begin(ctx context.Context, start *position, more bool) (err error) {
	if w.dim, err = w.store.dim(); err != nil {
		return err
	}
	w.shard, w.headers = start.shard, start.headers
	if !start.resumable() || more && !start.shard.Unchecked && !start.shard.growsWith(w.name) {
		w.shard = shardState{Shard: Shard{Name: w.name, Filter: start.shard.Filter}, First: start.shard.First}
		if err := w.store.copySegments(ctx, &w.shard, w.store, start.shard, start.headers[:start.segments], 0); err != nil {
			return err
		}
	}
	w.segment, w.opened = newBuilder(), time.Now()
	if start.segments > 0 {
		last := start.headers[start.segments-1]
		w.segment.header.Records, w.segment.header.Digest = last.Records, last.Digest
	}
	return nil
}

func (w *writer) add(e census.Entry) error {
	if e.Facets != nil && !w.shard.Unchecked {
		if w.dim == 0 {
			w.dim = e.Dim()
		}
		if err := census.CheckDim(e, w.dim); err != nil {
			return err
		}
	}
	h, m := &w.segment.header, w.mark(e.Record)
	h.Records, h.Digest, w.file = h.Records+1, w.chain(h.Digest, m, e.Record.Line), e.Record.File
	if e.Facets != nil {
		w.segment.add(e, m)
	}
	return nil
}

func (w *writer) due() bool {
	records := w.segment.header.Records
	if w.shard.Unchecked {
		return records == w.headers[w.shard.Identified].Records
	}
	return records-w.shard.Records >= w.every || w.segment.bytes >= maxSegmentBytes || time.Since(w.opened) >= maxSegmentTime
}

func (w *writer) commit(complete bool) (err error) {
	h := w.segment.header
	switch {
	case w.shard.Unchecked:
		err = w.identify()
	case h.Records > w.shard.Records:
		err = w.extend(complete)
	case complete:
		err = w.store.finish(&w.shard)
	}
	w.segment, w.opened = newBuilder(), time.Now()
	w.segment.header.Records, w.segment.header.Digest = h.Records, h.Digest
	return err
}

func (w *writer) identify() error {
	old, h := &w.headers[w.shard.Identified], &w.segment.header
	if h.Digest != old.Digest || h.Polytopes != old.Polytopes {
		return errDiffers(w.file, w.shard.Shard, h.Records)
	}
	return w.store.identify(&w.shard, w.segment.ids)
}

func (w *writer) extend(complete bool) error {
	line, holder, err := w.store.firstMarked(w.segment.seen, w.shard.ID)
	if err != nil {
		return err
	}
	if holder != nil {
		return fmt.Errorf("%w: the one at %s:%d is in %v, which is unchecked", ErrOverlap, w.file, line, holder)
	}
	values := w.segment.finish()
	if err := w.store.extend(&w.shard, complete, &w.segment.header, values); err != nil {
		return err
	}
	w.added.note(w.shard.ID, w.shard.Segments-1)
	return nil
}
