package boltfile

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"
)

var versionKey = []byte("version")

// ResultsFormat returns the format of a store that keeps results by key in one
// bucket. Its version is in a bucket named for the kind of store.
func ResultsFormat(kind, version string, bucket []byte) Format {
	foreign := fmt.Errorf("it is some other kind of file than a store of %s", kind)
	return Format{
		Foreign: foreign,
		Check: func(tx *bolt.Tx) error {
			meta := tx.Bucket([]byte(kind))
			if meta == nil {
				return foreign
			}
			if found := string(meta.Get(versionKey)); found != version {
				return fmt.Errorf("it has version %.20s, and this release reads version %s", found, version)
			}
			return nil
		},
		Init: func(tx *bolt.Tx) error {
			if _, err := tx.CreateBucket(bucket); err != nil {
				return err
			}
			meta, err := tx.CreateBucket([]byte(kind))
			if err != nil {
				return err
			}
			return meta.Put(versionKey, []byte(version))
		},
	}
}

const commitInterval = 250 * time.Millisecond

// A Batch takes results from many workers as they finish, and commits them four
// times a second. So a slow result keeps no others from the disk, and quick ones
// do not each wait for it.
type Batch struct {
	file    *File
	bucket  []byte
	mu      sync.Mutex
	pending []keyValue
}

type keyValue struct{ key, value []byte }

// Keeping yields the results of a job that keeps them in a bucket as they finish. A
// failure to commit ends the job's context, and the sequence with an error, which may
// come after the last result.
func Keeping[T any](ctx context.Context, f *File, bucket []byte,
	job func(context.Context, *Batch) iter.Seq2[T, error],
) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		ctx, fail := context.WithCancelCause(ctx)
		defer fail(nil)
		b := &Batch{file: f, bucket: bucket}
		stop, committed := make(chan struct{}), make(chan error, 1)
		go func() { committed <- b.keepCommitting(stop, fail) }()
		finish := sync.OnceValue(func() error {
			close(stop)
			return <-committed
		})
		defer func() { _ = finish() }() // if the consumer has left, there is no one to tell

		var err error
		var result, none T
		for result, err = range job(ctx, b) {
			if err != nil {
				break
			}
			if !yield(result, nil) {
				return
			}
		}
		if last := finish(); last != nil && !errors.Is(err, last) {
			err = errors.Join(err, last)
		}
		if err != nil {
			yield(none, err)
		}
	}
}

// Put keeps both slices until the next commit.
func (b *Batch) Put(key, value []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pending = append(b.pending, keyValue{key, value})
}

// Get calls use on the committed value of a key, if it has one. The value is valid
// only during the call.
func (b *Batch) Get(key []byte, use func(value []byte) error) error {
	return b.file.View(func(tx *bolt.Tx) error {
		if value := tx.Bucket(b.bucket).Get(key); value != nil {
			return use(value)
		}
		return nil
	})
}

func (b *Batch) keepCommitting(stop <-chan struct{}, fail func(error)) error {
	for {
		select {
		case <-stop:
			return b.commit()
		case <-time.After(commitInterval):
		}
		if err := b.commit(); err != nil {
			fail(err)
			return err
		}
	}
}

func (b *Batch) commit() error {
	b.mu.Lock()
	entries := b.pending
	b.pending = nil
	b.mu.Unlock()
	if len(entries) == 0 {
		return nil
	}
	return b.file.Update(func(tx *bolt.Tx) error {
		results := tx.Bucket(b.bucket)
		for _, e := range entries {
			if err := results.Put(e.key, e.value); err != nil {
				return err
			}
		}
		return nil
	})
}
