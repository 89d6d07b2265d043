package store

import (
	"errors"
	"fmt"
	"strings"

	bolt "go.etcd.io/bbolt"

	"github.com/facetwork/facetwork/internal/boltfile"
)

// Causes that callers may want to tell apart with errors.Is.
var (
	// ErrInUse is returned when another process has the store open, unless both
	// only read.
	ErrInUse = boltfile.ErrInUse
	// ErrFormat is returned for a file that is not a store this release reads.
	ErrFormat = errors.New("not a facet census store that this release can read")
	// ErrDamaged is returned for a store that is cut off or fails a checksum.
	ErrDamaged = boltfile.ErrDamaged
	// ErrChanged is returned for a list that is not the one counted before.
	ErrChanged = errors.New("the input is not the one that was counted before")
	// ErrOverlap is returned for a list that repeats an [Shard.Unchecked] shard,
	// whose polytopes cannot be left out one by one.
	ErrOverlap = errors.New("a polytope could be counted twice")
)

// The top-level buckets. Numbers in keys are 4 bytes, most significant first.
var (
	metaBucket   = []byte("meta")   // formatKey: formatName and the version
	shardsBucket = []byte("shards") // shard: its shardState
	marksBucket  = []byte("marks")  // mark: the unchecked shard that has the record
	dataBucket   = []byte("data")   // shard: a bucket of its segments

	formatKey = []byte("format")
)

// Version 2 adds the IDs to each segment. A store of version 1 is read as it is,
// and becomes one of version 2 when it is first written to.
const (
	formatName    = "facetwork census "
	formatVersion = "2"
)

var format = boltfile.Format{Foreign: ErrFormat, Check: check, Init: initialise}

// Store is an open census file. Its methods must not be called concurrently, and
// it must not be changed while one of its sequences is being ranged over.
type Store struct {
	file *boltfile.File
}

// Open opens a store for reading and writing, and creates it if there is none.
func Open(path string) (*Store, error) { return newStore(format.Open(path)) }

// OpenReadOnly opens an existing store for queries. Several processes may do so
// at once.
func OpenReadOnly(path string) (*Store, error) { return newStore(format.OpenReadOnly(path)) }

func newStore(file *boltfile.File, err error) (*Store, error) {
	if err != nil {
		return nil, err
	}
	return &Store{file}, nil
}

func check(tx *bolt.Tx) error {
	meta := tx.Bucket(metaBucket)
	if meta == nil {
		return ErrFormat
	}
	version, ours := strings.CutPrefix(string(meta.Get(formatKey)), formatName)
	if !ours {
		return ErrFormat
	}
	if version != "1" && version != formatVersion {
		return fmt.Errorf("%w: it has version %s, and this release reads up to %s", ErrFormat, version, formatVersion)
	}
	return nil
}

func initialise(tx *bolt.Tx) error {
	for _, name := range [][]byte{metaBucket, shardsBucket, marksBucket, dataBucket} {
		if _, err := tx.CreateBucket(name); err != nil {
			return err
		}
	}
	return setVersion(tx)
}

// setVersion keeps away earlier releases, which would count the repeats.
func setVersion(tx *bolt.Tx) error {
	return tx.Bucket(metaBucket).Put(formatKey, []byte(formatName+formatVersion))
}

// Close releases the file. All that was counted is on disk before it is called.
func (s *Store) Close() error { return s.file.Close() }
