package hopper

import (
	"math/bits"
	"slices"
)

// ridgeTable pairs the two facets on each new ridge. It is an open-addressed
// hash table that is emptied by changing a stamp.
type ridgeTable struct {
	cells         []ridgeCell
	stamp         uint32
	used, pending int
	// inconsistent says that rounding errors have put more than two facets on a ridge,
	// or one facet on both its sides.
	inconsistent bool
}

type ridgeCell struct {
	ridge uint64
	stamp uint32
	facet int32 // -1 once paired
	slot  int32 // where facet keeps its neighbour across the ridge
}

// reset empties the table, and makes room for n ridges.
func (t *ridgeTable) reset(n int) {
	t.stamp++
	if t.stamp == 0 || len(t.cells) < 4*n {
		t.cells, t.stamp = make([]ridgeCell, 1<<bits.Len(uint(4*n))), 1
	}
	t.used, t.pending, t.inconsistent = 0, 0, false
}

// closed reports whether every ridge has a facet on each side.
func (t *ridgeTable) closed() bool { return t.pending == 0 && !t.inconsistent }

func (t *ridgeTable) full() bool { return 2*t.used > len(t.cells) }

func (t *ridgeTable) cell(ridge uint64) *ridgeCell {
	const golden = 0x9e3779b97f4a7c15 // Fibonacci hashing
	for i := int(ridge * golden >> 40); ; i++ {
		if c := &t.cells[i&(len(t.cells)-1)]; c.stamp != t.stamp || c.ridge == ridge {
			return c
		}
	}
}

// pair returns the facet that waits at the ridge and its slot, or else -1 and leaves f waiting.
func (t *ridgeTable) pair(ridge uint64, f, slot int32) (other, otherSlot int32) {
	c := t.cell(ridge)
	if c.stamp != t.stamp || c.facet < 0 {
		t.inconsistent = t.inconsistent || c.stamp == t.stamp
		*c = ridgeCell{ridge, t.stamp, f, slot}
		t.used++
		t.pending++
		return -1, 0
	}
	other, c.facet = c.facet, -1
	t.pending--
	return other, c.slot
}

// waiting reports whether a facet waits at a ridge that is in the table.
func (t *ridgeTable) waiting(ridge uint64) bool { return t.cell(ridge).facet >= 0 }

// link joins the simplex f, across the ridge opposite each of the given vertices,
// to a large facet or to the simplex waiting there. Where there is neither, f
// waits, and link returns those vertices.
func (s *Shape) link(f int32, vertices uint64) (waiting uint64) {
	table, large, mask := &s.work.ridges, s.masks[:s.large], s.masks[f]
	slot := f * int32(s.dim)
	for rest := mask; rest != 0; rest, slot = rest&(rest-1), slot+1 {
		bit := rest & -rest
		if vertices&bit == 0 {
			continue
		}
		ridge := mask &^ bit
		if g := slices.IndexFunc(large, func(facet uint64) bool { return ridge&^facet == 0 }); g >= 0 {
			s.next[slot] = int32(g)
			continue
		}
		g, across := table.pair(ridge, f, slot)
		if g < 0 {
			waiting |= bit
			continue
		}
		if s.masks[g] == mask {
			table.inconsistent = true
		}
		s.next[slot], s.next[across] = g, f
	}
	return waiting
}

// assemble gives s the facets in w.masks and w.planes, and finds their
// neighbours. It reports false if they do not fit together as a sphere's do.
func (s *Shape) assemble() bool {
	d, w := s.dim, &s.work
	s.masks, s.planes = s.masks[:0], s.planes[:0]
	for _, simplices := range []bool{false, true} {
		s.large = len(s.masks)
		for f, mask := range w.masks {
			if (bits.OnesCount64(mask) == d) == simplices {
				s.masks = append(s.masks, mask)
				s.planes = append(s.planes, w.planes[f*(d+1):(f+1)*(d+1)]...)
			}
		}
	}
	if len(s.masks) <= d || len(s.masks) > MaxFacets || s.large > MaxNonSimplices {
		return false
	}
	s.next = extend(s.next[:0], len(s.masks)*d)
	w.ridges.reset((len(s.masks) - s.large) * d)
	for f := int32(s.large); int(f) < len(s.masks); f++ {
		s.link(f, s.masks[f])
	}
	return w.ridges.closed() && s.listAdjacent()
}

// listAdjacent finds the neighbours of the large facets. It reports false if they
// disagree with those of the simplices, which only rounding errors can cause.
func (s *Shape) listAdjacent() bool {
	d, adjacent := s.dim, s.adjacent[:0]
	s.adjacentAt = append(s.adjacentAt[:0], 0)
	for f, own := range s.masks[:s.large] {
		first := len(adjacent)
		for g, other := range s.masks[:s.large] {
			if g != f && s.isRidge(own&other) {
				adjacent = append(adjacent, int32(g))
			}
		}
		for i, other := range s.masks[s.large:] {
			if off := other &^ own; off&(off-1) == 0 {
				g := int32(s.large + i)
				if off == 0 || s.next[s.slot(g, off)] != int32(f) {
					return false
				}
				adjacent = append(adjacent, g)
			}
		}
		if len(adjacent)-first < d {
			return false
		}
		s.adjacentAt = append(s.adjacentAt, int32(len(adjacent)))
	}
	s.adjacent = adjacent
	return true
}

// isRidge reports whether the vertices that two facets share are a ridge, which
// is so if no third facet holds them. Up to three vertices are always affinely
// independent, so in low dimensions it is enough to count them.
func (s *Shape) isRidge(common uint64) bool {
	if bits.OnesCount64(common) < s.dim-1 {
		return false
	}
	holders := 0
	return s.dim <= 4 || !slices.ContainsFunc(s.masks, func(mask uint64) bool {
		if common&^mask == 0 {
			holders++
		}
		return holders > 2
	})
}
