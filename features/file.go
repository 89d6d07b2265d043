package features

import (
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/facetwork/facetwork/internal/outfile"
)

// The version covers the columns and what they mean, the choice of the seed
// triangulation included.
const (
	signature = "# facetwork labelled facets, version "
	version   = "1"
)

// Write writes samples as a gzipped CSV table under a line with its version.
// The same samples always give the same table. docs/formats.md describes it.
func Write(w io.Writer, samples []Sample) error {
	z, err := gzip.NewWriterLevel(w, gzip.BestCompression)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(z, signature+version+"\n"+strings.Join(columns, ",")+"\n"); err != nil {
		return err
	}
	var line []byte
	for i, s := range samples {
		if line, err = s.AppendText(line[:0]); err != nil {
			return fmt.Errorf("sample %d: %w", i, err)
		}
		if _, err := z.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return z.Close()
}

// WriteFile is [Write] to a named file, which it replaces whole or not at all.
func WriteFile(path string, samples []Sample) error {
	return outfile.Write(path, func(w io.Writer) error { return Write(w, samples) })
}
