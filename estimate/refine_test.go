package estimate

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/lattice"
)

func TestBothSamplersAgree(t *testing.T) {
	simplex, err := lattice.NewPolytope([]lattice.Point{{-1, -1, -1}, {3, -1, -1}, {-1, 3, -1}, {-1, -1, 3}})
	require.NoError(t, err)
	j, err := newJob(t.Context(), simplex, nil)
	require.NoError(t, err)
	bounds, _, err := j.bounds(t.Context())
	require.NoError(t, err)

	byFronts, err := j.sampleFronts(t.Context(), bounds)
	require.NoError(t, err)
	byWalks, err := j.anneal(t.Context(), bounds)
	require.NoError(t, err)
	assert.Equal(t, []Sampler{Fronts, Annealing}, []Sampler{byFronts.Sampler, byWalks.Sampler})
	assert.Equal(t, []Method{Sampled, Sampled}, []Method{byFronts.Method, byWalks.Method})
	assert.InDelta(t, byFronts.Log10, byWalks.Log10, 3*math.Hypot(byFronts.StdErr, byWalks.StdErr))
}
