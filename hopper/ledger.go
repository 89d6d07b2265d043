package hopper

import (
	"maps"
	"math"
)

// A Goal says when a search is over.
type Goal struct {
	// Value is the least value wanted, and may be negative. With 0 and no Real,
	// the search runs until its context or Options.Turns ends it.
	Value int
	// Real, if not nil, takes the place of Value. It may be any number, 0 too.
	Real *float64
	// Vertices, if not 0, is the most vertices that the polytope may have. A
	// flexible search first reaches Value, and then sheds a vertex at a time.
	Vertices int
	// Kinds is how many polytopes of different kinds are wanted; 1 by default.
	Kinds int
}

// A ledger sums up the finds so far, to tell which others are worth a check.
type ledger struct {
	goal  Goal
	best  *Find
	kinds map[string]bool // of the finds that meet the goal; replaced, never changed
}

// least returns the least value wanted, and false if there is no goal.
func (g Goal) least() (Verdict, bool) {
	if g.Real != nil {
		return Verdict{Real: *g.Real}, true
	}
	return Verdict{Value: g.Value}, g.Value != 0
}

// enough reports whether a verdict has the value wanted. Without a goal, any has.
func (g Goal) enough(v Verdict) bool {
	least, set := g.least()
	return !set || v.compareValues(least) >= 0
}

func (l *ledger) meets(v Verdict, vertices int) bool {
	_, set := l.goal.least()
	return set && l.goal.enough(v) && !v.Trivial && (l.goal.Vertices == 0 || vertices <= l.goal.Vertices)
}

func (l *ledger) beats(v Verdict, vertices int) bool {
	if l.best == nil {
		return true
	}
	switch order := v.compareValues(l.best.Verdict); {
	case order != 0:
		return order > 0
	case v.Trivial != l.best.Trivial:
		return l.best.Trivial
	}
	// Short of the goal, fewer vertices are no progress.
	return l.goal.enough(v) && vertices < len(l.best.Points)
}

// needs reports whether a polytope meets the goal, and is the first of its kind to.
func (l *ledger) needs(v Verdict, vertices int) bool { return l.meets(v, vertices) && !l.kinds[v.Kind] }

// noise is the relative change in a real value that rounding errors may cause.
const noise = 1e-10

// mayWant is wants for a verdict in floating point, whose real value may be a little off.
func (l *ledger) mayWant(v Verdict, vertices int) bool {
	if v.Real != 0 && l.best != nil && alike(v.Number(), l.best.Number()) && !l.needs(v, vertices) {
		v.Value, v.Real = l.best.Value, l.best.Real
	}
	return l.wants(v, vertices)
}

func alike(a, b float64) bool { return math.Abs(a-b) <= noise*math.Abs(a) }

func (l *ledger) wants(v Verdict, vertices int) bool {
	return l.beats(v, vertices) || l.needs(v, vertices)
}

func (l *ledger) add(finds ...Find) {
	shared := true
	for _, f := range finds {
		if l.beats(f.Verdict, len(f.Points)) {
			l.best = &f
		}
		if l.meets(f.Verdict, len(f.Points)) {
			if shared {
				kinds := map[string]bool{}
				maps.Copy(kinds, l.kinds)
				l.kinds, shared = kinds, false
			}
			l.kinds[f.Kind] = true
		}
	}
}

func (l *ledger) reached() bool { return len(l.kinds) >= max(l.goal.Kinds, 1) }

// maxVertices returns the most vertices that a flexible search should now use.
func (l *ledger) maxVertices() int {
	if l.best != nil && l.goal.Vertices > 0 && l.goal.enough(l.best.Verdict) && !l.best.Trivial {
		return max(len(l.best.Points)-1, l.goal.Vertices)
	}
	return MaxVertices
}
