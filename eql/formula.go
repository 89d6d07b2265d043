package eql

import (
	"errors"
	"fmt"
	"slices"
)

// MaxFormulaSize is the most numbers, variables and functions that a [Formula]
// may take to write out. Deep, dense networks exceed it.
const MaxFormulaSize = 1 << 20

// Formula is a model written out in the names and units of its data. For a trained
// network, products are expanded, like terms collected and shared functions
// factored out. One from [Search] keeps its brackets, and its constants are
// written as fractions, roots and multiples of π where they are such. Other numbers
// are written with all their digits, so every notation computes what the model does.
type Formula struct {
	frame
	e     expr
	size  int
	named bool // whether constants are written by name
}

// Formula returns the function that the model computes.
func (m *Model) Formula() (*Formula, error) {
	if m.net == nil {
		return nil, errUntrained
	}
	maxTerms := 4096
	if m.factored {
		maxTerms = 0
	}
	e, ok := m.expand(maxTerms)
	if !ok || writtenSize(e) > MaxFormulaSize {
		return nil, errors.New("eql: the formula is too long to write out; use fewer layers or a larger L1")
	}
	e.eachTerm(func(t term) { ok = ok && finite(t.c) })
	if !ok {
		return nil, errors.New("eql: a constant of the formula is not finite")
	}
	return &Formula{m.frame, e, e.size(), m.factored}, nil
}

// writtenSize is the size of e with repeats counted, as a float since it can grow
// exponentially with depth.
func writtenSize(e expr) float64 {
	inside := map[uint64]float64{}
	measure := func(e expr) (n float64) {
		for _, t := range e {
			n++
			for _, f := range t.factors {
				n += 1 + inside[f.hash]
			}
		}
		return n
	}
	for _, a := range e.functions() {
		for _, arg := range a.args {
			inside[a.hash] += measure(arg)
		}
	}
	return measure(e)
}

// Size measures the length of the formula: each term counts 1, and 1 more for each
// variable, bracket or function in it. A whole power n counts as |n| factors and
// any other as 2. The terms inside a bracket or function count too, but only once
// if it recurs. So 2*x^2 + 1 has size 4, as has sin(3*x).
func (f *Formula) Size() int { return f.size }

// Quadratic is a polynomial of degree at most 2 in a model's inputs.
type Quadratic struct {
	Constant float64
	Linear   []float64 // Linear[i] multiplies x[i]
	// Pairs[i][j] multiplies x[i]·x[j]. Only j ≤ i is stored, so that each entry is
	// the whole coefficient of its monomial.
	Pairs [][]float64
}

// Quadratic returns the coefficients, in the data's units, of a model that is a
// polynomial of degree at most 2, as those of [PaperOptions] are. A ReLU at the
// output is left out: the model is then the positive part of the polynomial.
func (m *Model) Quadratic() (*Quadratic, error) {
	if m.net == nil {
		return nil, errUntrained
	}
	plain := &Model{frame: frame{slices.Clone(m.inputs), m.target}, net: &Network{slices.Clone(m.net.layers), m.net.w}}
	if l := plain.net.last(); l.nodes[0].unit == ReLU && m.target.Shift == 0 {
		l.nodes = []node{{unit: Identity}}
	}
	q := &Quadratic{Linear: make([]float64, len(m.inputs))}
	for j := range plain.inputs {
		plain.inputs[j].Origin = 0
		q.Pairs = append(q.Pairs, make([]float64, j+1))
	}
	e, ok := plain.expand(maxWork)
	if !ok {
		return nil, errors.New("eql: the model is too large to expand")
	}
	if fs := e.functions(); len(fs) > 0 {
		return nil, fmt.Errorf("eql: the model is not a quadratic: it uses %s", fs[0].unit.Name)
	}
	for _, t := range e {
		if slices.ContainsFunc(t.factors, func(f factor) bool { return f.power < 0 || !whole(f.power) }) {
			return nil, errors.New("eql: the model is not a quadratic: it has a quotient or a root")
		}
		switch t.degree() {
		case 0:
			q.Constant = t.c
		case 1:
			q.Linear[t.factors[0].column] = t.c
		case 2:
			q.Pairs[t.factors[len(t.factors)-1].column][t.factors[0].column] = t.c
		default:
			return nil, fmt.Errorf("eql: the model is not a quadratic: it has degree %v", t.degree())
		}
	}
	return q, nil
}
