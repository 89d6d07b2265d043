package hopper

import (
	"math"
	"math/bits"
	"slices"

	"golang.org/x/exp/constraints"
)

// The limits of a search.
const (
	MaxVertices = 64
	MaxDim      = 16
	// MaxFacets bounds the facets of a Shape.
	MaxFacets = 1 << 16
	// MaxNonSimplices bounds the facets of a Shape that are not simplices.
	MaxNonSimplices = 1 << 10
)

// The tolerances guard only the quality of proposals: no result rests on them.
const (
	// flat is the distance from a hyperplane above which the side of a point is
	// certain, for coordinates of order 1. It leaves five digits for rounding errors.
	flat = 1e-11
	// incident is the share of flat below which a point is on the hyperplane. In
	// between, the hull is refused. That gap keeps a search from drifting into
	// coincidences that only the floats see.
	incident = 1e-2
	// near is the multiple of flat within which a new hull doubts a plane, since
	// those of thin facets gather errors.
	near = 1e4
)

// A Shape is a polytope with its hull in floating point: what a search proposes,
// and what fitness functions look at. Every point is a vertex, and facets may
// have any number of them. Sets of vertices are bit masks.
//
// It is a second hull beside the module's exact one because a search moves one
// vertex at a time, and updates in floats are far quicker: see BenchmarkMoveAVertex.
//
// The zero Shape is ready to be the receiver of Build, Copy, Remove and Insert,
// which reuse its storage. When they report false, it holds nothing of use. The
// slices that methods return are views, which the caller must not change.
type Shape struct {
	dim       int
	tolerance float64 // flat, at the scale of the points
	present   uint64
	points    []float64 // dim to a vertex
	masks     []uint64
	planes    []float64 // dim+1 to a facet

	// The first large facets are listed apart, and all the others are simplices.
	// A large facet that Remove has cut down to a simplex keeps its place.
	large int
	// next has dim entries to a facet: for a simplex, the facet opposite each of its vertices.
	// The neighbours of large facet f are adjacent[adjacentAt[f]:adjacentAt[f+1]].
	next                 []int32
	adjacent, adjacentAt []int32

	work workspace
}

// workspace is the scratch storage of the Shape being made.
type workspace struct {
	slack          []float64
	removed, added []int32
	open           []openRidge
	ridges         ridgeTable
	matrix         []float64
	masks          []uint64
	planes         []float64
	spare          *Shape
}

// Dim returns the dimension.
func (s *Shape) Dim() int { return s.dim }

// NumVertices returns the number of vertices.
func (s *Shape) NumVertices() int { return bits.OnesCount64(s.present) }

// Has reports whether there is a vertex v. They are numbered from 0 without a
// gap, except after Remove.
func (s *Shape) Has(v int) bool { return s.present>>v&1 != 0 }

// Vertex returns the coordinates of vertex v.
func (s *Shape) Vertex(v int) []float64 { return s.points[v*s.dim : (v+1)*s.dim : (v+1)*s.dim] }

// Points returns a copy of the vertices.
func (s *Shape) Points() [][]float64 {
	points := make([][]float64, 0, s.NumVertices())
	for v := range members(s.present) {
		points = append(points, slices.Clone(s.Vertex(v)))
	}
	return points
}

// Facets returns the vertices of each facet.
func (s *Shape) Facets() []uint64 { return s.masks }

// Simplicial reports whether every facet is a simplex.
func (s *Shape) Simplicial() bool {
	return !slices.ContainsFunc(s.masks[:s.large], func(mask uint64) bool { return bits.OnesCount64(mask) > s.dim })
}

// Neighbours returns the facets that share a ridge with facet f. In a search that
// meets only simplicial polytopes, the i-th lies opposite the i-th vertex of f.
func (s *Shape) Neighbours(f int) []int32 {
	if f < s.large {
		return s.adjacent[s.adjacentAt[f]:s.adjacentAt[f+1]]
	}
	return s.opposite(f)
}

// opposite returns the neighbours of the simplex f.
func (s *Shape) opposite(f int) []int32 { return s.next[f*s.dim : (f+1)*s.dim] }

// Plane returns the inner unit normal a of facet f and then its offset b, so
// that a.x + b >= 0 on the polytope.
func (s *Shape) Plane(f int) []float64 { return s.planes[f*(s.dim+1) : (f+1)*(s.dim+1)] }

// Copy makes s equal to src.
func (s *Shape) Copy(src *Shape) {
	s.copyPoints(src)
	s.masks = append(s.masks[:0], src.masks...)
	s.planes = append(s.planes[:0], src.planes...)
	s.large = src.large
	s.next = append(s.next[:0], src.next...)
	s.adjacent = s.adjacent[:0]
	if s.large > 0 {
		s.adjacent = append(s.adjacent, src.adjacent...)
		s.adjacentAt = append(s.adjacentAt[:0], src.adjacentAt...)
	}
}

func (s *Shape) copyPoints(src *Shape) {
	s.dim, s.tolerance, s.present = src.dim, src.tolerance, src.present
	s.points = append(s.points[:0], src.points...)
}

// setVertex makes p vertex v, and leaves the facets as they are.
func (s *Shape) setVertex(v int, p []float64) {
	if missing := (v+1)*s.dim - len(s.points); missing > 0 {
		s.points = extend(s.points, missing)
	}
	copy(s.Vertex(v), p)
	s.present |= 1 << v
}

// slot returns the place in next of the facet opposite the vertex bit of facet f.
func (s *Shape) slot(f int32, bit uint64) int32 {
	return f*int32(s.dim) + int32(bits.OnesCount64(s.masks[f]&(bit-1)))
}

// place stores a new facet, in the place of a removed one if any is left.
func (s *Shape) place(mask uint64) int32 {
	w := &s.work
	f := int32(len(s.masks))
	if used := len(w.added); used < len(w.removed) {
		f = w.removed[used]
		s.masks[f] = mask
	} else {
		s.masks = append(s.masks, mask)
		s.next = extend(s.next, s.dim)
		s.planes = extend(s.planes, s.dim+1)
	}
	w.added = append(w.added, f)
	return f
}

// compact closes the gaps that place left empty, by moving the last facets in.
func (s *Shape) compact() {
	w := &s.work
	for i := len(w.removed) - 1; i >= len(w.added); i-- {
		to, last := int(w.removed[i]), len(s.masks)-1
		if to != last {
			s.masks[to] = s.masks[last]
			copy(s.opposite(to), s.opposite(last))
			copy(s.Plane(to), s.Plane(last))
			for _, g := range s.opposite(to) {
				if int(g) >= s.large {
					s.next[s.slot(g, s.masks[g]&^s.masks[to])] = int32(to)
				}
			}
		}
		s.masks, s.next, s.planes = s.masks[:last], s.next[:last*s.dim], s.planes[:last*(s.dim+1)]
	}
}

// extend lengthens v by n entries of no particular value.
func extend[T constraints.Integer | constraints.Float](v []T, n int) []T {
	return slices.Grow(v, n)[:len(v)+n]
}

// height returns the value at p of a plane, which has one more entry than p.
func height(plane, p []float64) float64 {
	sum := plane[len(p)]
	for i, x := range p {
		sum += plane[i] * x
	}
	return sum
}

// combine sets dst to the plane a*g + b*h, with a unit normal.
func combine(dst []float64, a float64, g []float64, b float64, h []float64) {
	if len(dst) == 6 { // the dimension of the open problems, unrolled
		to, g, h := (*[6]float64)(dst), (*[6]float64)(g), (*[6]float64)(h)
		x0, x1, x2 := a*g[0]+b*h[0], a*g[1]+b*h[1], a*g[2]+b*h[2]
		x3, x4, x5 := a*g[3]+b*h[3], a*g[4]+b*h[4], a*g[5]+b*h[5]
		unit := 1 / math.Sqrt(x0*x0+x1*x1+x2*x2+x3*x3+x4*x4)
		to[0], to[1], to[2], to[3], to[4], to[5] = x0*unit, x1*unit, x2*unit, x3*unit, x4*unit, x5*unit
		return
	}
	g, h = g[:len(dst)], h[:len(dst)]
	last := len(dst) - 1
	norm := 0.0
	for i := range dst[:last] {
		x := a*g[i] + b*h[i]
		dst[i] = x
		norm += x * x
	}
	dst[last] = a*g[last] + b*h[last]
	norm = 1 / math.Sqrt(norm)
	for i := range dst {
		dst[i] *= norm
	}
}
