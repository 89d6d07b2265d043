package polyfile

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/facetwork/facetwork/internal/cdd"
	"github.com/facetwork/facetwork/internal/textio"
)

// A line is classed by its start, which bounds the cost of the patterns.
const detectBytes = 512

var (
	// An opening bracket at the start or the end, before another, or before
	// two numbers. A title such as "Polytope (no. 3)" has none of these.
	listLine  = regexp.MustCompile(`^[\[({]|[\[({]\s*(#.*)?$|[\[({]\s*[\[({]|[\[({]\s*[-+]?[0-9./]+(\s*,\s*|\s+)[-+]?[0-9./]+\s*($|[-+,;0-9\])}])`)
	bracketed = regexp.MustCompile(`[\[({](.*[\])}][^\[({]*?|.*)([,;\t|]|$)`)
	// Two cells in a row that hold numbers.
	twoCells = regexp.MustCompile(`(^|[,;\t|])[ "]*[-+]?[0-9./]+[ "]*[,;\t|][ "]*[-+]?[0-9./]+[ "]*($|[,;\t|])`)
	// A list after a cell with a number, or in a quoted cell.
	listCell = regexp.MustCompile(`(^|[\s,;|])-?[0-9.]+[\s,;|][^\[=]*[\[({]|(^|[,;\t])"[\[({]|^[^\[=:]+[;\t]\[`)
	date     = regexp.MustCompile(`:|.-.*-|/.*/|\..*\.`)
	// The heading of rows that are no points, in the files of Normaliz, polymake and PORTA.
	notPointsLine = regexp.MustCompile(`(?i)^([0-9]+ )?(\w+_)?(inequalities|ieqs|equations|facets|support.hyperplanes|half-?spaces)` +
		`(_section)?( [0-9]+)? *:?$`)
)

// detect passes over titles and comments to the first line that shows the
// format, and runs that format's reader from there.
func (r *reader) detect() error {
	// Tables and cddlib's files are read with these. Of a run of comments, only the
	// last can be a header.
	var above []textio.Line
	var title []byte
	for titles := 0; ; {
		l, err := r.Piece()
		if textio.AtEOF(err) && slices.ContainsFunc(above, func(l textio.Line) bool { return hasDigit(textio.Uncomment(l.Text)) }) {
			r.PutBack(above...)
			return r.readTable()
		}
		if err == nil {
			err = r.CheckText(l)
		}
		if err != nil {
			return err
		}
		text := textio.Trim(l.Text)
		text = text[:min(len(text), detectBytes)]
		if l.Overlong && (len(text) == 0 || closerOf(text[0]) == 0 && !isLetter(text[0])) {
			return r.Fail(l.No, textio.OverLimit(textio.MaxLineBytes, "bytes in one line"))
		}
		if len(text) == 0 {
			continue
		}
		if len(textio.Uncomment(text)) == 0 && !textio.HasPrefix(text, "#NF:") {
			if n := len(above); n > 0 && textio.IsBlank(textio.Uncomment(above[n-1].Text)) {
				above = above[:n-1]
			}
			above = append(above, l.Keep())
			r.noteTitle(text)
			continue
		}
		l, text = l.Keep(), slices.Clone(text)
		r.PutBack(l)
		format, err := r.formatOf(text, title, l.No)
		if titles++; titles > textio.MaxTitleLines && format == unknown {
			if format = tableFormat; !hasDigit(text) || !bytes.ContainsAny(text, ",;\t|") {
				err = r.Fail(l.No, textio.OverLimit(textio.MaxTitleLines, "lines of text before the first point"))
			}
		}
		if err != nil {
			return err
		}
		if format != unknown {
			return r.readAs(format, text, above)
		}
		_, _ = r.Piece() // the line that was put back
		r.noteTitle(text)
		above = append(above, l)
		if !textio.IsRule(text) {
			title = text
		}
	}
}

type format int

const (
	unknown format = iota
	palpFormat
	sizeOrPoint // two positive integers
	cddFormat
	listFormat
	tableFormat
)

// readAs reads the file from the next line, whose start is text.
func (r *reader) readAs(f format, text []byte, above []textio.Line) error {
	readTable := func() error {
		r.PutBack(above...)
		return r.readTable()
	}
	switch {
	case f == cddFormat || closerOf(text[0]) == 0 && r.cddFollows(f):
		r.PutBack(above...)
		return r.readCDD()
	case f == palpFormat:
		return r.readPALP()
	case f == sizeOrPoint:
		rows, cols, _, _ := cutSize(text)
		return r.matrixOrTable(rows, cols, readTable)
	case f == listFormat:
		return r.readLists()
	}
	return readTable()
}

// cddFollows reports whether the next line, whatever it looks like, is only a
// title of a file of cddlib. It waits for no line past a PALP matrix.
func (r *reader) cddFollows(f format) bool {
	lines := r.PeekData(2)
	if len(lines) < 2 || f != tableFormat && textio.StartsNumber(textio.SkipSpace(lines[1].Text)) {
		return false
	}
	return slices.ContainsFunc(r.PeekData(8), func(l textio.Line) bool { return cdd.Starts(l.Text) })
}

// formatOf returns the format that the next line starts. text is the start of that
// line, and title that of the line above.
func (r *reader) formatOf(text, title []byte, no int) (format, error) {
	switch {
	case textio.HasPrefix(text, "amb_space"):
		return unknown, r.Failf(no, "this is the input format of Normaliz, which is not read; give the vertices as a list or a table")
	case notPointsLine.Match(text):
		return unknown, r.Failf(no, "the rows under %s are no points; give inequalities in cddlib's H-format", textio.Quote(text))
	case textio.HasPrefix(text, "#NF:") || isPrompt(text):
		return palpFormat, nil
	case textio.IsComment(text) || textio.IsRule(text):
		return unknown, nil
	}
	heading := wordsOf(title)
	axes := countFunc(heading, isCoordinateName)
	headed := axes >= 2 && axes+countFunc(heading, isLabelName) == len(heading)
	holdsLists := len(heading) > 1 && slices.ContainsFunc(slices.Concat(pointKeys, formKeys), func(key string) bool {
		return slices.Contains(heading, key)
	})
	numeric, labelled := textio.StartsNumber(text), labelLine.Match(text)
	// A row's label may look like anything, such as a comment, a list or an HTML tag.
	isLabelledRow := !numeric && !labelled && (twoCells.Match(bracketed.ReplaceAll(text, []byte("_$2"))) ||
		headed && textio.IsDigit(text[len(text)-1]) && closerOf(text[0]) == 0)
	switch {
	case isLabelledRow, listLine.Match(text) && (text[0] == '"' || holdsLists && closerOf(text[0]) == 0 && listCell.Match(text)):
		return tableFormat, nil
	case text[0] == '%' || text[0] == '*' || textio.HasPrefix(text, "//"):
		return unknown, nil
	case textio.HasPrefix(text, "Search command:") || text[0] == '<':
		return palpFormat, nil
	}
	text = textio.Uncomment(text)
	_, _, rest, isSize := cutSize(text)
	switch {
	case cdd.Starts(text):
		return cddFormat, nil
	case labelled || numeric && bytes.Contains(text, []byte("/Z")):
		return palpFormat, nil
	case !numeric && listLine.Match(proseHodge.ReplaceAll(text, nil)):
		return listFormat, nil
	case headed && hasDigit(text):
		return tableFormat, nil
	case isSize && textio.IsBlank(rest):
		return sizeOrPoint, nil
	case isSize && !startsRow(rest), numeric && r.weightsFollow():
		return palpFormat, nil
	}
	words := wordsOf(text)
	numbers := countFunc(words, func(w string) bool {
		return textio.StartsNumber([]byte(w)) && !date.MatchString(strings.ReplaceAll(w, "e-", "e"))
	})
	if 2*numbers > len(words) || twoCells.Match(text) {
		return tableFormat, nil
	}
	return unknown, nil
}

func hasDigit(text []byte) bool { return slices.ContainsFunc(text, textio.IsDigit) }

// startsRow reports whether what follows two numbers continues a table's row.
func startsRow(rest []byte) bool {
	rest = textio.SkipSpace(rest)
	return textio.StartsNumber(rest) || textio.HasPrefix(rest, ",") || textio.HasPrefix(rest, ";")
}

// matrixOrTable decides whether a first line of two positive integers is PALP's
// "rows cols" or the first of a table of points in the plane. It is a header
// if the file bears it out, and a point if it cannot be one even of a damaged
// matrix; what is left is an error.
func (r *reader) matrixOrTable(rows, cols int64, readTable func() error) error {
	lines := r.PeekData(2)
	if len(lines) < 2 || textio.CountFields(lines[1].Text) != 2 {
		return r.readPALP()
	}
	const fix = `if it is a point, put a line "x y" above it`
	first := lines[0].No

	// Enough lines to see past the matrix, and to count the numbers of one whose
	// rows are broken differently, as PALP allows.
	const lookahead = 1 << 12
	lines = r.PeekData(int(min(min(rows, lookahead)*min(cols, lookahead)/2+2, lookahead)) + 1)[1:]
	pairs := int64(0)
	for pairs < int64(len(lines)) && textio.CountFields(lines[pairs].Text) == 2 && textio.StartsNumber(textio.SkipSpace(lines[pairs].Text)) {
		pairs++
	}
	switch {
	case cols == 2 && pairs == lookahead:
		return r.readPALP()
	case cols == 2 && pairs < rows:
		if pairs < int64(len(lines)) || !textio.AtEOF(r.SourceErr()) || rows > MaxPoints {
			return r.readPALP() // to name the fault
		}
		return r.Failf(first, "cut-off matrix: the header promises %d rows and %d follow; %s", rows, pairs, fix)
	case cols == 2 && pairs > rows:
		// The pair after the matrix must be the header of another.
		_, width, _, ok := cutSize(lines[rows].Text)
		if !ok || int64(len(lines)) == rows+1 || pairs > rows+1 && width != 2 {
			return r.Failf(first, "read as a PALP header this line promises %d rows, but more follow; %s", rows, fix)
		}
		return r.readPALP()
	case cols == 2 || pairs < 2:
		return r.readPALP()
	case rows != cols && rows < lookahead && cols < lookahead && 2*pairs == rows*cols:
		return r.Failf(first, "ambiguous: this line may be the header of a %d x %d PALP matrix whose rows are broken, or a point; %s", rows, cols, fix)
	}
	return readTable()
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
