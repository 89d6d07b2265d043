package cli

import (
	"errors"
	"io"
	"sync"
)

// Output is a buffered writer that is safe for concurrent use. It never splits
// a Write, so a killed program leaves whole lines.
type Output struct {
	mu     sync.Mutex
	w      io.Writer
	buf    []byte
	err    error
	before func()
}

func newOutput(w io.Writer) *Output { return &Output{w: w, before: func() {}} }

// Write implements [io.Writer].
func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.buf = append(o.buf, p...); len(o.buf) >= 1<<16 {
		o.flush()
	}
	return len(p), o.err
}

// Flush writes what is buffered, and returns the first error so far.
func (o *Output) Flush() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush()
	return o.err
}

// divert sends to w all that is written while job runs.
func (o *Output) divert(w io.Writer, job func() error) error {
	standard, _ := o.swap(w)
	err := job()
	if _, failure := o.swap(standard); !errors.Is(err, failure) {
		err = errors.Join(err, failure)
	}
	return err
}

// swap flushes the output and changes its destination. It returns the old one, with
// its first error.
func (o *Output) swap(w io.Writer) (io.Writer, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush()
	old, err := o.w, o.err
	o.w, o.err = w, nil
	return old, err
}

func (o *Output) flush() {
	if len(o.buf) > 0 && o.err == nil {
		o.before()
		_, o.err = o.w.Write(o.buf)
	}
	o.buf = o.buf[:0]
}
