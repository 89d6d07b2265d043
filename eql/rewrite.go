package eql

import (
	"math"
	"slices"
)

// rewritings returns other ways to write e, or nearly e, that may be shorter or
// lead somewhere else: with brackets opened or made, squares completed, and
// angles halved.
func rewritings(e expr) []expr {
	var out []expr
	for _, s := range e.sites() {
		for i, t := range s.sum {
			for j, f := range t.factors {
				for _, v := range rewriteFactor(f) {
					out = append(out, e.with(s, s.sum.without(i), distribute(t.without(j).expr(), v)))
				}
			}
		}
		for _, v := range slices.Concat(factorings(s.sum), squares(s.sum), fractions(s.sum), logarithms(s.sum)) {
			out = append(out, e.with(s, v))
		}
	}
	return out
}

func rewriteFactor(f factor) []expr {
	switch {
	case f.unit == Identity && f.power == 1:
		return []expr{f.args[0]}
	case f.unit == Identity && len(f.args[0]) == 1:
		// This is the same where every factor is positive, which a fit will show.
		t := term{c: math.Pow(f.args[0][0].c, f.power)}
		for _, g := range f.args[0][0].factors {
			t = t.times(g.to(cleanPower(g.power * f.power)))
		}
		return []expr{t.expr()}
	case f.unit == Identity && f.power == 2:
		return []expr{distribute(f.args[0], f.args[0])}
	case f.unit == Identity && f.power == -2:
		return []expr{power(distribute(f.args[0], f.args[0]), -1)}
	case f.unit == Log && len(f.args[0]) == 1 && f.args[0][0].c > 0:
		inside := f.args[0][0]
		k := inside.factors[0].power
		return []expr{
			power(apply(Log, inside.to(1/k).expr()).times(k), f.power),
			power(apply(Log, inside.to(-1/k).expr()).times(-k), f.power),
		}
	case f.unit == Sin || f.unit == Cos:
		return rewriteSinusoid(f)
	}
	return nil
}

// rewriteSinusoid applies the identities of trigonometry to a power of a sine or cosine.
func rewriteSinusoid(f factor) (out []expr) {
	angle := f.args[0]
	if angle.isOnly(Arctan) {
		tangent := angle[0].factors[0].args[0]
		value := power(sum(constant(1), power(tangent, 2)), -0.5)
		if f.unit == Sin {
			value = mul(tangent, value)
		}
		out = append(out, power(value, f.power))
	}
	if f.unit == Cos && angle.isOnly(Arcsin) {
		sine := angle[0].factors[0].args[0]
		out = append(out, power(sum(constant(1), power(sine, 2).times(-1)), f.power/2))
	}
	if f.power == 1 && len(angle) > 1 {
		a, b := angle[:1], angle[1:]
		slope := apply(f.unit, sum(a, constant(math.Pi/2)))
		out = append(out, sum(mul(apply(f.unit, a), apply(Cos, b)), mul(slope, apply(Sin, b))))
	}
	switch {
	case f.unit == Cos && f.power == 1:
		half := angle.times(0.5)
		out = append(out, sum(constant(1), power(apply(Sin, half), 2).times(-2)))
		out = append(out, sum(constant(-1), power(apply(Cos, half), 2).times(2)))
	case f.unit == Sin && f.power == 2:
		out = append(out, sum(constant(0.5), apply(Cos, angle.times(2)).times(-0.5)))
	case f.unit == Cos && f.power == 2:
		out = append(out, sum(constant(0.5), apply(Cos, angle.times(2)).times(0.5)))
	}
	return out
}

// isOnly reports whether e is u of something, and no more.
func (e expr) isOnly(u *Unit) bool {
	return len(e) == 1 && e[0].c == 1 && len(e[0].factors) == 1 && e[0].factors[0].unit == u && e[0].factors[0].power == 1
}

// logarithms returns e with two terms a·log(s) ± a·log(t) written as one.
func logarithms(e expr) []expr {
	var out []expr
	last := func(t term) int {
		return slices.IndexFunc(t.factors, func(f factor) bool { return f.unit == Log && f.power == 1 })
	}
	for j, t := range e {
		for i, s := range e[:j] {
			if last(s) < 0 || last(t) < 0 || compareTerms(s.without(last(s)), t.without(last(t))) != 0 {
				continue
			}
			a, b := s.factors[last(s)].args[0], t.factors[last(t)].args[0]
			merged := apply(Log, mul(a, power(b, nearestPower(t.c/s.c))))
			out = append(out, sum(e.without(j).without(i), mul(expr{s.without(last(s))}, merged)))
		}
	}
	return out
}

// common returns the factors that all the terms share.
func common(e expr) term {
	out := term{c: 1}
	for _, f := range e[0].factors {
		p := f.power
		for _, t := range e {
			if q := t.exponent(f.atom); q*p <= 0 {
				p = 0
			} else if math.Abs(q) < math.Abs(p) {
				p = q
			}
		}
		if p != 0 {
			out.factors = append(out.factors, factor{f.atom, p})
		}
	}
	return out
}

// factorings returns, for each atom in several terms of e, e with what those terms
// share taken out of them.
func factorings(e expr) []expr {
	var out []expr
	var seen []uint64
	for _, t := range e {
		for _, f := range t.factors {
			var group, rest expr
			for _, other := range e {
				if other.exponent(f.atom)*f.power > 0 {
					group = append(group, other)
				} else {
					rest = append(rest, other)
				}
			}
			if len(group) < 2 || slices.Contains(seen, group.hash()) {
				continue
			}
			seen = append(seen, group.hash())
			shared := common(group)
			out = append(out, sum(rest, mul(expr{shared}, distribute(group, expr{shared.to(-1)}))))
		}
	}
	return out
}

// fractions returns e over each bracket that divides one of its terms.
func fractions(e expr) []expr {
	var out []expr
	for _, t := range e {
		for _, f := range t.factors {
			if f.unit != Identity || f.power != -1 || len(e) == 1 {
				continue
			}
			var above []expr
			for _, s := range e {
				if s.exponent(f.atom) < 0 {
					above = append(above, s.times(f.to(1)).expr())
				} else {
					above = append(above, distribute(expr{s}, f.args[0]))
				}
			}
			out = append(out, mul(sum(above...), expr{f.to(-1)}))
		}
	}
	return out
}

// squares returns e with three terms a·s² + b·s·t + c·t² replaced by a·(s + √(c/a)·t)²,
// for each three whose coefficients are not far from allowing it.
func squares(e expr) []expr {
	var out []expr
	for i, first := range e {
		for j, middle := range e {
			ratio := middle.times(first.to(-1))
			if j == i || slices.ContainsFunc(ratio.factors, func(f factor) bool { return !simplePower(f.power) }) {
				continue
			}
			want := middle.times(ratio)
			k := slices.IndexFunc(e, func(t term) bool { return compareTerms(t, want) == 0 })
			if k <= i || !(math.Abs(math.Log(4*e[k].c/want.c)) < 1) {
				continue
			}
			ratio.c = math.Copysign(math.Sqrt(e[k].c/first.c), ratio.c)
			square := mul(expr{first}, power(sum(constant(1), expr{ratio}), 2))
			out = append(out, sum(e, expr{first, middle, e[k]}.times(-1), square))
		}
	}
	return out
}

// shorten rewrites d for as long as that lowers its cost.
func (r *refiner) shorten(d draft) draft {
	for range 12 {
		best := d
		for _, e := range rewritings(d.e) {
			next := r.fit(e, freeCoefficients)
			if r.misfit(next.mse) > r.misfit(d.mse)+d.length {
				continue
			}
			next = r.prune(r.prune(next, 1, freeCoefficients), 1, unnamed)
			if r.cost(next, 1) < r.cost(best, 1)-0.01 && r.admits(next.e) {
				best = next
			}
		}
		if r.cost(best, 1) >= r.cost(d, 1) {
			break
		}
		d = best
		r.keep(d)
	}
	return d
}
