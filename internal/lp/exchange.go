package lp

import (
	"context"
	"math"
	"slices"
)

// warmAttempts is how many times an exchange starts from the last basis. The later
// attempts are in doubles, each with other costs, since rounding may spoil one path
// of pivots and not the next.
const warmAttempts = 6

// Exchange takes the rows out of some slots and adds others, if the system is
// then feasible. It returns the slots of the added rows, which are valid until
// the next call. If the answer is no, the system stays as it was, and
// [System.Conflict] says why.
func (s *System) Exchange(ctx context.Context, remove []int, add []*Row) (slots []int, feasible bool, err error) {
	if s.steep && slices.Max(s.x) < gentle {
		s.flatten()
	}
	if s.crowded() {
		s.refactorise()
	}
	s.saved.copyFrom(&s.basis)
	etas, generation, steep := len(s.factors.etas), s.generation, s.steep
	settled := s.checked == len(s.rows) && len(s.suspects) == 0

	s.slots, s.removed = s.slots[:0], s.removed[:0]
	for _, r := range add {
		s.slots = append(s.slots, s.Add(r))
	}
	for _, slot := range remove {
		s.removed = append(s.removed, s.rows[slot])
		s.erase(slot)
	}
	feasible, err = s.decideExchange(ctx)
	if feasible {
		s.vacant = append(s.vacant, remove...)
		return s.slots, true, nil
	}

	for _, slot := range s.slots {
		s.erase(slot)
	}
	s.vacant = append(s.vacant, s.slots...)
	for i, slot := range remove {
		s.put(slot, s.removed[i])
	}
	s.goBack()
	if generation == s.generation {
		s.factors.truncate(etas)
		if s.steep {
			s.precise.truncate(etas)
		}
	} else {
		s.refactorise()
	}
	// What floats had checked is not known to the precision of doubles.
	if settled && steep == s.steep {
		s.checked = len(s.rows)
	}
	return s.slots, false, err
}

// decideExchange decides the system from the saved basis, or failing that from the start.
func (s *System) decideExchange(ctx context.Context) (bool, error) {
	s.dropErased()
	s.renewCosts()
	for attempt := range warmAttempts {
		if attempt > 0 {
			s.steep = true
			s.goBack()
			s.dropErased()
			s.refactorise()
			s.renewCosts()
			s.scatterCosts(attempt)
		}
		if v := s.try(ctx, 2, s.provenPositive); v != undecided {
			return v == isFeasible, nil
		}
	}
	return s.Feasible(ctx)
}

// goBack returns to the saved basis, but not to its factors.
func (s *System) goBack() {
	s.copyFrom(&s.saved)
	if s.steep && len(s.low) == 0 {
		s.low = filled(s.low, len(s.x), 0)
	}
	s.checked, s.suspects = 0, s.suspects[:0]
}

// dropErased lets go of the active rows that have been erased.
func (s *System) dropErased() {
	for k, c := range s.active {
		if int(c) >= s.n && s.rows[int(c)-s.n] == nil {
			s.active[k] = unconstrained
		}
	}
}

// renewCosts makes the basis optimal. Any positive costs do that for some objective,
// so no pivot is spent on restoring the old one. The sizes of its reduced costs still
// serve, and keep x small.
func (s *System) renewCosts() {
	for k := range s.cost {
		s.cost[k] = genericCost(k)
	}
	s.express(s.cost)
	for k, c := range s.cost {
		s.cost[k] = math.Abs(c) + leastCost
	}
}

const leastCost = 1e-3

// scatterCosts multiplies the reduced costs by factors from 1 to 256 that differ
// with every attempt, and so sends the method along another path.
func (s *System) scatterCosts(attempt int) {
	for k := range s.cost {
		s.cost[k] *= math.Pow(genericCost(k+attempt*s.n), 8)
	}
}
