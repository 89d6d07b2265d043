package cli

import (
	"context"
	"io"
	"os"
	"slices"

	"github.com/facetwork/facetwork/lattice/polyio/files"
)

// Uses names files, besides [App.Args], that the run reads or keeps its state in.
// [App.NewFile] then refuses them. An empty name is passed over.
func (a *App) Uses(paths ...string) { a.used = append(a.used, paths...) }

// NewFile returns the file that a flag names: nil for "", and standard output for
// "-". It is called before the work, and refuses a file that cannot be written,
// that the run uses, or that another flag has named.
func (a *App) NewFile(flag, path string) (*files.File, error) {
	if path == "" {
		return nil, nil
	}
	f := &files.File{Path: path, Stdout: a.Out}
	if slices.ContainsFunc(slices.Concat(a.Args, a.used), f.Overwrites) {
		return nil, Usagef("%s %s would overwrite a file that this run uses", flag, path)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() && path != "-" {
		return nil, Usagef("%s %s is a directory", flag, path)
	}
	if a.Builtin && f.HoldsData() {
		return nil, Usagef("%s %s would be overwritten with the built-in case: no input is named", flag, path)
	}
	if !f.IsStream() {
		a.Uses(path)
	}
	a.files = append(a.files, f)
	return f, f.Check()
}

// Read calls read with the content of a file, or of standard input for "-", and the
// name by which errors should call it.
func Read[T any](name string, read func(r io.Reader, name string) (T, error)) (none T, _ error) {
	if name == "-" {
		return read(os.Stdin, "stdin")
	}
	file, err := os.Open(name)
	if err != nil {
		return none, err
	}
	defer func() { _ = file.Close() }() // it was only read
	return read(file, name)
}

// ReadContext is [Read] with a reader that takes a context.
func ReadContext[T any](ctx context.Context, name string, read func(context.Context, io.Reader, string) (T, error),
) (T, error) {
	return Read(name, func(r io.Reader, name string) (T, error) { return read(ctx, r, name) })
}
