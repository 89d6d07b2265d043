package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	bolt "go.etcd.io/bbolt"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/normalform"
)

// Shard is one list that a store has counted, wholly or in part.
type Shard struct {
	// ID numbers the shards of one store, from 1.
	ID int `json:"id"`
	// Name is the name under which it was first added, and may be empty.
	Name string `json:"name"`
	// Filter describes the filter it was counted with, such as "h11=3-10".
	Filter string `json:"filter"`
	// Records is the number read, and Polytopes that of those the filter kept,
	// repeats included.
	Records   int64 `json:"records"`
	Polytopes int64 `json:"polytopes"`
	// Complete reports whether the end of the list was reached.
	Complete bool `json:"complete"`
	// Unchecked marks a shard of version 1, which did not keep its polytopes' IDs.
	// [Store.Add] supplies them when it is given the shard's list again.
	Unchecked bool `json:"-"`
}

// String returns the shard's number and name.
func (s Shard) String() string {
	if s.Name == "" {
		return fmt.Sprintf("shard %d", s.ID)
	}
	return fmt.Sprintf("shard %d (%s)", s.ID, s.Name)
}

type shardState struct {
	Shard
	Segments int `json:"segments"`
	// Identified is how many segments, from the first on, have their IDs.
	Identified int `json:"identified"`
	// First is the mark of the first record, and Digest stands for all that
	// were read, in their order and on their lines.
	First  mark `json:"first"`
	Digest mark `json:"digest"`
}

// growsWith reports whether a longer list of the given name is the shard's own.
func (s *shardState) growsWith(name string) bool { return s.Name == name || !s.Complete }

// A mark is the start of the SHA-256 of a record's side and points.
type mark [16]byte

type hasher struct{ buffer []byte }

func (h *hasher) mark(r polyio.Record) mark {
	b := appendNumbers(h.buffer[:0], int64(r.Side), int64(len(r.Points)))
	for _, p := range r.Points {
		for _, x := range p {
			b = binary.AppendVarint(b, x)
		}
	}
	h.buffer = b
	sum := sha256.Sum256(b)
	return mark(sum[:])
}

// chain returns the digest of a list after one more record.
func (h *hasher) chain(digest, record mark, line int) mark {
	h.buffer = appendNumbers(append(append(h.buffer[:0], digest[:]...), record[:]...), int64(line))
	sum := sha256.Sum256(h.buffer)
	return mark(sum[:])
}

func describeFilter(f lattice.Filter) string {
	var parts []string
	for name, r := range map[string]lattice.Range{"h11": f.H11, "h21": f.H21, "h31": f.H31, "vertices": f.Vertices} {
		if text, _ := r.MarshalText(); len(text) > 0 { // cannot fail
			parts = append(parts, name+"="+string(text))
		}
	}
	if f.Favourable != nil {
		parts = append(parts, fmt.Sprintf("favourable=%t", *f.Favourable))
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

func readShards(tx *bolt.Tx) ([]shardState, error) {
	var shards []shardState
	err := tx.Bucket(shardsBucket).ForEach(func(_, value []byte) error {
		shard, err := unsealJSON[shardState](value)
		shard.Unchecked = shard.Identified < shard.Segments
		shards = append(shards, shard)
		return err
	})
	return shards, err
}

func (s *Store) states() (shards []shardState, err error) {
	err = s.file.View(func(tx *bolt.Tx) (err error) {
		shards, err = readShards(tx)
		return err
	})
	return shards, err
}

// Shards lists the shards in the order in which they were added.
func (s *Store) Shards() ([]Shard, error) {
	states, err := s.states()
	if err != nil {
		return nil, err
	}
	shards := make([]Shard, len(states))
	for i, state := range states {
		shards[i] = state.Shard
	}
	return shards, nil
}

// Remove takes a shard out of the census, as if it had never been added: a polytope
// that another shard holds too still counts. Its space in the file is used again.
func (s *Store) Remove(id int) error {
	return s.file.Update(func(tx *bolt.Tx) error {
		shards, err := readShards(tx)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(shards, func(s shardState) bool { return s.ID == id })
		if i < 0 {
			return fmt.Errorf("there is no shard %d", id)
		}
		for _, segment := range segmentsOf(tx, shards[i]) {
			if err := segment.forgetMarks(); err != nil {
				return err
			}
		}
		if err := tx.Bucket(dataBucket).DeleteBucket(numberKey(id)); err != nil {
			return err
		}
		return tx.Bucket(shardsBucket).Delete(numberKey(id))
	})
}

// change commits an edit of a shard, with the state that the edit gives it. A shard
// without an ID gets one. If the commit fails, shard is left as it was.
func (s *Store) change(shard *shardState, edit func(changed *shardState, data *bolt.Bucket) error) error {
	changed := *shard
	err := s.file.Update(func(tx *bolt.Tx) error {
		if changed.ID == 0 {
			id, err := tx.Bucket(shardsBucket).NextSequence()
			if err != nil {
				return err
			}
			changed.ID = int(id)
		}
		data, err := tx.Bucket(dataBucket).CreateBucketIfNotExists(numberKey(changed.ID))
		if err != nil {
			return err
		}
		data.FillPercent = 1 // a value never grows
		if err := edit(&changed, data); err != nil {
			return err
		}
		return cmp.Or(setVersion(tx), tx.Bucket(shardsBucket).Put(numberKey(changed.ID), sealJSON(changed)))
	})
	if err == nil {
		changed.Unchecked = changed.Identified < changed.Segments
		*shard = changed
	}
	return err
}

// finish marks a shard as complete.
func (s *Store) finish(shard *shardState) error {
	if shard.Complete {
		return nil
	}
	return s.change(shard, func(changed *shardState, _ *bolt.Bucket) error {
		changed.Complete = true
		return nil
	})
}

// extend commits a segment at the end of a shard.
func (s *Store) extend(shard *shardState, complete bool, h *header, values []keyValue) error {
	return s.change(shard, func(changed *shardState, data *bolt.Bucket) error {
		added := segment{data, changed.Segments, changed}
		for _, kv := range values {
			if err := data.Put(append(numberKey(added.number), kv.key...), kv.value); err != nil {
				return err
			}
		}
		if changed.Identified == added.number && data.Get(added.key(idsKind)) != nil {
			changed.Identified++
		}
		changed.Segments++
		changed.Polytopes += h.Polytopes
		changed.Records, changed.Digest, changed.Complete = h.Records, h.Digest, complete
		return added.rememberMarks(h)
	})
}

func (s *Store) headers(shard shardState) (headers []header, err error) {
	err = s.file.View(func(tx *bolt.Tx) error {
		for _, segment := range segmentsOf(tx, shard) {
			h, err := segment.header()
			if err != nil {
				return err
			}
			h.ByH11, h.BySide = nil, nil // most of its memory, and copied with the values
			headers = append(headers, h)
		}
		return nil
	})
	return headers, err
}

// dim returns the dimension of the store's polytopes, or 0 if it has none.
func (s *Store) dim() (dim int, err error) {
	err = s.file.View(func(tx *bolt.Tx) error {
		segments, err := allSegments(tx)
		for i := 0; i < len(segments) && dim == 0 && err == nil; i++ {
			dim, err = segments[i].dim()
		}
		return err
	})
	return dim, err
}

func (s segment) dim() (int, error) {
	r, found, err := s.runFrom(nil, nil)
	if !found {
		return 0, err
	}
	form, err := normalform.ParseKey(string(r.key))
	return form.Dim() + 1, err
}
