package lp

import (
	"context"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
)

// tableau is the exact twin of a System's state, with one common denominator.
// It has no cost, so every basis is dual feasible, and Bland's rule ends.
type tableau struct {
	n    int
	rows []*Row
	// m holds the n directions and then x. The extra last column holds the
	// values on them of the constraint that is being brought in.
	m      exact.Matrix
	det    exact.Int
	active []int
}

// solveExactly decides the system in integers, starting from the constraints that
// the floats left active. It returns a solution, or nil after leaving a refutation
// in s.conflict and s.weights. The floats restart.
func (s *System) solveExactly(ctx context.Context) (exact.Vector, error) {
	defer s.restart()
	t := &tableau{n: s.n, rows: s.rows, det: exact.New(1)}
	wanted := make([]bool, s.n+len(s.rows))
	for _, c := range s.active {
		if c != unconstrained {
			wanted[c] = true
		}
	}
	if err := t.start(ctx, wanted); err != nil {
		return nil, err
	}
	c, err := t.bland(ctx)
	s.conflict, s.weights = s.conflict[:0], s.weights[:0]
	for slot, weight := range c.Y {
		if !weight.IsZero() {
			s.conflict, s.weights = append(s.conflict, slot), append(s.weights, weight)
		}
	}
	return c.X, err
}

// start makes as many of the wanted constraints active as are independent.
func (t *tableau) start(ctx context.Context, wanted []bool) error {
	t.m = exact.NewMatrix(t.n+1, t.n+1)
	for j := range t.n {
		t.m[j][j], t.active = exact.New(1), append(t.active, j)
	}
	for c := t.n; c < len(wanted) && ctx.Err() == nil; c++ {
		if !wanted[c] {
			continue
		}
		t.load(c)
		for k, old := range t.active {
			if !wanted[old] && !t.m[k][t.n].IsZero() {
				t.pivot(k, c)
				break
			}
		}
	}
	return context.Cause(ctx)
}

func (t *tableau) bland(ctx context.Context) (Certificate, error) {
	for ctx.Err() == nil {
		entering := -1
		// Going down leaves the least violated constraint, and sees a
		// refutation as soon as there is one.
		for c := t.n + len(t.rows) - 1; c >= 0; c-- {
			if c >= t.n && t.rows[c-t.n] == nil || t.slack(c).Sign() >= 0 {
				continue
			}
			entering = c
			t.load(c)
			if t.leaving() < 0 {
				return t.refutation(c), nil
			}
		}
		if entering < 0 {
			x := slices.Clone(t.m[t.n][:t.n])
			x.MakePrimitive()
			return Certificate{X: x}, nil
		}
		t.pivot(t.leaving(), entering)
	}
	return Certificate{}, context.Cause(ctx)
}

func (t *tableau) slack(c int) exact.Int {
	if c < t.n {
		return t.m[t.n][c]
	}
	return t.rows[c-t.n].Dot(t.m[t.n]).Sub(t.det)
}

// load fills the last column for constraint c.
func (t *tableau) load(c int) {
	for _, d := range t.m[:t.n] {
		if c < t.n {
			d[t.n] = d[c]
		} else {
			d[t.n] = t.rows[c-t.n].Dot(d)
		}
	}
	t.m[t.n][t.n] = t.slack(c)
}

// leaving returns the least active constraint whose release helps, or -1.
func (t *tableau) leaving() int {
	best := -1
	for k, c := range t.active {
		if t.m[k][t.n].Sign() > 0 && (best < 0 || c < t.active[best]) {
			best = k
		}
	}
	return best
}

func (t *tableau) pivot(k, c int) {
	t.m.Pivot(k, t.n, t.det)
	if t.det, t.active[k] = t.m[k][t.n], c; t.det.Sign() < 0 {
		t.det = t.det.Neg()
		for _, row := range t.m {
			row.Negate()
		}
	}
}

func (t *tableau) refutation(c int) Certificate {
	y := make(exact.Vector, len(t.rows))
	for k, active := range t.active {
		if active >= t.n {
			y[active-t.n] = t.m[k][t.n].Neg()
		}
	}
	if c >= t.n {
		y[c-t.n] = t.det
	}
	y.MakePrimitive()
	return Certificate{Y: y}
}
