package facetwork

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/facetwork/facetwork/eql/table"
	"github.com/facetwork/facetwork/hopper/rational"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/normalform/census"
)

// cells are the numbers that every entry point must find. They are the vertices
// of a polytope too.
var cells = [][]int64{{1, 11, 3}, {2, 3, 1}, {2, 1250, 7}, {5, 4, 4}, {9, 60, 25}}

// An entry is one public way to read a table.
type entry struct {
	// A census needs its own names, and two more columns. Otherwise the entries
	// are given the same bytes.
	names, extra []string
	read         func(io.Reader) ([][]int64, error)
}

var axes = []string{"x", "y", "z"}

var entries = map[string]entry{
	"polyio.Read": {names: axes, read: func(r io.Reader) (rows [][]int64, _ error) {
		for rec, err := range polyio.Read(r, "f", nil) {
			if err != nil {
				return nil, err
			}
			for _, p := range rec.Points {
				rows = append(rows, p)
			}
		}
		return rows, nil
	}},
	"rational.Read": {names: axes, read: readRational},
	"table.Read": {names: axes, read: func(r io.Reader) (rows [][]int64, _ error) {
		t, err := table.Read(r, nil)
		if err != nil {
			return nil, err
		}
		numbers, err := t.Numbers(axes)
		for _, row := range numbers {
			rows = append(rows, []int64{int64(row[0]), int64(row[1]), int64(row[2])})
		}
		return rows, err
	}},
	"census.ReadCSV": {
		names: []string{"first_h11", "count", "polytopes", "version", "vertices"},
		extra: []string{"1", "[[0,0],[1,0],[0,1]]"},
		read: func(r io.Reader) (rows [][]int64, _ error) {
			for f, err := range census.ReadCSV(r, "f") {
				if err != nil {
					return nil, err
				}
				rows = append(rows, []int64{int64(f.FirstH11), f.Count, f.Polytopes})
			}
			return rows, nil
		},
	},
}

func readRational(r io.Reader) (rows [][]int64, _ error) {
	p, err := rational.Read(context.Background(), r, "f")
	if err != nil {
		return nil, err
	}
	for _, v := range p.Vertices() {
		rows = append(rows, []int64{v[0].Num().Int64(), v[1].Num().Int64(), v[2].Num().Int64()})
	}
	return rows, nil
}

// grid returns the header and the rows of an entry's table.
func (e entry) grid() [][]string {
	grid := [][]string{slices.Clone(e.names)}
	for _, row := range cells {
		grid = append(grid, append(strings.Fields(strings.Trim(fmt.Sprint(row), "[]")), e.extra...))
	}
	return grid
}

// layout is how a grid is written. Each field may be left out.
type layout struct {
	delimiter           string
	above, below        string
	underHeader, middle string // lines after the header, and after the second row
	left, right         string
	quoted              bool
	number              string // the format of a number
	// change returns row i, where the header is row 0.
	change func(i int, row []string) []string
}

func (l layout) write(grid [][]string) string {
	var text strings.Builder
	text.WriteString(l.above)
	delimiter := cmp.Or(l.delimiter, ",")
	for i, row := range grid {
		for j, cell := range row {
			if _, err := strconv.Atoi(cell); err == nil && l.number != "" {
				row[j] = fmt.Sprintf(l.number, cell)
			}
		}
		if l.change != nil {
			row = l.change(i, row)
		}
		for j, cell := range row {
			if l.quoted || strings.ContainsAny(cell, delimiter[:1]+"\n\"") && delimiter[0] != ' ' {
				row[j] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
		}
		text.WriteString(l.left + strings.Join(row, delimiter) + l.right + "\n")
		text.WriteString(map[int]string{0: l.underHeader, 2: l.middle}[i])
	}
	return text.String() + l.below
}

// column returns a change that puts a column first. format is given the row's number.
func column(name, format string) func(int, []string) []string {
	return func(i int, row []string) []string {
		if i == 0 {
			return append([]string{name}, row...)
		}
		return append([]string{fmt.Sprintf(format, i-1)}, row...)
	}
}

// cell returns a change that replaces the second cell of a row.
func cell(at int, text ...string) func(int, []string) []string {
	return func(i int, row []string) []string {
		if i == at {
			return slices.Concat(row[:1], text, row[2:])
		}
		return row
	}
}

const prose = `NIST/ITL StRD
Dataset Name:  Sample           (Sample.dat)
               Data              (lines 61 to 65)
Description:   The study's "second" run, of 14 samples; see p. 3, 4.
Data:          1 Response  (y)
               5 Observations
  b1 =   500         250           2.3894212918E+02  2.7070075241E+00
  b2 =     0.0001      0.0005      5.5015643181E-04  7.2668688436E-06
Degrees of Freedom:                                12

`

var layouts = map[string]layout{
	"commas":                 {},
	"commas and blanks":      {delimiter: ", "},
	"semicolons":             {delimiter: ";"},
	"tabs":                   {delimiter: "\t"},
	"aligned":                {delimiter: "   ", left: "  ", right: " "},
	"blanks and tabs":        {delimiter: " \t"},
	"Markdown":               {delimiter: " | ", left: "| ", right: " |", underHeader: "|---|--:|:-:|\n"},
	"in a code fence":        {above: "```csv\n", below: "```\n"},
	"all quoted":             {quoted: true},
	"quoted, semicolons":     {quoted: true, delimiter: ";"},
	"Excel's sep line":       {delimiter: ";", above: "sep=;\n"},
	"floats":                 {number: "%s.0"},
	"decimal commas":         {delimiter: ";", number: "%s,0"},
	"numbers kept as text":   {number: "'%s"},
	"empty cells around":     {left: ",,", right: ",,", above: ",,,,\n", below: ",,,,\n,,,,\n"},
	"a title":                {above: "Run 7 of 2024-03-01\n"},
	"a spreadsheet's titles": {above: "Results,,\nExported,2024,\n,,\n"},
	"sixty lines of prose":   {delimiter: "   ", above: strings.Repeat(prose, 2) + strings.Repeat("More text.\n", 40)},
	"notes below":            {below: "\nSource: our notes,,\n[5 rows x 3 columns]\n"},
	"comments":               {above: "# one\n#-------\n", underHeader: "#-------\n", middle: "#7,7,7\n", below: "# end\n"},
	"an empty line":          {middle: "\n"},
	"remarks":                {right: "  # checked, twice"},
	"NumPy's header":         {delimiter: "  ", above: "# "},
	"pandas' index":          {change: column("", "%d")},
	"pandas' print":          {delimiter: "  ", change: column("", "%d")},
	"an id":                  {change: column("id", "10%d")},
	"labels":                 {change: column("name", "vertex #%d")},
	"labels with everything": {change: column("note", "a, \"b\"; 3\t(1, %d)\nand more")},
	"columns reversed": {change: func(_ int, row []string) []string {
		slices.Reverse(row)
		return row
	}},
}

func replacer(pairs ...string) func(string) ([]byte, error) {
	return func(s string) ([]byte, error) { return []byte(strings.NewReplacer(pairs...).Replace(s)), nil }
}

var savings = map[string]func(string) ([]byte, error){
	"Unix":              replacer(),
	"Windows":           replacer("\n", "\r\n"),
	"Python on Windows": replacer("\n", "\r\r\n"),
	"old Mac":           replacer("\n", "\r"),
	"no last line end":  func(s string) ([]byte, error) { return []byte(strings.TrimSuffix(s, "\n")), nil },
	"Excel's UTF-8":     func(s string) ([]byte, error) { return replacer("\n", "\r\n")("\ufeff" + s) },
	"Excel's Unicode text": func(s string) ([]byte, error) {
		utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
		return utf16.NewEncoder().Bytes([]byte(strings.ReplaceAll(s, "\n", "\r\n")))
	},
	"gzip": func(s string) ([]byte, error) {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, err := io.WriteString(w, s)
		err = errors.Join(err, w.Close())
		return packed.Bytes(), err
	},
}

func TestEveryEntryPointFindsTheSameCells(t *testing.T) {
	for reader, e := range entries {
		for name, l := range layouts {
			for saving, save := range savings {
				data, err := save(l.write(e.grid()))
				require.NoError(t, err)
				got, err := e.read(bytes.NewReader(data))
				if !assert.NoError(t, err, "%s: %s, %s", reader, name, saving) ||
					!assert.ElementsMatch(t, cells, got, "%s: %s, %s", reader, name, saving) {
					break
				}
			}
		}
	}
}

func TestEveryEntryPointRefusesTheSameLine(t *testing.T) {
	for name, c := range map[string]struct {
		layout
		line int
	}{
		"a cell too many":      {layout{change: cell(3, "1", "250")}, 4},
		"a cell too few":       {layout{delimiter: "  ", change: cell(3)}, 4},
		"an empty cell":        {layout{change: cell(1, "")}, 2},
		"a lost value":         {layout{change: cell(5, "#N/A")}, 6},
		"a letter for a digit": {layout{change: cell(1, "1l")}, 2},
		"thousands or not":     {layout{delimiter: ";", change: cell(3, "1.250")}, 4},
		"an open quotation":    {layout{middle: "\"1,2,3\n"}, 4},
		"units":                {layout{underHeader: "m,s,kg\n"}, 2},
		"text among the rows":  {layout{middle: "second run\n"}, 4},
		"a row of dashes":      {layout{middle: "-,-,-\n"}, 4},
		"a total":              {layout{change: column("name", "p%d"), below: "Total,19,1328,40\n"}, 7},
	} {
		for reader, e := range entries {
			_, err := e.read(strings.NewReader(c.write(e.grid())))
			if assert.Error(t, err, "%s: %s", reader, name) {
				assert.Regexp(t, fmt.Sprintf(`^(f:|line )%d\b`, c.line), err.Error(), "%s: %s", reader, name)
			}
		}
	}
}
