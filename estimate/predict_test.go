package estimate_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform/reflexive"
)

func predictFor(t *testing.T, points []lattice.Point, opts estimate.PredictOptions) estimate.Prediction {
	p, err := lattice.NewPolytope(points)
	require.NoError(t, err)
	r, err := estimate.Predict(t.Context(), p, &opts)
	require.NoError(t, err)
	return r
}

// FRST counts the facet product. Neither coordinates nor a cache may change its prediction.
func TestPredictAgainstCountedProducts(t *testing.T) {
	list, err := reflexive.Sample(t.Context(), 20, 9, 11, nil)
	require.NoError(t, err)
	random, cache := rand.New(rand.NewPCG(1, 1)), new(estimate.PredictCache)
	held, learned := 0, 0
	for record, err := range list.All(t.Context(), nil) {
		require.NoError(t, err)
		p, err := lattice.NewPolytope(record.Vertices)
		require.NoError(t, err)
		counted, err := estimate.FRST(t.Context(), p, &estimate.Options{Side: lattice.M, BoundsOnly: true, Effort: 10})
		require.NoError(t, err)
		require.Equal(t, estimate.ByFacetProduct, counted.FacetProduct.Proof)
		want := exact.FromBig(counted.FacetProduct.Value).Log10()

		r := predictFor(t, record.Vertices, estimate.PredictOptions{Side: lattice.M, Cache: cache})
		require.Equal(t, estimate.Validated, r.Validity)
		require.Equal(t, counted.Hodge, r.Hodge)
		require.Nil(t, r.Proven)
		assert.InDelta(t, want, r.Log10FacetProduct, 0.02*want+1e-9)
		assert.Equal(t, r, predictFor(t, testenv.Scramble(random, record.Vertices, 20), estimate.PredictOptions{Side: lattice.M}))
		if r.Low < r.High {
			learned++
			if r.Low <= want && want <= r.High {
				held++
			}
		}
	}
	require.Greater(t, learned, 20)
	assert.Greater(t, float64(held), 0.85*float64(learned))
}

func TestPredictOutsideItsRange(t *testing.T) {
	// Each facet of the mirror quintic's polytope has 52 points on its boundary.
	large := []lattice.Point{{-1, -1, -1, -1}, {4, -1, -1, -1}, {-1, 4, -1, -1}, {-1, -1, 4, -1}, {-1, -1, -1, 4}}
	h491 := []lattice.Point{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {21, 28, 36, 42}, {-63, -56, -48, -42}}
	cache := new(estimate.PredictCache)
	for _, tc := range []struct {
		points      []lattice.Point
		extrapolate bool
		want        estimate.Validity
	}{{large, true, estimate.Extrapolated}, {large, false, estimate.OutOfRange}, {h491, true, estimate.OutOfRange}} {
		if testing.Short() && tc.want == estimate.Extrapolated {
			continue
		}
		r := predictFor(t, tc.points, estimate.PredictOptions{Extrapolate: tc.extrapolate, Cache: cache})
		assert.Equal(t, tc.want, r.Validity)
		assert.Equal(t, tc.want == estimate.OutOfRange, math.IsNaN(r.Log10FacetProduct))
		assert.True(t, math.IsNaN(r.Low) && math.IsNaN(r.High))
		require.NotNil(t, r.Proven)
		assert.Equal(t, estimate.ByGKZ, r.Proven.Upper.Proof)
	}
}

func TestPredictRefuses(t *testing.T) {
	for message, points := range map[string][]lattice.Point{
		"dimension 2":   {{1, 0}, {0, 1}, {-1, -1}},
		"not reflexive": {{2, 0, 0}, {0, 2, 0}, {0, 0, 2}, {-2, -2, -2}},
	} {
		p, err := lattice.NewPolytope(points)
		require.NoError(t, err)
		_, err = estimate.Predict(t.Context(), p, nil)
		assert.ErrorContains(t, err, message)
	}
}

// Each facet of the cube is a grid of 2 x 2 squares, with 64 fine triangulations.
func ExamplePredict() {
	octahedron, err := lattice.NewPolytope([]lattice.Point{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}})
	if err != nil {
		log.Fatal(err)
	}
	r, err := estimate.Predict(context.Background(), octahedron, &estimate.PredictOptions{Side: lattice.M})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: the facet product is from 10^%.2f to 10^%.2f; 64^6 is 10^%.2f\n",
		r.Validity, r.Low, r.High, 6*math.Log10(64))
	// Output: validated: the facet product is from 10^10.80 to 10^10.91; 64^6 is 10^10.84
}
