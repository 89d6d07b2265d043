package lp

import (
	"context"
	"math"
	"slices"
)

type verdict int

const (
	undecided verdict = iota
	isFeasible
	isInfeasible
)

// Tolerances shape only what is proposed.
const (
	// A violated row is raised to 1, but a row need only be positive, so it is
	// left alone until it falls below leastValue.
	leastValue     = 0.25
	boundTolerance = 1e-8
	// A pivot must exceed this share of the largest entry beside it.
	pivotTolerance       = 1e-9
	pivotToleranceDouble = 1e-23
	// A pivot smaller than this may be an error that the factors have gathered, and is
	// taken only from fresh ones.
	doubtfulPivot = 1e-4
	// maxRepeats is how often rounding may undo an active constraint before the method gives up.
	maxRepeats = 20
)

// propose runs the dual simplex method, for at most some pivots for each constraint.
func (s *System) propose(ctx context.Context, pivots int) verdict {
	repeats := 0
	for step := range pivots*(s.n+len(s.rows)) + 1 {
		if repeats > maxRepeats || step%64 == 63 && ctx.Err() != nil {
			break
		}
		gap := s.mostViolated()
		if s.violated == unconstrained {
			return isFeasible
		}
		if step%32 == 31 && s.crowded() {
			s.refactorise()
		}
		s.expressViolated()
		leaving := s.ratioTest()
		if leaving.index < 0 {
			return isInfeasible
		}
		if math.Abs(leaving.value) < s.doubtful() && len(s.factors.entries) > s.fresh {
			s.refactorise()
			continue
		}
		if s.active[leaving.index] == s.violated {
			repeats++
		}
		s.pivot(leaving, gap)
	}
	return undecided
}

// mostViolated sets s.violated, to unconstrained if there is none, and returns
// by how much it is. All the rows are scanned only when the suspects are satisfied.
func (s *System) mostViolated() (gap float64) {
	gap = s.worstSuspect()
	if s.violated == unconstrained && s.checked < len(s.rows) {
		s.findSuspects()
		gap = s.worstSuspect()
	}
	if s.violated != unconstrained {
		return gap
	}
	for j, v := range s.x {
		if v < -boundTolerance && -v > gap {
			s.violated, gap = constraint(j), -v
		}
	}
	return gap
}

func (s *System) findSuspects() {
	x, short := s.x, s.short
	threshold := leastValue
	if s.steep {
		threshold += s.weight * slices.Max(x) / safeProduct
	}
	for slot := s.checked; slot < len(short); slot++ {
		if !(short[slot].dot(x) >= threshold) && s.rows[slot] != nil {
			s.suspects = append(s.suspects, int32(slot))
		}
	}
	s.checked = len(short)
}

// worstSuspect drops the suspects that are satisfied, and chooses among the rest.
func (s *System) worstSuspect() (gap float64) {
	s.violated = unconstrained
	kept, worst := s.suspects[:0], 0.0
	for _, slot := range s.suspects {
		r := s.rows[slot]
		if r == nil {
			continue
		}
		var value float64
		if s.steep {
			value = s.preciseValue(r)
		} else {
			value = r.floatDot(s.x)
		}
		if value >= leastValue {
			continue
		}
		kept = append(kept, slot)
		score := (1 - value) / r.size
		if s.violated == unconstrained || score > worst {
			s.violated, gap, worst = constraint(s.n)+constraint(slot), 1-value, score
		}
	}
	s.suspects = kept
	return gap
}

// expressViolated fills alpha.
func (s *System) expressViolated() {
	v := s.dense
	clear(v)
	if int(s.violated) < s.n {
		v[s.violated] = 1
	} else {
		for _, t := range s.rows[int(s.violated)-s.n].terms {
			v[t.index] = t.value
		}
	}
	least := 10 * s.express(v)
	s.alpha = s.alpha[:0]
	for k, a := range v {
		if math.Abs(a) > least {
			s.alpha = append(s.alpha, entry[float64]{int32(k), a})
		}
	}
}

// ratioTest returns the entry of alpha whose constraint is cheapest to let go.
// Its index is -1 if none would raise the violated constraint.
func (s *System) ratioTest() entry[float64] {
	// The error of every entry grows with the largest.
	tolerance := pivotTolerance
	if s.steep {
		tolerance = pivotToleranceDouble
	}
	noise := tolerance
	for _, a := range s.alpha {
		noise = max(noise, tolerance*math.Abs(a.value))
	}
	best, least := entry[float64]{index: -1}, math.Inf(1)
	for _, a := range s.alpha {
		rate, cost := a.value, s.cost[a.index]
		if s.active[a.index] == unconstrained {
			rate, cost = math.Abs(rate), math.Abs(cost)
		}
		if rate > noise && cost < least*rate {
			best, least = a, cost/rate
		}
	}
	return best
}

// pivot puts the violated constraint in the place of the leaving one, and moves
// x until it holds.
func (s *System) pivot(leaving entry[float64], gap float64) {
	k := leaving.index
	ratio := math.Abs(s.cost[k] / leaving.value)
	for _, a := range s.alpha {
		if a.index != k {
			s.cost[a.index] -= ratio * a.value
			s.factors.entries = append(s.factors.entries, a)
		}
	}
	s.factors.close(k, 1/leaving.value)
	s.active[k], s.cost[k] = s.violated, ratio
	s.checked = 0
	if s.steep {
		s.pivotDoubles(k, gap)
		return
	}

	move := s.dense
	clear(move)
	move[k] = gap
	solve(&s.factors, move)
	x := s.x[:len(move)]
	for j, v := range move {
		x[j] += v
	}
}
