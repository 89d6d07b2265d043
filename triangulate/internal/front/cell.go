package front

import (
	"slices"

	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/triangulate/internal/listindex"
)

// cellBuilder holds what is needed only while a cell is added to a table. Vectors are
// named by their positions in the cell.
type cellBuilder struct {
	*tableBuilder
	cell
	*chirotope
	names  listindex.Index // of the ridges
	ridges []ridge
	// halves has for each facet of each simplex twice its ridge, plus its half-space.
	halves []int32
}

// ridge is a facet of some simplices of a cell.
type ridge struct {
	inner bool
	// simplices counts those in each of its half-spaces.
	simplices [2]int
	crossing  bitset.Set
}

// The bytes for each vector of a simplex, and for a ridge, in lists that grow.
const bytesPerCorner, bytesPerRidge = 48, 512

func (b *tableBuilder) addCell(members []int) (err error) {
	bases := exact.Binomial(exact.New(int64(len(members))), b.rank).Float()
	b.passing = 0
	if err := b.hold(int(min(bases, 1<<30)), int(min(bases/8, 1<<30))); err != nil {
		return err
	}
	c := cellBuilder{tableBuilder: b, cell: cell{members: members, firstSimplex: b.NumSimplices()}}
	if c.chirotope, err = newChirotope(b.vectors.Pick(members), b.poll); err != nil {
		return err
	}
	c.chi = c.chirotope
	for _, step := range []func() error{c.findSimplices, c.findCrossings, c.numberSides} {
		if err := step(); err != nil {
			return err
		}
	}
	b.cells = append(b.cells, c.cell)
	return nil
}

func (c *cellBuilder) findSimplices() error {
	excluded, err := c.nonEmpty()
	if err != nil {
		return err
	}
	c.reserve(excluded)
	at := -1
	for s := range bitset.Subsets(c.n, c.rank) {
		at++
		if c.signs[at] == 0 || excluded.Has(at) {
			continue
		}
		ridges := len(c.ridges)
		c.addSimplex(s, c.signs[at])
		if len(c.ridges) > 2*maxRidges || int64(len(c.ridges))*int64(c.NumSimplices()-c.firstSimplex) > maxTableBits {
			return errTooLarge
		}
		if err := c.hold(c.rank*bytesPerCorner+(len(c.ridges)-ridges)*bytesPerRidge, 0); err != nil {
			return err
		}
		if err := c.poll(); err != nil {
			return err
		}
	}
	c.endSimplex = c.NumSimplices()
	return nil
}

// nonEmpty returns the places in the chirotope of the simplices that a fine
// triangulation cannot use.
func (c *cellBuilder) nonEmpty() (bitset.Set, error) {
	excluded, signs := bitset.New(len(c.signs)), make([]int8, c.rank+1)
	if !c.fine {
		return excluded, nil
	}
	for s := range bitset.Subsets(c.n, c.rank+1) {
		if err := c.poll(); err != nil {
			return nil, err
		}
		if positive, negative := c.circuit(s, signs); positive == 1 {
			excluded.Add(c.without(s, slices.Index(signs, 1)))
		} else if negative == 1 {
			excluded.Add(c.without(s, slices.Index(signs, -1)))
		}
	}
	return excluded, nil
}

// reserve makes room for the simplices of a small cell at once.
func (c *cellBuilder) reserve(excluded bitset.Set) {
	n := min(len(c.signs)-excluded.Len(), 1<<12)
	c.vertices, c.positions = slices.Grow(c.vertices, n*c.rank), slices.Grow(c.positions, n*c.rank)
	c.volumes, c.sidesOf = slices.Grow(c.volumes, n), slices.Grow(c.sidesOf, n)
	c.halves, c.ridges = make([]int32, 0, n*c.rank), make([]ridge, 0, n)
}

func (c *cellBuilder) addSimplex(s []int, sign int8) {
	c.volumes = append(c.volumes, c.det(s).Abs())
	for _, v := range s {
		c.vertices, c.positions = append(c.vertices, c.members[v]), append(c.positions, uint16(v))
	}
	own := c.positions[len(c.positions)-len(s):]
	var room [8]uint16
	name := append(room[:0], own[1:]...)
	for i := range s {
		if i > 0 {
			name[i-1] = own[i-1]
		}
		r, isNew := c.names.Add(name)
		if isNew {
			c.ridges = append(c.ridges, ridge{inner: c.hasPointBeyond(s, i)})
		}
		half := (int(sign+1)>>1 ^ i) & 1
		c.ridges[r].simplices[half]++
		c.halves = append(c.halves, int32(2*r+half))
	}
}

// numberSides keeps the ridges that are inside the cell or on a wall, and orders their
// sides lexicographically.
func (c *cellBuilder) numberSides() error {
	var order []int
	meet := bitset.New(len(c.problem.Cells))
	c.isolated = true
	for r, ridge := range c.ridges {
		if ridge.inner {
			order = append(order, r)
		} else if ridge.crossing.Len() > 0 {
			if beyond := c.neighbour(meet, c.names.List(r)); beyond >= 0 {
				order, c.isolated = append(order, r), c.isolated && beyond > len(c.cells)
			}
		}
	}
	if len(c.sides)+2*len(order) >= 2*maxRidges {
		return errTooLarge
	}
	slices.SortFunc(order, func(r, q int) int { return slices.Compare(c.names.List(r), c.names.List(q)) })

	c.firstSide, c.sides = uint16(len(c.sides)), slices.Grow(c.sides, 2*len(order)+1)
	blank := side{cell: uint16(len(c.cells)), firstWord: int32(c.firstSimplex / 64)}
	if c.isolated {
		blank.opposite, blank.crossing = c.firstSide, make(bitset.Set, c.cellWords())
		c.sides = append(c.sides, blank)
	}
	number, room := slices.Repeat([]int{-1}, 2*len(c.ridges)), make([]int32, len(c.halves))
	for _, r := range order {
		blank.crossing = c.ridges[r].crossing
		for half, n := range c.ridges[r].simplices {
			if n > 0 || c.ridges[r].inner {
				blank.candidates, room = room[:0:n], room[n:]
				number[2*r+half], c.sides = len(c.sides), append(c.sides, blank)
			}
		}
		last := uint16(len(c.sides) - 1)
		opposite := last - 1
		if !c.ridges[r].inner {
			opposite = c.wallSide(c.names.List(r), last)
		}
		c.sides[last].opposite, c.sides[opposite].opposite = opposite, last
	}
	c.endSide = uint16(len(c.sides))
	c.assignSides(number)
	return nil
}

// assignSides joins the simplices to their sides, given the number of each half-space.
func (c *cellBuilder) assignSides(number []int) {
	join := func(s int32, side int) {
		c.sidesOf[s] = append(c.sidesOf[s], uint16(side))
		c.sides[side].candidates = append(c.sides[side].candidates, s)
	}
	room := make([]uint16, len(c.halves))
	for at, half := range c.halves {
		if at%c.rank == 0 {
			c.sidesOf = append(c.sidesOf, room[at:at:at+c.rank])
		}
		if number[half] >= 0 {
			join(int32(len(c.sidesOf)-1), number[half])
		}
	}
	basis := make([]int, c.rank)
	for s := c.firstSimplex; c.isolated && s < c.endSimplex; s++ {
		for i := range basis {
			basis[i] = int(c.positions[s*c.rank+i])
		}
		if c.holdsGenericPoint(basis) {
			join(int32(s), int(c.firstSide))
		}
	}
}

// neighbour returns the cell beyond a ridge on this cell's boundary, or -1.
func (c *cellBuilder) neighbour(meet bitset.Set, ridge []uint16) int {
	copy(meet, c.cellsAt[c.members[ridge[0]]])
	for _, v := range ridge[1:] {
		meet.Intersect(meet, c.cellsAt[c.members[v]])
	}
	for other := range meet.All() {
		if other != len(c.cells) {
			return other
		}
	}
	return -1
}

// wallSide returns the side that the first cell at a wall has given to one of its ridges.
func (c *cellBuilder) wallSide(ridge []uint16, own uint16) uint16 {
	var room [8]uint16
	name := room[:0]
	for _, v := range ridge {
		name = append(name, uint16(c.members[v]))
	}
	i, isNew := c.walls.Add(name)
	if isNew {
		c.wallSides = append(c.wallSides, own)
	}
	return c.wallSides[i]
}

// cellWords is the number of words that the cell's simplices touch in a set.
func (c *cellBuilder) cellWords() int { return bitset.Words(c.endSimplex) - c.firstSimplex/64 }
