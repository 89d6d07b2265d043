package front

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate/internal/listindex"
)

// Problem asks for the triangulations of a fan that refine it using its vectors.
// A point configuration is one cell of homogeneous vectors.
type Problem struct {
	// Vectors span their space.
	Vectors exact.Matrix
	// Cells lists all the vectors in each maximal cone. The cones are pointed
	// and their union is convex. Cells are filled in this order, in which each
	// must border an earlier one, and each around its vectors in the order
	// given, which must agree between cells.
	Cells [][]int
	// Fine admits only the simplices that contain no other vector.
	Fine bool
	// Memory is the most bytes that making the table may hold; 0 is no limit.
	Memory int64
}

// Limits of a table.
const (
	maxCircuits  = 40_000_000
	maxRidges    = math.MaxUint16 / 2
	maxTableBits = 1 << 31
)

var errTooLarge = fmt.Errorf("%w: the points span too many simplices to search their triangulations", lattice.ErrTooLarge)

// Table lists the admissible simplices of a problem and how they fit together.
// It is immutable.
//
// A ridge is a facet of a simplex that is not on the boundary, and a side is a
// ridge with one of its two half-spaces. Sides are numbered in the order in
// which they get covered. A front is the increasing list of the sides that a
// partial triangulation leaves open.
type Table struct {
	vectors  exact.Matrix
	rank     int
	fine     bool
	vertices []int   // rank for each simplex, in cell order
	weight   []int32 // of each simplex: what orders the layers
	sides    [][]uint16
	// tracked is sides without those that fronts can do without.
	tracked [][]uint16
	seeds   []int32

	opposite   []uint16
	candidates [][]int32    // the simplices on each side
	crossing   []bitset.Set // the simplices that meet each side's ridge improperly
	words      int
	// bytes is the memory of the table, which counts against that of a search.
	bytes int64
}

// Cost returns a measure of the work that [NewTable] would do: the number of
// subsets it examines for circuits.
func (p Problem) Cost() float64 {
	total := 0.0
	for _, cell := range p.Cells {
		total += exact.Binomial(exact.New(int64(len(cell))), p.Vectors.Cols()+1).Float()
	}
	return total
}

// tableBuilder holds what is needed only while a table is made.
type tableBuilder struct {
	*Table
	problem    Problem
	chirotopes []*chirotope
	ridges     listindex.Index
	ridgeOf    []int32 // of each side
	poll       func() error
	// passing is the memory that is freed once the table is made.
	passing int64
}

// hold adds to the memory of the table, and to that of its making.
func (b *tableBuilder) hold(lasting, passing int) error {
	b.bytes += int64(lasting)
	b.passing += int64(passing)
	if (Limits{Memory: b.problem.Memory}).Passed(0, b.bytes+b.passing) {
		return ErrBudget
	}
	return nil
}

// The bytes for each vector of a simplex, and for a ridge, in lists that grow.
const bytesPerCorner, bytesPerRidge = 48, 512

// NewTable prepares a problem.
func NewTable(ctx context.Context, p Problem) (*Table, error) {
	if len(p.Vectors) > math.MaxUint16 || p.Cost()*float64(p.Vectors.Cols()) > 5*maxCircuits {
		return nil, errTooLarge
	}
	b := &tableBuilder{Table: &Table{vectors: p.Vectors, rank: p.Vectors.Cols(), fine: p.Fine}, problem: p, poll: poller(ctx)}
	if err := b.findSimplices(); err != nil {
		return nil, err
	}
	if err := b.findCrossings(); err != nil {
		return nil, err
	}
	b.weigh()
	return b.Table, nil
}

// NumSimplices returns the number of admissible simplices.
func (t *Table) NumSimplices() int { return len(t.vertices) / t.rank }

// Simplex returns the vectors of simplex s.
func (t *Table) Simplex(s int32) []int { return t.vertices[int(s)*t.rank:][:t.rank:t.rank] }

// halfSpace is a side before the sides are numbered.
type halfSpace struct {
	cell      int
	ridge     int32
	positions []int // of the ridge's vectors in the cell
	simplices []int32
}

func (b *tableBuilder) findSimplices() error {
	var halves []halfSpace // two for each ridge
	var interior []bool
	ridge := make([]uint16, 0, b.rank)
	for ci, cell := range b.problem.Cells {
		bases := exact.Binomial(exact.New(int64(len(cell))), b.rank).Float()
		if err := b.hold(0, int(min(bases*9/8, 1<<30))); err != nil {
			return err
		}
		chi, err := newChirotope(b.vectors.Pick(cell), b.poll)
		if err != nil {
			return err
		}
		b.chirotopes = append(b.chirotopes, chi)
		excluded, err := b.nonEmpty(chi)
		if err != nil {
			return err
		}
		at := -1
		for s := range subsets(len(cell), b.rank) {
			if at++; chi.signs[at] == 0 || excluded.Has(at) {
				continue
			}
			id, ridges := int32(b.NumSimplices()), b.ridges.Len()
			for _, v := range s {
				b.vertices = append(b.vertices, cell[v])
			}
			if ci == 0 && chi.holdsGenericPoint(s) {
				b.seeds = append(b.seeds, id)
			}
			for i := range s {
				ridge = ridge[:0]
				for j, v := range s {
					if j != i {
						ridge = append(ridge, uint16(cell[v]))
					}
				}
				r, isNew := b.ridges.Add(ridge)
				if isNew {
					halves = append(halves, halfSpace{ridge: int32(r)}, halfSpace{ridge: int32(r)})
					interior = append(interior, b.hasPointBeyond(chi, s, i))
				}
				h := &halves[2*r+(int(chi.signs[at]+1)>>1^i)&1]
				if h.simplices == nil {
					h.cell, h.positions = ci, slices.Delete(slices.Clone(s), i, i+1)
				}
				h.simplices = append(h.simplices, id)
			}
			if b.ridges.Len() > 2*maxRidges || int64(b.ridges.Len())*int64(id) > maxTableBits {
				return errTooLarge
			}
			if err := b.hold(b.rank*bytesPerCorner+(b.ridges.Len()-ridges)*bytesPerRidge, 0); err != nil {
				return err
			}
			if err := b.poll(); err != nil {
				return err
			}
		}
	}
	return b.numberSides(halves, interior)
}

// nonEmpty returns the places in the chirotope of the simplices that a fine
// triangulation cannot use.
func (b *tableBuilder) nonEmpty(chi *chirotope) (bitset.Set, error) {
	excluded, signs := bitset.New(len(chi.signs)), make([]int8, b.rank+1)
	if !b.problem.Fine {
		return excluded, nil
	}
	for s := range subsets(chi.n, b.rank+1) {
		if err := b.poll(); err != nil {
			return nil, err
		}
		if positive, negative := chi.circuit(s, signs); positive == 1 {
			excluded.Add(chi.without(s, slices.Index(signs, 1)))
		} else if negative == 1 {
			excluded.Add(chi.without(s, slices.Index(signs, -1)))
		}
	}
	return excluded, nil
}

// hasPointBeyond reports whether the cell goes on past facet i of simplex s.
func (b *tableBuilder) hasPointBeyond(chi *chirotope, s []int, i int) bool {
	own := chi.replaced(s, i, s[i])
	for v := range chi.n {
		if chi.replaced(s, i, v) == -own {
			return true
		}
	}
	return false
}

// numberSides keeps the ridges that are inside a cell or between two, and
// orders their sides by cell and then lexicographically.
func (b *tableBuilder) numberSides(halves []halfSpace, interior []bool) error {
	var order []int
	for r, inside := range interior {
		if inside || halves[2*r].simplices != nil && halves[2*r+1].simplices != nil {
			order = append(order, 2*r, 2*r+1)
		}
	}
	if len(order) > 2*maxRidges {
		return errTooLarge
	}
	slices.SortFunc(order, func(i, j int) int {
		if c := cmp.Compare(halves[i].cell, halves[j].cell); c != 0 {
			return c
		}
		return cmp.Or(slices.Compare(halves[i].positions, halves[j].positions), i-j)
	})
	number := make([]uint16, len(halves))
	for side, h := range order {
		number[h] = uint16(side)
	}
	b.sides = make([][]uint16, b.NumSimplices())
	room := make([]uint16, len(b.vertices))
	for s := range b.sides {
		b.sides[s] = room[s*b.rank:][:0:b.rank]
	}
	for side, h := range order {
		b.opposite = append(b.opposite, number[h^1])
		b.candidates = append(b.candidates, halves[h].simplices)
		b.ridgeOf = append(b.ridgeOf, halves[h].ridge)
		for _, s := range halves[h].simplices {
			b.sides[s] = append(b.sides[s], uint16(side))
		}
	}
	b.tracked = b.sides
	if len(b.problem.Cells) > 1 {
		cellOf := make([]int, len(order))
		for side, h := range order {
			cellOf[side] = halves[h].cell
		}
		b.dropRigidWalls(cellOf)
	}
	return nil
}

// dropRigidWalls shortens the fronts. A ridge that is all that two cells share is
// in every triangulation and constrains nothing, so it is tracked only where it
// is needed to lead into a cell from an earlier one.
func (b *tableBuilder) dropRigidWalls(cellOf []int) {
	cells := b.problem.Cells
	entered, door := make([]bool, len(cells)), slices.Repeat([]int{-1}, len(cells))
	dropped, rigid := make([]bool, len(cellOf)), map[[2]int]bool{}
	for side, cell := range cellOf {
		other := b.opposite[side]
		from := cellOf[other]
		if from >= cell || b.candidates[side] == nil || b.candidates[other] == nil {
			continue
		}
		isRigid, known := rigid[[2]int{from, cell}]
		if !known {
			apart := func(v int) bool { return !slices.Contains(cells[from], v) }
			isRigid = len(slices.DeleteFunc(slices.Clone(cells[cell]), apart)) == b.rank-1
			rigid[[2]int{from, cell}] = isRigid
		}
		if !isRigid {
			entered[cell] = true
			continue
		}
		dropped[side], dropped[other] = true, true
		if door[cell] < 0 || from > cellOf[b.opposite[door[cell]]] {
			door[cell] = side
		}
	}
	for cell, side := range door {
		if side >= 0 && !entered[cell] {
			dropped[side], dropped[b.opposite[side]] = false, false
		}
	}
	b.tracked = make([][]uint16, len(b.sides))
	for s, sides := range b.sides {
		b.tracked[s] = slices.DeleteFunc(slices.Clone(sides), func(side uint16) bool { return dropped[side] })
	}
}

// weigh gives each simplex its volume, so that equal fronts fall in one layer.
// If volumes take too many values for layers to fill, or add up to no invariant,
// any positive weights still give right answers.
func (b *tableBuilder) weigh() {
	b.weight = make([]int32, b.NumSimplices())
	volumes, m := make(exact.Vector, len(b.weight)), make(exact.Matrix, b.rank)
	for s := range volumes {
		for i, v := range b.Simplex(int32(s)) {
			m[i] = b.vectors[v]
		}
		volumes[s] = m.Det().Abs()
	}
	volumes.MakePrimitive()
	const heaviest = 256
	uneven := slices.ContainsFunc(volumes, func(v exact.Int) bool { return v.Cmp(exact.New(heaviest)) > 0 })
	for s, v := range volumes {
		if w, _ := v.Int64(); uneven {
			b.weight[s] = 1
		} else {
			b.weight[s] = int32(w)
		}
	}
}
