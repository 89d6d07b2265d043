package eql

import (
	"cmp"
	"errors"

	"github.com/facetwork/facetwork/internal/kernel"
)

// Method is an optimiser. Its state belongs to the [Update] that it starts, so one
// Method serves many runs at once.
type Method interface {
	// Start returns the update of one run on n weights, or what is wrong with the method.
	Start(n int) (Update, error)
}

// Update moves the weights, given the gradient on a batch and the step size that the
// schedule has reached. Some weights are padding, which has no effect or gradient.
type Update func(weights, grad []float64, rate float64)

// Adam is the [Method] of Kingma and Ba (2014). The zero value of a field means its
// default: 0.9, 0.999 and 1e-8.
type Adam struct{ Beta1, Beta2, Epsilon float64 }

// Start begins with both moments at zero.
func (a Adam) Start(n int) (Update, error) {
	beta1, beta2, epsilon := cmp.Or(a.Beta1, 0.9), cmp.Or(a.Beta2, 0.999), cmp.Or(a.Epsilon, 1e-8)
	if !(beta1 > 0 && beta1 < 1 && beta2 > 0 && beta2 < 1) {
		return nil, errors.New("eql: Beta1 and Beta2 must lie between 0 and 1")
	}
	if !(epsilon > 0 && finite(epsilon)) {
		return nil, errors.New("eql: Epsilon must be finite and not negative")
	}
	return kernel.NewAdam(n, beta1, beta2, epsilon).Step, nil
}

// GradientDescent is the [Method] that steps against the gradient, plus the share
// Momentum of its last direction.
type GradientDescent struct{ Momentum float64 }

// Start begins at rest.
func (g GradientDescent) Start(n int) (Update, error) {
	if !(g.Momentum >= 0 && g.Momentum < 1) {
		return nil, errors.New("eql: Momentum must lie in [0, 1)")
	}
	direction := make([]float64, n)
	return func(weights, grad []float64, rate float64) {
		kernel.Scale(direction, g.Momentum, direction)
		kernel.Add(direction, grad)
		kernel.AddScaled(weights, -rate, direction)
	}, nil
}
