package kernel

import "math"

// prefix returns how many of n elements the assembly takes: whole vectors, or none
// without AVX2. Each kernel finishes the rest in Go, and that loop is its portable twin.
func prefix(n int) int {
	if !useAVX2 {
		return 0
	}
	return n &^ 3
}

// Fill sets every x[i] to v.
func Fill(x []float64, v float64) {
	if len(x) == 0 {
		return
	}
	x[0] = v
	for n := 1; n < len(x); n *= 2 {
		copy(x[n:], x[:n])
	}
}

// Mul sets dst[i] = a[i]*b[i].
func Mul(dst, a, b []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	n := prefix(len(dst))
	if n > 0 {
		mulAVX2(&dst[0], &a[0], &b[0], n)
	}
	for i := n; i < len(dst); i++ {
		dst[i] = a[i] * b[i]
	}
}

// Add adds a[i] to dst[i].
func Add(dst, a []float64) { AddScaled(dst, 1, a) }

// AddMul adds a[i]*b[i] to dst[i].
func AddMul(dst, a, b []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	n := prefix(len(dst))
	if n > 0 {
		addMulAVX2(&dst[0], &a[0], &b[0], n)
	}
	for i := n; i < len(dst); i++ {
		dst[i] = math.FMA(a[i], b[i], dst[i])
	}
}

// Scale sets dst[i] = s*a[i].
func Scale(dst []float64, s float64, a []float64) {
	a = a[:len(dst)]
	n := prefix(len(dst))
	if n > 0 {
		scaleAVX2(&dst[0], &a[0], s, n)
	}
	for i := n; i < len(dst); i++ {
		dst[i] = s * a[i]
	}
}

// Dot returns the sum of a[i]*b[i].
func Dot(a, b []float64) float64 {
	b = b[:len(a)]
	n := len(a) &^ 7
	var sum float64
	if prefix(n) > 0 {
		sum = dotAVX2(&a[0], &b[0], n)
	} else {
		var s [8]float64
		for i := range n {
			s[i&7] = math.FMA(a[i], b[i], s[i&7])
		}
		sum = ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]))
	}
	for i := n; i < len(a); i++ {
		sum = math.FMA(a[i], b[i], sum)
	}
	return sum
}

// AddSign adds s[i] times the sign of w[i] to dst[i]: the gradient of an L1
// penalty, which is taken to be zero at zero.
func AddSign(dst, s, w []float64) {
	s, w = s[:len(dst)], w[:len(dst)]
	n := prefix(len(dst))
	if n > 0 {
		addSignAVX2(&dst[0], &s[0], &w[0], n)
	}
	for i := n; i < len(dst); i++ {
		var d float64
		if w[i] != 0 {
			d = s[i] * math.Copysign(1, w[i])
		}
		dst[i] += d
	}
}

// Mask turns random words into a dropout mask: dst[i] is 0 if the i-th 16 bits of
// random, counted from the low end of each word, are below cut, and otherwise keep.
func Mask(dst []float64, random []uint64, cut uint16, keep float64) {
	random = random[:(len(dst)+3)/4]
	n := prefix(len(dst))
	if n > 0 {
		maskAVX2(&dst[0], &random[0], uint64(cut), keep, n)
	}
	for i := n; i < len(dst); i++ {
		dst[i] = keep
		if uint16(random[i/4]>>(i%4*16)) < cut {
			dst[i] = 0
		}
	}
}

// trig holds the constants of SinCos, in the order the assembly reads them.
// The Taylor series are cut where the next term is below 2e-17 on [-π/2, π/2].
var trig = struct {
	invPi, round, negPiHi, negPiLo float64
	sin, cos                       [11]float64
}{
	invPi:   1 / math.Pi,
	round:   3 << 51, // adding it leaves the nearest integer in the low bits
	negPiHi: -math.Pi,
	negPiLo: -1.2246467991473532e-16,
	sin: [11]float64{1. / 51090942171709440000, -1. / 121645100408832000, 1. / 355687428096000, -1. / 1307674368000,
		1. / 6227020800, -1. / 39916800, 1. / 362880, -1. / 5040, 1. / 120, -1. / 6, 1},
	cos: [11]float64{1. / 2432902008176640000, -1. / 6402373705728000, 1. / 20922789888000, -1. / 87178291200,
		1. / 479001600, -1. / 3628800, 1. / 40320, -1. / 720, 1. / 24, -1. / 2, 1},
}

// SinCos sets sin[i] and cos[i] to the sine and cosine of x[i], with an absolute
// error below 1e-15 for |x[i]| up to 1e12. Beyond 1e15 the results mean nothing.
func SinCos(sin, cos, x []float64) {
	sin, cos = sin[:len(x)], cos[:len(x)]
	n := prefix(len(x))
	if n > 0 {
		sinCosAVX2(&sin[0], &cos[0], &x[0], &trig.invPi, n)
	}
	for i := n; i < len(x); i++ {
		t := math.FMA(x[i], trig.invPi, trig.round)
		k := t - trig.round
		r := math.FMA(k, trig.negPiLo, math.FMA(k, trig.negPiHi, x[i]))
		s, c := horner(trig.sin[:], r*r), horner(trig.cos[:], r*r)
		odd := math.Float64bits(t) << 63
		sin[i] = math.Float64frombits(math.Float64bits(s*r) ^ odd)
		cos[i] = math.Float64frombits(math.Float64bits(c) ^ odd)
	}
}
