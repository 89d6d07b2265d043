package eql

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// samples is data as the network sees it.
type samples struct {
	x, y    []float64 // both row-major
	targets int       // the columns of y
	weights []float64 // with mean 1, or nil
	groups  [][]int   // the rows of each group, if batches are balanced
}

func newSamples(d *Data, f frame) *samples {
	s := &samples{x: make([]float64, 0, len(d.X)*len(f.inputs)), y: make([]float64, len(d.Y)),
		targets: 1, weights: meanOne(d.Weights)}
	for i, x := range d.X {
		for j, v := range x {
			s.x = append(s.x, f.inputs[j].scaled(v))
		}
		s.y[i] = f.target.scaled(d.Y[i])
	}
	return s
}

func meanOne(weights []float64) []float64 {
	if weights == nil {
		return nil
	}
	weights = slices.Clone(weights)
	floats.Scale(1/stat.Mean(weights, nil), weights)
	return weights
}

func (s *samples) rows() int { return len(s.y) / s.targets }

// meanLoss returns the weighted mean of the loss of the network over the rows.
func (s *samples) meanLoss(n *Network, loss Loss) (mean float64) {
	if loss == nil {
		loss = SquaredError
	}
	inputs, outputs := n.Dims()
	x, y, slopes := make([]float64, n.widest()), make([]float64, n.widest()), make([]float64, outputs)
	for i := range s.rows() {
		copy(x, s.x[i*inputs:][:inputs])
		mean += weightOf(s.weights, i) * loss(slopes, n.eval(x, y), s.y[i*s.targets:][:s.targets])
	}
	return mean / float64(s.rows())
}
