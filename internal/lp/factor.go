package lp

import "math"

// number is what the simplex method computes with.
type number interface{ float64 | double }

// entry is one place of a sparse vector.
type entry[T number] struct {
	index int32
	value T
}

// eta is the identity matrix with one row replaced.
type eta[T number] struct {
	row int32
	// end is where its entries off the diagonal end in factors.entries.
	end int32
	// inverse is the reciprocal of its entry on the diagonal.
	inverse T
}

// factors is a square matrix B, held as the product of etas, the last on the
// left. With no etas it is the identity.
type factors[T number] struct {
	etas    []eta[T]
	entries []entry[T]
}

// These are the sizes below which a computed float or double is taken for a zero
// that rounding has spoilt.
const (
	negligible       = 1e-12
	negligibleDouble = 1e-26
)

// close ends an eta whose entries have been appended.
func (f *factors[T]) close(row int32, inverse T) {
	f.etas = append(f.etas, eta[T]{row: row, end: int32(len(f.entries)), inverse: inverse})
}

func (f *factors[T]) start(i int) int32 {
	if i == 0 {
		return 0
	}
	return f.etas[i-1].end
}

// truncate keeps the first n etas.
func (f *factors[T]) truncate(n int) { f.entries, f.etas = f.entries[:f.start(n)], f.etas[:n] }

func (f *factors[T]) copyFrom(o *factors[T]) {
	f.etas = append(f.etas[:0], o.etas...)
	f.entries = append(f.entries[:0], o.entries...)
}

// shorten sets f to the leading floats of the same factors in doubles.
func shorten(f *factors[float64], precise *factors[double]) {
	f.truncate(0)
	for _, t := range precise.entries {
		f.entries = append(f.entries, entry[float64]{t.index, t.value.high})
	}
	for _, e := range precise.etas {
		f.etas = append(f.etas, eta[float64]{e.row, e.end, e.inverse.high})
	}
}

// express replaces v by the weights with which the rows of B sum to it.
func express(f *factors[float64], v []float64) {
	start := int32(0)
	for _, e := range f.etas {
		if weight := v[e.row]; math.Abs(weight) > negligible {
			weight *= e.inverse
			v[e.row] = weight
			for _, t := range f.entries[start:e.end] {
				v[t.index] -= weight * t.value
			}
		}
		start = e.end
	}
}

// solve replaces v by the vector that B maps to it.
func solve(f *factors[float64], v []float64) {
	for i := len(f.etas) - 1; i >= 0; i-- {
		e := &f.etas[i]
		sum := v[e.row]
		for _, t := range f.entries[f.start(i):e.end] {
			sum -= t.value * v[t.index]
		}
		v[e.row] = sum * e.inverse
	}
}

// expressDoubles is express in doubles.
func expressDoubles(f *factors[double], v []double) {
	start := int32(0)
	for _, e := range f.etas {
		if weight := v[e.row]; math.Abs(weight.high) > negligibleDouble {
			weight = weight.times(e.inverse)
			v[e.row] = weight
			for _, t := range f.entries[start:e.end] {
				v[t.index] = v[t.index].minusProduct(weight, t.value)
			}
		}
		start = e.end
	}
}

// solveDoubles is solve in doubles.
func solveDoubles(f *factors[double], v []double) {
	for i := len(f.etas) - 1; i >= 0; i-- {
		e := &f.etas[i]
		sum := minusDot(v[e.row], f.entries[f.start(i):e.end], v)
		if e.inverse != one {
			sum = sum.times(e.inverse)
		}
		v[e.row] = sum
	}
}
