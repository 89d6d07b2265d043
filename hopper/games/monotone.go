package games

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/measure"
	"github.com/facetwork/facetwork/hopper/rational"
)

// Monotone is the game of the longest monotone path: among polytopes with the
// given number of facets, find one with a path along edges, rising in the first
// coordinate, that has as many vertices as possible. That number is the value.
//
// The search moves the vertices of the polar. Its fitness is the logarithm of a
// sum over all monotone paths, in which each vertex multiplies a path's weight
// by a constant. So it is the longest length, plus a share for each path that
// comes near. The two fitness functions differ in that constant.
func Monotone(facets, dim int) (hopper.Game, error) {
	if err := checkSize(facets, "facets", dim); err != nil {
		return hopper.Game{}, err
	}
	soft := func(base float64) hopper.Fitness {
		return hopper.Fitness{
			Name: fmt.Sprint("paths-", base), Step: 0.5,
			Score: func(s *hopper.Shape) float64 { _, sum := monotonePaths(s, base); return sum },
		}
	}
	longest := func(s *hopper.Shape) int { length, _ := monotonePaths(s, 1); return length }
	return hopper.Game{
		Name: fmt.Sprintf("monotone path, %d facets, dimension %d", facets, dim), Dim: dim,
		Polar: true, Simplicial: true, ScaleFree: true,
		Start:      func(random *rand.Rand) [][]float64 { return hopper.Sphere(random, facets, dim) },
		Admissible: func(s *hopper.Shape) bool { return s.NumVertices() == facets && holdsOrigin(s) },
		Fitness:    []hopper.Fitness{soft(4), soft(16)},
		Propose:    func(s *hopper.Shape) hopper.Verdict { return hopper.Verdict{Value: longest(s)} },
		Judge: func(_ context.Context, p *rational.Polytope) (hopper.Verdict, error) {
			if n := len(p.Facets()); n != facets {
				return hopper.Verdict{}, fmt.Errorf("the polytope has %d facets, not %d", n, facets)
			}
			return hopper.Verdict{Value: len(measure.MonotonePath(p))}, nil
		},
		Rescale: balance,
		Hint:    longest,
	}, nil
}

func holdsOrigin(s *hopper.Shape) bool {
	for f := range s.Facets() {
		if s.Plane(f)[s.Dim()] < 1e-7 {
			return false
		}
	}
	return true
}

// A polarVertex is a vertex of the polar, with the monotone paths that end there.
type polarVertex struct {
	height, weight float64
	// length is that of the longest path, and waiting counts the lower neighbours not yet visited.
	length, waiting int32
}

// sweep is the memory of monotonePaths.
type sweep struct {
	all   []polarVertex
	ready []int32 // in the order of their visits
}

var sweeps = sync.Pool{New: func() any { return new(sweep) }}

// monotonePaths returns the length of the longest monotone path of the polar, and the
// logarithm to the given base of the sum of base^length over all such paths.
func monotonePaths(s *hopper.Shape, base float64) (longest int, soft float64) {
	// Heights closer than this are not trusted to differ.
	const level = 1e-10
	memory := sweeps.Get().(*sweep)
	defer sweeps.Put(memory)
	all, ready, d := memory.all[:0], memory.ready[:0], s.Dim()
	for f := range s.Facets() {
		plane := s.Plane(f)
		all = append(all, polarVertex{height: -plane[0] / plane[d], weight: 1})
	}
	for f := range all {
		limit, lower := all[f].height-level, int32(0)
		for _, g := range s.Neighbours(f) {
			// The sign bit counts the lower neighbours without a branch, which would be a coin toss.
			lower += int32(math.Float64bits(all[g].height-limit) >> 63)
		}
		all[f].waiting = lower
		if lower == 0 {
			ready = append(ready, int32(f))
		}
	}
	// Long paths would overflow a float, so large polytopes get a smaller base.
	if len(all) > 128 {
		base = min(base, math.Exp(350/float64(len(all))))
	}
	sum := 0.0
	for i := 0; i < len(ready); i++ {
		here := &all[ready[i]]
		here.length++
		here.weight *= base
		sum, longest = sum+here.weight, max(longest, int(here.length))
		for _, g := range s.Neighbours(int(ready[i])) {
			if up := &all[g]; here.height < up.height-level {
				up.weight += here.weight
				up.length = max(up.length, here.length)
				up.waiting--
				if up.waiting == 0 {
					ready = append(ready, g)
				}
			}
		}
	}
	memory.all, memory.ready = all, ready
	return longest, math.Log(sum) / math.Log(base)
}
