package estimate

import (
	"math"
	"math/big"
)

// BySum is the sum of the bounds of a list.
const BySum Proof = "sum"

// Total adds up the results of a list of polytopes. The zero value is the empty
// sum.
type Total struct {
	// Polytopes counts the results added, by method.
	Polytopes map[Method]int

	frsts, twoFaces  sum
	product, classes big.Int
	// withoutTwoFaces and withoutClasses are set once a result lacks them.
	withoutTwoFaces, withoutClasses bool
}

// Add includes one result.
func (t *Total) Add(r Result) {
	if t.Polytopes == nil {
		t.Polytopes = map[Method]int{}
	}
	t.Polytopes[r.Method]++
	t.frsts.add(r.Number)
	t.product.Add(&t.product, r.FacetProduct.Value)
	if r.TwoFace == nil {
		t.withoutTwoFaces = true
	} else {
		t.twoFaces.add(*r.TwoFace)
	}
	if r.Classes == nil {
		t.withoutClasses = true
	} else {
		t.classes.Add(&t.classes, r.Classes)
	}
}

// Sum returns the total number of FRSTs. It has an estimate only if every
// polytope has one. Its standard error takes theirs as independent, which they are
// if the polytopes differ. Its interval is the sum of theirs, since their small
// biases do not cancel.
func (t *Total) Sum() Number { return t.frsts.number() }

// TwoFace returns the sum of the polytopes' [Result.TwoFace], or nil if one lacks it.
func (t *Total) TwoFace() *Number {
	if t.withoutTwoFaces {
		return nil
	}
	n := t.twoFaces.number()
	return &n
}

// Classes returns the sum of the polytopes' [Result.Classes], or nil if one lacks it.
func (t *Total) Classes() *big.Int {
	if t.withoutClasses {
		return nil
	}
	return new(big.Int).Set(&t.classes)
}

// FacetProduct returns the sum of the polytopes' [Result.FacetProduct].
func (t *Total) FacetProduct() *big.Int { return new(big.Int).Set(&t.product) }

// sum adds up numbers.
type sum struct {
	lower, upper big.Int
	// Floats with a wide exponent, since counts can pass 10^308.
	low, estimate, high, variance big.Float
	// incomplete is set once a number has no estimate.
	incomplete bool
}

func (s *sum) add(n Number) {
	s.lower.Add(&s.lower, n.Lower.Value)
	s.upper.Add(&s.upper, n.Upper.Value)
	if n.Method == Bounds {
		s.incomplete = true
		return
	}
	s.low.Add(&s.low, widePow10(n.Low))
	s.high.Add(&s.high, widePow10(n.High))
	value := widePow10(n.Log10)
	s.estimate.Add(&s.estimate, value)
	value.Mul(value, big.NewFloat(n.StdErr*math.Ln10))
	s.variance.Add(&s.variance, value.Mul(value, value))
}

func (s *sum) number() Number {
	n := bounded(Bound{new(big.Int).Set(&s.lower), BySum}, Bound{new(big.Int).Set(&s.upper), BySum})
	if n.Method == Exact || s.incomplete {
		return n
	}
	var quotient big.Float
	relative, _ := quotient.Quo(quotient.Sqrt(&s.variance), &s.estimate).Float64()
	return n.withInterval(wideLog10(&s.low), wideLog10(&s.estimate), wideLog10(&s.high), relative/math.Ln10)
}

func widePow10(log float64) *big.Float {
	whole, fraction := math.Modf(log / math.Log10(2))
	return new(big.Float).SetMantExp(big.NewFloat(math.Exp2(fraction)), int(whole))
}

func wideLog10(x *big.Float) float64 {
	var mantissa big.Float
	exponent := x.MantExp(&mantissa)
	m, _ := mantissa.Float64()
	return math.Log10(m) + float64(exponent)*math.Log10(2)
}
