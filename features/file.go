package features

import (
	"bufio"
	"errors"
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
// The same samples always give the same table. docs/features.md describes it.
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

// Read returns the samples of a file that [Write] made. A file that is cut off or
// altered is an error.
func Read(r io.Reader) ([]Sample, error) {
	z, err := gzip.NewReader(r)
	if err != nil {
		return nil, fmt.Errorf("labelled facets are a gzip file: %w", err)
	}
	var samples []Sample
	lines, n := bufio.NewScanner(z), 0
	lines.Buffer(nil, maxLine+2)
	for lines.Scan() && lines.Err() == nil {
		if n++; n <= 2 {
			err = checkHeading(n, lines.Text())
		} else {
			samples = append(samples, Sample{})
			err = samples[len(samples)-1].UnmarshalText(lines.Bytes())
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", n, err)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("the file is damaged or cut off after line %d: %w", n, err)
	}
	if n < 2 {
		return nil, errors.New("the file ends before its column names")
	}
	return samples, nil
}

func checkHeading(n int, line string) error {
	found, ours := strings.CutPrefix(line, signature)
	switch {
	case n == 1 && !ours:
		return errors.New("this is not a file of labelled facets")
	case n == 1 && found != version:
		return fmt.Errorf("the file has version %.20s, and this release reads version %s", found, version)
	case n == 2 && line != strings.Join(columns, ","):
		return fmt.Errorf("these are not the columns of version %s", version)
	}
	return nil
}
