package hull

import (
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
)

type pair struct{ positive, negative int32 }

// With inputs within 2^InputBits, normals within 2^NormalBits and fewer than
// maxSmallWidth coordinates, a pairing is within 2^61. Pairings are used in
// products only after they too are found to be within 2^NormalBits.
const (
	InputBits     = 24
	NormalBits    = 30
	maxSmallWidth = 128
)

// smallArithmetic keeps the list of normals in int64. A method that returns false
// has done its work rightly, but left a number past the bounds above, so the rest is
// for a [largeArithmetic], which explains each method.
type smallArithmetic struct {
	width                  int
	input, normals, values []int64
}

// reset makes the normals the unit vectors.
func (a *smallArithmetic) reset(input []int64, width int) bool {
	a.input, a.width, a.values = input, width, a.values[:0]
	a.normals = append(a.normals[:0], make([]int64, width*width)...)
	for i := range width {
		a.normals[i*width+i] = 1
	}
	return width < maxSmallWidth && exact.Within(input, InputBits)
}

func (a *smallArithmetic) normal(i int) []int64 { return a.normals[i*a.width : (i+1)*a.width] }

func (a *smallArithmetic) evaluate(v int, signs []int8) bool {
	values := slices.Grow(a.values[:0], len(signs))[:len(signs)]
	a.values = values
	p := a.input[v*a.width : (v+1)*a.width]
	if len(p) == 5 {
		return evaluate5(a.normals, [5]int64(p), values, signs)
	}
	for i := range values {
		var s int64
		for j, x := range a.normals[i*len(p):][:len(p)] {
			s += x * p[j]
		}
		values[i], signs[i] = s, sign(s)
	}
	return exact.Within(values, NormalBits)
}

func sign(x int64) int8 { return int8(x>>63) | int8(uint64(-x)>>63) }

// evaluate5 is evaluate unrolled for dimension 4, the common case.
func evaluate5(normals []int64, p [5]int64, values []int64, signs []int8) bool {
	var size int64
	signs = signs[:len(values)]
	for i := range values {
		n := (*[5]int64)(normals[i*5 : i*5+5])
		s := n[0]*p[0] + n[1]*p[1] + n[2]*p[2] + n[3]*p[3] + n[4]*p[4]
		values[i], signs[i], size = s, sign(s), size|(s+1<<NormalBits)
	}
	return size>>(NormalBits+1) == 0
}

func (a *smallArithmetic) combine(pairs []pair) bool {
	start := len(a.normals)
	a.normals = slices.Grow(a.normals, len(pairs)*a.width)[:start+len(pairs)*a.width]
	for k, pr := range pairs {
		out := a.normals[start+k*a.width:][:a.width]
		p, n := a.normal(int(pr.positive))[:len(out)], a.normal(int(pr.negative))[:len(out)]
		vp, vn := a.values[pr.positive], a.values[pr.negative]
		for j := range out {
			out[j] = vp*n[j] - vn*p[j]
		}
		exact.SmallPrimitive(out)
	}
	return exact.Within(a.normals[start:], NormalBits)
}

func (a *smallArithmetic) eliminate(k int) bool {
	top, pivot := a.normal(k), a.values[k]
	if pivot < 0 {
		pivot = -pivot
		for j := range top {
			top[j] = -top[j]
		}
	}
	for i, value := range a.values {
		if i != k && value != 0 {
			row := a.normal(i)
			for j := range row {
				row[j] = pivot*row[j] - value*top[j]
			}
			exact.SmallPrimitive(row)
		}
	}
	return exact.Within(a.normals, NormalBits)
}

// removeRows deletes rows, given in increasing order, filling each gap, from the last
// to the first, with the last row.
func removeRows[T int64 | uint64 | float64 | exact.Vector](rows []T, width int, doomed []int32) []T {
	for k := len(doomed) - 1; k >= 0; k-- {
		last := len(rows) - width
		at := int(doomed[k]) * width
		if width == 1 {
			rows[at] = rows[last]
		} else {
			copy(rows[at:], rows[last:])
		}
		rows = rows[:last]
	}
	return rows
}
