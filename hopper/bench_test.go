package hopper

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize/convex/lp"

	"github.com/facetwork/facetwork/hopper/rational"
)

// BenchmarkMoveAVertex finds the hull of a 5-prismatoid with 24 vertices after one has moved.
func BenchmarkMoveAVertex(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	s, rest, moved := randomShape(random, 24, 5, true), new(Shape), new(Shape)
	place := nearby(random, s, 0)
	for !rest.Remove(s, 0) || !moved.Insert(rest, 0, place) {
		place = nearby(random, s, 0)
	}
	b.Run("update", func(b *testing.B) {
		for b.Loop() {
			require.True(b, rest.Remove(s, 0) && moved.Insert(rest, 0, place))
		}
	})
	b.Run("exact", func(b *testing.B) {
		for b.Loop() {
			_, err := rational.FromFloats(b.Context(), moved.Points())
			require.NoError(b, err)
		}
	})
}

// BenchmarkBall refines the region of a hop. The ball is found again after every
// cut, while gonum solves only the last program, and must give the same radius.
func BenchmarkBall(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	var a arrangement
	a.build(&Game{Dim: 5}, randomShape(random, 10, 5, false), random)
	var region ball
	var sides, cuts [][]float64
	for i := 0; len(cuts) < 8; i++ {
		sides, cuts = slices.Collect(slices.Chunk(a.planes[6*i:][:36], 6)), nil
		if region.inscribe(sides) && refine(&region, a.planes, random) {
			for row := range slices.Chunk(region.rows[6*7:], 7) {
				cuts = append(cuts, append(slices.Clone(row[:5]), row[6]))
			}
		}
	}
	b.Run("ball", func(b *testing.B) {
		for b.Loop() {
			region.inscribe(sides)
			for _, plane := range cuts {
				region.cut(plane)
			}
		}
	})
	b.Run("gonum", func(b *testing.B) {
		// The dual program: weights y >= 0 of the half-spaces with y.a = 0, sum 1 and the least y.b.
		rows := mat.NewDense(len(region.rows)/7, 7, region.rows)
		offsets, normals := mat.Col(nil, 6, rows), rows.Slice(0, len(region.rows)/7, 0, 6).T()
		for b.Loop() {
			radius, _, err := lp.Simplex(offsets, normals, []float64{0, 0, 0, 0, 0, -1}, 1e-12, nil)
			require.NoError(b, err)
			require.InEpsilon(b, region.radius(), radius, 1e-6)
		}
	})
}
