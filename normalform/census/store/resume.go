package store

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/facetwork/facetwork/lattice/polyio"
)

// resumption finds how much of a list a shard has counted, and passes over that.
type resumption struct {
	store        *Store
	known        []shardState
	name, filter string
	progress     func(done, total int64)
	// strict says that the list must go on from a shard, and not be a new one.
	strict bool
	// start is set, by the goroutine that reads, before the first record is passed on.
	start atomic.Pointer[position]
}

// A position is the end of some of a shard's segments.
type position struct {
	shard shardState
	// headers are those of all the shard's segments.
	headers  []header
	segments int
}

func (p *position) records() int64 {
	if p.segments == 0 {
		return 0
	}
	return p.headers[p.segments-1].Records
}

// resumable reports whether all that the shard has IDs for is before the position.
func (p *position) resumable() bool { return p.segments == p.shard.Identified }

// unread yields the records after the last segment that the list is known to repeat.
func (in *resumption) unread(ctx context.Context, records iter.Seq2[polyio.Record, error]) iter.Seq2[polyio.Record, error] {
	return func(yield func(polyio.Record, error) bool) {
		var c *comparison
		for r, err := range records {
			if err == nil && c == nil {
				c, err = in.compareWith(r)
			}
			if err == nil && in.start.Load() == nil {
				err = context.Cause(ctx)
			}
			switch {
			case err != nil:
				yield(r, err)
				return
			case in.start.Load() != nil:
				if !yield(r, nil) {
					return
				}
			default:
				c.read(r)
				in.progress(c.records, 0)
				if len(c.rivals) == 0 && !in.begin(c, yield) {
					return
				}
			}
		}
		if c != nil && in.start.Load() == nil {
			in.begin(c, yield)
		}
	}
}

// begin ends the comparison, and passes on the records that it held back.
func (in *resumption) begin(c *comparison, yield func(polyio.Record, error) bool) bool {
	if in.strict && (c.best.shard.ID == 0 || !c.best.resumable()) {
		yield(polyio.Record{}, errDiffers(c.file, c.first, c.records))
		return false
	}
	in.start.Store(&c.best)
	for _, r := range c.held {
		if !yield(r, nil) {
			return false
		}
	}
	c.held = nil
	return true
}

func errDiffers(file string, shard Shard, read int64) error {
	return fmt.Errorf("%s: %w: it starts like %v, which has %d records, but differs or ends within the first %d",
		file, ErrChanged, shard, shard.Records, read)
}

// compareWith starts to compare a list with the shards that have its first record.
func (in *resumption) compareWith(first polyio.Record) (*comparison, error) {
	c := &comparison{file: first.File}
	c.best.shard = shardState{Shard: Shard{Name: in.name, Filter: in.filter}, First: c.mark(first)}
	shards, err := in.candidates(c.best.shard.First)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", first.File, err)
	}
	for _, shard := range shards {
		headers, err := in.store.headers(shard)
		if err != nil {
			return nil, err
		}
		c.first = shard.Shard
		if shard.Identified == 0 {
			c.best = position{shard: shard, headers: headers}
		} else {
			c.rivals = append(c.rivals, position{shard: shard, headers: headers})
		}
	}
	// If the one rival must be matched to its end, no record is ever needed again.
	c.holds = !in.strict || len(c.rivals) != 1
	return c, nil
}

// candidates returns the shards that a list with this first record may go on from.
func (in *resumption) candidates(first mark) ([]shardState, error) {
	keep := func(shards []shardState, wanted func(shardState) bool) []shardState {
		return slices.DeleteFunc(slices.Clone(shards), func(s shardState) bool { return !wanted(s) })
	}
	startsAlike := func(s shardState) bool { return s.First == first }
	shards := keep(in.known, func(s shardState) bool { return s.Filter == in.filter })
	owners := keep(shards, func(s shardState) bool { return s.Name == in.name && (s.Name != "" || !s.Complete || in.strict) })
	if len(owners) > 0 {
		if !slices.ContainsFunc(owners, startsAlike) {
			return nil, fmt.Errorf("%w: %v starts with another polytope, or was taken for the other side",
				ErrChanged, owners[0].Shard)
		}
		shards, in.strict = owners, true
	}
	shards = keep(shards, startsAlike)
	// An unchecked shard is compared while it is counted again, which cannot be undone.
	if unchecked := keep(shards, func(s shardState) bool { return s.Unchecked }); len(unchecked) > 0 {
		shards, in.strict = unchecked[:1], true
	}
	return shards, nil
}

// A comparison follows a list along the shards that start like it.
type comparison struct {
	hasher
	file    string
	first   Shard // a rival, for messages
	records int64
	digest  mark
	// rivals stand at the last segment that the list repeats, and have more to match.
	rivals []position
	// best is the furthest position reached. If holds, held are the records after it.
	best  position
	held  []polyio.Record
	holds bool
}

func (c *comparison) read(r polyio.Record) {
	c.records, c.digest = c.records+1, c.chain(c.digest, c.mark(r), r.Line)
	if c.holds {
		c.held = append(c.held, r)
	}
	alive := c.rivals[:0]
	for _, rival := range c.rivals {
		next := &rival.headers[rival.segments]
		if next.Records > c.records {
			alive = append(alive, rival)
			continue
		}
		if next.Digest != c.digest {
			continue
		}
		rival.segments++
		if c.best.records() < c.records || rival.resumable() {
			c.best, c.held = rival, c.held[:0]
		}
		if !rival.resumable() {
			alive = append(alive, rival)
		}
	}
	c.rivals = alive
}
