package kernel

import "math"

// Exp and Log leave to package math the arguments outside these ranges.
const (
	expRange       = 700
	smallestNormal = 0x1p-1022
)

// ln 2 is split so that an exponent times ln2Hi is exact.
const (
	ln2Hi = 0x1.62e42feep-1
	ln2Lo = math.Ln2 - ln2Hi
)

// Bit patterns with which Log splits its argument into 2^k·m, with m in [√½, √2).
const (
	rootHalfBits = 0x3fe6a09e667f3bcd
	oneBits      = 0x3ff0000000000000
	mantissaBits = 1<<52 - 1
)

// expTaylor is cut where the next term is below 5e-18 on [-ln 2/2, ln 2/2].
var expTaylor = [14]float64{1. / 6227020800, 1. / 479001600, 1. / 39916800, 1. / 3628800, 1. / 362880, 1. / 40320,
	1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1}

// logTaylor is the series in s² of ln((1+s)/(1-s))/s, cut below 2e-18 for |s| < 0.172.
var logTaylor = [11]float64{2. / 21, 2. / 19, 2. / 17, 2. / 15, 2. / 13, 2. / 11, 2. / 9, 2. / 7, 2. / 5, 2. / 3, 2}

// The constants of Exp and Log, in the order the assembly reads them.
var (
	expTable = widen(expTaylor[:], -expRange, expRange, math.Log2E, trig.round, -ln2Hi, -ln2Lo)
	logTable = widen(logTaylor[:], smallestNormal, math.MaxFloat64, math.Float64frombits(oneBits-rootHalfBits),
		1<<52, 1<<52+1023, math.Float64frombits(mantissaBits), math.Float64frombits(rootHalfBits), 1, math.Ln2)
)

// widen lists the constants and then the series, with each number a whole vector wide.
func widen(series []float64, constants ...float64) (table []float64) {
	for _, c := range append(constants, series...) {
		table = append(table, c, c, c, c)
	}
	return table
}

// horner returns the value at x of a polynomial whose highest coefficient comes first.
func horner(coefficients []float64, x float64) float64 {
	sum := coefficients[0]
	for _, c := range coefficients[1:] {
		sum = math.FMA(sum, x, c)
	}
	return sum
}

// Exp sets dst[i] to the exponential of x[i], with a relative error below 5e-16.
func Exp(dst, x []float64) { mapInRange(dst, x, expTable, expAVX2, preciseExp) }

// Log sets dst[i] to the natural logarithm of x[i], with a relative error below 1e-15.
func Log(dst, x []float64) { mapInRange(dst, x, logTable, logAVX2, preciseLog) }

// mapInRange sets dst[i] to f(x[i]). The assembly for f stops at the first vector
// with an argument out of its range, and returns how many elements it did.
func mapInRange(dst, x, table []float64, assembly func(dst, x, table *float64, n int) int, f func(float64) float64) {
	x = x[:len(dst)]
	for i := 0; i < len(dst); {
		if n := prefix(len(dst) - i); n > 0 {
			i += assembly(&dst[i], &x[i], &table[0], n)
		}
		for end := min(i+4, len(dst)); i < end; i++ {
			dst[i] = f(x[i])
		}
	}
}

func preciseExp(x float64) float64 {
	if !(math.Abs(x) <= expRange) {
		return math.Exp(x)
	}
	t := math.FMA(x, math.Log2E, trig.round)
	k := t - trig.round
	r := math.FMA(k, -ln2Lo, math.FMA(k, -ln2Hi, x))
	return timesPowerOfTwo(horner(expTaylor[:], r), t)
}

// timesPowerOfTwo returns p·2^k, given t = k + trig.round, whose low bits hold k.
func timesPowerOfTwo(p, t float64) float64 {
	return math.Float64frombits(math.Float64bits(p) + math.Float64bits(t)<<52)
}

func preciseLog(x float64) float64 {
	if !(x >= smallestNormal && x <= math.MaxFloat64) {
		return math.Log(x)
	}
	shifted := math.Float64bits(x) + (oneBits - rootHalfBits)
	k := float64(shifted>>52) - 1023
	m := math.Float64frombits(shifted&mantissaBits + rootHalfBits)
	s := (m - 1) / (m + 1)
	return math.FMA(k, math.Ln2, s*horner(logTaylor[:], s*s))
}

// Sqrt sets dst[i] to the square root of x[i].
func Sqrt(dst, x []float64) {
	x = x[:len(dst)]
	n := prefix(len(dst))
	if n > 0 {
		sqrtAVX2(&dst[0], &x[0], n)
	}
	for i := n; i < len(dst); i++ {
		dst[i] = math.Sqrt(x[i])
	}
}

// Div sets dst[i] = a[i]/b[i].
func Div(dst, a, b []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	n := prefix(len(dst))
	if n > 0 {
		divAVX2(&dst[0], &a[0], &b[0], n)
	}
	for i := n; i < len(dst); i++ {
		dst[i] = a[i] / b[i]
	}
}

// AddScaled adds s*a[i] to dst[i].
func AddScaled(dst []float64, s float64, a []float64) {
	a = a[:len(dst)]
	n := prefix(len(dst))
	if n > 0 {
		addScaledAVX2(&dst[0], &a[0], s, n)
	}
	for i := n; i < len(dst); i++ {
		dst[i] = math.FMA(s, a[i], dst[i])
	}
}

// Dots sets dst[k] to the Dot of x with row k of a row-major matrix whose rows
// are as long as x.
func Dots(dst, x, matrix []float64) {
	n := len(x)
	matrix = matrix[:len(dst)*n]
	// The assembly takes the rows in fours, and the elements of each in eights.
	done := 0
	for ; n >= 8 && done < prefix(len(dst)); done += 4 {
		fourDotsAVX2(&dst[done], &x[0], &matrix[done*n], n, n&^7)
	}
	for k := range done {
		for i := n &^ 7; i < n; i++ {
			dst[k] = math.FMA(x[i], matrix[k*n+i], dst[k])
		}
	}
	for k := done; k < len(dst); k++ {
		dst[k] = Dot(x, matrix[k*n:])
	}
}
