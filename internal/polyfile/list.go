package polyfile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/facetwork/facetwork/internal/textio"
)

// shape is how deeply a value is nested.
type shape int

const (
	empty     shape = iota // []
	number                 // 1
	point                  // [1, 2]
	polytope               // [[1, 2], [3, 4]]
	polytopes              // anything deeper, whose records have been emitted
)

func (s shape) String() string {
	return [...]string{"an empty list", "a number", "a point", "a list of points", "a list of polytopes"}[s]
}

// value describes something parsed. Its numbers are on top of listReader.stack.
type value struct {
	shape      shape
	no         int
	rows, cols int
	// matrix marks a notation in which the points are as often the columns.
	matrix bool
	side   *Claims // nil if the text says nothing
	cells  *triangulation
}

// listReader reads bracketed notations. They differ in their brackets and
// wrapping, but all nest numbers in points and points in polytopes.
type listReader struct {
	lexer
	stack   []Number
	held    func() error // emits a list that no later record may overtake
	side    *Claims      // named by an enclosing JSON object
	axes    string       // the keys of the last point written as an object
	lists   int          // that are open
	dataKey string       // the key of the value being read, if that is no polytope
}

func (r *reader) readLists() error {
	p := listReader{lexer: lexer{reader: r}}
	for {
		t, err := p.peekStatement()
		if err != nil || t.kind == tokenEnd {
			return err
		}
		v, err := p.value()
		if err != nil {
			return err
		}
		if err := p.statement(t.kind, v); err != nil {
			return err
		}
	}
}

// peekStatement passes over the punctuation between top-level values.
func (p *listReader) peekStatement() (token, error) {
	for {
		t, err := p.peek()
		if err != nil || t.kind != ',' && t.kind != ';' {
			return t, err
		}
		p.peeked = false
	}
}

// statement deals with a top-level value, whose first token was of the given kind.
func (p *listReader) statement(first byte, v value) error {
	switch v.shape {
	case polytopes:
		return p.checkEnd()
	case empty:
		return p.Fail(v.no, fmt.Errorf("%w: the list is empty", textio.ErrEmpty))
	case number:
		return p.Failf(v.no, "expected a list of points, found a number")
	case point:
		return p.loosePoints(v)
	}
	if err := p.checkEnd(); err != nil {
		return err
	}
	if first == '[' {
		return p.topcom(v)
	}
	return p.emitList(v)
}

// checkEnd refuses a method call or an operator after a list, which would change it.
func (p *listReader) checkEnd() error {
	rest := textio.SkipSpace(p.rest)
	if p.peeked || len(rest) == 0 {
		return nil
	}
	if c := rest[0]; slices.Contains([]byte(".*+-^@'"), c) || isCloser(c) || c == '/' && !isLineComment(rest) {
		return p.Failf(p.no, "unexpected %s after the list; only plain lists are read, not expressions", textio.Quote(rest))
	}
	return nil
}

// loosePoints reads points that have no brackets around them all, as one polytope.
func (p *listReader) loosePoints(first value) error {
	all := value{no: first.no, side: p.side}
	for v := first; ; {
		if err := p.addPoint(&all, v); err != nil {
			return err
		}
		t, err := p.peekStatement()
		if err != nil {
			return err
		}
		if t.kind == tokenLattice {
			p.peeked, all.side = false, new(statedSide(string(t.text)))
		}
		if t.kind == tokenEnd || t.kind == tokenLattice {
			all.matrix = first.matrix
			return p.emitList(all)
		}
		if v, err = p.value(); err != nil {
			return err
		}
		if v.shape != point {
			return p.Failf(v.no, "expected another point, found %v", v.shape)
		}
	}
}

func (p *listReader) addPoint(all *value, v value) error {
	if all.rows > 0 && v.cols != all.cols {
		return p.Failf(v.no, "ragged list: point %d has %d coordinates, and the first has %d", all.rows+1, v.cols, all.cols)
	}
	if all.rows > 0 && v.side != nil && all.side != nil && v.side.IsM != all.side.IsM {
		return p.Failf(v.no, "the list has points of both lattices, M and N")
	}
	all.shape, all.cols, all.side = polytope, v.cols, cmp.Or(v.side, all.side)
	all.rows++
	if all.rows > MaxPoints {
		return p.Fail(v.no, CheckSize(int64(all.rows), 1))
	}
	return nil
}

// top returns the rows of v, which is on top of the stack, until the next push.
func (p *listReader) top(v value) [][]Number {
	switch v.shape {
	case point:
		return [][]Number{p.stack[len(p.stack)-v.cols:]}
	case polytope:
		return pointsOf(p.stack[len(p.stack)-v.rows*v.cols:], v.cols)
	}
	return nil
}

// pop takes the rows of v off the stack.
func (p *listReader) pop(v value) [][]Number {
	rows := p.top(v)
	if rows == nil {
		return nil
	}
	base := len(p.stack) - len(rows)*v.cols
	rows = pointsOf(slices.Clone(p.stack[base:]), v.cols)
	p.stack = p.stack[:base]
	return rows
}

// record takes the polytope v off the stack.
func (p *listReader) record(v value) Record {
	rec := Record{Points: p.pop(v), Line: v.no}
	if v.side != nil {
		rec.Claims = *v.side
	}
	if v.cells != nil {
		rec.Simplices, rec.Heights = v.cells.simplices, v.cells.heights
	}
	return rec
}

func (p *listReader) emitList(v value) error {
	if p.dataKey != "" {
		return p.Failf(v.no, "%q holds lists that are nested too deeply", p.dataKey)
	}
	if err := p.release(); err != nil {
		return err
	}
	return p.finish(v, p.record(v), false)
}

// finish emits the polytope v, whose points are in rec.
func (p *listReader) finish(v value, rec Record, homogeneous bool) error {
	if 1 < v.rows && v.rows < v.cols && !homogeneous && p.opts.Homogeneous != Yes && !hasOnes(rec.Points) {
		if v.matrix {
			return p.Fail(v.no, errWide(v.rows, v.cols))
		}
		p.warnOnce(v.no, "the list has fewer points than coordinates, so the polytope is flat; each inner list is a point")
	}
	// A row that gives its side or a triangulation has its points as they are meant.
	if (v.side != nil || v.cells != nil) && p.opts.Homogeneous == Auto && p.opts.Coordinates != Rationals && !homogeneous {
		return p.emit(rec)
	}
	return p.emitVectors(rec, homogeneous)
}

// value parses anything that may stand in a list.
func (p *listReader) value() (value, error) {
	t, err := p.take()
	if err != nil {
		return value{}, err
	}
	switch {
	case t.kind == tokenNumber || t.kind == tokenString:
		n, err := p.number(t.text, p.opts.Coordinates)
		if err != nil {
			return value{}, p.Fail(t.no, err)
		}
		if len(p.stack) > MaxCoordinates {
			return value{}, p.Fail(t.no, textio.OverLimit(MaxCoordinates, "coordinates in one polytope"))
		}
		p.stack = append(p.stack, n)
		return value{shape: number, no: t.no}, nil
	case t.kind == tokenName:
		return p.call(t)
	case t.kind == '{':
		if next, err := p.peek(); err != nil {
			return value{}, err
		} else if next.kind == tokenString {
			return p.object(t.no)
		}
		return p.list(t)
	case closerOf(t.kind) != 0:
		return p.list(t)
	case t.kind == '.':
		return value{}, p.Failf(t.no, `unexpected "."; a list shortened with "..." has lost its points`)
	}
	return value{}, p.Failf(t.no, "expected a number or a list, found %v", t)
}

// list parses what follows the opening bracket. Items are separated by commas or,
// as numpy and Sage print them, by blanks; in the way of MATLAB and Julia, semicolons
// and, in the outermost list, line ends among blanks end rows.
func (p *listReader) list(open token) (value, error) {
	all := value{no: open.no, side: p.side}
	row := value{shape: point, no: open.no}
	var commas, blanks bool
	p.lists++
	defer func() { p.lists-- }()
	for separated := true; ; {
		t, err := p.peek()
		if err != nil {
			return all, err
		}
		amongBlanks := row.cols > 0 && !separated && !commas
		switch {
		case t.kind == tokenEnd:
			return all, p.Failf(open.no, "cut-off list: the %q opened here is never closed", open.kind)
		case t.kind == closerOf(open.kind):
			p.peeked = false
			if row.cols == 0 {
				return all, nil
			}
			if commas && blanks {
				return all, p.Failf(row.no, "some numbers are separated by commas and some are not")
			}
			if all.rows > 0 {
				return all, p.addPoint(&all, row)
			}
			row.matrix = blanks
			return row, nil
		case t.kind == ',' && !separated:
			p.peeked, separated = false, true
			continue
		case t.kind == ';' && row.cols > 0,
			t.kind == tokenNumber && t.no != row.no && amongBlanks && p.lists == 1 && p.dataKey == "":
			p.peeked = t.kind == tokenNumber // The number starts the next row.
			separated, all.matrix = true, true
			if err := p.addPoint(&all, row); err != nil {
				return all, err
			}
			row.cols = 0
			continue
		case isCloser(t.kind):
			return all, p.Failf(t.no, "%v does not close the %q opened on line %d", t, open.kind, open.no)
		}

		v, err := p.value()
		if err != nil {
			return all, err
		}
		if v.shape == number && (all.shape == empty || all.matrix) {
			if row.cols == 0 {
				row.no = v.no
			} else {
				commas, blanks = commas || separated, blanks || !separated
			}
			row.cols++
		} else if err := p.addItem(&all, row.cols > 0, v); err != nil {
			return all, err
		}
		separated = false
	}
}

// addItem adds v, which is no coordinate, to a list.
func (p *listReader) addItem(all *value, afterNumbers bool, v value) error {
	switch {
	case v.shape == empty:
		return p.Fail(v.no, fmt.Errorf("%w: an inner list is empty", textio.ErrEmpty))
	case afterNumbers || v.shape == number || all.shape != empty && (v.shape == point) != (all.shape == polytope):
		return p.Failf(v.no, "ragged list: %v stands among items of another depth", v.shape)
	case v.shape == point:
		return p.addPoint(all, v)
	}
	all.shape = polytopes
	if v.shape == polytope {
		return p.emitList(v)
	}
	return nil
}
