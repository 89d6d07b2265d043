package threefold

import (
	"context"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/twoface"
)

// p11169 are the points of P(1,1,1,6,9). The last three are interior to a facet.
var p11169 = []lattice.Point{
	{0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}, {-1, -1, -6, -9}, {0, 0, -2, -3},
	{0, 0, -1, -2}, {0, 0, -1, -1}, {0, 0, 0, -1},
}

// The threefold is elliptic over a plane E. With L over a line, the nef cone is
// spanned by 3 L + E and L.
func TestTheNefBasisOfP11169(t *testing.T) {
	f := must(familyOfPoints(t, p11169[:7]).WithBasis([]Vector{{{6, 1}, {1, 3}}, {{1, 1}}}))
	a := someAmbient(t, f, 0)
	x := a.Threefold()
	assert.Equal(t, []Intersection{{0, 0, 0, 9}, {0, 0, 1, 3}, {0, 1, 1, 1}}, must(x.BasisIntersections()))
	assert.Equal(t, []int64{102, 36}, x.BasisC2())
	assert.Equal(t, []Vector{{{3, 2}, {4, 3}, {6, 1}}, {{1, 1}, {2, 1}, {5, 1}, {6, -3}}}, f.GLSM())
	assert.Equal(t, Tip{Point: []float64{1, 1}}, must(must(a.Mori(t.Context())).Tip(t.Context())))

	v := must(x.Volumes([]float64{2, 0.5}))
	assert.Equal(t, (9*8+9*4*0.5+3*2*0.25)/6, v.Threefold)
	assert.Equal(t, 0.5*0.5/2, v.Divisors[6], "the plane that is the base")
	assert.Contains(t, v.Curves, CurveVolume{1, 2, 2}, "the elliptic fibre")
}

func TestPointsInteriorToFacetsPlayNoPart(t *testing.T) {
	f := familyOfPoints(t, p11169)
	fine, heights, err := triangulate.FineRegularStar(t.Context(), f.config, nil)
	require.NoError(t, err)
	_, err = f.Ambient(t.Context(), fine)
	assert.ErrorContains(t, err, "interior to a facet")

	var rationals []*big.Rat
	for _, h := range heights {
		rationals = append(rationals, new(big.Rat).SetInt(h))
	}
	a := must(f.Ambient(t.Context(), must(f.FromHeights(t.Context(), rationals))))
	plain := someAmbient(t, familyOfPoints(t, p11169[:7]), 0)
	assert.Equal(t, plain.Threefold().Intersections(), a.Threefold().Intersections())
	assert.Equal(t, plain.StanleyReisnerIdeal(), a.StanleyReisnerIdeal())
	assert.True(t, a.triangulation.Verify(triangulate.Certificate{Heights: a.Heights()}))
}

func TestBadFamilies(t *testing.T) {
	for cause, points := range map[string][]lattice.Point{
		"not of dimension 2":          {{0, 0}, {1, 0}, {0, 1}, {-1, -1}},
		"not reflexive":               {{0, 0, 0, 0}, {2, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}, {-1, -1, -1, -1}},
		"origin is not among":         p11169[1:7],
		"[0 0 -2 -3] of a 2-face is ": p11169[:6],
	} {
		_, err := NewFamily(t.Context(), must(triangulate.NewConfiguration(points)))
		assert.ErrorContains(t, err, cause)
	}
}

func TestEachTriangulationIsTakenOrRefusedWithItsFault(t *testing.T) {
	outcomes := map[error]int{}
	for _, r := range references(t) {
		if r.H11 != 5 && r.H11 != 6 {
			continue
		}
		f := familyOfPoints(t, r.Points)
		for tr, err := range triangulate.All(t.Context(), f.config, &triangulate.Options{Star: r.H21 != 62, Workers: 1}) {
			require.NoError(t, err)
			var want error
			switch {
			case !tr.IsStar():
				want = ErrNotStar
			case !tr.IsFine():
				want = ErrNotFine
			case !must(tr.Regularity(t.Context())).Regular():
				want = ErrNotRegular
			}
			_, err = f.Ambient(t.Context(), tr)
			require.ErrorIs(t, err, want)
			outcomes[want]++
		}
	}
	assert.Len(t, outcomes, 4, outcomes)
}

func TestBadBases(t *testing.T) {
	f := familyOfPoints(t, p11169)
	for cause, classes := range map[string][]Vector{
		"have rank 2":        Divisors(1),
		"0 is not the index": Divisors(0, 1),
		"7 is not the index": Divisors(7, 1),
		"-1 is not":          Divisors(-1, 1),
		"dependent":          Divisors(1, 2),
		"linearly":           Divisors(1, 1),
		"index 2":            Divisors(1, 3),
		"index 5":            {{{6, 5}}, {{1, 1}}},
		"twice":              {{{6, 1}, {6, 1}}, {{1, 1}}},
		"within 2^24":        {{{6, 1}, {1, math.MinInt64}}, {{1, 1}}},
	} {
		_, err := f.WithBasis(classes)
		assert.ErrorContains(t, err, cause)
	}
	skewed := must(familyOfPoints(t, p11169[:7]).WithBasis([]Vector{
		{{1, 1<<23 + 1}, {6, 1 << 23}}, {{1, 1}, {6, 1}},
	}))
	_, err := someAmbient(t, skewed, 0).Threefold().BasisIntersections()
	assert.ErrorIs(t, err, lattice.ErrOverflow)
}

func TestBasesOfCombinations(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 0))
	for _, a := range randomAmbients(t, 7, 10, 20) {
		f := must(a.family.WithBasis(a.family.combinedBasis()))
		checkCharges(t, f)
		checkRiemannRoch(t, must(f.Threefold(a.triangulation)), random)
	}
}

func TestBadKahlerPoints(t *testing.T) {
	x := someAmbient(t, familyOfPoints(t, p11169[:7]), 0).Threefold()
	for cause, point := range map[string][]float64{
		"h11 is 2": {1}, "coordinate 2 is NaN": {1, math.NaN()}, "too large": {1e200, 1e-200},
	} {
		_, err := x.Volumes(point)
		assert.ErrorContains(t, err, cause)
	}
}

func TestAWrongTipFailsItsCheck(t *testing.T) {
	f := must(familyOfPoints(t, p11169[:7]).WithBasis([]Vector{{{6, 1}, {1, 3}}, {{1, 1}}}))
	mori := must(someAmbient(t, f, 0).Mori(t.Context()))
	assert.Zero(t, must(mori.certify([]float64{1, 1}, []float64{1, 1})).Gap)
	for _, proposal := range [][2][]float64{
		{{1, 1.001}, {1, 1}}, {{1, 0.999}, {1, 1}}, {{1, -1}, {1, 1}}, {{1, math.NaN()}, {1, 1}},
		{{1, 1}, {1, 2}}, {{1, 1}, {-1, -1}}, {{1, 1}, {0, 0}},
	} {
		_, err := mori.certify(proposal[0], proposal[1])
		assert.ErrorIs(t, err, ErrTip, proposal)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	_, err := mori.Tip(stopped)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestSheetsAreAlike(t *testing.T) {
	a := someAmbient(t, familyOfWeights(t, "12 1 1 3 3 4"), 0)
	f, mori := a.family, must(a.Mori(t.Context()))
	require.Len(t, f.Components(), 4)
	tip := must(mori.Tip(t.Context())).Point
	first, second := slices.Clone(tip), slices.Clone(tip)
	first[f.ToricRank()], second[f.ToricRank()+1] = 0.25, 0.25
	assert.False(t, must(mori.Contains(first)))
	assert.Equal(t, must(mori.Volumes(first)), must(mori.Volumes(second)))
	assert.NotEqual(t, must(mori.Volumes(first)), must(mori.Volumes(tip)))
	v, w := must(a.Threefold().Volumes(first)), must(a.Threefold().Volumes(second))
	n := len(f.rays)
	assert.Equal(t, v.Threefold, w.Threefold)
	assert.Equal(t, v.Divisors[n], w.Divisors[n+1])
	assert.NotEqual(t, v.Divisors[n], v.Divisors[n+1])
}

func TestInvariantsDependOnNoBasis(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 0))
	for _, weights := range []string{"5 1 1 1 1 1", "18 1 1 1 6 9", "24 1 1 2 8 12", "12 1 1 3 3 4", "84 1 1 12 28 42"} {
		a := someAmbient(t, familyOfWeights(t, weights), 0)
		f, rank := a.family, a.family.ToricRank()
		var c Collection
		for range 4 {
			var units [][]int64
			for i := range rank {
				units = append(units, Vector{{i, 1}}.Dense(rank))
			}
			var classes []Vector
			for _, row := range testenv.Scramble(random, units, 3) {
				class := make([]int64, len(f.rays))
				for i, coefficient := range row {
					class[f.basis[i][0].Index] = coefficient
				}
				classes = append(classes, Sparse(class))
			}
			require.NoError(t, c.Add(must(must(f.WithBasis(classes)).Threefold(a.triangulation))))
		}
		assert.Equal(t, 1, must(c.Distinct(t.Context(), nil))[0].All, weights)
	}
}

// Gendler et al. have 4, 27 and 183 simply connected threefolds.
func TestDistinctThreefoldsUpToH11Of3(t *testing.T) {
	var c Collection
	for p, err := range polyio.NPolytopes(testenv.Data(t, "ks-h11-1-to-5.txt.gz")) {
		require.NoError(t, err)
		f := familyOf(t, p)
		if f.hodge.H11 > 3 {
			break
		}
		for faces, err := range twoface.All(t.Context(), f.config, nil) {
			require.NoError(t, err)
			require.NoError(t, c.Add(must(f.OfTwoFaces(faces))))
		}
	}
	bounds := must(c.Distinct(t.Context(), nil))
	t.Log(bounds)
	for i, published := range []int{4, 27, 183} {
		assert.LessOrEqual(t, bounds[i].SimplyConnected, published)
		assert.Greater(t, bounds[i].SimplyConnected, published*95/100)
		assert.Equal(t, i+1, bounds[i].All-bounds[i].SimplyConnected)
	}
	// The one non-favourable polytope gives a threefold that a favourable one gives too.
	assert.Equal(t, bounds[2].Favourable, bounds[2].SimplyConnected)
}
