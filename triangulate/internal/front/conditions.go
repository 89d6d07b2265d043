package front

import (
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/lp"
	"github.com/facetwork/facetwork/triangulate/internal/listindex"
	"github.com/facetwork/facetwork/triangulate/internal/wedge"
)

// Relation returns the condition on heights that vector v be lifted above the
// hyperplane through a lifted simplex: the primitive linear relation among
// them that is positive on v. Its indices increase.
func Relation(vectors exact.Matrix, simplex []int, v int) *lp.Row {
	members := append(append(make([]int, 0, len(simplex)+1), simplex...), v)
	slices.Sort(members)
	coef := cramer(vectors.Pick(members))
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

// cramer returns coefficients that combine to zero one more vector than their length.
func cramer(vectors exact.Matrix) exact.Vector {
	if v := wedge.Short(vectors); v != nil {
		relation := wedge.Relation(&v[0], &v[1], &v[2], &v[3], &v[4])
		return exact.VectorOf(relation[:])
	}
	coef, minor := make(exact.Vector, len(vectors)), slices.Clone(vectors[1:])
	for i := range vectors {
		if i > 0 {
			minor[i-1] = vectors[i-1]
		}
		coef[i] = minor.Det()
		if i%2 == 1 {
			coef[i] = coef[i].Neg()
		}
	}
	return coef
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

// conditions turns placed simplices into rows on the heights, one for each circuit. It
// is not for concurrent use.
//
// A ridge between two cells needs no row. The function that is 1 on the facets of the
// polytope is linear on each cell and strictly convex between them, so adding enough
// of it to the heights satisfies all such rows and changes no other.
type conditions struct {
	*Table
	// needed lists the circuits of the placed simplices, each once.
	needed []int32
	// owner is the simplex that was last placed on each side, and place the index that
	// each simplex last had among the placed ones.
	owner, place []int32
	covered      [][]int32 // for each simplex, the circuits of the vectors in it

	names    listindex.Index
	circuits []circuit
	recent   [1 << recentBits]recentPair

	name    []uint16
	members []int
	signs   []int8
	left    []signedRow
}

// circuit says that the vector apex is lifted above a simplex.
type circuit struct {
	signedRow
	simplex, apex int32
	// place is the index that it last had among the needed ones.
	place int32
	row   *lp.Row // made when first used
}

// signedRow has bit v modulo 64 set for each vector v with a coefficient of that sign.
type signedRow struct {
	positive, negative uint64
	circuit            int32
}

// recentPair remembers the circuit between two simplices.
type recentPair struct{ behind, s, circuit int32 }

const recentBits = 11

func (t *Table) newConditions() *conditions {
	c := &conditions{Table: t, signs: make([]int8, t.rank+1), circuits: make([]circuit, 0, min(t.NumSimplices()/2, 1<<12))}
	// The first owner is the simplex after the last, which is never placed.
	c.owner, c.place = slices.Repeat([]int32{int32(t.NumSimplices())}, len(t.sides)), make([]int32, t.NumSimplices()+1)
	if !t.fine {
		c.covered = make([][]int32, t.NumSimplices())
	}
	return c
}

// add adds the circuits of the placed simplices from the given index on. Those before
// it must be the ones that it last saw there.
func (c *conditions) add(placed []int32, from int) {
	for i := from; i < len(placed); i++ {
		s := placed[i]
		c.place[s] = int32(i)
		for _, own := range c.sidesOf[s] {
			opposite, cell := c.sides[own].opposite, c.sides[own].cell
			c.owner[own] = s
			behind := c.owner[opposite]
			isPlaced := int(c.place[behind]) < i && placed[c.place[behind]] == behind
			if !isPlaced || c.sides[opposite].cell != cell {
				continue
			}
			pair := &c.recent[(uint32(behind)<<16+uint32(s))*0x9e3779b1>>(32-recentBits)]
			if pair.behind != behind || pair.s != s {
				*pair = recentPair{behind, s, c.across(&c.cells[cell], behind, s)}
			}
			c.need(pair.circuit)
		}
		if !c.fine {
			for _, circuit := range c.unused(s) {
				c.need(circuit)
			}
		}
	}
}

func (c *conditions) need(circuit int32) {
	place := &c.circuits[circuit].place
	if int(*place) >= len(c.needed) || c.needed[*place] != circuit {
		*place, c.needed = int32(len(c.needed)), append(c.needed, circuit)
	}
}

// peeled returns some of the needed rows that are feasible exactly if all are. A height
// with one sign in all its rows satisfies them by itself, whatever the others are, so
// those rows are dropped until there is no such height. For small fans none is left.
func (c *conditions) peeled() []signedRow {
	left := c.left[:0]
	var positive, negative uint64
	for _, i := range c.needed {
		row := c.circuits[i].signedRow
		left, positive, negative = append(left, row), positive|row.positive, negative|row.negative
	}
	for c.left = left; positive != negative; {
		oneSigned, kept := positive^negative, left[:0]
		positive, negative = 0, 0
		for _, row := range left {
			if (row.positive|row.negative)&oneSigned == 0 {
				kept, positive, negative = append(kept, row), positive|row.positive, negative|row.negative
			}
		}
		left = kept
	}
	return left
}

func (c *conditions) row(i int32) *lp.Row {
	circuit := &c.circuits[i]
	if circuit.row == nil {
		circuit.row = Relation(c.vectors, c.Simplex(circuit.simplex), int(circuit.apex))
	}
	return circuit.row
}

// across returns the circuit of the ridge between two simplices of a cell.
func (c *conditions) across(in *cell, behind, s int32) int32 {
	base, top := c.positions[int(behind)*c.rank:][:c.rank], c.positions[int(s)*c.rank:][:c.rank]
	apex := top[slices.IndexFunc(top, func(v uint16) bool { return !slices.Contains(base, v) })]
	c.members = c.members[:0]
	for _, v := range base {
		c.members = append(c.members, int(v))
	}
	at, _ := slices.BinarySearch(base, apex)
	c.members = slices.Insert(c.members, at, int(apex))
	in.chi.circuit(c.members, c.signs)
	c.name = c.name[:0]
	for i, sign := range c.signs {
		if sign != 0 {
			c.name = append(c.name, nameOf(in.members[c.members[i]], sign == c.signs[at]))
		}
	}
	return c.intern(behind, in.members[apex])
}

// nameOf packs a vector of a circuit with its sign.
func nameOf(v int, positive bool) uint16 {
	if positive {
		return uint16(2*v + 1)
	}
	return uint16(2 * v)
}

// intern returns the number of the circuit whose signs are in c.name.
func (c *conditions) intern(simplex int32, apex int) int32 {
	i, isNew := c.names.Add(c.name)
	if isNew {
		var bySign [2]uint64
		for _, name := range c.name {
			bySign[name%2] |= 1 << (name / 2 % 64)
		}
		signs := signedRow{positive: bySign[1], negative: bySign[0], circuit: int32(i)}
		c.circuits = append(c.circuits, circuit{signedRow: signs, simplex: simplex, apex: int32(apex)})
	}
	return int32(i)
}

func (c *conditions) unused(s int32) []int32 {
	if c.covered[s] != nil {
		return c.covered[s]
	}
	c.covered[s] = []int32{}
	for v := range c.vectors {
		if slices.Contains(c.Simplex(s), v) {
			continue
		}
		if row := Relation(c.vectors, c.Simplex(s), v); Inside(row, v) {
			c.name = c.name[:0]
			for _, w := range row.Index {
				c.name = append(c.name, nameOf(w, w == v))
			}
			c.covered[s] = append(c.covered[s], c.intern(s, v))
		}
	}
	return c.covered[s]
}
