package store

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"iter"
	"slices"
	"strings"

	bolt "go.etcd.io/bbolt"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/normalform/census"
)

// This file is about shards of version 1. They hold each polytope's h11 and facets,
// which do not determine it, and the marks of a few records.

// Undecided returns a proven bound on the repeats that the store still counts. It is
// 0 unless a shard is [Shard.Unchecked].
//
// Polytopes that differ in h11 or in their facets are different. The bound is the
// number that agree in both with another, one of the two being unchecked. Finding it
// takes about 20 bytes of memory for each unchecked polytope.
func (s *Store) Undecided(ctx context.Context) (bound int64, err error) {
	err = s.file.View(func(tx *bolt.Tx) error {
		segments, err := allSegments(tx)
		if err != nil || !slices.ContainsFunc(segments, func(s segment) bool { return !s.hasIDs() }) {
			return err
		}
		all, err := withRepeats(ctx, segments)
		if err != nil {
			return err
		}
		lookalikes, err := countLookalikes(ctx, all)
		for _, n := range lookalikes {
			bound += n
		}
		return err
	})
	return bound, err
}

// countLookalikes returns for each segment how many of the polytopes that it counts
// have the h11 and the facets of an unchecked one, other than the first such.
func countLookalikes(ctx context.Context, segments []counted) ([]int64, error) {
	counts, unchecked, seed := make([]int64, len(segments)), map[uint64]struct{}{}, maphash.MakeSeed()
	for _, hasIDs := range []bool{false, true} {
		for i, s := range segments {
			if s.hasIDs() != hasIDs || hasIDs && len(unchecked) == 0 {
				continue
			}
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			invariants, err := s.invariants(seed)
			if err != nil {
				return nil, err
			}
			for _, invariant := range invariants {
				if _, alike := unchecked[invariant]; alike {
					counts[i]++
				} else if !hasIDs {
					unchecked[invariant] = struct{}{}
				}
			}
		}
	}
	return counts, nil
}

// invariants returns a hash of the h11 and the facets of each polytope that is no
// repeat. A collision can only raise the bound that it serves.
func (s counted) invariants(seed maphash.Seed) ([]uint64, error) {
	places, err := s.places()
	if err != nil {
		return nil, err
	}
	sums := make([]uint64, len(places))
	r, more, err := s.runFrom(nil, s.repeats)
	for ; more; more, err = r.next() {
		facet := maphash.Bytes(seed, r.key)
		for polytope, multiplicity := range r.holders {
			sums[polytope] += uint64(multiplicity) * facet
		}
	}
	var invariants []uint64
	for i, p := range places {
		if s.repeats == nil || !s.repeats.Has(i) {
			invariants = append(invariants, sums[i]+uint64(p.h11))
		}
	}
	return invariants, err
}

// Check gives an unchecked shard its IDs from its list, so that its repeats are left
// out from then on. It takes the filter and the side from the shard, and counts no
// record after the shard's last. Another list is an [ErrChanged].
//
// It takes as long as counting did, and keeps what is done if it is stopped.
func (s *Store) Check(ctx context.Context, id int, records iter.Seq2[polyio.Record, error], opts *census.Options) error {
	shards, err := s.states()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(shards, func(s shardState) bool { return s.ID == id })
	if i < 0 {
		return fmt.Errorf("there is no shard %d", id)
	}
	var o Options
	if opts != nil {
		o.Options = *opts
	}
	if o.Filter, err = parseFilter(shards[i].Filter); err != nil {
		return err
	}
	in := &resumption{store: s, known: shards[i : i+1], name: shards[i].Name, filter: shards[i].Filter, strict: true}
	w, err := s.count(ctx, in, asCounted(shards[i], records), o, false)
	if err == nil && w.shard.ID == 0 {
		return fmt.Errorf("%w: it is empty, and %v is not", ErrChanged, shards[i].Shard)
	}
	return err
}

// asCounted yields as many records as a shard has read, on the side that it took
// them for. That is the other side than their own if the first one's mark says so.
func asCounted(shard shardState, records iter.Seq2[polyio.Record, error]) iter.Seq2[polyio.Record, error] {
	return func(yield func(polyio.Record, error) bool) {
		var side *lattice.Side
		read := int64(0)
		for r, err := range records {
			if read == 0 && err == nil && new(hasher).mark(r) != shard.First {
				side = new(map[lattice.Side]lattice.Side{lattice.M: lattice.N, lattice.N: lattice.M}[r.Side])
			}
			if side != nil {
				r.Side = *side
			}
			read++
			if !yield(r, err) || err != nil || read == shard.Records {
				return
			}
		}
	}
}

// parseFilter reads what describeFilter wrote in version 1.
func parseFilter(text string) (f lattice.Filter, err error) {
	ranges := map[string]*lattice.Range{"h11": &f.H11, "h21": &f.H21, "vertices": &f.Vertices}
	for part := range strings.FieldsSeq(text) {
		name, value, _ := strings.Cut(part, "=")
		if name == "favourable" {
			f.Favourable = new(value == "true")
		} else if ranges[name] == nil || ranges[name].UnmarshalText([]byte(value)) != nil {
			return f, fmt.Errorf("%w: the filter %q is unknown", ErrFormat, part)
		}
	}
	return f, nil
}

// identify commits the IDs of a shard's first segment without them.
func (s *Store) identify(shard *shardState, ids []numberedID) error {
	return s.change(shard, func(changed *shardState, data *bolt.Bucket) error {
		next := segment{data, changed.Identified, changed}
		if err := next.forgetMarks(); err != nil {
			return err
		}
		changed.Identified++
		return data.Put(next.key(idsKind), sealIDs(ids))
	})
}

func (s segment) marks() *bolt.Bucket { return s.data.Tx().Bucket(marksBucket) }

func (s segment) rememberMarks(h *header) error {
	if s.hasIDs() {
		return nil
	}
	for m := range slices.Chunk(h.Marks, len(mark{})) {
		if err := s.marks().Put(m, numberKey(s.shard.ID)); err != nil {
			return err
		}
	}
	return nil
}

func (s segment) forgetMarks() error {
	if s.hasIDs() {
		return nil
	}
	h, err := s.header()
	if err != nil {
		return err
	}
	for m := range slices.Chunk(h.Marks, len(mark{})) {
		if err := s.marks().Delete(m); err != nil {
			return err
		}
	}
	return nil
}

// firstMarked returns the line of the first record that an unchecked shard other than
// own is known to hold, and that shard. It is nil if there is none.
func (s *Store) firstMarked(seen []sighting, own int) (line int, holder *Shard, err error) {
	err = s.file.View(func(tx *bolt.Tx) error {
		marks := tx.Bucket(marksBucket).Cursor()
		for i := range seen {
			key, id := marks.Seek(seen[i].mark[:])
			if string(key) == string(seen[i].mark[:]) && int(binary.BigEndian.Uint32(id)) != own {
				state, err := unsealJSON[shardState](tx.Bucket(shardsBucket).Get(id))
				line, holder = seen[i].line, &state.Shard
				return err
			}
		}
		return nil
	})
	return line, holder, err
}
