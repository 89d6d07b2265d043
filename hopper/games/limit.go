package games

import (
	"math"
	"math/bits"

	"github.com/facetwork/facetwork/hopper"
)

// A thinVertex is a vertex of a thin base: (x, y) in the plane where the base is wide,
// and (u, v), magnified, in the plane where it is thin.
type thinVertex struct{ x, y, u, v float64 }

// A thinBase is a base in the limit that [Torus] works in.
type thinBase struct {
	vertices []thinVertex
	// corners lists the vertices on the wide polygon, anticlockwise, and the first again.
	corners []int
	// normals are the outer normals of the polygon's sides.
	normals [][2]float64
	// changes[i] has bit j if the apex over side i differs between the other
	// base's normals j and j+1.
	changes []uint64
}

func (d *thinBase) sides() int { return len(d.normals) }

// findPolygon finds the polygon, by gift wrapping.
func (d *thinBase) findPolygon() bool {
	first := 0
	for i, s := range d.vertices {
		if s.x < d.vertices[first].x {
			first = i
		}
	}
	d.corners, d.normals = append(d.corners[:0], first), d.normals[:0]
	for at := first; len(d.normals) < len(d.vertices); {
		a, next := d.vertices[at], (at+1)%len(d.vertices)
		x, y := d.vertices[next].x-a.x, d.vertices[next].y-a.y
		for k, s := range d.vertices {
			if x*(s.y-a.y) < y*(s.x-a.x) {
				next, x, y = k, s.x-a.x, s.y-a.y
			}
		}
		d.corners, d.normals = append(d.corners, next), append(d.normals, [2]float64{y, -x})
		at = next
		if at == first {
			return len(d.normals) >= 3
		}
	}
	return false
}

// An edge is a side of the polygon, about which a plane turns to meet the apex.
type edge struct{ from, along thinVertex }

func (d *thinBase) edge(i int) edge {
	a, b := d.vertices[d.corners[i]], d.vertices[d.corners[i+1]]
	return edge{a, thinVertex{b.x - a.x, b.y - a.y, b.u - a.u, b.v - a.v}}
}

// slope returns the vector whose product with a normal n is, up to a constant
// factor, the slope from the edge to s when vertices are lifted to height n.(u, v).
func (h *edge) slope(s thinVertex) (u, v float64) {
	x, y, e := s.x-h.from.x, s.y-h.from.y, &h.along
	length, along := e.x*e.x+e.y*e.y, x*e.x+y*e.y
	across := 1 / (e.x*y - e.y*x)
	return ((s.u-h.from.u)*length - along*e.u) * across, ((s.v-h.from.v)*length - along*e.v) * across
}

// findApexes finds the apexes over side i for each of the other base's normals.
func (d *thinBase) findApexes(i int, normals [][2]float64, slopes *[hopper.MaxVertices][2]float64) {
	h, a, b := d.edge(i), d.corners[i], d.corners[i+1]
	n := 0
	for k, s := range d.vertices {
		if k != a && k != b {
			slopes[n][0], slopes[n][1] = h.slope(s)
			n++
		}
	}
	// Measured from the first slope, the greatest product with a normal is not negative.
	rest := slopes[1:n]
	for k := range rest {
		rest[k][0] -= slopes[0][0]
		rest[k][1] -= slopes[0][1]
	}
	var changes uint64
	var first, previous int64
	for j, normal := range normals {
		apex := steepest(rest, normal)
		if j == 0 {
			first = apex
		} else {
			differs := uint64(-(apex ^ previous)) >> 63 // 1 or 0, without a branch
			changes |= differs << (j - 1)
		}
		previous = apex
	}
	if previous != first {
		changes |= 1 << (len(normals) - 1)
	}
	d.changes[i] = changes
}

// steepest returns the place, from 1, of the slope whose product with the normal is
// greatest, or 0 if none is positive. Positive floats order as their bits do, so with
// the place written over the last bits, one integer maximum finds it without a branch.
func steepest(slopes [][2]float64, normal [2]float64) int64 {
	const placeBits = hopper.MaxVertices - 1
	var top int64
	for k, slope := range slopes {
		product := int64(math.Float64bits(slope[0]*normal[0] + slope[1]*normal[1]))
		top = max(top, product&^placeBits|int64(k+1))
	}
	return top & placeBits
}

// near returns the other base's normals next to which the apex over side i changes.
func (d *thinBase) near(i, normals int) uint64 {
	c := d.changes[i]
	rotated := c<<1 | c>>(normals-1)
	return (c | rotated) & (1<<normals - 1)
}

// crossings returns the number of ridges, each a side of both polygons, that a
// path of length 5 crosses, and the number of those paths.
func crossings(top, bottom *thinBase) (ridges, paths int) {
	n, m := top.sides(), bottom.sides()
	ways := func(changes uint64, at, of int) int {
		before := at - 1
		if at == 0 {
			before = of - 1
		}
		return int(changes>>at&1 + changes>>before&1)
	}
	for i := range n {
		for near := top.near(i, m); near != 0; near &= near - 1 {
			j := bits.TrailingZeros64(near)
			below := ways(bottom.changes[j], i, n)
			ridges += min(below, 1)
			paths += below * ways(top.changes[i], j, m)
		}
	}
	return ridges, paths
}
