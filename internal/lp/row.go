package lp

import (
	"math"

	"github.com/facetwork/facetwork/internal/exact"
)

// Row is a sparse row. It is immutable and may be in many systems.
type Row struct {
	Index []int
	Coef  exact.Vector

	terms []entry[float64]
	// size is the sum of the absolute values of the terms.
	size float64
	// small is set when size is below smallSize and the terms are Coef itself.
	// Otherwise they are scaled down, which does not change what the row asks.
	small bool
}

const smallSize = 1 << 20

// NewRow returns the row with the given coefficients at the given places, which
// must differ.
func NewRow(index []int, coef exact.Vector) *Row {
	r := &Row{Index: index, Coef: coef, terms: make([]entry[float64], len(index))}
	for i, c := range coef {
		r.terms[i] = entry[float64]{int32(index[i]), c.Float()}
		r.size += math.Abs(r.terms[i].value)
	}
	r.small = r.size < smallSize
	if !r.small {
		for i := range r.terms {
			r.terms[i].value /= r.size
		}
		r.size = 1
	}
	return r
}

// Dot returns the exact value of the row at x.
func (r *Row) Dot(x exact.Vector) exact.Int {
	var sum exact.Int
	for i, j := range r.Index {
		sum = sum.Add(r.Coef[i].Mul(x[j]))
	}
	return sum
}

func (r *Row) floatDot(x []float64) float64 {
	sum := 0.0
	for _, t := range r.terms {
		sum += t.value * x[t.index]
	}
	return sum
}

// shortRow is a small row of at most five terms, padded with zeros. Nearly all
// rows are such, and a list of them is scanned with no branch or pointer.
type shortRow struct {
	index [5]uint16
	value [5]float32
}

// short returns the row as a shortRow. If it does not fit, that is zero.
func (r *Row) short() (s shortRow) {
	if !r.small || len(r.terms) > len(s.index) {
		return shortRow{}
	}
	for i, t := range r.terms {
		if t.index > math.MaxUint16 {
			return shortRow{}
		}
		s.index[i], s.value[i] = uint16(t.index), float32(t.value)
	}
	return s
}

func (s *shortRow) dot(x []float64) float64 {
	return float64(s.value[0])*x[s.index[0]] + float64(s.value[1])*x[s.index[1]] + float64(s.value[2])*x[s.index[2]] +
		float64(s.value[3])*x[s.index[3]] + float64(s.value[4])*x[s.index[4]]
}
