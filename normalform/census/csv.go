package census

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/facetwork/facetwork/internal/tabular"
	"github.com/facetwork/facetwork/internal/textio"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform"
)

const csvVersion = 1

// The vertices come last, so that a row cut off anywhere fails to parse.
var csvColumns = [...]string{"version", "first_h11", "count", "polytopes", "vertices"}

// WriteCSV writes a header and a row for each facet, with the columns version
// (of the format, now 1), first_h11, count, polytopes and vertices (the normal
// form, as a JSON list of lists).
func WriteCSV(w io.Writer, facets iter.Seq2[Facet, error]) error {
	out := csv.NewWriter(w)
	if err := out.Write(csvColumns[:]); err != nil {
		return err
	}
	for f, err := range facets {
		if err == nil {
			err = out.Write([]string{
				strconv.Itoa(csvVersion), strconv.Itoa(f.FirstH11),
				strconv.FormatInt(f.Count, 10), strconv.FormatInt(f.Polytopes, 10), f.Form.String(),
			})
		}
		if err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// ReadCSV yields the facets that [WriteCSV] wrote, also gzipped, or after a
// spreadsheet has saved them with other separators, another encoding, or columns
// moved or added. Each form is computed again from the vertices. An error is a
// *polyio.Error with the given file name, and ends the sequence.
func ReadCSV(r io.Reader, name string) iter.Seq2[Facet, error] {
	return func(yield func(Facet, error) bool) {
		in, err := textio.NewInput(r, name)
		if err == nil {
			err = readFacets(in, func(f Facet) bool { return yield(f, nil) })
		}
		if err != nil {
			yield(Facet{}, err)
		}
	}
}

func readFacets(in *textio.Input, yield func(Facet) bool) error {
	table, err := tabular.Open(in, tabular.Options{})
	if err != nil {
		return err
	}
	var at [len(csvColumns)]int
	for i, name := range csvColumns {
		if at[i], err = table.Find(name); err != nil {
			return err
		}
	}
	for row, err := range table.Rows() {
		if err != nil {
			return err
		}
		if row.Repeat > 0 {
			return in.Failf(row.Repeat, "a second census starts here; take one census of all the lists")
		}
		f, err := parseRow(in, row.Cells, at)
		if err != nil {
			return in.Fail(row.Line, err)
		}
		in.EndRecord()
		if !yield(f) {
			break
		}
	}
	return nil
}

// parseRow reads the cells at the positions of csvColumns.
func parseRow(in *textio.Input, cells []string, at [len(csvColumns)]int) (Facet, error) {
	var numbers [4]int64
	for i := range numbers {
		var ok bool
		if numbers[i], ok = parseCount(in, cells[at[i]]); !ok {
			return Facet{}, fmt.Errorf("%s is %.40q, which is not a whole number written out in digits",
				csvColumns[i], cells[at[i]])
		}
	}
	if numbers[0] != csvVersion {
		return Facet{}, fmt.Errorf("the row has format version %d, and this release reads version %d",
			numbers[0], csvVersion)
	}
	form, err := ParseFacet(cells[at[4]])
	return Facet{Form: form, FirstH11: int(numbers[1]), Count: numbers[2], Polytopes: numbers[3]}, err
}

// unclear matches 1.000, which may be a thousand, and 5E+09, which a narrow
// column may have rounded.
var unclear = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$|^\d+[eE]\+?0*[1-9]`)

// parseCount reads 12, also as 12.0, 12,0 or 1.2E+01.
func parseCount(in *textio.Input, cell string) (int64, bool) {
	if n, ok := textio.ParseDigits([]byte(cell)); ok {
		return n, true
	}
	text := []byte(strings.Replace(cell, ",", ".", 1))
	x, err := in.ParseRational(text, 40)
	if err != nil || !x.IsInt() || x.Sign() < 0 || !x.Num().IsInt64() {
		return 0, false
	}
	return x.Num().Int64(), !unclear.MatchString(cell) && !textio.MayBeRounded(text, x.Num())
}

// ParseFacet returns the affine normal form of the hull of a JSON list of points,
// such as [[0,0],[1,0],[0,1]]. They may be in any coordinates, including those
// of the polytope whose facet they span.
func ParseFacet(text string) (normalform.Form, error) {
	var points []lattice.Point
	// The decoder would leave 0 for a null.
	if err := json.Unmarshal([]byte(text), &points); err != nil || strings.Contains(text, "null") {
		return normalform.Form{}, fmt.Errorf("%.40q is not a list of lattice points such as [[0,0],[1,0],[0,1]]", text)
	}
	if len(points) == 1 && len(points[0]) == 0 { // the form of a single point has no coordinates
		points[0] = lattice.Point{0}
	}
	p, err := lattice.NewPolytope(points)
	if err != nil {
		return normalform.Form{}, err
	}
	return normalform.Affine(p)
}
