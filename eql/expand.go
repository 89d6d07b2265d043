package eql

import "math"

// expander turns a network into an expression.
type expander struct {
	// maxTerms is the size above which a product of sums is left in brackets. If
	// it is 0, the network is written as it stands and no constant is moved.
	maxTerms int
	// work counts the terms made, so that expand can give up.
	work int
}

// maxWork bounds the terms made in expanding one network, at a few seconds' worth.
const maxWork = 1 << 23

// maxDegree is the degree above which a product of sums is left in brackets.
// Besides bounding the size, it avoids the cancellation in high powers written out.
const maxDegree = 8

// expand returns the expression that m computes, in the variables x - Origin,
// which vars holds. It reports false if that is too much work.
func (g *expander) expand(m *Model, vars []*atom) (expr, bool) {
	var values []expr
	for j, c := range m.inputs {
		values = append(values, sum(vars[j].expr(), constant(c.Origin-c.Shift)).times(1/c.Scale))
	}
	for i := range m.net.layers {
		l := &m.net.layers[i]
		next := make([]expr, len(l.nodes))
		for j, u := range l.nodes {
			args := make([]expr, u.unit.Arity)
			for k := range args {
				args[k] = g.affine(l.row(m.net.w, u.row(k)), values)
			}
			next[j] = g.apply(u.unit, args)
			if g.work > maxWork {
				return nil, false
			}
		}
		values = next
	}
	return sum(values[0].times(m.target.Scale), constant(m.target.Shift)), true
}

func (g *expander) affine(row []float64, values []expr) expr {
	parts := []expr{constant(row[len(values)])}
	for j, v := range values {
		if row[j] != 0 && g.work <= maxWork {
			parts = append(parts, v.times(row[j]))
			g.work += len(v)
		}
	}
	return sum(parts...)
}

// apply moves the scale of a sum out of its brackets, so that like terms meet.
func (g *expander) apply(u *Unit, args []expr) expr {
	a, b := args[0], args[len(args)-1]
	switch {
	case g.maxTerms == 0:
	case u == Square || u == Product:
		return g.mul(a, b)
	case b.isConstant():
	case u == Div:
		return g.mul(a, power(b.over(b[0].c), -1).over(b[0].c))
	case u == Sqrt:
		scale := math.Abs(a[0].c)
		return power(a.over(scale), 0.5).times(math.Sqrt(scale))
	case u == Log:
		scale := math.Abs(a[0].c)
		return sum(apply(Log, a.over(scale)), constant(math.Log(scale)))
	}
	return apply(u, args...)
}

func (g *expander) mul(a, b expr) expr {
	if a.isConstant() || b.isConstant() {
		return distribute(a, b)
	}
	tooMany := min(len(a), len(b)) > 1 && len(a)*len(b) > g.maxTerms
	if tooMany || a[0].degree()+b[0].degree() > maxDegree {
		return mul(a.over(a[0].c), b.over(b[0].c)).times(a[0].c * b[0].c)
	}
	g.work += len(a) * len(b)
	return distribute(a, b)
}

// expand returns what m computes, with products of up to maxTerms terms multiplied out.
func (m *Model) expand(maxTerms int) (expr, bool) {
	vars := make([]*atom, len(m.inputs))
	for j := range vars {
		vars[j] = variable(j, false)
	}
	return (&expander{maxTerms: maxTerms}).expand(m, vars)
}
