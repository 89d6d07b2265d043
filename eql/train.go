package eql

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/facetwork/facetwork/internal/kernel"
)

// ErrDiverged is wrapped by the error of a run in which every network blew up.
var ErrDiverged = errors.New("eql: training diverged")

const divergedAdvice = "lower Rate, scale the data or use fewer layers"

// heldOut is the share of the rows that validates when no data is given for it.
const heldOut = 0.2

// Train fits a network of a given architecture to d. It is [Minimize] with scaling,
// restarts and names for the columns. To have the architecture chosen, and a short
// formula as the result, use [Search].
//
// If ctx ends first, Train returns its error, along with the best network so far
// if any had begun.
func Train(ctx context.Context, d *Data, opts *Options) (*Model, error) {
	o, err := opts.withDefaults()
	if err != nil {
		return nil, err
	}
	if err := d.Validate(); err != nil {
		return nil, err
	}
	if o.Balance && d.Groups == nil {
		return nil, errNoGroups
	}
	validation := o.Validation
	switch {
	case validation != nil:
		err = d.matches(validation)
	case o.Restarts > 1:
		validation, d, err = d.Split(heldOut, o.Seed)
	}
	if err != nil {
		return nil, err
	}
	start, err := o.startingModel(d)
	if err != nil {
		return nil, err
	}
	data := newSamples(d, start.frame)
	if o.Balance {
		data.groups = d.byGroup()
	}

	outcomes := make([]outcome, o.Restarts)
	advance := progressCounter(o.Progress, int64(o.Steps)*int64(o.Restarts))
	parallel(ctx, o.Workers, o.Restarts, func(i int) {
		out := &outcomes[i]
		out.model, out.err = o.restart(ctx, i, start, d, data, advance)
		if out.model != nil && o.Restarts > 1 {
			out.loss = newSamples(validation, start.frame).meanLoss(out.model.net, o.Loss)
		}
		if !finite(out.loss) {
			out.loss = math.Inf(1)
		}
	})
	var best outcome
	for _, out := range outcomes {
		if out.model != nil && (best.model == nil || out.loss < best.loss) {
			best = out
		}
	}
	if best.model == nil {
		return nil, cmp.Or(ctx.Err(), outcomes[0].err)
	}
	return best.model, ctx.Err()
}

// outcome is that of one restart, with its loss on the validation data.
type outcome struct {
	model *Model
	loss  float64
	err   error
}

// restart trains network number i. If ctx ends, it returns the network so far with the error.
func (o *Options) restart(ctx context.Context, i int, start *Model, d *Data, data *samples,
	advance func(int)) (*Model, error) {
	rng, net := rand.NewPCG(o.Seed, uint64(i)), start.net.Clone()
	if o.Start == nil {
		net.randomise(rand.New(rng))
		net.aimAt(data.y)
	}
	t, err := newTrainer(net, data, o.recipe(), rng)
	if err != nil {
		return nil, err
	}
	stopped := t.run(ctx, advance)
	if errors.Is(stopped, ErrDiverged) {
		return nil, stopped
	}
	m := &Model{frame: start.frame, net: net.compact()}
	if stopped == nil {
		if err := m.checkConverged(d, o.Loss == nil); err != nil {
			return nil, err
		}
	}
	return m, stopped
}

// startingModel returns o.Start, or else o's architecture with zero weights.
func (o *Options) startingModel(d *Data) (*Model, error) {
	if o.Start != nil {
		return o.Start, o.Start.accepts(d)
	}
	layers := o.allLayers()
	if err := checkLayers(len(d.X[0]), layers); err != nil {
		return nil, err
	}
	return &Model{frame: newFrame(d, o.Scaling, o.Output), net: newNetwork(len(d.X[0]), layers)}, nil
}

// aimAt starts the output at the mean of y. A ReLU that starts below zero has no
// gradient, and Adam would take thousands of steps to reach an unscaled mean.
func (n *Network) aimAt(y []float64) {
	l := n.last()
	if u := l.nodes[0].unit; u == Identity || u == ReLU {
		mean, _ := moments(len(y), func(i int) float64 { return y[i] })
		row := l.row(n.w, 0)
		kernel.Scale(row, 0.5, row)
		row[l.in] = mean
	}
}

// checkConverged catches the runs that blew up without overflowing: those that
// end undefined on a training row, or, if the loss is the squared error, far worse
// than a constant. It looks at up to 4096 rows.
func (m *Model) checkConverged(d *Data, squared bool) error {
	var rows []int
	for i := 0; i < len(d.X); i += len(d.X)/4096 + 1 {
		rows = append(rows, i)
	}
	e := score(m, d.Subset(rows))
	_, spread := moments(len(d.Y), func(i int) float64 { return d.Y[i] })
	if !finite(e.RMSE) || squared && e.RMSE > 10*max(spread, m.target.Scale) {
		return fmt.Errorf("%w: the RMS error ends at %.3g, for a target that varies by %.3g; %s",
			ErrDiverged, e.RMSE, spread, divergedAdvice)
	}
	return nil
}

// parallel calls job(0) to job(n-1), starting none after ctx has ended.
func parallel(ctx context.Context, workers, n int, job func(int)) {
	var next atomic.Int64
	var wg sync.WaitGroup
	for range min(cmp.Or(workers, runtime.GOMAXPROCS(0)), n) {
		wg.Go(func() {
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				job(i)
			}
		})
	}
	wg.Wait()
}

// progressCounter returns a function that any goroutine may call to report work.
func progressCounter(report func(done, total int64), total int64) func(int) {
	var mu sync.Mutex
	var done int64
	return func(n int) {
		if report != nil {
			mu.Lock()
			defer mu.Unlock()
			done += int64(n)
			report(done, total)
		}
	}
}
