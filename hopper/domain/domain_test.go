package domain

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/hopper"
)

func TestProjectedPointsAreExactlyInTheDomain(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, d := range []hopper.Domain{Sphere{}, Box{-1, 2}, Lattice{-1, 2}, Planes{}} {
		assert.Nil(t, d.Exact([]float64{0, 2.5}), "%T", d)
		assert.Nil(t, d.Exact([]float64{math.NaN(), 1}), "%T", d)
		for range 200 {
			p := []float64{3 * random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
			d.Project(p)
			exact := d.Exact(p)
			require.Len(t, exact, 3, "%T", d)
			for i, x := range exact {
				require.InDelta(t, p[i], hopper.RoundDown(x), 1e-15)
			}
			if d == (Sphere{}) {
				require.Equal(t, big.NewRat(1, 1), squaredNorm(exact))
			}
		}
	}
}

func TestTheSphereKeepsAStabiliser(t *testing.T) {
	p := []float64{3, -3, 0, 1}
	Sphere{}.Project(p)
	exact := Sphere{}.Exact(p)
	assert.Equal(t, exact[0], new(big.Rat).Neg(exact[1]))
	assert.Zero(t, exact[2].Sign())
	slices.Reverse(p)
	slices.Reverse(exact)
	assert.Equal(t, exact, Sphere{}.Exact(p))
}
