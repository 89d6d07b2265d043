package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	bolt "go.etcd.io/bbolt"

	"github.com/facetwork/facetwork/normalform/census"
)

// Merge copies in the shards of another store, and returns the number of polytopes
// added. A polytope that both stores hold counts once. What is here already is not
// copied, so a merge may be repeated after an interruption, or when the other store
// has grown.
//
// An unchecked shard stays so, and what it adds is then an upper bound. Two that are
// known to share a record are an [ErrOverlap].
func (s *Store) Merge(ctx context.Context, other *Store) (int64, error) {
	ours, errOurs := s.dim()
	theirs, errTheirs := other.dim()
	shards, err := other.states()
	if err := errors.Join(errOurs, errTheirs, err); err != nil {
		return 0, err
	}
	if ours != 0 && theirs != 0 && ours != theirs {
		return 0, fmt.Errorf("%w: those of %s have dimension %d, and those of %s %d",
			census.ErrDimension, other.file.Path, theirs, s.file.Path, ours)
	}
	copied := fresh{}
	var stop error
	for i := 0; i < len(shards) && stop == nil; i++ {
		stop = s.mergeShard(ctx, other, shards[i], copied)
	}
	added, _, err := s.gain(copied)
	return added, errors.Join(stop, err)
}

func (s *Store) mergeShard(ctx context.Context, other *Store, from shardState, copied fresh) error {
	headers, err := other.headers(from)
	if err != nil {
		return err
	}
	to, err := s.counterpart(from, headers)
	if err != nil || to.Records > from.Records {
		return err
	}
	before := to.Segments
	next, _ := after(headers, to)
	var marked []sighting
	for _, h := range headers[max(next, from.Identified):] {
		for m := range slices.Chunk(h.Marks, len(mark{})) {
			marked = append(marked, sighting{mark: mark(m)})
		}
	}
	if _, holder, err := s.firstMarked(marked, to.ID); err != nil || holder != nil {
		return cmp.Or(err, fmt.Errorf("%w: %v of %s shares one with %v, and both are unchecked",
			ErrOverlap, from.Shard, other.file.Path, holder))
	}
	err = s.copySegments(ctx, &to, other, from, headers, next)
	if to.Segments > before {
		copied.note(to.ID, before)
	}
	if err == nil && from.Complete {
		err = s.finish(&to)
	}
	return err
}

// counterpart returns the longest of our shards that has read the start of another
// store's, or all of it and more. If there is none, it returns a new one.
func (s *Store) counterpart(from shardState, headers []header) (shardState, error) {
	best := shardState{Shard: Shard{Name: from.Name, Filter: from.Filter}, First: from.First}
	shards, err := s.states()
	if err != nil {
		return best, err
	}
	for _, shard := range shards {
		if shard.First != from.First || shard.Filter != from.Filter || shard.Records <= best.Records {
			continue
		}
		own, err := s.headers(shard)
		if err != nil {
			return best, err
		}
		_, shorter := after(headers, shard)
		_, longer := after(own, from)
		if longer || shorter && shard.growsWith(from.Name) {
			best = shard
		}
	}
	return best, nil
}

// after returns the first of the segments that follow where a shard stands, and
// whether it stands at the end of one of them.
func after(headers []header, shard shardState) (int, bool) {
	i := slices.IndexFunc(headers, func(h header) bool { return h.Records == shard.Records && h.Digest == shard.Digest })
	return i + 1, i >= 0
}

// copySegments extends a shard with those segments of another that have the given
// headers, from the first one named.
func (s *Store) copySegments(ctx context.Context, to *shardState, other *Store, from shardState,
	headers []header, first int,
) error {
	for i := first; i < len(headers); i++ {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		var values []keyValue
		err := other.file.View(func(tx *bolt.Tx) (err error) {
			values, err = segment{tx.Bucket(dataBucket).Bucket(numberKey(from.ID)), i, &from}.values()
			return err
		})
		if err == nil {
			err = s.extend(to, false, &headers[i], values)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
