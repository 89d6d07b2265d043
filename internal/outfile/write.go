package outfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Write replaces the file at path with what write produces. If anything fails, or
// the process is killed, the file is as it was.
func Write(path string, write func(io.Writer) error) error {
	if IsStream(path) {
		return writeStream(path, write)
	}
	d, err := newDraft(path)
	if err != nil {
		return Failure(path, err)
	}
	if err := buffered(d.File, write); err != nil {
		d.discard()
		return d.explain(err)
	}
	if err := d.commit(); err != nil {
		d.discard()
		return Failure(path, err)
	}
	return nil
}

// WriteBytes is [Write] for content that is at hand.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Check returns the error that [Write] would give before its first byte, so that
// a long job can fail at its start. It changes nothing.
func Check(path string) error {
	if IsStream(path) {
		return nil
	}
	d, err := newDraft(path)
	if err != nil {
		return Failure(path, err)
	}
	d.discard()
	return nil
}

// A draft is the next content of a file, under another name.
type draft struct {
	*os.File
	// path is the file as the user named it, and target where its links lead.
	path, target string
}

// maxStem leaves room for a draft's suffix within the usual 255 bytes of a name.
const maxStem = 200

func newDraft(path string) (*draft, error) {
	target, err := Resolve(path)
	if err != nil {
		return nil, err
	}
	old, err := writable(target)
	if err != nil {
		return nil, err
	}
	dir, stem := filepath.Split(target)
	if len(stem) > maxStem {
		stem = "draft"
	}
	name := fmt.Sprintf("%s%s.%08X.tmp", dir, stem, rand.Uint32())
	permissions := fs.FileMode(0o666)
	if old != nil {
		permissions = old.Mode().Perm()
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return nil, err
	}
	if old != nil {
		// This restores the bits that the umask took. Some file systems have none to set.
		_ = file.Chmod(permissions)
	}
	return &draft{file, path, target}, nil
}

// writable describes the file to be replaced, or returns nil if there is none.
// A rename would replace a read-only file too, which its owner does not want.
func writable(path string) (fs.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	return info, cmp.Or(err, file.Close())
}

func (d *draft) commit() error {
	if err := cmp.Or(d.Sync(), d.Close()); err != nil {
		return err
	}
	if err := os.Rename(d.Name(), d.target); err != nil {
		return err
	}
	// The new name survives a power cut once its directory is synced, where a system allows that.
	if dir, err := os.Open(filepath.Dir(d.target)); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
	return nil
}

func (d *draft) discard() { _, _ = d.Close(), os.Remove(d.Name()) }

// explain puts the user's name on an error of the draft, and leaves others as they are.
func (d *draft) explain(err error) error {
	if own, ok := errors.AsType[*fs.PathError](err); ok && own.Path == d.Name() {
		return Failure(d.path, own)
	}
	return err
}

// Failure words the error of writing a file.
func Failure(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

func writeStream(path string, write func(io.Writer) error) error {
	if file := standardStream(path); file != nil {
		return write(file)
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return Failure(path, err)
	}
	return cmp.Or(write(file), file.Close())
}

func buffered(file *os.File, write func(io.Writer) error) error {
	w := bufio.NewWriterSize(file, 1<<16)
	if err := write(w); err != nil {
		return err
	}
	return w.Flush()
}
