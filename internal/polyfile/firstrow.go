package polyfile

import (
	"bytes"
	"errors"

	"github.com/facetwork/facetwork/internal/textio"
)

// A first line of numbers may be a point, the size of a matrix or a weight system.

// startsRow reports whether what follows two numbers continues a table's row.
func startsRow(rest []byte) bool {
	rest = textio.SkipSpace(rest)
	return textio.StartsNumber(rest) || textio.HasPrefix(rest, ",") || textio.HasPrefix(rest, ";")
}

// matrixOrTable decides whether a first line of two positive integers is PALP's
// "rows cols" or the first of a table of points in the plane. It is a header
// if the file bears it out, and a point if it cannot be one even of a damaged
// matrix; what is left is an error.
func (r *reader) matrixOrTable(rows, cols int64) (format, error) {
	lines := r.PeekData(2)
	if len(lines) < 2 || textio.CountFields(lines[1].Text) != 2 {
		return palpFormat, nil
	}
	const fix = `if it is a point, put a line "x y" above it`
	first := lines[0].No

	// Enough lines to see past the matrix, and to count the numbers of one whose
	// rows are broken differently, as PALP allows.
	const lookahead = 1 << 12
	entries := min(rows, lookahead) * min(cols, lookahead)
	lines = r.PeekData(1 + int(min(entries/2+2, lookahead)))[1:]
	pairs := int64(0)
	isPair := func(text []byte) bool {
		return textio.CountFields(text) == 2 && textio.StartsNumber(textio.SkipSpace(text))
	}
	for pairs < int64(len(lines)) && isPair(lines[pairs].Text) {
		pairs++
	}
	switch {
	case cols != 2 && pairs >= 2:
		if rows != cols && rows < lookahead && cols < lookahead && 2*pairs == rows*cols {
			return unknown, r.Failf(first, "ambiguous: this line may be the header of a %d x %d PALP matrix "+
				"whose rows are broken, or a point; %s", rows, cols, fix)
		}
		return tableFormat, nil
	case cols != 2 || pairs == lookahead:
	case pairs < rows:
		// If the pairs stop before the file does, PALP's reader names the fault.
		if pairs == int64(len(lines)) && textio.AtEOF(r.SourceErr()) && rows <= MaxPoints {
			return unknown, r.Failf(first, "cut-off matrix: the header promises %d rows and %d follow; %s", rows, pairs, fix)
		}
	case pairs > rows:
		// The pair after the matrix must be the header of another.
		_, width, _, ok := cutSize(lines[rows].Text)
		if !ok || int64(len(lines)) == rows+1 || pairs > rows+1 && width != 2 {
			return unknown, r.Failf(first, "read as a PALP header this line promises %d rows, but more follow; %s", rows, fix)
		}
	}
	return palpFormat, nil
}

// weightsFollow reports whether the next line starts a list of weight systems,
// and is not just a point that happens to satisfy degree = sum of weights. A
// nearby row with a sign, or a zero degree, is no mistyped weight system.
func (r *reader) weightsFollow() bool {
	if _, _, err := parseWeights(r.PeekData(1)[0].Text); err != nil && !errors.Is(err, textio.ErrLimit) {
		return false
	}
	lines := r.PeekData(8)
	width := textio.CountFields(lines[0].Text)
	for _, l := range lines[1:] {
		if _, _, err := parseWeights(l.Text); err == nil {
			continue
		}
		if textio.CountFields(l.Text) != width {
			break
		}
		if first, _ := textio.CutField(l.Text); string(first) == "0" || bytes.IndexByte(l.Text, '-') >= 0 {
			return false
		}
	}
	return true
}
