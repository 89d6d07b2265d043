package triangulate_test

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/triangulate"
)

// firstWithPoints returns the first polytope of v26.gz with so many points to triangulate.
func firstWithPoints(t *testing.T, n int) *triangulate.Configuration {
	for p, err := range polyio.NPolytopes(testenv.Data(t, "v26.gz")) {
		require.NoError(t, err)
		c, err := triangulate.ToricPoints(t.Context(), p)
		require.NoError(t, err)
		if len(c.Points()) == n {
			return c
		}
	}
	t.Fatal("no such polytope")
	return nil
}

// A search sets pyramids aside, and leaves out the rows between cones and those that signs
// decide. NewTriangulation and Regularity take the whole triangulation as it is.
func TestStarSearchAgainstWholeChecks(t *testing.T) {
	t.Parallel()
	c := firstWithPoints(t, 15)
	all, regular := list(t, c, options{Fine: true, Star: true}), 0
	for _, tri := range all {
		_, err := triangulate.NewTriangulation(t.Context(), c, tri.Simplices())
		require.NoError(t, err)
		proof, err := tri.Regularity(t.Context())
		require.NoError(t, err)
		if proof.Regular() {
			regular++
		}
	}
	require.Less(t, regular, len(all))
	assert.Equal(t, strconv.Itoa(len(all)), count(t, c, options{Fine: true, Star: true}))
	assert.Equal(t, strconv.Itoa(regular), count(t, c, options{Fine: true, Star: true, Regular: true}))
}

func TestEstimateIsUnbiasedAcrossCones(t *testing.T) {
	c, opts := firstWithPoints(t, 17), options{Fine: true, Regular: true, Star: true, Width: 2, Runs: 4000}
	want, err := strconv.ParseFloat(count(t, c, opts), 64)
	require.NoError(t, err)
	e, err := triangulate.EstimateCount(t.Context(), c, &opts)
	require.NoError(t, err)
	assert.Nil(t, e.Population)
	assert.Less(t, e.StdErr, 0.01)
	assert.InDelta(t, math.Log10(want), e.Log10, 3.5*e.StdErr)
}

func TestFacesAreThoseOfTheHull(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 200 {
		c := randomConfiguration(t, random)
		p, err := c.Hull()
		require.NoError(t, err)
		levels, err := p.Faces(t.Context())
		require.NoError(t, err)
		for k, level := range levels {
			faces, err := c.Faces(t.Context(), k)
			require.NoError(t, err)
			require.Len(t, faces, len(level), "%v in dimension %d", c.Points(), k)
		}
	}
}
