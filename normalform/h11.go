package normalform

import (
	"math/bits"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform/internal/pairing"
)

// Coordinates within 2^skeletonBits keep a sum of 3 by 3 minors inside int64.
const skeletonBits = 14

// skeleton finds h11 of a reflexive 4-polytope from its faces of dimension up
// to 2, without visiting a lattice point.
type skeleton struct {
	// These are of the N polytope.
	table    *pairing.Table
	vertices []lattice.Point
	facets   []lattice.Facet
	// joined holds the later vertices that an edge joins to a vertex, and meeting the
	// later facets that share a 2-face with a facet.
	joined, meeting [pairing.MaxSize]uint64
	// low holds the facets at distance 0 or 1 from a vertex.
	low      [pairing.MaxSize]uint64
	overflow bool
}

func (s *skeleton) vertex(v int) *[4]int64 { return (*[4]int64)(s.vertices[v]) }

func (s *skeleton) normal(f int) *[4]int64 { return (*[4]int64)(s.facets[f].Normal) }

// h11 is Batyrev's formula with the lattice points sorted by face: each vertex
// and each point inside an edge counts once, each point inside a 2-face counts
// the length of the dual edge, and 4 is subtracted. It fails if coordinates are large.
func (s *skeleton) h11(t *pairing.Table, vertices []lattice.Point, facets []lattice.Facet) (h11 int, ok bool) {
	s.table, s.vertices, s.facets, s.overflow = t, vertices, facets, false
	t.Vertices.Adjacent(&s.joined)
	t.Facets.Adjacent(&s.meeting)
	through, on := &t.Vertices.Incident, &t.Facets.Incident
	for v := range vertices {
		s.low[v] = ^t.Vertices.Lines[v].AboveOne()
	}
	sum := int64(len(vertices) - 4)
	for a := range vertices {
		for rest := s.joined[a]; rest != 0; rest &= rest - 1 {
			// An edge has length 1 if its ends are at distances 0 and 1 from some facet.
			b := lowest(rest)
			if s.low[a]&s.low[b]&(through[a]^through[b]) == 0 {
				sum += latticeLength(s.vertex(a), s.vertex(b)) - 1
			}
		}
	}
	for f := range facets {
		for rest := s.meeting[f]; rest != 0; rest &= rest - 1 {
			g := lowest(rest)
			if !s.isThin(on[f] & on[g]) {
				sum += s.twoFace(f, g)
			}
		}
	}
	return int(sum), !s.overflow
}

// lowest and highest return an element of a set that is not empty.
func lowest(set uint64) int  { return bits.TrailingZeros64(set) & 63 }
func highest(set uint64) int { return (bits.Len64(set) - 1) & 63 }

// isThin reports whether a 2-face is a triangle or quadrilateral whose distances from
// some facet are 0 and 1. It then lies between two neighbouring lattice lines, and has
// no interior point.
func (s *skeleton) isThin(polygon uint64) bool {
	a, d := lowest(polygon), highest(polygon)
	middle := polygon &^ (1<<a | 1<<d)
	b, c := lowest(middle), highest(middle)
	through := &s.table.Vertices.Incident
	uneven := (through[a] ^ through[b]) | (through[a] ^ through[c]) | (through[a] ^ through[d])
	return s.low[a]&s.low[b]&s.low[c]&s.low[d]&uneven != 0 && middle == 1<<b|1<<c
}

// leastStep returns the least difference other than 0 between the coordinates of
// two distinct points, and which coordinate has it.
func leastStep(a, b *[4]int64) (step int64, coordinate int) {
	return leastEntry(&[4]int64{a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]})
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
	step, k := leastStep(s.normal(f), s.normal(g))
	polygon := s.table.Facets.Incident[f] & s.table.Facets.Incident[g]
	corners := int64(bits.OnesCount64(polygon))
	first, others := bits.TrailingZeros64(polygon), polygon&(polygon-1)
	var minors int64
	if corners == 3 {
		minors = s.minor(k, first, bits.TrailingZeros64(others), bits.Len64(others)-1)
	} else {
		s.eachEdge(others, func(a, b int) { minors += s.minor(k, first, a, b) })
	}
	if minors < corners { // the area is then too small for an interior point
		return 0
	}
	var boundary int64
	s.eachEdge(polygon, func(a, b int) { boundary += latticeLength(s.vertex(a), s.vertex(b)) })
	dual := latticeLength(s.normal(f), s.normal(g))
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
	x, y, z := s.vertex(a), s.vertex(b), s.vertex(c)
	if !exact.Within(x[:], skeletonBits) || !exact.Within(y[:], skeletonBits) || !exact.Within(z[:], skeletonBits) {
		s.overflow = true
	}
	det := x[i]*(y[j]*z[l]-y[l]*z[j]) - x[j]*(y[i]*z[l]-y[l]*z[i]) + x[l]*(y[i]*z[j]-y[j]*z[i])
	return max(det, -det)
}
