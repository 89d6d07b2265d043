package games

import (
	"math"
	"math/bits"

	"github.com/facetwork/facetwork/hopper"
)

// A thinVertex is a vertex of a thin base: (x, y) in the plane where the base is wide,
// and (u, v), magnified, in the plane where it is thin.
type thinVertex [4]float64

// The coordinates of a thinVertex.
const (
	wideX = iota
	wideY
	thinU
	thinV
)

// A thinBase is a base in the limit that [Torus] works in.
type thinBase struct {
	// vertices form a convex polygon in the wide plane, anticlockwise. Side i runs
	// from vertex i to the next.
	vertices []thinVertex
	// normals are the outer normals of the sides.
	normals [][2]float64
	// changes[i] has bit j if the apex over side i differs between the other
	// base's normals j and j+1.
	changes []uint64
}

func (d *thinBase) sides() int { return len(d.vertices) }

// wrap returns the number of the vertex or side i, where i is less than one lap out of range.
func (d *thinBase) wrap(i int) int {
	switch n := d.sides(); {
	case i < 0:
		return i + n
	case i >= n:
		return i - n
	}
	return i
}

// vertex returns vertex i, counted around the polygon.
func (d *thinBase) vertex(i int) *thinVertex { return &d.vertices[d.wrap(i)] }

func (d *thinBase) set(from *thinBase) {
	d.vertices = append(d.vertices[:0], from.vertices...)
	d.normals = append(d.normals[:0], from.normals...)
	d.changes = append(d.changes[:0], from.changes...)
}

// leftOf returns twice the area of the triangle abc in the wide plane. It is positive if c
// is left of the line from a to b.
func leftOf(a, b, c *thinVertex) float64 {
	return (b[wideX]-a[wideX])*(c[wideY]-a[wideY]) - (b[wideY]-a[wideY])*(c[wideX]-a[wideX])
}

// ear returns twice the area of the triangle of vertex i and its two neighbours.
func (d *thinBase) ear(i int) float64 {
	i = d.wrap(i)
	return leftOf(d.vertex(i-1), d.vertex(i), d.vertex(i+1))
}

func (d *thinBase) findNormals() {
	d.normals = d.normals[:0]
	for i := range d.vertices {
		a, b := d.vertex(i), d.vertex(i+1)
		d.normals = append(d.normals, [2]float64{b[wideY] - a[wideY], a[wideX] - b[wideX]})
	}
}

// slopes is room for a vector for each vertex.
type slopes [hopper.MaxVertices][2]float64

// findSlopes returns a vector for each vertex off side i. Its product with a normal n is, up
// to a constant factor, the slope from the side to that vertex when all are lifted to
// height n.(u, v).
func (d *thinBase) findSlopes(i int, room *slopes) [][2]float64 {
	a, b := *d.vertex(i), d.vertex(i+1)
	ex, ey, eu, ev := b[wideX]-a[wideX], b[wideY]-a[wideY], b[thinU]-a[thinU], b[thinV]-a[thinV]
	length, found := ex*ex+ey*ey, room[:d.sides()-2]
	for k := range found {
		s := d.vertex(i + 2 + k)
		x, y := s[wideX]-a[wideX], s[wideY]-a[wideY]
		along, across := x*ex+y*ey, 1/(ex*y-ey*x)
		found[k][0] = ((s[thinU]-a[thinU])*length - along*eu) * across
		found[k][1] = ((s[thinV]-a[thinV])*length - along*ev) * across
	}
	return found
}

// findChanges finds the apexes over side i for each of the other base's normals, and
// sets changes[i].
func (d *thinBase) findChanges(i int, normals [][2]float64, room *slopes) {
	// Measured from the first slope, the greatest product with a normal is not negative.
	all := d.findSlopes(i, room)
	rest := all[1:]
	for k := range rest {
		rest[k][0] -= all[0][0]
		rest[k][1] -= all[0][1]
	}
	// The normals are taken two at a time, so the last of an odd number is taken twice.
	var apexes [hopper.MaxVertices + 1]uint8
	n := len(normals)
	for j := 0; j < n; j += 2 {
		apexes[j], apexes[j+1] = steepest(rest, &normals[j], &normals[min(j+1, n-1)])
	}
	apexes[n] = apexes[0]
	var changes uint64
	for j := n - 1; j >= 0; j-- {
		differs := -uint64(apexes[j]^apexes[j+1]) >> 63 // 1 or 0, without a branch
		changes = changes<<1 | differs
	}
	d.changes[i] = changes
}

// steepest returns, for each of two normals, the place, from 1, of the slope whose product
// with it is greatest, or 0 if none is positive. Positive floats order as their bits do, so
// with the place written over the last bits, an integer maximum finds it without a branch.
func steepest(slopes [][2]float64, m, n *[2]float64) (forM, forN uint8) {
	const placeBits = hopper.MaxVertices - 1
	mu, mv, nu, nv := m[0], m[1], n[0], n[1]
	var topM, topN int64
	for k := range slopes {
		u, v, place := slopes[k][0], slopes[k][1], int64(k+1)
		topM = max(topM, int64(math.Float64bits(u*mu+v*mv))&^placeBits|place)
		topN = max(topN, int64(math.Float64bits(u*nu+v*nv))&^placeBits|place)
	}
	return uint8(topM & placeBits), uint8(topN & placeBits)
}

// near returns the other base's normals next to which the apex over side i changes.
func (d *thinBase) near(i, normals int) uint64 {
	c := d.changes[i]
	rotated := c<<1 | c>>(normals-1)
	return (c | rotated) & (1<<normals - 1)
}

// nearByNormal is near the other way about: it sets sides[j] to the sides over which the
// apex changes next to the other base's normal j.
func (d *thinBase) nearByNormal(sides []uint64) {
	clear(sides)
	for i := range d.changes {
		for near := d.near(i, len(sides)); near != 0; near &= near - 1 {
			sides[bits.TrailingZeros64(near)] |= 1 << i
		}
	}
}

// crossings returns the number of ridges, each a side of both polygons, that a
// path of length 5 crosses, and the number of those paths.
func crossings(top, bottom *thinBase) (ridges, paths int) {
	ways := func(changes uint64, at, before int) int { return int(changes>>at&1 + changes>>before&1) }
	for i := range top.sides() {
		for near := top.near(i, bottom.sides()); near != 0; near &= near - 1 {
			j := bits.TrailingZeros64(near)
			below := ways(bottom.changes[j], i, top.wrap(i-1))
			ridges += min(below, 1)
			paths += below * ways(top.changes[i], j, bottom.wrap(j-1))
		}
	}
	return ridges, paths
}
