package lp

import (
	"math"

	"github.com/facetwork/facetwork/internal/exact"
)

// System is a set of rows with the state of the floating-point method, which
// seeks x >= 0 with A x >= 1. Its memory is in proportion to the rows' entries.
type System struct {
	// Impatient makes the system return [ErrUndecided] where even doubles fail,
	// instead of solving in integers, which for hundreds of variables takes minutes.
	Impatient bool

	n int
	// rows has a nil in each of the vacant slots.
	rows   []*Row
	short  []shortRow
	vacant []int
	// checked counts the leading slots that x is known to satisfy, but for
	// those among the suspects.
	checked  int
	suspects []int32
	// weight bounds, for every small row, its size times its number of terms.
	weight float64
	// large is set once a row has been added that is not small.
	large bool

	basis
	factors factors[float64]
	// While the system is steep, it computes in doubles, and precise is the same
	// factors in those.
	steep   bool
	precise factors[double]
	// fresh is the number of entries that the last factorisation left, and
	// generation counts the factorisations.
	fresh, generation int

	// After an infeasible verdict, violated is the sum of the active constraints
	// with the weights in alpha.
	violated constraint
	alpha    []entry[float64]
	// After a proof, the rows in these slots with these weights are the refutation.
	conflict []int
	weights  exact.Vector

	// The rest is working memory.
	dense       []float64
	doubles     []double
	elimination elimination
	spare       basis
	saved       basis
	removed     []*Row
	slots       []int
	sum         exact.Vector
}

// constraint names x[j] >= 0 by j, and the row in slot i by n+i.
type constraint int32

// unconstrained stands in the basis for a row that has been removed. It still
// holds x in place, but may be let go in either direction.
const unconstrained constraint = -1

// basis is a point, the n constraints that fix it, and their reduced costs.
type basis struct {
	x, cost []float64
	active  []constraint
	// low has the rest of x in doubles, and is empty unless the system is steep.
	low []float64
}

func (b *basis) copyFrom(o *basis) {
	b.x = append(b.x[:0], o.x...)
	b.low = append(b.low[:0], o.low...)
	b.cost = append(b.cost[:0], o.cost...)
	b.active = append(b.active[:0], o.active...)
}

// New returns a system in n variables with no rows.
func New(n int) *System {
	s := &System{n: n, dense: make([]float64, n)}
	// A row with no terms still reads x[0].
	s.basis = basis{x: make([]float64, max(n, 1)), cost: make([]float64, n), active: make([]constraint, n)}
	s.restart()
	return s
}

// Reset removes all rows.
func (s *System) Reset() {
	s.rows, s.short, s.vacant = s.rows[:0], s.short[:0], s.vacant[:0]
	s.weight, s.large = 0, false
	s.flatten()
	s.restart()
}

// restart goes back to x = 0.
func (s *System) restart() {
	clear(s.x)
	clear(s.low)
	for j := range s.active {
		s.active[j], s.cost[j] = constraint(j), genericCost(j)
	}
	s.factors.truncate(0)
	s.precise.truncate(0)
	s.checked, s.suspects, s.fresh = 0, s.suspects[:0], 0
	s.generation++
}

// genericCost returns costs between 1 and 2 in general position, which keep the
// method from cycling.
func genericCost(j int) float64 {
	v := float64((j+1)*(j+1)) * math.Phi
	return 1 + v - math.Floor(v)
}

// CopyFrom makes s a copy of a system in as many variables.
func (s *System) CopyFrom(o *System) {
	s.rows = append(s.rows[:0], o.rows...)
	s.short = append(s.short[:0], o.short...)
	s.vacant = append(s.vacant[:0], o.vacant...)
	s.suspects = append(s.suspects[:0], o.suspects...)
	s.factors.copyFrom(&o.factors)
	s.steep = o.steep
	if o.steep {
		s.precise.copyFrom(&o.precise)
	}
	s.copyFrom(&o.basis)
	s.checked, s.weight, s.large, s.fresh = o.checked, o.weight, o.large, o.fresh
}

// Add adds a row and returns its slot. Until a row is exchanged, the slots count
// up from 0.
func (s *System) Add(r *Row) int {
	slot := len(s.rows)
	if last := len(s.vacant) - 1; last >= 0 {
		slot, s.vacant = s.vacant[last], s.vacant[:last]
	} else {
		s.rows, s.short = append(s.rows, nil), append(s.short, shortRow{})
	}
	s.put(slot, r)
	if slot < s.checked {
		s.suspects = append(s.suspects, int32(slot))
	}
	s.weight = max(s.weight, r.size*float64(len(r.terms)))
	s.large = s.large || !r.small
	return slot
}

func (s *System) put(slot int, r *Row) { s.rows[slot], s.short[slot] = r, r.short() }

func (s *System) erase(slot int) { s.rows[slot], s.short[slot] = nil, shortRow{} }

// Conflict returns, after an infeasible verdict, the slots of some rows that
// cannot all be positive. They are valid until the next call.
func (s *System) Conflict() []int { return s.conflict }

// crowded reports whether the pivots since the last factorisation have made the
// factors slower to use than to renew.
func (s *System) crowded() bool { return len(s.factors.entries) > s.fresh+6*s.n+64 }

// refactorise renews the factors. This moves the constraints within the basis,
// and replaces those that have been removed by single variables.
func (s *System) refactorise() {
	e, old := &s.elimination, &s.spare
	old.copyFrom(&s.basis)
	e.rows, e.held = e.rows[:0], filled(e.held, s.n, false)
	for k := range s.active {
		s.active[k], s.cost[k] = unconstrained, 1
	}
	for k, c := range old.active {
		if int(c) >= s.n {
			e.rows = append(e.rows, s.rows[int(c)-s.n].terms)
		} else if c != unconstrained {
			e.held[c], s.active[c], s.cost[c] = true, c, old.cost[k]
		}
	}
	e.factorise(&s.precise)
	shorten(&s.factors, &s.precise)
	places := e.place
	for k, c := range old.active {
		if int(c) < s.n {
			continue
		}
		if to := places[0]; to >= 0 {
			s.active[to], s.cost[to] = c, old.cost[k]
		}
		places = places[1:]
	}
	s.fresh = len(s.factors.entries)
	s.generation++
}
