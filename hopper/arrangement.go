package hopper

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/facetwork/facetwork/internal/bitset"
)

// maxPlanes bounds an arrangement: past it, a random sample is kept.
const maxPlanes = 1 << 17

// far is the distance of a plane that is never near a region.
const far = 1e9

// An arrangement holds the hyperplanes through dim vertices of a polytope, less
// those through one layer alone. After a hop, only the planes through the
// vertices that moved are redone.
type arrangement struct {
	dim, free int
	through   []uint64
	planes    []float64 // dim+1 to a plane
	// layers has the vertices in each layer of the domain, and traces where the
	// planes cut it, with unit normals there. Without layers, that is planes.
	layers []uint64
	traces [][]float64
	work   workspace
}

func (a *arrangement) build(g *Game, s *Shape, random *rand.Rand) {
	a.dim, a.free, a.through, a.layers = s.dim, g.free(), a.through[:0], g.layers(s)
	n := s.NumVertices()
	sampled := combin.GeneralizedBinomial(float64(n), float64(s.dim)) > maxPlanes
	add := func(mask uint64) {
		if len(a.layers) == 1 || !slices.ContainsFunc(a.layers, func(layer uint64) bool { return mask&^layer == 0 }) {
			a.through = append(a.through, mask)
		}
	}
	if !sampled {
		subset := make([]int, s.dim)
		for all := combin.NewCombinationGenerator(n, s.dim); all.Next(); {
			add(bitset.Mask(all.Combination(subset)))
		}
	}
	for sampled && len(a.through) < maxPlanes {
		var mask uint64
		for bits.OnesCount64(mask) < s.dim {
			mask |= 1 << random.IntN(n)
		}
		add(mask)
	}
	// In random order, any run of planes is a fair sample.
	random.Shuffle(len(a.through), func(i, j int) { a.through[i], a.through[j] = a.through[j], a.through[i] })
	a.planes = extend(a.planes[:0], len(a.through)*(s.dim+1))
	a.traces = [][]float64{a.planes}
	if a.free < a.dim {
		a.traces = make([][]float64, len(a.layers))
		for layer := range a.traces {
			a.traces[layer] = make([]float64, len(a.through)*(a.free+1))
		}
	}
	a.update(s, s.present)
}

// update redoes the planes through any of the moved vertices.
func (a *arrangement) update(s *Shape, moved uint64) {
	d, free := a.dim, a.free
	for i, mask := range a.through {
		if mask&moved == 0 {
			continue
		}
		plane := a.plane(i)
		if !a.work.planeThrough(s, plane, mask, 0) {
			clear(plane)
			plane[0], plane[d] = 1, far
		}
		if free == d {
			continue
		}
		for layer, vertices := range a.layers {
			trace := a.traces[layer][i*(free+1) : (i+1)*(free+1)]
			copy(trace, plane)
			trace[free] = height(plane[free:], s.Vertex(nth(vertices, 0))[free:])
			scale(trace, 1/max(norm(trace[:free]), flat))
		}
	}
}

func (a *arrangement) plane(i int) []float64 { return a.planes[i*(a.dim+1) : (i+1)*(a.dim+1)] }

// refine cuts the ball's region by any of the traces that passes within 0.8 of
// its radius of the centre, until none does (Algorithm 1, lines 13 to 15).
func refine(b *ball, traces []float64, random *rand.Rand) bool {
	const maxCuts = 200
	count := len(traces) / b.n
	i, cuts := random.IntN(count), 0
	for clean := 0; clean < count; clean++ {
		i++
		if i == count {
			i = 0
		}
		if trace := traces[i*b.n : (i+1)*b.n]; math.Abs(height(trace, b.centre())) < 0.8*b.radius() {
			if cuts == maxCuts || !b.cut(trace) {
				return false
			}
			cuts, clean = cuts+1, 0
		}
	}
	return true
}

// draw sets chosen to distinct indices, at random by weights whose running sums
// are given. It reports false if that takes too many tries.
func draw(chosen []int, sums []float64, random *rand.Rand) bool {
	n := 0
	for try := 0; n < len(chosen) && try < 100*len(chosen); try++ {
		i, _ := slices.BinarySearch(sums, random.Float64()*sums[len(sums)-1])
		if i < len(sums) && !slices.Contains(chosen[:n], i) {
			chosen[n] = i
			n++
		}
	}
	return n == len(chosen)
}
