package estimate_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/triangulate"
)

func frst(t *testing.T, p *lattice.Polytope, opts estimate.Options) estimate.Result {
	r, err := estimate.FRST(t.Context(), p, &opts)
	require.NoError(t, err)
	return r
}

// The sums are those of Gendler et al., "Counting Calabi-Yau Threefolds".
func TestPublishedSums(t *testing.T) {
	wantFRSTs, wantClasses := []string{"5", "48", "526", "5348", "57050"}, []int{5, 36, 275, 1774, 11847}
	if testing.Short() {
		wantFRSTs, wantClasses = wantFRSTs[:3], wantClasses[:3]
	}
	totals, classes, cache := make([]estimate.Total, len(wantFRSTs)), make([]int, len(wantFRSTs)), new(estimate.Cache)
	for p, err := range polyio.NPolytopes(testenv.Data(t, "ks-h11-1-to-5.txt.gz")) {
		require.NoError(t, err)
		r := frst(t, p, estimate.Options{Cache: cache})
		if r.Hodge.H11 > len(totals) {
			break
		}
		totals[r.Hodge.H11-1].Add(r)
		n, err := estimate.TwoFaceClasses(t.Context(), p, nil)
		require.NoError(t, err)
		classes[r.Hodge.H11-1] += n
	}
	for i, want := range wantFRSTs {
		assert.Equal(t, want, totals[i].Sum().Exact.String())
	}
	assert.Equal(t, wantClasses, classes)
}

// Each kind of bound is held against a count that uses no bound, at the usual
// effort and at one so low that the faces fall back to their weaker bounds.
func TestBoundsHold(t *testing.T) {
	proofs, cache := map[estimate.Proof]int{}, new(estimate.Cache)
	steps := map[string]int{"reflexive-2d.txt": 1, "reflexive-3d.txt": 7, "ks-h11-1-to-5.txt.gz": 20, "v26.gz": 20}
	for name, step := range steps {
		i := 0
		for p, err := range polyio.NPolytopes(testenv.Data(t, name)) {
			require.NoError(t, err)
			if i++; i > 6500 || testing.Short() && i > 300 {
				break
			}
			if i%step != 0 {
				continue
			}
			c, err := triangulate.ToricPoints(t.Context(), p)
			require.NoError(t, err)
			truth, err := triangulate.Count(t.Context(), c, &triangulate.Options{Fine: true, Regular: true, Star: true, Budget: 4000})
			if triangulate.OutOfReach(err) {
				continue
			}
			require.NoError(t, err)
			for _, o := range []estimate.Options{{BoundsOnly: true}, {BoundsOnly: true, Effort: 1e-5}, {Effort: 0.01}} {
				o.Cache = cache
				r := frst(t, p, o)
				require.True(t, r.Lower.Value.Cmp(truth) <= 0 && truth.Cmp(r.Upper.Value) <= 0,
					"%v has %v, not %v", p.Vertices(), truth, r)
				require.LessOrEqual(t, r.Upper.Value.Cmp(r.FacetProduct.Value), 0)
				lower, upper := r.Log10Bounds()
				if r.Method != estimate.Bounds {
					require.True(t, lower <= r.Log10 && r.Log10 <= upper)
				}
				proofs[r.Lower.Proof]++
				proofs[r.Upper.Proof]++
			}
		}
	}
	for _, proof := range []estimate.Proof{
		estimate.ByFaces, estimate.ByStrips, estimate.ByFacetProduct, estimate.ByBoundedFacets, estimate.ByMatchedFacets,
		estimate.ByGKZ, estimate.ByFineStar,
	} {
		assert.True(t, testing.Short() || proofs[proof] > 0, "%s was never tested", proof)
	}
}

func cube(t *testing.T, random *rand.Rand, bits int) *lattice.Polytope {
	var points []lattice.Point
	for i := range int64(8) {
		points = append(points, lattice.Point{i&1*2 - 1, i&2 - 1, i&4/2 - 1})
	}
	p, err := lattice.NewPolytope(testenv.Scramble(random, points, bits))
	require.NoError(t, err)
	return p
}

func TestResultDependsOnlyOnPolytopeAndSeed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	want := frst(t, cube(t, random, 1), estimate.Options{Workers: 1})
	assert.Equal(t, estimate.Sampled, want.Method)
	assert.Equal(t, "68719476736", want.FacetProduct.Value.String()) // 64^6
	got := frst(t, cube(t, random, 60), estimate.Options{Workers: 4, Cache: new(estimate.Cache)})
	assert.Equal(t, want, got)
	assert.NotEqual(t, want.Log10, frst(t, cube(t, random, 1), estimate.Options{Seed: 5}).Log10)

	var total estimate.Total
	total.Add(want)
	total.Add(want)
	assert.InDelta(t, want.Log10+math.Log10(2), total.Sum().Log10, 1e-12)
	assert.InDelta(t, want.StdErr/math.Sqrt2, total.Sum().StdErr, 1e-12)
	total.Add(frst(t, cube(t, random, 1), estimate.Options{BoundsOnly: true}))
	assert.Equal(t, estimate.Bounds, total.Sum().Method)
}

func TestErrors(t *testing.T) {
	p, err := lattice.NewPolytope([]lattice.Point{{-2}, {1}})
	require.NoError(t, err)
	_, err = estimate.FRST(t.Context(), p, nil)
	assert.ErrorIs(t, err, lattice.ErrNotReflexive)

	p = cube(t, rand.New(rand.NewPCG(1, 1)), 1)
	_, err = estimate.FRST(t.Context(), p, &estimate.Options{Effort: math.NaN()})
	assert.ErrorContains(t, err, "effort")
	_, err = estimate.TwoFaceClasses(t.Context(), p, &estimate.Options{Effort: 0.01})
	assert.ErrorIs(t, err, triangulate.ErrBudget)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = estimate.FRST(ctx, p, nil)
	assert.ErrorIs(t, err, context.Canceled)
}

func weighted(t *testing.T, line string) *lattice.Polytope {
	for r, err := range polyio.Read(strings.NewReader(line), "weights", nil) {
		require.NoError(t, err)
		p, err := lattice.NewPolytope(r.Points)
		require.NoError(t, err)
		return p
	}
	t.Fatal("no polytope")
	return nil
}

// The first polytope's estimate lies at its proven upper bound, where an error bar
// on both sides would pass it.
func TestIntervalsStayInsideTheBounds(t *testing.T) {
	var total estimate.Total
	for _, line := range []string{"60 3 4 8 15 30", "42 2 3 4 12 21", "23 2 3 5 6 7"} {
		r := frst(t, weighted(t, line), estimate.Options{Side: lattice.M, Classes: true})
		require.Equal(t, estimate.Sampled, r.Method)
		total.Add(r)
		for _, n := range []estimate.Number{r.Number, *r.TwoFace, total.Sum(), *total.TwoFace()} {
			lower, upper := n.Log10Bounds()
			assert.True(t, slices.IsSorted([]float64{lower, n.Low, n.Log10, n.High, upper}), "%v", n)
			assert.Equal(t, n.Method == estimate.Sampled, n.Low < n.High, "%v", n)
		}
	}
}

// The polytope has h11 = 43, and about 10^35.2 FRSTs by a run at the default effort.
func TestAHurriedWalkGivesAConfidentBound(t *testing.T) {
	r := frst(t, weighted(t, "168 18 21 24 49 56"), estimate.Options{Side: lattice.M, Effort: 0.02})
	require.Equal(t, estimate.Bounds, r.Method)
	assert.Equal(t, estimate.Annealing, r.Sampler)
	assert.True(t, 25 < r.AtLeast && r.AtLeast < 35.2, "%v", r)
	assert.Contains(t, r.String(), "with 99% confidence")
}
