package front

import (
	"context"
	"math/rand/v2"
	"sync"

	"github.com/facetwork/facetwork/internal/lp"
	"github.com/facetwork/facetwork/triangulate/internal/listindex"
)

// Beam estimates a count by keeping a random subset of each layer, reweighted so
// that every front keeps its expected weight. Every triangulation then has an
// expected weight of 1, so the total is unbiased, and so is the total times any
// mean over triangulations drawn by their weights.
//
// A Beam reuses its memory from pass to pass and is not for concurrent use.
type Beam struct {
	*stepper
	// trace says whether arrivals are recorded, which drawing needs.
	trace     bool
	layers    []beamLayer
	arrivals  []arrival
	simplices []int32
	end       int32 // the last arrival at a complete triangulation

	walls  *walls
	system *lp.System
	path   move
}

type beamLayer struct {
	fronts  listindex.Index
	weights []float64
	last    []int32 // arrival at each front
}

// arrival is a move, in a list of those that lead to one front.
type arrival struct {
	// sum is the weight that it and the earlier ones of its list bring.
	sum float64
	// earlier goes on in this list and source ends that of the front before,
	// or they are -1.
	earlier, source int32
	first, end      int32 // its simplices
}

// Pass is the outcome of one pass of a [Beam].
type Pass struct {
	Total float64
	// Thinned is false if nothing was left out. Total is then the count, up to
	// rounding.
	Thinned bool
	// Work is the number of fronts expanded, or more if the table makes each
	// one slow.
	Work int64
}

// NewBeam returns an estimator for the table, which can also draw if asked.
func (t *Table) NewBeam(draws bool) *Beam {
	b := beams.Get().(*Beam)
	b.stepper, b.trace = t.newStepper(), draws
	return b
}

var beams = sync.Pool{New: func() any { return new(Beam) }}

// Release hands the beam's memory to a later one. It must not be used again.
func (b *Beam) Release() {
	b.stepper, b.walls, b.system = nil, nil, nil
	beams.Put(b)
}

// Run makes a pass that keeps width fronts a layer. If width is 0 it keeps all,
// and gives up with ErrBudget when the work passes budget.
func (b *Beam) Run(ctx context.Context, width int, budget int64, random *rand.Rand) (Pass, error) {
	for i := range b.layers {
		l := &b.layers[i]
		l.fronts.Reset()
		l.weights, l.last = l.weights[:0], l.last[:0]
	}
	b.arrivals, b.simplices, b.end = b.arrivals[:0], b.simplices[:0], -1
	var p Pass
	b.expand(&p, 0, nil, 1, -1)
	for layer := 1; layer < len(b.layers); layer++ {
		l := b.layers[layer]
		if width > 0 && len(l.weights) > width {
			p.Thinned = true
			Thin(l.weights, width, random)
		}
		for i, weight := range l.weights {
			if i%tickFronts == 0 && ctx.Err() != nil {
				return Pass{}, context.Cause(ctx)
			}
			if weight == 0 {
				continue
			}
			if p.Work += int64(1 + b.words/32); width == 0 && p.Work > budget || len(b.simplices) > 1<<30 {
				return p, ErrBudget
			}
			b.expand(&p, layer, l.fronts.List(i), weight, l.last[i])
		}
		if width > 1<<12 { // too much to keep for the next pass
			b.layers[layer] = beamLayer{}
		}
	}
	return p, nil
}

func (b *Beam) expand(p *Pass, layer int, front []uint16, weight float64, source int32) {
	for b.from(front); b.next(); {
		sum, last := &p.Total, &b.end
		if len(b.front) > 0 {
			for len(b.layers) <= layer+b.move.weight {
				b.layers = append(b.layers, beamLayer{})
			}
			to := &b.layers[layer+b.move.weight]
			i, isNew := to.fronts.Add(b.front)
			if isNew {
				to.weights, to.last = append(to.weights, 0), append(to.last, -1)
			}
			sum, last = &to.weights[i], &to.last[i]
		}
		if *sum += weight; b.trace {
			first := int32(len(b.simplices))
			b.simplices = append(b.simplices, b.move.simplices...)
			b.arrivals = append(b.arrivals, arrival{sum: *sum, earlier: *last, source: source, first: first, end: int32(len(b.simplices))})
			*last = int32(len(b.arrivals) - 1)
		}
	}
}

// CountRegular draws triangulations from the last pass by their weights, and
// returns how many of them are regular, each decided exactly.
func (b *Beam) CountRegular(ctx context.Context, draws int, random *rand.Rand) (int, error) {
	if b.walls == nil {
		b.walls, b.system = b.newWalls(), lp.New(len(b.vectors))
	}
	hits := 0
	for i := 0; i < draws && b.end >= 0; i++ {
		b.path.simplices = b.path.simplices[:0]
		for at := b.end; at >= 0; {
			a := b.arrivals[at]
			for u := random.Float64() * a.sum; a.earlier >= 0 && u < b.arrivals[a.earlier].sum; {
				a = b.arrivals[a.earlier]
			}
			b.path.simplices, at = append(b.path.simplices, b.simplices[a.first:a.end]...), a.source
		}
		b.system.Reset()
		b.walls.advance(nil, b.system, nil, nil, &b.path)
		regular, err := b.system.Feasible(ctx)
		if err == nil {
			err = context.Cause(ctx)
		}
		if err != nil {
			return 0, err
		}
		if regular {
			hits++
		}
	}
	return hits, nil
}
