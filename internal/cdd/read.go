package cdd

import (
	"slices"
	"strings"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/textio"
)

// Block is one representation in cddlib's format. A row (b, a) is the point
// a/b, or the inequality b + a.x >= 0; it is stored with its denominators cleared.
type Block struct {
	Start     int  // its first line
	IsV       bool // cddlib's default is H
	Rows      exact.Matrix
	Lines     []int   // of the rows
	Linearity []int64 // rows that are equations, from 1
}

// Limits is what the caller is prepared to take.
type Limits struct {
	NumberBytes int
	// Size refuses a matrix with too many rows or coordinates.
	Size func(rows, dim int64) error
}

type reader struct {
	*textio.Input
	Limits
	emit  func(*Block) error
	block Block
	options
}

// Read calls emit on each block, which has at least one row. It finishes a
// block only at the next one or the end of the file, since options may follow "end".
func Read(in *textio.Input, limits Limits, emit func(*Block) error) error {
	r := &reader{Input: in, Limits: limits, emit: emit}
	for {
		l, err := r.Next()
		if textio.AtEOF(err) {
			if r.unknown != nil {
				return r.unknown
			}
			return r.finish()
		}
		if err == nil {
			err = r.line(l)
		}
		if err != nil {
			return err
		}
	}
}

// line takes a line outside a matrix.
func (r *reader) line(l textio.Line) error {
	if err := r.CheckText(l); err != nil {
		return err
	}
	text := textio.Trim(textio.Uncomment(l.Text))
	if len(text) == 0 || textio.IsRule(text) {
		return nil
	}
	word := keyword(text)
	begins := beginsMatrix(text)
	if r.closed && (begins || strings.HasSuffix(word, "-representation")) {
		if begins && r.trailing > 0 {
			return r.Failf(r.trailing, "ambiguous: this option may belong to the matrix above it or below it; "+
				"start the one below with its representation")
		}
		if err := r.finish(); err != nil {
			return err
		}
		r.block, r.options = Block{}, options{}
	}
	if r.block.Start == 0 && Starts(text) {
		r.block.Start = l.No
	}
	if !begins {
		return r.option(text, l.No)
	}
	_, l.Text = textio.CutField(text) // The size may follow on this line.
	if !textio.IsBlank(l.Text) {
		r.PutBack(l)
	}
	return r.matrix(&r.block, l.No)
}

func (r *reader) finish() error {
	b := &r.block
	switch {
	case !r.closed && b.Start == 0:
		return r.Failf(max(r.Ended, 1), `not in cddlib's format: there is no line "begin"`)
	case !r.closed:
		return r.Failf(b.Start, `cut-off file: no "begin" follows`)
	case len(b.Rows) == 0:
		return r.Fail(b.Start, textio.ErrEmpty)
	case b.IsV && r.saysH:
		return r.Failf(b.Start,
			`ambiguous: "H-representation" means inequalities, and "hull" or "V-representation" means points`)
	case b.IsV && len(b.Linearity) > 0:
		return r.Failf(b.Start, "not a polytope: its linearity holds whole lines")
	case b.IsV && r.nonnegative:
		return r.Failf(b.Start, `the option "nonnegative" is for inequalities, and these are points`)
	}
	for j := 1; r.nonnegative && j < b.Rows.Cols(); j++ {
		row := make(exact.Vector, b.Rows.Cols())
		row[j] = exact.New(1)
		b.Rows = append(b.Rows, row)
	}
	return r.emit(b)
}

// nextInMatrix returns the next line between the "begin" on line start and its "end".
func (r *reader) nextInMatrix(start int) (textio.Line, error) {
	for {
		l, err := r.NextData()
		if textio.AtEOF(err) {
			return l, r.Failf(start, `cut-off matrix: "begin" has no "end"`)
		}
		text := textio.SkipSpace(l.Text)
		isSize := textio.HasPrefix(text, "***** ") && textio.StartsNumber(textio.SkipSpace(text[5:]))
		if err != nil || text[0] != '*' || isSize {
			return l, err
		}
	}
}

func (r *reader) matrix(b *Block, start int) error {
	size, err := r.nextInMatrix(start)
	if err != nil {
		return err
	}
	count, rest := textio.CutField(size.Text)
	width, rest := textio.CutField(rest)
	rows, okRows := textio.ParseDigits(count)
	cols, okCols := textio.ParseDigits(width)
	uncounted := string(count) == "*****" // lrs writes the size before it knows it
	if uncounted {
		rows, okRows = 0, true
	}
	if !okRows || !okCols || cols < 2 || !slices.Contains([]string{"integer", "rational", "real"}, keyword(rest)) {
		return r.Failf(size.No, `expected "rows columns integer" (or rational, or real), found %s`, textio.Quote(size.Text))
	}
	if err := r.Size(rows, cols-1); err != nil {
		return r.Fail(size.No, err)
	}
	ragged := func(no int, n int64) error {
		return r.Failf(no, "ragged matrix: this row has %d numbers, and line %d promises %d", n, size.No, cols)
	}
	var row []byte // so far: a row may be wrapped over several lines
	for have := int64(0); ; {
		l, err := r.nextInMatrix(start)
		if err != nil {
			return err
		}
		ended := keyword(l.Text) == "end"
		n := int64(textio.CountFields(l.Text))
		switch {
		case have > 0 && (ended || have+n > cols):
			return ragged(b.Lines[len(b.Rows)], have)
		case ended && !uncounted && int64(len(b.Rows)) != rows:
			return r.Failf(l.No, "line %d promises %d rows, and there are %d", size.No, rows, len(b.Rows))
		case ended:
			r.closed = true
			return nil
		case n > cols && n != rows*cols: // A whole matrix may stand on one line.
			return ragged(l.No, n)
		}
		for field, rest := textio.CutField(l.Text); len(field) > 0; field, rest = textio.CutField(rest) {
			if have == 0 {
				b.Lines, row = append(b.Lines, l.No), row[:0]
			}
			row = append(append(row, field...), ' ')
			have = (have + 1) % cols
			if have > 0 {
				continue
			}
			vector, err := r.parseRow(row, int(cols))
			if err == nil {
				err = r.Size(int64(len(b.Rows)+1), cols-1)
			}
			if err != nil {
				return r.Fail(l.No, err)
			}
			b.Rows = append(b.Rows, vector)
		}
	}
}

// parseRow returns the row times the least common multiple of its
// denominators. Arithmetic on big numbers is charged as if it were
// text, so that a bomb of fractions is refused as quickly as one of blanks.
func (r *reader) parseRow(text []byte, cols int) (exact.Vector, error) {
	row := make(exact.Vector, cols)
	scale := exact.New(1)
	for j := range row {
		var field []byte
		field, text = textio.CutField(text)
		if v, ok := textio.ParseShort(field); ok {
			row[j] = exact.New(v).Mul(scale)
			continue
		}
		v, err := r.ParseRational(field, r.NumberBytes)
		if err != nil {
			return nil, err
		}
		bottom := exact.FromBig(v.Denom())
		factor := bottom.Floor(exact.GCD(scale, bottom))
		for i := range j {
			row[i] = row[i].Mul(factor)
		}
		scale = scale.Mul(factor)
		row[j] = exact.FromBig(v.Num()).Mul(scale.Floor(bottom))
		r.SpentBytes += (j + 8) * (8 + row[j].BitLen()/64 + scale.BitLen()/64)
	}
	return row, nil
}
