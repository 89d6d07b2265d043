package brain

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/facetwork/facetwork/hopper"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 99)) }

func normal(r *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = r.NormFloat64()
	}
	return x
}

// planeThrough returns a plane of random sign through the points, by Gram-Schmidt.
func planeThrough(r *rand.Rand, points [][]float64) []float64 {
	dim := len(points[0])
	var basis [][]float64
	orthonormal := func(v []float64) []float64 {
		for _, b := range basis {
			floats.AddScaled(v, -floats.Dot(v, b), b)
		}
		floats.Scale(1/floats.Norm(v, 2), v)
		return v
	}
	for _, p := range points[1:] {
		basis = append(basis, orthonormal(floats.SubTo(make([]float64, dim), p, points[0])))
	}
	a := orthonormal(normal(r, dim))
	return append(a, -floats.Dot(a, points[0]))
}

// randomQuestion has Gaussian points, which alternate between the bases if base is not 0.
func randomQuestion(r *rand.Rand, vertices, dim, planes, base int) *hopper.Question {
	q := &hopper.Question{Layer: base, Hint: -1}
	for i := range vertices {
		p := normal(r, dim)
		if base != 0 {
			p[dim-1] = float64(1 - i%2*2)
		}
		q.Points = append(q.Points, p)
	}
	for range planes {
		var on [][]float64
		var through uint64
		for _, v := range r.Perm(min(vertices, 64))[:min(dim, vertices)] {
			on, through = append(on, q.Points[v]), through|1<<v
		}
		q.Planes, q.Through = append(q.Planes, planeThrough(r, on)), append(q.Through, through)
	}
	return q
}

func mustNew(t testing.TB, s *Options) *Brain {
	s.Seed = 1
	b, err := New(s)
	require.NoError(t, err)
	return b
}

// small has one narrow layer in each stage, so it learns quickly.
func small(dim int) *Options {
	s := Paper(dim)
	s.Sizes = Sizes{Dim: dim, Heads: 2, Base: Stage{1, 4}, Whole: Stage{1, 8}, Joint: Stage{1, 8}, Hidden: 16, Features: true}
	s.Rate = 0.003
	return s
}

// linear returns an untrained regression for dimension 3.
func linear(t testing.TB) *Brain {
	s := small(3)
	s.Every, s.Rate = 32, 0.01
	b := mustNew(t, s)
	b.start(&snapshot{model: regression{}, weights: make([]float64, regressionLayer.size())})
	return b
}

// setWeights must not run beside other calls, since it changes a published snapshot.
func setWeights(b *Brain, weights []float64) { b.current.Load().weights = weights }

// tiny has odd widths, so that no kernel gets whole vectors by luck.
func tiny(jointLayers int, features bool) *Options {
	s := small(3)
	s.Sizes = Sizes{Dim: 3, Heads: 2, Base: Stage{2, 2}, Whole: Stage{2, 1}, Joint: Stage{jointLayers, 3},
		Hidden: 5, Features: features}
	return s
}

// everyGuide returns guides for dimension 3 that between them take every path. Their
// weights are random, since the zeros of a new guide would hide most of it.
func everyGuide(t testing.TB) map[string]*Brain {
	guides := map[string]*Brain{
		"linear":            linear(t),
		"one joint layer":   mustNew(t, tiny(1, true)),
		"two joint layers":  mustNew(t, tiny(2, false)),
		"four joint layers": mustNew(t, tiny(4, true)),
	}
	for _, l := range guides {
		weights := normal(seeded(2), len(l.gradient))
		floats.Scale(0.45, weights)
		setWeights(l, weights)
		l.training.Floor = 1e-12
	}
	return guides
}

func weigh(g hopper.Guide, q *hopper.Question) []float64 {
	weights := make([]float64, len(q.Planes))
	g.Weigh(q, weights)
	return weights
}
