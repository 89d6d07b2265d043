package reflexive

import (
	"context"

	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/lattice"
)

// move is one way from a polytope to others.
type move struct {
	make func(*mover)
	// delay puts the move off as if its polytope had that many more vertices.
	delay int
	// The move is too slow to be made from polytopes with more than reach vertices.
	reach int
	// shrinks marks a move to smaller polytopes, which have no greater h11.
	shrinks bool
}

const numMoves = 8

// moves starts with grow, which finds nearly everything. Checkpoints name moves
// by their place here.
var moves = [numMoves]move{
	{make: (*mover).grow, reach: maxVertices},
	{make: (*mover).dropVertex, delay: 1, reach: maxVertices, shrinks: true},
	{make: func(m *mover) { m.coarsen(lattice.N); m.coarsen(lattice.M) }, delay: 4, reach: 12},
	{make: func(m *mover) { m.enclose(lattice.N, 5) }, delay: 6, reach: 12},
	{make: (*mover).growFar, delay: 6, reach: 12},
	{make: func(m *mover) { m.enclose(lattice.M, 3) }, delay: 6, reach: 12, shrinks: true},
	{make: func(m *mover) { m.enclose(lattice.N, 13) }, delay: 9, reach: 8},
	{make: func(m *mover) { m.enclose(lattice.M, 7) }, delay: 9, reach: 8, shrinks: true},
}

func (m *mover) grow() {
	if m.cuts.findNear(&m.parent) {
		m.addNear()
		m.cuts.findFar(5)
		m.addFar()
	}
}

func (m *mover) growFar() {
	if m.cuts.findNear(&m.parent) {
		m.cuts.findFar(9)
		m.addFar()
	}
}

const (
	batchSize = 8192
	chunkSize = 16
)

// walk is a search in progress.
type walk struct {
	*store
	movers []*mover
	chunks [batchSize / chunkSize][]find
}

// newWalk goes on from s, to which it adds the simplex.
func newWalk(s *store, workers int) *walk {
	w := &walk{store: s, movers: make([]*mover, min(parallel.Workers(workers), batchSize/chunkSize))}
	for i := range w.movers {
		w.movers[i] = newMover(s)
	}
	m := w.movers[0]
	m.built.vertices = simplex(s.dim)
	m.offerBuilt(lattice.N)
	for i := range m.finds {
		s.add(&m.finds[i])
	}
	return w
}

// next returns the most promising move that some bucket has yet to make, or a nil
// bucket, when top is the highest h11 that lacks polytopes. Below top, growing
// comes first. The rest goes by vertices, since a polytope that is hard to reach
// has few, and by h11, since low ones are few.
func (w *walk) next(top int) (best *bucket, move int) {
	rank := 0
	bottom := 1 // no lower h11 lacks polytopes
	for w.dim == 4 && bottom < min(top, MaxCheckedH11) && w.counts[bottom] >= publishedByH11[bottom] {
		bottom++
	}
	for h11 := range w.buckets {
		for n := range w.buckets[h11] {
			b := &w.buckets[h11][n]
			if h11 > top+overshoot(n) {
				continue
			}
			for k, done := range b.done {
				if done == len(b.keys) || n > moves[k].reach || moves[k].shrinks && h11 < bottom {
					continue
				}
				r := moves[k].delay + n + max(h11-top, -6)/2 + 3
				if k == 0 {
					r += h11 - top
					if h11 < top {
						r = 0
					}
				}
				if best == nil || r < rank {
					best, move, rank = b, k, r
				}
			}
		}
	}
	return best, move
}

// step makes a move from a batch of a bucket's polytopes. The workers only read
// the store, and their finds join it in the order of the batch, so the walk is
// the same for any number of them. A step that is cut short changes nothing.
func (w *walk) step(ctx context.Context, b *bucket, move int) error {
	from := b.done[move]
	to := min(from+batchSize, len(b.keys))
	chunks := w.chunks[:(to-from+chunkSize-1)/chunkSize]
	err := parallel.For(ctx, len(w.movers), len(chunks), func(worker, c int) error {
		m := w.movers[worker]
		m.finds = chunks[c][:0]
		for i := from + c*chunkSize; i < min(from+(c+1)*chunkSize, to); i++ {
			m.parent.vertices = b.appendVertices(m.parent.vertices[:0], i)
			moves[move].make(m)
		}
		chunks[c] = m.finds
		return nil
	})
	if err != nil {
		return err
	}
	for _, finds := range chunks {
		for i := range finds {
			w.add(&finds[i])
		}
	}
	b.done[move] = to
	return nil
}
