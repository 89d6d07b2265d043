package polyfile

import (
	"cmp"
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
	axes    []string     // the keys of the last point written as an object
	lists   int          // that are open
	dataKey string       // the key of the value being read, if that is no polytope
}

func (r *reader) readLists() error {
	p := listReader{lexer: lexer{reader: r}}
	for t := p.peekStatement(); t.kind != tokenEnd; t = p.peekStatement() {
		p.statement(t.kind, p.value())
	}
	return p.err
}

// peekStatement passes over the punctuation between top-level values.
func (p *listReader) peekStatement() token {
	for p.accept(',') || p.accept(';') {
	}
	return p.peek()
}

// statement deals with a top-level value, whose first token was of the given kind.
func (p *listReader) statement(first byte, v value) {
	switch v.shape {
	case empty:
		p.failf(v.no, "%w: the list is empty", textio.ErrEmpty)
	case number:
		p.failf(v.no, "expected a list of points, found a number")
	case point:
		p.loosePoints(v)
	case polytope:
		p.checkEnd()
		if first == '[' {
			p.topcom(v)
		} else {
			p.emitList(v)
		}
	case polytopes:
		p.checkEnd()
	}
}

// checkEnd refuses a method call or an operator after a list, which would change it.
func (p *listReader) checkEnd() {
	rest := textio.SkipSpace(p.rest)
	if p.peeked || len(rest) == 0 {
		return
	}
	if c := rest[0]; slices.Contains([]byte(".*+-^@'"), c) || isCloser(c) || c == '/' && !isLineComment(rest) {
		p.failf(p.no, "unexpected %s after the list; only plain lists are read, not expressions", textio.Quote(rest))
	}
}

// loosePoints reads points that have no brackets around them all, as one polytope.
func (p *listReader) loosePoints(first value) {
	all := value{no: first.no, side: p.side, matrix: first.matrix}
	p.addPoint(&all, first)
	for t := p.peekStatement(); t.kind != tokenEnd; t = p.peekStatement() {
		if p.accept(tokenLattice) {
			all.side = new(statedSide(string(t.text)))
			break
		}
		v := p.value()
		if v.shape != point {
			p.failf(v.no, "expected another point, found %v", v.shape)
		}
		p.addPoint(&all, v)
	}
	p.emitList(all)
}

func (p *listReader) addPoint(all *value, v value) {
	switch {
	case all.rows > 0 && v.cols != all.cols:
		p.failf(v.no, "ragged list: point %d has %d coordinates, and the first has %d", all.rows+1, v.cols, all.cols)
	case all.rows > 0 && v.side != nil && all.side != nil && v.side.IsM != all.side.IsM:
		p.failf(v.no, "the list has points of both lattices, M and N")
	case all.rows == MaxPoints:
		p.fail(v.no, CheckSize(MaxPoints+1, 1))
	}
	all.shape, all.cols, all.side = polytope, v.cols, cmp.Or(v.side, all.side)
	all.rows++
}

// push puts a coordinate from line no on the stack.
func (p *listReader) push(no int, x Number) {
	if len(p.stack) > MaxCoordinates {
		p.fail(no, textio.OverLimit(MaxCoordinates, "coordinates in one polytope"))
	}
	p.stack = append(p.stack, x)
}

// top returns the rows of v, which is on top of the stack, until the next push.
// After an error the stack means nothing, and there are no rows.
func (p *listReader) top(v value) [][]Number {
	if p.err != nil || v.shape != point && v.shape != polytope {
		return nil
	}
	if v.shape == point {
		v.rows = 1
	}
	return pointsOf(p.stack[len(p.stack)-v.rows*v.cols:], v.cols)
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

func (p *listReader) emitList(v value) {
	if p.dataKey != "" {
		p.failf(v.no, "%q holds lists that are nested too deeply", p.dataKey)
	}
	p.release()
	if p.err == nil {
		p.err = p.finish(v, p.record(v), false)
	}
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
	if (v.side != nil || v.cells != nil) && p.opts.mayKeepOnes() && !homogeneous {
		return p.emit(rec)
	}
	return p.emitVectors(rec, homogeneous)
}

// value parses anything that may stand in a list.
func (p *listReader) value() value {
	t := p.take()
	switch {
	case t.kind == tokenNumber || t.kind == tokenString:
		x, err := p.number(t.text, p.opts.Coordinates)
		if err != nil {
			p.fail(t.no, err)
		}
		p.push(t.no, x)
		return value{shape: number, no: t.no}
	case t.kind == tokenName:
		t.text = slices.Clone(t.text)
		return p.call(t, p.take())
	case t.kind == '{' && p.peek().kind == tokenString:
		return p.object(t.no)
	case closerOf(t.kind) != 0:
		return p.list(t)
	case t.kind == '.':
		p.failf(t.no, `unexpected "."; a list shortened with "..." has lost its points`)
	default:
		p.failf(t.no, "expected a number or a list, found %v", t)
	}
	return value{}
}

// list parses what follows the opening bracket. Items are separated by commas or,
// as numpy and Sage print them, by blanks; in the way of MATLAB and Julia, semicolons
// and, in the outermost list, line ends among blanks end rows.
func (p *listReader) list(open token) value {
	all := value{no: open.no, side: p.side}
	row := value{shape: point, no: open.no} // the numbers since the last end of a row
	var commas, blanks bool
	p.lists++
	for separated := true; p.err == nil && !p.accept(closerOf(open.kind)); {
		t := p.peek()
		amongBlanks := row.cols > 0 && !separated && !commas
		startsRow := t.kind == tokenNumber && t.no != row.no && amongBlanks && p.lists == 1 && p.dataKey == ""
		switch {
		case t.kind == tokenEnd:
			p.failf(open.no, "cut-off list: the %q opened here is never closed", open.kind)
		case isCloser(t.kind):
			p.failf(t.no, "%v does not close the %q opened on line %d", t, open.kind, open.no)
		case !separated && p.accept(','):
			separated = true
		case startsRow || row.cols > 0 && p.accept(';'):
			p.addPoint(&all, row)
			separated, all.matrix, row.cols = true, true, 0
		default:
			switch v := p.value(); {
			case v.shape != number || all.shape != empty && !all.matrix:
				p.addItem(&all, row.cols > 0, v)
			case row.cols == 0:
				row.no, row.cols = v.no, 1
			default:
				commas, blanks = commas || separated, blanks || !separated
				row.cols++
			}
			separated = false
		}
	}
	p.lists--
	switch {
	case row.cols == 0:
	case commas && blanks:
		p.failf(row.no, "some numbers are separated by commas and some are not")
	case all.rows > 0:
		p.addPoint(&all, row)
	default:
		row.matrix = blanks
		return row
	}
	return all
}

// addItem adds v, which is no coordinate, to a list.
func (p *listReader) addItem(all *value, afterNumbers bool, v value) {
	switch {
	case v.shape == empty:
		p.failf(v.no, "%w: an inner list is empty", textio.ErrEmpty)
	case afterNumbers || v.shape == number || all.shape != empty && (v.shape == point) != (all.shape == polytope):
		p.failf(v.no, "ragged list: %v stands among items of another depth", v.shape)
	case v.shape == point:
		p.addPoint(all, v)
	case v.shape == polytope:
		p.emitList(v)
		fallthrough
	default:
		all.shape = polytopes
	}
}
