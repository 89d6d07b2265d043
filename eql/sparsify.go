package eql

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/facetwork/facetwork/internal/kernel"
)

// blocks is samples cut into batches in the layout of a pass. The last batch is
// filled up with repeats, which do not count.
type blocks struct {
	x, y  [][]float64 // y holds the rows that count
	rows  int
	batch int
}

// newBlocks takes up to limit rows from the start of s.
func newBlocks(s *samples, limit int) *blocks {
	width := len(s.x) / len(s.y)
	b := &blocks{rows: min(limit, len(s.y))}
	b.batch = min(128, (b.rows+15)&^15)
	for start := 0; start < b.rows; start += b.batch {
		x := make([]float64, (width+1)*b.batch)
		for i := range b.batch {
			for j, v := range s.x[(start+i)%b.rows*width:][:width] {
				x[j*b.batch+i] = v
			}
		}
		kernel.Fill(x[width*b.batch:], 1)
		b.x, b.y = append(b.x, x), append(b.y, s.y[start:min(start+b.batch, b.rows)])
	}
	return b
}

// weight names an entry of a layer's matrix.
type weight struct{ layer, row, col int }

func (n *Network) at(w weight) *float64 { return &n.layers[w.layer].row(n.w, w.row)[w.col] }

// sparsifier fits some weights of a network by the Levenberg-Marquardt method.
type sparsifier struct {
	*pass
	data *blocks
	free []weight

	normal
	residuals, jac, jacT, part []float64
}

func newSparsifier(net *Network, free []weight, data *blocks) *sparsifier {
	return &sparsifier{pass: newPass(net, data.batch), data: data, free: free, residuals: make([]float64, data.batch)}
}

// run evaluates block i and returns its errors.
func (p *sparsifier) run(i int) []float64 {
	p.in[0] = p.data.x[i]
	y := p.data.y[i]
	return floats.SubTo(p.residuals[:len(y)], p.forward()[:len(y)], y)
}

// error returns the mean squared error, or +Inf if a prediction is undefined.
func (p *sparsifier) error() float64 {
	total := 0.0
	for i := range p.data.x {
		residuals := p.run(i)
		total += kernel.Dot(residuals, residuals)
		if !finite(total) {
			return math.Inf(1)
		}
	}
	return total / float64(p.data.rows)
}

func (p *sparsifier) linearise() {
	const band = 16 // rows of the triangle computed at once
	k, n := len(p.free), p.batch
	stride := (k + 7) &^ 7
	p.resize(k)
	p.mse = 0
	p.jac, p.jacT, p.part = resize(p.jac, k*n), resize(p.jacT, stride*n), resize(p.part, band*stride)
	for b := range p.data.x {
		residuals := p.run(b)
		p.mse += kernel.Dot(residuals, residuals)
		counts := p.in[len(p.net.layers)]
		clear(counts)
		kernel.Fill(counts[:len(residuals)], 1)
		p.backward(counts)
		for i, w := range p.free {
			row := p.jac[i*n:][:n]
			kernel.Mul(row, p.delta[w.layer][w.row*n:], p.in[w.layer][w.col*n:])
			p.grad[i] += kernel.Dot(residuals, row)
		}
		kernel.Transpose(k, n, p.jacT, stride, p.jac)
		for top := 0; top < k; top += band {
			rows := min(band, k-top)
			part, jac := kernel.Rows(p.part, stride), kernel.Rows(p.jac[top*n:], n)
			kernel.Gemm(rows, min(top+band, stride), n, part, jac, kernel.Rows(p.jacT, stride))
			for i := top; i < top+rows; i++ {
				floats.Add(p.hess[i*k:][:i+1], p.part[(i-top)*stride:][:i+1])
			}
		}
	}
	mean := 1 / float64(p.data.rows)
	p.mse *= mean
	kernel.Scale(p.grad, mean, p.grad)
	kernel.Scale(p.hess, mean, p.hess)
}

func (p *sparsifier) weights() []float64 {
	w := make([]float64, len(p.free))
	for i, at := range p.free {
		w[i] = *p.net.at(at)
	}
	return w
}

func (p *sparsifier) setWeights(w []float64) {
	for i, at := range p.free {
		*p.net.at(at) = w[i]
	}
}

// sparsify minimises ln(mse + floor) + strength·Σ√|w| on scaled data, and drops
// the weights that reach zero. The root drives weights to zero much harder than
// L1 does. Each step replaces it by the parabola that touches it from above.
func (p *sparsifier) sparsify(steps int, strength float64) float64 {
	const floor, zero = 1e-6, 1e-5
	penalised := func(mse float64, weights []float64) float64 {
		v := math.Log(mse + floor)
		for _, w := range weights {
			v += strength * math.Sqrt(math.Abs(w))
		}
		return v
	}
	objective := func(weights []float64) float64 {
		p.setWeights(weights)
		return penalised(p.error(), weights)
	}
	p.damping = 1e-3
	for range steps {
		p.free = slices.DeleteFunc(p.free, func(at weight) bool {
			w := p.net.at(at)
			if math.Abs(*w) < zero {
				*w = 0
			}
			return *w == 0
		})
		p.linearise()
		if !finite(p.mse) {
			return math.Inf(1)
		}
		weights := p.weights()
		for i, w := range weights {
			ridge := (p.mse + floor) * strength / (4 * math.Abs(w) * math.Sqrt(math.Abs(w)))
			p.hess[i*len(p.free)+i] += ridge
			p.grad[i] += ridge * w
		}
		before := penalised(p.mse, weights)
		if p.step(weights, before, objective) > before-strength/100 {
			break
		}
	}
	return p.error()
}
