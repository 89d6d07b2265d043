package eql

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/facetwork/facetwork/internal/kernel"
)

// Limits on a network.
const (
	MaxLayers  = 64      // layers, counting the output
	MaxWidth   = 4096    // inputs, or units of one layer
	MaxWeights = 1 << 24 // weights and biases in all
)

// Group is Count units of one kind.
type Group struct {
	Unit  *Unit
	Count int
}

// Layer is an affine map followed by units, which act on separate outputs of the map.
type Layer struct {
	Units []Group
	// Dropout is the chance that a unit is silenced for one training sample.
	Dropout float64
}

// Dense returns an ordinary layer of n neurons with the activation u.
func Dense(n int, u *Unit) Layer { return Layer{Units: []Group{{u, n}}} }

// layer is a Layer placed in a network. Its weights are a matrix with a row for
// each argument of each unit. A row holds the weights of the in inputs, then the
// bias, then zeros up to stride, a multiple of the vector width.
type layer struct {
	Layer
	in, stride int
	rows       int
	offset     int // of the matrix in Network.w
	nodes      []node
}

// node is one unit and the rows of its arguments. Within a group all first
// arguments come before all second ones, and so on.
type node struct {
	unit        *Unit
	first, step int
}

// row returns the row of argument k.
func (u node) row(k int) int { return u.first + k*u.step }

// Network is a stack of layers with their weights. Any number of goroutines may run
// it at once, but none while it is trained or its weights are set.
type Network struct {
	layers []layer
	w      []float64
}

// newNetwork returns a network with all weights zero.
func newNetwork(inputs int, layers []Layer) *Network {
	n := &Network{layers: make([]layer, len(layers))}
	size := 0
	for i, spec := range layers {
		spec.Units = slices.Clone(spec.Units)
		l := layer{Layer: spec, in: inputs, stride: (inputs + 8) &^ 7, offset: size}
		for _, g := range spec.Units {
			for j := range g.Count {
				l.nodes = append(l.nodes, node{g.Unit, l.rows + j, g.Count})
			}
			l.rows += g.Count * g.Unit.Arity
		}
		n.layers[i], inputs = l, len(l.nodes)
		size += l.rows * l.stride
	}
	n.w = make([]float64, size)
	return n
}

func checkInputCount(n int) error {
	if n < 1 || n > MaxWidth {
		return fmt.Errorf("eql: %d inputs; the limit is 1 to %d", n, MaxWidth)
	}
	return nil
}

// buildNetwork is newNetwork for arguments that are not known to be sound.
func buildNetwork(inputs int, layers []Layer) (*Network, error) {
	if err := cmp.Or(checkInputCount(inputs), checkLayers(inputs, layers)); err != nil {
		return nil, err
	}
	return newNetwork(inputs, layers), nil
}

func checkLayers(inputs int, layers []Layer) error {
	if len(layers) == 0 || len(layers) > MaxLayers {
		return fmt.Errorf("eql: %d layers; the limit is 1 to %d", len(layers), MaxLayers)
	}
	weights, named := 0, map[string]*Unit{}
	for i, l := range layers {
		if !(l.Dropout >= 0 && l.Dropout < 1) {
			return fmt.Errorf("eql: layer %d: dropout %v is outside [0, 1)", i+1, l.Dropout)
		}
		width := 0
		for _, g := range l.Units {
			if err := g.Unit.validate(); err != nil {
				return err
			}
			if u := named[g.Unit.Name]; u != nil && u != g.Unit {
				return fmt.Errorf("eql: two different units are named %q", u.Name)
			}
			named[g.Unit.Name] = g.Unit
			if g.Count < 0 || g.Count > MaxWidth-width {
				return fmt.Errorf("eql: layer %d must have 0 to %d units", i+1, MaxWidth)
			}
			width += g.Count
			weights += g.Count * g.Unit.Arity * (inputs + 1)
		}
		if weights > MaxWeights {
			return fmt.Errorf("eql: the network has more than %d weights", MaxWeights)
		}
		inputs = width
	}
	return nil
}

// Clone returns a copy with weights of its own.
func (n *Network) Clone() *Network { return &Network{n.layers, slices.Clone(n.w)} }

func (n *Network) last() *layer { return &n.layers[len(n.layers)-1] }

// row returns the weights of one argument, with the bias last, out of w or any
// slice laid out like it.
func (l *layer) row(w []float64, r int) []float64 { return w[l.offset+r*l.stride:][:l.in+1] }

// randomise draws starting weights. They shrink with depth because products and
// exponentials of large arguments make the first steps explode.
func (n *Network) randomise(rng *rand.Rand) {
	for i := range n.layers {
		l := &n.layers[i]
		spread := 1 / math.Sqrt(float64(max(l.in, 1)*(i+2)))
		for r := range l.rows {
			row := l.row(n.w, r)
			for j := range l.in {
				row[j] = spread * rng.NormFloat64()
			}
		}
		for _, u := range l.nodes {
			if u.unit.Positive {
				row := l.row(n.w, u.row(u.unit.Arity-1))
				kernel.Scale(row, 0.5, row)
				row[l.in] = 1.5
			}
		}
	}
}

// compact returns the network of one output, without the units that it does not depend on.
func (n *Network) compact(output int) *Network {
	live := make([][]int, len(n.layers)+1) // the inputs of each layer that are kept
	specs := make([]Layer, len(n.layers))
	live[len(n.layers)] = []int{output}
	for i := len(n.layers) - 1; i >= 0; i-- {
		l := &n.layers[i]
		specs[i].Dropout = l.Dropout
		for _, j := range live[i+1] {
			specs[i].add(l.nodes[j].unit)
		}
		for k := range l.in {
			if i == 0 || slices.ContainsFunc(live[i+1], func(j int) bool { return l.reads(n.w, l.nodes[j], k) }) {
				live[i] = append(live[i], k)
			}
		}
	}
	c := newNetwork(n.layers[0].in, specs)
	for i := range c.layers {
		from, to := &n.layers[i], &c.layers[i]
		for j, u := range to.nodes {
			old := from.nodes[live[i+1][j]]
			for arg := range u.unit.Arity {
				dst, src := to.row(c.w, u.row(arg)), from.row(n.w, old.row(arg))
				for k, kept := range live[i] {
					dst[k] = src[kept]
				}
				dst[to.in] = src[from.in]
			}
		}
	}
	return c
}

// reads reports whether any argument of u has a weight on the given input.
func (l *layer) reads(w []float64, u node, input int) bool {
	for k := range u.unit.Arity {
		if l.row(w, u.row(k))[input] != 0 {
			return true
		}
	}
	return false
}

// add appends one unit to the layer.
func (l *Layer) add(u *Unit) {
	if k := len(l.Units) - 1; k >= 0 && l.Units[k].Unit == u {
		l.Units[k].Count++
		return
	}
	l.Units = append(l.Units, Group{u, 1})
}

// widest returns the room that eval needs in each of its two buffers.
func (n *Network) widest() int {
	w := len(n.last().nodes)
	for i := range n.layers {
		w = max(w, n.layers[i].stride)
	}
	return w
}

// eval returns the outputs for the inputs in x, overwriting x and y.
func (n *Network) eval(x, y []float64) []float64 {
	for i := range n.layers {
		l := &n.layers[i]
		in, w := x[:l.stride], n.w[l.offset:]
		clear(in[l.in:])
		in[l.in] = 1
		for j, u := range l.nodes {
			if u.unit.Func != nil {
				args := make([]float64, u.unit.Arity)
				for k := range args {
					args[k] = argument(in, w[u.row(k)*l.stride:])
				}
				y[j] = u.unit.at(args)
				continue
			}
			a := argument(in, w[u.first*l.stride:])
			b := a
			if u.unit.Arity == 2 {
				b = argument(in, w[u.row(1)*l.stride:])
			}
			y[j] = u.unit.Value(a, b)
		}
		x, y = y, x
	}
	return x[:len(n.last().nodes)]
}

// argument returns the product of x and w. If that is undefined it skips the zero
// weights, as the formula does, so that an overflow spoils only the terms that it
// is part of.
func argument(x, w []float64) float64 {
	sum := kernel.Dot(x, w)
	if !math.IsNaN(sum) {
		return sum
	}
	sum = 0
	for i, v := range x {
		if w[i] != 0 {
			sum = math.FMA(v, w[i], sum)
		}
	}
	return sum
}
