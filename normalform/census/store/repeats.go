package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"math/bits"
	"slices"

	bolt "go.etcd.io/bbolt"

	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/internal/boltfile"
	"github.com/facetwork/facetwork/normalform/census"
)

// A numberedID is a polytope's ID, and then its number in its segment.
type numberedID [len(census.ID{}) + 4]byte

const idBytes = len(numberedID{})

func numberID(id census.ID, number int64) (n numberedID) {
	copy(n[:], id[:])
	binary.BigEndian.PutUint32(n[len(id):], uint32(number))
	return n
}

func (n *numberedID) id() census.ID { return census.ID(n[:]) }

func (n *numberedID) number() int { return int(binary.BigEndian.Uint32(n[len(census.ID{}):])) }

// sealIDs sorts the IDs, and returns them as a segment's value.
func sealIDs(ids []numberedID) []byte {
	slices.SortFunc(ids, func(a, b numberedID) int { return bytes.Compare(a[:], b[:]) })
	value := make([]byte, 0, (len(ids)+1)*idBytes)
	for i := range ids {
		value = append(value, ids[i][:]...)
	}
	return boltfile.Seal(value)
}

// counted is a segment as a query sees it.
type counted struct {
	segment
	polytopes, blocks int
	// repeats holds the numbers of the polytopes that came before, in this segment or
	// an earlier one. It is nil if there are none.
	repeats bitset.Set
}

func allWithRepeats(ctx context.Context, tx *bolt.Tx) ([]counted, error) {
	segments, err := allSegments(tx)
	if err != nil {
		return nil, err
	}
	return withRepeats(ctx, segments)
}

// idsPerRange is about how many IDs are compared at once, so that they stay in cache.
const idsPerRange = 1 << 14

// withRepeats finds the repeats among segments. IDs are uniform and each segment's
// are sorted, so it takes them a range at a time, in linear time and little memory.
func withRepeats(ctx context.Context, segments []segment) ([]counted, error) {
	all := make([]counted, len(segments))
	unread := make([][]byte, len(segments))
	total := 0
	for i, s := range segments {
		h, err := s.header()
		if err == nil && s.hasIDs() {
			unread[i], err = boltfile.Unseal(s.data.Get(s.key(idsKind)))
		}
		if err != nil {
			return nil, err
		}
		all[i] = counted{segment: s, polytopes: int(h.Polytopes), blocks: h.Blocks}
		total += len(unread[i]) / idBytes
	}
	rangeBits := bits.Len(uint(total / idsPerRange))
	seen := make(map[census.ID]struct{}, min(total, idsPerRange))
	for prefix := range uint64(1) << rangeBits {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		clear(seen)
		for i, ids := range unread {
			for ; len(ids) > 0 && binary.BigEndian.Uint64(ids)>>(64-rangeBits) == prefix; ids = ids[idBytes:] {
				polytope, before := (*numberedID)(ids), len(seen)
				seen[polytope.id()] = struct{}{}
				if len(seen) == before {
					all[i].addRepeat(polytope.number())
				}
			}
			unread[i] = ids
		}
	}
	return all, nil
}

func (s *counted) addRepeat(polytope int) {
	if s.repeats == nil {
		s.repeats = bitset.New(s.polytopes)
	}
	s.repeats.Add(polytope)
}

// fresh notes the segments that one call adds: for each shard, the first of them.
type fresh map[int]int

func (f fresh) note(shard, segment int) {
	if _, ok := f[shard]; !ok {
		f[shard] = segment
	}
}

func (f fresh) has(s segment) bool {
	first, ok := f[s.shard.ID]
	return ok && s.number >= first
}

// gain returns the number of polytopes that only the fresh segments hold, and how
// many of those may still be repeats of an unchecked shard's.
func (s *Store) gain(added fresh) (polytopes, undecided int64, err error) {
	if len(added) == 0 {
		return 0, 0, nil
	}
	err = s.file.View(func(tx *bolt.Tx) error {
		segments, err := allSegments(tx)
		if err != nil {
			return err
		}
		old := slices.DeleteFunc(slices.Clone(segments), added.has)
		young := slices.DeleteFunc(segments, func(s segment) bool { return !added.has(s) })
		// The work is committed, so its account is given after a stop too.
		all, err := withRepeats(context.Background(), slices.Concat(old, young))
		if err != nil {
			return err
		}
		lookalikes, err := countLookalikes(context.Background(), all)
		for i := len(old); i < len(all) && err == nil; i++ {
			polytopes += int64(all[i].polytopes - all[i].repeats.Len())
			undecided += lookalikes[i]
		}
		return err
	})
	return polytopes, undecided, err
}
