package estimate

import (
	"context"
	"errors"
	"iter"
	"math"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/internal/wire"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
)

const job wire.Job[task, []estimate.Result] = "estimate 2"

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
	do := func(ctx context.Context, t task) (results []estimate.Result, _ error) {
		options := estimate.Options{Effort: t.Effort, BoundsOnly: t.BoundsOnly, Classes: t.Classes, Seed: t.Seed}
		options.Cache, options.Workers = cache, 1
		for _, given := range t.Polytopes {
			polytope, err := lattice.Hull(ctx, given.Vertices)
			if err != nil {
				return nil, err
			}
			m, err := measure(ctx, polytope, given.Side, options)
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
	return task{Effort: p.options.Effort, BoundsOnly: p.options.BoundsOnly, Classes: p.options.Classes, Seed: p.options.Seed}
}

func (p *program) countElsewhere(ctx context.Context, app *cli.App) iter.Seq2[outcome, error] {
	size := max(1, int(8/max(p.options.Effort, 1)))
	if p.options.BoundsOnly {
		size *= 16
	}
	bulk := func(ctx context.Context, records []polyio.Record) ([]outcome, error) {
		t := p.newTask()
		outcomes := make([]outcome, len(records))
		var finish []func(estimate.Result) error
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
			finish = append(finish, func(m estimate.Result) error {
				outcomes[i] = p.describe(r, polytope, centre, m)
				return p.remember(at, m)
			})
		}
		if len(finish) == 0 {
			return outcomes, nil
		}
		results, err := job.Call(ctx, app.Remote, t, func(results []estimate.Result) error { return check(results, len(finish)) })
		for i, m := range results {
			err = errors.Join(err, finish[i](m))
		}
		return outcomes, err
	}
	return parallel.MapChunks(ctx, app.RemoteTasks, size, p.source.Records(), bulk, input.Placed(p.count))
}

func check(results []estimate.Result, want int) error {
	for _, r := range results {
		if !wellFormed(r.Number) || r.FacetProduct.Value == nil || r.TwoFace != nil && !wellFormed(*r.TwoFace) {
			return errors.New("a number of triangulations is malformed")
		}
	}
	return wire.Expect(len(results), want)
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
