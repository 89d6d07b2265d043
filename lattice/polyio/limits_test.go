package polyio_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/lattice/polyio"
)

// endless repeats its text for ever, as a gzip bomb nearly does.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("reads up to 32 MB a case")
	}
	for _, c := range []struct{ start, repeated string }{
		{"", "\n"}, {"", " "}, {"", "# comment\n"}, {"", "words\n"}, {"", "* comment\n"}, {"", "1"}, {"", "1 "}, {"", "["},
		{"", "\u00a0\n"},
		{"", "0 0\n"}, {"", "\"0\",\"0\",\"0\",\"0\"\n"}, {"", "0.0e+00 1.0e+00 0.0e+00 0.0e+00\n"}, {"", "(0,0)"}, {"", "<p>\n"},
		{"3 2\n", "\n"}, {"3 2\n1 0\n", "# c\n"}, {quintic, "\n"}, {quintic, "#NF: 7\n"}, {"5 1 1 1 1 1\n", " \n"},
		{"[", "[0,0],"}, {"[[", "0,\n"}, {"[", `{"x":1,"y":2},`}, {"[[0]]", ",\n"}, {"[[0]]\n", "a = "}, {"[[0]]\n", "import x\n"},
		{"[[0]]\n", "// T\n"}, {"[(*", "[],"}, {`{"a":[`, "[],"}, {"{", "\"a b\":1,\n"}, {"", "M("}, {"[M(", "ZZ,\n"},
		{"0,0\n", "words\n"}, {"\"", "a\n"}, {"0,0,0\n", "a,b,1\n"},
		{"begin\n***** 5 rational\n", "1 0 0 0 0\n"}, {"begin\n***** 3 rational\n", "1 1/3 1e-400\n"},
		{"V-representation\n", "name\n"},
	} {
		t.Run(fmt.Sprintf("%.12q %q", c.start, c.repeated), func(t *testing.T) {
			r := io.MultiReader(strings.NewReader(c.start), &endless{text: strings.Repeat(c.repeated, 1000)})
			_, err := collect(polyio.Read(r, "f", nil))
			assert.ErrorIs(t, err, polyio.ErrLimit)
		})
	}
}

func TestOversizedClaimsAreRefused(t *testing.T) {
	var cube strings.Builder
	cube.WriteString("begin\n80 41 integer\n")
	for i := range 80 {
		fmt.Fprintf(&cube, "1%s %d%s\n", strings.Repeat(" 0", i/2), i%2*2-1, strings.Repeat(" 0", 39-i/2))
	}
	for name, text := range map[string]string{
		"points":       "4 1000000000\n1 0 0 0\n",
		"rows":         "1000000000 2\n1 0\n0 1\n",
		"overflow":     "999999999999999999 999999999999999998 M:1 1\n",
		"dimension":    "300 400\n",
		"coordinates":  "200 1000000\n",
		"cdd":          "begin\n1000000000 5 integer\n",
		"cube":         cube.String() + "end\n",
		"number":       "[[" + strings.Repeat("1", 1000) + "]]",
		"monomials":    "1000003 1 1 1 1000000\n",
		"many weights": "60" + strings.Repeat(" 1", 60) + "\n",
		"sparse":       "100000000000003 1 1 1 100000000000000 /Z999999999999989: 0 1 98765432123457 0\n",
		"long weights": "64000000000000" + strings.Repeat(" 1000000000000", 64) + "\n",
		"elimination": "[" + strings.Repeat("["+strings.Repeat("999999999999999999,", 200)+"],["+strings.Repeat("1,", 200)+"],",
			100) + "][]",
		"giant weights": "30000000000000002 1 1 30000000000000000\n",
	} {
		t.Run(name, func(t *testing.T) {
			_, err := read(text, nil)
			assert.ErrorIs(t, err, polyio.ErrLimit)
		})
	}
}

func TestOneLineOfJSONMayHoldAnyNumberOfPolytopes(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 40 MB")
	}
	const n = 40000
	item := `{"note": "` + strings.Repeat("-", 1000) + `", "vertices": [[1, 0], [0, 1], [-1, -1]]},`
	records, err := read("["+strings.Repeat(item, n)+"]", nil)
	require.NoError(t, err)
	assert.Len(t, records, n)
	assert.Equal(t, triangle, show(records[n-1:]))
}
