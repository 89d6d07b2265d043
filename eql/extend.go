package eql

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/facetwork/facetwork/internal/kernel"
)

// extension is a change to the parent, and the share of the squared error that it is
// expected to remove. It is built only if it is among the best of its kind.
type extension struct {
	kind  kind
	share float64
	build func() expr
}

// kind tells apart the extensions that should not crowd each other out.
type kind struct {
	unit  *Unit
	form  int
	power float64
}

// The forms in which a unit u of a scaled monomial z joins a formula.
const (
	added    = iota // as a new term
	alone           // as a factor u(z)
	oneAnd          // as a factor 1 + u(z)
	oneLess         // as a factor 1 - u(z)
	ofOneAnd        // as a factor u(1 + z)
	replaced        // as a factor u(z) that changes sign
)

// bestOfKinds holds the best extension of each kind.
type bestOfKinds []extension

// rival returns the place of the extension of a kind, or -1.
func (b bestOfKinds) rival(k kind) int {
	return slices.IndexFunc(b, func(e extension) bool { return e.kind == k })
}

func (b bestOfKinds) wants(k kind, share float64) bool {
	i := b.rival(k)
	return share > 0 && (i < 0 || share > b[i].share)
}

func (b *bestOfKinds) put(k kind, share float64, build func() expr) {
	if i := b.rival(k); i >= 0 {
		(*b)[i] = extension{k, share, build}
	} else {
		*b = append(*b, extension{k, share, build})
	}
}

// buildBest builds the n extensions that gain most.
func buildBest(extensions []extension, n int) []expr {
	slices.SortStableFunc(extensions, func(a, b extension) int { return cmp.Compare(b.share, a.share) })
	var out []expr
	for _, s := range extensions[:min(n, len(extensions))] {
		out = append(out, s.build())
	}
	return out
}

// arguments returns the monomials on which to try functions at p. A correction shows
// in which ratio or product the variables enter, but not to which power.
func (s *scanner) arguments(p *place, explore bool) []term {
	var out []term
	add := func(t term) {
		t = t.monomial()
		if t.factors != nil && !slices.ContainsFunc(out, func(o term) bool { return compareTerms(o, t) == 0 }) {
			out = append(out, t)
		}
	}
	pick := func(corrections []correction) []correction {
		if explore {
			corrections = slices.Clone(corrections)
			s.rng.Shuffle(len(corrections), func(i, j int) { corrections[i], corrections[j] = corrections[j], corrections[i] })
		}
		return corrections[:min(2, len(corrections))]
	}
	for i, l := range slices.Concat(pick(s.monomials(p.sensitivity, s.steps[:s.plainSteps])), pick(p.corrections)) {
		add(l.term)
		if i > 0 || p.index == newTerm {
			continue
		}
		primitive := term{c: 1}
		for _, f := range l.factors {
			primitive.factors = append(primitive.factors, factor{f.atom, math.Copysign(1, f.power)})
		}
		add(primitive)
		add(primitive.to(2))
		if s.allows(Div) {
			add(primitive.to(-1))
		}
	}
	return out
}

// scales returns the coefficients to try for an argument with the given values:
// 1, some that suit its typical size, and those that bring its extremes near 1.
func scales(values []float64) []float64 {
	least, most, typical := math.Inf(1), 0.0, 0.0
	for _, v := range values {
		least, most = min(least, math.Abs(v)), max(most, math.Abs(v))
		typical += math.Sqrt(math.Abs(v)) / float64(len(values))
	}
	typical *= typical
	out := []float64{0.3 / typical, 1 / typical, 3 / typical, 0.4 / most, 0.9 / most}
	if least > typical/10 {
		out = append(out, 1.5/least)
	}
	if typical > 0.01 && typical < 30 {
		out = append(out, 1)
	}
	return out
}

// units tries each unit at p, on the argument m at several scales.
func (s *scanner) units(p *place, m term, best *bestOfKinds) {
	values := s.values(m)
	z, y, slope, g, v := s.vector(), s.vector(), s.vector(), s.vector(), s.vector()
	shifted := s.vector()
	for _, scale := range scales(values) {
		for _, u := range append([]*Unit{Identity}, s.unary...) {
			for _, c := range []float64{scale, -scale} {
				if c < 0 && u != Exp && slices.Contains(vectorised, u) {
					continue // The others are odd, even or undefined there.
				}
				kernel.Scale(z, c, values)
				u.apply(y, slope, z)
				if !finite(kernel.Dot(y, y)) {
					continue
				}
				unit := func() expr { return apply(u, term{c, m.factors}.expr()) }
				if u != Identity {
					s.asTerm(p, u, unit, y, v, best)
				}
				if p.index == newTerm {
					continue
				}
				if u != Identity {
					s.asFactor(p, kind{u, alone, 0}, unit, y, v, best)
				}
				if u.Positive {
					copy(g, z)
					shift(g, 1)
					u.apply(shifted, slope, g)
					unit := func() expr { return apply(u, sum(constant(1), term{c, m.factors}.expr())) }
					s.asFactor(p, kind{u, ofOneAnd, 0}, unit, shifted, v, best)
				}
				if u != Identity && u != Exp && u != Log {
					continue
				}
				for form, side := range []float64{1, -1} {
					kernel.Scale(g, side, y)
					shift(g, 1)
					bracket := func() expr { return sum(constant(1), unit().times(side)) }
					s.asFactor(p, kind{u, oneAnd + form, 0}, bracket, g, v, best)
				}
			}
		}
	}
}

// asTerm tries adding a multiple of the function with the values y.
func (s *scanner) asTerm(p *place, u *Unit, build func() expr, y, v []float64, best *bestOfKinds) {
	kernel.Mul(v, y, p.sensitivity)
	multiple, share := s.gain(v)
	if k := (kind{u, added, 0}); best.wants(k, share) {
		mean := stat.Mean(y, nil)
		best.put(k, share, func() expr {
			g := sum(build().times(multiple), constant(-multiple*mean))
			if p.index == newTerm {
				return s.plus(p, g)
			}
			return s.times(p, sum(constant(1), g))
		})
	}
}

// asFactor tries multiplying a term by powers of the function with the values g.
// To first order a power q adds q·ln|g| times the term.
func (s *scanner) asFactor(p *place, k kind, build func() expr, g, v []float64, best *bestOfKinds) {
	side := sign(g)
	if side == 0 {
		kernel.Mul(v, g, p.sensitivity)
		multiple, share := s.gain(v)
		k.power = 1
		k.form += replaced
		if best.wants(k, share) {
			best.put(k, share, func() expr { return s.times(p, build().times(multiple)) })
		}
		return
	}
	log := s.tape.scratch
	kernel.Scale(log, side, g)
	kernel.Log(log, log)
	kernel.Mul(v, log, p.sensitivity)
	along, length := s.project(v)
	powers := s.powers
	switch fitted := math.Round(along / length); {
	case k.unit == Exp && k.form == alone:
		powers = []float64{1}
	case k.unit != Identity:
		powers = []float64{1, -1, 2}
		if math.Abs(fitted) <= 4 && fitted != 0 && !slices.Contains(powers, fitted) {
			powers = append(powers, fitted)
		}
	}
	for _, q := range powers {
		if !s.allowsPower(q) {
			continue
		}
		k.power = q
		if share := (2*q*along - q*q*length) / s.left; best.wants(k, share) {
			log := append(s.vector()[:0], log...)
			best.put(k, share, func() expr {
				// Dividing by the power law nearest to the factor keeps the term's trend as it was.
				trend := s.trend(log, p.sensitivity)
				return s.times(p, mul(power(build().times(side), q), expr{trend.to(-q)}))
			})
		}
	}
}

// trend returns the power law closest to the function with the given logarithms,
// on the rows to which the weights give most say.
func (s *scanner) trend(log, weights []float64) term {
	var vars []*atom
	if s.realPowers() && len(s.positives) <= mostExponents {
		vars = s.positives
	}
	return powerLaw(s.rows, vars, log, weights)
}

// wrappings returns the parent with a unit applied to one of its sums, at a scale
// where the unit is not far from a line.
func (s *scanner) wrappings() []expr {
	var out []expr
	for _, sum := range s.tape.sums {
		out = append(out, s.wrappedVariables(sum)...)
		c := 0.8 / floats.Norm(sum.value, math.Inf(1))
		z, y, slope := s.vector(), s.vector(), s.vector()
		kernel.Scale(z, c, sum.value)
		for _, u := range s.unary {
			// An inner sum tries a third of the units, and always a sine if it changes sign.
			skip := sum.owner != nil && s.rng.IntN(3) > 0
			if skip && (u != Sin || sign(sum.value) != 0) {
				continue
			}
			u.apply(y, slope, z)
			if multiple := kernel.Dot(y, sum.value) / kernel.Dot(y, y); finite(multiple) && u != Exp && u != Log {
				out = append(out, s.parent.with(sum.site, apply(u, sum.sum.times(c)).times(multiple)))
			}
		}
		if side := sign(sum.value); side != 0 && len(sum.sum) > 1 && sum.owner == nil && s.realPowers() {
			out = append(out, power(sum.sum.times(side), 1.01).times(side))
		}
	}
	return out
}

// wrappedVariables returns the parent with a sine in place of one variable in a term
// of the sum. It leaves out positive variables, whose free powers bend them as well.
func (s *scanner) wrappedVariables(sum *sumNode) []expr {
	var out []expr
	for i, t := range sum.sum {
		for j, f := range t.factors {
			if f.unit == nil && !f.positive && f.power > 0 && s.allows(Sin) && len(out) < 4 {
				c := 1.5 / floats.Norm(s.rows.x[f.column], math.Inf(1))
				bent := power(apply(Sin, f.expr().times(c)).over(c), f.power)
				out = append(out, s.parent.with(sum.site, sum.sum.without(i), mul(expr{t.without(j)}, bent)))
			}
		}
	}
	return out
}

// extensions returns the most promising formulas one step larger than the parent.
func (s *scanner) extensions(places []*place, explore bool) []expr {
	var terms, factors, units []extension
	for _, p := range places {
		for _, l := range p.corrections[:min(3, len(p.corrections))] {
			terms = append(terms, extension{share: l.share, build: func() expr { return s.plus(p, l.expr()) }})
			if p.index != newTerm && l.factors != nil {
				factors = append(factors, extension{share: l.share, build: func() expr {
					return s.times(p, expr{term{1 / rms(s.values(l.monomial())), l.factors}})
				}})
			}
		}
	}
	slices.SortStableFunc(places, func(a, b *place) int { return cmp.Compare(b.bestShare(), a.bestShare()) })
	for _, p := range places[:min(4, len(places))] {
		for _, m := range s.arguments(p, explore) {
			var best bestOfKinds
			if len(s.allowed) > 0 {
				s.units(p, m, &best)
			}
			units = append(units, best...)
		}
	}
	return slices.Concat(buildBest(terms, 10), buildBest(factors, 4), buildBest(units, 50), s.wrappings())
}
