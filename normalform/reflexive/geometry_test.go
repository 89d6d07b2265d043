package reflexive

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/facetwork/facetwork/lattice"
)

func fromPoints(points []lattice.Point) []vec {
	vs := make([]vec, len(points))
	for i, p := range points {
		for j, x := range p {
			vs[i][j] = int32(x)
		}
	}
	return vs
}

func TestConeAgreesWithLattice(t *testing.T) {
	reflexive, r := 0, rand.New(rand.NewPCG(1, 0))
	for trial := range 150 {
		dim := 2 + trial%3
		for range 20 {
			points := make([]vec, 1+r.IntN(30))
			for i := range points {
				for j := range dim {
					points[i][j] = r.Int32N(3) - 1 + r.Int32N(40)/39
				}
			}
			p, err := lattice.NewPolytope(toPoints(dim, points))
			require.NoError(t, err)
			var c cone
			require.Equal(t, p.IsReflexive(), c.dualOf(dim, points))
			if dual, err := p.Dual(); err == nil {
				reflexive++
				require.ElementsMatch(t, fromPoints(dual.Vertices()), c.appendVertices(nil))
			}
		}
	}
	require.Greater(t, reflexive, 100)
}

func TestLargeNumbersAreRefused(t *testing.T) {
	sheared := func(k int32) *polytope {
		b := &polytope{dualPair: dualPair{dim: 4}, vertices: simplex(4)}
		for i := range b.vertices {
			b.vertices[i][0] += k * b.vertices[i][1]
		}
		return b
	}
	require.True(t, sheared(20).build(2))
	for _, k := range []int32{200, maxPoint, 1 << 30} {
		require.False(t, sheared(k).build(2), k)
	}
	_, ok := newFind(1, 1, sheared(200).vertices)
	require.False(t, ok)
}

// somePolytopes returns N polytopes from along a chain.
func somePolytopes(h11, n int) (all []*polytope) {
	c := newChain(h11, 1, 0)
	for range n {
		c.draw(500)
		all = append(all, &polytope{dualPair: dualPair{dim: 4}, vertices: c.now.appendVertices(nil)})
	}
	return all
}

// The short cuts are compared with the definition, on all points of 5P.
func TestEveryLeastCutIsFound(t *testing.T) {
	const height = 5
	numFar := 0
	for _, b := range slices.Concat(somePolytopes(4, 10), somePolytopes(12, 10)) {
		var s leastCuts
		require.True(t, s.findNear(b))
		s.findFar(height)

		scaled := slices.Clone(b.vertices)
		for i, v := range scaled {
			scaled[i] = vec{height * v[0], height * v[1], height * v[2], height * v[3]}
		}
		p, err := lattice.NewPolytope(toPoints(4, scaled))
		require.NoError(t, err)
		points, err := p.Points(t.Context())
		require.NoError(t, err)
		var inside []vec
		var second, rest []exteriorPoint
		for _, q := range fromPoints(points) {
			at, depth := exteriorPoint{at: q}, int32(0)
			for f := range b.facets {
				v := q.Dot(&b.facets[f])
				depth = max(depth, -v)
				if v < -1 {
					at.beyond |= 1 << f
				}
			}
			switch {
			case depth == 1:
				inside = append(inside, q)
			case depth == 2:
				second = append(second, at)
			case depth > 2:
				rest = append(rest, at)
			}
		}
		require.ElementsMatch(t, inside, b.points)
		require.ElementsMatch(t, s.near, slices.DeleteFunc(slices.Clone(second), func(q exteriorPoint) bool {
			return slices.ContainsFunc(second, func(r exteriorPoint) bool { return r.beyond != q.beyond && r.beyond&^q.beyond == 0 })
		}))
		require.ElementsMatch(t, s.far, slices.DeleteFunc(rest, func(q exteriorPoint) bool {
			return slices.ContainsFunc(second, func(r exteriorPoint) bool { return r.beyond&^q.beyond == 0 })
		}))
		numFar += len(s.far)
	}
	require.Greater(t, numFar, 100)
}

func TestKeyIsInvariant(t *testing.T) {
	polytopes := somePolytopes(9, 30)
	rapid.Check(t, func(t *rapid.T) {
		b := rapid.SampledFrom(polytopes).Draw(t, "polytope")
		image := &polytope{dualPair: dualPair{dim: 4}, vertices: rapid.Permutation(b.vertices).Draw(t, "order")}
		for range 3 {
			axes, k := rapid.Permutation([]int{0, 1, 2, 3}).Draw(t, "axes"), rapid.Int32Range(-1, 1).Draw(t, "shear")
			for i := range image.vertices {
				v := &image.vertices[i]
				v[axes[0]] = k*v[axes[1]] - v[axes[0]]
			}
		}
		require.True(t, b.build(1) && image.build(1))
		require.Equal(t, b.key(), image.key())
	})
}

// The walk has a hull of its own because it tests each new point in a fraction of the time.
func BenchmarkAddPoint(b *testing.B) {
	var parents []*cone
	var children [][]vec
	for _, parent := range somePolytopes(12, 20) {
		var s leastCuts
		require.True(b, s.findNear(parent))
		for _, q := range s.near {
			parents, children = append(parents, &parent.dual), append(children, append(slices.Clip(parent.vertices), q.at))
		}
	}
	b.Run("cone", func(b *testing.B) {
		var trial cone
		for i := 0; b.Loop(); i = (i + 1) % len(children) {
			trial.set(parents[i])
			trial.cut(&children[i][len(children[i])-1], true)
		}
	})
	b.Run("lattice", func(b *testing.B) {
		for i := 0; b.Loop(); i = (i + 1) % len(children) {
			if _, err := lattice.Hull(b.Context(), toPoints(4, children[i])); err != nil {
				b.Fatal(err)
			}
		}
	})
}
