package eql

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// notation is what differs between the ways to write a formula.
type notation struct {
	name     func(column int) string
	number   func(float64) string
	template func(*Unit) string
	call     func(name, args string) string // for a unit without a template
	power    func(base string, n float64) string
	times    string
	// pi is how π is written. Without it, all constants are written in decimals.
	pi string
	// fraction is told whether any factor below is a power.
	fraction func(above string, below []string, powers bool) string
	// bareBelow says that a sum alone in a denominator needs no brackets.
	bareBelow bool

	*Formula
}

func (f *Formula) write(n notation) string {
	n.Formula = f
	return n.sum(f.e)
}

func (n *notation) sum(e expr) string {
	if !n.named {
		e = sharedFunctionsOut(e)
	} else if c := commonCoefficient(e); c != 1 {
		e = expr{{c, function(Identity, e.over(c)).to(1).factors}}
	}
	if len(e) == 2 && e[0].c < 0 && e[1].c > 0 {
		e = expr{e[1], e[0]}
	}
	var b strings.Builder
	for i, t := range e {
		switch {
		case i > 0 && t.c < 0:
			b.WriteString(" - ")
		case i > 0:
			b.WriteString(" + ")
		case t.c < 0:
			b.WriteString("-")
		}
		b.WriteString(n.product(math.Abs(t.c), t.factors))
	}
	return cmp.Or(b.String(), "0")
}

// commonCoefficient returns the size that several coefficients all have, or else 1.
func commonCoefficient(e expr) float64 {
	if len(e) < 2 || slices.ContainsFunc(e, func(t term) bool { return math.Abs(t.c) != math.Abs(e[0].c) }) {
		return 1
	}
	return math.Abs(e[0].c)
}

func (n *notation) product(c float64, factors []factor) string {
	above, below := n.coefficient(c)
	factors = sharedRoot(factors)
	powers := false
	for _, f := range factors {
		alone := below == nil && !slices.ContainsFunc(factors, func(g factor) bool { return g.power < 0 && g != f })
		switch {
		case f.power > 0:
			above = append(above, n.factor(f.atom, f.power))
		case n.bareBelow && alone && f.power == -1 && f.unit == Identity:
			below = append(below, n.sum(f.args[0]))
		default:
			below = append(below, n.factor(f.atom, -f.power))
			powers = powers || f.power != -1
		}
	}
	if above == nil {
		above = []string{n.number(1)}
	}
	if below == nil {
		return strings.Join(above, n.times)
	}
	return n.fraction(strings.Join(above, n.times), below, powers)
}

// sharedRoot gathers the square roots of several variables under one sign, as in
// sqrt(x/y). That is defined, and the same, wherever the separate roots are.
func sharedRoot(factors []factor) []factor {
	inside, rest := term{c: 1}, term{c: 1}
	for _, f := range factors {
		if f.unit == nil && math.Abs(f.power) == 0.5 {
			inside.factors = append(inside.factors, factor{f.atom, 2 * f.power})
		} else {
			rest.factors = append(rest.factors, f)
		}
	}
	if len(inside.factors) < 2 {
		return factors
	}
	side := 1.0
	if !slices.ContainsFunc(inside.factors, func(f factor) bool { return f.power > 0 }) {
		side = -1
	}
	return rest.times(function(Identity, expr{inside.to(side)}).to(side / 2)).factors
}

// coefficient returns the factors that c puts above and below the line.
func (n *notation) coefficient(c float64) (above, below []string) {
	known, ok := nameOf(c)
	switch {
	case c == 1:
		return nil, nil
	case !ok || !n.named || n.pi == "" || known.decimal():
		return []string{n.number(c)}, nil
	}
	if known.above > 1 {
		above = append(above, n.number(float64(known.above)))
	}
	if known.below > 1 {
		below = append(below, n.number(float64(known.below)))
	}
	var irrational string
	switch size, root := math.Abs(known.pi), n.number(float64(known.root)); {
	case size == 0 && known.root == 1:
		return above, below
	case size == 0:
		irrational = n.apply(Sqrt, root)
	case size == 0.5 && known.root == 1:
		irrational = n.apply(Sqrt, n.pi)
	case size == 0.5:
		irrational = n.apply(Sqrt, root+n.times+n.pi)
	case size == 1:
		irrational = n.pi
	default:
		irrational = n.power(n.pi, size)
	}
	if known.pi < 0 {
		return above, append(below, irrational)
	}
	return append(above, irrational), below
}

// decimal reports whether the name is a fraction that reads better as, say, 0.3 or 4.5.
func (n name) decimal() bool {
	return n.pi == 0 && n.root == 1 && 1000%n.below == 0 && (n.below%5 == 0 || n.above > 5)
}

// factor writes a to the positive power p.
func (n *notation) factor(a *atom, p float64) string {
	switch {
	case p == 1:
		return n.atom(a)
	case p == 0.5 && a.unit == Identity:
		return n.apply(Sqrt, n.sum(a.args[0]))
	case p == 0.5:
		return n.apply(Sqrt, n.atom(a))
	}
	return n.power(n.atom(a), p)
}

func (n *notation) atom(a *atom) string {
	if a.unit != nil {
		args := make([]string, len(a.args))
		for k, arg := range a.args {
			args[k] = n.sum(arg)
		}
		return n.apply(a.unit, args...)
	}
	switch origin := n.inputs[a.column].Origin; {
	case origin > 0:
		return n.apply(Identity, n.name(a.column)+" - "+n.number(origin))
	case origin < 0:
		return n.apply(Identity, n.name(a.column)+" + "+n.number(-origin))
	}
	return n.name(a.column)
}

func (n *notation) apply(u *Unit, args ...string) string {
	template := n.template(u)
	if template == "" {
		return n.call(u.Name, strings.Join(args, ", "))
	}
	var pairs []string
	for k, arg := range args[:min(len(args), 26)] {
		pairs = append(pairs, "{"+string(rune('a'+k))+"}", arg)
	}
	return strings.NewReplacer(pairs...).Replace(template)
}

// sharedFunctionsOut returns e with each function or denominator that several terms
// share taken out of them, the most widely shared first. The result is for writing only.
func sharedFunctionsOut(e expr) expr {
	type key struct {
		hash  uint64
		power float64
	}
	var out expr
	for {
		var shared factor
		most, count := 1, map[key]int{}
		for _, t := range e {
			for _, f := range t.factors {
				k := key{f.hash, f.power}
				if f.unit != nil || f.power < 0 {
					count[k]++
				}
				if count[k] > most {
					shared, most = f, count[k]
				}
			}
		}
		if most == 1 {
			return append(out, e...)
		}
		var inside, rest expr
		for _, t := range e {
			if t.exponent(shared.atom) == shared.power {
				inside = append(inside, t.times(shared.to(-shared.power)))
			} else {
				rest = append(rest, t)
			}
		}
		out, e = append(out, function(Identity, inside).to(1).times(shared.to(shared.power))), rest
	}
}
