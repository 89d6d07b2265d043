package lattice

import (
	"math/bits"
	"sync"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/pairing"
)

// Coordinates within 2^skeletonBits keep a sum of 3 by 3 minors inside int64.
const skeletonBits = 14

// skeletons holds a reflexive 4-polytope and its dual, for Batyrev's formula.
type skeletons struct {
	table     pairing.Table
	facets    []Facet
	own, dual skeleton
}

// A skeleton is the faces of dimension up to 2 of one polytope of a dual pair. Its facets
// are the vertices of the other.
type skeleton struct {
	// distances are those of the vertices from the facets.
	distances *pairing.Side
	vertices  [pairing.MaxSize]exact.Vec[int64]
	// neighbours holds the vertices that an edge joins to each.
	neighbours [pairing.MaxSize]uint64
	// near holds the facets at distance 0 or 1 from each vertex.
	near [pairing.MaxSize]uint64
	// lengths holds the lattice length of the edge from each vertex to an earlier one.
	lengths [pairing.MaxSize][pairing.MaxSize]int32
}

var skeletonPool = sync.Pool{New: func() any { return new(skeletons) }}

// load reports false unless p is a reflexive 4-polytope with small coordinates.
func (s *skeletons) load(p *Polytope) bool {
	if p.dim != 4 || p.small == nil || !p.IsReflexive() {
		return false
	}
	s.facets, _ = p.AppendFacets(s.facets[:0]) // small inequalities cannot overflow
	if !pairing.Fill(&s.table, p.vertices, s.facets) {
		return false
	}
	var size int64
	for v, vertex := range p.vertices {
		size |= s.own.set(v, vertex)
	}
	for f, facet := range s.facets {
		size |= s.dual.set(f, facet.Normal)
	}
	s.own.distances, s.dual.distances = &s.table.Vertices, &s.table.Facets
	s.own.distances.Adjacent(&s.own.neighbours)
	s.dual.distances.Adjacent(&s.dual.neighbours)
	return size>>(skeletonBits+1) == 0
}

// set stores a vertex, and returns the union of the bits of its coordinates plus 2^skeletonBits.
func (s *skeleton) set(v int, x Point) int64 {
	const bias = 1 << skeletonBits
	s.vertices[v] = exact.Vec[int64](x)
	return (x[0] + bias) | (x[1] + bias) | (x[2] + bias) | (x[3] + bias)
}

// sides returns the N and the M polytope, if the one loaded is on the given side.
func (s *skeletons) sides(side Side) (n, m *skeleton) {
	if side == M {
		return &s.dual, &s.own
	}
	return &s.own, &s.dual
}

// divisors is Batyrev's formula with the lattice points sorted by face, so that none is
// visited. It returns what [Polytope.divisors] does.
func (s *skeleton) divisors(dual *skeleton) (toric, extra int) {
	through, on := &s.distances.Incident, &dual.distances.Incident
	for v := range s.distances.Len {
		s.near[v] = ^s.distances.Lines[v].AboveOne()
	}
	toric = s.distances.Len - 4
	for a := range s.distances.Len {
		for rest := s.neighbours[a] & pairing.First(a); rest != 0; rest &= rest - 1 {
			// An edge has length 1 if its ends are at distances 0 and 1 from some facet.
			b := lowest(rest)
			s.lengths[a][b] = 1
			if s.near[a]&s.near[b]&(through[a]^through[b]) == 0 {
				edge := s.vertices[a].Sub(&s.vertices[b])
				s.lengths[a][b] = int32(edge.Content())
			}
			toric += int(s.lengths[a][b]) - 1
		}
	}
	for f := range dual.distances.Len {
		for rest := dual.neighbours[f] & pairing.First(f); rest != 0; rest &= rest - 1 {
			g := lowest(rest)
			if polygon := on[f] & on[g]; !s.isThin(polygon) {
				edge := dual.vertices[f].Sub(&dual.vertices[g])
				inside, pieces := s.interiorPoints(polygon, &edge)
				toric += inside
				extra += inside * (pieces - 1)
			}
		}
	}
	return toric, extra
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
	through := &s.distances.Incident
	uneven := (through[a] ^ through[b]) | (through[a] ^ through[c]) | (through[a] ^ through[d])
	return s.near[a]&s.near[b]&s.near[c]&s.near[d]&uneven != 0 && middle == 1<<b|1<<c
}

// interiorPoints counts those of a 2-face by Pick's theorem. If there are any, it also
// returns the length of the dual edge.
//
// The polygon lies at height 1 in the hyperplane orthogonal to the dual edge. So the 3 by 3
// minors of a triangle in it are its normalised area times the primitive vector along that
// edge, and one minor that is not 0 gives the area.
func (s *skeleton) interiorPoints(polygon uint64, dualEdge *exact.Vec[int64]) (points, length int) {
	step, k := dualEdge.LeastEntry()
	apex := lowest(polygon)
	var minors, boundary int64
	for rest := polygon; rest != 0; rest &= rest - 1 {
		a := lowest(rest)
		for ends := s.neighbours[a] & polygon & pairing.First(a); ends != 0; ends &= ends - 1 {
			b := lowest(ends)
			boundary += int64(s.lengths[a][b])
			if b != apex {
				minors += s.minor(k, apex, a, b)
			}
		}
	}
	if minors < boundary { // the area is too small for an interior point
		return 0, 0
	}
	content := dualEdge.Content()
	area := minors / (step / content)
	return int(area-boundary+2) / 2, int(content)
}

// minor returns the absolute determinant of three vertices without coordinate k.
func (s *skeleton) minor(k, a, b, c int) int64 {
	i, j, l := (k+1)&3, (k+2)&3, (k+3)&3
	x, y, z := &s.vertices[a], &s.vertices[b], &s.vertices[c]
	det := x[i]*(y[j]*z[l]-y[l]*z[j]) - x[j]*(y[i]*z[l]-y[l]*z[i]) + x[l]*(y[i]*z[j]-y[j]*z[i])
	return max(det, -det)
}
