package lp

import "math"

// double is a number of about 104 bits, the sum of a float and a far smaller one
// (Dekker's double-length arithmetic). The error of each operation is below 2^-100
// times the sizes of the terms that it adds.
type double struct{ high, low float64 }

var one = double{high: 1}

// twoSum returns a sum, and exactly what rounding took from it (Knuth).
func twoSum(a, b float64) (sum, lost float64) {
	sum = a + b
	change := sum - a
	return sum, (a - (sum - change)) + (b - change)
}

// minusProduct returns s - a b.
func (s double) minusProduct(a, b double) double {
	// The conversion keeps the compiler from fusing this product with a later sum.
	product := float64(a.high * b.high)
	productError := math.FMA(a.high, b.high, -product) + a.high*b.low + a.low*b.high
	difference, differenceError := twoSum(s.high, -product)
	s.high, s.low = twoSum(difference, s.low+differenceError-productError)
	return s
}

func (s double) negated() double { return double{-s.high, -s.low} }

func (s double) plus(a double) double { return s.minusProduct(a, one.negated()) }

func (s double) times(a double) double { return double{}.minusProduct(s.negated(), a) }

// reciprocal improves that of the leading float by a step of Newton's method.
func (s double) reciprocal() double {
	if s.low == 0 && math.Abs(s.high) == 1 { // as most pivots are
		return s
	}
	guess := double{high: 1 / s.high}
	residual := one.minusProduct(s, guess)
	return guess.minusProduct(guess, residual.negated())
}

// minusDot returns s less the product of a sparse and a dense vector. It is a chain of
// minusProduct that gathers the low parts on the side, so that no step waits for them.
func minusDot(s double, sparse []entry[double], dense []double) double {
	for _, t := range sparse {
		a, b := t.value, dense[t.index]
		if b.high == 0 {
			continue
		}
		product := float64(a.high * b.high)
		productError := math.FMA(a.high, b.high, -product) + a.high*b.low + a.low*b.high
		difference, differenceError := twoSum(s.high, -product)
		s = double{difference, s.low + (differenceError - productError)}
	}
	s.high, s.low = twoSum(s.high, s.low)
	return s
}
