package reflexive

import (
	"math/bits"
	"slices"

	"github.com/facetwork/facetwork/lattice"
)

// dualPair is a reflexive polytope and its dual, as its boundary lattice points and the
// vertices of its dual. Its buffers are reused from one polytope to the next.
type dualPair struct {
	dim            int
	points, facets []vec
	// on holds the facets through each point, once touch has run.
	on []uint64

	images [][4]int64
	own    []uint64
	sums   []uint64
}

func (s *dualPair) touch() {
	s.on = s.on[:0]
	for i := range s.points {
		p, on := s.points[i], uint64(0)
		for f := len(s.facets) - 1; f >= 0; f-- {
			on = on<<1 | uint64(uint32(p.Dot(&s.facets[f]))>>31)
		}
		s.on = append(s.on, on)
	}
}

// divisors returns the two terms of Batyrev's formula. A point interior to a
// facet misses the hypersurface, and one interior to a ridge cuts it in as many
// pieces as the dual edge is long.
func (s *dualPair) divisors() (toric, extra int) {
	toric = len(s.points) - s.dim
	for _, on := range s.on {
		switch bits.OnesCount64(on) {
		case 1:
			toric--
		case 2:
			dualEdge := s.facets[bits.TrailingZeros64(on)].Sub(&s.facets[bits.Len64(on)-1])
			extra += int(dualEdge.Content()) - 1
		}
	}
	return toric, extra
}

// h11 takes the pair for the N polytope, as lattice.Hodge defines it.
func (s *dualPair) h11() int {
	if s.dim < 4 {
		return len(s.points) - s.dim
	}
	toric, extra := s.divisors()
	return toric + extra
}

// isVertex reports whether no other point lies on all the facets of point i.
func (s *dualPair) isVertex(i int) bool {
	on, n := s.on[i], 0
	for _, other := range s.on {
		if on&^other == 0 {
			n++
		}
	}
	return n == 1
}

func (s *dualPair) appendVertices(dst []vec) []vec {
	for i := range s.points {
		if s.isVertex(i) {
			dst = append(dst, s.points[i])
		}
	}
	return dst
}

// key returns a hash, never 0, that is equal for equivalent polytopes. So
// polytopes with different keys are certainly different, and a collision can
// only leave a list short.
//
// The sum G of m m^T over the dual's vertices m is a scalar product that moves
// with the polytope. The products of the points under it fix them up to a linear
// map, and det G tells a lattice from a finer one. Arithmetic wraps on purpose:
// what is invariant in the integers is so modulo 2^64.
//
// Keys are stored in checkpoints and fix the order of lists: do not change them.
func (s *dualPair) key() uint64 {
	g, n := moments(s.facets), len(s.points)
	s.images, s.own, s.sums = slices.Grow(s.images[:0], n), slices.Grow(s.own[:0], n), slices.Grow(s.sums[:0], n)
	images, own, sums := s.images[:n], s.own[:n], s.sums[:n]
	for i := range s.points {
		p, image := &s.points[i], &images[i]
		a, b, c, d := int64(p[0]), int64(p[1]), int64(p[2]), int64(p[3])
		for j := range image {
			image[j] = g[j][0]*a + g[j][1]*b + g[j][2]*c + g[j][3]*d
		}
		u := mix(uint64(image[0]*a + image[1]*b + image[2]*c + image[3]*d))
		sum := u
		for j := range i {
			other := &images[j]
			e := mix(uint64(other[0]*a+other[1]*b+other[2]*c+other[3]*d) + u + own[j])
			sum, sums[j] = sum+e, sums[j]+e
		}
		own[i], sums[i] = u, sum
	}
	for j := s.dim; j < 4; j++ {
		g[j][j] = 1
	}
	key := mix(uint64(determinant(&g)))
	for _, sum := range sums {
		key += mix(sum)
	}
	return max(key, 1)
}

func mix(x uint64) uint64 {
	high, low := bits.Mul64(x^0x9e3779b97f4a7c15, x^0xd1b54a32d192ed03)
	return high ^ low
}

func determinant(g *[4][4]int64) int64 {
	top := func(i, j int) int64 { return g[0][i]*g[1][j] - g[0][j]*g[1][i] }
	low := func(i, j int) int64 { return g[2][i]*g[3][j] - g[2][j]*g[3][i] }
	return top(0, 1)*low(2, 3) - top(0, 2)*low(1, 3) + top(0, 3)*low(1, 2) +
		top(1, 2)*low(0, 3) - top(1, 3)*low(0, 2) + top(2, 3)*low(0, 1)
}

// polytope is a dualPair built from its vertices alone.
type polytope struct {
	dualPair
	vertices []vec
	dual     cone
	scanner  scanner
}

// build takes the hull of b.vertices and lists the lattice points of the given
// multiple of it. It reports false unless the hull is reflexive and small enough.
func (b *polytope) build(multiple int32) bool {
	if !b.dual.dualOf(b.dim, b.vertices) {
		return false
	}
	b.facets = b.dual.appendVertices(b.facets[:0])
	return b.scan(multiple)
}

// setFacets takes the dual's vertices, and reports whether they are small enough.
func (b *polytope) setFacets(normals []lattice.Point) bool {
	b.facets = append(b.facets[:0], make([]vec, len(normals))...)
	for i, normal := range normals {
		for j, x := range normal {
			if max(x, -x) > maxPoint {
				return false
			}
			b.facets[i][j] = int32(x)
		}
	}
	return true
}

// scan is the part of build that follows the hull.
func (b *polytope) scan(multiple int32) bool {
	ok := b.scanner.scan(b.vertices, b.facets, multiple)
	b.points = b.scanner.inside
	return ok
}

// turn replaces b.vertices by those of the dual, in a reduced basis.
func (b *polytope) turn() bool {
	if !b.dual.dualOf(b.dim, b.vertices) {
		return false
	}
	b.vertices = b.dual.appendVertices(b.vertices[:0])
	reduce(b.dim, b.vertices)
	return true
}
