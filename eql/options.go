package eql

import (
	"cmp"
	"errors"
	"slices"
)

// Schedule says when the penalty applies.
type Schedule int

const (
	// Phased is the schedule of Sahoo, Lampert and Martius (2018): no penalty for
	// the first quarter of the steps and the penalty until 95%. Then weights below
	// Prune are held at zero while the others settle without penalty.
	Phased Schedule = iota
	// Constant applies the penalty throughout and prunes nothing.
	Constant
)

// MaxBatch is the largest batch.
const MaxBatch = 1 << 16

// Options sets up [Train]. The zero value of a field means its default.
type Options struct {
	// Layers are the hidden layers. The default is one layer with four each of
	// Identity, Square, Product and Sin; an empty slice gives a linear model.
	Layers []Layer
	// Output is the unit that gives the prediction; default Identity.
	Output *Unit
	// Scaling defaults to ScaleAll.
	Scaling Scaling
	// Start is a model to continue from. It replaces Layers, Output and Scaling,
	// and under Phased its zero weights may grow again. A model from [Search]
	// is not scaled; continue from it with SearchOptions.Start.
	Start *Model

	// Steps is the number of updates; default 20,000.
	Steps int
	// Batch is the number of rows drawn, with replacement, for each; default 64.
	Batch int
	// Balance draws equally often from each of Data.Groups, whatever its size.
	Balance bool
	// Rate is Adam's step size; default 0.005. It holds for half the steps, then
	// falls along a half cosine to a hundredth.
	Rate float64
	// Beta1, Beta2 and Epsilon are Adam's; defaults 0.9, 0.999 and 1e-8.
	Beta1, Beta2, Epsilon float64
	// Method is an optimiser in place of Adam.
	Method Method
	// Loss replaces the squared error. It sees the target scaled as Scaling says.
	Loss Loss

	// L1 times the sum of the absolute weights, biases aside, is added to the mean
	// squared error of the scaled data; default 0.
	L1 float64
	// Penalty is one in place of L1.
	Penalty Penalty
	// Schedule defaults to Phased.
	Schedule Schedule
	// Prune is the threshold of Phased; default 0.001. Without a penalty nothing is pruned.
	Prune float64

	// Restarts is the number of networks trained; default 1. Of several, the one
	// with the least loss on Validation is returned.
	Restarts int
	// Validation defaults, if there are several restarts, to a fifth of the rows,
	// which are then not trained on.
	Validation *Data

	// Workers is the number of restarts run at once; default GOMAXPROCS.
	Workers int
	// Seed decides the result, whatever the number of workers.
	Seed uint64
	// Progress is told the steps done, by one goroutine at a time.
	Progress func(done, total int64)
}

// withDefaults returns a checked copy of o with every default filled in.
func (o *Options) withDefaults() (*Options, error) {
	c := *cmp.Or(o, new(Options))
	if c.Layers == nil {
		c.Layers = []Layer{{Units: []Group{{Identity, 4}, {Square, 4}, {Product, 4}, {Sin, 4}}}}
	}
	c.Output = cmp.Or(c.Output, Identity)
	c.Restarts = cmp.Or(c.Restarts, 1)
	switch {
	case c.Restarts < 0 || c.Workers < 0:
		return nil, errors.New("eql: Restarts and Workers must not be negative")
	case c.Scaling < ScaleAll || c.Scaling > ScaleNone:
		return nil, errors.New("eql: unknown Scaling")
	case c.Penalty != nil && c.L1 != 0:
		return nil, errors.New("eql: give L1 or Penalty, not both")
	case c.Method != nil && (Adam{c.Beta1, c.Beta2, c.Epsilon} != Adam{}):
		return nil, errors.New("eql: Beta1, Beta2 and Epsilon are for the default Method")
	}
	settings, err := c.recipe().withDefaults()
	c.Steps = settings.Steps
	return &c, err
}

func (o *Options) recipe() recipe {
	settings := Settings{Steps: o.Steps, Batch: o.Batch, Rate: o.Rate, Schedule: o.Schedule, Prune: o.Prune}
	r := recipe{settings, o.Loss, o.Penalty, o.Method}
	if o.L1 != 0 {
		r.penalty = L1(o.L1)
	}
	if o.Method == nil {
		r.method = Adam{o.Beta1, o.Beta2, o.Epsilon}
	}
	return r
}

func (o *Options) allLayers() []Layer { return append(slices.Clone(o.Layers), Dense(1, o.Output)) }

// PaperOptions returns the equation learner of Altman, Carifio, Halverson and
// Nelson, "Estimating Calabi-Yau Hypersurface and Triangulation Counts with
// Equation Learners", section 4.5: 15 squares and 15 products with dropout 0.1, a
// ReLU output, Adam with 0.9, 0.99 and 1e-8, and an L1 penalty of 0.001.
//
// The paper states no step size, batch size, length of training or scaling. These
// options take 0.001, 32, 100,000 steps and scaled inputs. The target is not
// scaled, so that the penalty is weighed against the error in its own units.
func PaperOptions() *Options {
	return &Options{
		Layers: []Layer{{Units: []Group{{Square, 15}, {Product, 15}}, Dropout: 0.1}},
		Output: ReLU, Scaling: ScaleInputs,
		Beta1: 0.9, Beta2: 0.99, Epsilon: 1e-8, L1: 0.001, Schedule: Constant,
		Rate: 0.001, Batch: 32, Steps: 100000,
	}
}
