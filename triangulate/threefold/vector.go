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
type ray [4]int64

// rayBits keeps a determinant of four rays below 24 * 2^48. Reflexive
// 4-polytopes are a finite list, and need fewer bits.
const rayBits = 12

func (r *ray) addMultiple(k int64, s *ray) {
	for i := range r {
		r[i] += k * s[i]
	}
}

// wedge holds the 2 by 2 minors of two rays, in the order of minorAxes.
type wedge [6]int64

var minorAxes = [6][2]int{{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}}

func minor(a, b *ray, axes [2]int) int64 { return a[axes[0]]*b[axes[1]] - a[axes[1]]*b[axes[0]] }

func wedgeOf(a, b *ray) (w wedge) {
	for i, axes := range minorAxes {
		w[i] = minor(a, b, axes)
	}
	return w
}

// det is the determinant of four rays, by Laplace's expansion along two rows.
func det(ab, cd wedge) int64 {
	return ab[0]*cd[5] - ab[1]*cd[4] + ab[2]*cd[3] + ab[3]*cd[2] - ab[4]*cd[1] + ab[5]*cd[0]
}

// relation returns coefficients that combine five rays to zero, by Cramer's
// rule. The last is the determinant of the first four rays.
func relation(a, b, c, d, e *ray) [5]int64 {
	ab, de := wedgeOf(a, b), wedgeOf(d, e)
	return [5]int64{
		det(wedgeOf(b, c), de),
		-det(wedgeOf(a, c), de),
		det(ab, de),
		-det(ab, wedgeOf(c, e)),
		det(ab, wedgeOf(c, d)),
	}
}

// tuple is up to four indices of points in one word, so that sorting words
// sorts them lexicographically. An index is below triangulate.MaxPoints.
type tuple uint64

func tupleOf(a, b, c, d int) tuple { return tuple(a)<<48 | tuple(b)<<32 | tuple(c)<<16 | tuple(d) }

func (t tuple) at(place int) int { return int(uint16(t >> (48 - 16*place))) }

// prefix drops all but the first n indices.
func (t tuple) prefix(n int) tuple { return t >> (64 - 16*n) }
