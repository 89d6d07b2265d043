package polyfile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/facetwork/facetwork/internal/tabular"
	"github.com/facetwork/facetwork/internal/textio"
)

const addHeader = "name the columns in a header such as x1,x2,..."

// table is one polytope written a point to a line. Which columns are
// coordinates can be told only from all of it.
type table struct {
	*reader
	file  *tabular.Table
	names []string // in lower case, and all empty if there is no header
	rows  []tabular.Row
}

// readTable reads to the end of the file.
func (r *reader) readTable() error {
	file, err := tabular.Open(r.Input, tabular.Options{})
	if fault, ok := errors.AsType[*textio.Error](err); ok && errors.Is(err, tabular.ErrHeader) {
		return r.Failf(fault.Line, "%w; %s, and start a title with #", fault.Err, addHeader)
	}
	if err != nil {
		return err
	}
	t := table{reader: r, file: file}
	for row, err := range file.Rows() {
		switch {
		case err != nil:
		case r.records > 0 || len(t.rows) == 0 && slices.ContainsFunc(row.Cells, tabular.IsList):
			err = t.emitRow(row)
		case row.Repeat > 0:
			err = r.Failf(row.Repeat, "the header is repeated, but a table holds one polytope")
		case len(t.rows) == MaxPoints:
			err = r.Fail(row.Line, CheckSize(MaxPoints+1, 1))
		case (len(t.rows)+1)*len(row.Cells) > MaxCoordinates:
			err = r.Fail(row.Line, textio.OverLimit(MaxCoordinates, "cells in one table"))
		default:
			t.rows = append(t.rows, row)
		}
		if err != nil {
			return err
		}
	}
	if len(t.rows) == 0 {
		return nil
	}
	return t.emitPoints()
}

// emitRow reads a row that holds a whole polytope as the JSON object it would be.
func (t *table) emitRow(row tabular.Row) error {
	object := []byte("{")
	for j, cell := range row.Cells {
		if tabular.IsMissing(cell) {
			continue
		}
		if !tabular.IsList(cell) && (cell[0] != '[' || cell[len(cell)-1] != ']') {
			cell = strconv.Quote(cell)
		}
		object = fmt.Appendf(object, "%q:%s,", t.file.Names[j], cell)
	}
	p := listReader{lexer: lexer{reader: t.reader, rest: append(object, '}'), no: row.Line}}
	if v := p.value(); v.shape == polytope {
		p.emitList(v)
	} else if v.shape != polytopes {
		p.failf(row.Line, `the column that holds a list of points must be named "vertices" or "points"`)
	}
	return p.err
}

func (t *table) emitPoints() error {
	for _, name := range t.file.Names {
		t.names = append(t.names, strings.ToLower(name))
	}
	if len(t.names) > 1 && t.names[0] == "line" && countFunc(t.names, isAxisName) == 0 {
		return t.Failf(t.file.HeaderLine, "%w: this is a table of results", textio.ErrEmpty)
	}
	// A title such as "Vertex list" may have a word for each column by chance.
	hasIndex := slices.Contains(t.names, "id") || slices.Contains(t.names, "index")
	if !t.file.Certain && !hasIndex && countFunc(t.names, isCoordinateName) < 2 {
		clear(t.names)
	}
	rec := Record{Line: t.rows[0].Line}
	columns, err := t.coordinates(&rec.Claims)
	if err != nil || len(columns) == 0 {
		return err
	}
	if rec.Points, err = t.numbers(columns); err != nil {
		return err
	}
	if t.labelsNameAxes() {
		rec.Points = transpose(rec.Points)
	} else if err := t.checkRowsArePoints(columns, rec.Points); err != nil {
		return t.Fail(rec.Line, err)
	}
	if isAxisName(t.names[columns[0]]) && t.opts.mayKeepOnes() {
		return t.emit(rec)
	}
	return t.emitVectors(rec, false)
}

func (t *table) numbers(columns []int) ([][]Number, error) {
	// 1.000 may be a thousand among plain integers. If all numbers are written so,
	// the two readings differ only in scale.
	hasPlain := slices.ContainsFunc(t.rows, func(row tabular.Row) bool {
		return slices.ContainsFunc(columns, func(j int) bool { return !strings.Contains(row.Cells[j], ".") })
	})
	mark, err := t.file.DecimalMark(t.rows, columns, hasPlain && t.file.Delimiter != ',')
	if fault, ok := errors.AsType[*textio.Error](err); ok {
		return nil, t.Failf(fault.Line, "%w; write it without a mark, or with a point and four decimals", fault.Err)
	}
	coords := make([]Number, 0, len(t.rows)*len(columns))
	for _, row := range t.rows {
		for _, j := range columns {
			plain, fits := tabular.Plain(row.Cells[j], mark)
			x, err := t.number([]byte(plain), t.opts.Coordinates)
			if !fits && strings.ContainsAny(plain, ".,") && tabular.IsNumber(plain) {
				err = fmt.Errorf("%.40q does not fit the decimal mark %q of the other numbers", plain, mark)
			}
			if t.SpentBytes > textio.MaxRecordBytes {
				err = textio.OverLimit(textio.MaxRecordBytes, "bytes of numbers for one polytope")
			}
			if err != nil {
				return nil, t.Failf(row.Line, "%s: %w", t.file.Column(j), err)
			}
			coords = append(coords, x)
		}
	}
	return pointsOf(coords, len(columns)), nil
}

// labelsNameAxes reports rows labelled x, y, ... or x1, x2, ..., so that the
// points are the columns.
func (t *table) labelsNameAxes() bool {
	isLabelled := func(row tabular.Row) bool { return isAxisName(strings.ToLower(row.Cells[0])) }
	n := len(t.rows)
	return 1 < n && n < len(t.names) && !isAxisName(t.names[1]) && countFunc(t.rows, isLabelled) == n
}

func transpose(rows [][]Number) [][]Number {
	columns := make([][]Number, len(rows[0]))
	for _, row := range rows {
		for j, x := range row {
			columns[j] = append(columns[j], x)
		}
	}
	return columns
}

// checkRowsArePoints refuses a table that has another likely reading.
func (t *table) checkRowsArePoints(columns []int, points [][]Number) error {
	n, dim, first := len(points), len(columns), columns[0]
	label := ""
	if first > 0 {
		label = strings.ToLower(t.rows[0].Cells[first-1])
	}
	if !isCoordinateName(t.names[first]) && label == "" && dim >= 3 && n >= 4 && numbersRows(points) {
		return errors.New("ambiguous: the first column may be a coordinate or may number the rows; " +
			"name the columns in a header such as x,y,z or index,x,y")
	}
	if t.file.HeaderLine == 0 && len(label) > 1 && isLabelName(label) { // as in "name,1,2"
		return fmt.Errorf("%w; %s", tabular.ErrHeader, addHeader)
	}
	isNegative := func(x Number) bool { return x.Big().Sign() < 0 }
	isPositive := func(x Number) bool { return x.Int > 0 }
	bareLine := n == 1 && t.file.Delimiter == ' ' && t.file.HeaderLine == 0
	switch {
	case isAxisName(t.names[first]):
	case bareLine && !slices.ContainsFunc(points[0], isNegative) && countFunc(points[0], isPositive) >= 4:
		return errors.New("as a weight system, this line lacks a degree that is the sum of its weights; " +
			"if it is one point, write it as [[...]]")
	case 1 < n && n < dim:
		return errWide(n, dim)
	case 1 < n && n == dim && !hasOnes(points):
		return fmt.Errorf("ambiguous: the points of a square table may be its rows or its columns; for rows, %s", addHeader)
	}
	return t.checkBlocks(points)
}

// checkBlocks refuses a table whose empty lines may separate polytopes.
func (t *table) checkBlocks(points [][]Number) error {
	blocks, whole, start := 0, 0, 0
	for end := 1; end <= len(points); end++ {
		if end < len(points) && !t.rows[end].Gap {
			continue
		}
		// The two bases of a prismatoid are often set apart.
		block := points[start:end]
		isBase := t.opts.Coordinates == Rationals && !hasOnes(points) &&
			slices.ContainsFunc(transpose(block), func(c []Number) bool { return countFunc(c, c[0].equals) == len(c) })
		if len(block) >= max(len(block[0]), 3) && !isBase { // It could be a polytope, or a facet of one.
			whole++
		}
		blocks, start = blocks+1, end
	}
	if whole > 1 {
		return fmt.Errorf("ambiguous: empty or comment lines cut the table into %d blocks, "+
			"which may be one polytope or several; remove the lines, or write each block as a list", blocks)
	}
	return nil
}

// numbersRows reports a first coordinate that counts from 0 or from 1.
func numbersRows(points [][]Number) bool {
	start := points[0][0].Int
	for i, p := range points {
		if !p[0].is(start + int64(i)) {
			return false
		}
	}
	return start == 0 || start == 1
}

func errWide(rows, cols int) error {
	return fmt.Errorf(`ambiguous: %d rows of %d numbers may have the points as rows or as columns; `+
		`for columns, write the bare numbers under a line "%d %d", and for rows, a list [[...],[...]]`,
		rows, cols, rows, cols)
}
