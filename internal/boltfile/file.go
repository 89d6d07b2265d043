package boltfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/facetwork/facetwork/internal/outfile"
)

var (
	// ErrInUse is for a store that another process has open, unless both only read.
	ErrInUse = errors.New("the store is in use by another process")
	// ErrDamaged is for a store that is cut off or altered.
	ErrDamaged = errors.New("the store is damaged")

	// errBlank is for what a process leaves that is killed while it makes a store.
	errBlank = errors.New("the store holds nothing yet")
)

// lockWait lets a process that has just been killed give up its lock.
const lockWait = 500 * time.Millisecond

// A Format is one kind of store.
type Format struct {
	// Foreign is the error for a file that is no bbolt database.
	Foreign error
	// Check refuses a database of another kind or version.
	Check func(*bolt.Tx) error
	// Init fills a new database.
	Init func(*bolt.Tx) error
}

// A File is an open store. Its errors start with its path.
type File struct {
	DB   *bolt.DB
	Path string
}

// Open opens a store for writing, and makes it if the file is missing or empty. Any
// other kind of file is left as it is.
func (format Format) Open(path string) (*File, error) {
	target, err := outfile.Resolve(path)
	if err != nil {
		return nil, err
	}
	fresh := isEmpty(path)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		fresh = true
	}
	if !fresh { // opening to write would follow pointers into a file that may be cut off
		f, err := format.OpenReadOnly(path)
		if err == nil {
			err = f.Close()
		}
		if err != nil && !errors.Is(err, errBlank) {
			return nil, err
		}
	}
	f, err := format.open(path, false)
	if _, io := errors.AsType[*fs.PathError](err); fresh && (io || errors.Is(err, outfile.ErrNoLocks)) {
		_ = os.Remove(target) // half of a header, on a full disk, could never be opened
	}
	return f, err
}

// OpenReadOnly opens a store for queries. Several processes may do so at once.
func (format Format) OpenReadOnly(path string) (*File, error) {
	if isEmpty(path) {
		return nil, fmt.Errorf("%s: %w", path, errBlank)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: %w", path, format.Foreign)
	}
	return format.open(path, true)
}

func isEmpty(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() == 0
}

func (format Format) open(path string, readOnly bool) (*File, error) {
	f := &File{Path: path}
	err := Guard(func() (err error) {
		f.DB, err = bolt.Open(path, 0o666, &bolt.Options{ReadOnly: readOnly, Timeout: lockWait})
		return err
	})
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		err = ErrInUse
	case errors.Is(err, bolterrors.ErrInvalid):
		err = format.Foreign
	case errors.Is(err, bolterrors.ErrChecksum):
		err = ErrDamaged
	}
	if err != nil {
		return nil, f.Named(outfile.ExplainLock(err))
	}
	err = f.View(format.check)
	if errors.Is(err, errBlank) && !readOnly {
		err = f.Update(format.Init)
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func (format Format) check(tx *bolt.Tx) error {
	info, err := os.Stat(tx.DB().Path())
	if err != nil {
		return err
	}
	if info.Size() < tx.Size() {
		return fmt.Errorf("%w: it is cut off after %d of %d bytes", ErrDamaged, info.Size(), tx.Size())
	}
	if first, _ := tx.Cursor().First(); first == nil {
		return errBlank
	}
	return format.Check(tx)
}

// Close releases the file.
func (f *File) Close() error { return f.Named(f.DB.Close()) }

// View runs a transaction that only reads.
func (f *File) View(read func(*bolt.Tx) error) error {
	return f.Named(Guard(func() error { return f.DB.View(read) }))
}

// Update runs a transaction that writes. It is on disk whole, or not at all.
func (f *File) Update(write func(*bolt.Tx) error) error {
	return f.Named(Guard(func() error { return f.DB.Update(write) }))
}

// Named puts the store's path on an error that has none.
func (f *File) Named(err error) error {
	if _, has := errors.AsType[*fs.PathError](err); has || err == nil {
		return err
	}
	return fmt.Errorf("%s: %w", f.Path, err)
}

// Guard turns into an error the panic or memory fault with which bbolt meets a
// damaged page.
func Guard(do func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", ErrDamaged, cause)
		}
	}()
	return do()
}
