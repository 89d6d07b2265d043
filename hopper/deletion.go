package hopper

import "math/bits"

// A Deletion is a polytope with one vertex taken out, and with it the vertex's orbit
// if the game has a symmetry. It is how a [Move] tries that vertex in other
// places while it keeps to the game's domain and symmetry. The zero Deletion is ready
// for Delete, which reuses its storage.
type Deletion struct {
	game  *Game
	orbit orbit
	// rest has the other vertices. It has their hull too if they are not flat,
	// which spans says.
	rest  Shape
	spans bool
	spare Shape
}

// Delete takes vertex v out of s. It reports false if s lacks the symmetry, or if
// floats cannot find the hull of the rest.
func (d *Deletion) Delete(t *Turn, s *Shape, v int) bool {
	d.game = t.game
	d.orbit = orbit{members: append(d.orbit.members[:0], member{vertex: v})}
	if g := t.game.Symmetry; g != nil {
		var symmetric bool
		d.orbit, symmetric = g.orbitOf(s.Points(), v)
		if !symmetric {
			return false
		}
	}
	left := s.present &^ d.orbit.mask()
	if len(d.orbit.members) == 1 {
		d.spans = d.rest.Remove(s, v)
	} else {
		d.rest.copyPoints(s)
		d.spans = d.rest.rebuild(left, false)
	}
	if d.spans {
		return true
	}
	d.rest.copyPoints(s)
	d.rest.present = left
	return bits.OnesCount64(d.rest.independent(left)) <= s.dim
}

// Reinsert moves p, in place, into the domain and onto any mirrors that the vertex
// was on. It then sets dst to the polytope with the vertex at p, and its orbit
// moved to match. Vertices keep their numbers. Reinsert reports false if any point
// would not be a vertex.
func (d *Deletion) Reinsert(dst *Shape, p []float64) bool {
	if !d.game.confine(p, d.orbit.stabiliser) {
		return false
	}
	orbit := d.orbit.members
	if d.spans && len(orbit) == 1 {
		return dst.Insert(&d.rest, orbit[0].vertex, p)
	}
	image := make([]float64, len(p))
	if !d.spans {
		dst.copyPoints(&d.rest)
		for _, m := range orbit {
			m.by.apply(image, p)
			dst.setVertex(m.vertex, image)
		}
		return dst.rebuild(dst.present, false)
	}
	// The two shapes take turns, in such an order that dst comes last.
	from, turns := &d.rest, [2]*Shape{dst, &d.spare}
	for i, m := range orbit {
		to := turns[(len(orbit)-1-i)%2]
		m.by.apply(image, p)
		if !to.Insert(from, m.vertex, image) {
			return false
		}
		from = to
	}
	return true
}

// mayResize reports whether the game and the goal let a flexible search go from
// one number of vertices to another.
func (t *Turn) mayResize(before, after *Shape) bool {
	switch g := t.game; {
	case after.NumVertices() > before.NumVertices():
		return after.NumVertices() <= t.ledger.maxVertices() && (g.Uptick == nil || g.Uptick(before, after))
	case after.NumVertices() < before.NumVertices():
		return g.Downtick == nil || g.Downtick(before, after)
	}
	return true
}
