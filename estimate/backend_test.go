package estimate_test

import (
	"context"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/topcom"
)

// watched is a back end that notes how many faces and whole polytopes it has counted.
type watched struct {
	triangulate.Backend
	calls map[bool]int
}

func (w watched) Count(ctx context.Context, c *triangulate.Configuration, o *triangulate.Options) (*big.Int, error) {
	w.calls[o.Star]++
	return w.Backend.Count(ctx, c, o)
}

func TestTOPCOMGivesTheSameCounts(t *testing.T) {
	testenv.Program(t, "topcom-points2allfinetriangs", "points2allfinetriangs")
	backend, cache, i := watched{topcom.Backend{}, map[bool]int{}}, new(estimate.Cache), 0
	for p, err := range polyio.NPolytopes(testenv.Data(t, "ks-h11-1-to-5.txt.gz")) {
		require.NoError(t, err)
		i++
		if i%400 == 0 {
			want := frst(t, p, estimate.Options{Cache: cache})
			assert.Equal(t, want, frst(t, p, estimate.Options{Cache: cache, Backend: backend}))
		}
	}
	assert.Positive(t, backend.calls[false], "faces")
	assert.Positive(t, backend.calls[true], "FRSTs")
}

// The cube has too many triangulations for a back end that lists them.
func TestALargeSearchIsNotHandedOver(t *testing.T) {
	backend := watched{triangulate.Native{}, map[bool]int{}}
	r := frst(t, cube(t, rand.New(rand.NewPCG(1, 1)), 1), estimate.Options{Backend: backend, Effort: 0.1})
	assert.Equal(t, estimate.Sampled, r.Method)
	assert.Zero(t, backend.calls[true])
}
