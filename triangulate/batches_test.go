package triangulate

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate/internal/flipwalk"
)

// The rows of a large triangulation come in batches, and its certificate must hold for them all.
func TestLargeTriangulationsGetBothKindsOfCertificate(t *testing.T) {
	square, err := lattice.NewPolytope([]lattice.Point{{0, 0}, {12, 0}, {0, 12}, {12, 12}})
	require.NoError(t, err)
	c, err := LatticePoints(t.Context(), square)
	require.NoError(t, err)
	graph, err := c.newFlipGraph(t.Context(), Options{Fine: true})
	require.NoError(t, err)
	walk := flipwalk.New(graph.problem)
	require.NoError(t, graph.start(t.Context(), walk, stream(1, 0)))

	verdicts := map[bool]int{}
	for range 30 {
		_, err := walk.Run(t.Context(), 50*walk.Sweep(), 0, 0)
		require.NoError(t, err)
		drawn := graph.triangulation(walk)
		require.Greater(t, len(drawn.conditions()), 3*rowsPerBatch)
		proof, err := drawn.Regularity(t.Context())
		require.NoError(t, err)
		require.True(t, drawn.Verify(proof))
		verdicts[proof.Regular()]++
	}
	require.Len(t, verdicts, 2)
}
