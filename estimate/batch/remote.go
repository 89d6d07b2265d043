package batch

import (
	"context"
	"errors"
	"math"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
)

// JobName names these tasks in a swarm. It changes whenever the result of one does.
const JobName = "estimate 3"

// A Remote gets a task to a [Worker] on another machine, and passes the result to
// accept, which refuses a malformed one. If it returns [errors.ErrUnsupported], the task
// is done here. Package hopper/swarm makes one.
type Remote = func(ctx context.Context, task Task, accept func([]estimate.Result) error) error

// A Task is some polytopes, with every option that their results depend on.
type Task struct {
	Effort              float64
	BoundsOnly, Classes bool
	Seed                uint64
	Polytopes           []taskPolytope
}

type taskPolytope struct {
	Vertices []lattice.Point
	Side     lattice.Side
}

// A Worker does tasks, which share its cache. The zero value is ready, and is safe for
// concurrent use.
type Worker struct{ cache estimate.Cache }

// Work does a task on one goroutine.
func (w *Worker) Work(ctx context.Context, t Task) ([]estimate.Result, error) {
	o := estimate.Options{Effort: t.Effort, BoundsOnly: t.BoundsOnly, Classes: t.Classes, Seed: t.Seed}
	o.Cache, o.Workers = &w.cache, 1
	results := make([]estimate.Result, len(t.Polytopes))
	for i, given := range t.Polytopes {
		polytope, err := lattice.Hull(ctx, given.Vertices)
		if err != nil {
			return nil, err
		}
		o.Side = given.Side
		if results[i], err = estimate.FRST(ctx, polytope, &o); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (r *run) task(entries ...*Entry) Task {
	t := Task{Effort: r.Effort, BoundsOnly: r.BoundsOnly, Classes: r.Classes, Seed: r.Seed}
	for _, e := range entries {
		t.Polytopes = append(t.Polytopes, taskPolytope{e.Polytope.Vertices(), e.Record.Side})
	}
	return t
}

// taskSize returns a number of polytopes that is worth a message.
func (r *run) taskSize() int {
	size := max(1, int(8/max(r.Effort, 1)))
	if r.BoundsOnly {
		return 16 * size
	}
	return size
}

// elsewhere has the records that the store lacks done as one task.
func (r *run) elsewhere(ctx context.Context, records []polyio.Record) (entries []Entry, err error) {
	if !r.isNative() {
		return nil, errors.ErrUnsupported
	}
	entries = make([]Entry, len(records))
	var pending []*Entry
	for i, record := range records {
		if entries[i], err = r.begin(ctx, record); err != nil {
			return nil, errors.ErrUnsupported // done here, the error gets its place
		}
		if entries[i].isPending() {
			pending = append(pending, &entries[i])
		}
	}
	if len(pending) == 0 {
		return entries, nil
	}
	return entries, r.Remote(ctx, r.task(pending...), func(results []estimate.Result) error {
		err := check(results, len(pending))
		for i := 0; i < len(results) && err == nil; i++ {
			err = r.finish(pending[i], results[i])
		}
		return err
	})
}

func check(results []estimate.Result, want int) error {
	for _, r := range results {
		if !wellFormed(r.Number) || r.FacetProduct.Value == nil || r.TwoFace != nil && !wellFormed(*r.TwoFace) {
			return errors.New("a number of triangulations is malformed")
		}
	}
	if len(results) != want {
		return errors.New("the results are not one for each polytope")
	}
	return nil
}

func wellFormed(n estimate.Number) bool {
	if n.Lower.Value == nil || n.Upper.Value == nil || n.Lower.Value.Sign() <= 0 || n.Lower.Value.Cmp(n.Upper.Value) > 0 {
		return false
	}
	if n.Method == estimate.Bounds {
		return n.Exact == nil
	}
	known := n.Method == estimate.Exact && n.Exact != nil || n.Method == estimate.Sampled && n.Exact == nil
	return known && n.Low <= n.Log10 && n.Log10 <= n.High && !math.IsNaN(n.StdErr)
}
