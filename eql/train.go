package eql

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/facetwork/facetwork/internal/kernel"
	"github.com/facetwork/facetwork/internal/parallel"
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

	models, losses, errs := make([]*Model, o.Restarts), make([]float64, o.Restarts), make([]error, o.Restarts)
	meter := &parallel.Meter{Report: o.Progress, Total: int64(o.Steps) * int64(o.Restarts)}
	inParallel(ctx, o.Workers, o.Restarts, func(i int) {
		models[i], errs[i] = o.restart(ctx, i, start, d, data, meter)
		if models[i] != nil && o.Restarts > 1 {
			losses[i] = newSamples(validation, start.frame).meanLoss(models[i].net, o.Loss)
		}
	})
	var best *Model
	least := math.Inf(1)
	for i, m := range models {
		if m != nil && finite(losses[i]) && losses[i] < least {
			best, least = m, losses[i]
		}
	}
	// If no loss is finite, the first network that did not diverge stands.
	if best = cmp.Or(best, cmp.Or(models...)); best == nil {
		return nil, cmp.Or(ctx.Err(), errs[0])
	}
	return best, ctx.Err()
}

// restart trains network number i. If ctx ends, it returns the network so far with the error.
func (o *Options) restart(ctx context.Context, i int, start *Model, d *Data, data *samples,
	meter *parallel.Meter) (*Model, error) {
	rng, net := rand.NewPCG(o.Seed, uint64(i)), start.net.Clone()
	if o.Start == nil {
		net.randomise(rand.New(rng))
		net.aimAt(data.y)
	}
	t, err := newTrainer(net, data, o.recipe(), rng)
	if err != nil {
		return nil, err
	}
	stopped := t.run(ctx, meter)
	if errors.Is(stopped, ErrDiverged) {
		return nil, stopped
	}
	m := &Model{frame: start.frame, net: net.compact(0)}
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
	net, err := buildNetwork(len(d.X[0]), o.allLayers())
	return &Model{frame: newFrame(d, o.Scaling, o.Output), net: net}, err
}

// aimAt starts the output at the mean of y. A ReLU that starts below zero has no
// gradient, and Adam would take thousands of steps to reach an unscaled mean.
func (n *Network) aimAt(y []float64) {
	l := n.last()
	if u := l.nodes[0].unit; u == Identity || u == ReLU {
		mean, _ := moments(y)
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
	_, spread := moments(d.Y)
	if !finite(e.RMSE) || squared && e.RMSE > 10*max(spread, m.target.Scale) {
		return fmt.Errorf("%w: the RMS error ends at %.3g, for a target that varies by %.3g; %s",
			ErrDiverged, e.RMSE, spread, divergedAdvice)
	}
	return nil
}

// inParallel calls job(0) to job(n-1), starting none after ctx has ended.
func inParallel(ctx context.Context, workers, n int, job func(i int)) {
	// The only error is that of ctx, which the callers look at themselves.
	_ = parallel.For(ctx, workers, n, func(_, i int) error {
		job(i)
		return nil
	})
}
