package threefold

import (
	"cmp"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/lp"
)

// Entry is a nonzero entry of a [Vector].
type Entry struct {
	Index int
	Value int64
}

// Vector is a sparse integer vector: its nonzero entries, by increasing index.
type Vector []Entry

// Sparse returns the vector with the given entries.
func Sparse(dense []int64) Vector {
	var v Vector
	for i, value := range dense {
		if value != 0 {
			v = append(v, Entry{i, value})
		}
	}
	return v
}

// Dense returns the first n entries, zeros included.
func (v Vector) Dense(n int) []int64 {
	dense := make([]int64, n)
	for _, e := range v {
		if e.Index < n {
			dense[e.Index] = e.Value
		}
	}
	return dense
}

func (v Vector) sort() {
	slices.SortFunc(v, func(a, b Entry) int { return a.Index - b.Index })
}

func (v Vector) compare(w Vector) int {
	return slices.CompareFunc(v, w, func(a, b Entry) int { return cmp.Or(a.Index-b.Index, cmp.Compare(a.Value, b.Value)) })
}

func (v Vector) dot(x exact.Vector) exact.Int {
	var sum exact.Int
	for _, e := range v {
		sum = sum.Add(exact.New(e.Value).Mul(x[e.Index]))
	}
	return sum
}

func (v Vector) row() *lp.Row {
	indices, coefficients := make([]int, len(v)), make(exact.Vector, len(v))
	for i, e := range v {
		indices[i], coefficients[i] = e.Index, exact.New(e.Value)
	}
	return lp.NewRow(indices, coefficients)
}

// transpose returns the n columns of the matrix with the given rows.
func transpose(rows []Vector, n int) []Vector {
	columns := make([]Vector, n)
	for i, row := range rows {
		for _, e := range row {
			columns[e.Index] = append(columns[e.Index], Entry{i, e.Value})
		}
	}
	return columns
}

// ray is a point in reduced coordinates, each within 2^rayBits.
type ray = exact.Vec[int64]

// rayBits keeps a determinant of four rays below 24 * 2^48. Reflexive
// 4-polytopes are a finite list, and need fewer bits.
const rayBits = 12

func addMultiple(sum *ray, k int64, s *ray) {
	for i := range sum {
		sum[i] += k * s[i]
	}
}

// tuple is up to four indices of points in one word, so that sorting words
// sorts them lexicographically. An index is below triangulate.MaxPoints.
type tuple uint64

func tupleOf(a, b, c, d int) tuple { return tuple(a)<<48 | tuple(b)<<32 | tuple(c)<<16 | tuple(d) }

func (t tuple) at(place int) int { return int(uint16(t >> (48 - 16*place))) }

// prefix drops all but the first n indices.
func (t tuple) prefix(n int) tuple { return t >> (64 - 16*n) }
