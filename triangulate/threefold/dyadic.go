package threefold

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"

	"github.com/facetwork/facetwork/internal/exact"
)

// dyadic is the exact value of a vector of floats: whole / scale.
type dyadic struct {
	whole exact.Vector
	scale exact.Int
}

func newDyadic(x []float64) (dyadic, error) {
	lowest := 0
	for i, value := range x {
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return dyadic{}, fmt.Errorf("coordinate %d is %v", i+1, value)
		}
		_, exponent := oddPart(value)
		lowest = min(lowest, exponent)
	}
	d := dyadic{whole: make(exact.Vector, len(x)), scale: powerOfTwo(-lowest)}
	for i, value := range x {
		odd, exponent := oddPart(value)
		d.whole[i] = exact.New(odd).Mul(powerOfTwo(exponent - lowest))
	}
	return d, nil
}

// oddPart writes a finite x as odd * 2^exponent, and 0 as 0 * 2^0.
func oddPart(x float64) (odd int64, exponent int) {
	if x == 0 {
		return 0, 0
	}
	fraction, exponent := math.Frexp(x)
	mantissa := int64(fraction * (1 << 53))
	zeros := bits.TrailingZeros64(uint64(mantissa))
	return mantissa >> zeros, exponent - 53 + zeros
}

func powerOfTwo(n int) exact.Int {
	if n < 63 {
		return exact.New(1 << n)
	}
	return exact.FromBig(new(big.Int).Lsh(big.NewInt(1), uint(n)))
}

// quotient returns the float nearest to a / b, for a nonzero b.
func quotient(a, b exact.Int) float64 {
	if a.BitLen() <= 53 && b.BitLen() <= 53 {
		return a.Float() / b.Float()
	}
	dividend, divisor := new(big.Float).SetInt(a.Big()), new(big.Float).SetInt(b.Big())
	q, _ := new(big.Float).SetPrec(53).Quo(dividend, divisor).Float64()
	return q
}
