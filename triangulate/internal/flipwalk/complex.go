package flipwalk

import (
	"math"
	"slices"
)

// simplex is one of the triangulation's. Ridge i is opposite vertex i.
type simplex struct {
	vertices pointSet
	// cell is the polytope that it lies in, and place its index in complex.live.
	cell, place int32
	volume      float64
	neighbours  [MaxRank]side
	// walls has the circuit across each ridge that is interior to the cell.
	walls [MaxRank]*circuit
}

// side is a ridge as one of its simplices sees it. On the boundary, simplex is nil.
type side struct {
	simplex *simplex
	ridge   int
}

type openRidge struct {
	points pointSet
	side
}

// complex is a triangulation that flips change in place.
type complex struct {
	circuits
	live, spare []*simplex
	// changed has every circuit whose number of walls has left or reached zero
	// since it was last emptied.
	changed []*circuit

	// The rest is working memory.
	sign    []int8
	star    []*simplex
	created []simplexSeed
	open    []openRidge
}

type simplexSeed struct {
	vertices pointSet
	cell     int32
	volume   float64
}

// reset makes the complex the given triangulation.
func (c *complex) reset(simplices, cells [][]int) {
	for len(c.live) > 0 {
		c.remove(c.live[0])
	}
	open := map[pointSet]side{}
	for _, points := range simplices {
		seed := simplexSeed{vertices: emptySet}
		for _, v := range points {
			seed.vertices = seed.vertices.with(uint16(v))
		}
		seed.cell = int32(slices.IndexFunc(cells, func(cell []int) bool { return holds(cell, points) }))
		seed.volume = math.Abs(c.det(seed.vertices).Float())
		s := c.create(seed)
		for i := range c.rank {
			ridge := s.vertices.omitting(i)
			if other, ok := open[ridge]; ok {
				c.glue(side{s, i}, other)
			} else {
				open[ridge] = side{s, i}
			}
		}
	}
}

func holds(cell, points []int) bool {
	for _, v := range points {
		if _, found := slices.BinarySearch(cell, v); !found {
			return false
		}
	}
	return true
}

func (c *complex) create(seed simplexSeed) *simplex {
	var s *simplex
	if last := len(c.spare) - 1; last >= 0 {
		s, c.spare = c.spare[last], c.spare[:last]
	} else {
		s = new(simplex)
	}
	s.vertices, s.cell, s.volume, s.place = seed.vertices, seed.cell, seed.volume, int32(len(c.live))
	c.live = append(c.live, s)
	return s
}

func (c *complex) glue(a, b side) {
	a.simplex.neighbours[a.ridge], b.simplex.neighbours[b.ridge] = b, a
	if a.simplex.cell != b.simplex.cell {
		return
	}
	z := c.across(a.simplex.vertices, b.simplex.vertices[b.ridge])
	a.simplex.walls[a.ridge], b.simplex.walls[b.ridge] = z, z
	z.walls++
	if z.walls == 1 {
		c.changed = append(c.changed, z)
	}
}

// remove parts a simplex from its neighbours and drops it.
func (c *complex) remove(s *simplex) {
	for i, other := range s.neighbours[:c.rank] {
		if other.simplex == nil {
			continue
		}
		other.simplex.neighbours[other.ridge], other.simplex.walls[other.ridge] = side{}, nil
		if z := s.walls[i]; z != nil {
			z.walls--
			if z.walls == 0 {
				c.changed = append(c.changed, z)
			}
		}
		s.neighbours[i], s.walls[i] = side{}, nil
	}
	last := c.live[len(c.live)-1]
	c.live[s.place], last.place = last, s.place
	c.live, c.spare = c.live[:len(c.live)-1], append(c.spare, s)
}

// mark records the signs of a circuit's points, or with a factor of 0 erases them.
func (c *complex) mark(z *circuit, factor int8) {
	for i, v := range z.points[:z.size] {
		c.sign[v] = factor
		if z.coef[i] < 0 {
			c.sign[v] = -factor
		}
	}
}

// findStar leaves in c.star the simplices around the negative points of a circuit,
// given one of them, and reports whether they can be flipped. They can if each
// lacks just one point of the circuit.
func (c *complex) findStar(z *circuit, first *simplex) bool {
	c.mark(z, 1)
	defer c.mark(z, 0)
	c.star = append(c.star[:0], first)
	for next := 0; next < len(c.star); next++ {
		s, shared := c.star[next], uint8(0)
		for i, v := range s.vertices[:c.rank] {
			if c.sign[v] != 0 {
				shared++
			}
			other := s.neighbours[i].simplex
			if c.sign[v] >= 0 && other != nil && !slices.Contains(c.star, other) {
				c.star = append(c.star, other)
			}
		}
		if shared != z.size-1 {
			return false
		}
	}
	return true
}

// multiple returns how many times the circuit its flip adds to the GKZ vector.
// The simplices of its star have the volumes of its positive coefficients, times
// one factor for each simplex of their link.
func (c *complex) multiple(z *circuit) float64 {
	volume, positive := 0.0, 0.0
	for _, s := range c.star {
		volume += s.volume
	}
	for _, a := range z.coef[:z.size] {
		positive += max(a, 0)
	}
	return volume / positive
}

// flip replaces the star of a circuit by that of its opposite, which it leaves in c.star.
func (c *complex) flip(z *circuit) {
	c.mark(z, 1)
	defer c.mark(z, 0)
	// The simplices without one chosen positive point have each simplex of the link once.
	chosen := slices.IndexFunc(z.coef[:], func(a float64) bool { return a > 0 })
	c.created, c.open = c.created[:0], c.open[:0]
	for _, s := range c.star {
		for i, v := range s.vertices[:c.rank] {
			if other := s.neighbours[i]; c.sign[v] < 0 && other.simplex != nil {
				c.open = append(c.open, openRidge{s.vertices.omitting(i), other})
			}
		}
		if slices.Contains(s.vertices[:c.rank], z.points[chosen]) {
			continue
		}
		all := s.vertices.with(z.points[chosen])
		for i, v := range all[:c.rank+1] {
			if c.sign[v] < 0 {
				volume := -z.coefficient(v) * s.volume / z.coef[chosen]
				c.created = append(c.created, simplexSeed{all.omitting(i), s.cell, volume})
			}
		}
	}
	for _, s := range c.star {
		c.remove(s)
	}
	c.star = c.star[:0]
	for _, seed := range c.created {
		s := c.create(seed)
		c.star = append(c.star, s)
		for i := range c.rank {
			c.attach(openRidge{s.vertices.omitting(i), side{s, i}})
		}
	}
}

// attach glues a ridge to its other side if that is open, and else leaves it open.
func (c *complex) attach(r openRidge) {
	for i := range c.open {
		if c.open[i].points == r.points {
			c.glue(r.side, c.open[i].side)
			last := len(c.open) - 1
			c.open[i], c.open = c.open[last], c.open[:last]
			return
		}
	}
	c.open = append(c.open, r)
}
