package lp

import "math"

// entry is one place of a sparse vector.
type entry struct {
	index int32
	value float64
}

// eta is the identity matrix with one row replaced.
type eta struct {
	row int32
	// end is where its entries off the diagonal end in factors.entries.
	end int32
	// inverse is the reciprocal of its entry on the diagonal.
	inverse float64
}

// factors is a square matrix B, held as the product of etas, the last on the
// left. With no etas it is the identity.
type factors struct {
	etas    []eta
	entries []entry
}

// negligible is the size below which a computed number is taken for a zero that
// rounding has spoilt.
const negligible = 1e-12

// close ends an eta whose entries have been appended.
func (f *factors) close(row int32, diagonal float64) {
	f.etas = append(f.etas, eta{row: row, end: int32(len(f.entries)), inverse: 1 / diagonal})
}

func (f *factors) start(i int) int32 {
	if i == 0 {
		return 0
	}
	return f.etas[i-1].end
}

// truncate keeps the first n etas.
func (f *factors) truncate(n int) { f.entries, f.etas = f.entries[:f.start(n)], f.etas[:n] }

// express replaces v by the weights with which the rows of B sum to it.
func (f *factors) express(v []float64) {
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
func (f *factors) solve(v []float64) {
	for i := len(f.etas) - 1; i >= 0; i-- {
		e := &f.etas[i]
		sum := v[e.row]
		for _, t := range f.entries[f.start(i):e.end] {
			sum -= t.value * v[t.index]
		}
		v[e.row] = sum * e.inverse
	}
}
