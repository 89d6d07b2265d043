package eql

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// Loss returns how far the outputs for one row are from its targets, and stores
// its derivative by each output in slopes. It must keep none of the slices.
type Loss func(slopes, outputs, targets []float64) float64

// SquaredError is the [Loss] that sums the squared differences.
func SquaredError(slopes, outputs, targets []float64) (loss float64) {
	if len(targets) != len(outputs) {
		return math.NaN()
	}
	for k, y := range outputs {
		residual := y - targets[k]
		loss += residual * residual
		slopes[k] = 2 * residual
	}
	return loss
}

// Huber returns the [Loss] that is the squared error for differences up to width,
// and goes on in a straight line beyond, so that outliers count less. The width must
// be positive.
func Huber(width float64) Loss {
	return func(slopes, outputs, targets []float64) (loss float64) {
		if len(targets) != len(outputs) || !(width > 0) {
			return math.NaN()
		}
		for k, y := range outputs {
			residual := y - targets[k]
			within := math.Copysign(min(math.Abs(residual), width), residual)
			loss += within * (2*residual - within)
			slopes[k] = 2 * within
		}
		return loss
	}
}

// Penalty is a function of the weights that training adds to the loss.
type Penalty interface {
	// AddGradient adds the penalty's derivative by the weights of one layer to grad.
	// Both are laid out as in [Network.Weights], without the biases.
	AddGradient(layer int, grad, weights *mat.Dense)
}

// L1 is the [Penalty] of its value times the sum of the absolute weights.
type L1 float64

// AddGradient takes the derivative to be zero at zero.
func (p L1) AddGradient(_ int, grad, weights *mat.Dense) {
	grad.Apply(func(i, j int, g float64) float64 {
		if w := weights.At(i, j); w != 0 {
			return g + float64(p)*math.Copysign(1, w)
		}
		return g
	}, grad)
}

// L2 is the [Penalty] of its value times the sum of the squared weights.
type L2 float64

// AddGradient adds twice the value times the weights.
func (p L2) AddGradient(_ int, grad, weights *mat.Dense) {
	grad.Apply(func(i, j int, g float64) float64 { return g + 2*float64(p)*weights.At(i, j) }, grad)
}
