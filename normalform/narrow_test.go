package normalform

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/facetwork/facetwork/internal/pairing"
	"github.com/facetwork/facetwork/lattice"
)

func TestNarrowAgreesWithWide(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// A circulant has symmetries, and its own entry on the diagonal keeps rows
		// and columns distinct. Further rows break some of the symmetries.
		cols := rapid.IntRange(2, 64).Draw(t, "cols")
		first := rapid.SliceOfNDistinct(rapid.IntRange(1, cols-1), 1, min(3, cols-1), rapid.ID).Draw(t, "steps")
		var matrix []int64
		for r := range cols {
			row := make([]int64, cols)
			row[r] = 63
			for i, step := range first {
				row[(r+step)%cols] = int64(i + 1)
			}
			matrix = append(matrix, row...)
		}
		if cols < 64 && rapid.Bool().Draw(t, "broken") {
			matrix = append(matrix, rapid.SliceOfN(rapid.Int64Range(0, 1), cols, cols).Draw(t, "row")...)
		}
		orders := func(m *maximiser) (all [][]int32) {
			for i := range m.numOrders() {
				all = append(all, m.order(i))
			}
			slices.SortFunc(all, slices.Compare)
			return all
		}
		// The unit vectors are at these distances from facets whose normals are the rows.
		var vertices []lattice.Point
		var facets []lattice.Facet
		for c := range cols {
			vertices = append(vertices, make(lattice.Point, cols))
			vertices[c][c] = 1
		}
		for row := range slices.Chunk(matrix, cols) {
			facets = append(facets, lattice.Facet{Normal: row})
		}
		table, narrow, wide := new(pairing.Table), new(maximiser), new(maximiser)
		require.True(t, pairing.Fill(table, vertices, facets))
		if narrow.runNarrow(table, func() bool { return false }) {
			require.NoError(t, wide.runWide(matrix, len(facets), cols))
			require.Equal(t, orders(wide), orders(narrow))
		} else {
			t.Skip("too symmetric")
		}
	})
}
