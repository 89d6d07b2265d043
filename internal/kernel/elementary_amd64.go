//go:build !noasm

package kernel

import "math"

// The constants of Exp and Log, each a whole vector wide, in the order the assembly reads them.
var (
	expTable = widen(append([]float64{-expRange, expRange, math.Log2E, trig.round, -ln2Hi, -ln2Lo}, expTaylor[:]...))
	logTable = widen(append([]float64{smallestNormal, math.MaxFloat64, math.Float64frombits(oneBits - rootHalfBits),
		1 << 52, 1<<52 + 1023, math.Float64frombits(mantissaBits), math.Float64frombits(rootHalfBits), 1, math.Ln2},
		logTaylor[:]...))
)

func widen(constants []float64) []float64 {
	var table []float64
	for _, c := range constants {
		table = append(table, c, c, c, c)
	}
	return table
}

// expVector and logVector stop at the first vector with an argument out of range.
func expVector(dst, x []float64) int {
	n := prefix(len(dst))
	if n == 0 {
		return 0
	}
	return expAVX2(&dst[0], &x[0], &expTable[0], n)
}

func logVector(dst, x []float64) int {
	n := prefix(len(dst))
	if n == 0 {
		return 0
	}
	return logAVX2(&dst[0], &x[0], &logTable[0], n)
}

func sqrtVector(dst, x []float64) int {
	n := prefix(len(dst))
	if n > 0 {
		sqrtAVX2(&dst[0], &x[0], n)
	}
	return n
}

func divVector(dst, a, b []float64) int {
	n := prefix(len(dst))
	if n > 0 {
		divAVX2(&dst[0], &a[0], &b[0], n)
	}
	return n
}

func addScaledVector(dst []float64, s float64, a []float64) int {
	n := prefix(len(dst))
	if n > 0 {
		addScaledAVX2(&dst[0], &a[0], s, n)
	}
	return n
}

// dotsVector takes rows in fours, and of each the elements in eights.
func dotsVector(dst, x, matrix []float64) int {
	if len(x) < 8 {
		return 0
	}
	rows := prefix(len(dst))
	for k := 0; k < rows; k += 4 {
		fourDotsAVX2(&dst[k], &x[0], &matrix[k*len(x)], len(x), len(x)&^7)
	}
	return rows
}

//go:noescape
func expAVX2(dst, x, table *float64, n int) int

//go:noescape
func logAVX2(dst, x, table *float64, n int) int

//go:noescape
func sqrtAVX2(dst, x *float64, n int)

//go:noescape
func divAVX2(dst, a, b *float64, n int)

//go:noescape
func addScaledAVX2(dst, a *float64, s float64, n int)

//go:noescape
func fourDotsAVX2(dst, x, matrix *float64, stride, n int)
