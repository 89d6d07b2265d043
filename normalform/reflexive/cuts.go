package reflexive

import "slices"

// leastCuts chooses the lattice points worth adding to a reflexive polytope P.
//
// A point q cuts off the lattice points x of the dual that have q.x < -1. If it
// cuts off all that another point does, and more, then any reflexive polytope
// around P and q holds the other point too, and is reached through it. So only
// the least cuts matter. A point of 2P cuts off exactly one face of the dual.
//
// Sets of the dual's vertices, which are P's facets, are bit masks.
type leastCuts struct {
	polytope *polytope
	// least holds the least faces that points of 2P cut off: first those that
	// are more than a vertex, which are also in wide. The rest make up single.
	least, wide []uint64
	single      uint64
	// near holds the points of 2P that cut off a least face, and far the points
	// past 2P that cut off none whole.
	near, far []exteriorPoint

	height   int32
	boundary []boundaryPoint
	chosen   [4]*vec
}

// boundaryPoint is a point of P, with the dual's vertices that pair with it to -1 and
// to more than 0.
type boundaryPoint struct {
	at           vec
	on, positive uint64
}

// findNear builds b and fills in all but far.
func (s *leastCuts) findNear(b *polytope) bool {
	s.polytope = b
	if !b.build(2) {
		return false
	}
	outside := b.scanner.outside
	s.single, s.least, s.near = 0, s.least[:0], s.near[:0]
	for i := range outside {
		if face := outside[i].beyond; face&(face-1) == 0 {
			s.single, s.near = s.single|face, append(s.near, outside[i])
		}
	}
	for i := range outside {
		if face := outside[i].beyond; face&s.single == 0 && !containsAny(face, s.least) {
			s.least = append(slices.DeleteFunc(s.least, func(f uint64) bool { return face&^f == 0 }), face)
		}
	}
	for i := range outside {
		if face := outside[i].beyond; face&s.single == 0 && slices.Contains(s.least, face) {
			s.near = append(s.near, outside[i])
		}
	}
	numWide := len(s.least)
	for rest := s.single; rest != 0; rest &= rest - 1 {
		s.least = append(s.least, rest&-rest)
	}
	s.wide = s.least[:numWide]
	return true
}

func containsAny(set uint64, subsets []uint64) bool {
	for _, s := range subsets {
		if s&^set == 0 {
			return true
		}
	}
	return false
}

// covers reports whether the vertices include a whole least face.
func (s *leastCuts) covers(vertices uint64) bool {
	return vertices&s.single != 0 || containsAny(vertices, s.wide)
}

// findFar fills far, after findNear, with the points up to height*P.
//
// Such a point lies in the cone over a facet F that is not in single, so 2F has
// no interior lattice point. Polytopes like that have unimodular triangulations,
// so the point is a positive integer combination of at most dim points of F. Of
// two points it would cut off all that their sum does, which leaves three or four.
func (s *leastCuts) findFar(height int32) {
	b := s.polytope
	s.height, s.far, s.boundary = height, s.far[:0], s.boundary[:0]
	for i := range b.points {
		on, positive := b.scanner.signs(&b.points[i])
		if on&^s.single != 0 {
			s.boundary = append(s.boundary, boundaryPoint{b.points[i], on, positive})
		}
	}
	s.choose(s.boundary, 0, ^uint64(0), 0, 0, 0)
}

// choose extends the n chosen points by one more on a common facet. The masks
// hold the facets through all, some and at least two of those chosen, and the
// dual's vertices that are positive on one.
func (s *leastCuts) choose(boundary []boundaryPoint, n int, all, some, two, positive uint64) {
	for i := range boundary {
		c := &boundary[i]
		if all&c.on&^s.single == 0 {
			continue
		}
		s.chosen[n] = &c.at
		two, positive := two|some&c.on, positive|c.positive
		if n >= 2 && !s.covers(two&^positive) { // else any weights cut that off
			s.weigh(vec{}, s.chosen[:n+1], s.height)
		}
		if n+1 < min(s.polytope.dim, int(s.height)) {
			s.choose(boundary[i+1:], n+1, all&c.on, some|c.on, two, positive)
		}
	}
}

// weigh adds to at each positive combination of points of at most the given weight.
func (s *leastCuts) weigh(at vec, points []*vec, weight int32) {
	for p := points[0]; weight >= int32(len(points)); {
		at, weight = at.Add(p), weight-1
		if len(points) > 1 {
			s.weigh(at, points[1:], weight)
			continue
		}
		found := exteriorPoint{at, s.polytope.scanner.beyond(&at, s.single)}
		if !s.covers(found.beyond) && !slices.Contains(s.far, found) {
			s.far = append(s.far, found)
		}
	}
}
