package polyfile

import (
	"bytes"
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
	listLine = textio.NewPattern(`^[\[({]|[\[({]\s*(#.*)?$|[\[({]\s*[\[({]|` +
		`[\[({]\s*[-+]?[0-9./]+(\s*,\s*|\s+)[-+]?[0-9./]+\s*($|[-+,;0-9\])}])`)
	// All from the first opening bracket to the end of the cell that closes the last.
	bracketed = textio.NewPattern(`[\[({](.*[\])}][^\[({]*?|.*)([,;\t|]|$)`)
	// Two cells in a row that hold numbers.
	twoCells = textio.NewPattern(`(^|[,;\t|])[ "]*[-+]?[0-9./]+[ "]*[,;\t|][ "]*[-+]?[0-9./]+[ "]*($|[,;\t|])`)
	// A list after a cell with a number, or in a quoted cell.
	listCell = textio.NewPattern(`(^|[\s,;|])-?[0-9.]+[\s,;|][^\[=]*[\[({]|(^|[,;\t])"[\[({]|^[^\[=:]+[;\t]\[`)
	// A word that starts like a number, but is a date or a time.
	date = textio.NewPattern(`:|.-.*-|/.*/|\..*\.`)
	// The heading of rows that are no points, in the files of Normaliz, polymake and PORTA.
	notPointsLine = textio.NewPattern(`(?i)^([0-9]+ )?(\w+_)?` +
		`(inequalities|ieqs|equations|facets|support.hyperplanes|half-?spaces)(_section)?( [0-9]+)? *:?$`)
)

// detect passes over titles and comments to the first line that shows the
// format, and runs that format's reader from there.
func (r *reader) detect() error {
	// Tables and cddlib's files are read with these. Of a run of comments, only the
	// last can be a header.
	var above []textio.Line
	var title []byte
	hadDigits := false
	for titles := 0; ; {
		l, err := r.Piece()
		if textio.AtEOF(err) && hadDigits { // Rows with much text look like titles.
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
		mayBeList := len(text) > 0 && (closerOf(text[0]) != 0 || isLetter(text[0]))
		if l.Overlong && !mayBeList {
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
		titles++
		if format == unknown && titles > textio.MaxTitleLines {
			if !hasDigit(text) || !bytes.ContainsAny(text, ",;\t|") {
				return r.Fail(l.No, textio.OverLimit(textio.MaxTitleLines, "lines of text before the first point"))
			}
			format = tableFormat
		}
		if err != nil {
			return err
		}
		if format != unknown {
			return r.readAs(format, text, above)
		}
		_, _ = r.Piece() // the line that was put back
		r.noteTitle(text)
		above, hadDigits = append(above, l), hadDigits || hasDigit(textio.Uncomment(text))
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
func (r *reader) readAs(f format, text []byte, above []textio.Line) (err error) {
	if closerOf(text[0]) == 0 && f != cddFormat && r.cddFollows(f) {
		f = cddFormat
	}
	if f == sizeOrPoint {
		rows, cols, _, _ := cutSize(text)
		f, err = r.matrixOrTable(rows, cols)
	}
	switch f {
	case palpFormat:
		return r.readPALP()
	case listFormat:
		return r.readLists()
	case cddFormat:
		r.PutBack(above...)
		return r.readCDD()
	case tableFormat:
		r.PutBack(above...)
		return r.readTable()
	}
	return err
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
		return unknown, r.Failf(no,
			"this is the input format of Normaliz, which is not read; give the vertices as a list or a table")
	case notPointsLine.Match(text):
		return unknown, r.Failf(no, "the rows under %s are no points; give inequalities in cddlib's H-format",
			textio.Quote(text))
	case textio.HasPrefix(text, "#NF:") || isPrompt(text):
		return palpFormat, nil
	case textio.IsComment(text) || textio.IsRule(text):
		return unknown, nil
	}
	numeric, labelled := textio.StartsNumber(text), labelLine.Match(text)
	names := wordsOf(title)
	headed := namesCoordinates(names)
	switch {
	case !numeric && !labelled && isLabelledRow(text, headed), isRowWithList(text, names):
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
	case !numeric && listLine.Match(proseHodge().ReplaceAll(text, nil)):
		return listFormat, nil
	case headed && hasDigit(text), countFunc(names, isCoordinateName) >= 2 && len(wordsOf(text)) == len(names):
		return tableFormat, nil
	case isSize && textio.IsBlank(rest):
		return sizeOrPoint, nil
	case isSize && !startsRow(rest), numeric && r.weightsFollow():
		return palpFormat, nil
	}
	isNumber := func(word string) bool {
		return textio.StartsNumber([]byte(word)) && !date.MatchString(strings.ReplaceAll(word, "e-", "e"))
	}
	if words := wordsOf(text); 2*countFunc(words, isNumber) > len(words) || twoCells.Match(text) {
		return tableFormat, nil
	}
	return unknown, nil
}

// namesCoordinates reports whether words are surely the header of a table.
func namesCoordinates(names []string) bool {
	axes := countFunc(names, isCoordinateName)
	return axes >= 2 && axes+countFunc(names, isLabelName) == len(names)
}

// isLabelledRow finds a table's row whose label may look like anything, such as a
// comment, a list or an HTML tag.
func isLabelledRow(text []byte, headed bool) bool {
	outsideBrackets := bracketed().ReplaceAll(text, []byte("_$2"))
	looksLikeRow := textio.IsDigit(text[len(text)-1]) && closerOf(text[0]) == 0
	return twoCells.Match(outsideBrackets) || headed && looksLikeRow
}

// isRowWithList finds a table's row that has a list in a cell, under the given names.
func isRowWithList(text []byte, names []string) bool {
	if closerOf(text[0]) != 0 || !listLine.Match(text) {
		return false
	}
	holdsPoints := func(name string) bool { return slices.Contains(pointKeys, name) || slices.Contains(formKeys, name) }
	return text[0] == '"' || len(names) > 1 && slices.ContainsFunc(names, holdsPoints) && listCell.Match(text)
}

func hasDigit(text []byte) bool { return slices.ContainsFunc(text, textio.IsDigit) }
