package pairing_test

import (
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/pairing"
	"github.com/facetwork/facetwork/lattice"
)

// checkTables compares tables with distances that are computed one by one. The ranges
// reach past the bounds on coordinates, distances and sizes.
func checkTables(t *testing.T) {
	rng, table := rand.New(rand.NewPCG(1, 2)), new(pairing.Table)
	for range 600 {
		dim, size, shift := []int{2, 4, 4, 4, 5}[rng.IntN(5)], 2+rng.Int64N(5), rng.Int64N(2)*rng.Int64N(70)
		points := make([]lattice.Point, 2+rng.IntN(24))
		for i := range points {
			for range dim {
				points[i] = append(points[i], rng.Int64N(size)-shift)
			}
		}
		p, err := lattice.NewPolytope(points)
		require.NoError(t, err)
		facets, err := p.Facets()
		require.NoError(t, err)
		require.Equal(t, len(facets) <= pairing.MaxSize, pairing.Fill(table, p.Vertices(), facets))
		if len(facets) > pairing.MaxSize {
			continue
		}
		var all int64
		var byFacet, byVertex pairing.Side
		n := len(p.Vertices())
		greatest, sum := make([]uint16, n), make([]uint16, n)
		for i, f := range facets {
			for j, v := range p.Vertices() {
				d := f.Offset
				for k := range v {
					d += f.Normal[k] * v[k]
				}
				all |= d
				greatest[j], sum[j] = max(greatest[j], uint16(min(d, pairing.MaxEntry))), sum[j]+uint16(min(d, pairing.MaxEntry))
				put(&byFacet, i, j, d)
				put(&byVertex, j, i, d)
			}
		}
		require.Equal(t, bits.Len64(uint64(all)), table.Depth)
		require.Equal(t, greatest, table.Greatest[:n])
		require.Equal(t, sum, table.Sum[:n])
		requireEqual(t, &byFacet, &table.Facets, len(facets))
		requireEqual(t, &byVertex, &table.Vertices, n)
	}
}

func put(s *pairing.Side, i, j int, distance int64) {
	for k := range bits.Len(pairing.MaxEntry) {
		s.Lines[i][k] |= uint64(min(distance, pairing.MaxEntry)) >> k & 1 << j
	}
	if distance == 0 {
		s.Incident[i] |= 1 << j
	}
}

func requireEqual(t *testing.T, want, got *pairing.Side, n int) {
	require.Equal(t, want.Lines[:n], got.Lines[:got.Len])
	require.Equal(t, want.Incident[:n], got.Incident[:n])
	var adjacent, neighbours [pairing.MaxSize]uint64
	for i := range n {
		for j := range n {
			if i != j && bits.OnesCount64(want.Incident[i]&want.Incident[j]) >= 3 {
				adjacent[i] |= 1 << j
			}
		}
	}
	got.Adjacent(&neighbours)
	require.Equal(t, adjacent, neighbours)
}

func TestTables(t *testing.T) { checkTables(t) }
