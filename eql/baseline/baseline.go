package baseline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/internal/parallel"
)

// Options sets up the learners. Each reads the fields that name it; the zero value
// of a field means its default.
type Options struct {
	// Neighbours is the k of KNN; default 5.
	Neighbours int
	// Trees is the size of the ExtraTrees forest; default 35, as in the paper.
	Trees int
	// MinLeaf is the fewest rows in a leaf of CART or ExtraTrees; default 1.
	MinLeaf int
	// Classes is the most classes for LDA and NaiveBayes; default 64. A target with
	// more values than that is cut into ranges of equal width.
	Classes int
	// Steps is the number of updates of the MLP; default 100,000.
	Steps int
	// Folds is the number of parts in CrossValidate; default 10.
	Folds int

	// Workers is the number of trees grown at once; default GOMAXPROCS.
	Workers int
	// Seed decides the result, whatever the number of workers.
	Seed uint64
	// Progress is told the trees, steps or folds done, by one goroutine at a time.
	Progress func(done, total int64)
}

// prepare is prepareWeighted for the learners that weigh all rows alike.
func prepare(ctx context.Context, d *eql.Data, opts *Options) (Options, error) {
	o, err := prepareWeighted(ctx, d, opts)
	if err == nil && d.Weights != nil {
		err = errors.New("baseline: only the MLP takes Data.Weights")
	}
	return o, err
}

// prepareWeighted checks the arguments of a learner, and fills in the defaults.
func prepareWeighted(ctx context.Context, d *eql.Data, opts *Options) (Options, error) {
	o := *cmp.Or(opts, new(Options))
	if min(o.Neighbours, o.Trees, o.MinLeaf, o.Classes, o.Steps, o.Folds, o.Workers) < 0 {
		return o, errors.New("baseline: an option is negative")
	}
	o.Neighbours, o.Trees, o.MinLeaf = cmp.Or(o.Neighbours, 5), cmp.Or(o.Trees, 35), cmp.Or(o.MinLeaf, 1)
	o.Classes, o.Steps, o.Folds = cmp.Or(o.Classes, 64), cmp.Or(o.Steps, 100000), cmp.Or(o.Folds, 10)
	return o, cmp.Or(d.Validate(), ctx.Err())
}

func unusable(x []float64, inputs int) bool {
	return len(x) != inputs || slices.ContainsFunc(x, math.IsNaN)
}

// Learner fits a predictor to data. Every learner in this package is one.
type Learner func(ctx context.Context, d *eql.Data, opts *Options) (eql.Predictor, error)

// MLP trains the paper's ordinary network: 30 sigmoid units, 30 tanh units and a
// ReLU output, which suits only a target that is not negative. The paper gives no
// training settings for it, so it gets those of [eql.PaperOptions] without the
// penalty. The predictor is an [*eql.Model].
func MLP(ctx context.Context, d *eql.Data, opts *Options) (eql.Predictor, error) {
	o, err := prepareWeighted(ctx, d, opts)
	if err != nil {
		return nil, err
	}
	if least := slices.Min(d.Y); least < 0 {
		return nil, fmt.Errorf("baseline: the MLP ends in a ReLU, and cannot learn the negative value %v", least)
	}
	t := eql.PaperOptions()
	t.Layers, t.L1 = []eql.Layer{eql.Dense(30, eql.Sigmoid), eql.Dense(30, eql.Tanh)}, 0
	t.Steps, t.Seed, t.Progress = o.Steps, o.Seed, o.Progress
	m, err := eql.Train(ctx, d, t)
	if err != nil {
		return nil, err
	}
	return m, nil
}

// Validation is the outcome of cross-validation.
type Validation struct {
	// Predicted holds each row's prediction by the model that did not see it.
	Predicted []float64
	// Overall measures all of those, and Folds those of each part.
	Overall eql.Errors
	Folds   []eql.Errors
}

// CrossValidate deals the rows at random into parts, and predicts each part with
// a model learnt from the others. It hands opts on to learn.
func CrossValidate(ctx context.Context, d *eql.Data, learn Learner, opts *Options) (*Validation, error) {
	o, err := prepareWeighted(ctx, d, opts)
	if err != nil {
		return nil, err
	}
	n := len(d.X)
	if o.Folds < 2 || o.Folds > n {
		return nil, fmt.Errorf("baseline: cannot make %d folds of %d rows", o.Folds, n)
	}
	order := rand.New(rand.NewPCG(o.Seed, math.MaxUint64)).Perm(n)
	v, quiet := &Validation{Predicted: make([]float64, n)}, o
	quiet.Progress = nil
	meter := parallel.Meter{Report: o.Progress, Total: int64(o.Folds)}
	for k := range o.Folds {
		lo, hi := k*n/o.Folds, (k+1)*n/o.Folds
		p, err := learn(ctx, d.Subset(slices.Concat(order[:lo], order[hi:])), &quiet)
		if err != nil {
			return nil, fmt.Errorf("fold %d: %w", k+1, err)
		}
		var actual, predicted []float64
		for _, i := range order[lo:hi] {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			v.Predicted[i] = p.Predict(d.X[i])
			actual, predicted = append(actual, d.Y[i]), append(predicted, v.Predicted[i])
		}
		e, err := eql.Compare(actual, predicted)
		if err != nil {
			return nil, err
		}
		v.Folds = append(v.Folds, e)
		meter.Add(1)
	}
	v.Overall, err = eql.Compare(d.Y, v.Predicted)
	return v, err
}
