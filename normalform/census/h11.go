package census

import (
	"context"
	"math/bits"
	"sync"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform/internal/pairing"
)

// h11 returns h11 of a reflexive polytope on the given side.
func h11(ctx context.Context, p *lattice.Polytope, side lattice.Side) (int, error) {
	s := skeletons.Get().(*skeleton)
	defer skeletons.Put(s)
	if s.load(p, side) {
		if h := s.h11(); !s.overflow {
			return h, nil
		}
	}
	h, err := p.Hodge(ctx, side)
	return h.H11, err
}

// Coordinates within 2^skeletonBits keep a sum of 3 by 3 minors inside int64.
const skeletonBits = 14

// skeleton finds h11 of a reflexive 4-polytope from its faces of dimension up
// to 2, without visiting a lattice point.
type skeleton struct {
	table pairing.Table
	// These are of the N polytope.
	vertices, facets corners
	// joined holds the later vertices that an edge joins to a vertex.
	joined, meeting [pairing.MaxSize]uint64
	// low holds the facets at distance 0 or 1 from a vertex.
	low      [pairing.MaxSize]uint64
	overflow bool

	given   []lattice.Facet
	normals []lattice.Point
}

// corners are the vertices of one member of a dual pair, and so the facets of the other.
type corners struct {
	*pairing.Side
	points []lattice.Point
}

func (c corners) point(i int) *[4]int64 { return (*[4]int64)(c.points[i]) }

var skeletons = sync.Pool{New: func() any { return new(skeleton) }}

func (s *skeleton) load(p *lattice.Polytope, side lattice.Side) bool {
	if p.Dim() != 4 {
		return false
	}
	var err error
	if s.given, err = p.AppendFacets(s.given[:0]); err != nil || !s.table.Fill(p.Vertices(), s.given) {
		return false
	}
	s.normals, s.overflow = s.normals[:0], false
	for _, f := range s.given {
		s.normals = append(s.normals, f.Normal)
	}
	s.vertices, s.facets = corners{&s.table.Vertices, p.Vertices()}, corners{&s.table.Facets, s.normals}
	if side == lattice.M {
		s.vertices, s.facets = s.facets, s.vertices
	}
	return true
}

// h11 is Batyrev's formula with the lattice points sorted by face: each vertex
// and each point inside an edge counts once, each point inside a 2-face counts
// the length of the dual edge, and 4 is subtracted.
func (s *skeleton) h11() int {
	s.vertices.Adjacent(&s.joined)
	s.facets.Adjacent(&s.meeting)
	through, on := &s.vertices.Incident, &s.facets.Incident
	for v := range s.vertices.Len {
		s.low[v] = ^s.vertices.Lines[v].AboveOne()
	}
	sum := int64(s.vertices.Len - 4)
	for a := range s.vertices.Len {
		for rest := s.joined[a]; rest != 0; rest &= rest - 1 {
			// An edge has length 1 if its ends are at distances 0 and 1 from some facet.
			b := bits.TrailingZeros64(rest) % pairing.MaxSize
			if s.low[a]&s.low[b]&(through[a]^through[b]) == 0 {
				sum += latticeLength(s.vertices.point(a), s.vertices.point(b)) - 1
			}
		}
	}
	for f := range s.facets.Len {
		for rest := s.meeting[f]; rest != 0; rest &= rest - 1 {
			g := bits.TrailingZeros64(rest) % pairing.MaxSize
			if !s.isThin(on[f] & on[g]) {
				sum += s.twoFace(f, g)
			}
		}
	}
	return int(sum)
}

// isThin reports whether a 2-face's distances from some facet are 0 and 1. It then
// lies between two neighbouring lattice lines, and has no interior point.
func (s *skeleton) isThin(polygon uint64) bool {
	through := &s.vertices.Incident
	first, second := bits.TrailingZeros64(polygon)%pairing.MaxSize, bits.Len64(polygon>>1)%pairing.MaxSize
	low, uneven := s.low[first]&s.low[second], through[first]^through[second]
	for rest := polygon &^ (1<<first | 1<<second); rest != 0; rest &= rest - 1 {
		v := bits.TrailingZeros64(rest) % pairing.MaxSize
		low, uneven = low&s.low[v], uneven|(through[first]^through[v])
	}
	return low&uneven != 0
}

// leastStep returns the least difference other than 0 between the coordinates of
// two distinct points, and which coordinate has it.
func leastStep(a, b *[4]int64) (step int64, coordinate int) {
	// A difference of 0 wraps round to the greatest value.
	size := func(j int) uint64 { return uint64(max(a[j]-b[j], b[j]-a[j])-1)<<2 | uint64(j) }
	least := min(size(0), size(1), size(2), size(3))
	return int64(least>>2) + 1, int(least & 3)
}

func latticeLength(a, b *[4]int64) int64 {
	length, _ := leastStep(a, b)
	for j := 0; j < 4 && length != 1; j++ {
		length = exact.SmallGCD(length, a[j]-b[j])
	}
	return length
}

// twoFace returns the interior points of the polygon where facets f and g meet,
// by Pick's theorem, times the length of its dual edge.
//
// The polygon lies at height 1 in the hyperplane orthogonal to the dual edge. So
// the 3 by 3 minors of a triangle in it are its normalised area times the
// primitive vector along that edge, and one minor that is not 0 gives the area.
func (s *skeleton) twoFace(f, g int) int64 {
	step, k := leastStep(s.facets.point(f), s.facets.point(g))
	polygon := s.facets.Incident[f] & s.facets.Incident[g]
	numCorners := int64(bits.OnesCount64(polygon))
	first, others := bits.TrailingZeros64(polygon), polygon&(polygon-1)
	var minors int64
	if numCorners == 3 {
		minors = s.minor(k, first, bits.TrailingZeros64(others), bits.Len64(others)-1)
	} else {
		s.eachEdge(others, func(a, b int) { minors += s.minor(k, first, a, b) })
	}
	if minors < numCorners { // the area is then too small for an interior point
		return 0
	}
	var boundary int64
	s.eachEdge(polygon, func(a, b int) { boundary += latticeLength(s.vertices.point(a), s.vertices.point(b)) })
	dual := latticeLength(s.facets.point(f), s.facets.point(g))
	area := minors / (step / dual)
	return (area - boundary + 2) / 2 * dual
}

func (s *skeleton) eachEdge(vertices uint64, visit func(a, b int)) {
	for rest := vertices; rest != 0; rest &= rest - 1 {
		a := bits.TrailingZeros64(rest)
		for ends := s.joined[a] & vertices; ends != 0; ends &= ends - 1 {
			visit(a, bits.TrailingZeros64(ends))
		}
	}
}

// minor returns the absolute determinant of three vertices without coordinate k.
func (s *skeleton) minor(k, a, b, c int) int64 {
	i, j, l := (k+1)&3, (k+2)&3, (k+3)&3
	x, y, z := s.vertices.point(a), s.vertices.point(b), s.vertices.point(c)
	if !exact.Within(x[:], skeletonBits) || !exact.Within(y[:], skeletonBits) || !exact.Within(z[:], skeletonBits) {
		s.overflow = true
	}
	det := x[i]*(y[j]*z[l]-y[l]*z[j]) - x[j]*(y[i]*z[l]-y[l]*z[i]) + x[l]*(y[i]*z[j]-y[j]*z[i])
	return max(det, -det)
}
