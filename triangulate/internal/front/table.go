package front

import (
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
	// and are those over facets of a polytope. Cells are filled in this order, and
	// each around its vectors in the order given, which must agree between cells.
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
//
// A ridge on the wall between two cells that no simplex crosses is in every
// triangulation and constrains nothing, so it has no sides.
type Table struct {
	vectors exact.Matrix
	rank    int
	fine    bool
	cells   []cell
	sides   []side

	// vertices has rank vectors for each simplex, and positions their places in its cell.
	vertices  []int
	positions []uint16
	weight    []int32 // of each simplex: what orders the layers
	sidesOf   [][]uint16

	// words is the length of a set of simplices, with room for one more.
	words int
	// bytes is the memory of the table, which counts against that of a search.
	bytes int64
}

// cell is a maximal cone. Its simplices are numbered in a row, and so are the
// sides that they cover.
type cell struct {
	chi                      *chirotope
	members                  []int
	firstSimplex, endSimplex int
	firstSide, endSide       uint16
	// isolated is set if no side leads into it from an earlier cell. Its first side
	// is then no ridge but a generic point, which one simplex must cover.
	isolated bool
}

type side struct {
	opposite, cell uint16
	// candidates are the simplices on this side.
	candidates []int32
	// crossing has the simplices of the cell that meet the ridge improperly. It
	// leaves out the words of a set before firstWord.
	crossing  bitset.Set
	firstWord int32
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
	problem Problem
	// cellsAt has the cells at each vector.
	cellsAt []bitset.Set
	// walls numbers the ridges between cells, and wallSides has the earlier side of each.
	walls     listindex.Index
	wallSides []uint16
	volumes   exact.Vector // of each simplex
	poll      func() error
	// passing is the memory that is freed once a cell is made.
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

// NewTable prepares a problem.
func NewTable(ctx context.Context, p Problem) (*Table, error) {
	if len(p.Vectors) > math.MaxInt16 || p.Cost()*float64(p.Vectors.Cols()) > 5*maxCircuits {
		return nil, errTooLarge
	}
	t := &Table{vectors: p.Vectors, rank: p.Vectors.Cols(), fine: p.Fine}
	b := &tableBuilder{Table: t, problem: p, cellsAt: bitset.Many(len(p.Vectors), len(p.Cells)), poll: poller(ctx)}
	for i, members := range p.Cells {
		for _, v := range members {
			b.cellsAt[v].Add(i)
		}
	}
	for _, members := range p.Cells {
		if err := b.addCell(members); err != nil {
			return nil, err
		}
	}
	t.words = bitset.Words(t.NumSimplices() + 1)
	b.weigh()
	return t, nil
}

// NumSimplices returns the number of admissible simplices.
func (t *Table) NumSimplices() int { return len(t.vertices) / t.rank }

// Simplex returns the vectors of simplex s.
func (t *Table) Simplex(s int32) []int { return t.vertices[int(s)*t.rank:][:t.rank:t.rank] }

// weigh gives each simplex its volume, so that equal fronts fall in one layer.
// If volumes take too many values for layers to fill, or add up to no invariant,
// any positive weights still give right answers.
func (b *tableBuilder) weigh() {
	b.weight = make([]int32, len(b.volumes))
	b.volumes.MakePrimitive()
	const heaviest = 256
	uneven := slices.ContainsFunc(b.volumes, func(v exact.Int) bool { return v.Cmp(exact.New(heaviest)) > 0 })
	for s, v := range b.volumes {
		b.weight[s] = 1
		if !uneven {
			b.weight[s] = int32(v.Float())
		}
	}
}
