package learned

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/features/dataset"
	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform"
	"github.com/facetwork/facetwork/normalform/census"
)

// later returns up to n random facets that first appear after h11 = 11.
func later(t testing.TB, load func() ([]features.Sample, error), n int) []features.Sample {
	all, err := load()
	require.NoError(t, err)
	all = slices.DeleteFunc(all, func(s features.Sample) bool { return s.FirstH11 <= 11 || s.Label.Ln == 0 })
	require.NotEmpty(t, all)
	rand.New(rand.NewPCG(2, 2)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:min(n, len(all))]
}

// This fails if the features change and the models are not retrained.
func TestEmbeddedModelsHold(t *testing.T) {
	for dim, load := range map[int]func() ([]features.Sample, error){2: dataset.Polygons, 3: dataset.Facets} {
		if dim == 3 && testing.Short() {
			continue
		}
		formula, err := Formula(dim)
		require.NoError(t, err)
		require.Equal(t, FeatureNames(dim), formula.Inputs())
		samples := later(t, load, 600)
		var n, held, percent float64
		for _, s := range samples {
			p, err := Predict(t.Context(), s.Form, nil)
			if errors.Is(err, ErrOutOfRange) {
				continue
			}
			require.NoError(t, err)
			n, percent = n+1, percent+100*math.Abs(p.Ln/s.Label.Ln-1)
			if p.Low <= s.Label.Ln && s.Label.Ln <= p.High {
				held++
			}
		}
		assert.Greater(t, n, 0.97*float64(len(samples)))
		assert.Less(t, percent/n, 0.6)
		assert.Greater(t, held/n, Confidence-0.03)
	}
}

func TestExtrapolatesOnlyWhenAsked(t *testing.T) {
	grid := formOf(t, []lattice.Point{{0, 0}, {5, 0}, {0, 5}, {5, 5}}...)
	_, err := Predict(t.Context(), grid, nil)
	require.ErrorIs(t, err, ErrOutOfRange)
	p, err := Predict(t.Context(), grid, &Options{Extrapolate: true})
	require.NoError(t, err)
	assert.True(t, p.Extrapolated && math.IsNaN(p.Low) && math.IsNaN(p.High) && p.Ln > 0)
}

func BenchmarkPredict(b *testing.B) {
	samples, i := later(b, dataset.Facets, 1000), 0
	for b.Loop() {
		_, err := Predict(b.Context(), samples[i%len(samples)].Form, &Options{Extrapolate: true})
		require.NoError(b, err)
		i++
	}
}

// These polytopes have no part in training or calibration.
func TestOnPolytopesWith26Vertices(t *testing.T) {
	if testing.Short() {
		t.Skip("counts large facets")
	}
	path := testenv.Data(t, "v26.gz")
	all, err := dataset.Facets()
	require.NoError(t, err)
	seen := map[normalform.Form]bool{}
	for _, s := range all {
		seen[s.Form] = true
	}
	const total = 200
	n, held, percent := 0, 0, 0.0
	for polytope, err := range census.DistinctFacets(t.Context(), path) {
		require.NoError(t, err)
		f, err := features.NewFacet(polytope)
		require.NoError(t, err)
		if seen[f.Form] {
			continue
		}
		seen[f.Form] = true
		p, err := Predict(t.Context(), f.Form, nil)
		if errors.Is(err, ErrOutOfRange) {
			continue
		}
		require.NoError(t, err)
		s, err := features.NewSample(t.Context(), f, nil)
		require.NoError(t, err)
		percent += 100 * math.Abs(p.Ln/s.Label.Ln-1) / total
		if p.Low <= s.Label.Ln && s.Label.Ln <= p.High {
			held++
		}
		if n++; n == total {
			break
		}
	}
	t.Logf("MAPE %.3f; %d of %d intervals hold", percent, held, n)
	assert.Less(t, percent, 1.0)
	assert.Greater(t, held, total*9/10)
}
