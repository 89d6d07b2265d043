package eql

import "math"

// Model is a trained network with the names and scaling of its columns. It never
// changes, and is safe for concurrent use.
type Model struct {
	frame
	net *Network
	// factored says that the network was compiled from a formula, whose brackets
	// and constants are to be written as they stand.
	factored bool
}

// Inputs returns the names of the inputs, in the order Predict takes them.
func (m *Model) Inputs() []string {
	names := make([]string, len(m.inputs))
	for j, c := range m.inputs {
		names[j] = c.Name
	}
	return names
}

// Target returns the name of what the model predicts.
func (m *Model) Target() string { return m.target.Name }

// Predict returns the prediction for one row. It is NaN if x has the wrong length
// or lies outside the formula's domain. It does not allocate while the inputs,
// and the units of each layer, number fewer than 64, unless a unit has a Func.
func (m *Model) Predict(x []float64) float64 {
	if len(x) != len(m.inputs) || m.net == nil {
		return math.NaN()
	}
	var stack [128]float64
	buf, width := stack[:], m.net.widest()
	if 2*width > len(buf) {
		buf = make([]float64, 2*width)
	}
	for j, v := range x {
		buf[j] = m.inputs[j].scaled(v)
	}
	return math.FMA(m.net.eval(buf[:width], buf[width:])[0], m.target.Scale, m.target.Shift)
}
