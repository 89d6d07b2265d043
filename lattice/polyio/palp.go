package polyio

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/facetwork/facetwork/internal/textio"
	"github.com/facetwork/facetwork/lattice"
)

// palpReader reads PALP's input language, in which matrices and weight systems
// may alternate, and the wrapping that the Kreuzer-Skarke site puts around it.
type palpReader struct {
	*reader
	// above holds the claims of the last line that poly.x -g printed. They
	// cover the captioned matrices that follow it.
	above claims
	// listed counts the records since the last trailer.
	listed int
	// A web query is open from its preamble to its trailer.
	inPreamble, inQuery bool
	row                 []int64
}

func (r *reader) readPALP() error {
	p := palpReader{reader: r}
	for {
		l, err := p.Next()
		if textio.AtEOF(err) && p.inQuery {
			p.warnf(p.Ended, "the saved query stops without its closing line, so it may be cut off after %d polytopes", p.listed)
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
	case bytes.Contains(text, []byte("Search command:")):
		p.inPreamble, p.inQuery, p.listed = !bytes.Contains(text, []byte("Result:")), true, 0
	case bytes.Contains(text, []byte("Result:")):
		p.inPreamble = false
		p.afterTags(l)
	case textio.HasPrefix(text, "M:"):
		var err error
		if p.above, err = parseClaims(text); err != nil {
			return p.Fail(l.No, err)
		}
	case p.inPreamble && !textio.StartsNumber(text):
	case p.inPreamble:
		p.inPreamble = false
		p.PutBack(l)
	case text[0] == '<':
		p.afterTags(l)
	default:
		return p.Failf(l.No, `expected a matrix header "rows columns" or a weight system, found %s`, textio.Quote(text))
	}
	return nil
}

// afterTags keeps a header that shares its line with HTML tags.
func (p *palpReader) afterTags(l textio.Line) {
	if i := bytes.LastIndexByte(l.Text, '>'); i >= 0 && textio.StartsNumber(textio.SkipSpace(l.Text[i+1:])) {
		l.Text = l.Text[i+1:]
		p.PutBack(l)
	}
}

func (p *palpReader) record(l textio.Line) error {
	p.listed++
	rows, cols, rest, ok := cutSize(l.Text)
	if ok && !textio.StartsNumber(textio.SkipSpace(rest)) {
		return p.matrix(l.No, rows, cols, rest)
	}
	system, rest, err := parseWeights(textio.Uncomment(l.Text))
	if errors.Is(err, errNoWeights) {
		return p.Failf(l.No, `expected a matrix header "rows columns" or a weight system, found %s`, textio.Quote(l.Text))
	}
	if err != nil {
		return p.Fail(l.No, fmt.Errorf("%s is neither a matrix header nor a weight system: %w", textio.Quote(l.Text), err))
	}
	if p.above, err = parseClaims(rest); err != nil {
		return p.Fail(l.No, err)
	}
	rec := Record{Side: lattice.M, Line: l.No, Header: p.above.claimed()}
	if rec.Points, err = system.newtonPoints(); err != nil {
		return p.Fail(l.No, err)
	}
	return p.emit(rec)
}

func (c claims) claimed() *Header {
	if c.header == (Header{}) {
		return nil
	}
	return new(c.header)
}

// describe fills in what the text after a matrix's size says about it.
func (p *palpReader) describe(rec *Record, text []byte) error {
	c, err := parseClaims(text)
	if err != nil {
		return err
	}
	switch kind := parseCaption(text); {
	case kind == notPoints:
		return fmt.Errorf("this matrix holds no points: PALP calls it %s", textio.Quote(text))
	case c.sided || kind == uncaptioned:
		p.above = claims{}
	case kind == ofDual:
		c = claims{header: p.above.header, side: lattice.N}
	case p.above.sided:
		c = p.above
	default:
		rec.SideOpen = errors.New("PALP prints the same for a polytope of either side, and there is no M: label")
	}
	rec.Side, rec.Header = c.side, c.claimed()
	return nil
}

func (p *palpReader) matrix(no int, rows, cols int64, text []byte) error {
	rec := Record{Line: no}
	if err := p.describe(&rec, text); err != nil {
		return p.Fail(no, err)
	}
	if err := checkSize(max(rows, cols), min(rows, cols)); err != nil {
		return p.Fail(no, err)
	}
	if rows == cols {
		return p.Failf(no, `a square %d x %d matrix is ambiguous: its points may be the rows or the columns; give them as a list [[...],[...]]`, rows, cols)
	}
	coords := make([]int64, rows*cols)
	if err := p.entries(no, coords, int(rows), int(cols)); err != nil {
		return err
	}
	rec.Points = pointsOf(coords, int(min(rows, cols)))
	return p.emit(rec)
}

// entries reads the matrix whose header is on line start into coords, point by point.
func (p *palpReader) entries(start int, coords []int64, rows, cols int) error {
	if cap(p.row) < len(coords) {
		p.row = make([]int64, len(coords))
	}
	aboveLen := 0
	for i := 0; i < rows; {
		l, err := p.NextData()
		if textio.AtEOF(err) {
			return p.Failf(start, "cut-off matrix: the header promises %d rows, and the file ends after %d", rows, i)
		}
		if err != nil {
			return err
		}
		n, err := parseRow(l.Text, p.row[:len(coords)])
		switch {
		case err != nil && i > 0 && claimLine.Match(l.Text[:min(len(l.Text), detectBytes)]):
			return p.Failf(l.No, "cut-off matrix: the header on line %d promises %d rows, and the next header comes after %d", start, rows, i)
		case err != nil:
			return p.Fail(l.No, err)
		case n < cols && l.Unended:
			return p.Failf(l.No, "cut-off matrix: the file ends after %d of this row's %d numbers", n, cols)
		case n != cols && (i > 0 || n != len(coords)): // A whole matrix may stand on one line.
			return p.Failf(l.No, "ragged matrix: this row has %d numbers, and the header on line %d promises %d", n, start, cols)
		case l.Unended && cutShort(l.Text, cols, aboveLen):
			return p.Failf(l.No, "cut-off matrix: the file ends inside its last number")
		}
		aboveLen = len(l.Text)
		for numbers := p.row[:n]; len(numbers) > 0; numbers, i = numbers[cols:], i+1 {
			if rows > cols {
				copy(coords[i*cols:], numbers[:cols])
				continue
			}
			for j, v := range numbers[:cols] {
				coords[j*rows+i] = v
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
		if _, rest = textio.CutField(rest); len(text)-len(rest) != j*width {
			return false
		}
	}
	return true
}

// parseRow stores the numbers of text in dst and returns how many there are,
// which may be more than it holds.
func parseRow(text []byte, dst []int64) (int, error) {
	n := parseColumns(text, dst)
	if n > 0 {
		return n, nil
	}
	for field, rest := textio.CutField(text); len(field) > 0; field, rest = textio.CutField(rest) {
		v, err := parseInteger(field)
		if err != nil {
			return n, err
		}
		if n < len(dst) {
			dst[n] = v
		}
		n++
	}
	return n, nil
}
