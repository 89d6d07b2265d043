package threefold

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/twoface"
)

func TestPropertiesUpToH11Of100(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	largest, nonFavourable, sameTwoFaces := 0, 0, 0
	for _, a := range randomAmbients(t, 1, 60, 100) {
		x, mori := a.Threefold(), must(a.Mori(t.Context()))
		checkLinearRelations(t, x)
		checkCharges(t, a.family)
		checkRiemannRoch(t, x, random)
		checkVolumes(t, a, mori, random)
		checkSignature(t, x, must(mori.Tip(t.Context())).Point)
		assert.True(t, a.triangulation.Verify(triangulate.Certificate{Heights: a.Heights()}))
		sameTwoFaces += checkFlips(t, a, random)
		largest = max(largest, a.family.hodge.H11)
		if !a.family.hodge.Favourable {
			nonFavourable++
		}
	}
	t.Logf("h11 up to %d; %d non-favourable; %d pairs of FRSTs with equal 2-faces", largest, nonFavourable, sameTwoFaces)
	assert.Greater(t, largest, 90)
	assert.Greater(t, nonFavourable, 10)
	assert.Greater(t, sameTwoFaces, 40)
}

// checkLinearRelations checks that a principal divisor meets nothing, and likewise
// a split divisor less its components.
func checkLinearRelations(t *testing.T, x *Threefold) {
	f := x.family
	trivial := make([][]int64, 4+len(f.rays))
	for i := range trivial {
		trivial[i] = make([]int64, f.NumDivisors())
	}
	for v, point := range f.config.Points() {
		for axis, c := range point {
			trivial[axis][v] = c
		}
	}
	for i, c := range f.components {
		trivial[4+c.Point][c.Point], trivial[4+c.Point][len(f.rays)+i] = -1, 1
	}
	for _, class := range trivial {
		assert.Empty(t, contract(x.AllIntersections(), class))
		assert.Zero(t, dot(x.C2(), class))
	}
}

// checkCharges checks that the charges are relations, and dual to the basis.
func checkCharges(t *testing.T, f *Family) {
	coordinates := exact.MatrixOf(f.config.Points()).Transpose()
	require.Len(t, f.Basis(), f.hodge.H11)
	require.Len(t, f.GLSM(), f.ToricRank())
	for i, row := range f.GLSM() {
		for _, axis := range coordinates {
			assert.True(t, row.dot(axis).IsZero())
		}
		assert.Equal(t, Vector{{i, 1}}, must(f.inBasis(row)))
	}
}

func checkRiemannRoch(t *testing.T, x *Threefold, random *rand.Rand) {
	f := x.family
	kappa, c2 := must(x.BasisIntersections()), x.BasisC2()
	for range 10 {
		class := randomClass(random, len(c2))
		assert.Zero(t, (2*cube(kappa, class)+dot(c2, class))%12)

		divisor := make([]int64, f.NumDivisors())
		for v, holders := range f.holders {
			divisor[v] = dot(holders.Dense(len(class)), class)
		}
		assert.Equal(t, cube(x.AllIntersections(), divisor), cube(kappa, class))
	}
	// A component is a toric surface, whose holomorphic Euler characteristic is 1.
	for v := len(f.rays); v < f.NumDivisors(); v++ {
		class := Vector{{v, 1}}.Dense(f.NumDivisors())
		assert.EqualValues(t, 12, 2*cube(x.AllIntersections(), class)+x.C2()[v])
	}
}

// checkVolumes takes the tip, and sums of it with the class of the heights.
func checkVolumes(t *testing.T, a *Ambient, mori *Cone, random *rand.Rand) {
	f, x := a.family, a.Threefold()
	tip, walls := must(mori.Tip(t.Context())).Point, must(a.WallCurves())
	ample := make([]float64, len(tip))
	for i, row := range f.GLSM() {
		for _, e := range row {
			ample[i] += float64(e.Value) * a.heights[e.Index].Sub(a.heights[f.origin]).Float()
		}
	}
	for _, share := range []float64{0, random.Float64(), 1e3 * random.Float64()} {
		point := floats.AddScaledTo(make([]float64, len(tip)), tip, share, ample)
		assert.True(t, must(walls.Contains(point)))
		assert.GreaterOrEqual(t, slices.Min(must(mori.Volumes(point))), 1.0)
		v := must(x.Volumes(point))
		assert.Positive(t, v.Threefold)
		assert.Positive(t, slices.Min(v.Divisors[1:]))
		for _, curve := range v.Curves {
			assert.Positive(t, curve.Volume)
		}
		floats.Scale(-1, point)
		assert.False(t, must(mori.Contains(point)))
	}
}

// checkSignature checks Hodge's index theorem on all h11 classes: the form J D D'
// has one positive direction and is negative on the rest, so it is nondegenerate.
func checkSignature(t *testing.T, x *Threefold, kahler []float64) {
	n := len(kahler)
	form := mat.NewSymDense(n, nil)
	for _, number := range must(x.BasisIntersections()) {
		number.orderings(func(i, j, k int) {
			if i <= j {
				form.SetSym(i, j, form.At(i, j)+float64(number.Value)*kahler[k])
			}
		})
	}
	var eigen mat.EigenSym
	require.True(t, eigen.Factorize(form, false))
	values := eigen.Values(nil)
	assert.Positive(t, values[n-1])
	if n > 1 {
		assert.Less(t, values[n-2], 1e-12*values[0], "negative beyond rounding")
	}
}

// checkFlips tries a few flips to other FRSTs. The threefold must be the same
// exactly if the 2-faces are; it returns how often they were.
func checkFlips(t *testing.T, a *Ambient, random *rand.Rand) (same int) {
	f, x := a.family, a.Threefold()
	faces := must(f.config.Faces(t.Context(), 2))
	onFaces := func(frst *triangulate.Triangulation) (text string) {
		for _, face := range faces {
			text += must(frst.Restrict(t.Context(), face)).String()
		}
		return text
	}
	before := onFaces(a.triangulation)
	flips := slices.DeleteFunc(a.triangulation.Flips(), func(flip triangulate.Flip) bool {
		return len(flip.Removed) == 1 || slices.Contains(flip.Removed, f.origin) || slices.Contains(flip.Added, f.origin)
	})
	random.Shuffle(len(flips), func(i, j int) { flips[i], flips[j] = flips[j], flips[i] })
	for _, flip := range flips[:min(3, len(flips))] {
		flipped := must(a.triangulation.Flip(flip))
		b, err := f.Ambient(t.Context(), flipped)
		if err != nil {
			require.ErrorIs(t, err, ErrNotRegular)
			continue
		}
		if onFaces(flipped) == before {
			assert.Equal(t, x, b.Threefold())
			same++
		} else {
			assert.NotEqual(t, x.Intersections(), b.Threefold().Intersections())
		}
	}
	return same
}

func TestTwoFacesNeedNoFRST(t *testing.T) {
	f, seen := familyOfWeights(t, "23 2 3 5 6 7"), 0
	for faces, err := range twoface.All(t.Context(), f.config, nil) {
		require.NoError(t, err)
		frst, _, err := faces.FRST(t.Context())
		require.NoError(t, err)
		assert.Equal(t, must(f.Threefold(frst)), must(f.OfTwoFaces(faces)))
		if seen++; seen == 20 {
			break
		}
	}
	assert.Greater(t, seen, 1)
}

func TestShortcutsAgreeWithTheGeneralMethods(t *testing.T) {
	dropped := 0
	for _, a := range randomAmbients(t, 4, 25, 25) {
		walls := must(a.WallCurves()).Curves()
		want := must(a.family.extremal(t.Context(), walls, make([]bool, len(walls))))
		assert.Equal(t, want, must(a.Mori(t.Context())).Curves())
		dropped += len(a.flippable()) - len(want)

		var secondary []Vector
		for _, r := range a.triangulation.SecondaryCone() {
			dense := make([]int64, len(a.heights))
			for i, v := range r.Points {
				dense[v] = r.Coefficients[i].Int64()
			}
			secondary = append(secondary, Sparse(append([]int64{0}, dense[1:]...)))
		}
		assert.ElementsMatch(t, secondary, walls)
		assert.Equal(t, a.triangulation.StanleyReisnerIdeal(), a.StanleyReisnerIdeal())
	}
	assert.Positive(t, dropped, "some flips must be irregular")
}

func TestKahlerRaysAreDualToTheCurves(t *testing.T) {
	for _, a := range randomAmbients(t, 5, 10, 10) {
		mori := must(a.Mori(t.Context()))
		rays := must(mori.KahlerRays(t.Context()))
		for _, curve := range mori.Inequalities() {
			var facet exact.Matrix
			for _, r := range rays {
				volume := curve.dot(exact.FromBigs(r))
				require.GreaterOrEqual(t, volume.Sign(), 0)
				if volume.IsZero() {
					facet = append(facet, exact.FromBigs(r))
				}
			}
			assert.Len(t, facet.Independent(), a.family.ToricRank()-1)
		}
	}
}

func TestNoResultDependsOnTheCoordinatesOrTheOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 0))
	for _, a := range randomAmbients(t, 6, 8, 30) {
		points, order := a.family.config.Points(), random.Perm(len(a.heights))
		image := skew(points, order, testenv.Scramble(random, []lattice.Point{
			{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1},
		}, 50))
		heights := make([]*big.Rat, len(points))
		for v, h := range a.Heights() {
			heights[order[v]] = new(big.Rat).SetInt(h)
		}
		f := familyOfPoints(t, image)
		assert.Equal(t, order[0], f.Origin())
		b := must(f.Ambient(t.Context(), must(f.FromHeights(t.Context(), heights))))
		class, moved := randomClass(random, len(points)), make([]int64, len(points))
		for v, c := range class {
			moved[order[v]] = c
		}
		assert.Equal(t, cube(a.Threefold().Intersections(), class), cube(b.Threefold().Intersections(), moved))
		assert.Equal(t, dot(class, a.Threefold().C2()), dot(moved, b.Threefold().C2()))
		assert.Len(t, must(b.Mori(t.Context())).Curves(), len(must(a.Mori(t.Context())).Curves()))
	}
}

// skew maps point v by a matrix, and puts it at order[v].
func skew(points []lattice.Point, order []int, matrix []lattice.Point) []lattice.Point {
	image := make([]lattice.Point, len(points))
	for v, x := range points {
		for _, row := range matrix {
			image[order[v]] = append(image[order[v]], dot(row, x))
		}
	}
	return image
}
