package front

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/facetwork/facetwork/internal/lp"
	"github.com/facetwork/facetwork/internal/parallel"
)

// Filter chooses among triangulations that are visited one by one.
type Filter struct {
	Regular bool
	// Action, if set, keeps one triangulation of each orbit.
	Action *Action
}

// walker searches depth first, in memory that does not grow with the output.
type walker struct {
	*Table
	Filter
	rows   *conditions
	levels []*level
	placed []int32
	// listed and solved count the levels whose rows and whose systems are up to date.
	// That waits until a leaf needs them, since most leaves may be decided without.
	listed, solved int
	fronts         int64
	// tick is called once for every tickFronts fronts.
	tick  func() error
	visit func(simplices []int32, orbit int) bool
}

const tickFronts = 256

// level is the move taken at one depth, and the state after it.
type level struct {
	*stepper
	system *lp.System
	// start is where its simplices begin in placed, and the others bound its rows.
	start, firstRow, endRow int
}

func (t *Table) newWalker(f Filter) *walker {
	w := &walker{Table: t, Filter: f}
	if f.Regular {
		w.rows = t.newConditions()
	}
	return w
}

func (w *walker) enter(depth int) *level {
	if len(w.levels) == 0 {
		w.levels = append(w.levels, &level{stepper: w.newStepper()})
	} else if depth == len(w.levels) {
		w.levels = append(w.levels, &level{stepper: w.levels[0].sibling()})
	}
	l := w.levels[depth]
	l.start = len(w.placed)
	if depth == 0 {
		l.from(nil)
	} else {
		l.resume(w.levels[depth-1].front, w.levels[depth-1].blocked)
	}
	return l
}

func (w *walker) step(depth int) bool {
	l := w.levels[depth]
	if !l.next() {
		return false
	}
	w.placed = append(w.placed[:l.start], l.simplices...)
	w.listed, w.solved = min(w.listed, depth), min(w.solved, depth)
	return true
}

// replay takes the numbered moves from the start, and reports whether they
// complete a triangulation.
func (w *walker) replay(path []int) bool {
	w.placed = w.placed[:0]
	for depth, choice := range path {
		w.enter(depth)
		for range choice + 1 {
			w.step(depth)
		}
	}
	return len(path) > 0 && len(w.levels[len(path)-1].front) == 0
}

// walk visits the triangulations that begin with the given moves.
func (w *walker) walk(ctx context.Context, path []int) error {
	if w.replay(path) {
		_, err := w.leaf(ctx, len(path)-1)
		return err
	}
	w.enter(len(path))
	for depth := len(path); depth >= len(path); {
		switch {
		case !w.step(depth):
			depth--
		case len(w.levels[depth].front) > 0:
			depth++
			w.enter(depth)
			w.fronts++
			if w.fronts%tickFronts == 0 {
				if err := w.tick(); err != nil {
					return err
				}
			}
		default:
			var err error
			if depth, err = w.leaf(ctx, depth); err != nil {
				return err
			}
		}
	}
	return nil
}

// leaf handles a complete triangulation and returns the depth at which the
// search goes on: that of the first irregular move, or -1 to stop.
func (w *walker) leaf(ctx context.Context, depth int) (int, error) {
	orbit := w.Action.orbitIfLeast(w.placed)
	if orbit == 0 {
		return depth, nil
	}
	if w.Regular {
		if ok, err := w.isRegular(ctx, depth); !ok {
			return w.solved, err
		}
	}
	if !w.visit(w.placed, orbit) {
		return -1, nil
	}
	return depth, nil
}

// isRegular decides a complete triangulation. After a no, w.solved is the depth of the
// first irregular move.
func (w *walker) isRegular(ctx context.Context, depth int) (bool, error) {
	for ; w.listed <= depth; w.listed++ {
		l := w.levels[w.listed]
		if w.listed > 0 {
			l.firstRow = w.levels[w.listed-1].endRow
		}
		w.rows.needed = w.rows.needed[:l.firstRow]
		w.rows.add(w.placed[:l.start+len(l.simplices)], l.start)
		l.endRow = len(w.rows.needed)
	}
	if len(w.rows.peeled()) == 0 {
		return true, nil
	}
	for ; w.solved <= depth; w.solved++ {
		l := w.levels[w.solved]
		if l.system == nil {
			l.system = lp.New(len(w.vectors))
		}
		if w.solved == 0 {
			l.system.Reset()
		} else {
			l.system.CopyFrom(w.levels[w.solved-1].system)
		}
		for _, circuit := range w.rows.needed[l.firstRow:l.endRow] {
			l.system.Add(w.rows.row(circuit))
		}
		if ok, err := mayBeRegular(ctx, l.system, w.solved == depth); !ok {
			return false, err
		}
	}
	return true, nil
}

// mayBeRegular is false only with a proof, and for a complete triangulation
// true only with one.
func mayBeRegular(ctx context.Context, system *lp.System, complete bool) (bool, error) {
	if complete {
		return system.Feasible(ctx)
	}
	refuted, err := system.Refuted(ctx)
	return !refuted && err == nil, err
}

// List calls visit with each triangulation until it returns false. The slice is
// reused.
func (t *Table) List(ctx context.Context, f Filter, limits Limits, visit func(simplices []int32) bool) error {
	w, meter := t.newWalker(f), parallel.Meter{Report: limits.Progress}
	w.visit = func(simplices []int32, _ int) bool { return visit(simplices) }
	w.tick = func() error {
		meter.Add(tickFronts)
		if limits.Passed(w.fronts, 0) {
			return ErrBudget
		}
		return context.Cause(ctx)
	}
	return w.walk(ctx, nil)
}

// Tally is the outcome of a count by listing.
type Tally struct{ Orbits, Total int64 }

// Tally counts the triangulations that pass the filter, one by one.
func (t *Table) Tally(ctx context.Context, f Filter, limits Limits) (Tally, error) {
	// Splitting a search costs more than a small search does.
	const small = 1 << 13
	trial := Limits{Fronts: min(small, orUnlimited(limits.Fronts)), Workers: 1}
	tally, err := t.tally(ctx, f, trial, [][]int{nil})
	if !errors.Is(err, ErrBudget) || trial.Fronts < small {
		return tally, err
	}
	return t.tally(ctx, f, limits, t.split(1024))
}

// split returns at least n paths, if there are as many, that share out the search.
func (t *Table) split(n int) [][]int {
	w := t.newWalker(Filter{})
	var ended [][]int
	open := [][]int{nil}
	for len(open) > 0 && len(open)+len(ended) < n {
		path := open[0]
		open = open[1:]
		if w.replay(path) {
			ended = append(ended, path)
			continue
		}
		w.enter(len(path))
		for choice := 0; w.step(len(path)); choice++ {
			open = append(open, append(slices.Clip(path), choice))
		}
	}
	return append(open, ended...)
}

func (t *Table) tally(ctx context.Context, f Filter, limits Limits, paths [][]int) (Tally, error) {
	walkers := make([]*walker, parallel.Workers(limits.Workers))
	meter := parallel.Meter{Report: limits.Progress, Total: int64(len(paths))}
	var fronts, orbits, total atomic.Int64
	spend := func(n int64) error {
		if limits.Passed(fronts.Add(n), 0) {
			return ErrBudget
		}
		return context.Cause(ctx)
	}
	err := parallel.For(ctx, len(walkers), len(paths), func(worker, i int) error {
		if walkers[worker] == nil {
			walkers[worker] = t.newWalker(f)
		}
		w, own := walkers[worker], Tally{}
		w.fronts, w.tick = 0, func() error { return spend(tickFronts) }
		w.visit = func(_ []int32, orbit int) bool {
			own.Orbits, own.Total = own.Orbits+1, own.Total+int64(orbit)
			return true
		}
		if err := w.walk(ctx, paths[i]); err != nil {
			return err
		}
		orbits.Add(own.Orbits)
		total.Add(own.Total)
		meter.Add(1)
		return spend(w.fronts % tickFronts)
	})
	return Tally{Orbits: orbits.Load(), Total: total.Load()}, err
}
