package polyfile

import (
	"slices"
	"strings"

	"github.com/facetwork/facetwork/internal/tabular"
	"github.com/facetwork/facetwork/internal/textio"
)

// coordinates returns, in the order of the axes, the columns that are not empty,
// text or an index. A column that states the side goes into claims.
func (t *table) coordinates(claims *Claims) ([]int, error) {
	var columns []int
	for j, name := range t.names {
		cells := make([]string, len(t.rows))
		for i, row := range t.rows {
			cells[i] = row.Cells[j]
		}
		isIndex, err := t.isIndex(j, cells, len(columns) == 0)
		givesSide := isSideKey(name) && isSide(cells[0])
		switch {
		case err != nil:
			return nil, err
		case givesSide && slices.Min(cells) != slices.Max(cells):
			return nil, t.ambiguous(j, "names more than one side, but a table holds one polytope")
		case givesSide:
			*claims = statedSide(cells[0])
		case isCoordinateName(name) || !isIndex && !t.isText(cells):
			columns = append(columns, j)
		}
	}
	isNamed := func(j int) bool { return isCoordinateName(t.names[j]) }
	axes := countFunc(columns, isNamed)
	for _, j := range columns {
		isOddOneOut := axes >= 2 && !isNamed(j) && len(t.names[j]) != 1
		if isOddOneOut || new(Header).field(t.names[j]) != nil {
			return nil, t.ambiguous(j, "holds numbers but is not named like the coordinates; remove or rename it")
		}
	}
	if axes == len(columns) && t.namesGiveOrder(columns) {
		slices.SortStableFunc(columns, func(a, b int) int { return compareAxes(t.names[a], t.names[b]) })
	}
	return columns, nil
}

func (t *table) ambiguous(column int, why string) error {
	return t.Failf(t.rows[0].Line, "ambiguous: %s %s", t.file.Column(column), why)
}

// isText reports a column that is empty, or has words and not even a faulty number.
func (t *table) isText(cells []string) bool {
	if slices.ContainsFunc(cells, func(c string) bool { return textio.StartsNumber([]byte(c)) }) {
		return false
	}
	isWord := func(c string) bool {
		return !tabular.IsMissing(c) && !strings.EqualFold(c, "true") && !strings.EqualFold(c, "false")
	}
	return slices.Max(cells) == "" || slices.ContainsFunc(cells, isWord) && (len(cells) > 1 || t.file.HeaderLine > 0)
}

// partners holds the names that are an index beside x and y, and a coordinate
// beside one of their own kind.
var partners = map[string][]string{"i": {"j"}, "n": {"m", "k"}, "row": {"col", "column"}}

// isIndex reports a column that is headed as one that numbers the rows. first
// says that no coordinate comes before it.
func (t *table) isIndex(j int, cells []string, first bool) (bool, error) {
	name := t.names[j]
	named := slices.Max(t.names) != ""
	leads := first && j < len(t.names)-1 // Only there may an index lack a name.
	if !named || !isLabelName(name) || name == "" && !leads || t.isText(cells) {
		return false, nil
	}
	allNumbers := countFunc(cells, tabular.IsNumber) == len(cells)
	repeats := allNumbers && len(slices.Compact(slices.Sorted(slices.Values(cells)))) < len(cells)
	if own := partners[name]; own != nil && !slices.ContainsFunc(t.names, isAxisName) {
		if repeats || slices.ContainsFunc(own, func(partner string) bool { return slices.Contains(t.names, partner) }) {
			return false, nil
		}
		return false, t.ambiguous(j, `may be a coordinate or may number the rows; name it "index", or else `+addHeader)
	}
	if repeats {
		return false, t.ambiguous(j, "is headed like an index but repeats its values; a table holds one polytope")
	}
	return true, nil
}

// namesGiveOrder reports columns named x, y, z, w or x1, x2, ..., which mean the
// same in any order. Where w comes just before x it is meant to be first.
func (t *table) namesGiveOrder(columns []int) bool {
	if len(columns) < 2 || t.names[columns[0]] == "w" && t.names[columns[1]] == "x" {
		return false
	}
	stem := func(j int) string {
		if name := t.names[j]; len(name) > 1 || !strings.Contains("xyzw", name) {
			return strings.TrimRight(name, "0123456789")
		}
		return ""
	}
	return !slices.ContainsFunc(columns, func(j int) bool { return stem(j) != stem(columns[0]) })
}
