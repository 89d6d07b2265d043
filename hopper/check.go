package hopper

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
)

// A proposal is a polytope that looks like a find.
type proposal struct {
	shape   Shape
	verdict Verdict
}

// consider checks s exactly if it looks like a find. A real value rises in
// countless small steps, so short of the goal only the turn's best is checked.
func (t *Turn) consider(s *Shape) {
	verdict := t.game.Propose(s)
	switch {
	case !verdict.finite():
		t.err = fmt.Errorf("the game proposed the value %v", verdict.Real)
	case !t.ledger.mayWant(verdict, s.NumVertices()):
	case verdict.Real == 0 || t.ledger.needs(verdict, s.NumVertices()):
		t.check(s, verdict)
	case t.held == nil:
		t.held = &proposal{verdict: verdict}
		t.held.shape.Copy(s)
	case verdict.compareValues(t.held.verdict) >= 0:
		t.held.verdict = verdict
		t.held.shape.Copy(s)
	}
}

// checkHeld checks the polytope that consider has held back.
func (t *Turn) checkHeld() {
	if t.held != nil && t.ledger.mayWant(t.held.verdict, t.held.shape.NumVertices()) {
		t.check(&t.held.shape, t.held.verdict)
	}
	t.held = nil
}

// check rounds s and has it judged.
func (t *Turn) check(s *Shape, verdict Verdict) {
	// The hull is built anew, free of the errors that updates have gathered.
	var clean Shape
	rescaled := t.game.rescale(&clean, s) && t.game.admits(&clean) && t.game.Propose(&clean) == verdict
	if !rescaled && !clean.Build(s.Points(), false) {
		return
	}
	if rounded := t.round(&clean, verdict); rounded != nil && t.judge(rounded) {
		return
	}
	// A constraint that only the judge knows may have refused the rounded points.
	t.judge(t.game.roundToGrid(s.Points(), finest(s), false))
}

// judge makes the points a find if they are admissible and wanted. It reports
// false if they are not admissible.
func (t *Turn) judge(points [][]float64) bool {
	verdict, err := t.verdictOn(points)
	switch {
	case errors.Is(err, ErrInadmissible) || err != nil && t.checking.Err() != nil:
		return false
	case err != nil:
		t.err = fmt.Errorf("judging a polytope: %w", err)
	case !verdict.finite():
		t.err = fmt.Errorf("the judge gave the value %v", verdict.Real)
	case t.ledger.wants(verdict, len(points)):
		find := Find{Verdict: verdict, Points: points, Origin: t.origin}
		t.finds = append(t.finds, find)
		t.ledger.add(find)
	}
	return true
}

// verdictOn returns the exact verdict. After a stop it does not wait for a judge
// that pays no heed to its context.
func (t *Turn) verdictOn(points [][]float64) (Verdict, error) {
	var verdict Verdict
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() { done <- err }()
		defer catch(&err)
		p, failure := t.game.candidate(t.checking, points)
		if failure != nil {
			err = ErrInadmissible // the floats were wrong
			return
		}
		verdict, err = t.game.Judge(t.checking, p)
	}()
	select {
	case err := <-done:
		return verdict, err
	case <-t.checking.Done():
		return Verdict{}, t.checking.Err()
	}
}

// round returns the vertices of s on the coarsest grid that keeps its facets and
// loses nothing of its verdict, or nil. If scale does not matter, they are
// magnified to integers. Otherwise the grid's step is a power of two, which floats
// hold exactly.
func (t *Turn) round(s *Shape, verdict Verdict) [][]float64 {
	g, facets := t.game, slices.Sorted(slices.Values(s.masks))
	growth := 2.0
	if g.ScaleFree {
		growth = 1.2
	}
	var trial Shape
	for factor := 1.0; factor < finest(s) && t.checking.Err() == nil; factor = math.Ceil(factor * growth) {
		points := g.roundToGrid(s.Points(), factor, false)
		if !trial.Build(points, false) || len(trial.masks) != len(facets) || !g.admits(&trial) {
			continue
		}
		if !slices.Equal(slices.Sorted(slices.Values(trial.masks)), facets) {
			continue
		}
		v := g.Propose(&trial)
		if v.compareValues(verdict) >= 0 && v.Kind == verdict.Kind && v.Trivial == verdict.Trivial {
			return g.roundToGrid(s.Points(), factor, g.ScaleFree)
		}
	}
	return nil
}

// finest returns the inverse of the finest step to which s is rounded. It leaves
// a few bits of a float free, so that a symmetry's sums are exact.
func finest(s *Shape) float64 {
	_, exponent := math.Frexp(s.tolerance / flat)
	return math.Ldexp(1, max(0, 46-exponent))
}

// roundToGrid rounds the free coordinates of the points, in place, to multiples of
// 1/factor, and keeps them symmetric and in the domain. With magnify it returns
// the multiples.
func (g *Game) roundToGrid(points [][]float64, factor float64, magnify bool) [][]float64 {
	orbits, _ := g.Symmetry.orbits(points)
	free := g.free()
	for _, o := range orbits {
		p := points[o.members[0].vertex]
		scale(p[:free], factor)
		o.roundFixed(p, free)
		if !magnify {
			for i := range free {
				p[i] /= factor
			}
		}
		if g.Domain != nil {
			g.Domain.Project(p)
		}
		o.spread(points)
	}
	for _, p := range points {
		for i := range p {
			p[i] += 0 // turns -0 into 0
		}
	}
	return points
}

// grace is how long an exact check may go on after a stop, so that a find that
// is already in hand is not lost.
const grace = 250 * time.Millisecond

// withGrace returns a context that ends a moment after ctx.
func withGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return later, func() {
		stop()
		cancel()
	}
}
