package hopper

import (
	"math"
	"math/bits"
	"slices"
)

// An openRidge lacks the facet on one side.
type openRidge struct {
	ridge uint64
	facet int32 // the facet on the other side
	was   int32 // the removed facet that stood there, or -1
}

// Remove sets s to the hull of src without vertex v. The other vertices keep
// their numbers, so that Insert can put v back elsewhere; one Remove serves any
// number of such trials. It reports false if what is left is flat, or past the
// limits. s must not be src.
//
// If simplices fill the cavity, only they are made, by gift wrapping over the
// neighbours of v. Otherwise the hull is built anew.
func (s *Shape) Remove(src *Shape, v int) bool {
	if v < 0 || !src.Has(v) || src.NumVertices() <= src.dim+1 {
		return false
	}
	if src.survivesLossOf(v) && s.fillCavity(src, v) {
		return true
	}
	s.copyPoints(src)
	return s.rebuild(src.present&^(1<<v), false)
}

// survivesLossOf reports whether the large facets are sure to stay facets without
// vertex v. If no two of them meet, their ridges are simplices, and so it is
// enough that dim vertices are left on each.
func (s *Shape) survivesLossOf(v int) bool {
	var seen uint64
	for _, mask := range s.masks[:s.large] {
		if seen&mask != 0 || bits.OnesCount64(mask&^(1<<v)) < s.dim {
			return false
		}
		seen |= mask
	}
	return true
}

// fillCavity is Remove for a cavity that simplices fill.
func (s *Shape) fillCavity(src *Shape, v int) bool {
	d, w, bit := src.dim, &s.work, uint64(1)<<v
	s.Copy(src)
	s.present &^= bit
	for f := range s.large {
		s.masks[f] &^= bit
	}
	w.removed, w.added, w.open = w.removed[:0], w.added[:0], w.open[:0]
	var around uint64
	for f := int32(src.large); int(f) < len(src.masks); f++ {
		if mask := src.masks[f]; mask&bit != 0 {
			w.removed = append(w.removed, f)
			w.open = append(w.open, openRidge{mask &^ bit, src.next[src.slot(f, bit)], f})
			around |= mask &^ bit
		}
	}
	for room := 2 * d * len(w.removed); room < 2*d*MaxFacets; room *= 4 {
		if s.wrap(src, bit, around, room) {
			s.compact()
			return s.listAdjacent()
		}
		if !w.ridges.full() {
			break
		}
		// The cavity has far more facets than its boundary: start again with a larger table.
		w.added, w.open = w.added[:0], w.open[:len(w.removed)]
		s.masks, s.next, s.planes = s.masks[:len(src.masks)], s.next[:len(src.next)], s.planes[:len(src.planes)]
	}
	return false
}

// wrap fills the cavity that the vertex bit left.
func (s *Shape) wrap(src *Shape, bit, around uint64, room int) bool {
	w := &s.work
	w.ridges.reset(room)
	for _, o := range w.open {
		if int(o.facet) < s.large {
			continue
		}
		if other, _ := w.ridges.pair(o.ridge, o.facet, s.slot(o.facet, s.masks[o.facet]&^o.ridge)); other >= 0 {
			return false
		}
	}
	var buffer, turned [MaxDim + 1]float64
	for i := 0; i < len(w.open); i++ {
		o := w.open[i]
		// A ridge of a large facet is not in the table. It is closed once a new facet holds it.
		onLarge := int(o.facet) < s.large
		holdsRidge := func(f int32) bool { return o.ridge&^s.masks[f] == 0 }
		if onLarge && slices.ContainsFunc(w.added, holdsRidge) || !onLarge && !w.ridges.waiting(o.ridge) {
			continue
		}
		// g and h span the planes through the ridge; h also holds the removed vertex.
		g, h := s.Plane(int(o.facet)), buffer[:s.dim+1]
		if o.was >= 0 {
			h = src.Plane(int(o.was))
		} else if !w.planeThrough(s, h, o.ridge|bit, s.masks[o.facet]&^o.ridge) {
			return false
		}
		apex, slope, ok := s.rotate(g, h, around&^s.masks[o.facet])
		if !ok || w.ridges.full() || w.ridges.inconsistent {
			return false
		}
		combine(turned[:s.dim+1], 1, h, -slope, g)
		made := s.place(o.ridge | apex)
		copy(s.Plane(int(made)), turned[:])
		for v := range members(s.link(made, s.masks[made])) {
			w.open = append(w.open, openRidge{s.masks[made] &^ (1 << v), made, -1})
		}
	}
	return w.ridges.closed()
}

// rotate returns the first of the candidates that the plane h - slope*g meets as
// the slope grows, unless two are met at once.
func (s *Shape) rotate(g, h []float64, candidates uint64) (apex uint64, slope float64, ok bool) {
	slope, second := math.Inf(1), math.Inf(1)
	for ; candidates != 0; candidates &= candidates - 1 {
		p := s.Vertex(bits.TrailingZeros64(candidates))
		x, y := g[len(p)], h[len(p)]
		for i, c := range p {
			x += g[i] * c
			y += h[i] * c
		}
		if !(x > 0) {
			return 0, 0, false
		}
		if ratio := y / x; ratio < slope {
			apex, slope, second = candidates&-candidates, ratio, slope
		} else if ratio < second {
			second = ratio
		}
	}
	return apex, slope, apex != 0 && second-slope > flat
}
