package lp

import (
	"math"
	"math/big"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
)

// roundedSolution returns the least multiple of x, among powers of two, that rounds
// to a solution, or nil if there is none. That is the most readable one.
func (s *System) roundedSolution() exact.Vector {
	largest := max(slices.Max(s.x), -slices.Min(s.x))
	if !(largest < safeProductDouble) {
		return nil
	}
	for scale := 1.0; scale <= 8*smallSize; scale *= 2 {
		attempt := s.roundToIntegers
		if !s.large && (scale*largest+1)*s.weight < 1<<53 {
			attempt = s.roundToFloats
		}
		if x := attempt(scale); x != nil {
			return x
		}
	}
	return nil
}

// roundToFloats is the quick way to round scale times x and check it. The rows and the
// result must be so small that floats multiply them exactly.
func (s *System) roundToFloats(scale float64) exact.Vector {
	for j := range s.dense {
		s.dense[j] = math.Floor(max(scale*s.x[j]+0.5, 0))
	}
	for _, r := range s.rows {
		if r != nil && r.floatDot(s.dense) <= 0 {
			return nil
		}
	}
	x := make(exact.Vector, s.n)
	for j, v := range s.dense {
		x[j] = nearest(v)
	}
	return x
}

// roundToIntegers returns scale times x, rounded, if that is a solution.
func (s *System) roundToIntegers(scale float64) exact.Vector {
	x := make(exact.Vector, s.n)
	for j := range x {
		if s.x[j] <= 0 {
			continue
		}
		x[j] = nearest(scale * s.x[j])
		if s.steep {
			x[j] = x[j].Add(nearest(scale * s.low[j]))
		}
	}
	for _, r := range s.rows {
		if r != nil && r.Dot(x).Sign() <= 0 {
			return nil
		}
	}
	return x
}

// nearest rounds a finite float to an integer.
func nearest(v float64) exact.Int {
	if math.Abs(v) < 1<<62 {
		return exact.New(int64(math.Round(v)))
	}
	whole, _ := big.NewFloat(v).Int(nil)
	return exact.FromBig(whole)
}
