package eql

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/facetwork/facetwork/internal/kernel"
)

// peak is a frequency at which the residual oscillates along some angle.
type peak struct {
	place     *place
	angle     expr
	values    []float64
	frequency float64
	share     float64
}

// angles returns what a sinusoid might run along, besides single variables: sums,
// differences, products and ratios of two or three variables, and the arguments
// of the parent's functions. If there are many it returns a random choice.
func (s *scanner) angles() []expr {
	const most = 100
	vars := s.vars
	if len(vars) > mostExponents {
		vars = nil
	}
	powers := func(v *atom) []float64 {
		if s.allows(Div) && sign(s.rows.x[v.column]) != 0 {
			return []float64{1, -1}
		}
		return []float64{1}
	}
	var out, triples []expr
	for _, c := range s.tape.atoms {
		if c.atom.unit != Identity {
			out = append(out, c.atom.args[0])
		}
	}
	for k, c := range vars {
		out = append(out, expr{c.to(2)})
		for j, b := range vars[:k] {
			out = append(out, sum(b.expr(), c.expr()), sum(b.expr(), c.expr().times(-1)))
			for _, p := range powers(b) {
				for _, q := range powers(c) {
					pair := b.to(p).times(c.to(q))
					if p+q >= 0 {
						out = append(out, expr{pair})
					}
					for _, a := range vars[:j] {
						for _, o := range powers(a) {
							if o+p+q > -3 {
								triples = append(triples, expr{pair.times(a.to(o))})
							}
						}
					}
				}
			}
		}
	}
	for _, list := range [][]expr{out, triples} {
		s.rng.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	}
	out = append(out[:min(len(out), most*3/4)], triples...)
	return out[:min(len(out), most)]
}

// periodogram returns the highest peak for each place, among frequencies up to top.
// Each place's row of signals holds the residual times its sensitivity, scaled so
// that a squared Fourier coefficient is a share of the squared error.
func (s *scanner) periodogram(angle expr, values []float64, top float64, places []*place, signals []float64) []peak {
	spacing := 0.5 / stat.StdDev(values, nil)
	peaks := make([]peak, len(places))
	if !finite(spacing) {
		return nil
	}
	sin, cos := s.tape.scratch, s.tape.other
	re, im := make([]float64, len(places)), make([]float64, len(places))
	for k := 2.0; k*spacing <= top; k++ {
		s.tape.work += int64(s.n * (1 + len(places)/6))
		kernel.Scale(cos, k*spacing, values)
		kernel.SinCos(sin, cos, cos)
		kernel.Dots(re, cos, signals)
		kernel.Dots(im, sin, signals)
		for i, p := range places {
			if share := re[i]*re[i] + im[i]*im[i]; share > peaks[i].share {
				peaks[i] = peak{p, angle, values, k * spacing, share}
			}
		}
	}
	return peaks
}

// sinusoids returns the parent with a sine added or multiplied in, at the frequencies
// where the residual has most power. Gradient descent finds one only from nearby.
func (s *scanner) sinusoids(places []*place) []expr {
	const kept, searched, turns = 4, 4, 16
	if !s.allows(Sin) {
		return nil
	}
	signals := s.tape.Take(len(places) * s.n)
	for i, p := range places {
		signal := signals[i*s.n:][:s.n]
		kernel.Mul(signal, s.residual(), p.sensitivity)
		kernel.Scale(signal, math.Sqrt(2/s.left/kernel.Dot(p.sensitivity, p.sensitivity)), signal)
	}
	var peaks []peak
	for i, j := range s.rng.Perm(len(s.vars)) {
		x := s.rows.x[j]
		top := 2 * turns / stat.StdDev(x, nil)
		if i < searched {
			top = 2 * math.Pi * min(s.periods[j], float64(s.n)) / (floats.Max(x) - floats.Min(x))
		}
		peaks = append(peaks, s.periodogram(s.vars[j].expr(), x, top, places, signals)...)
	}
	for _, angle := range s.angles() {
		values := s.values(angle[0])
		for _, t := range angle[1:] {
			kernel.Add(values, s.values(t))
		}
		peaks = append(peaks, s.periodogram(angle, values, turns/stat.StdDev(values, nil), places, signals)...)
	}
	slices.SortStableFunc(peaks, func(a, b peak) int { return cmp.Compare(b.share, a.share) })
	var out []expr
	for _, p := range peaks[:min(kept, len(peaks))] {
		// The highest of some thousands of peaks is worth about 10 nats by chance.
		if s.worth(min(p.share, 1)) > min(10, float64(s.n)/6) {
			out = append(out, s.withSinusoid(p)...)
		}
	}
	return out
}

// withSinusoid returns the parent with the sinusoid of a peak, in amplitude and phase.
func (s *scanner) withSinusoid(p peak) []expr {
	columns := s.tape.Take(2 * s.n)
	sin, cos := columns[:s.n], columns[s.n:]
	kernel.Scale(cos, p.frequency, p.values)
	kernel.SinCos(sin, cos, cos)
	for _, v := range [][]float64{sin, cos} {
		kernel.Mul(v, v, p.place.sensitivity)
		s.orthogonalise(v)
	}
	w := leastSquares(columns, s.residual())
	angle := sum(p.angle.times(p.frequency), constant(math.Atan2(w[1], w[0])))
	g := apply(Sin, angle).times(math.Hypot(w[0], w[1]))
	if p.place.index == newTerm {
		return []expr{s.plus(p.place, g)}
	}
	return []expr{s.plus(p.place, g), s.times(p.place, g), s.times(p.place, sum(constant(1), g)),
		s.times(p.place, power(sum(constant(1), g.times(-1)), -1))}
}
