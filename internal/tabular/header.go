package tabular

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/facetwork/facetwork/internal/textio"
)

// ErrHeader is the cause for a first row that a header would explain.
var ErrHeader = errors.New("ambiguous: this row could hold names or data")

// Header says whether a table has a header.
type Header int

const (
	// HeaderAuto takes a row of words for names and a row of numbers for data.
	HeaderAuto Header = iota
	// HeaderYes takes the first row for names if there is no row of words.
	HeaderYes
	// HeaderNo takes whatever is above the data for titles.
	HeaderNo
)

var symbol = textio.NewPattern(`^\pL_?[0-9]*$`)

// countSymbols counts the names such as x, y or a_1, which titles seldom have.
func countSymbols(names []string) int {
	return len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !symbol.MatchString(name) }))
}

func areSymbols(names []string) bool { return countSymbols(names) == max(countFilled(names), 2) }

// takeHeader sets the names, and returns the positions among rows at which the
// titles end and the body starts. comment is the last one above the data.
func (t *Table) takeHeader(rows []Row, first int, comment line, mode Header) (titles, body int, err error) {
	if mode == HeaderNo {
		return first, first, nil
	}
	data, at := rows[first:], -1
	// Of several headers in a run of lines the first counts, so that a row of
	// units is refused. No unit is called x.
	for i := first - 1; i >= 0; i-- {
		names := t.asNames(rows[i].Cells, data, i+1 < len(rows) && rows[i+1].Gap)
		unlikeProse := countFilled(names) > 1 && (t.Delimiter != ' ' || countSymbols(names) > 1)
		if names != nil && (i == first-1 || unlikeProse) {
			at, t.Names, t.HeaderLine, t.header = i, names, rows[i].Line, filledPart(rows[i].Cells)
		}
		if rows[i].Gap || slices.Contains(t.Names, "x") || slices.Contains(t.Names, "x1") {
			break
		}
	}
	if at >= 0 {
		t.Certain = t.Delimiter != ' '
		return at, at + 1, nil
	}

	isHeader, err := t.firstRowIsHeader(data, mode)
	if isHeader {
		t.Names, t.HeaderLine, t.Certain = data[0].Cells, data[0].Line, true
		if len(data) > 1 && len(data[1].Cells) == len(t.Names)+1 && t.Delimiter == ' ' {
			t.Names = append([]string{""}, t.Names...)
		}
		return first, first + 1, nil
	}
	// NumPy writes the header as a comment.
	if comment.no > 0 && err == nil {
		comment.text = trim(comment.text)[1:]
		row, _ := t.split(comment, t.Delimiter) // a comment that cannot be split has no cells
		names := t.asNames(row.Cells, data, true)
		if len(filledPart(names)) == len(t.shape) {
			t.Names, t.HeaderLine = names, comment.no
			t.note("took the column names from the comment on line %d", comment.no)
		}
	}
	return first, first, err
}

// asNames returns the names that a row gives to the columns of the data, or nil
// if it is a title. apart says that it stands apart from the row below.
func (t *Table) asNames(cells []string, data []Row, apart bool) []string {
	width := len(t.shape)
	if t.Delimiter == ' ' && len(cells) == width+1 && strings.HasSuffix(cells[0], ":") { // as in NIST's "Data: y x"
		cells = cells[1:]
	}
	names := filledPart(cells)
	fits := false
	switch {
	case len(names) == 0 || t.shape.tally(names).values > 0:
	case len(names) == width-1 && width > 2 && names[0] != "" && t.startsWithIndex(data, names):
		return append([]string{""}, names...) // pandas and R leave the index out of the header
	case len(names) == width || width == 0 || areSymbols(names):
		fits = true
	case t.Delimiter != ' ' && countFilled(names) > 1:
		fits = len(names) >= t.shape.needed() && len(cells) >= width || !apart
	}
	if !fits {
		return nil
	}
	return cells
}

// startsWithIndex reports rows of values after a first column that names or
// numbers them. In a table that pandas printed, the numbers need only rise.
func (t *Table) startsWithIndex(data []Row, names []string) bool {
	if t.shape.needed() < len(t.shape) || t.shape[0] != 'v' {
		return t.shape.needed() == len(t.shape)
	}
	last, gaps := -1, t.Delimiter == ' ' && areSymbols(names)
	for _, row := range data {
		if !t.shape.fits(row) {
			continue
		}
		index, err := strconv.Atoi(row.Cells[0])
		if err != nil || index <= last || !gaps && index > max(last+1, 1) {
			return false
		}
		last = index
	}
	return true
}

// firstRowIsHeader decides about a first row that has numbers in it.
func (t *Table) firstRowIsHeader(data []Row, mode Header) (bool, error) {
	if mode == HeaderYes || len(data) == 0 {
		return len(data) > 0, nil
	}
	row := data[0]
	if t.shape.tally(row.Cells).words > 0 {
		return false, t.in.Fail(row.Line, ErrHeader)
	}
	if len(data) < 2 {
		return false, nil
	}
	// pandas numbers unnamed columns from 0, and leaves a gap above its index.
	isFilled := func(cell string) bool { return cell != "" }
	start, next := slices.IndexFunc(row.Cells, isFilled), data[1].Cells
	numbers := filledPart(row.Cells)[max(start, 0):]
	fromZero := len(numbers) > 0 && countsFrom(0, numbers)
	aboveDecimals := strings.Contains(strings.Join(next, ""), ".")
	fromOne := len(numbers) > 1 && countsFrom(1, numbers)
	switch {
	case start == slices.IndexFunc(next, isFilled)+1 && (fromZero || fromOne):
		return true, nil
	case !fromZero:
		return false, nil
	case t.Delimiter == ' ' && len(next) == len(numbers)+1 && t.startsWithIndex(data[1:], nil):
		return true, nil
	case len(numbers) > 1 && len(next) == len(row.Cells) && (t.Delimiter != ' ' || aboveDecimals):
		return false, t.in.Fail(row.Line, fmt.Errorf("%w, since pandas numbers its columns so", ErrHeader))
	}
	return false, nil
}

func countsFrom(first int, cells []string) bool {
	for j, cell := range cells {
		if cell != strconv.Itoa(first+j) {
			return false
		}
	}
	return true
}
