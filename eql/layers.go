package eql

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/facetwork/facetwork/internal/kernel"
)

// NewNetwork returns the layers stacked on the given number of inputs. Each unit of
// the last layer is an output. The weights are those of Randomise(0).
func NewNetwork(inputs int, layers ...Layer) (*Network, error) {
	n, err := buildNetwork(inputs, layers)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(n.layers, func(l layer) bool { return l.rows == 0 }); i >= 0 {
		return nil, fmt.Errorf("eql: layer %d has no units", i+1)
	}
	n.Randomise(0)
	return n, nil
}

var errNoLayers = errors.New("eql: the network has no layers; make one with NewNetwork")

// Randomise draws new starting weights.
func (n *Network) Randomise(seed uint64) {
	clear(n.w)
	n.randomise(rand.New(rand.NewPCG(seed, streamWeights)))
}

// Dims returns the numbers of inputs and outputs.
func (n *Network) Dims() (inputs, outputs int) {
	if n.layers == nil {
		return 0, 0
	}
	return n.layers[0].in, len(n.last().nodes)
}

// Layers returns the architecture.
func (n *Network) Layers() []Layer {
	layers := make([]Layer, len(n.layers))
	for i, l := range n.layers {
		layers[i] = Layer{slices.Clone(l.Units), l.Dropout}
	}
	return layers
}

// Weights returns a matrix for each layer, with a row for each argument of its
// units and a column for each of its inputs, and the bias in a last column. Within
// a group of units all first arguments come before all second ones, and so on.
// The matrices are views: setting an element changes the network.
func (n *Network) Weights() []*mat.Dense { return n.views(n.w, 1) }

// views cuts w, which is laid out like the weights, into a matrix for each layer.
// They have as many columns beyond the inputs as biases says.
func (n *Network) views(w []float64, biases int) []*mat.Dense {
	views := make([]*mat.Dense, len(n.layers))
	for i, l := range n.layers {
		views[i] = &mat.Dense{}
		if l.rows > 0 && l.in+biases > 0 {
			padded := mat.NewDense(l.rows, l.stride, w[l.offset:][:l.rows*l.stride])
			views[i] = padded.Slice(0, l.rows, 0, l.in+biases).(*mat.Dense)
		}
	}
	return views
}

// Pass is a network's state after a batch of rows has run through it. It holds
// its own copy of the weights.
type Pass struct{ pass *pass }

// Forward runs the rows of x through the network, without dropout. The pass takes
// memory in proportion to the rows times the units; [Network.Predict] does not.
func (n *Network) Forward(x mat.Matrix) (*Pass, error) {
	rows, err := n.checkInputs(x)
	if err != nil {
		return nil, err
	}
	p := newPass(n.Clone(), rows)
	p.load(x, 0, rows)
	p.forward()
	return &Pass{p}, nil
}

// Predict returns a row of outputs for each row of x.
func (n *Network) Predict(x mat.Matrix) (*mat.Dense, error) {
	rows, err := n.checkInputs(x)
	if err != nil {
		return nil, err
	}
	_, outputs := n.Dims()
	y, p := mat.NewDense(rows, outputs, nil), newPass(n, min(rows, passRows))
	for start := 0; start < rows; start += p.batch {
		count := min(p.batch, rows-start)
		p.load(x, start, count)
		values := p.forward()
		for i := range count {
			for k := range outputs {
				y.Set(start+i, k, values[k*p.batch+i])
			}
		}
	}
	return y, nil
}

func (n *Network) checkInputs(x mat.Matrix) (rows int, err error) {
	if n.layers == nil {
		return 0, errNoLayers
	}
	rows, columns := dims(x)
	if rows == 0 {
		return 0, errNoRows
	}
	if inputs, _ := n.Dims(); columns != inputs {
		return 0, fmt.Errorf("eql: the matrix has %d columns, but the network %d inputs", columns, inputs)
	}
	return rows, nil
}

// dims is x.Dims, with no rows for nil.
func dims(x mat.Matrix) (rows, columns int) {
	if x == nil {
		return 0, 0
	}
	return x.Dims()
}

// load puts count rows of x, from start on, into the pass.
func (p *pass) load(x mat.Matrix, start, count int) {
	for j := range p.net.layers[0].in {
		for i := range count {
			p.in[0][j*p.batch+i] = x.At(start+i, j)
		}
	}
}

// byRows returns a matrix with a row for each sample, from a buffer of the pass.
func (p *pass) byRows(buffer []float64, columns int) *mat.Dense {
	if columns == 0 {
		return &mat.Dense{}
	}
	return mat.DenseCopyOf(mat.NewDense(columns, p.batch, buffer[:columns*p.batch]).T())
}

// Output returns a row of the network's outputs for each row of inputs.
func (p *Pass) Output() *mat.Dense {
	_, outputs := p.pass.net.Dims()
	return p.pass.byRows(p.pass.in[len(p.pass.net.layers)], outputs)
}

// Activations returns, for each layer, a row of its units' values for each row of inputs.
func (p *Pass) Activations() []*mat.Dense {
	var values []*mat.Dense
	for i, l := range p.pass.net.layers {
		values = append(values, p.pass.byRows(p.pass.in[i+1], len(l.nodes)))
	}
	return values
}

// Gradient is the derivative of a loss.
type Gradient struct {
	// Weights is laid out like [Network.Weights].
	Weights []*mat.Dense
	// Inputs is laid out like the inputs. It is what Backward takes in a network
	// whose outputs were those inputs.
	Inputs *mat.Dense
}

// Backward returns the gradient of a loss, given its derivative by each element
// of [Pass.Output]. It may be called again for other losses, one call at a time.
func (p *Pass) Backward(slopes mat.Matrix) (*Gradient, error) {
	q := p.pass
	inputs, outputs := q.net.Dims()
	if r, c := dims(slopes); r != q.batch || c != outputs {
		return nil, fmt.Errorf("eql: the slopes are %d by %d, but the outputs %d by %d", r, c, q.batch, outputs)
	}
	if q.rows != nil {
		q.forward() // An earlier call has used up the units' slopes.
	}
	first := &q.net.layers[0]
	q.rows = resize(q.rows, first.stride*q.batch)
	kernel.Transpose(first.stride, q.batch, q.rows, first.stride, q.in[0])
	q.backward(mat.DenseCopyOf(slopes.T()).RawMatrix().Data)
	grad := make([]float64, len(q.net.w))
	q.gradient(grad)
	q.backToInputs(0)
	return &Gradient{q.net.views(grad, 1), q.byRows(q.dy, inputs)}, nil
}

// Model returns a copy of one output of the network, counted from 0, as a model
// that can be written as a formula. With nil the inputs are named x1, x2 and so on.
func (n *Network) Model(output int, names []string) (*Model, error) {
	inputs, outputs := n.Dims()
	if output < 0 || output >= outputs {
		return nil, fmt.Errorf("eql: a network of %d outputs has no output %d", outputs, output)
	}
	names = namesOr(names, inputs)
	if len(names) != inputs {
		return nil, fmt.Errorf("eql: %d names for %d inputs", len(names), inputs)
	}
	m := &Model{frame: frame{target: column{Name: "y", Scale: 1}}, net: n.compact(output)}
	for _, name := range names {
		m.inputs = append(m.inputs, column{Name: name, Scale: 1})
	}
	if err := checkNames(names); err != nil {
		return nil, err
	}
	return m, nil
}

// Network returns a copy of the model's network that takes and gives values in the
// data's own units, up to rounding. The scaling of the inputs is folded into its
// first layer, and that of the target is a last layer of its own.
func (m *Model) Network() (*Network, error) {
	if m.net == nil {
		return nil, errUntrained
	}
	n := newNetwork(len(m.inputs), append(m.net.Layers(), Dense(1, Identity)))
	copy(n.w, m.net.w)
	first := &n.layers[0]
	for r := range first.rows {
		row := first.row(n.w, r)
		for j, c := range m.inputs {
			row[j] /= c.Scale
			row[first.in] -= row[j] * c.Shift
		}
	}
	copy(n.last().row(n.w, 0), []float64{m.target.Scale, m.target.Shift})
	return n, nil
}
