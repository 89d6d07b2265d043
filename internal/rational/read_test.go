package rational_test

import (
	"bytes"
	"context"
	"fmt"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/rational"
)

const triangle = "V-representation\nbegin\n3 3 rational\n1 0 0\n1 3/2 0\n1 0 -1/10\nend\n"

var spellings = []string{
	triangle,
	"\ufeff* a comment\r\n" + strings.ReplaceAll(triangle, "\n", "\r\n"),
	"V-representation\nbegin\n3 3 real\n1 0 0\n1 1.5 0\n2 0 -2e-1\nend\n",
	"H-representation\nbegin\n3 3 integer\n0 1 0\n0 0 -1\n3 -2 30\nend\n",
	"[[0, 0], [3/2, 0], [0, -0.1]]",
	"[[0,0,1],[3/2,0,1],[0,-1/10,1]]\n[]\n",
	"POINTS\n1 0 0\n1 3/2 0\n1 0 -1/10\n",
	"x,y,id\n0,0,7\n1.5,0,8\n0,-0.1,9\n",
	"x,y,colour\n0,0,red\n1.5,0,red\n0,-0.1,blue\n",
	"0 0\n1.5 0\n0 -0.1\n",
	"0;0\n1.500;0\n0;-0.100\n",
	"My triangle\n\nx;y\n0;0\n1,5;0\n0;-0,1\n",
	",0,1\n0,0,0\n1,1.5,0\n2,0,-0.1\n",
	"| x | y |\n|---|---|\n| 0 | 0 |\n| 3/2 | 0 |\n| 0 | \u22121/10 |\n",
}

func TestSpellingsGiveOnePolytope(t *testing.T) {
	for _, text := range spellings {
		p, err := rational.Read(t.Context(), strings.NewReader(text), "f")
		require.NoError(t, err, text)
		var vertices []string
		for _, v := range p.Vertices() {
			vertices = append(vertices, fmt.Sprint(v))
		}
		assert.ElementsMatch(t, []string{"[0/1 0/1]", "[3/2 0/1]", "[0/1 -1/10]"}, vertices, text)
	}
}

func TestErrorsNameTheLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                     "f:1",
		"0 0\n1 0\n0\n":        "f:3: ragged",
		"0 0\n1 1\n2 2\n":      "hyperplane",
		"0 0\n1,302 0\n0 1\n":  "f:2",
		"0;0\n3.053;0\n0;27\n": "f:2: column 1: ambiguous: 3.053",
		"0 0\n1/0 0\n0 1\n":    "f:2",
		"0 0\n1e999999999 0\n": "f:2",
		"0,1,2\n0,0,1\n":       "f:1: ambiguous",
		triangle + triangle:    "second polytope",
		"V-representation\nbegin\n3 3 rational\n1 0 0\n1 1 0\n0 0 1\nend\n":         "f:6",
		"H-representation\nbegin\n4 3 integer\n0 1 0\n0 -1 0\n0 0 1\n1 0 -1\nend\n": "an equation",
		"H-representation\nbegin\n2 2 integer\n-1 1\n0 -1\nend\n":                   "no solution",
		"V-representation\nbegin\n1000000000 3 rational\n":                          "f:3",
		"H-representation\nbegin\n2 3 integer\n0 1 0\n0 0 1\nend\n":                 "f:1",
	} {
		_, err := rational.Read(t.Context(), strings.NewReader(text), "f")
		assert.ErrorContains(t, err, want, text)
	}
}

func TestTheBasesOfAPrismMayStandApart(t *testing.T) {
	const prism = "# top\n0 0 2\n1 0 2\n0 1 2\n1 1 2\n# bottom\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n"
	p, err := rational.Read(t.Context(), strings.NewReader(prism), "f")
	require.NoError(t, err)
	assert.Len(t, p.Vertices(), 8)
	_, err = rational.Read(t.Context(), strings.NewReader("0 0\n1 0\n0 1\n\n5 5\n6 5\n5 6\n"), "f")
	assert.ErrorContains(t, err, "2 blocks")
}

func TestCommentsStayText(t *testing.T) {
	p, err := rational.Read(t.Context(), strings.NewReader(triangle), "f")
	require.NoError(t, err)
	var out strings.Builder
	require.NoError(t, p.Write(&out, "a\nbegin linearity 1 1"))
	assert.Equal(t, "* a\n* 'begin' 'linearity' 1 1\n"+triangle, out.String())
}

func FuzzRead(f *testing.F) {
	for _, text := range spellings {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if rows, err := rational.ReadInequalities(bytes.NewReader(data), "f"); err == nil && len(rows) > 0 {
			require.NotNil(t, rows[0].Offset)
		}
		p, err := rational.Read(ctx, bytes.NewReader(data), "f")
		if err != nil {
			require.ErrorContains(t, err, "f:")
			return
		}
		var text bytes.Buffer
		require.NoError(t, p.Write(&text, string(data)[:min(len(data), 100)]))
		back, err := rational.Read(ctx, &text, "f")
		if ctx.Err() == nil && len(data) < 200 && !bytes.ContainsAny(data, "eE") {
			require.NoError(t, err)
			require.Equal(t, fmt.Sprint(p.Vertices()), fmt.Sprint(back.Vertices()))
		}
	})
}

func TestInequalitiesGiveWhatTheirVerticesDo(t *testing.T) {
	for seed := range 24 {
		p, err := rational.New(t.Context(), randomPoints(seed))
		if err != nil {
			continue
		}
		// The rows come twice, and once more with a larger offset.
		var rows []rational.Inequality
		for _, f := range p.Facets() {
			row := rational.Inequality{Normal: f.Normal, Offset: f.Offset}
			slack := rational.Inequality{Normal: f.Normal, Offset: new(big.Int).Add(f.Offset, big.NewInt(1))}
			rows = append(rows, row, slack, row)
		}
		var text bytes.Buffer
		require.NoError(t, rational.WriteInequalities(&text, rows))
		got, err := rational.Read(t.Context(), &text, "f")
		require.NoError(t, err)
		want, err := rational.New(t.Context(), got.Vertices())
		require.NoError(t, err)
		require.Len(t, got.Vertices(), len(p.Vertices()))
		require.Equal(t, fmt.Sprint(want.Vertices(), want.Facets()), fmt.Sprint(got.Vertices(), got.Facets()))
	}
}

func TestACubeWithOver65536Vertices(t *testing.T) {
	const dim = 17
	text := fmt.Sprintf("H-representation\nbegin\n%d %d integer\n", 2*dim, dim+1)
	for j := range dim {
		before, after := strings.Repeat(" 0", j), strings.Repeat(" 0", dim-1-j)
		text += "0" + before + " 1" + after + "\n1" + before + " -1" + after + "\n"
	}
	p, err := rational.Read(t.Context(), strings.NewReader(text+"end\n"), "cube")
	require.NoError(t, err)
	assert.Equal(t, []int{1 << dim, 2 * dim}, []int{len(p.Vertices()), len(p.Facets())})
}
