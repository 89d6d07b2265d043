package eql

import (
	"cmp"
	"math"
	"slices"

	"github.com/facetwork/facetwork/internal/kernel"
)

// scanner tells what a change to a formula would gain once all its constants have
// followed, without a fit. A small change adds some vector to the weighted
// predictions; what counts is its part outside the span of the Jacobian.
type scanner struct {
	*refiner
	kernel.Arena
	parent expr
	rows   *rows
	n      int
	// basis holds the residual, and after it orthonormal vectors that span the
	// Jacobian, to which the residual is orthogonal.
	basis []float64
	dots  []float64
	left  float64 // the residual's sum of squares
	// steps starts with those of the variables, which number plainSteps.
	steps      []step
	plainSteps int
}

// step is a factor by which monomials are extended, with its values.
type step struct {
	factor
	values []float64
}

// newScanner leaves the parent on the tape, where it must stay while the scanner is used.
func (r *refiner) newScanner(parent expr, on *rows, f freedom) *scanner {
	t, n := &r.tape, len(on.y)
	t.load(parent, on, r.relaxed(f))
	if 2*len(t.free) > n || len(t.free) > maxConstants {
		t.load(parent, on, freeCoefficients)
	}
	t.backward()
	s := &scanner{refiner: r, parent: parent, rows: on, n: n}
	s.basis, s.dots = t.Take((len(t.free) + 1) * n)[:n], t.Take(len(t.free)+1)
	kernel.Scale(s.basis, -1, t.residuals)
	for column := range slices.Chunk(t.jacobian, n) {
		whole := kernel.Dot(column, column)
		s.orthogonalise(column)
		s.orthogonalise(column)
		if length := kernel.Dot(column, column); length > 1e-14*whole {
			kernel.Scale(column, 1/math.Sqrt(length), column)
			s.basis = append(s.basis, column...)
		}
	}
	s.orthogonalise(s.residual())
	s.left = kernel.Dot(s.residual(), s.residual())
	s.dots = s.dots[:len(s.basis)/n]

	for _, v := range r.vars {
		s.addSteps(v, on.x[v.column])
	}
	s.plainSteps = len(s.steps)
	for _, c := range t.atoms {
		if f != linear {
			s.addSteps(c.atom, c.value)
		}
	}
	return s
}

func (s *scanner) vector() []float64 { return s.tape.vector() }

func (s *scanner) residual() []float64 { return s.basis[:s.n] }

func (s *scanner) orthogonalise(x []float64) {
	span := s.basis[s.n:]
	dots := s.dots[:len(span)/s.n]
	kernel.Dots(dots, x, span)
	for k, c := range dots {
		kernel.AddScaled(x, -c, span[k*s.n:])
	}
}

func (s *scanner) addSteps(a *atom, values []float64) {
	s.steps = append(s.steps, step{factor{a, 1}, values})
	if s.allows(Div) && sign(values) != 0 {
		inverse := s.vector()
		invert(inverse, values)
		s.steps = append(s.steps, step{factor{a, -1}, inverse})
	}
}

// project returns the product of v with the residual, and the square of v's
// length outside the span. Both are 0 if v is undefined or lies in the span.
func (s *scanner) project(v []float64) (along, length float64) {
	s.tape.work += int64(s.n*(len(s.dots)+4)/12 + 100)
	kernel.Dots(s.dots, v, s.basis)
	whole := kernel.Dot(v, v)
	length = whole - kernel.Dot(s.dots[1:], s.dots[1:])
	if !(length > 1e-11*whole && finite(length)) {
		return 0, 0
	}
	return s.dots[0], length
}

// gain returns the best multiple of v to add, and the share of the squared error
// that it removes.
func (s *scanner) gain(v []float64) (multiple, share float64) {
	along, length := s.project(v)
	if length == 0 {
		return 0, 0
	}
	return along / length, min(along*along/length/s.left, 1)
}

// worth converts a share of the squared error to nats.
func (s *scanner) worth(share float64) float64 { return -float64(s.n) / 2 * math.Log(1-share+1e-12) }

// correction is a monomial with the best coefficient for it.
type correction struct {
	term
	share, score float64
}

// monomials returns, best first, the monomials m that gain most if the predictions
// change by a multiple of sensitivity·m. It is a beam search that multiplies or
// divides by one variable or function at a time.
func (s *scanner) monomials(sensitivity []float64, steps []step) []correction {
	const width, depth, kept = 6, 9, 12
	type state struct {
		from         *state
		step         int
		key          uint64 // the sum of the steps' keys, so that their order does not matter
		c            float64
		share, score float64
		monomial     term
		values       []float64
	}
	s.Used = 0
	byScore := func(a, b *state) int { return cmp.Compare(b.score, a.score) }
	root := &state{monomial: term{c: 1}, values: sensitivity}
	root.c, root.share = s.gain(sensitivity)
	root.score = s.worth(root.share)
	beam, all, seen := []*state{root}, []*state{root}, map[uint64]bool{0: true}
	v, top := s.Take(s.n), 0.0
	for level := 1; level <= depth && s.ctx.Err() == nil; level++ {
		var next []*state
		for _, from := range beam {
			for i, st := range steps {
				key := from.key + st.hash*uint64(int64(st.power))
				if seen[key] {
					continue
				}
				seen[key] = true
				kernel.Mul(v, from.values, st.values)
				c, share := s.gain(v)
				score := s.worth(share) - factorPrice*float64(level)
				if from.monomial.exponent(st.atom) == 0 && st.unit != nil {
					score -= 2 * factorPrice
				}
				next = append(next, &state{from: from, step: i, key: key, c: c, share: share, score: score})
			}
		}
		slices.SortStableFunc(next, byScore)
		if level == 1 {
			// A product can matter where neither of its factors does.
			beam = next[:min(len(next), 40, 2+2000/len(steps))]
		} else {
			beam = next[:min(len(next), width)]
		}
		for _, b := range beam {
			st := steps[b.step]
			b.monomial, b.values = b.from.monomial.times(st.to(st.power)), s.Take(s.n)
			kernel.Mul(b.values, b.from.values, st.values)
		}
		all = append(all, beam...)
		if len(beam) == 0 || level > 2 && beam[0].score < 0.9*top {
			break
		}
		top = max(top, beam[0].score)
	}
	slices.SortStableFunc(all, byScore)
	var corrections []correction
	for _, b := range all[:min(len(all), kept)] {
		if b.share > 0 {
			corrections = append(corrections, correction{term{b.c, b.monomial.factors}, b.share, b.score})
		}
	}
	return corrections
}

// values returns a new vector with the values of t, whose functions are on the tape.
func (s *scanner) values(t term) []float64 {
	out := s.vector()
	kernel.Fill(out, t.c)
	for _, f := range t.factors {
		var base []float64
		if f.unit == nil {
			base = s.rows.x[f.column]
		} else {
			base = s.tape.atomNode(f.atom).value
		}
		raise(s.tape.scratch, base, f.power)
		kernel.Mul(out, out, s.tape.scratch)
	}
	return out
}

// addPairs lets monomials have as factors the few sums and differences of two
// variables that the residual seems to depend on.
func (s *scanner) addPairs(sensitivities [][]float64) {
	const kept = 3
	if len(s.vars) > mostExponents {
		return
	}
	type pair struct {
		e     expr
		share float64
	}
	var pairs []pair
	u, v := s.vector(), s.vector()
	for j, b := range s.vars {
		for i, a := range s.vars[:j] {
			for _, c := range []float64{-1, 1} {
				copy(u, s.rows.x[i])
				kernel.AddScaled(u, c, s.rows.x[j])
				kernel.Mul(u, u, u)
				p := pair{e: expr{a.to(1), {c, b.to(1).factors}}}
				for _, sensitivity := range sensitivities {
					kernel.Mul(v, u, sensitivity)
					_, share := s.gain(v)
					p.share = max(p.share, share)
				}
				pairs = append(pairs, p)
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.share, a.share) })
	for _, p := range pairs[:min(kept, len(pairs))] {
		bracket := function(Identity, p.e)
		if slices.ContainsFunc(s.steps, func(st step) bool { return st.hash == bracket.hash }) {
			continue
		}
		s.addSteps(bracket, s.tape.atomNode(bracket).value)
	}
}
