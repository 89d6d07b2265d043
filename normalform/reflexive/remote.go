package reflexive

import (
	"context"
	"errors"

	"github.com/facetwork/facetwork/internal/parallel"
)

const taskParents = 128

// A Remote gets a task to [Work] on another machine, and passes the result to accept,
// which refuses a malformed one. If it returns [errors.ErrUnsupported], the task is done
// here. Package hopper/swarm makes one.
type Remote = func(ctx context.Context, task Task, accept func([]Find) error) error

// A Task is one move from some polytopes that have the same number of vertices.
type Task struct {
	Dim, MaxH11, Move, Vertices int
	// Coordinates has four signed bytes for each vertex.
	Coordinates []byte
}

// A Find is a polytope that a move reaches.
type Find struct {
	// Key tells it from other polytopes.
	Key         uint64
	H11         int
	Coordinates []byte
}

// Work does a task on one goroutine. It does not know which polytopes the caller has,
// so it returns all that the move reaches, once each.
func Work(ctx context.Context, t Task) (finds []Find, _ error) {
	if t.Dim < 2 || t.Dim > 4 || t.MaxH11 < 1 || t.MaxH11 > lowDimensionH11 || t.Move < 0 || t.Move >= numMoves ||
		t.Vertices <= t.Dim || t.Vertices > moves[t.Move].reach || len(t.Coordinates)%(4*t.Vertices) != 0 {
		return nil, errors.New("the task is malformed")
	}
	s := newStore(t.Dim, t.MaxH11)
	m, parents := newMover(s), bucket{numVertices: t.Vertices, coordinates: t.Coordinates}
	for i := 0; i < len(t.Coordinates)/(4*t.Vertices) && ctx.Err() == nil; i++ {
		m.finds = m.finds[:0]
		m.parent.vertices = parents.appendVertices(m.parent.vertices[:0], i)
		moves[t.Move].make(m)
		for _, f := range m.finds {
			if s.keys.add(f.key) {
				finds = append(finds, Find{Key: f.key, H11: f.h11, Coordinates: f.coordinates[:4*f.numVertices]})
			}
		}
	}
	return finds, context.Cause(ctx)
}

// stepElsewhere is step with the moves made by remote. It gives the same walk.
func (w *walk) stepElsewhere(ctx context.Context, b *bucket, move int, opts Options) error {
	from := b.done[move]
	to := min(from+batchSize, len(b.keys))
	results := make([][]Find, (to-from+taskParents-1)/taskParents)
	err := parallel.For(ctx, opts.Workers, len(results), func(_, c int) (err error) {
		size, first := 4*b.numVertices, from+c*taskParents
		t := Task{w.dim, w.maxH11, move, b.numVertices, b.coordinates[first*size : min(first+taskParents, to)*size]}
		err = opts.Remote(ctx, t, func(finds []Find) error {
			results[c] = finds
			return w.check(finds)
		})
		if errors.Is(err, errors.ErrUnsupported) {
			results[c], err = Work(ctx, t)
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, finds := range results {
		for _, r := range finds {
			f := find{key: r.Key, h11: r.H11, numVertices: len(r.Coordinates) / 4}
			copy(f.coordinates[:], r.Coordinates)
			w.add(&f)
		}
	}
	b.done[move] = to
	return nil
}

// check refuses what would not fit the store. Writing the list checks each polytope in full.
func (s *store) check(finds []Find) error {
	for _, f := range finds {
		n := len(f.Coordinates) / 4
		if f.Key == 0 || len(f.Coordinates)%4 != 0 || n <= s.dim || n > maxVertices || f.H11 < 1 || !s.wants(f.H11, n) {
			return errors.New("a polytope is malformed")
		}
	}
	return nil
}
