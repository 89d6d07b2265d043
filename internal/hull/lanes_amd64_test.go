//go:build !noasm

package hull

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// The ranges reach past each of the bounds on coordinates, normals and facets.
func TestLanesEqualTheBuilder(t *testing.T) {
	if !useLanes {
		t.Skip("needs AVX-512")
	}
	defer func() { useLanes = true }()
	rng, served := rand.New(rand.NewPCG(1, 2)), 0
	const trials = 20_000
	for range trials {
		low, size := -rng.Int64N(3), []int64{2, 2, 3, 3, 4, 6, 9}[rng.IntN(7)]
		shift, shear := rng.Int64N(2)*rng.Int64N(140), rng.Int64N(2)*rng.Int64N(40)
		points := make([][]int64, 1+rng.IntN(34))
		for i := range points {
			for range 4 {
				points[i] = append(points[i], low+rng.Int64N(size))
			}
			points[i][0] += shear * points[i][1]
			points[i][2] -= shift
		}
		useLanes = true
		got := inLanes(points)
		if got == nil {
			continue
		}
		served++
		useLanes = false
		want, err := OfPoints(t.Context(), points, DefaultWork)
		require.NoError(t, err, "%v", points)
		require.Equal(t, want, got, "%v", points)
	}
	require.Greater(t, served, trials/20)
}
