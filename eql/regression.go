package eql

import (
	"math"
	"slices"

	"github.com/facetwork/facetwork/internal/kernel"
)

// fittedPowerLaw returns the power law that a plane through ln|y| suggests. Rows near
// zero have little say, so noise that takes a few across it does no harm.
func (r *refiner) fittedPowerLaw() term {
	n := len(r.few.y)
	log, weights := make([]float64, n), make([]float64, n)
	small := 0.05 * rms(r.few.y)
	for i, y := range r.few.y {
		if y != 0 {
			log[i], weights[i] = math.Log(math.Abs(y)), math.Abs(y)/math.Hypot(y, small)
		}
	}
	law := powerLaw(r.few, r.positives[:min(len(r.positives), maxConstants/2, n/2)], log, weights)
	law.c = math.Copysign(law.c, kernel.Dot(r.few.y, r.few.w))
	return law
}

// rounded returns t with simple powers that the search may use, and the same size
// at the geometric means of the variables.
func (r *refiner) rounded(t term) term {
	out := term{c: t.c}
	for _, f := range t.factors {
		p := nearestPower(f.power)
		if !r.allows(Sqrt) {
			p = math.Round(f.power)
		}
		if !r.allows(Div) {
			p = max(p, 0)
		}
		out.c *= math.Exp((f.power - p) * r.few.centre[f.column])
		if p != 0 {
			out.factors = append(out.factors, factor{f.atom, p})
		}
	}
	return out
}

// transform is a function of the target in which a law may be a plain sum.
type transform struct {
	needs []*Unit
	// to returns the transformed target and its derivative.
	to   func(y float64) (float64, float64)
	back func(expr) expr
}

func powerTransform(p float64, needs ...*Unit) transform {
	return transform{needs,
		func(y float64) (float64, float64) { return math.Pow(y, p), p * math.Pow(y, p-1) },
		func(e expr) expr { return power(e, 1/p) }}
}

// transforms starts with the identity.
var transforms = []transform{
	powerTransform(1), powerTransform(-1, Div), powerTransform(2, Sqrt),
	{[]*Unit{Exp}, func(y float64) (float64, float64) { return math.Log(y), 1 / y },
		func(e expr) expr { return apply(Exp, e) }},
	powerTransform(-2, Div, Sqrt),
	{[]*Unit{Log}, func(y float64) (float64, float64) { return math.Exp(y), math.Exp(y) },
		func(e expr) expr { return apply(Log, e) }},
}

// separable returns the part of the power law whose powers are within slack of
// whole numbers: variables that only multiply the rest of the law show such powers.
func (r *refiner) separable(law term, slack float64) term {
	out := term{c: math.Copysign(1, law.c)}
	for _, f := range law.factors {
		if p := math.Round(f.power); p != 0 && math.Abs(f.power-p) < slack && (p > 0 || r.allows(Div)) {
			out.factors = append(out.factors, factor{f.atom, p})
		}
	}
	return out
}

// transformed looks for the formula outer·back(sum) by stepwise regression on the
// transformed target. The weights make its errors those of the target, to first order.
func (r *refiner) transformed(f transform, outer term) {
	if slices.ContainsFunc(f.needs, func(u *Unit) bool { return !r.allows(u) }) {
		return
	}
	scale := r.tape.evaluate(expr{outer}, r.few)
	y, w := make([]float64, len(scale)), make([]float64, len(scale))
	skipped := 0
	for i := range y {
		ratio := r.few.y[i] / scale[i]
		value, slope := f.to(ratio)
		if weight := r.few.w[i] * math.Abs(scale[i]/slope); finite(value*weight) && (ratio > 0 || f.needs == nil) {
			y[i], w[i] = value, weight
		} else {
			skipped++
		}
	}
	if skipped > len(y)/4 {
		return
	}
	// The weights are rough where the target is small, so none may be far above the others.
	most := 3 * rms(w)
	for i := range w {
		w[i] = min(w[i], most)
	}
	inner, retargeted := *r.searchData, *r.few
	retargeted.y, retargeted.w = y, w
	inner.few, inner.some = &retargeted, retargeted.part(0, someRows)
	sub := &refiner{searchData: &inner, ctx: r.ctx, rng: r.rng, tape: r.tape, allowance: r.allowance}
	forwards, backwards := sub.stepwise(), sub.quadratic(outer)
	r.tape = sub.tape
	for _, d := range forwards {
		r.keep(r.fit(mul(expr{outer}, f.back(d.e)), unnamed))
	}
	for _, d := range []draft{forwards[len(forwards)-1], backwards} {
		if !finite(d.mse) {
			continue
		}
		d = r.fit(mul(expr{outer}, f.back(d.e)), unnamed)
		r.keep(d)
		if d.mse < 1.5*r.bestMSE && d.e.idealLength() < 90 {
			r.shorten(r.simplify(d))
		}
	}
}

// quadratic returns what is needed of the full quadratic in the variables that
// outer lacks. Terms that help only together are found this way round.
func (r *refiner) quadratic(outer term) draft {
	vars := slices.DeleteFunc(slices.Clone(r.vars), func(v *atom) bool { return outer.exponent(v) != 0 })
	if len(vars) > mostExponents || 2*(len(vars)+1)*(len(vars)+2) > len(r.few.y) {
		return failed
	}
	line := constant(1)
	for _, v := range vars {
		line = sum(line, v.expr().over(rms(r.few.x[v.column])))
	}
	return r.prune(r.fit(distribute(line, line).times(rms(r.few.y)), linear), 1, linear)
}

// stepwise adds the most useful monomials one by one, dropping those that become
// needless, until a few in a row have not helped. It returns the sums that were
// better than all before them.
func (r *refiner) stepwise() []draft {
	d := r.fit(constant(rms(r.few.y)), linear)
	sums := []draft{d}
	canGrow := func() bool { return finite(d.mse) && d.mse > r.floor && d.e.size() < r.maxSize+10 }
	for step, idle := 0, 0; step < 24 && idle < 3 && canGrow(); step++ {
		s := r.newScanner(d.e, r.few, linear)
		s.addPairs([][]float64{r.few.w})
		var best correction
		for _, l := range s.monomials(r.few.w, s.steps) {
			if l.score > best.score || best.share == 0 {
				best = l
			}
		}
		d = r.fit(sum(d.e, best.expr()), linear)
		shorter := r.prune(d, 1, linear)
		idle++
		if r.cost(shorter, 1) < r.cost(sums[len(sums)-1], 1)-1 {
			d, sums, idle = shorter, append(sums, shorter), 0
		}
	}
	return sums
}

// powerLaw regresses log on the logarithms of vars, with the errors multiplied by
// weights, and returns the exponential of the result.
func powerLaw(on *rows, vars []*atom, log, weights []float64) term {
	k, n := len(vars)+1, len(log)
	columns, target := make([]float64, k*n), make([]float64, n)
	copy(columns, weights)
	for j, v := range vars {
		kernel.Mul(columns[(j+1)*n:][:n], on.centred[v.column], weights)
	}
	kernel.Mul(target, log, weights)
	w := leastSquares(columns, target)
	law := term{}
	for j, v := range vars {
		if w[j+1] != 0 {
			law.factors = append(law.factors, factor{v, w[j+1]})
			w[0] -= w[j+1] * on.centre[v.column]
		}
	}
	law.c = math.Exp(w[0])
	return law
}

// leastSquares returns the combination of the columns, which lie one after another,
// that is closest to target. It is zero if they are not finite.
func leastSquares(columns, target []float64) []float64 {
	var q normal
	n := len(target)
	k := len(columns) / n
	q.resize(k)
	for i := range k {
		kernel.Dots(q.hess[i*k:][:i+1], columns[i*n:][:n], columns)
	}
	if q.factor(1e-12) {
		kernel.Dots(q.grad, target, columns)
		q.solve(q.grad)
	}
	return q.grad
}
