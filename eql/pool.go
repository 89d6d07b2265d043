package eql

import (
	"cmp"
	"math"
	"slices"
)

// entry is a formula that a search has kept, measured on training and validation rows.
type entry struct {
	draft
	size              int
	idealLength, cost float64
	shape             uint64
}

// judge measures e. It reports false if e is not allowed, is undefined on a row,
// or has a pole between two rows.
func (r *refiner) judge(e expr, train, held *rows) (entry, bool) {
	if !r.admits(e) {
		return entry{}, false
	}
	r.tape.load(e, train, frozen)
	trained, signs := r.tape.mse, r.tape.signs()
	r.tape.load(e, held, frozen)
	mse := (1-r.heldShare)*trained + r.heldShare*r.tape.mse
	pole := slices.Contains(signs, 0) || !slices.Equal(signs, r.tape.signs())
	if !finite(mse) || pole && mse > r.floor {
		return entry{}, false
	}
	out := entry{draft{e, mse, e.length()}, e.size(), e.idealLength(), 0, e.shape()}
	if 2*e.constants() > len(train.y) {
		// So many constants can pass through the rows whatever the law.
		mse = max(mse, r.variance)
	}
	// Among many inputs, some fit by luck.
	choice := max(0, math.Log(float64(len(r.vars)))-factorPrice+0.5)
	out.cost = r.misfit(mse) + out.length + choice*float64(out.size-1)
	return out, true
}

// judgeFound judges the drafts found, and forgets them.
func (r *refiner) judgeFound() []entry {
	var out []entry
	for _, d := range r.found {
		if e, ok := r.judge(d.e, r.few, r.held); ok {
			out = append(out, e)
		}
	}
	r.found = nil
	return out
}

// pool holds the best formula of each shape, by cost.
type pool struct {
	entries []entry
	visits  map[uint64]int // how often each shape has been grown
}

// add keeps a formula whose powers are all simple beside one of the same shape
// whose powers are not. Of formulas that are equally large, the worst drop out.
func (p *pool) add(entries []entry) {
	const perLength = 8
	all := slices.Concat(p.entries, entries)
	slices.SortStableFunc(all, func(a, b entry) int { return cmp.Compare(a.cost, b.cost) })
	seen, crowd := map[uint64]bool{}, map[int]int{}
	p.entries = slices.DeleteFunc(all, func(e entry) bool {
		key, class := e.shape+uint64(min(e.e.reals(), 1)), int(e.idealLength/2)
		if seen[key] || crowd[class] >= perLength {
			return true
		}
		seen[key] = true
		crowd[class]++
		return false
	})
}

// leader returns the formula of least cost that is no larger than maxSize. The
// constant always is.
func (p *pool) leader(maxSize int) entry {
	return p.entries[slices.IndexFunc(p.entries, func(e entry) bool { return e.size <= maxSize })]
}

// visit returns the next formula to grow, and whether it has been grown before: the
// most accurate of those whose ideal length is within extra of the least, with those
// already grown set back a few places.
func (p *pool) visit(extra, floor float64, maxSize int) (entry, bool) {
	const setback, price = 5, 0.03 // places for a visit; ln(mean squared error) for a nat
	shortest := slices.MinFunc(p.entries, func(a, b entry) int { return cmp.Compare(a.idealLength, b.idealLength) })
	eligible := slices.DeleteFunc(slices.Clone(p.entries), func(e entry) bool {
		return e.idealLength > shortest.idealLength+extra || e.size > maxSize && e.e.reals() == 0
	})
	score := func(e entry) float64 { return math.Log(e.mse+floor) + price*e.idealLength }
	slices.SortStableFunc(eligible, func(a, b entry) int { return cmp.Compare(score(a), score(b)) })
	best, least := p.entries[0], math.MaxInt
	for place, e := range eligible {
		place += setback * p.visits[e.shape]
		if place < least {
			best, least = e, place
		}
	}
	p.visits[best.shape]++
	return best, p.visits[best.shape] > 1
}
