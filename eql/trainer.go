package eql

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/facetwork/facetwork/internal/kernel"
	"github.com/facetwork/facetwork/internal/parallel"
)

// recipe is how a network is trained. Minimize, Train and Search each write one.
type recipe struct {
	Settings
	loss    Loss
	penalty Penalty
	method  Method
}

// trainer follows a recipe on one network.
type trainer struct {
	*pass
	recipe
	data   *samples
	update Update

	grad []float64
	part []float64 // the gradient of one pass
	l1   []float64 // if the penalty is L1, its strength on each weight
	keep []float64 // once pruned, 0 for the weights held at zero and 1 for the others
	// gradViews and weightViews are what any other penalty sees.
	gradViews, weightViews []*mat.Dense

	drawn           []int     // the rows in the pass
	outputs, slopes []float64 // of one of them
	group           int       // the next to be drawn from
}

// passRows is the most rows in one pass. A larger batch takes several, which keeps
// the buffers in the processor's first cache.
const passRows = 32

func newTrainer(net *Network, data *samples, r recipe, rng *rand.PCG) (*trainer, error) {
	var err error
	if r.Settings, err = r.withDefaults(); err != nil {
		return nil, err
	}
	if r.method == nil {
		r.method = Adam{}
	}
	passes := (r.Batch-1)/passRows + 1
	size := (r.Batch-1)/passes + 1
	_, outputs := net.Dims()
	t := &trainer{pass: newPass(net, size), recipe: r, data: data, drawn: make([]int, size),
		grad: make([]float64, len(net.w)), part: make([]float64, len(net.w)),
		outputs: make([]float64, outputs), slopes: make([]float64, outputs)}
	if t.update, err = r.method.Start(len(net.w)); err != nil {
		return nil, err
	}
	first := &net.layers[0]
	t.rng, t.share, t.rows = rng, 1/float64(r.Batch), make([]float64, size*first.stride)
	for i := range size {
		t.rows[i*first.stride+first.in] = 1
	}
	t.gradViews, t.weightViews = net.views(t.grad, 0), net.views(net.w, 0)
	if strength, ok := r.penalty.(L1); ok {
		if !(strength >= 0 && finite(float64(strength))) {
			return nil, errors.New("eql: L1 must be finite and not negative")
		}
		t.l1 = make([]float64, len(net.w))
		net.eachWeight(func(i int) { t.l1[i] = float64(strength) })
	}
	return t, nil
}

// eachWeight visits the indices of the weights that are not biases or padding.
func (n *Network) eachWeight(visit func(i int)) {
	for _, l := range n.layers {
		for r := range l.rows {
			for j := range l.in {
				visit(l.offset + r*l.stride + j)
			}
		}
	}
}

// below returns a random number in [0, n), with a bias under n/2^64.
func (t *trainer) below(n int) int {
	hi, _ := bits.Mul64(t.rng.Uint64(), uint64(n))
	return int(hi)
}

// draw puts n random rows into the pass.
func (t *trainer) draw(n int) {
	width, stride, rows := t.net.layers[0].in, t.net.layers[0].stride, t.data.rows()
	t.drawn = t.drawn[:n]
	for i := range n {
		var r int
		if groups := t.data.groups; groups != nil {
			t.group = (t.group + 1) % len(groups)
			r = groups[t.group][t.below(len(groups[t.group]))]
		} else {
			r = t.below(rows)
		}
		t.drawn[i] = r
		copy(t.rows[i*stride:], t.data.x[r*width:][:width])
	}
	kernel.Transpose(t.batch, stride, t.in[0], t.batch, t.rows)
}

// differentiate replaces the outputs of the pass by the derivatives of the batch's
// loss, and returns the pass's part of that loss.
func (t *trainer) differentiate(values []float64) (total float64) {
	for k := range t.outputs {
		clear(values[k*t.batch:][len(t.drawn):t.batch])
	}
	loss, targets := t.loss, t.data.targets
	if loss == nil && targets == 1 && t.data.weights == nil {
		for i, r := range t.drawn {
			values[i] -= t.data.y[r]
		}
		total = kernel.Dot(values, values) * t.share
		kernel.Scale(values, 2*t.share, values)
		return total
	}
	if loss == nil {
		loss = SquaredError
	}
	for i, r := range t.drawn {
		for k := range t.outputs {
			t.outputs[k], t.slopes[k] = values[k*t.batch+i], 0
		}
		share := t.share * weightOf(t.data.weights, r)
		total += share * loss(t.slopes, t.outputs, t.data.y[r*targets:][:targets])
		for k, slope := range t.slopes {
			values[k*t.batch+i] = share * slope
		}
	}
	return total
}

// batchGradient sets t.grad for a new batch, and returns its loss.
func (t *trainer) batchGradient() (loss float64) {
	for done := 0; done < t.Batch; done += t.batch {
		t.draw(min(t.batch, t.Batch-done))
		values := t.forward()
		loss += t.differentiate(values)
		t.backward(values)
		if done == 0 {
			t.gradient(t.grad)
		} else {
			t.gradient(t.part)
			kernel.Add(t.grad, t.part)
		}
	}
	return loss
}

// step makes one update and returns the batch's loss before it.
func (t *trainer) step(rate float64, penalise bool) float64 {
	loss := t.batchGradient()
	if penalise {
		t.penalise()
	}
	t.update(t.net.w, t.grad, rate)
	if t.keep != nil {
		kernel.Mul(t.net.w, t.net.w, t.keep)
	}
	return loss
}

func (t *trainer) penalise() {
	if t.l1 != nil {
		kernel.AddSign(t.grad, t.l1, t.net.w)
		return
	}
	for i, weights := range t.weightViews {
		if !weights.IsEmpty() {
			t.penalty.AddGradient(i, t.gradViews[i], weights)
		}
	}
}

func (t *trainer) prune() {
	t.keep = slices.Repeat([]float64{1}, len(t.net.w))
	t.net.eachWeight(func(i int) {
		if math.Abs(t.net.w[i]) < t.Prune {
			t.keep[i] = 0
		}
	})
	kernel.Mul(t.net.w, t.net.w, t.keep)
}

// run follows the schedule, and adds the steps that it makes to the meter.
func (t *trainer) run(ctx context.Context, meter *parallel.Meter) error {
	const stepsPerCheck = 128
	for from := 0; from < t.Steps; from += stepsPerCheck {
		to := min(from+stepsPerCheck, t.Steps)
		for step := from; step < to; step++ {
			if err := t.scheduledStep(step); err != nil {
				return err
			}
		}
		meter.Add(int64(to - from))
		if err := ctx.Err(); err != nil && to < t.Steps {
			return err
		}
	}
	return nil
}

func (t *trainer) scheduledStep(step int) error {
	at := float64(step) / float64(t.Steps)
	penalise := t.penalty != nil
	if penalise && t.Schedule == Phased {
		penalise = at >= 0.25 && at < 0.95
		if at >= 0.95 && t.keep == nil {
			t.prune()
		}
	}
	loss := t.step(t.Rate*t.Decay(at), penalise)
	if !finite(loss) {
		return fmt.Errorf("%w: the loss is %v at step %d; %s", ErrDiverged, loss, step+1, divergedAdvice)
	}
	if t.Record != nil {
		return t.Record(step+1, loss)
	}
	return nil
}
