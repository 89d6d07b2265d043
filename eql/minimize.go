package eql

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/facetwork/facetwork/internal/parallel"
)

// Problem is what [Minimize] minimises: the weighted mean of the loss over the
// rows, plus the penalty.
type Problem struct {
	// X holds a row of inputs for each sample and Y a row of targets. Neither is scaled.
	X, Y mat.Matrix
	// Weights optionally multiplies each row's loss. Only their ratios matter.
	Weights []float64
	// Loss defaults to SquaredError. The built-in losses need a target for each
	// output; one of your own may have more or fewer.
	Loss Loss
	// Penalty defaults to none.
	Penalty Penalty
}

// Settings says how [Minimize] runs. The zero value of a field means its default.
type Settings struct {
	// Steps is the number of updates; default 20,000.
	Steps int
	// Batch is the number of rows drawn, with replacement, for each; default 64.
	Batch int
	// Rate is the step size; default 0.005.
	Rate float64
	// Decay multiplies Rate, given the share of the steps that is done. By default it
	// is 1 for half of them, then falls along a half cosine to a hundredth.
	Decay func(done float64) float64
	// Schedule says when the penalty applies; default Phased.
	Schedule Schedule
	// Prune is the threshold of Phased; default 0.001. Without a penalty nothing is pruned.
	Prune float64
	// Seed decides the batches and the dropout.
	Seed uint64
	// Record is told the number of each step, from 1, and the loss on its batch
	// before it. If it returns an error, Minimize stops and returns that.
	Record func(step int, loss float64) error
}

func cosineDecay(done float64) float64 {
	if done <= 0.5 {
		return 1
	}
	return 0.505 - 0.495*math.Cos(2*math.Pi*done)
}

// withDefaults returns a checked copy of s with every default filled in.
func (s Settings) withDefaults() (Settings, error) {
	s.Steps, s.Batch = cmp.Or(s.Steps, 20000), cmp.Or(s.Batch, 64)
	s.Rate, s.Prune = cmp.Or(s.Rate, 0.005), cmp.Or(s.Prune, 0.001)
	if s.Decay == nil {
		s.Decay = cosineDecay
	}
	switch {
	case s.Steps < 0:
		return s, errors.New("eql: Steps must not be negative")
	case s.Batch < 0 || s.Batch > MaxBatch:
		return s, fmt.Errorf("eql: Batch must be from 1 to %d", MaxBatch)
	case !(s.Rate > 0 && s.Prune > 0 && finite(s.Rate+s.Prune)):
		return s, errors.New("eql: Rate and Prune must be finite and not negative")
	case s.Schedule != Phased && s.Schedule != Constant:
		return s, errors.New("eql: unknown Schedule")
	}
	return s, nil
}

// Minimize trains the network in place, from the weights that it has, and returns
// the weighted mean of the loss over all rows at the end, without the penalty. Nil
// settings are the defaults, and a nil method is [Adam].
//
// If ctx ends first, Minimize returns its error and the network keeps the weights
// reached. After [ErrDiverged] they mean nothing.
func Minimize(ctx context.Context, n *Network, p Problem, settings *Settings, method Method) (float64, error) {
	data, err := p.samples(n)
	if err != nil {
		return 0, err
	}
	s := *cmp.Or(settings, &Settings{})
	t, err := newTrainer(n, data, recipe{s, p.Loss, p.Penalty, method}, rand.NewPCG(s.Seed, 0))
	if err != nil {
		return 0, err
	}
	if err := t.run(ctx, new(parallel.Meter)); err != nil {
		return 0, err
	}
	loss := data.meanLoss(n, p.Loss)
	if !finite(loss) {
		return loss, fmt.Errorf("%w: the loss ends at %v; %s", ErrDiverged, loss, divergedAdvice)
	}
	return loss, nil
}

func (p *Problem) samples(n *Network) (*samples, error) {
	rows, err := n.checkInputs(p.X)
	if err != nil {
		return nil, err
	}
	if p.Y == nil {
		return nil, errors.New("eql: the problem has no targets")
	}
	_, outputs := n.Dims()
	count, targets := p.Y.Dims()
	if count != rows {
		return nil, fmt.Errorf("eql: %d rows of inputs but %d of targets", rows, count)
	}
	if targets != outputs && !p.takesOtherTargets(outputs) {
		return nil, fmt.Errorf("eql: %d columns of targets, but the network has %d outputs; "+
			"the built-in losses need a target for each", targets, outputs)
	}
	if err := checkWeights(p.Weights, rows); err != nil {
		return nil, err
	}
	s := &samples{targets: targets, weights: meanOne(p.Weights)}
	if s.x, err = flatten(p.X, "X"); err != nil {
		return nil, err
	}
	s.y, err = flatten(p.Y, "Y")
	return s, err
}

// takesOtherTargets reports whether the loss has a value for the first row's targets,
// which the built-in ones have only if there is one for each output.
func (p *Problem) takesOtherTargets(outputs int) bool {
	slopes, values := make([]float64, outputs), slices.Repeat([]float64{0.5}, outputs)
	return p.Loss != nil && !math.IsNaN(p.Loss(slopes, values, mat.Row(nil, 0, p.Y)))
}

// flatten returns the elements of m row by row.
func flatten(m mat.Matrix, name string) ([]float64, error) {
	dense := mat.DenseCopyOf(m).RawMatrix()
	for i, v := range dense.Data {
		if !(math.Abs(v) <= MaxValue) {
			return nil, fmt.Errorf("eql: row %d, column %d of %s is %v; values must be finite and at most %g in size",
				i/dense.Cols, i%dense.Cols, name, v, MaxValue)
		}
	}
	return dense.Data, nil
}
