package features

import (
	"io"
	"strings"

	"github.com/facetwork/facetwork/internal/tabular"
	"github.com/facetwork/facetwork/internal/textio"
)

// Read returns the samples of a file that [Write] made, also after it has been
// unpacked or saved by a spreadsheet. A gzipped file that is cut off or altered
// is an error.
func Read(r io.Reader) ([]Sample, error) {
	in, err := textio.NewInput(r, "")
	if err != nil {
		return nil, err
	}
	if err := checkSignature(in); err != nil {
		return nil, err
	}
	table, err := tabular.Open(in, tabular.Options{})
	if err != nil {
		return nil, err
	}
	at := make([]int, len(columns))
	for i, name := range columns {
		if at[i], err = table.Find(name); err != nil {
			return nil, err
		}
	}
	var samples []Sample
	cells := make([]string, len(columns))
	for row, err := range table.Rows() {
		if err != nil {
			return nil, err
		}
		for i, j := range at {
			cells[i] = row.Cells[j]
		}
		sample, err := parseSample(cells)
		if err != nil {
			return nil, in.Fail(row.Line, err)
		}
		samples = append(samples, sample)
		in.EndRecord()
	}
	return samples, nil
}

func checkSignature(in *textio.Input) error {
	l, err := in.Next()
	if err != nil && !textio.AtEOF(err) {
		return err
	}
	// A spreadsheet quotes the line, or cuts it at its comma, and pads it with empty cells.
	plain := func(s string) string {
		return strings.Join(strings.FieldsFunc(s, func(c rune) bool { return strings.ContainsRune("\",;\t ", c) }), " ")
	}
	found, ours := strings.CutPrefix(plain(string(l.Text)), plain(signature)+" ")
	switch {
	case !ours:
		return in.Failf(1, "this is not a file of labelled facets, which is a gzipped table under a line with its version")
	case found != version:
		return in.Failf(1, "the file has version %.20s, and this release reads version %s", found, version)
	}
	return nil
}
