package rational

import (
	"context"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// zeroOne returns the vertices of the unit cube that have the given number of ones, or all for -1.
func zeroOne(dim, ones int) (points [][]float64) {
	for bits := range 1 << dim {
		p, count := make([]float64, dim), 0
		for i := range p {
			p[i] = float64(bits >> i & 1)
			count += bits >> i & 1
		}
		if ones < 0 || count == ones {
			points = append(points, p)
		}
	}
	return points
}

func TestMeasuresOfKnownPolytopes(t *testing.T) {
	for name, tc := range map[string]struct {
		points   [][]float64
		faces    []int
		volume   string
		diameter int
	}{
		"segment":  {[][]float64{{0.5}, {3}}, []int{2}, "5/2", 1},
		"triangle": {[][]float64{{0, 0}, {0.5, 0}, {0, -0.25}}, []int{3, 3}, "1/16", 1},
		"5-cube":   {zeroOne(5, -1), []int{32, 80, 80, 40, 10}, "1", 5},
		// The hypersimplex's normalised volume is the Eulerian number 11.
		"hypersimplex": {append(zeroOne(4, 1), zeroOne(4, 2)...), []int{10, 30, 30, 10}, "11/24", 2},
	} {
		p, err := FromFloats(t.Context(), tc.points)
		require.NoError(t, err)
		faces, err := p.FVector(t.Context())
		require.NoError(t, err)
		volume, err := p.Volume(t.Context())
		require.NoError(t, err)
		diameter, err := p.Diameter(t.Context())
		require.NoError(t, err)
		assert.Equal(t, tc.faces, faces, name)
		assert.Equal(t, tc.volume, volume.RatString(), name)
		assert.Equal(t, tc.diameter, diameter, name)
	}
}

func TestMeasuresOfAPolarAndAfterAStop(t *testing.T) {
	cube, err := FromFloats(t.Context(), zeroOne(4, -1))
	require.NoError(t, err)
	cross, err := cube.Centred().Polar(t.Context())
	require.NoError(t, err)
	volume, err := cross.Volume(t.Context())
	require.NoError(t, err)
	assert.Equal(t, big.NewRat(4*4*4*4, 24), volume)

	ctx, stop := context.WithCancel(t.Context())
	stop()
	_, err = cube.Volume(ctx)
	assert.ErrorIs(t, err, context.Canceled)
	_, err = cube.FVector(ctx)
	assert.ErrorIs(t, err, context.Canceled)
	_, err = cube.Diameter(ctx)
	assert.ErrorIs(t, err, context.Canceled)
}
