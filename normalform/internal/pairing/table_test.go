package pairing

import (
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/lattice"
)

// checkTables compares tables with distances that are computed one by one. The ranges
// reach past the bounds on coordinates, distances and sizes.
func checkTables(t *testing.T) {
	rng, table := rand.New(rand.NewPCG(1, 2)), new(Table)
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
		require.Equal(t, len(facets) <= MaxSize, table.Fill(p.Vertices(), facets))
		if len(facets) > MaxSize {
			continue
		}
		var all int64
		var byFacet, byVertex Side
		for i, f := range facets {
			for j, v := range p.Vertices() {
				d := f.Offset
				for k := range v {
					d += f.Normal[k] * v[k]
				}
				all |= d
				byFacet.put(i, j, d)
				byVertex.put(j, i, d)
			}
		}
		require.Equal(t, bits.Len64(uint64(all)), table.Depth)
		requireEqual(t, &byFacet, &table.Facets, len(facets))
		requireEqual(t, &byVertex, &table.Vertices, len(p.Vertices()))
	}
}

func (s *Side) put(i, j int, distance int64) {
	for k := range numPlanes {
		s.Lines[i][k] |= uint64(min(distance, MaxEntry)) >> k & 1 << j
	}
	if distance == 0 {
		s.Incident[i] |= 1 << j
	}
}

func requireEqual(t *testing.T, want, got *Side, n int) {
	require.Equal(t, want.Lines[:n], got.Lines[:got.Len])
	require.Equal(t, want.Incident[:n], got.Incident[:n])
	var adjacent, later [MaxSize]uint64
	for i := range n {
		for j := i + 1; j < n; j++ {
			if bits.OnesCount64(want.Incident[i]&want.Incident[j]) >= 3 {
				adjacent[i] |= 1 << j
			}
		}
	}
	got.Adjacent(&later)
	require.Equal(t, adjacent, later)
}

func TestTables(t *testing.T) { checkTables(t) }
