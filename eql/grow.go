package eql

import (
	"cmp"
	"math"
	"slices"

	"github.com/facetwork/facetwork/internal/kernel"
)

// place is where a formula can grow: a sum, which can gain a term, or one term of
// it, which can gain a factor.
type place struct {
	site
	index int // of the term, or newTerm or wholeSum
	// sensitivity is the change in the weighted predictions if 1 is added to the
	// sum, or if the term is doubled, to first order.
	sensitivity []float64
	corrections []correction
}

const (
	newTerm  = -1 // the place for another term
	wholeSum = -2 // the place for a factor of all terms
)

// parts returns what a factor at p multiplies, and the rest of the sum.
func (p *place) parts() (target, rest expr) {
	switch p.index {
	case newTerm:
		return constant(1), p.sum
	case wholeSum:
		return p.sum, nil
	}
	return p.sum[p.index : p.index+1], p.sum.without(p.index)
}

// places returns those of the parent, or a random choice if there are many.
func (s *scanner) places() []*place {
	const most = 10
	var all []*place
	for _, sum := range slices.Backward(s.tape.sums) {
		all = append(all, &place{site: sum.site, index: newTerm, sensitivity: sum.adjoint})
		if len(sum.sum) > 1 && !sum.isBracket() {
			v := s.vector()
			kernel.Mul(v, sum.adjoint, sum.value)
			all = append(all, &place{site: sum.site, index: wholeSum, sensitivity: v})
		}
		for i, p := range sum.products {
			if len(sum.sum[i].factors) > 0 {
				v := s.vector()
				kernel.Mul(v, sum.adjoint, p.value)
				kernel.Scale(v, p.c, v)
				all = append(all, &place{site: sum.site, index: i, sensitivity: v})
			}
		}
	}
	if len(all) > most {
		rest := all[2:]
		s.rng.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
		all = all[:most]
	}
	return all
}

// plus returns the parent with g, times what p multiplies, added to the sum.
func (s *scanner) plus(p *place, g expr) expr {
	if p.index == wholeSum {
		return s.times(p, sum(constant(1), g))
	}
	target, _ := p.parts()
	return s.parent.with(p.site, p.sum, mul(target, g))
}

// times returns the parent with the factor g at p.
func (s *scanner) times(p *place, g expr) expr {
	target, rest := p.parts()
	return s.parent.with(p.site, rest, mul(target, g))
}

func (p *place) bestShare() float64 {
	if p.corrections == nil {
		return 0
	}
	return p.corrections[0].share
}

// scanPlaces returns a scanner for the parent, its places with their corrections, and the
// greatest share of the squared error that any of those removes.
func (r *refiner) scanPlaces(parent expr, on *rows) (*scanner, []*place, float64) {
	s := r.newScanner(parent, on, freeCoefficients|freeExponents)
	places := s.places()
	var sensitivities [][]float64
	for _, p := range places {
		sensitivities = append(sensitivities, p.sensitivity)
	}
	s.addPairs(sensitivities)
	bestShare := 0.0
	for _, p := range places {
		p.corrections = s.monomials(p.sensitivity, s.steps)
		bestShare = max(bestShare, p.bestShare())
	}
	return s, places, bestShare
}

// grow tries the formulas one step from the parent, and keeps the best. With
// explore it makes other choices than on the first visit.
func (r *refiner) grow(parent expr, explore bool) {
	on := r.some
	if explore {
		on = r.few.part(r.rng.IntN(len(r.few.y)-len(on.y)+1), len(on.y))
	}
	s, places, bestShare := r.scanPlaces(parent, on)
	if bestShare < 0.15 && len(on.y) < len(r.few.y) {
		// So faint a signal needs all the rows.
		on = r.few
		s, places, _ = r.scanPlaces(parent, on)
	}
	candidates := slices.Concat([]expr{parent}, s.sinusoids(places), s.extensions(places, explore))
	candidates = slices.Concat(candidates, rewritings(parent), r.substitutes(parent))
	r.screen(candidates, on)
	for _, e := range r.removals(parent) {
		r.keep(r.fit(e, freeCoefficients))
	}
}

// screen trains each candidate briefly, and simplifies those that do best.
func (r *refiner) screen(candidates []expr, on *rows) {
	const fewest, most, margin = 5, 16, 6
	type trial struct {
		e     expr
		f     freedom
		score float64
	}
	var trials []trial
	var tried []uint64
	try := func(e expr, f freedom) bool {
		mse := r.fitOn(e, on, f, 10, 3e-3)
		if finite(mse) {
			e = r.tape.read()
			misfit := float64(len(on.y)) / r.count * r.misfit(mse)
			trials = append(trials, trial{e, f, misfit + e.idealLength() + 2*float64(min(e.reals(), 3))})
		}
		return finite(mse)
	}
	for _, e := range candidates {
		if r.tape.work > r.allowance/2 {
			break
		}
		// A law has simple powers, and with those fixed a fit finds it much sooner.
		if try(e, freeCoefficients|freeExponents) && r.realPowers() {
			if simple := r.roundPowers(); !slices.Contains(tried, simple.shape()) {
				tried = append(tried, simple.shape())
				try(simple, freeCoefficients)
			}
		}
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Compare(a.score, b.score) })
	// The simplest are worth keeping even where longer ones fit far better.
	least := math.Inf(1)
	for _, t := range trials {
		if idealLength := t.e.idealLength(); idealLength < least-1 {
			least = idealLength
			r.keep(r.fit(t.e, t.f))
		}
	}
	var shapes []uint64
	for _, t := range trials {
		if len(shapes) >= most || len(shapes) >= fewest && t.score > trials[0].score+margin {
			break
		}
		if slices.Contains(shapes, t.e.shape()) {
			continue
		}
		shapes = append(shapes, t.e.shape())
		d := r.fit(t.e, t.f)
		best := r.simplify(d)
		if len(shapes) <= 2 {
			free := r.fit(d.e, freeCoefficients|freeExponents|freePowers)
			if r.misfit(free.mse) < r.misfit(d.mse)-realPrice {
				best = r.simplify(free)
			}
		}
		if best.mse < r.floor {
			return
		}
	}
}
