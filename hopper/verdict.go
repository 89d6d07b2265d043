package hopper

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
)

// A Verdict says how good a polytope is. A search maximises its value, which a
// game gives in either Value or Real. It may be negative.
type Verdict struct {
	// Value is a value that is always a whole number.
	Value int `json:"value"`
	// Real is a value that need not be. A judge rounds it down, with [RoundDown],
	// so that it is a proven lower bound.
	Real float64 `json:"real,omitempty"`
	// Kind tells polytopes of one value apart, if the game collects several.
	Kind string `json:"kind,omitempty"`
	// Trivial marks a well-known polytope, which is kept but meets no goal.
	Trivial bool `json:"trivial,omitempty"`
}

// Number returns the value, whichever field holds it.
func (v Verdict) Number() float64 { return float64(v.Value) + v.Real }

// Decimal returns the value in decimal notation, rounded down to 15 digits if it is real.
func (v Verdict) Decimal() string {
	if v.Real == 0 || !v.finite() {
		return strconv.Itoa(v.Value)
	}
	x := v.Number()
	places := max(0, 14-int(math.Floor(math.Log10(math.Abs(x)))))
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil)
	exact := new(big.Rat).SetFloat64(x)
	digits := new(big.Int).Mul(exact.Num(), unit)
	digits.Div(digits, exact.Denom())
	exact.SetFrac(digits, unit)
	places, _ = exact.FloatPrec()
	return exact.FloatString(places)
}

// RoundDown returns the greatest float that is not above x.
func RoundDown(x *big.Rat) float64 {
	nearest, _ := x.Float64()
	exact := new(big.Rat).SetFloat64(nearest) // nil for an infinity
	if math.IsInf(nearest, 1) || exact != nil && exact.Cmp(x) > 0 {
		return math.Nextafter(nearest, math.Inf(-1))
	}
	return nearest
}

func (v Verdict) finite() bool { return math.Abs(v.Real) <= math.MaxFloat64 }

func (v Verdict) compareValues(w Verdict) int {
	if v.Real == 0 && w.Real == 0 {
		return cmp.Compare(v.Value, w.Value)
	}
	return cmp.Compare(v.Number(), w.Number())
}
