//go:build !noasm

package hull

import (
	"math/bits"

	"golang.org/x/sys/cpu"

	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/internal/exact"
)

// Tests switch this off to reach the builder, which is the portable twin.
var useLanes = cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI && cpu.X86.HasAVX512VBMI2 && cpu.X86.HasAVX512BITALG &&
	cpu.X86.HasBMI2

// Long lists consist of 4-polytopes with few vertices and small coordinates. For
// those the double description method runs in vector registers, one facet to each
// of 32 lanes of 16 bits.
//
// Points have a sum of absolute coordinates up to maxNorm. A run is given up if an
// entry of a normal, or a facet's value at a point, is above 127 in magnitude. Within
// those bounds no sum of products passes 2 * 127 * 127 < 2^15.
const (
	numLanes = 32
	maxNorm  = 127
)

// lanes is the input and the output of insertAll, which knows its layout.
type lanes struct {
	points [numLanes][4]int16
	// facets holds the four entries of each normal, the offset, and the two halves of
	// the set of the points on the facet.
	facets [7][numLanes]int16
}

// laneTables keep the normals small. insertAll knows their layout.
type laneTables struct {
	lane [2 * numLanes]uint16
	// divisors has for each number a bit for each of the smallDivisors that divides it.
	divisors [128]uint8
	// Dividing by the number that such bits stand for is a shift, and a product with the
	// inverse of its odd part modulo 2^16.
	shift, inverse [64]uint16
}

var smallDivisors = []uint16{2, 4, 8, 3, 5, 7}

var tables = func() (t laneTables) {
	for i := range t.divisors {
		for bit, divisor := range smallDivisors {
			if i%int(divisor) == 0 {
				t.divisors[i] |= 1 << bit
			}
		}
	}
	for i := range uint16(64) {
		odd := uint16(1)
		for bit, divisor := range smallDivisors {
			if i>>bit&1 == 1 && divisor%2 == 1 {
				odd *= divisor
			}
		}
		t.lane[i], t.shift[i], t.inverse[i] = i, uint16(bits.OnesCount16(i&7)), odd
		for range 3 { // Newton's method doubles the 3 bits that are right at the start
			t.inverse[i] *= 2 - odd*t.inverse[i]
		}
	}
	return t
}()

// insertAll takes the builder's steps on the first n points. It returns the number of
// facets and the set of the vertices, or 0 facets if it gave up.
//
// Two facets of a 4-polytope meet in a ridge exactly when they share three vertices.
// It takes every point that it inserts for a vertex, and checks that at the end. Had
// one not been, there would be redundant inequalities, but no false or missing one,
// so the check is sound.
//
//go:noescape
func insertAll(l *lanes, t *laneTables, n int) (facets int, vertices uint32)

// allLanes is shared by the hulls of points that are all vertices.
var allLanes = bitset.Set{1<<numLanes - 1}.Elements()

// inLanes returns what the builder would, with the facets in the same order, or nil
// if the points are not of the kind that it serves.
func inLanes[Point ~[]int64](points []Point) *Hull {
	if !useLanes || len(points[0]) != 4 || len(points) > numLanes {
		return nil
	}
	var l lanes
	var size, norms uint64
	for v, p := range points {
		a, b, c, d := magnitude(p[0]), magnitude(p[1]), magnitude(p[2]), magnitude(p[3])
		size, norms = size|a|b|c|d, norms|(a+b+c+d)
		x := &l.points[v%numLanes]
		x[0], x[1], x[2], x[3] = int16(p[0]), int16(p[1]), int16(p[2]), int16(p[3])
	}
	if size|norms > maxNorm {
		return nil
	}
	facets, vertices := insertAll(&l, &tables, len(points))
	if facets == 0 {
		return nil
	}
	h := &Hull{Vertices: allLanes[:len(points):len(points)], Small: make([]int64, 5*facets), width: 5}
	if bits.OnesCount32(vertices) < len(points) {
		h.Vertices = bitset.Set{uint64(vertices)}.Elements()
	}
	for i := range min(facets, numLanes) {
		row, f := h.Small[5*i:][:5], &l.facets
		row[0], row[1], row[2], row[3], row[4] = int64(f[0][i]), int64(f[1][i]), int64(f[2][i]), int64(f[3][i]), int64(f[4][i])
		if row[4] != 1 { // the tables know only small divisors
			exact.SmallPrimitive(row)
		}
	}
	return h
}

func magnitude(x int64) uint64 { return uint64((x ^ x>>63) - x>>63) }
