package reflexive

import (
	"math/bits"

	"github.com/facetwork/facetwork/internal/exact"
)

// ray is the rational point x/w of a dual polytope, or a direction if w is 0.
type ray struct {
	x  vec
	w  int32
	on uint64 // the cuts that it lies on
}

// cone is the double description of {x : p.x >= -1} over the points p cut so
// far, homogenised. Unlike a general hull it is small enough to copy and cut
// once more, which is the walk's commonest step. BenchmarkAddPoint compares the two.
type cone struct {
	dim         int
	rays, lines []ray
	cuts        int
	// broken records a number or a count of cuts too large for the fields.
	broken bool

	values       []int32
	above, below []int32
}

func (c *cone) reset(dim int) {
	c.dim, c.cuts, c.broken = dim, 1, false // cut 0 is w >= 0
	c.rays, c.lines = append(c.rays[:0], ray{w: 1}), c.lines[:0]
	for i := range dim {
		var l ray
		l.x[i] = 1
		c.lines = append(c.lines, l)
	}
}

func (c *cone) set(from *cone) {
	c.dim, c.cuts, c.broken = from.dim, from.cuts, from.broken
	c.rays, c.lines = append(c.rays[:0], from.rays...), append(c.lines[:0], from.lines...)
}

// dualOf makes c the dual of the hull of points, and reports whether that hull
// is reflexive.
func (c *cone) dualOf(dim int, points []vec) bool {
	c.reset(dim)
	for i := range points {
		c.cut(&points[i], false)
	}
	return c.integral()
}

// integral reports whether the dual is a bounded lattice polytope.
func (c *cone) integral() bool {
	for i := range c.rays {
		if r := &c.rays[i]; r.w != 1 || !r.x.Within(maxPoint) {
			return false
		}
	}
	return !c.broken && len(c.lines) == 0
}

func (c *cone) appendVertices(dst []vec) []vec {
	for i := range c.rays {
		dst = append(dst, c.rays[i].x)
	}
	return dst
}

// cut adds the inequality p.x >= -1. If last is set, it gives up, leaving the
// cone broken, at the first new vertex that is no lattice point.
func (c *cone) cut(p *vec, last bool) {
	c.broken = c.broken || c.cuts == 64 || !p.Within(maxPoint)
	if c.broken || len(c.lines) > 0 && c.cutLine(p) {
		return
	}
	old := c.rays
	if len(c.values) < len(old) {
		c.values, c.above, c.below = make([]int32, 2*len(old)), make([]int32, 2*len(old)), make([]int32, 2*len(old))
	}
	values, above, below := c.values[:len(old)], c.above, c.below
	numAbove, numBelow := 0, 0
	for i := range old {
		v := p.Dot(&old[i].x) + old[i].w
		values[i], above[numAbove], below[numBelow] = v, int32(i), int32(i)
		numAbove, numBelow = numAbove+int(uint32(-v)>>31), numBelow+int(uint32(v)>>31)
	}
	if numBelow == 0 {
		return
	}
	bit, simple := uint64(1)<<c.cuts, c.dim-len(c.lines)
	c.cuts++
	for _, i := range below[:numBelow] {
		a := &old[i]
		for _, j := range above[:numAbove] {
			b := &old[j]
			common := a.on & b.on
			if bits.OnesCount64(common) < simple-1 {
				continue
			}
			if bits.OnesCount64(a.on) > simple && bits.OnesCount64(b.on) > simple && countOn(old, common) > 2 {
				continue
			}
			c.rays = append(c.rays, ray{})
			r := &c.rays[len(c.rays)-1]
			r.on = common | bit
			c.combine(r, values[j], a, values[i], b)
			if last && r.w != 1 {
				c.broken = true
				return
			}
		}
	}
	rays := c.rays
	for i, v := range values {
		rays[i].on |= bit & uint64((int64(v)-1)>>63)
	}
	for k := numBelow - 1; k >= 0; k-- {
		rays[below[k]] = rays[len(rays)-1]
		rays = rays[:len(rays)-1]
	}
	c.rays = rays
}

func countOn(rays []ray, cuts uint64) (n int) {
	for i := range rays {
		if cuts&^rays[i].on == 0 {
			n++
		}
	}
	return n
}

// cutLine makes the cut by halving a line, if one crosses it.
func (c *cone) cutLine(p *vec) bool {
	for k, l := range c.lines {
		s := p.Dot(&l.x)
		if s == 0 {
			continue
		}
		if s < 0 {
			s, l.x = -s, vec{-l.x[0], -l.x[1], -l.x[2], -l.x[3]}
		}
		c.lines[k] = c.lines[len(c.lines)-1]
		c.lines = c.lines[:len(c.lines)-1]
		bit := uint64(1) << c.cuts
		c.cuts++
		for _, list := range [2][]ray{c.lines, c.rays} {
			for i := range list {
				r := &list[i]
				if v := p.Dot(&r.x) + r.w; v != 0 {
					c.combine(r, s, r, v, &l)
				}
				r.on |= bit
			}
		}
		l.on = bit - 1
		c.rays = append(c.rays, l)
		return true
	}
	return false
}

// combine sets the coordinates of r to those of s a - t b, made primitive.
func (c *cone) combine(r *ray, s int32, a *ray, t int32, b *ray) {
	u, v := int64(s), int64(t)
	w, x0, x1 := u*int64(a.w)-v*int64(b.w), u*int64(a.x[0])-v*int64(b.x[0]), u*int64(a.x[1])-v*int64(b.x[1])
	x2, x3 := u*int64(a.x[2])-v*int64(b.x[2]), u*int64(a.x[3])-v*int64(b.x[3])
	switch w {
	case 1:
	case 2:
		half := uint(^(x0 | x1 | x2 | x3) & 1)
		w, x0, x1, x2, x3 = w>>half, x0>>half, x1>>half, x2>>half, x3>>half
	default:
		z := [5]int64{w, x0, x1, x2, x3}
		exact.SmallPrimitive(z[:])
		w, x0, x1, x2, x3 = z[0], z[1], z[2], z[3], z[4]
	}
	if uint64((w+maxRay)|(x0+maxRay)|(x1+maxRay)|(x2+maxRay)|(x3+maxRay)) >= 2*maxRay {
		c.broken = true
	}
	r.w, r.x[0], r.x[1], r.x[2], r.x[3] = int32(w), int32(x0), int32(x1), int32(x2), int32(x3)
}
