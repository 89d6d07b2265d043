package eql

import (
	"math"
	"slices"
)

// tidy returns e with its constants and monomials on whichever side of each
// bracket makes it shortest, and with one exponential in each term.
func tidy(e expr) expr {
	length := e.length()
	for i := range len(e.functions()) {
		functions := e.functions()
		if i >= len(functions) || functions[i].unit != Identity {
			continue
		}
		for _, next := range balanced(e, functions[i]) {
			if l := next.length(); l < length-1e-9 {
				e, length = next, l
			}
		}
	}
	for i := 0; i < len(e.sites()); i++ {
		s := e.sites()[i]
		for j, t := range s.sum {
			if merged, ok := mergeExponentials(t); ok {
				if next := e.with(s, s.sum.without(j), merged); next.length() < length {
					e, length = next, next.length()
					break
				}
			}
		}
	}
	return e
}

// balanced returns variants of e with something taken out of the bracket b: the
// monomial that leaves the simplest powers, and any one coefficient.
func balanced(e expr, b *atom) []expr {
	inside := b.args[0]
	var users []term
	e.eachTerm(func(t term) {
		if t.exponent(b) != 0 {
			users = append(users, t)
		}
	})
	out := term{c: 1}
	var seen []uint64
	for _, t := range slices.Concat(inside, users) {
		for _, f := range t.factors {
			movable := f.unit == nil || inside[0].exponent(f.atom) != 0
			if movable && f.hash != b.hash && !slices.Contains(seen, f.hash) {
				seen = append(seen, f.hash)
				if p := bestShift(f.atom, b, users); p != 0 {
					out = out.times(f.to(p))
				}
			}
		}
	}
	inside = distribute(inside, expr{out.to(-1)})
	var variants []expr
	var scales []float64
	for _, t := range slices.Backward(inside) {
		out.c = math.Abs(t.c)
		changes := out.c != 1 || out.factors != nil
		if changes && len(scales) < 4 && !slices.Contains(scales, out.c) {
			variants = append(variants, e.replace(b, expr{out.times(inside.over(out.c).term())}))
		}
		scales = append(scales, out.c)
	}
	return variants
}

// bestShift returns the power of a that is best taken out of the bracket b, which
// is a factor of the terms in users.
func bestShift(a, b *atom, users []term) float64 {
	shifts := []float64{0}
	for _, t := range b.args[0] {
		shifts = append(shifts, t.exponent(a))
	}
	for _, t := range users {
		shifts = append(shifts, -t.exponent(a)/t.exponent(b))
	}
	best, least := 0.0, math.Inf(1)
	for _, shift := range shifts {
		price := 0.0
		for _, t := range b.args[0] {
			price += powerPrice(t.exponent(a) - shift)
		}
		for _, t := range users {
			price += powerPrice(t.exponent(a) + shift*t.exponent(b))
			if !a.positive && shift != 0 && !(whole(shift) && whole(t.exponent(b))) {
				price = math.Inf(1)
			}
		}
		if price < least-1e-9 {
			best, least = shift, price
		}
	}
	return best
}

// mergeExponentials writes a product of powers of exponentials as one exponential.
// It reports false if t is written so already.
func mergeExponentials(t term) (expr, bool) {
	rest := term{c: t.c}
	var exponents []expr
	changed := false
	for _, f := range t.factors {
		if f.unit == Exp {
			changed = changed || exponents != nil || f.power != 1
			exponents = append(exponents, f.args[0].times(f.power))
		} else {
			rest.factors = append(rest.factors, f)
		}
	}
	if !changed {
		return nil, false
	}
	return mul(expr{rest}, apply(Exp, sum(exponents...))), true
}
