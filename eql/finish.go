package eql

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/facetwork/facetwork/internal/kernel"
)

// polish fits e to all rows, merges its constants that the data cannot tell apart,
// names those that it cannot tell from a name, and rounds the others.
func (r *refiner) polish(e expr) expr {
	if !finite(r.fitOn(e, r.all, freeCoefficients, 40, 1e-7)) {
		return e
	}
	e = tidy(r.tape.read())
	t := &r.tape
	t.load(e, r.all, unity)
	t.linearise()
	s := t.surgeon(t.weights())
	if s == nil {
		return e
	}
	// The variance of a constant is its slack times this.
	// Rounding errors do not average out, hence the floor.
	variance := max(t.mse/float64(max(1, len(r.all.y)-len(s.w))), r.floor/1e5)
	limit := t.mse + 9*variance*float64(len(s.w))
	for _, reach := range []float64{1, 0.1, 0.001} {
		if t.try(r.settle(s.clone(), variance*reach*reach)) <= limit {
			return t.read()
		}
	}
	return e
}

// settle gives each constant on the tape its final value. The others follow each
// decision, so that errors do not add up.
func (r *refiner) settle(s *surgeon, variance float64) []float64 {
	// leader[i] is the first of the constants that i is merged with.
	leader := make([]int, len(s.w))
	for i, p := range r.tape.free {
		leader[i] = i
		for j, q := range r.tape.free[:i] {
			if leader[j] != j || (p.power == nil) != (q.power == nil) {
				continue
			}
			ratio := math.Copysign(1, s.w[i]*s.w[j])
			gap, slack := s.gap(i, j, ratio)
			// Constants that are known only roughly are equal by chance too often.
			if deviation := math.Sqrt(slack * variance); math.Abs(gap) <= 3*deviation && deviation < 0.02*math.Abs(s.w[i]) {
				s.tie(i, j, ratio)
				leader[i] = j
				break
			}
		}
	}
	set := func(i int, value float64) {
		s.fix(i, value)
		for j := range leader {
			if j != i && leader[j] == i {
				s.w[j], s.set[j] = math.Copysign(value, s.w[j]), true
			}
		}
	}
	for {
		var best assignment
		for i := range s.w {
			if leader[i] == i && !s.set[i] {
				if o := r.bestName(s, i, variance); o.saving > best.saving {
					best = o
				}
			}
		}
		if best.saving == 0 {
			break
		}
		set(best.index, best.value)
	}
	for i := range s.w {
		if leader[i] == i && !s.set[i] {
			set(i, roundWithin(s.w[i], 2*math.Sqrt(variance*s.slack(i)), 3))
		}
	}
	return s.w
}

// bestName returns the name within three standard errors of constant i that saves
// most, if any is shorter than the digits that the data supports.
func (r *refiner) bestName(s *surgeon, i int, variance float64) (best assignment) {
	w := s.w[i]
	deviation := max(math.Sqrt(variance*s.slack(i)), 1e-15*math.Abs(w))
	maxPrice := maxNamePrice(w, deviation, r.nameMargin)
	for _, n := range namesNear(w, min(3*deviation, math.Abs(w)/3)) {
		z := (math.Abs(w) - n.value) / deviation
		saving := max(realPrice, maxPrice+1) - n.price - z*z/2
		fits := r.tape.free[i].power == nil || n.pi == 0 && n.root == 1 && n.below <= 5
		if fits && n.price < maxPrice && saving > best.saving {
			best = assignment{i, math.Copysign(n.value, w), saving}
		}
	}
	return best
}

// shortlist returns the formulas that may enter the table: the few of least cost,
// and each that is more accurate than all smaller ones.
func (s *search) shortlist() []entry {
	const cheapest = 5
	entries := slices.DeleteFunc(slices.Clone(s.pool.entries), func(e entry) bool { return e.size > s.MaxSize })
	list := slices.Clone(entries[:min(cheapest, len(entries))])
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Or(a.size-b.size, cmp.Compare(a.mse, b.mse)) })
	bestMSE := math.Inf(1)
	for _, e := range entries {
		if e.mse+s.floor < bestMSE && !slices.ContainsFunc(list, func(o entry) bool { return o.cost == e.cost }) {
			list = append(list, e)
		}
		bestMSE = min(bestMSE, 0.99*(e.mse+s.floor))
	}
	return list
}

// polished returns the best formulas, fitted to all rows and with their final constants.
func (s *search) polished(ctx context.Context) []entry {
	list := s.shortlist()
	inParallel(ctx, s.Workers, len(list), func(i int) {
		r := s.refiner(ctx, 0)
		defer s.release(r)
		rough := list[i].e
		list[i].size = 0
		for _, e := range []expr{r.polish(rough), rough} {
			if judged, ok := r.judge(e, s.all, s.allHeld); ok && judged.size <= s.MaxSize {
				list[i] = judged
				return
			}
		}
	})
	return slices.DeleteFunc(list, func(e entry) bool { return e.size == 0 })
}

// result chooses among the formulas and the constant, and gives each its verdict.
func (s *search) result(ctx context.Context, entries []entry) (*Result, error) {
	r := s.refiner(ctx, 0)
	constantEntry := func(e entry) bool { return e.e.isConstant() }
	if finite(s.noise.floor) {
		// Weights that suit a good formula would pull the constant far from the mean.
		entries = slices.DeleteFunc(entries, constantEntry)
	}
	if !slices.ContainsFunc(entries, constantEntry) {
		deviation := math.Sqrt(s.variance / float64(len(s.train.Y)))
		mean := roundWithin(stat.Mean(s.train.Y, s.train.Weights), 2*deviation, 3)
		judged, _ := r.judge(constant(mean), s.all, s.allHeld)
		entries = append(entries, judged)
	}
	for i := range entries {
		entries[i].cost -= s.overcharge(entries[i])
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.cost, b.cost) })
	var all []Candidate
	from := map[*Model]entry{}
	for _, e := range entries {
		m := compile(s.plain, e.e)
		f, err := m.Formula()
		if err != nil {
			return nil, err
		}
		all = append(all, Candidate{Model: m, Formula: f, Train: score(m, s.train), Validation: score(m, s.validation)})
		from[m] = e
	}
	result := &Result{Table: s.front(all, all[0])}
	for i := range result.Table {
		c := &result.Table[i]
		c.Verdict = r.verdict(from[c.Model], entries)
		if c.Model == all[0].Model {
			result.Best = *c
		}
	}
	return result, nil
}

// overcharge is what realPrice overcharges e in heavy noise, where a number is known to
// a digit less. Without it a real power loses to a bracket of simple numbers.
func (s *search) overcharge(e entry) float64 {
	signal := slices.Clone(s.few.y)
	kernel.Mul(signal, signal, s.few.w)
	digits := math.Log(rms(signal) * math.Sqrt(s.count/(e.mse+s.floor)))
	if e.mse > s.variance/2 || !(digits < realPrice) {
		return 0
	}
	return float64(e.e.constants()) * min(realPrice-digits, math.Ln10)
}

// verdict judges e. A rival that is far more accurate shows structure, whatever
// the tests on the residuals say.
func (r *refiner) verdict(e entry, rivals []entry) Verdict {
	// A formula with too many constants for its rows costs as if it explained nothing.
	explains := e.cost < r.misfit(r.variance)+e.length
	better := func(o entry) bool { return o.cost < e.cost && r.misfit(o.mse) < r.misfit(e.mse)-realPrice }
	switch {
	case explains && r.exact(e.e, r.all) && r.exact(e.e, r.allHeld), r.variance == 0 && e.mse <= r.floor:
		return Exact
	case slices.ContainsFunc(rivals, better):
		return Approximate
	case e.e.isConstant():
		return NothingFound
	case r.structured(e.e):
		return Approximate
	}
	return WithinNoise
}

// front returns, by size, the best candidate and the others that are more accurate
// than every smaller one.
func (s *search) front(all []Candidate, best Candidate) []Candidate {
	mse := func(c Candidate) float64 { return (c.Train.MSE+c.Validation.MSE)/2 + s.floor }
	all = slices.DeleteFunc(slices.Clone(all), func(c Candidate) bool {
		rivalsBest := c.Formula.size == best.Formula.size || c.Formula.size < best.Formula.size && mse(c) <= mse(best)
		return c.Model != best.Model && (rivalsBest || !finite(mse(c)))
	})
	slices.SortStableFunc(all, func(a, b Candidate) int {
		return cmp.Or(a.Formula.size-b.Formula.size, cmp.Compare(mse(a), mse(b)))
	})
	var out []Candidate
	for _, c := range all {
		if out == nil || c.Model == best.Model || mse(c) < 0.999*mse(out[len(out)-1]) {
			out = append(out, c)
		}
	}
	return out
}
