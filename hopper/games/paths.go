package games

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/facetwork/facetwork/hopper"
)

// basesOf returns the facets on which the last coordinate is 1 and -1. It reports
// false unless they are facets, and hold all the vertices.
func basesOf(s *hopper.Shape) (bases [2]int32, ok bool) {
	var masks [2]uint64
	for v, left := 0, s.NumVertices(); left > 0; v++ {
		if !s.Has(v) {
			continue
		}
		left--
		switch s.Vertex(v)[s.Dim()-1] {
		case 1:
			masks[0] |= 1 << v
		case -1:
			masks[1] |= 1 << v
		default:
			return bases, false
		}
	}
	for side, mask := range masks {
		bases[side] = int32(slices.Index(s.Facets(), mask))
	}
	return bases, min(bases[0], bases[1]) >= 0
}

func isPrismatoid(s *hopper.Shape) bool {
	_, ok := basesOf(s)
	return ok
}

// A bfs is a breadth-first search from one base over the other facets.
type bfs struct {
	depth  []int32   // steps from the base; 0 for the bases and what was not reached
	paths  []float64 // shortest paths from the base
	order  []int32   // by depth
	degree int       // the base's neighbours are order[:degree]
	// width and shortest are the length and the number of the shortest paths to the other base.
	width    int32
	shortest float64
}

// run searches to the end if whole is set and else to the other base.
func (w *bfs) run(s *hopper.Shape, from, to int32, whole bool) {
	n := len(s.Facets())
	w.depth, w.paths = append(w.depth[:0], make([]int32, n)...), append(w.paths[:0], make([]float64, n)...)
	depth, paths := w.depth, w.paths
	order := append(slices.Grow(w.order[:0], n), s.Neighbours(int(from))...)
	for _, f := range order {
		depth[f], paths[f] = 1, 1
	}
	w.degree = len(order)
	// The far base is reached like any facet, but the search does not pass through it.
	depth[from] = -1
	for i := 0; i < len(order); i++ {
		f := order[i]
		if f == to {
			continue
		}
		next, count := depth[f]+1, paths[f]
		if !whole && depth[to] != 0 && next > depth[to] {
			break
		}
		for _, g := range s.Neighbours(int(f)) {
			if at := depth[g]; at == 0 {
				depth[g], paths[g], order = next, count, append(order, g)
			} else if at == next {
				paths[g] += count
			}
		}
	}
	w.width, w.shortest = depth[to], paths[to]
	depth[from], depth[to] = 0, 0
	at := slices.Index(order, to)
	w.order = slices.Delete(order, at, at+1)
}

// count returns the number of facets at the given depth.
func (w *bfs) count(depth int32) int {
	n := 0
	for _, f := range w.order {
		if w.depth[f] > depth {
			break
		}
		if w.depth[f] == depth {
			n++
		}
	}
	return n
}

// basePaths measures the paths between the bases of a prismatoid.
type basePaths struct {
	shape         *hopper.Shape
	bases         [2]int32
	down, up      bfs
	reach, before []uint64
}

var basePathsPool = sync.Pool{New: func() any { return new(basePaths) }}

// measurePaths returns what measure finds, given the search from the top, and with
// both set, the whole searches from both bases.
func measurePaths(s *hopper.Shape, both bool, measure func(*basePaths) float64) (width int, value float64) {
	v := basePathsPool.Get().(*basePaths)
	defer basePathsPool.Put(v)
	v.shape = s
	v.bases, _ = basesOf(s) // the game admits only prismatoids
	v.down.run(s, v.bases[0], v.bases[1], both)
	if both {
		v.up.run(s, v.bases[1], v.bases[0], true)
	}
	return int(v.down.width), measure(v)
}

func (v *basePaths) shortest() float64 { return v.down.shortest }

// detour returns how much longer than the width the shortest path through facet f is.
func (v *basePaths) detour(f int32) int32 { return v.down.depth[f] + v.up.depth[f] - v.down.width }

// layers returns the number of facets on shortest paths at each depth.
func (v *basePaths) layers() []float64 {
	counts := make([]float64, v.down.width-1)
	for _, f := range v.down.order {
		if v.detour(f) == 0 {
			counts[v.down.depth[f]-1]++
		}
	}
	return counts
}

// steps calls visit for each step from a facet to a neighbour, with how much
// longer than the width the shortest path that takes it is.
func (v *basePaths) steps(visit func(f, g, detour int32)) {
	for _, f := range v.down.order {
		for _, g := range v.shape.Neighbours(int(f)) {
			if g != v.bases[0] && g != v.bases[1] {
				visit(f, g, v.down.depth[f]+1+v.up.depth[g]-v.down.width)
			}
		}
	}
}

// pairs returns, for each distance, how many pairs of a neighbour of the top
// and a neighbour of the bottom lie that far apart. It goes as far as limit, if
// that is not negative. The searches from 64 neighbours run at once, one to a bit.
func (v *basePaths) pairs(limit int32) []float64 {
	var counts []float64
	n := len(v.shape.Facets())
	for sources := range slices.Chunk(v.down.order[:v.down.degree], 64) {
		v.reach = append(v.reach[:0], make([]uint64, n)...)
		for i, f := range sources {
			v.reach[f] = 1 << i
		}
		for distance, met := 0, 0; met < len(sources)*v.up.degree && distance < n; distance++ {
			now := 0
			for _, f := range v.up.order[:v.up.degree] {
				now += bits.OnesCount64(v.reach[f])
			}
			if distance == len(counts) {
				counts = append(counts, 0)
			}
			counts[distance] += float64(now - met)
			met = now
			if distance == int(limit) {
				break
			}
			v.before = append(v.before[:0], v.reach...)
			for _, f := range v.down.order {
				for _, g := range v.shape.Neighbours(int(f)) {
					v.reach[f] |= v.before[g]
				}
			}
		}
	}
	return counts
}

// meanDistance is the Hopper paper's average width (A.8), less 2.
func (v *basePaths) meanDistance() float64 {
	sum := 0.0
	for distance, count := range v.pairs(-1) {
		sum += float64(distance) * count
	}
	return sum / float64(v.down.degree*v.up.degree)
}
