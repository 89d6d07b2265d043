package eql

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/facetwork/facetwork/internal/bitset"
)

// expr is a sum of terms in canonical order, none zero and no two alike.
// Expressions and their parts never change once made.
type expr []term

// term is a coefficient times factors, which are sorted and have distinct atoms.
type term struct {
	c       float64
	factors []factor
}

// factor is an atom raised to a power other than 0.
type factor struct {
	*atom
	power float64
}

// atom is a variable or a unit applied to expressions. With the unit Identity it
// is a bracket. Squares, products, quotients and roots are powers, not atoms.
type atom struct {
	column   int  // of a variable; for a function, the first column in it
	positive bool // known to be, so that any power of it is defined
	unit     *Unit
	args     []expr
	hash     uint64 // equal for equal atoms
}

// mix folds x into the hash h.
func mix(h, x uint64) uint64 { return bitset.Mix(bits.RotateLeft64(h, 7) + x) }

func (u *Unit) hash() (h uint64) {
	for _, b := range []byte(u.Name) {
		h = h*257 + uint64(b)
	}
	return mix(h, 0)
}

func (e expr) hash() uint64 {
	h := uint64(len(e))
	for _, t := range e {
		h = mix(h, math.Float64bits(t.c))
		for _, f := range t.factors {
			h = mix(mix(h, f.hash), math.Float64bits(f.power))
		}
	}
	return h
}

func variable(column int, positive bool) *atom {
	return &atom{column: column, positive: positive, hash: mix(1, uint64(column))}
}

// function returns the atom u(args) as it stands; apply simplifies it first.
func function(u *Unit, args ...expr) *atom {
	a := &atom{column: math.MaxInt, positive: u == Exp, unit: u, args: args, hash: u.hash()}
	for _, e := range args {
		a.hash = mix(a.hash, e.hash())
		for _, t := range e {
			for _, f := range t.factors {
				a.column = min(a.column, f.column)
			}
		}
	}
	return a
}

func constant(c float64) expr {
	if c == 0 {
		return nil
	}
	return expr{{c: c}}
}

func (a *atom) to(power float64) term { return term{1, []factor{{a, power}}} }

func (a *atom) expr() expr { return expr{a.to(1)} }

// split returns e without its constant term, and that term, which sorts last.
func (e expr) split() (expr, float64) {
	if k := len(e) - 1; k >= 0 && len(e[k].factors) == 0 {
		return e[:k], e[k].c
	}
	return e, 0
}

func (e expr) isConstant() bool { return len(e) == 0 || len(e[0].factors) == 0 }

func (e expr) times(c float64) expr {
	out := make(expr, 0, len(e))
	for _, t := range e {
		t.c *= c
		if t.c != 0 {
			out = append(out, t)
		}
	}
	return out
}

// over divides where times would multiply, so that a coefficient c becomes exactly 1.
func (e expr) over(c float64) expr {
	out := slices.Clone(e)
	for i := range out {
		out[i].c /= c
	}
	return out
}

// without returns e with term i left out.
func (e expr) without(i int) expr { return slices.Concat(e[:i], e[i+1:]) }

// without returns t with factor i left out.
func (t term) without(i int) term { return term{t.c, slices.Concat(t.factors[:i], t.factors[i+1:])} }

// monomial returns t with the coefficient 1.
func (t term) monomial() term { return term{1, t.factors} }

// exponent returns the power of a in t, which is 0 if it is absent.
func (t term) exponent(a *atom) float64 {
	for _, f := range t.factors {
		if f.hash == a.hash {
			return f.power
		}
	}
	return 0
}

func (t term) degree() (d float64) {
	for _, f := range t.factors {
		d += math.Abs(f.power)
	}
	return d
}

func whole(x float64) bool { return x == math.Trunc(x) }

// cleanPower removes the rounding error from a power that should be whole or half.
func cleanPower(p float64) float64 {
	if near := math.Round(2*p) / 2; math.Abs(p-near) < 1e-14 {
		return near
	}
	return p
}

// rank puts variables before brackets, and those before functions.
func (a *atom) rank() int {
	switch a.unit {
	case nil:
		return 0
	case Identity:
		return 1
	}
	return 2
}

func compareAtoms(a, b *atom) int {
	if a.hash == b.hash {
		return 0
	}
	return cmp.Or(a.rank()-b.rank(), cmp.Compare(a.column, b.column), cmp.Compare(a.hash, b.hash))
}

// compareTerms puts higher degrees first.
func compareTerms(s, t term) int {
	if order := cmp.Compare(t.degree(), s.degree()); order != 0 {
		return order
	}
	return slices.CompareFunc(s.factors, t.factors, func(f, g factor) int {
		return cmp.Or(compareAtoms(f.atom, g.atom), cmp.Compare(g.power, f.power))
	})
}

// sum adds expressions, which need not be in order.
func sum(parts ...expr) expr {
	all := slices.Concat(parts...)
	slices.SortStableFunc(all, compareTerms)
	out := all[:0]
	for _, t := range all {
		if k := len(out) - 1; k >= 0 && compareTerms(out[k], t) == 0 {
			out[k].c += t.c
		} else {
			out = append(out, t)
		}
	}
	return slices.DeleteFunc(out, func(t term) bool { return t.c == 0 })
}

func (t term) times(s term) term {
	out := make([]factor, 0, len(t.factors)+len(s.factors))
	a, b := t.factors, s.factors
	for len(a) > 0 && len(b) > 0 {
		switch order := compareAtoms(a[0].atom, b[0].atom); {
		case order < 0:
			out, a = append(out, a[0]), a[1:]
		case order > 0:
			out, b = append(out, b[0]), b[1:]
		default:
			if p := cleanPower(a[0].power + b[0].power); p != 0 {
				out = append(out, factor{a[0].atom, p})
			}
			a, b = a[1:], b[1:]
		}
	}
	return term{t.c * s.c, append(append(out, a...), b...)}
}

// expr returns t as a sum, opening a bracket that is its only factor.
func (t term) expr() expr {
	switch {
	case t.c == 0:
		return nil
	case len(t.factors) == 1 && t.factors[0].unit == Identity && t.factors[0].power == 1:
		return t.factors[0].args[0].times(t.c)
	}
	return expr{t}
}

// term returns e as a single term, in brackets if it has several.
func (e expr) term() term {
	switch len(e) {
	case 0:
		return term{}
	case 1:
		return e[0]
	}
	return function(Identity, e).to(1)
}

// mul multiplies without opening brackets.
func mul(a, b expr) expr { return a.term().times(b.term()).expr() }

// distribute multiplies term by term.
func distribute(a, b expr) expr {
	out := make(expr, 0, len(a)*len(b))
	for _, s := range a {
		for _, t := range b {
			out = append(out, s.times(t).expr()...)
		}
	}
	return sum(out)
}

// to returns t to the power p. A fractional power goes to each factor only where
// that cannot make it undefined or change its sign, as it would in sqrt(x²).
func (t term) to(p float64) term {
	switch p {
	case 0:
		return term{c: 1}
	case 1:
		return t
	}
	out, doubtful := term{c: math.Pow(t.c, p)}, term{c: 1}
	if t.c < 0 && !whole(p) && len(t.factors) > 0 {
		out.c, doubtful.c = math.Pow(-t.c, p), -1
	}
	for _, f := range t.factors {
		if cleanPower(f.power*p) == 0 {
			continue
		}
		if whole(p) || f.positive || !whole(f.power) {
			out.factors = append(out.factors, factor{f.atom, cleanPower(f.power * p)})
		} else {
			doubtful.factors = append(doubtful.factors, f)
		}
	}
	switch {
	case doubtful.c > 0 && len(doubtful.factors) == 0:
		return out
	case doubtful.c > 0 && len(doubtful.factors) == 1 && math.Abs(doubtful.factors[0].power) == 1:
		return out.times(doubtful.factors[0].to(doubtful.factors[0].power * p))
	}
	return out.times(function(Identity, doubtful.expr()).to(p))
}

func power(e expr, p float64) expr { return e.term().to(p).expr() }

// apply returns u(args), in the simplest form that needs no knowledge of the data.
func apply(u *Unit, args ...expr) expr {
	a := args[0]
	switch u {
	case Identity:
		return a
	case Square:
		return power(a, 2)
	case Sqrt:
		return power(a, 0.5)
	case Product:
		return mul(a, args[1])
	case Div:
		return mul(a, power(args[1], -1))
	}
	if !slices.ContainsFunc(args, func(e expr) bool { return !e.isConstant() }) {
		values := make([]float64, len(args))
		for k, e := range args {
			_, values[k] = e.split()
		}
		return constant(u.at(values))
	}
	switch u {
	case Sin, Cos:
		return sinusoid(u, a)
	case Exp:
		return exponential(a)
	case Tanh, Arcsin, Arctan:
		if a[0].c < 0 {
			return function(u, a.times(-1)).expr().times(-1)
		}
	}
	return function(u, args...).expr()
}

// exponential returns exp(e), with the constant and each logarithm in e as factors.
func exponential(e expr) expr {
	out := term{c: 1}
	var rest expr
	for _, t := range e {
		switch {
		case len(t.factors) == 0 && math.Abs(t.c) < 200:
			out.c *= math.Exp(t.c)
		case len(t.factors) == 1 && t.factors[0].unit == Log && t.factors[0].power == 1:
			out = out.times(t.factors[0].args[0].term().to(t.c))
		default:
			rest = append(rest, t)
		}
	}
	if rest != nil {
		out = out.times(function(Exp, rest).to(1))
	}
	return out.expr()
}

// sinusoid returns u(angle) as a sine or cosine with a positive first coefficient and
// a small phase. Phases up to 1, not π/4, are left alone, so that one near π/4
// keeps its rounding.
func sinusoid(u *Unit, angle expr) expr {
	e, phase := angle.split()
	turns := 0 // quarter turns added to the argument of a sine
	if u == Cos {
		turns = 1
	}
	if e[0].c < 0 {
		e, phase, turns = e.times(-1), -phase, 2-turns
	}
	if math.Abs(phase) > 1 {
		k := math.Round(phase / (math.Pi / 2))
		phase -= k * (math.Pi / 2)
		turns += int(math.Mod(k, 4))
	}
	// By quarter turns, a sine becomes a cosine, minus a sine and minus a cosine.
	unit, sign := []*Unit{Sin, Cos}[turns&1], float64(1-turns&2)
	return function(unit, sum(e, constant(phase))).expr().times(sign)
}

// substitute returns e with each atom replaced for which with has an answer.
func substitute(e expr, with func(*atom) (expr, bool)) expr {
	parts := make([]expr, len(e))
	for i, t := range e {
		product := term{c: t.c}
		for _, f := range t.factors {
			value, ok := with(f.atom)
			switch {
			case ok:
			case f.unit == nil:
				value = f.expr()
			default:
				args := make([]expr, len(f.args))
				for k, arg := range f.args {
					args[k] = substitute(arg, with)
				}
				value = apply(f.unit, args...)
			}
			product = product.times(value.term().to(f.power))
		}
		parts[i] = product.expr()
	}
	return sum(parts...)
}

// replace returns e with the atom old replaced throughout.
func (e expr) replace(old *atom, with expr) expr {
	return substitute(e, func(a *atom) (expr, bool) { return with, a.hash == old.hash })
}

// site is a sum within a formula: an argument of a function or, if owner is nil,
// the formula itself.
type site struct {
	owner *atom
	arg   int
	sum   expr
}

func (s site) isBracket() bool { return s.owner != nil && s.owner.unit == Identity }

// sites returns every sum of e, the whole first.
func (e expr) sites() []site {
	all := []site{{sum: e}}
	for _, a := range e.functions() {
		for k, arg := range a.args {
			all = append(all, site{a, k, arg})
		}
	}
	return all
}

// with returns e with the sum of parts at the site s.
func (e expr) with(s site, parts ...expr) expr {
	if s.owner == nil {
		return sum(parts...)
	}
	args := slices.Clone(s.owner.args)
	args[s.arg] = sum(parts...)
	return e.replace(s.owner, apply(s.owner.unit, args...))
}

// functions returns the distinct atoms of e that are not variables, inner ones first.
func (e expr) functions() []*atom {
	var list []*atom
	seen := map[uint64]bool{}
	var visit func(expr)
	visit = func(e expr) {
		for _, t := range e {
			for _, f := range t.factors {
				if f.unit == nil || seen[f.hash] {
					continue
				}
				seen[f.hash] = true
				for _, arg := range f.args {
					visit(arg)
				}
				list = append(list, f.atom)
			}
		}
	}
	visit(e)
	return list
}

// eachTerm visits the terms of e and, once each, those inside its functions.
func (e expr) eachTerm(visit func(term)) {
	for _, s := range e.sites() {
		for _, t := range s.sum {
			visit(t)
		}
	}
}

// size is defined at [Formula.Size].
func (e expr) size() int {
	n := 0
	e.eachTerm(func(t term) {
		n++
		for _, f := range t.factors {
			if whole(f.power) {
				n += int(min(math.Abs(f.power), MaxFormulaSize))
			} else {
				n += 2
			}
		}
	})
	return max(n, 1)
}
