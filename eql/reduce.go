package eql

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/facetwork/facetwork/internal/kernel"
)

// gradients returns the values of e on the screening rows, and its derivative by
// each variable.
func (r *refiner) gradients(e expr) ([]float64, [][]float64) {
	values := slices.Clone(r.tape.evaluate(e, r.some))
	out := make([][]float64, len(r.vars))
	for j := range out {
		moved, step := r.some.withOwnColumn(j), 1e-7*rms(r.some.x[j])
		shift(moved.x[j], step)
		out[j] = floats.SubTo(make([]float64, len(values)), r.tape.evaluate(e, moved), values)
		kernel.Scale(out[j], 1/step, out[j])
	}
	return values, out
}

// mismatch returns the sign s for which a is nearest to s·b, and their squared
// distance as a share of their squared lengths.
func mismatch(a, b []float64) (s, share float64) {
	product, lengths := kernel.Dot(a, b), kernel.Dot(a, a)+kernel.Dot(b, b)
	return math.Copysign(1, product), 1 - 2*math.Abs(product)/lengths
}

// symmetries returns a change to fewer variables, of which the approximation e
// seems to be a function. A variable separates as a factor x^p if the derivative by
// its logarithm is p times e. Two enter only as x ± y if the derivatives by them
// agree up to sign, and only as a product or ratio if those by their logarithms do.
func (r *refiner) symmetries(e expr) (change, bool) {
	const tolerance = 0.01
	if len(r.vars) > mostExponents {
		return change{}, false
	}
	type link struct {
		i, j        int
		product     bool
		sign, share float64
	}
	var links []link
	values, slopes := r.gradients(e)
	logSlopes, c := make([][]float64, len(r.vars)), change{scale: term{c: 1}}
	// Each variable that is left joins at most one earlier one, which heads a sum or a product.
	groups, products := make([]expr, len(r.vars)), make([]bool, len(r.vars))
	for j, v := range r.vars {
		logSlopes[j] = slices.Clone(slopes[j])
		kernel.Mul(logSlopes[j], slopes[j], r.some.x[j])
		p := math.Round(2*kernel.Dot(logSlopes[j], values)/kernel.Dot(values, values)) / 2
		rest := slices.Clone(logSlopes[j])
		kernel.AddScaled(rest, -p, values)
		if p != 0 && v.positive && r.allowsPower(p) && rms(rest) < 0.03*rms(values) {
			c.scale = c.scale.times(v.to(p))
			continue
		}
		if rms(slopes[j]) == 0 {
			continue
		}
		groups[j] = v.expr()
		for i := range j {
			if s, share := mismatch(slopes[i], slopes[j]); share < tolerance {
				links = append(links, link{i, j, false, s, share})
			}
			s, share := mismatch(logSlopes[i], logSlopes[j])
			if share < tolerance && (s > 0 || v.positive && r.allows(Div)) {
				links = append(links, link{i, j, true, s, share})
			}
		}
	}
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(a.share, b.share) })
	single := func(j int) bool { return groups[j].hash() == r.vars[j].expr().hash() }
	for _, l := range links {
		if groups[l.i] == nil || !single(l.j) || !single(l.i) && products[l.i] != l.product {
			continue
		}
		if l.product {
			groups[l.i] = mul(groups[l.i], expr{r.vars[l.j].to(l.sign)})
		} else {
			groups[l.i] = sum(groups[l.i], groups[l.j].times(l.sign))
		}
		groups[l.j], products[l.i] = nil, l.product
	}
	c.inputs = slices.DeleteFunc(groups, func(g expr) bool { return g == nil })
	return c, len(c.inputs) > 0 && len(c.inputs) < len(r.vars)
}

// change is a change of variables: the target is scale times a function of inputs.
type change struct {
	inputs []expr
	scale  term
}

// data returns the rows in the new variables, weighted so that errors count as before.
func (c change) data(t *tape, on *rows) *Data {
	d := &Data{X: make([][]float64, len(on.y))}
	for j, e := range c.inputs {
		d.Names = append(d.Names, "u"+strconv.Itoa(j))
		for i, v := range t.evaluate(e, on) {
			d.X[i] = append(d.X[i], v)
		}
	}
	scales := t.evaluate(expr{c.scale}, on)
	typical := rms(scales)
	for i, scale := range scales {
		weight := on.w[i] * scale / typical
		d.Y, d.Weights = append(d.Y, on.y[i]/scale), append(d.Weights, weight*weight)
	}
	return d
}

// back returns a formula of the search s, on the changed data, in the old variables.
func (c change) back(s *search, e expr) expr {
	return mul(expr{c.scale}, substitute(e, func(a *atom) (expr, bool) {
		if a.unit != nil {
			return nil, false
		}
		return sum(c.inputs[a.column], constant(-s.plain.inputs[a.column].Origin)), true
	}))
}

// searchIn makes a short search in other variables, and keeps what it finds.
func (r *refiner) searchIn(c change, units []*Unit) {
	inner, err := newSearch(c.data(&r.tape, r.few), &SearchOptions{
		Units: units, MaxSize: r.maxSize, Validation: c.data(&r.tape, r.held), Workers: 1, Seed: r.rng.Uint64()})
	if err != nil {
		return // The rows are too few, or the new variables too large.
	}
	inner.heldShare = r.heldShare
	inner.begin(r.ctx, nil)
	inner.open(r.ctx)
	if !inner.done() {
		inner.do(r.ctx, append(inner.reduction(r.ctx), inner.growth(12), inner.growth(18), inner.growth(25))...)
	}
	for _, e := range inner.shortlist() {
		d := r.fit(c.back(inner, e.e), unnamed)
		r.keep(d)
		if e.cost < inner.leader.cost+realPrice && inner.status != Approximate {
			r.keep(r.prune(d, 1, unnamed))
			r.shorten(r.simplify(d))
		}
	}
	r.tape.work += inner.work
}
