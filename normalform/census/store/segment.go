package store

import (
	"bytes"
	"fmt"

	bolt "go.etcd.io/bbolt"

	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/internal/boltfile"
	"github.com/facetwork/facetwork/lattice"
)

// A segment is what one commit wrote. Its keys are its number, one of these bytes,
// and for a block the key of its last form, cut to maxKeyPrefix, and its number.
// Every value is sealed.
const (
	// A block lists facets in the order of their keys. Each is these varints and
	// counted strings: the length of the start that its key shares with the one
	// before, the rest of the key, first h11, count, polytopes, and postings.
	// A posting is twice the gap from the last polytope that has the facet, plus
	// 1 if a multiplicity follows.
	blockKind  = 'f'
	headerKind = 'h'
	// The IDs are, in increasing order, each polytope's [census.ID] and its number
	// in the segment. Segments of version 1 have none.
	idsKind = 'i'
	// The places are, for each polytope, the gap from the last one's line, and
	// twice its h11 plus its side.
	placesKind = 'p'

	maxKeyPrefix = 256
)

type header struct {
	// Records and Digest are the shard's at the end of the segment.
	Records int64 `json:"records"`
	Digest  mark  `json:"digest"`

	Polytopes int64                  `json:"polytopes"`
	Blocks    int                    `json:"blocks"`
	ByH11     map[int]int64          `json:"by_h11"`
	BySide    map[lattice.Side]int64 `json:"by_side"`
	// Marks holds, one after another, the marks that version 1 remembered: those of
	// a shard's first 256 polytopes, and of one in 256 of the rest.
	Marks []byte `json:"marks,omitempty"`
}

// keyValue is a value of a segment, under its key less the segment's number.
type keyValue struct{ key, value []byte }

type segment struct {
	data   *bolt.Bucket
	number int
	shard  *shardState
}

func segmentsOf(tx *bolt.Tx, shard shardState) []segment {
	data := tx.Bucket(dataBucket).Bucket(numberKey(shard.ID))
	segments := make([]segment, shard.Segments)
	for i := range segments {
		segments[i] = segment{data, i, &shard}
	}
	return segments
}

// allSegments returns the segments of all shards, in order.
func allSegments(tx *bolt.Tx) (segments []segment, err error) {
	shards, err := readShards(tx)
	for _, shard := range shards {
		segments = append(segments, segmentsOf(tx, shard)...)
	}
	return segments, err
}

func (s segment) hasIDs() bool { return s.number < s.shard.Identified }

func (s segment) key(kind byte) []byte { return append(numberKey(s.number), kind) }

func (s segment) header() (header, error) { return unsealJSON[header](s.data.Get(s.key(headerKind))) }

// A place is where a polytope is written, and what it was taken for.
type place struct {
	line, h11 int
	side      lattice.Side
}

// places returns the place of each polytope.
func (s segment) places() (places []place, err error) {
	var rest varints
	rest, err = boltfile.Unseal(s.data.Get(s.key(placesKind)))
	for line := 0; len(rest) > 0; {
		line += int(rest.next())
		tag := int(rest.next())
		places = append(places, place{line, tag / 2, lattice.Side(tag % 2)})
	}
	return places, err
}

// values returns a checked copy of all that the segment holds.
func (s segment) values() ([]keyValue, error) {
	var values []keyValue
	prefix, c := numberKey(s.number), s.data.Cursor()
	for key, value := c.Seek(prefix); bytes.HasPrefix(key, prefix); key, value = c.Next() {
		if _, err := boltfile.Unseal(value); err != nil {
			return nil, err
		}
		values = append(values, keyValue{bytes.Clone(key[len(prefix):]), bytes.Clone(value)})
	}
	return values, nil
}

// run reads the facets of a segment in order. It holds no copy of a block, so a
// query can keep one open on every segment.
type run struct {
	cursor *bolt.Cursor
	prefix []byte
	block  varints
	blocks int // how many were read
	// repeats are the polytopes that the counts leave out.
	repeats bitset.Set

	key                        []byte
	firstH11, count, polytopes int64
	postings                   varints
}

// runFrom returns a run that stands at the first facet whose key is at least from,
// and whether there is one.
func (s segment) runFrom(from []byte, repeats bitset.Set) (*run, bool, error) {
	r := &run{cursor: s.data.Cursor(), prefix: s.key(blockKind), repeats: repeats}
	more, err := r.load(r.cursor.Seek(append(s.key(blockKind), from[:min(len(from), maxKeyPrefix)]...)))
	for more && bytes.Compare(r.key, from) < 0 {
		more, err = r.next()
	}
	return r, more, err
}

func (r *run) load(key, sealed []byte) (more bool, err error) {
	if !bytes.HasPrefix(key, r.prefix) {
		return false, nil
	}
	if r.block, err = boltfile.Unseal(sealed); err != nil {
		return false, err
	}
	r.blocks++
	return r.next()
}

func (r *run) next() (more bool, err error) {
	if len(r.block) == 0 {
		return r.load(r.cursor.Next())
	}
	shared := r.block.next()
	r.key = append(r.key[:shared], r.block.bytes()...)
	r.firstH11, r.count, r.polytopes = r.block.next(), r.block.next(), r.block.next()
	r.postings = r.block.bytes()
	// The first h11 stands, since a repeat has the h11 of the polytope that it repeats.
	if r.repeats != nil {
		r.count, r.polytopes = 0, 0
		for _, multiplicity := range r.holders {
			r.count += multiplicity
			r.polytopes++
		}
	}
	return true, nil
}

// holders yields the number of each polytope that has the run's facet and is no
// repeat, with the facet's multiplicity in it.
func (r *run) holders(yield func(polytope int, multiplicity int64) bool) {
	polytope := 0
	for rest := r.postings; len(rest) > 0; {
		posting, multiplicity := rest.next(), int64(1)
		if posting%2 == 1 {
			multiplicity = rest.next()
		}
		polytope += int(posting / 2)
		repeat := r.repeats != nil && r.repeats.Has(polytope)
		if !repeat && !yield(polytope, multiplicity) {
			return
		}
	}
}

var errBlocks = fmt.Errorf("%w: a block of facets is missing", ErrDamaged)
