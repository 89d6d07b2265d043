package store

import (
	"bytes"
	"cmp"
	"container/heap"
	"context"
	"iter"

	bolt "go.etcd.io/bbolt"

	"github.com/facetwork/facetwork/internal/boltfile"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform"
	"github.com/facetwork/facetwork/normalform/census"
)

// stream yields the items of a query in batches. A batch is read under guard and
// yielded outside it, so that a caller's panic is not taken for damage.
func stream[T census.Facet | Occurrence](
	ctx context.Context, s *Store, start func(*bolt.Tx) (batches[T], error),
) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var next batches[T]
		tx, err := s.file.DB.Begin(false)
		if err == nil {
			defer func() { _ = tx.Rollback() }() // nothing was written
			err = boltfile.Guard(func() (err error) {
				next, err = start(tx)
				return err
			})
		}
		var batch []T
		for more := true; more && err == nil; {
			if ctx.Err() != nil {
				yield(*new(T), context.Cause(ctx))
				return
			}
			err = boltfile.Guard(func() (err error) {
				batch, more, err = next(batch[:0])
				return err
			})
			for i := 0; i < len(batch) && err == nil; i++ {
				if !yield(batch[i], nil) {
					return
				}
			}
		}
		if err != nil {
			yield(*new(T), s.file.Named(err))
		}
	}
}

// batches appends the next items of a query, and says whether there may be more.
type batches[T census.Facet | Occurrence] func(batch []T) (_ []T, more bool, _ error)

const facetsPerBatch = 256

// Facets yields the distinct facets of all shards, finished or not, in the order
// of their forms' keys. Each pass reads the whole store. Their counts are upper bounds
// unless [Store.Undecided] is 0.
func (s *Store) Facets(ctx context.Context) iter.Seq2[census.Facet, error] {
	return stream(ctx, s, func(tx *bolt.Tx) (batches[census.Facet], error) {
		segments, err := allWithRepeats(ctx, tx)
		if err != nil {
			return nil, err
		}
		m, err := newMerger(segments)
		return func(batch []census.Facet) ([]census.Facet, bool, error) {
			for len(batch) < facetsPerBatch && len(m.runs) > 0 {
				f, err := m.next()
				batch = append(batch, f)
				if err != nil {
					return nil, false, err
				}
			}
			return batch, len(m.runs) > 0, nil
		}, err
	})
}

// merger is a heap of runs by the keys they stand at.
type merger struct {
	runs []*run
	// unread is the number of blocks that the headers promise, less those of
	// the runs that have ended.
	unread int
}

func (m *merger) Len() int           { return len(m.runs) }
func (m *merger) Less(i, j int) bool { return bytes.Compare(m.runs[i].key, m.runs[j].key) < 0 }
func (m *merger) Swap(i, j int)      { m.runs[i], m.runs[j] = m.runs[j], m.runs[i] }
func (m *merger) Push(r any)         { m.runs = append(m.runs, r.(*run)) }
func (m *merger) Pop() any {
	r := m.runs[len(m.runs)-1]
	m.runs = m.runs[:len(m.runs)-1]
	return r
}

func newMerger(segments []counted) (*merger, error) {
	m := new(merger)
	for _, s := range segments {
		r, more, err := s.runFrom(nil, s.repeats)
		if err != nil {
			return nil, err
		}
		m.unread += s.blocks
		if more {
			heap.Push(m, r)
		}
	}
	if len(m.runs) == 0 && m.unread != 0 {
		return nil, errBlocks
	}
	return m, nil
}

func (m *merger) next() (census.Facet, error) {
	key := string(m.runs[0].key)
	form, err := normalform.ParseKey(key)
	f := census.Facet{Form: form, FirstH11: int(m.runs[0].firstH11)}
	for err == nil && len(m.runs) > 0 && string(m.runs[0].key) == key {
		r := m.runs[0]
		f.FirstH11, f.Count, f.Polytopes = min(f.FirstH11, int(r.firstH11)), f.Count+r.count, f.Polytopes+r.polytopes
		var more bool
		if more, err = r.next(); more {
			heap.Fix(m, 0)
		} else {
			m.unread -= heap.Pop(m).(*run).blocks
		}
	}
	if err == nil && len(m.runs) == 0 && m.unread != 0 {
		err = errBlocks
	}
	return f, err
}

// Summary returns the totals of all shards, finished or not. It reads the whole store.
//
// Version 1 let polytopes of several dimensions into one store. Their h11 are not
// comparable, so for such a store the two tables by h11 are nil.
func (s *Store) Summary(ctx context.Context) (census.Summary, error) {
	sum := new(census.Census).Summary()
	err := s.file.View(func(tx *bolt.Tx) error {
		segments, err := allWithRepeats(ctx, tx)
		if err != nil {
			return err
		}
		for _, segment := range segments {
			if err := segment.addPolytopes(&sum); err != nil {
				return err
			}
		}
		return addFacets(ctx, &sum, segments)
	})
	if err == nil {
		sum.Undecided, err = s.Undecided(ctx)
	}
	if err != nil {
		return census.Summary{}, cmp.Or(context.Cause(ctx), err)
	}
	return sum, nil
}

func (s counted) addPolytopes(sum *census.Summary) error {
	h, err := s.header()
	if err != nil {
		return err
	}
	repeats := int64(s.repeats.Len())
	sum.Polytopes += h.Polytopes - repeats
	sum.Repeats += repeats
	if repeats == 0 {
		for h11, n := range h.ByH11 {
			sum.PolytopesByH11[h11] += n
		}
		for side, n := range h.BySide {
			sum.PolytopesBySide[side] += n
		}
		return nil
	}
	places, err := s.places()
	for i, p := range places {
		if !s.repeats.Has(i) {
			sum.PolytopesByH11[p.h11]++
			sum.PolytopesBySide[p.side]++
		}
	}
	return err
}

func addFacets(ctx context.Context, sum *census.Summary, segments []counted) error {
	m, err := newMerger(segments)
	if err != nil {
		return err
	}
	dims := map[int]bool{}
	for len(m.runs) > 0 {
		f, err := m.next()
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		sum.Facets, sum.Unique = sum.Facets+f.Count, sum.Unique+1
		sum.NewByH11[f.FirstH11]++
		dims[f.Form.Dim()] = true
	}
	if len(dims) > 1 {
		sum.NewByH11, sum.PolytopesByH11 = nil, nil
	}
	return nil
}

// Occurrence is a polytope that has a certain facet.
type Occurrence struct {
	// Shard and Line say where the polytope is written. The store does not keep
	// its vertices.
	Shard *Shard
	Line  int
	Side  lattice.Side
	H11   int
	// Multiplicity is how many of its facets have the form.
	Multiplicity int
}

// Containing yields the polytopes that have a facet with the given affine normal
// form, shard by shard in the order of their lists, each at its first place. It reads
// all IDs, and then makes one search in each segment.
func (s *Store) Containing(ctx context.Context, form normalform.Form) iter.Seq2[Occurrence, error] {
	return stream(ctx, s, func(tx *bolt.Tx) (batches[Occurrence], error) {
		segments, err := allWithRepeats(ctx, tx)
		return func(batch []Occurrence) ([]Occurrence, bool, error) {
			if len(segments) == 0 {
				return nil, false, nil
			}
			batch, err := segments[0].occurrences(batch, []byte(form.Key()))
			segments = segments[1:]
			return batch, true, err
		}, err
	})
}

func (s counted) occurrences(batch []Occurrence, key []byte) ([]Occurrence, error) {
	r, found, err := s.runFrom(key, s.repeats)
	if !found || !bytes.Equal(r.key, key) {
		return batch, err
	}
	places, err := s.places()
	if err != nil {
		return nil, err
	}
	for polytope, multiplicity := range r.holders {
		p := places[polytope]
		batch = append(batch, Occurrence{&s.shard.Shard, p.line, p.side, p.h11, int(multiplicity)})
	}
	return batch, nil
}
