package outfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
)

// ErrOtherOutput means that a file holds something else than the start of what is
// being written to it.
var ErrOtherOutput = errors.New("the file holds other output than this run's, and is left as it is")

// A Continuation is a file that a run writes from its start, although an earlier
// run may have written part of it.
type Continuation struct {
	file *os.File
	// held is the file's size when it was opened, and done the bytes matched or added.
	held, done int64
	lines      int
}

// Continue opens or creates an ordinary file. What is written is compared with
// what the file holds, and the rest is added. No byte is ever changed, so a killed
// run leaves the start of its output, and a different run leaves the file alone.
func Continue(path string) (*Continuation, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, failure(path, err)
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Continuation{file: file, held: info.Size()}, nil
}

// Write implements [io.Writer]. It gives [ErrOtherOutput] at the first difference.
func (c *Continuation) Write(p []byte) (int, error) {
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

// Complete is for the end of the output. It gives [ErrOtherOutput] if the file goes on.
func (c *Continuation) Complete() error {
	if c.done < c.held {
		return c.differs()
	}
	return nil
}

func (c *Continuation) differs() error {
	return fmt.Errorf("%s:%d: %w", c.file.Name(), c.lines+1, ErrOtherOutput)
}

// Close syncs the file and closes it.
func (c *Continuation) Close() error { return cmp.Or(c.file.Sync(), c.file.Close()) }
