package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/facetwork/facetwork/internal/outfile"
)

// Uses names files, besides [App.Args], that the run reads or keeps its state in.
// [App.NewFile] then refuses them. An empty name is passed over.
func (a *App) Uses(paths ...string) { a.used = append(a.used, paths...) }

// A File is where a run puts a result. A nil File stands for a flag that was not
// given, and writes nothing.
type File struct {
	app  *App
	path string
	// written says that the file holds a result of this run.
	written bool
	// beside is where this run's result is if it could not replace the file's.
	beside string
}

// NewFile returns the file that a flag names: nil for "", and standard output for
// "-". It is called before the work, and refuses a file that cannot be written,
// that the run uses, or that another flag has named.
func (a *App) NewFile(flag, path string) (*File, error) {
	if path == "" {
		return nil, nil
	}
	f := &File{app: a, path: path}
	if f.IsStream() {
		return f, nil
	}
	for _, names := range [][]string{a.Args, a.used} {
		for _, name := range names {
			if name == "-" && outfile.IsOpenAs(path, os.Stdin) || name != "" && outfile.Same(path, name) {
				return nil, UsageError(fmt.Sprintf("%s %s would overwrite a file that this run uses", flag, path))
			}
		}
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, UsageError(fmt.Sprintf("%s %s is a directory", flag, path))
	}
	if a.Builtin && outfile.HoldsData(path) {
		return nil, UsageError(fmt.Sprintf("%s %s would be overwritten with the built-in case: no input is named", flag, path))
	}
	a.Uses(path)
	a.files = append(a.files, f)
	return f, outfile.Check(path)
}

// Name returns where the run's result is: in the file, or beside it.
func (f *File) Name() string { return cmp.Or(f.beside, f.path) }

// IsStream reports whether the file is standard output, a pipe or a device, where
// a second result would follow the first and not replace it.
func (f *File) IsStream() bool { return f != nil && (f.path == "-" || outfile.IsStream(f.path)) }

// IsStandardOutput reports whether the result goes where the program prints.
func (f *File) IsStandardOutput() bool {
	return f != nil && (f.path == "-" || outfile.IsOpenAs(f.path, os.Stdout))
}

// HoldsData reports whether a result would replace anything.
func (f *File) HoldsData() bool { return f != nil && f.path != "-" && outfile.HoldsData(f.path) }

// Write replaces the file with a finished result, whole or not at all. A partial
// result of the same run is then removed.
func (f *File) Write(write func(io.Writer) error) error {
	if f == nil {
		return nil
	}
	if f.IsStream() {
		return f.writeStream(write)
	}
	if err := outfile.Write(f.path, write); err != nil {
		return err
	}
	superseded := f.beside
	f.written, f.beside = true, ""
	if superseded == "" {
		return nil
	}
	return os.Remove(superseded)
}

// WritePartial keeps a result that must replace nothing but an earlier one of the
// same run. If the file holds anything else, the result goes beside it.
func (f *File) WritePartial(write func(io.Writer) error) error {
	if !f.HoldsData() || f.written {
		return f.Write(write)
	}
	return f.WriteBeside(write)
}

// WriteBeside leaves the file as it is, and keeps the result under a new name,
// which the program gives when it ends.
func (f *File) WriteBeside(write func(io.Writer) error) error {
	beside := f.beside
	if beside == "" {
		beside = outfile.Beside(f.path)
	}
	err := outfile.Write(beside, write)
	if err == nil {
		f.beside = beside
	}
	return err
}

// Save is [File.Write] if stopped is nil, and [File.WritePartial] otherwise.
func (f *File) Save(stopped error, write func(io.Writer) error) error {
	if stopped != nil {
		return f.WritePartial(write)
	}
	return f.Write(write)
}

// Continue runs job with [App.Out] going to the file. What the file holds already
// must be the start of that output, as [outfile.Continue] has it.
func (f *File) Continue(job func() error) error {
	if f == nil || f.IsStandardOutput() {
		return job()
	}
	if f.IsStream() {
		return outfile.Write(f.path, func(w io.Writer) error { return f.app.Out.divert(w, job) })
	}
	file, err := outfile.Continue(f.path)
	if err != nil {
		return err
	}
	err = f.app.Out.divert(file, job)
	if err == nil {
		err = file.Complete()
	}
	return errors.Join(err, file.Close())
}

// writeStream puts the result after what has been printed so far.
func (f *File) writeStream(write func(io.Writer) error) error {
	if f.path == "-" {
		return errors.Join(write(f.app.Out), f.app.Out.Flush())
	}
	_ = f.app.Out.Flush() // the error is kept, and seen at exit
	return outfile.Write(f.path, write)
}

func (a *App) tellOfFilesKept() {
	for _, f := range a.files {
		if f.beside != "" {
			a.Warn(fmt.Sprintf("this run's result is in %s; %s is left as it was", f.beside, f.path))
		}
	}
}

// Bytes returns the function that writes data, for the methods of [File].
func Bytes(data []byte) func(io.Writer) error { return outfile.Bytes(data) }
