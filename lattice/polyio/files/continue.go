package files

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/facetwork/facetwork/internal/outfile"
)

// ErrOtherOutput means that a file holds something else than the start of what is
// being written to it.
var ErrOtherOutput = errors.New("the file holds other output than this run's, and is left as it is")

// Continue is for output that is printed over hours. What write produces is compared
// with what the file holds, and only the rest is added. No byte is ever changed, so a
// killed run leaves the start of its output, and a different run leaves the file alone.
func (f *File) Continue(write func(io.Writer) error) error {
	if f.IsStream() {
		return f.Write(write)
	}
	_, missing := os.Lstat(f.Path)
	file, err := os.OpenFile(f.Path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return outfile.Failure(f.Path, err)
	}
	c := &continuation{file: file}
	if c.held, err = file.Seek(0, io.SeekEnd); err == nil {
		err = write(c)
	}
	if err == nil && c.done < c.held {
		err = c.differs()
	}
	err = errors.Join(err, cmp.Or(file.Sync(), file.Close()))
	if err != nil && c.done == 0 && errors.Is(missing, os.ErrNotExist) {
		// An empty file would pass for a run without results.
		err = errors.Join(err, os.Remove(f.Path))
	}
	return err
}

type continuation struct {
	file *os.File
	// held is the file's size when it was opened, and done the bytes matched or added.
	held, done int64
	lines      int
}

// Write gives [ErrOtherOutput] at the first difference.
func (c *continuation) Write(p []byte) (int, error) {
	old := make([]byte, min(int64(len(p)), max(c.held-c.done, 0)))
	if _, err := c.file.ReadAt(old, c.done); err != nil {
		return 0, err
	}
	matched := 0
	for line := range bytes.Lines(old) {
		if !bytes.HasPrefix(p[matched:], line) {
			return matched, c.differs()
		}
		matched += len(line)
		c.done += int64(len(line))
		c.lines += bytes.Count(line, []byte("\n"))
	}
	added, err := c.file.WriteAt(p[matched:], c.done)
	c.done += int64(added)
	return matched + added, err
}

func (c *continuation) differs() error {
	return fmt.Errorf("%s:%d: %w", c.file.Name(), c.lines+1, ErrOtherOutput)
}
