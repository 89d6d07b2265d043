package labelstore

import (
	"go.etcd.io/bbolt"

	"github.com/facetwork/facetwork/internal/boltfile"
)

var (
	// ErrInUse is returned by [Open] for a store that is open elsewhere.
	ErrInUse = boltfile.ErrInUse
	// ErrDamaged is returned for a store whose contents have been altered.
	ErrDamaged = boltfile.ErrDamaged
)

var (
	labelsBucket = []byte("labels")
	format       = boltfile.ResultsFormat("facetwork labels", "1", labelsBucket)
)

// Store is an open file of labels. It is safe for concurrent use.
type Store struct {
	file *boltfile.File
}

// Open opens the store at path, making it if the file is missing or empty. Any
// other kind of file is refused and left as it is.
func Open(path string) (*Store, error) {
	file, err := format.Open(path)
	if err != nil {
		return nil, err
	}
	return &Store{file}, nil
}

// Close releases the store.
func (s *Store) Close() error { return s.file.Close() }

// Len returns the number of facets in the store.
func (s *Store) Len() (n int, err error) {
	err = s.file.View(func(tx *bbolt.Tx) error {
		n = tx.Bucket(labelsBucket).Stats().KeyN
		return nil
	})
	return n, err
}
