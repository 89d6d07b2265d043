package hopper

import (
	"math"
	"math/bits"
)

// Insert sets s to the hull of src and the point p, which becomes vertex v: one
// that Remove left out of src, or else the next. It reports false if any point
// would not be a vertex, and in the other cases in which [Shape.Build] does.
// s must not be src.
//
// Only the facets that p sees are replaced, each new one by a combination of
// the two planes that meet at a ridge of the horizon.
func (s *Shape) Insert(src *Shape, v int, p []float64) bool {
	if v < 0 || v >= MaxVertices || src.Has(v) || len(p) != src.dim {
		return false
	}
	kept, generic := s.work.findVisible(src, p, src.tolerance)
	return kept == src.present && len(s.work.removed) > 0 && s.cone(src, v, p, kept, generic)
}

// findVisible finds the facets that p sees, and its height over each facet, which is 0
// if it counts as on the plane. It returns the vertices of the facets that p is
// strictly beneath: by Grünbaum's theorem, exactly those stay vertices. generic
// says that p sees only simplices, and lies on the plane of none.
//
// A plane within the margin of p is computed again before it is trusted. If the
// side of p is then still in doubt, findVisible returns no vertices.
func (w *workspace) findVisible(src *Shape, p []float64, margin float64) (kept uint64, generic bool) {
	w.slack = extend(w.slack[:0], len(src.masks))
	heights(w.slack, src.planes, p)
	removed, masks := extend(w.removed[:0], len(src.masks)), src.masks[:len(w.slack)]
	seen := 0
	generic = true
	for f, slack := range w.slack {
		if !(math.Abs(slack) > margin) {
			distance := w.distance(src, f, p)
			if distance <= incident*src.tolerance {
				w.slack[f] = 0
				generic = generic && f < src.large
				continue
			}
			if !(min(distance, math.Abs(slack)) > src.tolerance) {
				return 0, false
			}
		}
		// The sign is unpredictable, so it is used as a number and not in a branch.
		visible := math.Float64bits(slack) >> 63 // 1 or 0
		unlessVisible := visible - 1             // no bits or all
		removed[seen] = int32(f)
		seen += int(visible)
		kept |= masks[f] & unlessVisible
	}
	w.removed = removed[:seen]
	return kept, generic && (seen == 0 || int(removed[0]) >= src.large)
}

// distance returns how far p is from the plane of facet f, as accurately as it can.
func (w *workspace) distance(src *Shape, f int, p []float64) float64 {
	var buffer [MaxDim + 1]float64
	if plane := buffer[:src.dim+1]; f >= src.large && w.refit(src, f, plane) {
		return math.Abs(height(plane, p))
	}
	return math.Abs(w.slack[f])
}

// refit sets plane to that of facet f, computed anew from its vertices. It
// reports false unless f is a simplex.
func (w *workspace) refit(src *Shape, f int, plane []float64) bool {
	mask := src.masks[f]
	if bits.OnesCount64(mask) != src.dim || !w.planeThrough(src, plane, mask, 0) {
		return false
	}
	if dot(plane[:src.dim], src.Plane(f)) < 0 {
		scale(plane, -1)
	}
	return true
}

// cone joins p to the horizon that findVisible has found, and keeps only the given vertices.
func (s *Shape) cone(src *Shape, v int, p []float64, kept uint64, generic bool) bool {
	if generic && kept == src.present {
		return s.coneSimplices(src, v, p)
	}
	d, w, bit := src.dim, &s.work, uint64(1)<<v
	s.copyPoints(src)
	s.present = kept
	s.setVertex(v, p)
	w.masks, w.planes = w.masks[:0], w.planes[:0]
	var buffer [MaxDim + 1]float64
	plane := buffer[:d+1]
	for f, slack := range w.slack {
		switch {
		case slack > 0:
			w.addFacet(src.masks[f], src.Plane(f))
		case slack == 0:
			if !w.refit(src, f, plane) {
				copy(plane, src.Plane(f))
			}
			w.addFacet(src.masks[f]&kept|bit, plane)
		default:
			for _, g := range src.Neighbours(f) {
				if w.slack[g] > 0 {
					combine(plane, w.slack[g], src.Plane(f), -slack, src.Plane(int(g)))
					w.addFacet(src.masks[f]&src.masks[g]|bit, plane)
				}
			}
		}
	}
	return s.assemble()
}

func (w *workspace) addFacet(mask uint64, plane []float64) {
	w.masks, w.planes = append(w.masks, mask), append(w.planes, plane...)
}

// coneSimplices is cone when only simplices go and come. The other facets keep
// their places, so the cost is that of the horizon.
func (s *Shape) coneSimplices(src *Shape, v int, p []float64) bool {
	w, bit := &s.work, uint64(1)<<v
	s.Copy(src)
	s.setVertex(v, p)
	for f, slack := range w.slack[:s.large] {
		if slack == 0 {
			s.masks[f] |= bit
		}
	}
	w.added = w.added[:0]
	for _, f := range w.removed {
		rest := src.masks[f]
		for _, g := range src.opposite(int(f)) {
			ridge := src.masks[f] &^ (rest & -rest)
			rest &= rest - 1
			if w.slack[g] <= 0 {
				continue
			}
			made := s.place(ridge | bit)
			combine(s.Plane(int(made)), w.slack[g], src.Plane(int(f)), -w.slack[f], src.Plane(int(g)))
			s.next[s.slot(made, bit)] = g
			if int(g) >= s.large {
				s.next[s.slot(g, s.masks[g]&^ridge)] = made
			}
		}
	}
	w.ridges.reset(len(w.added) * s.dim)
	for _, f := range w.added {
		s.link(f, ^bit)
	}
	if !w.ridges.closed() || len(s.masks) > MaxFacets {
		return false
	}
	s.compact()
	return s.large == 0 || s.listAdjacent()
}

// heights sets dst[i] to the value at p of the i-th of the planes.
func heights(dst, planes, p []float64) {
	if len(p) == 5 { // the dimension of the open problems, unrolled
		x0, x1, x2, x3, x4 := p[0], p[1], p[2], p[3], p[4]
		for i := range dst {
			a := (*[6]float64)(planes[6*i:])
			dst[i] = (a[0]*x0 + a[1]*x1) + (a[2]*x2 + a[3]*x3) + (a[4]*x4 + a[5])
		}
		return
	}
	for i := range dst {
		dst[i] = height(planes[i*(len(p)+1):], p)
	}
}
