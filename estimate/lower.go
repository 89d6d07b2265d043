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
	faces = slices.DeleteFunc(slices.Clone(faces), func(f face) bool { return f.lower.Is(1) })
	slices.SortStableFunc(faces, func(a, b face) int { return b.lower.Cmp(a.lower) })
	largest := greedyProduct(points, faces)
	yield := func(f face) float64 { return f.lower.Log10() / float64(len(f.points)-f.dim-1) }
	slices.SortStableFunc(faces, func(a, b face) int { return cmp.Compare(yield(b), yield(a)) })
	return slices.MaxFunc([]exact.Int{largest, greedyProduct(points, faces)}, exact.Int.Cmp)
}

func greedyProduct(points []lattice.Point, faces []face) exact.Int {
	product := exact.New(1)
	var chosen echelon
	for _, f := range faces {
		before := chosen
		if chosen.addRelations(points, f.points) {
			product = product.Mul(f.lower)
		} else {
			chosen = before
		}
	}
	return product
}

// Spaces of relations that are independent modulo a prime are independent. The
// converse may fail, which only passes a face over.
const prime = 1<<31 - 1

// echelon is independent vectors modulo the prime. Each has a 1 at its pivot, where
// all later ones have 0.
type echelon struct {
	rows   [][]uint64
	pivots []int
}

// addRelations adds the affine relations among some of the points, and stops with
// false at one that depends on the others.
func (e *echelon) addRelations(points []lattice.Point, members []int) bool {
	// A row is a point with a 1 appended, and then the combination that gave it.
	d := len(points[0])
	var span echelon
	for _, v := range members {
		row := make([]uint64, d+1+len(points))
		for j, x := range points[v] {
			row[j] = uint64(x%prime+prime) % prime
		}
		row[d], row[d+1+v] = 1, 1
		if !span.add(row, d+1) && !e.add(row[d+1:], len(points)) {
			return false
		}
	}
	return true
}

// add reduces a row in place, and keeps it unless its leading entries are then zero.
func (e *echelon) add(row []uint64, leading int) bool {
	for i, pivot := range e.pivots {
		if row[pivot] == 0 {
			continue
		}
		factor := prime - row[pivot]
		for j, x := range e.rows[i] {
			if x != 0 {
				row[j] = (row[j] + factor*x) % prime
			}
		}
	}
	pivot := slices.IndexFunc(row[:leading], func(x uint64) bool { return x != 0 })
	if pivot < 0 {
		return false
	}
	factor := inverse(row[pivot])
	for j := range row {
		row[j] = row[j] * factor % prime
	}
	e.rows, e.pivots = append(e.rows, row), append(e.pivots, pivot)
	return true
}

// inverse is x to the power prime-2, by Fermat's little theorem.
func inverse(x uint64) uint64 {
	power := uint64(1)
	for exponent := prime - 2; exponent > 0; exponent /= 2 {
		if exponent%2 == 1 {
			power = power * x % prime
		}
		x = x * x % prime
	}
	return power
}
