package eql

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// removals returns the variants of e that lack one term, or one function in a term.
func (r *refiner) removals(e expr) []expr {
	var out []expr
	r.tape.load(e, r.some, frozen)
	for _, s := range r.tape.sums {
		for i, t := range s.sum {
			rest := s.sum.without(i)
			if len(rest) > 0 {
				out = append(out, e.with(s.site, rest))
			}
			for _, c := range s.products[i].atoms {
				mean := stat.Mean(c.value, nil)
				out = append(out, e.with(s.site, rest, t.times(c.to(-c.power)).expr().times(mean)))
			}
		}
	}
	return out
}

// substitutes returns variants of e in which one function or bracket gives way to
// another that is much the same on the data. Dropping constants cannot do that.
func (r *refiner) substitutes(e expr) []expr {
	const alike = 0.97 // the share of the variance that a stand-in must explain
	var out []expr
	r.tape.load(e, r.some, frozen)
	for _, c := range r.tape.atoms {
		if c.atom.unit == Identity {
			continue
		}
		try := func(with expr, values []float64) {
			offset, slope := stat.LinearRegression(values, c.value, nil, false)
			if stat.RSquared(values, c.value, nil, offset, slope) > alike {
				out = append(out, e.replace(c.atom, sum(constant(offset), with.times(slope))))
			}
		}
		arg, z := c.atom.args[0], c.args[0].value
		try(arg, z)
		for _, other := range r.tape.atoms {
			if other != c {
				try(other.atom.expr(), other.value)
			}
		}
		values, slopes := r.tape.vector(), r.tape.vector()
		for _, u := range r.unary {
			if u != c.atom.unit {
				u.apply(values, slopes, z)
				try(apply(u, arg), values)
			}
		}
	}
	for _, s := range r.tape.sums {
		for i, t := range s.sum {
			for j, f := range t.factors {
				for _, v := range r.otherPowers(f) {
					out = append(out, e.with(s.site, s.sum.without(i), mul(t.without(j).expr(), v)))
				}
			}
		}
	}
	return out
}

// otherPowers returns what agrees to first order with f, if that is (s + t)^p or
// exp(t): each s^p·(1 + p/q·t/s)^q, where t is the smaller term. The tape must hold f.
func (r *refiner) otherPowers(f factor) []expr {
	outer, small := term{c: 1}, expr(nil)
	switch {
	case f.unit == Exp:
		small = f.args[0].times(f.power)
	case f.unit == Identity && len(f.args[0]) == 2:
		products := r.tape.atomNode(f.atom).args[0].products
		s, t := f.args[0][0], f.args[0][1]
		if math.Abs(s.c)*rms(products[0].value) < math.Abs(t.c)*rms(products[1].value) {
			s, t = t, s
		}
		outer, small = s.to(f.power), t.times(s.to(-1)).expr().times(f.power)
	default:
		return nil
	}
	var out []expr
	for _, q := range r.powers {
		if q != f.power || f.unit == Exp {
			out = append(out, mul(expr{outer}, power(sum(constant(1), small.times(1/q)), q)))
		}
	}
	if f.unit != Exp && r.allows(Exp) {
		out = append(out, mul(expr{outer}, apply(Exp, small)))
	}
	return out
}
