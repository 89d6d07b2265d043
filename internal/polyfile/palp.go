package polyfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"unicode"

	"github.com/facetwork/facetwork/internal/textio"
)

// palpReader reads PALP's input language, in which matrices and weight systems
// may alternate, and the wrapping that the Kreuzer-Skarke site puts around it.
type palpReader struct {
	*reader
	answer answer
	// listed counts the records since the last trailer.
	listed int
	// A web query is open from its preamble to its trailer.
	inPreamble, inQuery bool
	// The memory of one matrix, used again for the next.
	row    []int64
	coords []Number
	points [][]Number
}

func (r *reader) readPALP() error {
	p := palpReader{reader: r}
	for {
		l, err := p.Next()
		if textio.AtEOF(err) && p.inQuery {
			p.warnf(p.Ended, "the saved query stops without its closing line, so it may be cut off after %d polytopes",
				p.listed)
		}
		if textio.AtEOF(err) {
			return p.endAnswer()
		}
		if err != nil {
			return err
		}
		if text := textio.SkipSpace(l.Text); !p.inPreamble && textio.StartsNumber(text) {
			err = p.record(l)
		} else {
			err = p.wrapping(l)
		}
		if err != nil {
			return err
		}
	}
}

// wrapping takes a line between records.
func (p *palpReader) wrapping(l textio.Line) error {
	text := textio.Trim(l.Text)
	switch {
	case len(text) == 0:
	case textio.HasPrefix(text, "#NF:"):
		field, _ := textio.CutField(text[len("#NF:"):])
		if n, ok := textio.ParseDigits(field); ok && n != int64(p.listed) {
			p.warnf(l.No, "the trailer counts %d polytopes, but %d were read", n, p.listed)
		} else if ok && n == 0 {
			p.saysEmpty = true
			p.warnOnce(l.No, "the list is empty")
		}
		p.listed, p.inQuery = 0, false
	case textio.HasPrefix(text, "Exceeded limit"):
		p.warnf(l.No, "the query was cut off at its limit, after %d polytopes; more match it", p.listed)
		p.listed, p.inQuery = 0, false
	case textio.HasPrefix(text, "done"):
		p.inQuery = false
	case text[0] == '#' || textio.HasPrefix(text, "```"):
		p.noteTitle(text[:min(len(text), detectBytes)])
	case isPrompt(text):
		return p.endAnswer()
	case bytes.Contains(text, []byte("Search command:")):
		p.inPreamble, p.inQuery, p.listed = !bytes.Contains(text, []byte("Result:")), true, 0
	case bytes.Contains(text, []byte("Result:")):
		p.inPreamble = false
		p.afterTags(l)
	case textio.HasPrefix(text, "M:") || textio.HasPrefix(text, "N:") || textio.HasPrefix(text, "H:"):
		if err := p.endAnswer(); err != nil {
			return err
		}
		labels, err := ParseLabels(text)
		if err != nil {
			return p.Fail(l.No, err)
		}
		p.answer = answer{labels: labels, waiting: l.No}
	case p.inPreamble && !textio.StartsNumber(text):
	case p.inPreamble:
		p.inPreamble = false
		p.PutBack(l)
	case text[0] == '<':
		p.afterTags(l)
	default:
		return p.Failf(l.No, noRecord, textio.Quote(l.Text))
	}
	return nil
}

// noRecord is the message for a line that starts no record.
const noRecord = `expected a matrix header "rows columns" or a weight system, found %s`

// afterTags keeps a header that shares its line with HTML tags.
func (p *palpReader) afterTags(l textio.Line) {
	if i := bytes.LastIndexByte(l.Text, '>'); i >= 0 && textio.StartsNumber(textio.SkipSpace(l.Text[i+1:])) {
		l.Text = l.Text[i+1:]
		p.PutBack(l)
	}
}

func (p *palpReader) record(l textio.Line) error {
	p.listed++
	rows, cols, rest, isSize := cutSize(l.Text)
	isSize = isSize && !textio.StartsNumber(textio.SkipSpace(rest))
	if p.answer.waiting > 0 && !bytes.ContainsFunc(textio.Uncomment(l.Text), unicode.IsLetter) {
		if h := p.answer.labels.Header; !isSize || h.MVertices+h.NVertices > 0 && !h.counts(max(rows, cols)) {
			return p.matrixWithoutSize(l)
		}
	}
	if isSize {
		return p.matrix(l.No, rows, cols, rest)
	}
	system, rest, err := parseWeights(textio.Uncomment(l.Text))
	if errors.Is(err, errNoWeights) {
		return p.Failf(l.No, noRecord, textio.Quote(l.Text))
	}
	if err != nil {
		return p.Fail(l.No, fmt.Errorf("%s is neither a matrix header nor a weight system: %w", textio.Quote(l.Text), err))
	}
	if err := p.endAnswer(); err != nil {
		return err
	}
	labels, err := ParseLabels(rest)
	if err != nil {
		return p.Fail(l.No, err)
	}
	rec := Record{Line: l.No, Claims: Claims{Header: labels.Header, IsM: true, Evidence: Stated}}
	if rec.Points, err = system.newtonPoints(); err != nil {
		return p.Fail(l.No, err)
	}
	// Under poly.x -D the Newton polytope is the one labelled N.
	if n := len(rec.Points); n == labels.Header.NPoints && n != labels.Header.MPoints {
		rec.IsM = false
	}
	p.answer = answer{labels: labels, emitted: labels.Evidence != Bare}
	return p.emit(rec)
}

// counts reports whether n is one of the header's numbers of points or vertices.
func (h Header) counts(n int64) bool {
	return slices.Contains([]int{h.MPoints, h.MVertices, h.NPoints, h.NVertices}, int(n))
}

// matrixWithoutSize reads the rows of equal length that start with l. The labels
// above them must count their points, so that a lost row or a second matrix is seen.
func (p *palpReader) matrixWithoutSize(l textio.Line) error {
	lines, cols := []textio.Line{l.Keep()}, textio.CountFields(textio.Uncomment(l.Text))
	for {
		next, err := p.NextData()
		if err != nil { // It comes again when the rows have been read.
			break
		}
		if textio.CountFields(next.Text) != cols || bytes.ContainsFunc(next.Text, unicode.IsLetter) {
			p.PutBack(next)
			break
		}
		lines = append(lines, next.Keep())
	}
	if !p.answer.labels.Header.counts(int64(max(len(lines), cols))) {
		return p.Failf(l.No, `the labels on line %d do not count the points of this %d x %d matrix; put its size above it`,
			p.answer.waiting, len(lines), cols)
	}
	p.PutBack(lines...)
	p.answer.labels.Evidence = Likely
	return p.matrix(l.No, int64(len(lines)), int64(cols), nil)
}

func (p *palpReader) matrix(no int, rows, cols int64, text []byte) error {
	rec := Record{Line: no}
	isPoints, err := p.describe(&rec, text)
	if err == nil {
		err = CheckSize(max(rows, cols), min(rows, cols))
	}
	if err != nil {
		return p.Fail(no, err)
	}
	if rows == cols && isPoints {
		return p.Failf(no, "a square %d x %d matrix is ambiguous: its points may be the rows or the columns; "+
			"give them as a list [[...],[...]]", rows, cols)
	}
	p.coords = slices.Grow(p.coords[:0], int(rows*cols))[:rows*cols]
	if err := p.entries(no, p.coords, int(rows), int(cols)); err != nil || !isPoints {
		return err
	}
	// To check every record of a long list would take ten times as long as to read it.
	own := rec.Header.NVertices
	if rec.IsM {
		own = rec.Header.MVertices
	}
	if rec.Evidence == Stated && (p.records == 0 || own != int(max(rows, cols))) {
		rec.Evidence = Checked
	}
	p.points = slices.AppendSeq(p.points[:0], slices.Chunk(p.coords, int(min(rows, cols))))
	rec.Points = p.points
	return p.emit(rec)
}

// entries reads the matrix whose header is on line start into coords, point by point.
func (p *palpReader) entries(start int, coords []Number, rows, cols int) error {
	p.row = slices.Grow(p.row[:0], len(coords))[:len(coords)]
	aboveLen := 0
	for i := 0; i < rows; {
		l, err := p.NextData()
		if textio.AtEOF(err) {
			return p.Failf(start, "cut-off matrix: the header promises %d rows, and the file ends after %d", rows, i)
		}
		if err != nil {
			return err
		}
		n, err := p.parseRow(l.Text, p.row)
		switch {
		case err != nil && i > 0 && labelLine.Match(l.Text[:min(len(l.Text), detectBytes)]):
			return p.Failf(l.No,
				"cut-off matrix: the header on line %d promises %d rows, and the next header comes after %d", start, rows, i)
		case err != nil:
			return p.Fail(l.No, err)
		case n < cols && l.Unended:
			return p.Failf(l.No, "cut-off matrix: the file ends after %d of this row's %d numbers", n, cols)
		case n != cols && (i > 0 || n != len(coords)): // A whole matrix may stand on one line.
			return p.Failf(l.No, "ragged matrix: this row has %d numbers, and the header on line %d promises %d",
				n, start, cols)
		case l.Unended && cutShort(l.Text, cols, aboveLen):
			return p.Failf(l.No, "cut-off matrix: the file ends inside its last number")
		}
		aboveLen = len(l.Text)
		for numbers := p.row[:n]; len(numbers) > 0; numbers, i = numbers[cols:], i+1 {
			first, step := i, rows // The points are the columns.
			if rows > cols {
				first, step = i*cols, 1
			}
			for j, v := range numbers[:cols] {
				coords[first+j*step].Int = v
			}
		}
	}
	return nil
}

// cutShort reports whether a row is set in columns as wide as those of the row
// above, as PALP prints them, and stops before the end of the last.
func cutShort(text []byte, cols, aboveLen int) bool {
	width := aboveLen / cols
	if width < 3 || aboveLen%cols != 0 || len(text) >= aboveLen || textio.IsSpace(text[len(text)-1]) {
		return false
	}
	rest := text
	for j := 1; j < cols; j++ {
		_, rest = textio.CutField(rest)
		if len(text)-len(rest) != j*width {
			return false
		}
	}
	return true
}

// parseRow stores the numbers of text in dst and returns how many there are,
// which may be more than it holds.
func (p *palpReader) parseRow(text []byte, dst []int64) (int, error) {
	n := parseColumns(text, dst)
	if n > 0 {
		return n, nil
	}
	for field, rest := textio.CutField(text); len(field) > 0; field, rest = textio.CutField(rest) {
		v, err := p.number(field, Integers)
		if err != nil {
			return n, err
		}
		if n < len(dst) {
			dst[n] = v.Int
		}
		n++
	}
	return n, nil
}
