package lp

import (
	"context"
	"errors"

	"github.com/facetwork/facetwork/internal/exact"
)

// ErrUndecided is returned by an impatient [System] that floats cannot decide.
var ErrUndecided = errors.New("the linear program needs more digits than floats have")

// Certificate proves one of the two alternatives. Exactly one field is set.
type Certificate struct {
	// X is non-negative, and every row is positive on it.
	X exact.Vector
	// Y has a non-negative weight for each slot, not all zero, and no entry
	// of the weighted sum of the rows is positive.
	Y exact.Vector
}

// Solve decides the system.
func (s *System) Solve(ctx context.Context) (Certificate, error) {
	x, feasible, err := s.decide(ctx, s.roundsToSolution)
	switch {
	case err != nil:
		return Certificate{}, err
	case x != nil:
		return Certificate{X: x}, nil
	case feasible:
		return Certificate{X: exact.VectorOf(s.rounded)}, nil
	}
	y := make(exact.Vector, len(s.rows))
	for i, slot := range s.conflict {
		y[slot] = s.weights[i]
	}
	y.MakePrimitive()
	return Certificate{Y: y}, nil
}

// Feasible decides the system without building the certificate.
func (s *System) Feasible(ctx context.Context) (bool, error) {
	_, feasible, err := s.decide(ctx, func() bool { return s.surelyPositive() || s.roundsToSolution() })
	return feasible, err
}

// Refuted reports whether the system was proved infeasible. False is only the
// floats' opinion, which is enough for a search to go on.
func (s *System) Refuted(ctx context.Context) (bool, error) {
	_, feasible, err := s.decide(ctx, func() bool { return true })
	return !feasible && err == nil, err
}

// decide tries the floats from where they are, then the floats from the start,
// and then integers, which alone return a solution. A feasible proposal stands
// if accept says so.
func (s *System) decide(ctx context.Context, accept func() bool) (x exact.Vector, feasible bool, err error) {
	// A solve from the start takes about one pivot for each constraint.
	for attempt, pivots := range [...]int{2, 8} {
		if attempt > 0 {
			s.restart()
		}
		switch s.propose(ctx, pivots) {
		case proposedFeasible:
			if accept() {
				return nil, true, nil
			}
		case proposedInfeasible:
			if s.refute() {
				return nil, false, nil
			}
		}
		if ctx.Err() != nil {
			return nil, false, context.Cause(ctx)
		}
	}
	if s.Impatient {
		return nil, false, ErrUndecided
	}
	x, err = s.solveExactly(ctx)
	return x, x != nil, err
}

// roundsToSolution leaves in s.rounded the least multiple of x, among powers of
// two, that rounds to a solution. That is the most readable one.
func (s *System) roundsToSolution() bool {
	for scale := 1.0; scale <= 8*smallSize; scale *= 2 {
		if s.checkRounded(scale) {
			return true
		}
	}
	return false
}

// safeProduct bounds the product of a row's number of terms k, its size and the
// largest entry of x. Rounding then changes the row's value by at most
// 2^-52 times that product, which is 1/16.
const safeProduct = 1 << 48

// surelyPositive reports whether the floats' own values prove a feasible
// proposal. Each row came out at leastValue or more. Rounding accounts for 1/16
// of that, and raising the entries of x that are below zero for less than
// smallSize times boundTolerance, so the exact value is positive.
func (s *System) surelyPositive() bool {
	limit := safeProduct / max(s.weight, 1)
	for _, v := range s.x {
		if !(v < limit) {
			return false
		}
	}
	return !s.large
}

// A small row on entries below maxRounded stays below 2^62.
const maxRounded = 1 << 42

// checkRounded rounds scale * x into s.rounded and checks it exactly.
func (s *System) checkRounded(scale float64) bool {
	narrow := true
	for j := range s.rounded {
		v := scale * s.x[j]
		if !(v < 1<<62) {
			return false
		}
		s.rounded[j] = int64(max(v+0.5, 0))
		narrow = narrow && v < maxRounded
	}
	var wide exact.Vector
	for _, r := range s.rows {
		var sum int64
		switch {
		case r == nil:
			continue
		case r.small && narrow:
			for _, t := range r.terms {
				sum += int64(t.value) * s.rounded[t.index]
			}
		default:
			if wide == nil {
				wide = exact.VectorOf(s.rounded)
			}
			sum = int64(r.Dot(wide).Sign())
		}
		if sum <= 0 {
			return false
		}
	}
	return true
}
