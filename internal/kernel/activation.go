package kernel

import "math"

// expLimit bounds the argument of roughExp. Nothing beyond it changes a sum that
// holds a 1, and products of several such numbers are still not subnormal.
const expLimit = 80

// GELU's argument to the logistic function is x(geluLinear + geluCubic x²).
const (
	geluLinear = 2 * math.Sqrt2 / math.SqrtPi
	geluCubic  = 0.044715 * geluLinear
)

// expSeries is Taylor's, cut where the next term is below 1e-14 on [-ln 2/2, ln 2/2].
var expSeries = expTaylor[2:]

// activationTable holds the constants of roughExp and GELU, in the order the assembly reads them.
var activationTable = widen(expSeries,
	-expLimit, expLimit, math.Log2E, trig.round, -math.Ln2, -geluCubic, -geluLinear, -3*geluCubic)

// roughExp is quicker than Exp, and accurate enough for an activation.
func roughExp(x float64) float64 {
	x = min(max(x, -expLimit), expLimit)
	t := math.FMA(x, math.Log2E, trig.round)
	r := math.FMA(t-trig.round, -math.Ln2, x)
	return timesPowerOfTwo(horner(expSeries, r), t)
}

// GELU sets y[i] to the tanh form of the Gaussian error linear unit at x[i]
// (Hendrycks and Gimpel, arXiv:1606.08415), and slope[i] to its derivative.
// The results mean nothing for an x that is not finite.
func GELU(y, slope, x []float64) {
	y, slope = y[:len(x)], slope[:len(x)]
	n := prefix(len(x))
	if n > 0 {
		geluAVX2(&y[0], &slope[0], &x[0], &activationTable[0], n)
	}
	for i := n; i < len(x); i++ {
		v := x[i]
		square := v * v
		gate := 1 / (1 + roughExp(v*math.FMA(square, -geluCubic, -geluLinear)))
		out := v * gate
		slope[i] = math.FMA(out*(1-gate), math.FMA(square, 3*geluCubic, geluLinear), gate)
		y[i] = out
	}
}

// Softmax replaces each column x of the row-major m×n matrix a by the softmax of
// scale·x, for a positive scale, to within 1e-13. It is vectorised along rows, so
// n is best a multiple of 4. The results mean nothing in a column that is not finite.
func Softmax(m, n int, a []float64, scale float64) {
	if m <= 0 || n <= 0 {
		return
	}
	_ = a[m*n-1]
	a = a[:m*n]
	done := prefix(n)
	if done > 0 {
		softmaxAVX2(&a[0], &activationTable[0], scale, m*n, n, done)
	}
	for j := done; j < n; j++ {
		top, sum := a[j], 0.
		for i := j; i < len(a); i += n {
			top = max(top, a[i])
		}
		for i := j; i < len(a); i += n {
			a[i] = roughExp((a[i] - top) * scale)
			sum += a[i]
		}
		inverse := 1 / sum
		for i := j; i < len(a); i += n {
			a[i] *= inverse
		}
	}
}
