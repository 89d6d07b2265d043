package cli

import (
	"errors"
	"io"
	"os"
	"sync"

	"golang.org/x/term"

	"github.com/facetwork/facetwork/lattice/polyio/files"
)

// Output is a buffered writer that is safe for concurrent use. It never splits
// a Write, so a killed program leaves whole lines.
type Output struct {
	mu  sync.Mutex
	w   io.Writer
	buf []byte
	err error
	// progress is cleared before each write, since both may share a terminal.
	progress *progress
}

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

// Continue runs job with the output going to a file, if there is one. What that holds
// already must be the start of the output.
func (o *Output) Continue(file *files.File, job func() error) error {
	if file == nil || file.IsStandardOutput() {
		return job()
	}
	return file.Continue(func(w io.Writer) error {
		standard, _ := o.swap(w)
		err := job()
		if _, failure := o.swap(standard); !errors.Is(err, failure) {
			err = errors.Join(err, failure)
		}
		return err
	})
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
		if o.w == os.Stdout && term.IsTerminal(int(os.Stdout.Fd())) {
			o.progress.clear()
		}
		_, o.err = o.w.Write(o.buf)
	}
	o.buf = o.buf[:0]
}
