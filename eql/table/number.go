package table

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/internal/tabular"
)

// decimalMark returns the mark that the columns at the given positions use.
func (t *Table) decimalMark(columns []int) (byte, error) {
	if t.decimal != 0 {
		return t.decimal, nil
	}
	// Where commas are decimal, spreadsheets write semicolons between cells.
	mark, err := t.file.DecimalMark(t.rows, columns, t.file.Delimiter == ';')
	if err != nil {
		return 0, fmt.Errorf("%w; %w", err, ErrDecimal)
	}
	return mark, nil
}

// number reads cell j of a row.
func (t *Table) number(row tabular.Row, j int, mark byte) (float64, error) {
	cell := row.Cells[j]
	plain, ok := tabular.Plain(cell, mark)
	v, _ := strconv.ParseFloat(plain, 64) // infinite if out of range
	if ok && math.Abs(v) <= eql.MaxValue {
		return v, nil
	}
	cause := fmt.Errorf("%.40q is not a number", cell)
	_, withPoint := tabular.Plain(cell, '.')
	_, withComma := tabular.Plain(cell, ',')
	switch {
	case ok:
		cause = fmt.Errorf("%.40s is beyond the limit of %g", cell, eql.MaxValue)
	case cell == "":
		cause = errors.New("the cell is empty")
	case tabular.IsMissing(cell) && !math.IsInf(v, 0):
		cause = fmt.Errorf("the value is missing (%.40s)", cell)
	case withPoint || withComma:
		cause = fmt.Errorf("%.40q does not fit the decimal mark %q of the other numbers", cell, mark)
	case !slices.ContainsFunc(t.rows, func(r tabular.Row) bool { return tabular.IsNumber(r.Cells[j]) }):
		cause = fmt.Errorf("%w; %w", cause, ErrText)
	}
	return 0, fmt.Errorf("line %d, %s: %w", row.Line, t.file.Column(j), cause)
}
