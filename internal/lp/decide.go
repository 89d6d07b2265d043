package lp

import (
	"context"
	"errors"

	"github.com/facetwork/facetwork/internal/exact"
)

// ErrUndecided is returned by an impatient [System] that doubles cannot decide.
var ErrUndecided = errors.New("the linear program needs more than 30 digits")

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
	var rounded exact.Vector
	x, feasible, err := s.decide(ctx, func() bool {
		rounded = s.roundedSolution()
		return rounded != nil
	})
	switch {
	case err != nil:
		return Certificate{}, err
	case x != nil:
		return Certificate{X: x}, nil
	case feasible:
		return Certificate{X: rounded}, nil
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
	_, feasible, err := s.decide(ctx, s.provenPositive)
	return feasible, err
}

// Refuted reports whether the system was proved infeasible. False is only the
// floats' opinion, which is enough for a search to go on.
func (s *System) Refuted(ctx context.Context) (bool, error) {
	_, feasible, err := s.decide(ctx, func() bool { return true })
	return !feasible && err == nil, err
}

// decide tries the floats from where they are, then doubles from the start,
// and then integers, which alone return a solution. A feasible proposal stands
// if accept says so.
func (s *System) decide(ctx context.Context, accept func() bool) (x exact.Vector, feasible bool, err error) {
	// A solve from the start takes about one pivot for each constraint.
	for attempt, pivots := range [...]int{2, 8} {
		if attempt > 0 {
			s.steep, s.low = true, filled(s.low, len(s.x), 0)
			s.restart()
		}
		if v := s.try(ctx, pivots, accept); v != undecided {
			return nil, v == isFeasible, nil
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

// try returns the verdict that the floats propose, if it stands its check.
func (s *System) try(ctx context.Context, pivots int, accept func() bool) verdict {
	v := s.propose(ctx, pivots)
	if v == isFeasible && !accept() || v == isInfeasible && !s.refute() {
		return undecided
	}
	return v
}

// provenPositive reports whether every row is positive at x, or at a rounded multiple of it.
func (s *System) provenPositive() bool { return s.surelyPositive() || s.roundedSolution() != nil }

// safeProduct bounds the product of a row's number of terms k, its size and the
// largest entry of x. Rounding then changes the row's value by at most
// 2^-52 times that product, which is 1/16. Doubles have 48 more bits.
const (
	safeProduct       = 1 << 48
	safeProductDouble = safeProduct << 48
)

// surelyPositive reports whether the floats' own values prove a feasible
// proposal. Each row came out at leastValue or more. Rounding accounts for 1/16
// of that, and raising the entries of x that are below zero for less than
// smallSize times boundTolerance, so the exact value is positive.
func (s *System) surelyPositive() bool {
	limit := safeProduct / max(s.weight, 1)
	if s.steep {
		limit *= safeProductDouble / safeProduct
	}
	for _, v := range s.x {
		if !(v < limit) {
			return false
		}
	}
	return !s.large
}
