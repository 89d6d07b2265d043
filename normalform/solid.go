package normalform

import (
	"math/bits"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/pairing"
	"github.com/facetwork/facetwork/lattice"
)

// Coordinates within 2^solidBits keep a determinant of differences below 2^60.
const solidBits = 18

// solids gives keys to the facets of a polytope in Z^4, the case that long lists consist
// of. Equal keys prove two facets equivalent, and equivalent facets have few keys.
type solids struct {
	// vertices has each one's coordinates twice, so that any three in turn are adjacent.
	vertices [pairing.MaxSize][8]int64
	// neighbours holds the vertices that an edge joins to each.
	neighbours [pairing.MaxSize]uint64
}

// load takes up a polytope whose distances are in the table, unless its coordinates are large.
func (s *solids) load(vertices []lattice.Point, t *pairing.Table) bool {
	var size int64
	for i, v := range vertices {
		const bias = 1 << solidBits
		size |= (v[0] + bias) | (v[1] + bias) | (v[2] + bias) | (v[3] + bias)
		twice := &s.vertices[i]
		*(*[4]int64)(twice[:]), *(*[4]int64)(twice[4:]) = [4]int64(v), [4]int64(v)
	}
	t.Vertices.Adjacent(&s.neighbours)
	return size>>(solidBits+1) == 0
}

// lowest returns the least element of a set that is not empty.
func lowest(set uint64) int { return bits.TrailingZeros64(set) % pairing.MaxSize }

// leastDegree returns the vertices of a facet that have the fewest edges in it.
func (s *solids) leastDegree(facet uint64) uint64 {
	var byDegree [pairing.MaxSize]uint64
	least := pairing.MaxSize - 1
	for rest := facet; rest != 0; rest &= rest - 1 {
		degree := bits.OnesCount64(s.neighbours[lowest(rest)]&facet) % pairing.MaxSize
		byDegree[degree] |= rest & -rest
		least = min(least, degree)
	}
	return byDegree[least]
}

// A solidKey is a volume, followed by three digits for each vertex outside a corner.
type solidKey [2]uint64

const (
	// A digit is a coordinate plus half the base.
	digitBits = 4
	digitBias = 1 << (digitBits - 1)
	maxOthers = (128 - digitBits) / (3 * digitBits)
)

// unitKey is that of the unimodular tetrahedron.
var unitKey = solidKey{0, 1}

// key returns the coordinates of a facet's vertices in the basis of three edges at one of
// them, the origin. If those edges span a simplex of volume k, the coordinates are multiplied
// by k, and are then the volumes of other simplices. One volume must be 1: equal keys give an
// affine map between two facets, and it respects their lattices if it takes one unit simplex
// to another. It fails too if the digits do not fit.
func (s *solids) key(facet uint64, normal lattice.Point, origin int) (key solidKey, ok bool) {
	// Without one coordinate, the facet's lattice has this index in Z^3.
	index, dropped := (*exact.Vec[int64])(normal).LeastEntry()
	at := func(v int) *exact.Vec[int64] { return (*exact.Vec[int64])(s.vertices[v][dropped&3+1:]) }

	first := s.neighbours[origin] & facet
	second := first & (first - 1)
	third := second & (second - 1)
	base := at(origin)
	u, v, w := at(lowest(first)).Sub(base), at(lowest(second)).Sub(base), at(lowest(third)).Sub(base)
	c := u.Cross(&v)
	det := c.Dot(&w)
	volume := max(det, -det)
	others := facet &^ (1<<origin | first&-first | second&-second | third&-third)
	count := bits.OnesCount64(others)
	if count == 0 || count > maxOthers {
		return unitKey, count == 0 && volume == index
	}
	if index != 1 {
		volume /= index
	}
	a, b, sign := v.Cross(&w), w.Cross(&u), det>>63|1
	// Each axis collects a digit for each vertex, under the sum of those digits.
	const sumShift = maxOthers * digitBits
	var xs, ys, zs uint64
	// size is the union of the digits' bits, and volumes has a bit for each volume plus the bias.
	size := uint64(volume + digitBias)
	volumes := uint64(1) << (size % 64)
	for place := uint(0); others != 0; place, others = place+digitBits, others&(others-1) {
		p := at(lowest(others)).Sub(base)
		x, y, z := sign*a.Dot(&p), sign*b.Dot(&p), sign*c.Dot(&p)
		if index != 1 {
			x, y, z = x/index, y/index, z/index
		}
		dx, dy, dz := uint64(x+digitBias), uint64(y+digitBias), uint64(z+digitBias)
		size |= dx | dy | dz
		volumes |= 1<<(dx%64) | 1<<(dy%64) | 1<<(dz%64) | 1<<(uint64(volume-x-y-z+digitBias)%64)
		weight := uint64(1)<<sumShift | 1<<(place%64)
		xs, ys, zs = xs+dx*weight, ys+dy*weight, zs+dz*weight
	}
	const unit = 1<<(digitBias-1) | 1<<(digitBias+1)
	return packKey(volume, xs, ys, zs, count), size < 2*digitBias && volumes&unit != 0
}

// packKey sorts the axes, and then the vertices, so that the key seldom depends on their order.
func packKey(volume int64, xs, ys, zs uint64, count int) solidKey {
	least, greatest := min(xs, ys, zs), max(xs, ys, zs)
	xs, ys, zs = least, xs^ys^zs^least^greatest, greatest
	var sorted [maxOthers]uint64
	for i := range sorted[:count] {
		const digit = 1<<digitBits - 1
		vertex := (xs&digit)<<(2*digitBits) | (ys&digit)<<digitBits | zs&digit
		xs, ys, zs = xs>>digitBits, ys>>digitBits, zs>>digitBits
		for j, other := range sorted[:i] { // an insertion without a branch on the data
			sorted[j], vertex = min(other, vertex), max(other, vertex)
		}
		sorted[i] = vertex
	}
	high, low := uint64(0), uint64(volume)
	for _, vertex := range sorted[:count] {
		const shift = 3 * digitBits
		high, low = high<<shift|low>>(64-shift), low<<shift|vertex
	}
	return solidKey{high, low}
}
