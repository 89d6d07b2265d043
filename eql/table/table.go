package table

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/internal/tabular"
)

// Errors that an option, or another choice of columns, resolves.
var (
	ErrDecimal = errors.New("the decimal mark must be given")
	ErrHeader  = errors.New("say whether the table has a header")
	ErrText    = errors.New("the column holds no plain numbers")
)

// Header says whether a table's first row holds the names of its columns.
type Header = tabular.Header

const (
	// HeaderAuto takes a row of words for names and a row of numbers for data.
	HeaderAuto = tabular.HeaderAuto
	// HeaderYes takes the first row for names even if it holds numbers.
	HeaderYes = tabular.HeaderYes
	// HeaderNo names the columns x1, x2 and so on.
	HeaderNo = tabular.HeaderNo
)

// Options settles what a file leaves open. The zero value finds it all out.
type Options struct {
	Delimiter rune // ' ' stands for any run of spaces and tabs
	Decimal   rune // '.' or ','
	Header    Header
}

// Table is the cells of a file, not yet read as numbers.
type Table struct {
	// Notes tells what was passed over or assumed, to be shown to the user.
	Notes []string

	file    *tabular.Table
	columns []column
	rows    []tabular.Row
	decimal byte
}

type column struct {
	name  string
	index int
}

// tidy returns a name with one spelling for its accents and spaces.
func tidy(name string) string { return norm.NFC.String(strings.Join(strings.Fields(name), " ")) }

// Names returns the names of the columns.
func (t *Table) Names() []string {
	names := make([]string, len(t.columns))
	for j, c := range t.columns {
		names[j] = c.name
	}
	return names
}

// Words returns the names of the columns that hold words, such as labels or
// remarks: no cell is a number, and in most a letter comes before any digit. So
// dates and amounts such as "$5" or "12 kg" are not words.
func (t *Table) Words() []string {
	var names []string
	for _, c := range t.columns {
		lead := 0
		for _, r := range t.rows {
			s := r.Cells[c.index]
			if tabular.IsNumber(s) {
				lead = 0
				break
			}
			if wordFirst.MatchString(s) && !tabular.IsMissing(s) {
				lead++
			} else if !tabular.IsMissing(s) {
				lead--
			}
		}
		if lead > 0 {
			names = append(names, c.name)
		}
	}
	return names
}

var wordFirst = regexp.MustCompile(`^\PN*\pL`)

// Lines returns the line of the file on which each row starts.
func (t *Table) Lines() []int {
	lines := make([]int, len(t.rows))
	for i, r := range t.rows {
		lines[i] = r.Line
	}
	return lines
}

// Find returns the position among [Table.Names] of the column with this name, or
// else of the only one that differs from it just in case.
func (t *Table) Find(name string) (int, error) {
	name, alike := tidy(name), []int(nil)
	for j, c := range t.columns {
		if c.name == name {
			return j, nil
		}
		if strings.EqualFold(c.name, name) {
			alike = append(alike, j)
		}
	}
	if len(alike) != 1 {
		return 0, fmt.Errorf("there is no column %q; the columns are %.40q", name, t.Names())
	}
	return alike[0], nil
}

// Numbers returns the values in the named columns, row by row.
func (t *Table) Numbers(names []string) ([][]float64, error) {
	var columns []int
	for _, name := range names {
		j, err := t.Find(name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(columns, t.columns[j].index) {
			return nil, fmt.Errorf("the column %q is used twice", t.columns[j].name)
		}
		columns = append(columns, t.columns[j].index)
	}
	mark, err := t.decimalMark(columns)
	if err != nil {
		return nil, err
	}
	rows := make([][]float64, len(t.rows))
	for i, r := range t.rows {
		rows[i] = make([]float64, len(columns))
		for j, c := range columns {
			if rows[i][j], err = t.number(r, c, mark); err != nil {
				return nil, err
			}
		}
	}
	return rows, nil
}

// Data returns the named columns as data to learn target from inputs.
func (t *Table) Data(inputs []string, target string) (*eql.Data, error) {
	if len(inputs) == 0 {
		return nil, fmt.Errorf("there is no column besides %q to learn it from", target)
	}
	rows, err := t.Numbers(append(slices.Clone(inputs), target))
	if err != nil {
		return nil, err
	}
	d := &eql.Data{Names: slices.Clone(inputs), Target: target}
	for _, row := range rows {
		d.X, d.Y = append(d.X, row[:len(inputs):len(inputs)]), append(d.Y, row[len(inputs)])
	}
	return d, nil
}
