package finds

import (
	"maps"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/hopper/measure"
	"github.com/facetwork/facetwork/hopper/prismatoid"
	"github.com/facetwork/facetwork/internal/testenv"
)

// claims has the dimension, the vertices (facets for a path) and the value of each find.
var claims = map[string][3]int{
	"monotone-9-5.ext": {5, 9, 30}, "monotone-9-6.ext": {6, 9, 29},
	"monotone-10-5.ext": {5, 10, 42}, "monotone-11-5.ext": {5, 11, 56},
	"monotone-12-5.ext": {5, 12, 72}, "monotone-10-6.ext": {6, 10, 48}, "monotone-11-6.ext": {6, 11, 70},
	"monotone-10-7.ext": {7, 10, 40}, "monotone-11-7.ext": {7, 11, 68}, "diameter-12-5.ext": {5, 12, 7},
	"neighbourly-13-8.ext": {8, 13, 4}, "prismatoid-24.ext": {5, 24, 6}, "prismatoid-28.ext": {5, 28, 6},
}

func TestEveryFindIsWhatItClaims(t *testing.T) {
	require.Equal(t, slices.Sorted(maps.Keys(claims)), Names())
	for name, want := range claims {
		p, err := Read(t.Context(), name)
		require.NoError(t, err)
		got := [3]int{p.Dim(), len(p.Vertices())}
		switch game, _, _ := strings.Cut(name, "-"); game {
		case "monotone":
			got[1], got[2] = len(p.Facets()), len(measure.MonotonePath(p))
		case "diameter":
			got[1] = len(p.Facets())
			got[2], err = p.Diameter(t.Context())
			require.NoError(t, err)
		case "neighbourly":
			cyclic, err := measure.IsCyclic(p)
			require.NoError(t, err)
			assert.False(t, cyclic)
			got[2] = measure.Neighbourliness(p)
		default:
			q, err := prismatoid.New(p)
			require.NoError(t, err)
			got[2] = q.Width()
		}
		assert.Equal(t, want, got, name)
		text, err := files.ReadFile(name)
		require.NoError(t, err)
		assert.Regexp(t, `\* origin: .+\n\* command: .+ -seed `, string(text))
	}
}

// block returns the lines between "begin" and "end", split into words.
func block(t *testing.T, path string) (rows [][]string) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	_, body, _ := strings.Cut(string(text), "\nbegin\n")
	body, _, _ = strings.Cut(body, "\nend")
	for line := range strings.Lines(body) {
		rows = append(rows, strings.Fields(line))
	}
	return rows[1:]
}

func TestCddlibConfirmsThePathsThroughAllVertices(t *testing.T) {
	confirmPath(t, "monotone-10-5.ext", 5, 10, 42)
	confirmPath(t, "monotone-11-5.ext", 5, 11, 56)
	confirmPath(t, "monotone-12-5.ext", 5, 12, 72)
	confirmPath(t, "monotone-10-7.ext", 7, 10, 40)
}

// confirmPath uses none of our geometry: cddlib gives the facets and the edges.
func confirmPath(t *testing.T, name string, dim, facets, vertices int) {
	text, err := files.ReadFile(name)
	require.NoError(t, err)
	base := filepath.Join(t.TempDir(), "find")
	require.NoError(t, os.WriteFile(base+".ext", text, 0o600))
	require.NoError(t, exec.CommandContext(t.Context(), testenv.Program(t, "scdd_gmp"), base+".ext").Run())
	assert.Len(t, block(t, base+".ine"), facets)

	var heights []*big.Rat
	var order []int
	for v, row := range block(t, base+".ext") {
		require.Equal(t, "1", row[0])
		height, ok := new(big.Rat).SetString(row[1])
		require.True(t, ok)
		heights, order = append(heights, height), append(order, v)
	}
	require.Len(t, order, vertices)
	slices.SortFunc(order, func(v, w int) int { return heights[v].Cmp(heights[w]) })
	edges := block(t, base+".ead") // vertex, degree, ":", neighbours
	for i, w := range order[1:] {
		assert.Negative(t, heights[order[i]].Cmp(heights[w]))
		assert.Equal(t, strconv.Itoa(dim), edges[w][1])
		assert.Contains(t, edges[w][3:], strconv.Itoa(order[i]+1))
	}
}
