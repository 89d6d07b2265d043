package tabular

import (
	"errors"
	"slices"
	"strings"

	"github.com/facetwork/facetwork/internal/textio"
)

// delimiters are in order of preference. Commas and blanks come last, because
// they also occur inside numbers.
const delimiters = "\t;|, "

// shape has a byte for each cell of a row: 'v' for a value, which is a number or
// a list of points, and '-' for anything else.
type shape string

// tally is what a row has in the columns that a shape gives to values.
type tally struct{ values, words, missing int }

func (s shape) tally(cells []string) (n tally) {
	for j, cell := range cells[:min(len(cells), len(s))] {
		switch {
		case s[j] != 'v' || cell == "":
		case isValue(cell):
			n.values++
		case IsMissing(cell):
			n.missing++
		default:
			n.words++
		}
	}
	return n
}

// fits reports a row that has the shape, but for missing values.
func (s shape) fits(row Row) bool {
	n := s.tally(row.Cells)
	return n.values > 0 && n.words == 0 && len(row.Cells) >= s.needed()
}

// needed returns the number of cells up to the last value.
func (s shape) needed() int { return strings.LastIndexByte(string(s), 'v') + 1 }

// usualShape returns the shape whose rows hold the most values and the fewest
// words. Prose has numbers too, but few, and seldom in the same places.
func usualShape(rows []Row) (usual shape) {
	weights := map[shape]int{}
	for _, row := range rows {
		marks := []byte(strings.Repeat("-", len(filledPart(row.Cells))))
		for j := range marks {
			if isValue(row.Cells[j]) {
				marks[j] = 'v'
			}
		}
		s := shape(marks)
		values := strings.Count(string(s), "v")
		switch words := len(s) - values; {
		case words == 0 && values > 1 && weights[s] > 0: // No prose has two such lines.
			weights[s] += headLines * values
		case values > 0:
			weights[s] += max(1, 2*values-words)
		}
		if weights[s] > weights[usual] {
			usual = s
		}
	}
	return usual
}

// splitAll returns the rows among lines, up to the first that cannot be split.
func (t *Table) splitAll(lines []line, delimiter rune) (rows []Row, err error) {
	for _, l := range lines {
		if l.comment {
			continue
		}
		row, err := t.split(l, delimiter)
		if err != nil {
			return rows, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

var (
	// sepLine is the first line by which Excel is told the delimiter.
	sepLine = textio.NewPattern(`^"?sep=([;,|\t])"?[;,|\t]*$`)
	// runsOn matches a number with a delimiter after it.
	runsOn = textio.NewPattern(`^[-+]?[0-9.]+[\t;|, ]`)
)

// findDelimiter returns the delimiter under which the most rows have one shape. A
// row counts double if none of its cells looks like several.
func (t *Table) findDelimiter(head []line) rune {
	best, most := ',', 0
	for _, delimiter := range delimiters {
		occurs := func(l line) bool { return strings.ContainsRune(l.text, delimiter) }
		if delimiter != ' ' && !slices.ContainsFunc(head, occurs) {
			continue
		}
		rows, err := t.splitAll(head, delimiter)
		if most == 0 && errors.Is(err, textio.ErrLimit) {
			best = delimiter // to report the limit
		}
		usual, score := usualShape(rows), 0
		if most == 0 && usual == "" && len(rows) > 0 && len(rows[len(rows)-1].Cells) > 1 && delimiter != ' ' {
			best, most = delimiter, 1 // a header alone
		}
		for _, row := range rows {
			if len(usual) < 2 || !usual.fits(row) {
				continue
			}
			score += 2
			if !slices.ContainsFunc(row.Cells, func(c string) bool { return !isValue(c) && runsOn.MatchString(c) }) {
				score += 2
			}
		}
		if score > most {
			best, most = delimiter, score
		}
	}
	return best
}

// firstData returns the position of the first row of data, which may be damaged.
func (t *Table) firstData(rows []Row) int {
	first := slices.IndexFunc(rows, t.shape.fits)
	if first < 0 { // There is no number, so the fullest row is the header.
		fullest := slices.MaxFunc(rows, func(a, b Row) int { return countFilled(a.Cells) - countFilled(b.Cells) })
		return 1 + slices.IndexFunc(rows, func(row Row) bool { return row.Line == fullest.Line })
	}
	for ; first > 0; first-- {
		above := rows[first-1].Cells
		n := t.shape.tally(above)
		mostlyValues := 2*n.values > countFilled(above)
		inLine := len(filledPart(above)) == len(t.shape) || t.Delimiter != ' ' && !rows[first].Gap
		onlyMissing := n.missing > 0 && n.words == 0
		if !mostlyValues && !onlyMissing && (n.values == 0 || !inLine) {
			break
		}
	}
	return first
}

func countFilled(cells []string) (n int) {
	for _, cell := range cells {
		if cell != "" {
			n++
		}
	}
	return n
}
