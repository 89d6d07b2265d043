package eql

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// draft is a formula with its constants fitted to the few rows of a search.
type draft struct {
	e      expr
	mse    float64
	length float64
}

var failed = draft{mse: math.Inf(1)}

// refiner fits, shortens and grows formulas. Each worker has its own.
type refiner struct {
	*searchData
	ctx  context.Context
	rng  *rand.Rand
	tape tape
	// bestMSE is the mean squared error of the best formula when the job began.
	bestMSE float64
	// nameMargin is the margin of maxNamePrice.
	nameMargin float64
	// allowance is the work on the tape after which fits fail, which ends a job.
	allowance int64
	// found holds the drafts that are worth keeping.
	found []draft
}

// maxConstants is the most constants that a refiner takes on.
const maxConstants = 160

// cost is the description length of a draft, if each nat of the formula counts
// as many as strictness.
func (r *refiner) cost(d draft, strictness float64) float64 {
	return r.misfit(d.mse) + strictness*d.length
}

// relaxed returns f less the freedom to have powers that the search may not use.
func (r *refiner) relaxed(f freedom) freedom {
	if !r.realPowers() {
		return f &^ (freeExponents | freePowers)
	}
	return f
}

// fitOn fits the constants of e to the given rows, and leaves it on the tape.
func (r *refiner) fitOn(e expr, on *rows, f freedom, steps int, tolerance float64) float64 {
	if r.ctx.Err() != nil || r.tape.work > r.allowance || e.size() > 6*maxConstants {
		return math.Inf(1)
	}
	r.tape.load(e, on, r.relaxed(f))
	if len(r.tape.free) > maxConstants {
		return math.Inf(1)
	}
	return r.tape.fit(steps, tolerance)
}

func (r *refiner) fit(e expr, f freedom) draft {
	mse := r.fitOn(e, r.few, f, 25, 2e-4)
	if !finite(mse) {
		return failed
	}
	e = tidy(r.tape.read())
	return draft{e, mse, e.length()}
}

func (r *refiner) keep(d draft) {
	if finite(d.mse) {
		r.found = append(r.found, d)
	}
}

// assignment is a simple value for one constant.
type assignment struct {
	index         int
	value, saving float64
}

// assignments returns the simple values that the free constant i on the tape might take.
func (r *refiner) assignments(list []assignment, s *surgeon, i int, names bool) []assignment {
	p, w := r.tape.free[i], s.w[i]
	if p.power != nil {
		for _, v := range []float64{0, math.Round(w), math.Round(2*w) / 2} {
			saving := factorPrice + realPrice - powerPrice(v)
			if v == 0 && p.power.unit != nil {
				saving += p.power.args[0].length()
			}
			list = append(list, assignment{i, v, saving})
		}
		return list
	}
	list = append(list, assignment{i, 0, termPrice + realPrice + p.product.weight()})
	if names {
		deviation := math.Sqrt(s.slack(i) * (r.tape.mse + r.floor) / r.count)
		maxPrice := min(realPrice, maxNamePrice(w, deviation, r.nameMargin))
		for _, n := range namesNear(w, min(4*deviation, math.Abs(w)/3)) {
			if n.price < maxPrice {
				list = append(list, assignment{i, math.Copysign(n.value, w), realPrice - n.price})
			}
		}
	}
	return list
}

// weight is about what the factors of p add to the length of its formula.
func (p *product) weight() float64 {
	total := factorPrice * float64(len(p.fixed))
	for _, v := range p.variables {
		total += powerPrice(v.power)
	}
	for _, c := range p.atoms {
		total += powerPrice(c.power) + functionPrice
	}
	return total
}

// plan returns the assignments that the surgeon expects to pay, the best first.
func (r *refiner) plan(s *surgeon, strictness float64, names bool, banned []int) []assignment {
	s = s.clone()
	var plan, options []assignment
	for mse := r.tape.mse; ; {
		var best assignment
		most := 0.0
		for i, set := range s.set {
			if set || slices.Contains(banned, i) {
				continue
			}
			options = r.assignments(options[:0], s, i, names)
			for _, o := range options {
				loss := r.count / 2 * math.Log1p(s.cost(i, o.value)/(mse+r.floor))
				if gain := strictness*o.saving - loss; gain > most {
					best, most = o, gain
				}
			}
		}
		if most == 0 {
			return plan
		}
		mse += s.cost(best.index, best.value)
		r.assign(s, best)
		plan = append(plan, best)
	}
}

// assign makes one assignment. The powers in a term that it removes have no more say.
func (r *refiner) assign(s *surgeon, o assignment) {
	if p := r.tape.free[o.index]; p.power == nil && o.value == 0 {
		for i := o.index + 1; i < p.product.parameters[1]; i++ {
			if !s.set[i] {
				s.fix(i, s.w[i])
			}
		}
	}
	s.fix(o.index, o.value)
}

// assigned returns the formula on the tape after the assignments. The other constants
// follow the surgeon, unless they do better unmoved.
func (r *refiner) assigned(s *surgeon, plan []assignment) expr {
	moved, unmoved := s.clone(), slices.Clone(s.w)
	for _, o := range plan {
		r.assign(moved, o)
		unmoved[o.index] = o.value
	}
	if r.tape.try(unmoved) < r.tape.try(moved.w) {
		r.tape.try(unmoved)
	}
	return r.tape.read()
}

// prune gives constants simple values, 0 among them, for as long as that lowers
// the cost. Coefficients take names only under the freedom that leaves them so.
func (r *refiner) prune(d draft, strictness float64, f freedom) draft {
	var banned []int
	for misses := 0; misses < 3 && finite(d.mse); {
		r.tape.load(d.e, r.few, f)
		r.tape.linearise()
		s := r.tape.surgeon(r.tape.weights())
		if s == nil {
			break
		}
		plan := r.plan(s, strictness, f == unnamed, banned)
		if plan == nil {
			break
		}
		var tries []expr
		for n := len(plan); n > 0; n = (n + 1) / 3 {
			tries = append(tries, r.assigned(s, plan[:n]))
		}
		misses++
		banned = append(banned, plan[0].index)
		for _, e := range tries {
			if next := r.fit(e, f); r.cost(next, strictness) < r.cost(d, strictness)-0.01 {
				d, banned = next, nil
				misses--
				break
			}
		}
	}
	return d
}

// roundPowers returns the formula on the tape with every power simple. The size of
// each term stays about the same.
func (r *refiner) roundPowers() expr {
	before := r.tape.weights()
	defer r.tape.try(before)
	for _, p := range r.tape.free {
		if p.power != nil {
			*p.value = nearestPower(*p.value)
		}
	}
	return r.tape.read()
}

// simplify prunes d and keeps the result, which it returns. It keeps a cruder
// version too, since a law may be one step from a formula that fits worse.
func (r *refiner) simplify(d draft) draft {
	loose := r.prune(d, 1, freeCoefficients)
	named := r.prune(loose, 1, unnamed)
	r.keep(named)
	if crude := r.prune(loose, 10, freeCoefficients); crude.length < loose.length {
		crude = r.prune(crude, 1, unnamed)
		r.keep(crude)
		if r.cost(crude, 1) < r.cost(named, 1) {
			return crude
		}
	}
	return named
}

// dropTerms drops terms and functions one by one, for the sake of the short
// formulas on the way.
func (r *refiner) dropTerms(d draft) {
	for range maxConstants {
		best := failed
		for _, e := range r.removals(d.e) {
			if next := r.fit(e, freeCoefficients); next.mse < best.mse && next.e.size() < d.e.size() {
				best = next
			}
		}
		if !finite(best.mse) {
			return
		}
		d = r.prune(best, 1, freeCoefficients)
		r.keep(d)
	}
}
