package census

import (
	"bytes"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/facetwork/facetwork/normalform/census/internal/testlist"
)

func readAll(text string) (facets []Facet, last error) {
	for f, err := range ReadCSV(strings.NewReader(text), "f.csv") {
		last = err
		if err == nil {
			facets = append(facets, f)
		}
	}
	return facets, last
}

func golden(tb testing.TB) string {
	text, err := os.ReadFile("testdata/facets-v1.csv")
	require.NoError(tb, err)
	return strings.ReplaceAll(string(text), "\r", "")
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	c, err := Take(t.Context(), testlist.Read("5 1 1 1 1 1\n6 1 1 1 1 2\n8 1 1 2 2 2\n"), nil)
	require.NoError(t, err)
	clean := golden(t)
	var written bytes.Buffer
	require.NoError(t, WriteCSV(&written, c.Facets()))
	require.Equal(t, clean, written.String())

	cells := func(layout string) string {
		return regexp.MustCompile(`(?m)^(\w+),(\w+),(\w+),(\w+),"?(.*?)"?$`).ReplaceAllString(clean, layout)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cells("$1\t$2\t$3\t$4\t$5"))
	require.NoError(t, err)
	for name, text := range map[string]string{
		"clean":            clean,
		"Excel":            "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n") + ",,,,\r\n",
		"old Mac":          strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons":       cells("$1;$2;$3;$4;$5"),
		"separator line":   "sep=;\n" + cells("$1;$2;$3;$4;$5"),
		"comment":          "# h11 = 1, 2\n\n" + cells("$1;$2;$3;$4;$5"),
		"as floats":        strings.Replace(clean, "1,1,11,3,", "1E+00,1,1.1E+01,3.0,", 1),
		"UTF-16":           utf16,
		"moved and added":  cells(`,"$5", $4, $3, $2, $1`),
		"no final newline": strings.TrimSpace(clean),
	} {
		got, err := readAll(text)
		require.NoError(t, err, name)
		require.Equal(t, testlist.Collect(t, c.Facets()), got, name)
	}
}

func TestCSVErrors(t *testing.T) {
	const header = "version,first_h11,count,polytopes,vertices\n"
	for text, want := range map[string]string{
		"":                                   "f.csv:1: the file is empty",
		"a,b\n":                              `f.csv:1: the header has no column "version"`,
		"count," + header:                    `two columns "count"`,
		header + "1,1,5\n":                   "f.csv:2: polytopes is \"\"",
		header + `2,1,5,1,"[[0],[1]]"`:       "version 2",
		header + `1,1,5E+09,1,"[[0],[1]]"`:   `count is "5E+09"`,
		header + `1,1,5,1,"[[0],[1]`:         "f.csv:2: ",
		header + `1,1,5,1,"[[0],[1.5]]"`:     "not a list of lattice points",
		header + `1,1,5,1,"[[null],[1]]"`:    "not a list of lattice points",
		header + `1,1,5,1,"[[0],[1,2]]"`:     "point 2 has 2 coordinates",
		header + "\n" + `1,-1,5,1,"[[0,1]]"`: "f.csv:3: first_h11",
	} {
		_, err := readAll(text)
		require.ErrorContains(t, err, want)
	}
}

func FuzzReadCSV(f *testing.F) {
	f.Add(golden(f))
	f.Fuzz(func(t *testing.T, text string) {
		facets, _ := readAll(text)
		var again bytes.Buffer
		require.NoError(t, WriteCSV(&again, func(yield func(Facet, error) bool) {
			for i := 0; i < len(facets) && yield(facets[i], nil); i++ {
			}
		}))
		got, err := readAll(again.String())
		require.NoError(t, err)
		require.Equal(t, facets, got)
	})
}
