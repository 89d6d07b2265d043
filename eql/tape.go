package eql

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/facetwork/facetwork/internal/kernel"
)

// freedom says which constants of a formula a fit may move. Those that have no
// simple value always move.
type freedom uint8

const (
	// freeCoefficients frees the coefficients that have a name.
	freeCoefficients freedom = 1 << iota
	// freeExponents frees the power of every positive variable in every term, even
	// where it is 0. A term is then a product unit, exp(Σ w·ln x), and gradient
	// descent chooses among monomials.
	freeExponents
	// freePowers frees the powers of the brackets and functions that are positive.
	freePowers
	// unity, alone, frees every coefficient but one in each bracket, which is 1 if any
	// is. The others then keep their values when the formula is read.
	unity
	// linear, alone, frees the coefficients of the outermost sum only.
	linear
	// frozen, alone, frees nothing at all.
	frozen

	unnamed freedom = 0
)

// mostExponents is the most positive variables for which freeExponents brings
// absent ones into a term.
const mostExponents = 12

// tape is a formula as a sparse network over some rows. It runs forwards for its
// values, and backwards for their derivatives by its constants.
type tape struct {
	kernel.Arena
	normal
	positives []*atom // the variables that are positive
	rows      *rows
	freedom   freedom

	atoms []*atomNode // inner ones first
	sums  []*sumNode  // the arguments of the atoms; last, the formula
	free  []parameter

	residuals, scratch, other []float64
	jacobian                  []float64 // a row for each free constant
	// work counts the arithmetic done, in units of about a nanosecond on a desktop.
	work int64
}

// atomNode is a bracket or a function. The adjoint of anything on a tape is the
// derivative by it of each row's weighted error.
type atomNode struct {
	atom           *atom
	args           []*sumNode
	z, slope       []float64 // the arguments one after another, and the derivatives by them
	value, adjoint []float64
	log            []float64 // ln(value) - centre, if a power of the atom is free
	centre         float64
}

// sumNode is a sum.
type sumNode struct {
	site
	products       []*product
	value, adjoint []float64
}

// product is a term. Its free powers are of bases divided by their geometric
// means, so that a change of power leaves the term's size alone.
type product struct {
	c         float64
	fixed     []factor     // the variables whose powers are not free
	variables []factorNode // the others
	atoms     []factorNode
	// The values, without c, of fixed, of all the variables and of the whole term.
	fixedPart, variablePart, value []float64
	parameters                     [2]int // its range in tape.free
}

type factorNode struct {
	factor
	free       bool
	atomNode   *atomNode
	centre     float64
	log, value []float64
}

// parameter is a free constant: the coefficient of a product, or a power in it.
type parameter struct {
	value   *float64
	product *product
	power   *factorNode
}

// load puts e on the tape and runs it forwards.
func (t *tape) load(e expr, r *rows, f freedom) {
	t.Used = 0
	t.rows, t.freedom = r, f
	t.atoms, t.sums, t.free, t.jacobian = t.atoms[:0], t.sums[:0], t.free[:0], nil
	t.residuals, t.scratch, t.other = t.vector(), t.vector(), t.vector()
	t.sumNode(site{sum: e}, t.vector())
	t.measure()
}

// evaluate loads e with nothing free. The values that it returns last until the next load.
func (t *tape) evaluate(e expr, r *rows) []float64 {
	t.load(e, r, frozen)
	return t.top().value
}

func (t *tape) vector() []float64 { return t.Take(len(t.rows.y)) }

func (t *tape) top() *sumNode { return t.sums[len(t.sums)-1] }

func (t *tape) atomNode(a *atom) *atomNode {
	for _, c := range t.atoms {
		if c.atom.hash == a.hash {
			return c
		}
	}
	n := len(t.rows.y)
	c := &atomNode{atom: a, z: t.Take(len(a.args) * n), adjoint: t.vector()}
	for k, arg := range a.args {
		c.args = append(c.args, t.sumNode(site{a, k, arg}, c.z[k*n:][:n]))
	}
	if a.unit == Identity {
		c.value, c.args[0].adjoint = c.z, c.adjoint
	} else {
		c.value, c.slope = t.vector(), t.Take(len(c.z))
	}
	c.forward()
	t.atoms = append(t.atoms, c)
	return c
}

func (t *tape) sumNode(at site, value []float64) *sumNode {
	s := &sumNode{site: at, value: value, adjoint: t.vector()}
	for _, term := range at.sum {
		s.products = append(s.products, t.product(term))
	}
	// The scale of a bracket could as well stand outside it, and so could any
	// monomial. So its largest term is held, and any of the others can go to zero.
	var held *product
	if at.isBracket() && t.freedom&freeCoefficients != 0 {
		most := -1.0
		for _, p := range s.products {
			if size := math.Abs(p.c) * rms(p.value); size > most {
				held, most = p, size
			}
		}
	}
	if at.isBracket() && t.freedom == unity {
		held = s.products[max(0, slices.IndexFunc(at.sum, func(t term) bool { return math.Abs(t.c) == 1 }))]
	}
	for _, p := range s.products {
		t.release(p, p == held || t.freedom == linear && at.owner != nil)
	}
	s.add()
	t.sums = append(t.sums, s)
	return s
}

// release lists the free constants of p.
func (t *tape) release(p *product, held bool) {
	p.parameters[0] = len(t.free)
	freesNames := t.freedom&(freeCoefficients|unity|linear) != 0
	if !held && t.freedom != frozen && (freesNames || !simpleCoefficient(p.c)) {
		t.free = append(t.free, parameter{&p.c, p, nil})
	}
	if !held || t.freedom&freeExponents == 0 {
		for i := range p.variables {
			v := &p.variables[i]
			t.free = append(t.free, parameter{&v.power, p, v})
		}
	}
	for i := range p.atoms {
		if c := &p.atoms[i]; c.free {
			t.free = append(t.free, parameter{&c.power, p, c})
		}
	}
	p.parameters[1] = len(t.free)
}

func simplePower(p float64) bool { return whole(2 * p) }

func simpleCoefficient(c float64) bool { return coefficientPrice(c) < realPrice }

func (t *tape) product(from term) *product {
	p := &product{c: from.c}
	if t.freedom&freeExponents != 0 && len(t.positives) <= mostExponents {
		for _, v := range t.positives {
			if from.exponent(v) == 0 {
				p.variables = append(p.variables, t.freeVariable(factor{v, 0}))
			}
		}
	}
	for _, f := range from.factors {
		loose := !simplePower(f.power) && t.freedom != frozen
		switch {
		case f.unit != nil:
			p.atoms = append(p.atoms, t.atomFactor(f, loose || t.freedom&freePowers != 0))
		case f.positive && (loose || t.freedom&freeExponents != 0):
			p.variables = append(p.variables, t.freeVariable(f))
		default:
			p.fixed = append(p.fixed, f)
		}
	}
	p.c /= p.scale()

	p.fixedPart = t.vector()
	kernel.Fill(p.fixedPart, 1)
	for _, f := range p.fixed {
		raise(t.scratch, t.rows.x[f.column], f.power)
		kernel.Mul(p.fixedPart, p.fixedPart, t.scratch)
	}
	p.variablePart = p.fixedPart
	if p.variables != nil {
		p.variablePart = t.vector()
	}
	p.value = p.variablePart
	if p.atoms != nil {
		p.value = t.vector()
	}
	p.forward()
	return p
}

// scale is the ratio of the term's coefficient to p.c.
func (p *product) scale() float64 {
	log := 0.0
	for _, list := range [][]factorNode{p.variables, p.atoms} {
		for i := range list {
			log -= list[i].power * list[i].centre
		}
	}
	return math.Exp(log)
}

func (t *tape) freeVariable(f factor) factorNode {
	if t.freedom&freeCoefficients == 0 {
		return factorNode{factor: f, free: true, log: t.rows.log[f.column]}
	}
	return factorNode{factor: f, free: true, log: t.rows.centred[f.column], centre: t.rows.centre[f.column]}
}

func (t *tape) atomFactor(f factor, free bool) factorNode {
	c := t.atomNode(f.atom)
	if !free || f.unit == Exp || sign(c.value) <= 0 {
		if f.power == 1 {
			return factorNode{factor: f, atomNode: c, value: c.value}
		}
		return factorNode{factor: f, atomNode: c, value: t.vector()}
	}
	if c.log == nil {
		c.log = t.vector()
		kernel.Log(c.log, c.value)
		if t.freedom&freeCoefficients != 0 {
			c.centre = floats.Sum(c.log) / float64(len(c.log))
			shift(c.log, -c.centre)
		}
	}
	return factorNode{f, true, c, c.centre, c.log, t.vector()}
}

func (c *atomNode) forward() {
	if c.atom.unit != Identity {
		c.atom.unit.apply(c.value, c.slope, c.z)
	}
	if c.log != nil {
		kernel.Log(c.log, c.value)
		shift(c.log, -c.centre)
	}
}

func (p *product) forward() {
	if p.variables != nil {
		kernel.Scale(p.variablePart, p.variables[0].power, p.variables[0].log)
		for i := 1; i < len(p.variables); i++ {
			kernel.AddScaled(p.variablePart, p.variables[i].power, p.variables[i].log)
		}
		kernel.Exp(p.variablePart, p.variablePart)
		if p.fixed != nil {
			kernel.Mul(p.variablePart, p.variablePart, p.fixedPart)
		}
	}
	partial := p.variablePart
	for i := range p.atoms {
		switch c := &p.atoms[i]; {
		case c.free:
			kernel.Scale(c.value, c.power, c.log)
			kernel.Exp(c.value, c.value)
		case c.power != 1:
			raise(c.value, c.atomNode.value, c.power)
		}
		kernel.Mul(p.value, partial, p.atoms[i].value)
		partial = p.value
	}
}

func (s *sumNode) add() {
	clear(s.value)
	for _, p := range s.products {
		kernel.AddScaled(s.value, p.c, p.value)
	}
}

func (s *sumNode) forward() {
	for _, p := range s.products {
		p.forward()
	}
	s.add()
}

// forward returns the mean squared error, or +Inf if a prediction is undefined.
func (t *tape) forward() float64 {
	for _, c := range t.atoms {
		for _, s := range c.args {
			s.forward()
		}
		c.forward()
	}
	t.top().forward()
	return t.measure()
}

func (t *tape) measure() float64 {
	t.work += int64(len(t.residuals) * (1 + len(t.free)/3 + 3*len(t.atoms)))
	copy(t.residuals, t.top().value)
	kernel.AddScaled(t.residuals, -1, t.rows.y)
	kernel.Mul(t.residuals, t.residuals, t.rows.w)
	t.mse = kernel.Dot(t.residuals, t.residuals) / float64(len(t.residuals))
	if !finite(t.mse) {
		t.mse = math.Inf(1)
	}
	return t.mse
}

// backward sets the adjoints and the Jacobian, after a forward run.
func (t *tape) backward() {
	n := len(t.residuals)
	if t.jacobian == nil {
		t.jacobian = t.Take(len(t.free) * n)
	}
	for _, c := range t.atoms {
		clear(c.adjoint)
	}
	copy(t.top().adjoint, t.rows.w)
	t.backSum(t.top())
	for _, c := range slices.Backward(t.atoms) {
		for k, s := range c.args {
			if c.slope != nil {
				kernel.Mul(s.adjoint, c.adjoint, c.slope[k*n:])
			}
			t.backSum(s)
		}
	}
}

func (t *tape) backSum(s *sumNode) {
	n := len(t.residuals)
	for _, p := range s.products {
		kernel.Mul(t.other, s.adjoint, p.value)
		kernel.Scale(t.scratch, p.c, t.other)
		for i := p.parameters[0]; i < p.parameters[1]; i++ {
			row := t.jacobian[i*n:][:n]
			if t.free[i].power == nil {
				copy(row, t.other)
			} else {
				kernel.Mul(row, t.scratch, t.free[i].power.log)
			}
		}
		for i := range p.atoms {
			t.backAtom(s, p, i)
		}
	}
}

// backAtom adds to the adjoint of atom i of p. It divides by the atom's value only
// where a zero would be singular anyway.
func (t *tape) backAtom(s *sumNode, p *product, i int) {
	c, slope := &p.atoms[i], t.scratch
	if whole(c.power) && c.power > 0 && !c.free {
		raise(slope, c.atomNode.value, c.power-1)
	} else {
		kernel.Div(slope, c.value, c.atomNode.value)
	}
	kernel.Mul(slope, slope, p.variablePart)
	for j := range p.atoms {
		if j != i {
			kernel.Mul(slope, slope, p.atoms[j].value)
		}
	}
	kernel.Mul(slope, slope, s.adjoint)
	kernel.AddScaled(c.atomNode.adjoint, p.c*c.power, slope)
}

// linearise sets up the normal equations, after a forward run.
func (t *tape) linearise() {
	t.backward()
	t.resize(len(t.free))
	k, n := len(t.free), len(t.residuals)
	t.work += int64(n*(k+k*k/16) + k*k*k/4)
	for i := range k {
		row := t.jacobian[i*n:][:n]
		kernel.Dots(t.hess[i*k:][:min(k, (i+4)&^3)], row, t.jacobian)
		if finite(t.hess[i*k+i]) {
			continue
		}
		// The slope of a root is infinite at 0. Such a row is left out of the step.
		for j, v := range row {
			if !finite(v) {
				row[j] = 0
			}
		}
		kernel.Dots(t.hess[i*k:][:i+1], row, t.jacobian)
	}
	kernel.Dots(t.grad, t.residuals, t.jacobian)
	kernel.Scale(t.grad, 1/float64(n), t.grad)
	kernel.Scale(t.hess, 1/float64(n), t.hess)
}

func (t *tape) weights() []float64 {
	w := make([]float64, len(t.free))
	for i, p := range t.free {
		w[i] = *p.value
	}
	return w
}

// try sets the free constants and returns the mean squared error.
func (t *tape) try(w []float64) float64 {
	for i, p := range t.free {
		*p.value = w[i]
	}
	return t.forward()
}

// fit lowers the mean squared error by Levenberg-Marquardt steps, and returns it.
// It stops once steps gain less than the share tolerance.
func (t *tape) fit(steps int, tolerance float64) float64 {
	w := t.weights()
	t.damping = 1e-4
	for range steps {
		before := t.mse
		if !finite(before) || before == 0 {
			break
		}
		t.linearise()
		wasDamped := t.damping > 1e-5
		after := t.step(w, before, t.try)
		// A small gain says little while the damping is still falling.
		freeing := wasDamped && t.damping < 1e-4
		if after >= before || after >= before*(1-tolerance) && !freeing {
			break
		}
	}
	return t.mse
}

// read returns the formula with its constants as they are now.
func (t *tape) read() expr {
	values := make([]term, len(t.atoms))
	read := func(s *sumNode) expr {
		parts := make([]expr, len(s.products))
		for i, p := range s.products {
			product := term{p.c * p.scale(), p.fixed}
			for _, v := range p.variables {
				if power := cleanPower(v.power); power != 0 {
					product = product.times(v.to(power))
				}
			}
			for _, c := range p.atoms {
				product = product.times(values[slices.Index(t.atoms, c.atomNode)].to(c.power))
			}
			parts[i] = product.expr()
		}
		return sum(parts...)
	}
	for i, c := range t.atoms {
		args := make([]expr, len(c.args))
		for k, s := range c.args {
			args[k] = read(s)
		}
		if c.atom.unit == Identity && sign(c.value) < 0 {
			// Only a positive bracket can have its power freed.
			values[i] = args[0].times(-1).term()
			values[i].c *= -1
		} else {
			values[i] = apply(c.atom.unit, args...).term()
		}
	}
	return read(t.top())
}

// signs returns the sign of each denominator on the tape, which is 0 for one that
// passes through zero.
func (t *tape) signs() []float64 {
	var signs []float64
	for _, s := range t.sums {
		for _, p := range s.products {
			for _, f := range p.fixed {
				if f.power < 0 {
					signs = append(signs, sign(t.rows.x[f.column]))
				}
			}
			for _, c := range p.atoms {
				if c.power < 0 {
					signs = append(signs, sign(c.atomNode.value))
				}
			}
		}
	}
	return signs
}
