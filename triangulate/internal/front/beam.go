package front

import (
	"context"
	"math/rand/v2"
	"sync"

	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/internal/lp"
	"github.com/facetwork/facetwork/triangulate/internal/listindex"
)

// Beam estimates a count by following a random subset of each layer's moves, reweighted
// so that each keeps its expected weight. Every triangulation then has an
// expected weight of 1, so the total is unbiased, and so is the total times any
// mean over triangulations drawn by their weights.
//
// A Beam reuses its memory from pass to pass and is not for concurrent use.
type Beam struct {
	*stepper
	// trace says whether arrivals are recorded, which drawing needs.
	trace     bool
	layers    []*beamLayer
	arrivals  []arrival
	simplices []int32
	end       int32 // the last arrival at a complete triangulation

	// spare has the memory of the layers that have been read.
	spare []*beamLayer
	// options are the ways to go on from the layer in hand, with their weights.
	options          []option
	weights, promise []float64

	rows   *conditions
	system *lp.System
	path   []int32
}

type beamLayer struct {
	fronts  listindex.Index
	weights []float64
	last    []int32 // arrival at each front
	// blocked has for each front the simplices that cross it or lie behind it.
	blocked bitset.Set
}

func (l *beamLayer) blockedBy(front int32, words int) bitset.Set {
	return l.blocked[int(front)*words:][:words]
}

// option is a free simplex on the first side of a front.
type option struct{ front, simplex int32 }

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

// FrontBytes is about what a front costs a beam, with its moves.
func (t *Table) FrontBytes() int64 { return int64(256 + 8*t.words) }

var beams = sync.Pool{New: func() any { return new(Beam) }}

// Release hands the beam's memory to a later one. It must not be used again.
func (b *Beam) Release() {
	b.stepper, b.rows, b.system = nil, nil, nil
	beams.Put(b)
}

// Run makes a pass that follows width options a layer. With no random numbers it follows
// all, and gives up with ErrBudget at more than width fronts in all layers together.
func (b *Beam) Run(ctx context.Context, width int, random *rand.Rand) (Pass, error) {
	defer b.clearLayers()
	b.arrivals, b.simplices, b.end = b.arrivals[:0], b.simplices[:0], -1
	var p Pass
	b.hasty = false
	for b.from(nil); b.next(); {
		b.arrive(&p, 0, 1, -1)
	}
	for layer := 1; layer < len(b.layers); layer++ {
		l := b.layers[layer]
		if l == nil {
			continue
		}
		if random == nil && p.Work+int64(len(l.weights)) > int64(width) || len(b.simplices) > 1<<30 {
			return p, ErrBudget
		}
		p.Work += int64(len(l.weights))
		b.listOptions(l)
		b.hasty = random != nil && len(b.options) > width
		if b.hasty {
			p.Thinned = true
			b.thin(l, width, random)
		}
		for i, o := range b.options {
			if i%tickFronts == 0 && ctx.Err() != nil {
				return Pass{}, context.Cause(ctx)
			}
			if b.weights[i] > 0 {
				b.resume(l.fronts.List(int(o.front)), l.blockedBy(o.front, b.words))
				if b.follow(o.simplex) {
					b.arrive(&p, layer, b.weights[i], l.last[o.front])
				}
			}
		}
		b.recycle(l)
		b.layers[layer] = nil
	}
	p.Work *= int64(1 + b.words/32)
	return p, nil
}

// maxSpareWords is the most memory, in words of blocked sets, that a spare layer keeps. Most
// layers in use are nearly empty, and without a limit each would come to hold as much as the fullest.
const maxSpareWords = 1 << 16

func (b *Beam) recycle(l *beamLayer) {
	if cap(l.blocked) <= maxSpareWords {
		b.spare = append(b.spare, l)
	}
}

func (b *Beam) clearLayers() {
	for _, l := range b.layers {
		if l != nil {
			b.recycle(l)
		}
	}
	b.layers = b.layers[:0]
}

func (b *Beam) layer(volume int) *beamLayer {
	for len(b.layers) <= volume {
		b.layers = append(b.layers, nil)
	}
	if b.layers[volume] == nil {
		l := new(beamLayer)
		if last := len(b.spare) - 1; last >= 0 {
			l, b.spare = b.spare[last], b.spare[:last]
		}
		l.fronts.Reset()
		l.weights, l.last, l.blocked = l.weights[:0], l.last[:0], l.blocked[:0]
		b.layers[volume] = l
	}
	return b.layers[volume]
}

func (b *Beam) listOptions(l *beamLayer) {
	b.options, b.weights = b.options[:0], b.weights[:0]
	for i, weight := range l.weights {
		blocked := l.blockedBy(int32(i), b.words)
		for _, s := range b.sides[l.fronts.List(i)[0]].candidates {
			if !blocked.Has(int(s)) {
				b.options, b.weights = append(b.options, option{int32(i), s}), append(b.weights, weight)
			}
		}
	}
}

// arrive records the move that the stepper has just made.
func (b *Beam) arrive(p *Pass, layer int, weight float64, source int32) {
	sum, last := &p.Total, &b.end
	if len(b.front) > 0 {
		to := b.layer(layer + b.move.weight)
		i, isNew := to.fronts.Add(b.front)
		if isNew {
			to.weights, to.last = append(to.weights, 0), append(to.last, -1)
			to.blocked = append(to.blocked, b.blocked...)
		}
		sum, last = &to.weights[i], &to.last[i]
	}
	*sum += weight
	if b.trace {
		a := arrival{sum: *sum, earlier: *last, source: source, first: int32(len(b.simplices))}
		b.simplices = append(b.simplices, b.move.simplices...)
		a.end, *last = int32(len(b.simplices)), int32(len(b.arrivals))
		b.arrivals = append(b.arrivals, a)
	}
}

// CountRegular draws triangulations from the last pass by their weights, and
// returns how many of them are regular, each decided exactly.
func (b *Beam) CountRegular(ctx context.Context, draws int, random *rand.Rand) (int, error) {
	if b.rows == nil {
		b.rows, b.system = b.newConditions(), lp.New(len(b.vectors))
	}
	hits := 0
	for i := 0; i < draws && b.end >= 0; i++ {
		b.path = b.path[:0]
		for at := b.end; at >= 0; {
			a := b.arrivals[at]
			for u := random.Float64() * a.sum; a.earlier >= 0 && u < b.arrivals[a.earlier].sum; {
				a = b.arrivals[a.earlier]
			}
			b.path, at = append(b.path, b.simplices[a.first:a.end]...), a.source
		}
		b.rows.needed = b.rows.needed[:0]
		b.rows.add(b.path, 0)
		b.system.Reset()
		for _, left := range b.rows.peeled() {
			b.system.Add(b.rows.row(left.circuit))
		}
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
