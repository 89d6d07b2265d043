package tabular

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/facetwork/facetwork/internal/textio"
)

var (
	// grouped matches digits in groups of three, with any fraction after them.
	grouped = map[byte]textio.Pattern{
		'.': textio.NewPattern(`^[-+]?[1-9]\d{0,2}((,\d{3})+|( \d{3})+|('\d{3})+)(\.\d*)?$`),
		',': textio.NewPattern(`^[-+]?[1-9]\d{0,2}((\.\d{3})+|( \d{3})+|('\d{3})+)(,\d+)?$`),
	}
	fortran  = strings.NewReplacer("D", "e", "d", "e")
	fraction = textio.NewPattern(`^[-+]?\d+/\d+$`)
	list     = textio.NewPattern(`^[\[({] *([\[({]|array\().*[\])}]$`)
	missing  = textio.NewPattern(`(?i)^(|[-?.]+|[-+]?(nan|inf)|<?na>?|#n/a|#\w+(/0)?[!?]|n/a|null|none|nil|missing|\\N)$`)
)

// Plain rewrites a decimal number whose mark is given with a point, an e and no
// grouping of digits. It reports whether the cell is such a number.
func Plain(cell string, mark byte) (string, bool) {
	foreign := func(r rune) bool { return (r < '0' || r > '9') && r != rune(mark) && !strings.ContainsRune("+-eE", r) }
	if cell == "" || cell[0] > '9' || cell[len(cell)-1] == ',' {
		return cell, false
	}
	plain := cell
	if strings.ContainsFunc(cell, foreign) {
		plain = fortran.Replace(cell)
		if grouped[mark].MatchString(cell) {
			plain = strings.Join(strings.FieldsFunc(cell, foreign), "")
		} else if strings.ContainsFunc(plain, foreign) {
			return cell, false
		}
	}
	plain = strings.Replace(plain, ",", ".", 1)
	if _, err := strconv.ParseFloat(plain, 64); err != nil && !errors.Is(err, strconv.ErrRange) {
		return cell, false
	}
	return plain, true
}

// IsNumber reports a fraction, or a number with either decimal mark.
func IsNumber(cell string) bool {
	if _, ok := Plain(cell, '.'); ok {
		return true
	}
	_, ok := Plain(cell, ',')
	return ok || fraction.MatchString(cell)
}

// IsList reports a bracketed list of lists.
func IsList(cell string) bool {
	n := len(cell)
	if n < 4 || strings.IndexByte("[({", cell[0]) < 0 {
		return false
	}
	return list.MatchString(cell[:min(n-1, 20)] + cell[n-1:])
}

// IsMissing reports an empty cell, or one of the signs for a value that is lost.
func IsMissing(cell string) bool { return missing.MatchString(cell) }

func isValue(cell string) bool { return IsNumber(cell) || IsList(cell) }

// DecimalMark returns the mark that the given columns use. The first number that
// can be read in one way only decides. Failing that the mark is the point, unless
// there is a number such as 1,234, or one such as 1.234 and doubtPoint is set.
func (t *Table) DecimalMark(rows []Row, columns []int, doubtPoint bool) (byte, error) {
	var doubt error
	for _, row := range rows {
		for _, j := range columns {
			cell := row.Cells[j]
			if !strings.ContainsAny(cell, ".,") {
				continue
			}
			withPoint, point := Plain(cell, '.')
			withComma, comma := Plain(cell, ',')
			switch {
			case point && !comma:
				return '.', nil
			case comma && !point:
				return ',', nil
			case point && doubt == nil && (doubtPoint || strings.Contains(cell, ",")):
				doubt = t.in.Failf(row.Line, "%s: ambiguous: %s could be %s or %s", t.Column(j), cell, withPoint, withComma)
			}
		}
	}
	return '.', doubt
}

// Column names a column in a message.
func (t *Table) Column(j int) string {
	if t.Names[j] == "" {
		return fmt.Sprintf("column %d", j+1)
	}
	return fmt.Sprintf("column %.40q", t.Names[j])
}

// Find returns the position of the one column that has a name, in any case.
func (t *Table) Find(name string) (int, error) {
	at := -1
	for j, other := range t.Names {
		if !strings.EqualFold(name, other) {
			continue
		}
		if at >= 0 {
			return 0, t.in.Failf(t.HeaderLine, "the header has two columns %q", name)
		}
		at = j
	}
	if at < 0 {
		return 0, t.in.Failf(max(t.HeaderLine, 1), "the header has no column %q", name)
	}
	return at, nil
}
