package normalform

import (
	"math/bits"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform/internal/pairing"
)

const (
	// Coordinates within 2^solidBits keep a determinant of differences below 2^60.
	solidBits = 18
	// Up to this many vertices, all orders are few enough to remember.
	maxUnsorted = 5
)

// solid is one facet at a time of a polytope in Z^4, the case that long lists
// consist of.
type solid struct {
	// vertices has each one's coordinates twice, so that any three in turn are adjacent.
	vertices [pairing.MaxSize][8]int64

	// members are the facet's n vertices, and points those less one coordinate. The
	// lattice of the facet then has the given index in Z^3.
	members [pairing.MaxSize]int32
	points  [pairing.MaxSize]vector
	n       int
	index   int64
}

type vector struct{ x, y, z int64 }

func (a vector) sub(b vector) vector { return vector{a.x - b.x, a.y - b.y, a.z - b.z} }

func (a vector) dot(b vector) int64 { return a.x*b.x + a.y*b.y + a.z*b.z }

func (a vector) cross(b vector) vector {
	return vector{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

func (f *solid) load(vertices []lattice.Point) bool {
	if len(vertices) > len(f.vertices) {
		return false
	}
	for i, v := range vertices {
		if len(v) != 4 || !exact.Within(v, solidBits) {
			return false
		}
		f.vertices[i] = [8]int64{v[0], v[1], v[2], v[3], v[0], v[1], v[2]}
	}
	return true
}

// project takes up a facet, dropping the coordinate that gives the least index.
func (f *solid) project(normal *[4]int64, on uint64) {
	index, dropped := leastEntry(normal)
	n := 0
	for ; on != 0; on &= on - 1 {
		v := bits.TrailingZeros64(on) % pairing.MaxSize
		x := &f.vertices[v]
		f.members[n], f.points[n] = int32(v), vector{x[dropped&3+1], x[dropped&3+2], x[dropped&3+3]}
		n++
	}
	f.index, f.n = index, n
}

// leastEntry returns the least magnitude other than 0 of a vector's entries, and a
// coordinate that has it. It is kept apart for the same reason as [minimum].
//
//go:noinline
func leastEntry(x *[4]int64) (magnitude int64, coordinate int) {
	// A zero entry wraps round to the greatest value, and so is never chosen.
	size := func(a int64, j uint64) uint64 { return uint64(max(a, -a)-1)<<2 | j }
	least := min(size(x[0], 0), size(x[1], 1), size(x[2], 2), size(x[3], 3))
	return int64(least>>2) + 1, int(least & 3)
}

// sort puts the points in an order that hardly depends on the coordinates, so that
// equivalent facets get few keys. It ranks them by their distance from the centroid,
// in the metric that their own covariance gives. It breaks ties by the height along a
// tied point. Any order is correct, so the products may wrap.
func (f *solid) sort() {
	if f.n > maxSorted {
		return
	}
	points, n := f.points[:f.n], int64(f.n)
	var sum vector
	for _, p := range points {
		sum = vector{sum.x + p.x, sum.y + p.y, sum.z + p.z}
	}
	var centred [maxSorted]vector
	var xx, xy, xz, yy, yz, zz int64
	for i, p := range points {
		d := vector{n*p.x - sum.x, n*p.y - sum.y, n*p.z - sum.z}
		centred[i%maxSorted] = d
		xx, xy, xz, yy, yz, zz = xx+d.x*d.x, xy+d.x*d.y, xz+d.x*d.z, yy+d.y*d.y, yz+d.y*d.z, zz+d.z*d.z
	}
	a, b, c := vector{xx, xy, xz}, vector{xy, yy, yz}, vector{xz, yz, zz}
	a, b, c = b.cross(c), c.cross(a), a.cross(b)
	polar := func(d vector) vector { return vector{a.dot(d), b.dot(d), c.dot(d)} }

	// A rank is shifted over the point's place, so that one number sorts both.
	var all [maxSorted]int64
	ranks := all[:f.n]
	for i := range ranks {
		ranks[i] = centred[i].dot(polar(centred[i]))*maxSorted + int64(i)
	}
	sortRanks(ranks)
	// Three independent points and the centroid leave no ties.
	for first, rounds := 0, 0; first+1 < len(ranks) && rounds < 3; first++ {
		if (ranks[first]^ranks[first+1])&-maxSorted == 0 {
			rounds++
			splitTies(ranks[first:], &centred, polar(centred[ranks[first]&(maxSorted-1)]))
		}
	}
	members, unsorted := [maxSorted]int32(f.members[:]), &centred
	copy(unsorted[:], points)
	for i, rank := range ranks {
		f.members[i], points[i] = members[rank&(maxSorted-1)], unsorted[rank&(maxSorted-1)]
	}
}

// maxSorted is a power of two.
const maxSorted = 16

// sortRanks is an insertion sort without a branch on the data. It is kept apart so
// that its loops run in registers.
//
//go:noinline
func sortRanks(ranks []int64) {
	for i, rank := range ranks {
		for j, other := range ranks[:i] {
			ranks[j], rank = min(other, rank), max(other, rank)
		}
		ranks[i] = rank
	}
}

// splitTies ranks points by their run of equal rank, and then by decreasing height.
func splitTies(ranks []int64, points *[maxSorted]vector, direction vector) {
	run, before := int64(0), ranks[0]
	for i, rank := range ranks {
		if (rank^before)&-maxSorted != 0 {
			run += 1 << 54
		}
		place := rank & (maxSorted - 1)
		ranks[i], before = (run-direction.dot(points[place]))*maxSorted+place, rank
	}
	sortRanks(ranks)
}

// A solidKey holds three digits for each point from the fourth on, after a leading 1.
type solidKey [2]uint64

const (
	// A digit is a coordinate plus half the base.
	digitBits = 4
	maxKeyed  = 3 + 127/(3*digitBits)
)

// key returns the coordinates of the points in the basis that the first four
// independent ones give. If those span a simplex of volume k, the coordinates are
// multiplied by k, and are then the volumes of other simplices. One of them must be 1:
// equal keys give an affine map between two facets, and it respects their lattices
// if it takes one unit simplex to another. It fails too if the digits do not fit.
func (f *solid) key() (key solidKey, ok bool) {
	points := f.points[:f.n]
	origin := points[0]
	// No three vertices are in line, so only the fourth needs a search.
	u, v, w := points[1].sub(origin), points[2].sub(origin), points[3].sub(origin)
	c := u.cross(v)
	det := c.dot(w)
	for fourth := 4; det == 0; fourth++ {
		w = points[fourth].sub(origin)
		det = c.dot(w)
	}
	if f.n == 4 || f.n > maxKeyed {
		return key, f.n == 4 && max(det, -det) == f.index
	}
	sign, volume := det>>63|1, max(det, -det)
	if f.index != 1 {
		volume /= f.index
	}
	const bias, shift = 1 << (digitBits - 1), 3 * digitBits
	a, b := v.cross(w), w.cross(u)
	var high, low, size uint64 = 0, 1, 0
	// This has the bit of each volume that was met, plus bias.
	var volumes uint64
	for _, p := range points[3:] {
		d := p.sub(origin)
		x, y, z := sign*a.dot(d), sign*b.dot(d), sign*c.dot(d)
		if f.index != 1 {
			x, y, z = x/f.index, y/f.index, z/f.index
		}
		first, second, third := uint64(x+bias), uint64(y+bias), uint64(z+bias)
		size |= first | second | third
		volumes |= 1<<(first%64) | 1<<(second%64) | 1<<(third%64) | 1<<(uint64(volume-x-y-z+bias)%64)
		high, low = high<<shift|low>>(64-shift), low<<shift|first<<(2*digitBits)|second<<digitBits|third
	}
	return solidKey{high, low}, size < 2*bias && volumes&(1<<(bias-1)|1<<(bias+1)) != 0
}
