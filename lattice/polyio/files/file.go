package files

import (
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/facetwork/facetwork/internal/outfile"
)

// ErrNoLocks is the cause when a store is on a file system that cannot lock it.
var ErrNoLocks = outfile.ErrNoLocks

// Write replaces the file at path with what write produces. If anything fails, or the
// process is killed, the file is as it was. A pipe or a device is written as it is.
func Write(path string, write func(io.Writer) error) error { return outfile.Write(path, write) }

// Bytes returns the function that writes data.
func Bytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Gzipped returns write, compressed if the name ends in .gz. After a failure the stream
// is left open, so that it cannot pass for a whole one.
func Gzipped(name string, write func(io.Writer) error) func(io.Writer) error {
	if !strings.HasSuffix(name, ".gz") {
		return write
	}
	return func(w io.Writer) error {
		packed := gzip.NewWriter(w)
		if err := write(packed); err != nil {
			return err
		}
		return packed.Close()
	}
}

// A File is where one run puts a result. A nil File stands for one that is not wanted:
// it holds nothing, and replacing it does nothing.
type File struct {
	// Path is "-" for standard output.
	Path string
	// Stdout, if not nil, is the program's buffer in front of standard output.
	Stdout interface {
		io.Writer
		Flush() error
	}

	// written says that the file holds a result of this run.
	written bool
	// beside is where this run's result is if it could not replace the file's.
	beside string
}

// Check returns the error that writing would give before its first byte, so that a long
// job can fail at its start. It changes nothing.
func (f *File) Check() error {
	if f.IsStream() {
		return nil
	}
	return outfile.Check(f.Path)
}

// Name returns where the run's result is: in the file, or beside it.
func (f *File) Name() string { return cmp.Or(f.beside, f.Path) }

// Overwrites reports whether a result would replace the named input, or standard input for "-".
func (f *File) Overwrites(input string) bool {
	return !f.IsStream() && (input == "-" && outfile.IsOpenAs(f.Path, os.Stdin) || input != "" && Same(f.Path, input))
}

// IsStream reports whether the file is standard output, a pipe or a device, where
// a second result would follow the first and not replace it.
func (f *File) IsStream() bool { return f != nil && (f.Path == "-" || outfile.IsStream(f.Path)) }

// IsStandardOutput reports whether the result goes where the program prints.
func (f *File) IsStandardOutput() bool {
	return f != nil && (f.Path == "-" || outfile.IsOpenAs(f.Path, os.Stdout))
}

// HoldsData reports whether a result would replace anything.
func (f *File) HoldsData() bool {
	if f == nil || f.IsStream() {
		return false
	}
	info, err := os.Stat(f.Path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// Write replaces the file with a finished result, whole or not at all. A partial
// result of the same run is then removed.
func (f *File) Write(write func(io.Writer) error) error {
	switch {
	case f == nil:
		return nil
	case f.IsStandardOutput() && f.Stdout != nil:
		return cmp.Or(write(f.Stdout), f.Stdout.Flush())
	case f.IsStandardOutput():
		return write(os.Stdout)
	}
	if err := outfile.Write(f.Path, write); err != nil {
		return err
	}
	superseded := f.beside
	f.written, f.beside = true, ""
	if superseded == "" {
		return nil
	}
	return os.Remove(superseded)
}

// WriteBeside leaves the file as it is, and keeps the result under an unused name:
// list.partial.txt for list.txt, then list.partial-2.txt, and so on.
func (f *File) WriteBeside(write func(io.Writer) error) error {
	beside := cmp.Or(f.beside, unusedName(f.Path))
	err := outfile.Write(beside, write)
	if err == nil {
		f.beside = beside
	}
	return err
}

// Save keeps a result. One that is not finished replaces nothing but an earlier one of
// the same run; if the file holds anything else, it goes beside it.
func (f *File) Save(finished bool, write func(io.Writer) error) error {
	if finished || !f.HoldsData() || f.written {
		return f.Write(write)
	}
	return f.WriteBeside(write)
}
