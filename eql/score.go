package eql

import (
	"fmt"
	"math"
)

// Predictor is a fitted model: a [Model], or one of package baseline.
type Predictor interface {
	// Predict returns the prediction for one row of inputs.
	Predict(x []float64) float64
}

// Errors measures predictions against actual values. Where a prediction is not
// finite, neither are the measures.
type Errors struct {
	Rows int
	MSE  float64 // mean squared error
	RMSE float64 // its root
	MAE  float64 // mean absolute error
	Max  float64 // largest absolute error
	R2   float64 // share of the variance explained; NaN if there is none to explain
	// MAPE is the mean of |error / actual| in per cent. It leaves out the rows
	// whose actual value is 0, which Zeros counts, and is NaN if that is all.
	MAPE  float64
	Zeros int

	MeanActual, MeanPredicted float64
}

// Score measures p on d.
func Score(p Predictor, d *Data) (Errors, error) {
	if err := d.Validate(); err != nil {
		return Errors{}, err
	}
	if m, ok := p.(*Model); ok {
		if err := m.accepts(d); err != nil {
			return Errors{}, err
		}
	}
	return score(p, d), nil
}

// accepts checks that d, which is valid, has the model's inputs.
func (m *Model) accepts(d *Data) error {
	if !d.hasInputs(m.Inputs()) {
		return fmt.Errorf("eql: the data has the inputs %q, but the model %q", d.names(), m.Inputs())
	}
	return nil
}

func score(p Predictor, d *Data) Errors {
	predicted := make([]float64, len(d.X))
	for i, x := range d.X {
		predicted[i] = p.Predict(x)
	}
	return compare(d.Y, predicted)
}

// Compare measures predictions that were made elsewhere.
func Compare(actual, predicted []float64) (Errors, error) {
	if len(actual) == 0 || len(actual) != len(predicted) {
		return Errors{}, fmt.Errorf("eql: cannot compare %d values with %d predictions", len(actual), len(predicted))
	}
	return compare(actual, predicted), nil
}

func compare(actual, predicted []float64) Errors {
	e := Errors{Rows: len(actual), R2: math.NaN()}
	for i, y := range actual {
		residual := math.Abs(predicted[i] - y)
		e.MSE += residual * residual
		e.MAE += residual
		e.Max = max(e.Max, residual)
		e.MeanPredicted += predicted[i]
		if y == 0 {
			e.Zeros++
		} else {
			e.MAPE += residual / math.Abs(y)
		}
	}
	n := float64(e.Rows)
	e.MSE, e.MAE, e.MeanPredicted = e.MSE/n, e.MAE/n, e.MeanPredicted/n
	e.RMSE = math.Sqrt(e.MSE)
	e.MAPE = 100 * e.MAPE / float64(e.Rows-e.Zeros)
	mean, spread := moments(actual)
	e.MeanActual = mean
	if spread > 0 {
		e.R2 = 1 - e.MSE/(spread*spread)
	}
	return e
}
