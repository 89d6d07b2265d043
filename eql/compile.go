package eql

import "math"

// gate is a unit of a compiled network, or one of its inputs.
type gate struct {
	unit  *Unit
	args  []wires
	level int   // 0 for an input, else one more than the layer it is in
	slot  int   // its place among the outputs of that level
	carry *gate // its copy on the next level
}

// wires is one argument: a weighted sum of gates, where nil stands for 1.
type wires struct {
	from    []*gate
	weights []float64
}

func direct(g *gate) wires { return wires{[]*gate{g}, []float64{1}} }

type compiler struct {
	levels   [][]*gate
	atoms    map[uint64]*gate
	products map[[2]*gate]*gate
}

// compile returns the model that computes e in the unscaled frame f. The
// constants of e are weights of its network, and every other weight is 0 or 1.
func compile(f frame, e expr) *Model {
	c := &compiler{levels: make([][]*gate, 1), atoms: map[uint64]*gate{}, products: map[[2]*gate]*gate{}}
	for j := range f.inputs {
		c.atoms[variable(j, false).hash] = &gate{slot: j}
	}
	c.gate(Identity, c.sum(e))

	layers := make([]Layer, len(c.levels)-1)
	for i := range layers {
		for _, g := range c.levels[i+1] {
			layers[i].add(g.unit)
		}
	}
	net := newNetwork(len(f.inputs), layers)
	for i := range layers {
		l := &net.layers[i]
		for j, g := range c.levels[i+1] {
			for k, arg := range g.args {
				arg.connect(l.row(net.w, l.nodes[j].row(k)))
			}
		}
	}
	return &Model{frame: f, net: net, factored: true}
}

func (w wires) connect(row []float64) {
	for i, from := range w.from {
		if from == nil {
			row[len(row)-1] += w.weights[i]
		} else {
			row[from.slot] += w.weights[i]
		}
	}
}

// gate adds a unit just above its highest source, and carries the others up to it.
func (c *compiler) gate(u *Unit, args ...wires) *gate {
	g := &gate{unit: u, args: args, level: 1}
	for _, arg := range args {
		for _, from := range arg.from {
			if from != nil {
				g.level = max(g.level, from.level+1)
			}
		}
	}
	for _, arg := range args {
		for i, from := range arg.from {
			for from != nil && from.level < g.level-1 {
				if from.carry == nil {
					from.carry = c.gate(Identity, direct(from))
				}
				from = from.carry
			}
			arg.from[i] = from
		}
	}
	if g.level == len(c.levels) {
		c.levels = append(c.levels, nil)
	}
	g.slot = len(c.levels[g.level])
	c.levels[g.level] = append(c.levels[g.level], g)
	return g
}

func (c *compiler) sum(e expr) wires {
	var w wires
	for _, t := range e {
		w.from, w.weights = append(w.from, c.term(t)), append(w.weights, t.c)
	}
	return w
}

func (c *compiler) term(t term) *gate {
	var above, below []*gate
	for _, f := range t.factors {
		if f.power > 0 {
			above = append(above, c.power(c.atom(f.atom), f.power)...)
		} else {
			below = append(below, c.power(c.atom(f.atom), -f.power)...)
		}
	}
	if below == nil {
		return c.product(above)
	}
	return c.gate(Div, direct(c.product(above)), direct(c.product(below)))
}

// power returns gates whose product is base to the positive power p.
func (c *compiler) power(base *gate, p float64) []*gate {
	if !whole(2 * p) {
		log := c.gate(Log, direct(base))
		return []*gate{c.gate(Exp, wires{[]*gate{log}, []float64{p}})}
	}
	var gates []*gate
	for range int(math.Floor(p)) {
		gates = append(gates, base)
	}
	if !whole(p) {
		gates = append(gates, c.gate(Sqrt, direct(base)))
	}
	return gates
}

func (c *compiler) product(gates []*gate) *gate {
	switch len(gates) {
	case 0:
		return nil
	case 1:
		return gates[0]
	}
	half := (len(gates) + 1) / 2
	pair := [2]*gate{c.product(gates[:half]), c.product(gates[half:])}
	if c.products[pair] == nil {
		c.products[pair] = c.gate(Product, direct(pair[0]), direct(pair[1]))
	}
	return c.products[pair]
}

func (c *compiler) atom(a *atom) *gate {
	if c.atoms[a.hash] == nil {
		var args []wires
		for _, e := range a.args {
			args = append(args, c.sum(e))
		}
		c.atoms[a.hash] = c.gate(a.unit, args...)
	}
	return c.atoms[a.hash]
}
