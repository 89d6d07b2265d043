package estimate

import (
	"context"
	"errors"
	"iter"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/internal/wire"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
)

const job wire.Job[task, []measured] = "estimate 1"

type task struct {
	Effort              float64
	BoundsOnly, Classes bool
	Seed                uint64
	Polytopes           []taskPolytope
}

type taskPolytope struct {
	Vertices []lattice.Point
	Side     lattice.Side
}

// NewWorker returns the handler of this program's tasks. They share a cache.
func NewWorker() wire.Handler {
	cache := new(estimate.Cache)
	do := func(ctx context.Context, t task) (results []measured, _ error) {
		options := estimate.Options{Effort: t.Effort, BoundsOnly: t.BoundsOnly, Seed: t.Seed, Cache: cache, Workers: 1}
		for _, given := range t.Polytopes {
			polytope, err := lattice.Hull(ctx, given.Vertices)
			if err != nil {
				return nil, err
			}
			m, err := measure(ctx, polytope, given.Side, options, t.Classes)
			if err != nil {
				return nil, err
			}
			results = append(results, m)
		}
		return results, nil
	}
	return func(ctx context.Context, data []byte) ([]byte, error) { return job.Work(ctx, data, do) }
}

// newTask returns a task without polytopes. It must hold every option that a result
// depends on, since it is also the key of a result in the store.
func (p *program) newTask() task {
	return task{Effort: p.options.Effort, BoundsOnly: p.options.BoundsOnly, Classes: p.classes, Seed: p.options.Seed}
}

func (p *program) countElsewhere(ctx context.Context, app *cli.App) iter.Seq2[outcome, error] {
	size := max(1, int(8/max(p.options.Effort, 1)))
	if p.options.BoundsOnly {
		size *= 16
	}
	bulk := func(ctx context.Context, records []polyio.Record) ([]outcome, error) {
		t := p.newTask()
		outcomes := make([]outcome, len(records))
		var finish []func(measured) error
		for i, r := range records {
			polytope, centre, err := p.source.Reflexive(ctx, r)
			if err != nil {
				return nil, parallel.ErrOneByOne
			}
			if polytope == nil {
				continue
			}
			at, known, err := p.recall(r, polytope)
			if err != nil {
				return nil, err
			}
			if known != nil {
				outcomes[i] = p.describe(r, polytope, centre, *known)
				continue
			}
			t.Polytopes = append(t.Polytopes, taskPolytope{polytope.Vertices(), r.Side})
			finish = append(finish, func(m measured) error {
				outcomes[i] = p.describe(r, polytope, centre, m)
				return p.remember(at, m)
			})
		}
		if len(finish) == 0 {
			return outcomes, nil
		}
		results, err := job.Call(ctx, app.Remote, t, func(results []measured) error { return check(results, len(finish)) })
		for i, m := range results {
			err = errors.Join(err, finish[i](m))
		}
		return outcomes, err
	}
	return parallel.MapChunks(ctx, app.RemoteTasks, size, p.source.Records(), bulk, input.Placed(p.count))
}

func check(results []measured, want int) error {
	for _, m := range results {
		r := m.Result
		known := r.Method == estimate.Exact || r.Method == estimate.Sampled || r.Method == estimate.Bounds
		if !known || (r.Method == estimate.Exact) != (r.Exact != nil) || r.Lower.Value == nil || r.Upper.Value == nil || r.FacetProduct.Value == nil ||
			r.Lower.Value.Sign() <= 0 || r.Lower.Value.Cmp(r.Upper.Value) > 0 {
			return errors.New("a number of triangulations is malformed")
		}
	}
	return wire.Expect(len(results), want)
}
