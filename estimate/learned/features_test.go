package learned

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform"
	"github.com/facetwork/facetwork/triangulate"
)

func formOf(t testing.TB, points ...lattice.Point) normalform.Form {
	p, err := lattice.NewPolytope(points)
	require.NoError(t, err)
	form, err := normalform.Affine(p)
	require.NoError(t, err)
	return form
}

// smallSkeletons returns random polygons and 3-polytopes with few triangulations.
func smallSkeletons(t *testing.T, n int) (all []*skeleton) {
	random := rand.New(rand.NewPCG(1, 1))
	for len(all) < n {
		dim := 2 + len(all)%2
		p, err := lattice.NewPolytope(testenv.RandomPoints[lattice.Point](random, dim, 6, int64(4-dim)))
		require.NoError(t, err)
		if p.Dim() == dim {
			s, err := newSkeleton(t.Context(), formOf(t, p.Vertices()...))
			require.NoError(t, err)
			if len(s.points) <= 10 {
				all = append(all, s)
			}
		}
	}
	return all
}

// A real triangulation, as weights of 0 and 1, must meet every constraint of the
// field and give each of its inner edges the weight 1.
func TestTriangulationsAreFields(t *testing.T) {
	for _, s := range smallSkeletons(t, 60) {
		var points []lattice.Point
		for _, v := range s.points {
			points = append(points, v[:s.dim])
		}
		config, err := triangulate.NewConfiguration(points)
		require.NoError(t, err)
		c := newCandidates(s)
		f, cells := newField(c), map[uint64]int{}
		for i, cell := range c.cells {
			cells[cell.vertices] = i
		}
		mask := func(simplex []int) (m uint64) {
			for _, v := range simplex {
				m |= 1 << v
			}
			return m
		}
		sum := func(cells []int32) int { return int(f.sum(cells)) }
		for triangulation, err := range triangulate.All(t.Context(), config, &triangulate.Options{Fine: true}) {
			require.NoError(t, err)
			clear(f.x)
			for _, simplex := range triangulation.Simplices() {
				i, ok := cells[mask(simplex)]
				require.True(t, ok, "%v of %v", simplex, points)
				f.x[i] = 1
			}
			for _, cells := range f.once {
				require.Equal(t, 1, sum(cells))
			}
			for _, sides := range f.inner {
				require.Equal(t, sum(sides[0]), sum(sides[1]))
			}
			if s.dim == 2 {
				continue
			}
			var want, got [3]int
			for _, edge := range triangulation.Faces(1) {
				want[min(2, s.sidesHolding(mask(edge)))]++
			}
			for _, cells := range f.innerEdges {
				got[0] += sum(cells)
			}
			for _, cells := range f.faceEdges {
				got[1] += sum(cells)
			}
			require.Equal(t, [2]int{2 * want[0], want[1]}, [2]int(got[:2]))
		}
	}
}

// The normal form makes the features invariant; this shows that they do not hang on it.
func TestFeaturesHardlyDependOnTheOrderOfPoints(t *testing.T) {
	for _, s := range smallSkeletons(t, 60) {
		want, err := s.features(t.Context())
		require.NoError(t, err)
		require.Len(t, want, len(FeatureNames(s.dim)))
		n := len(s.points)
		mirror := &skeleton{dim: s.dim, points: make([]exact.Vec[int64], n), sides: make([]uint64, len(s.sides))}
		for i, v := range s.points {
			mirror.points[n-1-i] = exact.Vec[int64]{v[1], v[0] - v[1], v[2]}
			for f, side := range s.sides {
				mirror.sides[f] |= side >> i & 1 << (n - 1 - i)
			}
		}
		got, err := mirror.features(t.Context())
		require.NoError(t, err)
		assert.InDeltaSlice(t, want, got, 0.05)
	}
}

// By symmetry each of the four triangles has weight 1/2, and so has each diagonal.
func TestSquare(t *testing.T) {
	x, err := Features(t.Context(), formOf(t, []lattice.Point{{0, 0}, {1, 0}, {0, 1}, {1, 1}}...))
	require.NoError(t, err)
	for _, v := range x {
		assert.InDelta(t, math.Ln2, v, 0.005)
	}
}

func TestRefusals(t *testing.T) {
	for _, tooLarge := range [][]lattice.Point{
		{{0, 0}, {1, 0}, {0, MaxPoints - 1}},
		{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 1 << 19}},
	} {
		_, err := Features(t.Context(), formOf(t, tooLarge...))
		assert.ErrorIs(t, err, lattice.ErrTooLarge)
	}
	for _, form := range []normalform.Form{{}, formOf(t, lattice.Point{0}, lattice.Point{3})} {
		_, err := Predict(t.Context(), form, nil)
		assert.Error(t, err)
	}
	_, err := Formula(4)
	assert.Error(t, err)

	atLimit := formOf(t, []lattice.Point{{0, 0}, {1, 0}, {0, MaxPoints - 2}}...)
	p, err := Predict(t.Context(), atLimit, &Options{Extrapolate: true})
	require.NoError(t, err)
	assert.InDelta(t, 0, p.Ln, 0.01) // it has one triangulation
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Features(ctx, atLimit)
	assert.ErrorIs(t, err, context.Canceled)
}
