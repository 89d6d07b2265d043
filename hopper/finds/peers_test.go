package finds

import (
	"bytes"
	"math/big"
	"math/bits"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/hopper/prismatoid"
	"github.com/facetwork/facetwork/hopper/rational"
	"github.com/facetwork/facetwork/internal/testenv"
)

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

// The width is not taken on trust: lrs lists the vertices of the final polytope with their
// facets, and the graph is walked here.
func TestLrsConfirmsACounterexampleInDimension15(t *testing.T) {
	const dim = 15
	lrs := exec.CommandContext(t.Context(), testenv.Program(t, "lrs"))
	p, err := Read(t.Context(), "prismatoid-20.ext")
	require.NoError(t, err)
	q, err := prismatoid.New(p)
	require.NoError(t, err)
	spindle, err := q.DStep(t.Context(), nil)
	require.NoError(t, err)
	require.Len(t, spindle.Inequalities, 2*dim)

	var input bytes.Buffer
	require.NoError(t, rational.WriteInequalities(&input, spindle.Inequalities))
	input.WriteString("incidence\n")
	lrs.Stdin = &input
	output, err := lrs.Output()
	require.NoError(t, err)
	require.Contains(t, string(output), "vertices=6664 rays=0 bases=6664")

	vertices := map[uint32]bool{} // each as the set of its facets
	for _, match := range regexp.MustCompile(`facets([ \d:]+)I#`).FindAllStringSubmatch(string(output), -1) {
		var facets uint32
		for word := range strings.FieldsSeq(strings.ReplaceAll(match[1], ":", " ")) {
			row, err := strconv.Atoi(word)
			require.NoError(t, err)
			facets |= 1 << (row - 1)
		}
		require.Equal(t, dim, bits.OnesCount32(facets), "the polytope is simple")
		vertices[facets] = true
	}
	require.Len(t, vertices, 6664)
	const apex = 1<<dim - 1
	require.True(t, vertices[apex])
	assert.Equal(t, dim+1, distances(vertices, apex)[apex<<dim])
}

// distances walks the graph of a simple polytope, where neighbours differ in one facet.
func distances(vertices map[uint32]bool, from uint32) map[uint32]int {
	distance := map[uint32]int{from: 0}
	for queue := []uint32{from}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		for i := range 32 {
			for j := range i {
				w := v ^ 1<<i ^ 1<<j
				if _, seen := distance[w]; vertices[w] && !seen {
					distance[w], queue = distance[v]+1, append(queue, w)
				}
			}
		}
	}
	return distance
}
