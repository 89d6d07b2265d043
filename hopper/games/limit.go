package games

import (
	"math"
	"math/bits"

	"github.com/facetwork/facetwork/hopper"
)

// A spot is a vertex of a thin base: (x, y) in the plane where the base is wide,
// and (u, v), magnified, in the plane where it is thin.
type spot struct{ x, y, u, v float64 }

// A thinBase is a base in the limit that [Torus] works in.
type thinBase struct {
	spots []spot
	// corners lists the spots on the wide polygon, anticlockwise, and the first again.
	corners []int
	// normals are the outer normals of the polygon's sides.
	normals [][2]float64
	// changes[i] has bit j if the apex over side i differs between the other
	// base's normals j and j+1.
	changes []uint64
}

func (d *thinBase) sides() int { return len(d.normals) }

// outline finds the polygon, by gift wrapping.
func (d *thinBase) outline() bool {
	first := 0
	for i, s := range d.spots {
		if s.x < d.spots[first].x {
			first = i
		}
	}
	d.corners, d.normals = append(d.corners[:0], first), d.normals[:0]
	for at := first; len(d.normals) < len(d.spots); {
		a, next := d.spots[at], (at+1)%len(d.spots)
		x, y := d.spots[next].x-a.x, d.spots[next].y-a.y
		for k, s := range d.spots {
			if x*(s.y-a.y) < y*(s.x-a.x) {
				next, x, y = k, s.x-a.x, s.y-a.y
			}
		}
		d.corners, d.normals = append(d.corners, next), append(d.normals, [2]float64{y, -x})
		if at = next; at == first {
			return len(d.normals) >= 3
		}
	}
	return false
}

// A hinge is a side of the polygon, about which a plane turns to meet the apex.
type hinge struct{ from, along spot }

func (d *thinBase) hinge(i int) hinge {
	a, b := d.spots[d.corners[i]], d.spots[d.corners[i+1]]
	return hinge{a, spot{b.x - a.x, b.y - a.y, b.u - a.u, b.v - a.v}}
}

// slope returns the vector whose product with a normal n is, up to a constant
// factor, the slope from the hinge to s when spots are lifted to height n.(u, v).
func (h *hinge) slope(s spot) (u, v float64) {
	x, y, e := s.x-h.from.x, s.y-h.from.y, &h.along
	length, along := e.x*e.x+e.y*e.y, x*e.x+y*e.y
	across := 1 / (e.x*y - e.y*x)
	return ((s.u-h.from.u)*length - along*e.u) * across, ((s.v-h.from.v)*length - along*e.v) * across
}

// survey finds the apexes over side i for each of the other base's normals.
func (d *thinBase) survey(i int, normals [][2]float64, slopes *[hopper.MaxVertices][2]float64) {
	h, a, b := d.hinge(i), d.corners[i], d.corners[i+1]
	n := 0
	for k, s := range d.spots {
		if k != a && k != b {
			slopes[n][0], slopes[n][1] = h.slope(s)
			n++
		}
	}
	// Measured from the first, the greatest product is not negative. Such floats
	// order as integers do, so a branch-free maximum can carry the index along.
	rest := slopes[1:n]
	for k := range rest {
		rest[k][0] -= slopes[0][0]
		rest[k][1] -= slopes[0][1]
	}
	const low = hopper.MaxVertices - 1
	var changes uint64
	var first, previous int64
	for j, normal := range normals {
		var top int64
		for k, slope := range rest {
			top = max(top, int64(math.Float64bits(slope[0]*normal[0]+slope[1]*normal[1]))&^low|int64(k+1))
		}
		if top &= low; j == 0 {
			first = top
		} else {
			changes |= uint64(-(top ^ previous)) >> 63 << (j - 1)
		}
		previous = top
	}
	if previous != first {
		changes |= 1 << (len(normals) - 1)
	}
	d.changes[i] = changes
}

// near returns the other base's normals next to which the apex over side i changes.
func (d *thinBase) near(i, normals int) uint64 {
	c := d.changes[i]
	return (c | c<<1 | c>>(normals-1)) & (1<<normals - 1)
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
