package front

import (
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/lp"
	"github.com/facetwork/facetwork/triangulate/internal/listindex"
)

// Relation returns the condition on heights that vector v be lifted above the
// hyperplane through a lifted simplex: the primitive linear relation among
// them that is positive on v. Its indices increase.
func Relation(vectors exact.Matrix, simplex []int, v int) *lp.Row {
	members := append(append(make([]int, 0, len(simplex)+1), simplex...), v)
	slices.Sort(members)
	coef, minor := make(exact.Vector, len(members)), vectors.Pick(members[1:])
	for i := range members {
		if i > 0 {
			minor[i-1] = vectors[members[i-1]]
		}
		if coef[i] = minor.Det(); i%2 == 1 {
			coef[i] = coef[i].Neg()
		}
	}
	if coef[slices.Index(members, v)].Sign() < 0 {
		coef.Negate()
	}
	coef.MakePrimitive()
	n := 0
	for i, c := range coef {
		if !c.IsZero() {
			members[n], coef[n], n = members[i], c, n+1
		}
	}
	return lp.NewRow(members[:n], coef[:n])
}

// Inside reports whether the relation of a simplex and v shows v in the simplex.
func Inside(relation *lp.Row, v int) bool {
	for i, c := range relation.Coef {
		if c.Sign() > 0 && relation.Index[i] != v {
			return false
		}
	}
	return true
}

// conditions turns placed simplices into rows on the heights. It remembers the
// rows that it has made, one for each circuit, and is not for concurrent use.
//
// A ridge between two cells needs no row. The function that is 1 on the facets of the
// polytope is linear on each cell and strictly convex between them, so adding enough
// of it to the heights satisfies all such rows and changes no other.
type conditions struct {
	*Table
	// owner is the simplex that was last placed on each side, and place the index that
	// each simplex last had among the placed ones.
	owner, place []int32
	covered      [][]*lp.Row // for each simplex, the rows of the vectors in it

	names    listindex.Index
	circuits []*lp.Row
	name     []uint16
	members  []int
	signs    []int8
}

func (t *Table) newConditions() *conditions {
	c := &conditions{Table: t, signs: make([]int8, t.rank+1)}
	// The first owner is the simplex after the last, which is never placed.
	c.owner, c.place = slices.Repeat([]int32{int32(t.NumSimplices())}, len(t.sides)), make([]int32, t.NumSimplices()+1)
	if !t.fine {
		c.covered = make([][]*lp.Row, t.NumSimplices())
	}
	return c
}

// add adds to a system the rows of the placed simplices from the given index on.
// Those before it must be the ones that it last saw there.
func (c *conditions) add(system *lp.System, placed []int32, from int) {
	for i := from; i < len(placed); i++ {
		s := placed[i]
		c.place[s] = int32(i)
		for _, own := range c.sidesOf[s] {
			opposite, cell := c.sides[own].opposite, c.sides[own].cell
			c.owner[own] = s
			behind := c.owner[opposite]
			isPlaced := int(c.place[behind]) < i && placed[c.place[behind]] == behind
			if isPlaced && c.sides[opposite].cell == cell {
				addOnce(system, c.across(&c.cells[cell], behind, s))
			}
		}
		if !c.fine {
			for _, row := range c.unused(s) {
				addOnce(system, row)
			}
		}
	}
}

func addOnce(system *lp.System, row *lp.Row) {
	if !system.Has(row) {
		system.Add(row)
	}
}

// across returns the row of the ridge between two simplices of a cell. The signs of
// its circuit are enough to recognise it.
func (c *conditions) across(in *cell, behind, s int32) *lp.Row {
	base, top := c.positions[int(behind)*c.rank:][:c.rank], c.positions[int(s)*c.rank:][:c.rank]
	apex := top[slices.IndexFunc(top, func(v uint16) bool { return !slices.Contains(base, v) })]
	members, at := c.members[:0], 0
	for _, v := range base {
		if v < apex {
			at++
		}
		members = append(members, int(v))
	}
	c.members = slices.Insert(members, at, int(apex))
	in.chi.circuit(c.members, c.signs)
	c.name = c.name[:0]
	for i, sign := range c.signs {
		if sign != 0 {
			c.name = append(c.name, nameOf(in.members[c.members[i]], sign == c.signs[at]))
		}
	}
	i, isNew := c.names.Add(c.name)
	if isNew {
		c.circuits = append(c.circuits, Relation(c.vectors, c.Simplex(behind), in.members[apex]))
	}
	return c.circuits[i]
}

// nameOf packs a vector of a circuit with its sign.
func nameOf(v int, positive bool) uint16 {
	if positive {
		return uint16(2*v + 1)
	}
	return uint16(2 * v)
}

func (c *conditions) unused(s int32) []*lp.Row {
	if c.covered[s] != nil {
		return c.covered[s]
	}
	c.covered[s] = []*lp.Row{}
	for v := range c.vectors {
		if slices.Contains(c.Simplex(s), v) {
			continue
		}
		if row := Relation(c.vectors, c.Simplex(s), v); Inside(row, v) {
			c.name = c.name[:0]
			for _, w := range row.Index {
				c.name = append(c.name, nameOf(w, w == v))
			}
			i, isNew := c.names.Add(c.name)
			if isNew {
				c.circuits = append(c.circuits, row)
			}
			c.covered[s] = append(c.covered[s], c.circuits[i])
		}
	}
	return c.covered[s]
}
