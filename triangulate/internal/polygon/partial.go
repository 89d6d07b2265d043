package polygon

import "slices"

// Partial is a set of unimodular triangles that do not overlap. Every such set
// extends to a fine triangulation, so a search over them meets no dead end. It is
// immutable.
type Partial struct {
	polygon *Polygon
	// open has the edges with an uncovered left side, the next to be covered first.
	open []openEdge
}

// openEdge has the apex of the triangle on its right, or -1 on the boundary.
type openEdge struct{ from, to, apex int }

// Empty returns the partial triangulation with no triangle.
func (p *Polygon) Empty() Partial {
	cycle := p.boundary()
	open := make([]openEdge, len(cycle))
	for i, v := range cycle {
		open[i] = openEdge{v, cycle[(i+1)%len(cycle)], -1}
	}
	return Partial{p, open}
}

// AppendNext appends the triangles that can cover the next open edge, which is the
// first two corners of each. There are none once the polygon is covered.
func (f Partial) AppendNext(list []Triangle) []Triangle {
	if len(f.open) == 0 {
		return list
	}
	e, points := f.open[0], f.polygon.points
	a, b := points[e.from], points[e.to]
	for v, c := range points {
		if turn(a, b, c) == 1 && !f.crosses(a, c) && !f.crosses(b, c) {
			list = append(list, Triangle{e.from, e.to, v})
		}
	}
	return list
}

func (f Partial) crosses(a, b point) bool {
	opposite := func(s, t int64) bool { return s < 0 && t > 0 || s > 0 && t < 0 }
	for _, e := range f.open {
		c, d := f.polygon.points[e.from], f.polygon.points[e.to]
		if e.apex >= 0 && opposite(turn(a, b, c), turn(a, b, d)) && opposite(turn(c, d, a), turn(c, d, b)) {
			return true
		}
	}
	return false
}

// With adds one of the next triangles, and appends the walls that it completes.
func (f Partial) With(t Triangle, walls []Wall) (Partial, []Wall) {
	open := append(make([]openEdge, 0, len(f.open)+2), f.open...)
	for i, from := range t {
		to, apex := t[(i+1)%3], t[(i+2)%3]
		k := slices.IndexFunc(open, func(e openEdge) bool { return e.from == from && e.to == to })
		if k < 0 {
			open = append(open, openEdge{to, from, apex})
			continue
		}
		if open[k].apex >= 0 {
			walls = append(walls, Wall{from, to, apex, open[k].apex})
		}
		open = slices.Delete(open, k, k+1)
	}
	// Covering the lowest edge next keeps the front short, so that walls, and with
	// them contradictions, come early.
	height := func(e openEdge) int64 { return f.polygon.points[e.from].y + f.polygon.points[e.to].y }
	for k := range open {
		if height(open[k]) < height(open[0]) {
			open[0], open[k] = open[k], open[0]
		}
	}
	return Partial{f.polygon, open}, walls
}

// First returns one triangulation with its walls, and whether it is the only one.
func (p *Polygon) First() (triangles []Triangle, walls []Wall, only bool) {
	only = true
	var next []Triangle
	for f := p.Empty(); len(f.open) > 0; {
		next = f.AppendNext(next[:0])
		only = only && len(next) == 1
		triangles = append(triangles, next[0])
		f, walls = f.With(next[0], walls)
	}
	return triangles, walls, only
}
