package lp

import (
	"math"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
)

// refute turns an infeasible proposal into a proof, if it can. It leaves the rows
// in s.conflict and their multipliers in s.weights.
func (s *System) refute() bool {
	s.conflict, s.weights = s.conflict[:0], s.weights[:0]
	scale := s.commonDenominator()
	use := func(c constraint, weight float64) {
		if int(c) >= s.n {
			s.conflict = append(s.conflict, int(c)-s.n)
			s.weights = append(s.weights, exact.New(int64(min(max(math.Round(weight*scale), 0), 1<<62))))
		}
	}
	use(s.violated, 1)
	for _, a := range s.alpha {
		if c := s.active[a.index]; c != s.violated {
			use(c, -a.value)
		}
	}
	if s.isRefutation() {
		return true
	}
	s.solveWeights()
	return s.isRefutation()
}

// isRefutation checks the weighted rows exactly, and drops those of weight zero.
func (s *System) isRefutation() bool {
	s.sum = filled(s.sum, s.n, exact.Int{})
	for i, slot := range s.conflict {
		if s.weights[i].Sign() < 0 {
			return false
		}
		r := s.rows[slot]
		for k, j := range r.Index {
			s.sum[j] = s.sum[j].Add(s.weights[i].Mul(r.Coef[k]))
		}
	}
	isPositive := func(v exact.Int) bool { return v.Sign() > 0 }
	if slices.ContainsFunc(s.sum, isPositive) || !slices.ContainsFunc(s.weights, isPositive) {
		return false
	}
	kept := 0
	for i, weight := range s.weights {
		if !weight.IsZero() {
			s.conflict[kept], s.weights[kept] = s.conflict[i], weight
			kept++
		}
	}
	s.conflict, s.weights = s.conflict[:kept], s.weights[:kept]
	return true
}

// maxDenominator is about the largest that a float's digits can reveal.
const maxDenominator = 1 << 24

// commonDenominator proposes the least number that makes the weights in alpha whole.
func (s *System) commonDenominator() float64 {
	scale := 1.0
	for _, a := range s.alpha {
		if scale < maxDenominator {
			scale *= denominator(math.Abs(a.value) * scale)
		}
	}
	return scale
}

// denominator returns that of the first convergent of v's continued fraction
// that equals v but for rounding.
func denominator(v float64) float64 {
	tolerance := 1e-10 * v
	before, q, rest := 0.0, 1.0, v
	for q < maxDenominator && math.Abs(q*v-math.Round(q*v)) > q*tolerance {
		rest = 1 / (rest - math.Floor(rest))
		before, q = q, math.Floor(rest)*q+before
	}
	return q
}

// solveWeights finds in integers the weights with which the rows in conflict
// cancel on every variable whose bound takes no part.
func (s *System) solveWeights() {
	equations := make([]equation, s.n)
	for i, slot := range s.conflict {
		r := s.rows[slot]
		for k, j := range r.Index {
			if !r.Coef[k].IsZero() {
				equations[j].unknowns = append(equations[j].unknowns, i)
				equations[j].coef = append(equations[j].coef, r.Coef[k])
			}
		}
	}
	if int(s.violated) < s.n {
		equations[s.violated] = equation{}
	}
	for _, a := range s.alpha {
		if c := s.active[a.index]; c != unconstrained && int(c) < s.n {
			equations[c] = equation{}
		}
	}
	s.weights = kernelVector(equations, len(s.conflict))
	if slices.ContainsFunc(s.weights, func(w exact.Int) bool { return w.Sign() < 0 }) {
		s.weights.Negate()
	}
}
