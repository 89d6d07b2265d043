package hopper

import "math/bits"

// A Hole is a polytope with one vertex taken out, and with it the vertex's orbit
// if the game has a symmetry. It is how a [Move] tries that vertex in other
// places while it keeps to the game's domain and symmetry. The zero Hole is ready
// for Open, which reuses its storage.
type Hole struct {
	game  *Game
	orbit orbit
	// rest has the other vertices. It has their hull too if they are not flat,
	// which solid says.
	rest  Shape
	solid bool
	spare Shape
}

// Open takes vertex v out of s. It reports false if s lacks the symmetry, or if
// floats cannot find the hull of the rest.
func (h *Hole) Open(t *Turn, s *Shape, v int) bool {
	h.game = t.game
	h.orbit = orbit{members: append(h.orbit.members[:0], member{vertex: v})}
	if g := t.game.Symmetry; g != nil {
		var symmetric bool
		h.orbit, symmetric = g.orbitOf(s.Points(), v)
		if !symmetric {
			return false
		}
	}
	left := s.present &^ h.orbit.mask()
	if len(h.orbit.members) == 1 {
		h.solid = h.rest.Remove(s, v)
	} else {
		h.rest.copyPoints(s)
		h.solid = h.rest.rebuild(left, false)
	}
	if h.solid {
		return true
	}
	h.rest.copyPoints(s)
	h.rest.present = left
	return bits.OnesCount64(h.rest.independent(left)) <= s.dim
}

// Fill moves p, in place, into the domain and onto any mirrors that the vertex
// was on. It then sets dst to the polytope with the vertex at p, and its orbit
// moved to match. Vertices keep their numbers. Fill reports false if any point
// would not be a vertex.
func (h *Hole) Fill(dst *Shape, p []float64) bool {
	if !h.game.confine(p, h.orbit.stabiliser) {
		return false
	}
	orbit := h.orbit.members
	if h.solid && len(orbit) == 1 {
		return dst.Insert(&h.rest, orbit[0].vertex, p)
	}
	image := make([]float64, len(p))
	if !h.solid {
		dst.copyPoints(&h.rest)
		for _, m := range orbit {
			m.by.apply(image, p)
			dst.setVertex(m.vertex, image)
		}
		return dst.rebuild(dst.present, false)
	}
	// The two shapes take turns, in such an order that dst comes last.
	from, turns := &h.rest, [2]*Shape{dst, &h.spare}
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
		return after.NumVertices() <= t.ledger.room() && (g.Uptick == nil || g.Uptick(before, after))
	case after.NumVertices() < before.NumVertices():
		return g.Downtick == nil || g.Downtick(before, after)
	}
	return true
}
