package estimate

import (
	"cmp"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
)

// independentFaces multiplies the lower bounds of faces whose spaces of affine
// relations are linearly independent. Heights act on a face only through its
// relations, so any heights on such faces are those of one function.
//
// The faces are chosen greedily in two orders: by their bounds, and by what each of
// their relations yields.
func independentFaces(points []lattice.Point, faces []face) exact.Int {
	var spaces []*relationSpace
	for _, f := range faces {
		if !f.lower.Is(1) {
			spaces = append(spaces, &relationSpace{face: f})
		}
	}
	slices.SortStableFunc(spaces, func(a, b *relationSpace) int { return b.lower.Cmp(a.lower) })
	largest := greedyProduct(points, spaces)
	yield := func(s *relationSpace) float64 { return s.lower.Log10() / float64(s.rank()) }
	slices.SortStableFunc(spaces, func(a, b *relationSpace) int { return cmp.Compare(yield(b), yield(a)) })
	return slices.MaxFunc([]exact.Int{largest, greedyProduct(points, spaces)}, exact.Int.Cmp)
}

func greedyProduct(points []lattice.Point, spaces []*relationSpace) exact.Int {
	product := exact.New(1)
	// The origin is in no relation of a face.
	allRelations := len(points) - 1 - len(points[0])
	var chosen echelon
	dependent := func(relation []uint32) bool { return !chosen.add(slices.Clone(relation), len(points)) }
	for _, s := range spaces {
		before := chosen
		if len(chosen.rows)+s.rank() > allRelations || slices.ContainsFunc(s.basis(points), dependent) {
			chosen = before
		} else {
			product = product.Mul(s.lower)
		}
	}
	return product
}

// Spaces of relations that are independent modulo a prime are independent. The
// converse may fail, which only passes a face over.
const prime = 1<<31 - 1

// relationSpace is the affine relations among the points of a face, modulo the prime.
type relationSpace struct {
	face
	relations [][]uint32
}

func (s *relationSpace) rank() int { return len(s.points) - s.dim - 1 }

func (s *relationSpace) basis(points []lattice.Point) [][]uint32 {
	if s.relations != nil {
		return s.relations
	}
	// A row is a point with a 1 appended, and then the combination that gave it.
	d := len(points[0])
	var span echelon
	for _, v := range s.points {
		row := make([]uint32, d+1+len(points))
		for j, x := range points[v] {
			row[j] = uint32(x%prime+prime) % prime
		}
		row[d], row[d+1+v] = 1, 1
		if !span.add(row, d+1) {
			s.relations = append(s.relations, row[d+1:])
		}
	}
	return s.relations
}

// echelon is independent vectors modulo the prime. Each has a pivot, where all later
// ones have 0.
type echelon struct {
	rows   [][]uint32
	pivots []int
}

// add reduces a row in place, and keeps it unless its leading entries are then zero.
func (e *echelon) add(row []uint32, leading int) bool {
	for i, pivot := range e.pivots {
		if row[pivot] == 0 {
			continue
		}
		scale, factor := uint64(e.rows[i][pivot]), uint64(prime-row[pivot])
		for j, x := range e.rows[i] {
			if x|row[j] != 0 {
				row[j] = uint32((scale*uint64(row[j]) + factor*uint64(x)) % prime)
			}
		}
	}
	pivot := slices.IndexFunc(row[:leading], func(x uint32) bool { return x != 0 })
	if pivot >= 0 {
		e.rows, e.pivots = append(e.rows, row), append(e.pivots, pivot)
	}
	return pivot >= 0
}
