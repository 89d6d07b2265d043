package table_test

import (
	"fmt"
	"log"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/facetwork/facetwork/eql/table"
)

func ExampleRead() {
	t, err := table.Read(strings.NewReader("Run;Mass (kg);Force\nA;1,5;14,7\nB;2;19,6\n"), nil)
	if err != nil {
		log.Fatal(err)
	}
	d, err := t.Data([]string{"Mass (kg)"}, "Force")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(d.X, d.Y)
	// Output: [[1.5] [2]] [14.7 19.6]
}

func read(text string, opts *table.Options) ([]string, [][]float64, error) {
	t, err := table.Read(strings.NewReader(text), opts)
	if err != nil {
		return nil, nil, err
	}
	rows, err := t.Numbers(t.Names())
	return t.Names(), rows, err
}

const clean = "x1,x2\n1.5,-2\n1234.25,0.003\n3,4\n"

func sameAsClean() map[string]string {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	return map[string]string{
		"clean":                   clean,
		"BOM and CRLF":            "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                      strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":                  utf16,
		"tabs":                    strings.ReplaceAll(clean, ",", "\t"),
		"aligned":                 "  x1   x2\n 1.5 \t-2 \n1234.25 0.003\n3 4",
		"German":                  "x1;x2\n1,5;-2\n1.234,25;0,003\n3;4\n",
		"French":                  "x1\tx2\n1,5\t−2\n1\u202f234,25\t3E-3\n3\t4\n",
		"quoted":                  `"x1", "x2"` + "\n\"1.5\",-2\n\"1,234.25\",3.0D-03\n+3,4.\n",
		"fenced, wide":            "```csv\nx1,x2\n１．５,-2\n1234.25,0.003\n3,4\n```\n",
		"sep line":                "sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
		"titles, blanks":          "Trial 7,\n,\nx1,x2,\n\n1.5,-2,\n,,\n1234.25,0.003\n3,4\n\x1a",
		"offset":                  ",,x1,x2\n,,1.5,-2\n,,1234.25,0.003\n,,3,4\n",
		"pandas index":            ",x1,x2\n0,1.5,-2\n1,1234.25,0.003\n7,3,4\n",
		"NumPy":                   "# x1 x2\n1.5 -2\n1234.25 0.003\n# end of run\n3 4\n",
		"joined files":            "x1,x2\n1.5,-2\n\ufeffx1,x2\n1234.25,0.003\n3,4\n",
		"Markdown":                "| x1 | x2 |\n|---|--:|\n| 1.5 | -2 |\n| 1234.25 | 0.003 |\n| 3 | 4 |\n",
		"rule, row commented out": "x1,x2\n#-----\n1.5,-2\n#7,7\n1234.25,0.003\n3,4\n",
		"NIST": "Data:  1 Response\n" + strings.Repeat("Some prose, on 2 lines\nof 60.\n", 29) +
			"\nData:  x1  x2\n 1.5 -2\n 1234.25 .3E-2\n 3 4\n",
		"without a header": strings.TrimPrefix(clean, "x1,x2\n"),
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for kind, text := range sameAsClean() {
		names, rows, err := read(text, nil)
		require.NoError(t, err, kind)
		require.Equal(t, []string{"x1", "x2"}, names, kind)
		require.Equal(t, [][]float64{{1.5, -2}, {1234.25, 0.003}, {3, 4}}, rows, kind)
	}
}

var refused = map[string]string{
	"":                                   "the file is empty",
	"a,b\n":                              "no rows below",
	"a,b\n1,2\n\n3,\n4,5\n":              `line 4, column "b": the cell is empty`,
	"a,b\n1,2\nNaN,3\n":                  `line 3, column "a": the value is missing (NaN)`,
	"a,b\n1,2\n#N/A,3\n":                 `line 3, column "a": the value is missing`,
	"a,b\n1,2\n3,Inf\n":                  `line 3, column "b": "Inf" is not a number`,
	"a,b\n1,2\n0x10,3\n":                 `"0x10" is not a number`,
	"a,b\n1,2\n5%,3\n":                   `"5%" is not a number`,
	"a,b\n1,2\n1e999,3\n":                "beyond the limit",
	"a,b\nu,2\nv,3\n":                    "holds no plain numbers",
	"a,b\n1,2\n3,4,5\n6,7\n":             "line 3: ragged",
	"a,b\n1,5,2\n3,5,4\n":                "line 2: ragged",
	"a\n1,5\n2,5\n":                      "line 2 may hold two numbers",
	"1,\n2,3\n4,5\n":                     `line 1, column "x2": the cell is empty`,
	"NaN,1\n2,3\n":                       `line 1, column "x1": the value is missing`,
	"a,2020\n1,2\n":                      "line 1: ambiguous: this row could hold names or data",
	"0,1\n5,2\n":                         "line 1: ambiguous: this row could hold names or data",
	"a;b\n1.234;2\n":                     "1.234 could be 1.234 or 1234",
	"a,b\n\"1,234\",2\n":                 "1,234 could be 1234 or 1.234",
	"a;b\n1,5;2\n2.5;3\n":                `line 3, column "a": "2.5" does not fit the decimal mark`,
	"a,b\nm,s\n1,2\n":                    "line 2: this row holds no numbers",
	"a,a\n1,2\n":                         `two columns are named "a"`,
	"a,b\n1,2\n\"3,4\n5,6\n":             "line 3: a quotation is never closed",
	",a,b\np,1,2\nTotal,1,2\n":           "line 3: \"Total\" marks a summary",
	"\xb5m,b\n1,2\n":                     "not UTF-8",
	"PK\x03\x04\x00":                     "not a text file",
	strings.Repeat("1,", 1001):           "more than 1000 columns",
	strings.Repeat("1", table.MaxLine+1): "bytes in one line",
}

func TestRefusals(t *testing.T) {
	for text, want := range refused {
		_, _, err := read(text, nil)
		assert.ErrorContains(t, err, want, "%.50q", text)
	}
}

func TestOptionsSettleDoubts(t *testing.T) {
	names, rows, err := read("a;2020\n1.234;2\n", &table.Options{Decimal: ',', Header: table.HeaderYes})
	require.NoError(t, err)
	require.Equal(t, []string{"a", "2020"}, names)
	require.Equal(t, [][]float64{{1234, 2}}, rows)
	_, rows, err = read("0,1\n5,2\n", &table.Options{Header: table.HeaderNo})
	require.NoError(t, err)
	require.Equal(t, [][]float64{{0, 1}, {5, 2}}, rows)
	_, rows, err = read("a\n1,5\n2,5\n", &table.Options{Delimiter: ';'})
	require.NoError(t, err)
	require.Equal(t, [][]float64{{1.5}, {2.5}}, rows)
}

func TestColumnsAreFoundByName(t *testing.T) {
	tab, err := table.Read(strings.NewReader("id,T,t,Size,price\n*u1*,1,2,3,5 EUR\n"), nil)
	require.NoError(t, err)
	rows, err := tab.Numbers([]string{"size", "t", "T"})
	require.NoError(t, err)
	require.Equal(t, [][]float64{{3, 2, 1}}, rows)
	require.Equal(t, []string{"id"}, tab.Words())
	_, err = tab.Data([]string{"Size"}, "size")
	require.ErrorContains(t, err, "used twice")
	_, err = tab.Data([]string{"t"}, "y")
	require.ErrorContains(t, err, `no column "y"`)
}

func FuzzRead(f *testing.F) {
	for _, text := range sameAsClean() {
		f.Add(text)
	}
	for text := range refused {
		f.Add(text[:min(len(text), 100)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, header := range []table.Header{table.HeaderAuto, table.HeaderYes, table.HeaderNo} {
			names, rows, err := read(text, &table.Options{Header: header})
			if err != nil {
				continue
			}
			require.NotEmpty(t, rows)
			for _, row := range rows {
				require.Len(t, row, len(names))
				for _, v := range row {
					require.LessOrEqual(t, math.Abs(v), 1e100)
				}
			}
		}
	})
}
