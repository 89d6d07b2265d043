package eql

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/facetwork/facetwork/internal/kernel"
)

// While training, the last argument of a Positive unit is clamped at
// positiveFloor, that of Exp at expCeiling, and those of Arcsin and Arccos at
// ±sineCeiling. The loss gains boundPenalty times the excess, which leads it back,
// as in Sahoo, Lampert and Martius (2018).
const (
	positiveFloor = 0.05
	expCeiling    = 8
	sineCeiling   = 0.99
	boundPenalty  = 0.1
)

// pass runs a network forwards and backwards over a batch. Every buffer has one
// row for each neuron and one column for each sample, so that a group of units
// acts on one contiguous slice.
type pass struct {
	net   *Network
	batch int
	rng   *rand.PCG // set only while training: turns dropout and clamping on
	share float64   // while training, the weight of one sample in the loss

	in    [][]float64 // each layer's inputs, a row of ones and zero padding; last, the output
	z     [][]float64 // arguments of the units
	delta [][]float64 // after forward the units' slopes, after backward d loss / d z
	mask  [][]float64 // dropout factors
	dy    []float64   // d loss / d outputs of the current layer
	inT   []float64   // the transpose of a later layer's inputs
	rows  []float64   // while training, the transpose of in[0]
}

func newPass(net *Network, batch int) *pass {
	size := net.widest() * batch
	p := &pass{net: net, batch: batch, dy: make([]float64, size), inT: make([]float64, size)}
	for i := range net.layers {
		l := &net.layers[i]
		in := make([]float64, l.stride*batch)
		kernel.Fill(in[l.in*batch:][:batch], 1)
		p.in = append(p.in, in)
		p.z = append(p.z, make([]float64, l.rows*batch))
		p.delta = append(p.delta, make([]float64, l.rows*batch))
		var mask []float64
		if l.Dropout > 0 {
			mask = make([]float64, len(l.nodes)*batch)
		}
		p.mask = append(p.mask, mask)
	}
	p.in = append(p.in, make([]float64, len(net.last().nodes)*batch))
	return p
}

// bounds returns the range that training holds the unit's last argument to.
func (u *Unit) bounds() (lo, hi float64, bounded bool) {
	switch u {
	case Exp:
		return math.Inf(-1), expCeiling, true
	case Arcsin, Arccos:
		return -sineCeiling, sineCeiling, true
	}
	return positiveFloor, math.Inf(1), u.Positive
}

// forward returns the outputs for the samples in p.in[0].
func (p *pass) forward() []float64 {
	n := p.batch
	for i := range p.net.layers {
		l := &p.net.layers[i]
		z, slope, y := p.z[i], p.delta[i], p.in[i+1]
		weights := kernel.Rows(p.net.w[l.offset:], l.stride)
		kernel.Gemm(l.rows, n, l.in+1, kernel.Rows(z, n), weights, kernel.Rows(p.in[i], n))
		for _, g := range l.Units {
			size := g.Count * n
			second := (g.Unit.Arity - 1) * size
			b := z[second:][:size]
			if lo, hi, ok := g.Unit.bounds(); ok && p.rng != nil {
				for j, v := range b {
					if v < lo {
						b[j] = lo
					} else if v > hi {
						b[j] = hi
					}
				}
			}
			g.Unit.apply(y[:size], slope[:second+size], z[:second+size])
			z, slope, y = z[second+size:], slope[second+size:], y[size:]
		}
		if mask := p.mask[i]; mask != nil && p.rng != nil {
			drawMask(mask, l.Dropout, p.rng)
			kernel.Mul(p.in[i+1][:len(mask)], p.in[i+1], mask)
		}
	}
	return p.in[len(p.net.layers)]
}

// drawMask sets each entry to 0 with the given chance, to 16 bits, and otherwise
// to the factor that keeps the mean at 1.
func drawMask(mask []float64, chance float64, rng *rand.PCG) {
	cut := uint16(chance * (1 << 16))
	keep := (1 << 16) / (1<<16 - float64(cut))
	var words [64]uint64
	for part := range slices.Chunk(mask, 4*len(words)) {
		for i := range (len(part) + 3) / 4 {
			words[i] = rng.Uint64()
		}
		kernel.Mask(part, words[:], cut, keep)
	}
}

// backward propagates dOut, the derivative of the loss by each output, into p.delta.
func (p *pass) backward(dOut []float64) {
	n := p.batch
	copy(p.dy, dOut)
	for i := len(p.net.layers) - 1; i >= 0; i-- {
		l := &p.net.layers[i]
		z, delta, dy := p.z[i], p.delta[i], p.dy
		if mask := p.mask[i]; mask != nil && p.rng != nil {
			kernel.Mul(dy[:len(mask)], dy, mask)
		}
		for _, g := range l.Units {
			size := g.Count * n
			second := (g.Unit.Arity - 1) * size
			for k := range g.Unit.Arity {
				kernel.Mul(delta[k*size:][:size], delta[k*size:], dy)
			}
			if lo, hi, ok := g.Unit.bounds(); ok && p.rng != nil {
				for j, v := range z[second:][:size] {
					switch v {
					case lo:
						delta[second+j] = -boundPenalty * p.share
					case hi:
						delta[second+j] = boundPenalty * p.share
					}
				}
			}
			z, delta, dy = z[second+size:], delta[second+size:], dy[size:]
		}
		if i > 0 {
			p.backToInputs(i)
		}
	}
}

// backToInputs sets p.dy to the derivative of the loss by the inputs of layer i.
func (p *pass) backToInputs(i int) {
	l, n := &p.net.layers[i], p.batch
	weights := kernel.Rows(p.net.w[l.offset:], l.stride)
	kernel.Gemm(l.in, n, l.rows, kernel.Rows(p.dy, n), weights.T(), kernel.Rows(p.delta[i], n))
}

// gradient sets g, laid out like the weights, to the derivative of the loss.
func (p *pass) gradient(g []float64) {
	n := p.batch
	for i := range p.net.layers {
		l := &p.net.layers[i]
		if l.rows == 1 {
			for j := range l.in + 1 {
				g[l.offset+j] = kernel.Dot(p.delta[i], p.in[i][j*n:])
			}
			continue
		}
		inT := p.rows
		if i > 0 {
			inT = p.inT
			kernel.Transpose(l.stride, n, inT, l.stride, p.in[i])
		}
		grad := kernel.Rows(g[l.offset:], l.stride)
		kernel.Gemm(l.rows, l.stride, n, grad, kernel.Rows(p.delta[i], n), kernel.Rows(inT, l.stride))
	}
}
