package rational_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/rational"
)

func convert(t *testing.T, text string) (string, error) {
	var out strings.Builder
	err := rational.Convert(t.Context(), &out, strings.NewReader(text), "in")
	return out.String(), err
}

func TestConvertAgreesWithNew(t *testing.T) {
	for seed := range 40 {
		p, err := rational.New(t.Context(), randomPoints(seed))
		if err != nil {
			require.ErrorIs(t, err, rational.ErrFlat)
			continue
		}
		var vertices, facets strings.Builder
		var rows []rational.Inequality
		for _, f := range p.Facets() {
			rows = append(rows, rational.Inequality{Normal: f.Normal, Offset: f.Offset})
		}
		require.NoError(t, p.Write(&vertices))
		require.NoError(t, rational.WriteInequalities(&facets, rows))
		for from, to := range map[string]string{vertices.String(): facets.String(), facets.String(): vertices.String()} {
			got, err := convert(t, from)
			require.NoError(t, err)
			require.ElementsMatch(t, strings.Split(to, "\n"), strings.Split(got, "\n"))
		}
	}
}

func TestConvertFindsThePermutationMatrices(t *testing.T) {
	text := "H-representation\nlinearity 10 1 2 3 4 5 6 7 8 9 10\nbegin\n35 26 integer\n"
	for row := range 35 {
		text += map[bool]string{true: "-1", false: "0"}[row < 10]
		for entry := range 25 {
			in := entry/5 == row || 5+entry%5 == row || 10+entry == row
			text += fmt.Sprint(" ", map[bool]int{true: 1}[in])
		}
		text += "\n"
	}
	got, err := convert(t, text+"end\n")
	require.NoError(t, err)
	assert.Contains(t, got, "120 26 rational")
	assert.NotContains(t, got, "/")
}

func TestConvertRefusesWhatIsNoPolytope(t *testing.T) {
	for text, cause := range map[string]string{
		"H-representation\nbegin\n2 3 integer\n0 1 0\n0 0 1\nend\n": "unbounded",
		"H-representation\nbegin\n2 2 integer\n-1 1\n0 -1\nend\n":   "no solution",
		"[[0,0],[2,2],[5,5]]": "hyperplane",
	} {
		got, err := convert(t, text)
		assert.ErrorContains(t, err, cause)
		assert.ErrorContains(t, err, "in:")
		assert.Empty(t, got)
	}
}
