package twoface

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/facetwork/facetwork/internal/lp"
	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/internal/polygon"
)

// All lists the 2-face triangulations lazily, in a fixed order and in memory that
// does not grow. An error ends the sequence.
func All(ctx context.Context, c *triangulate.Configuration, opts *Options) iter.Seq2[*Triangulation, error] {
	return func(yield func(*Triangulation, error) bool) {
		if err := list(ctx, c, opts.orDefault(), yield); err != nil && !errors.Is(err, errStopped) {
			yield(nil, err)
		}
	}
}

var errStopped = errors.New("the caller has stopped")

func list(ctx context.Context, c *triangulate.Configuration, o Options, yield func(*Triangulation, error) bool) error {
	s, err := newSearch(ctx, c, o)
	if err != nil {
		return err
	}
	lifter, err := s.newLifter(ctx)
	if err != nil {
		return err
	}
	return s.run(ctx, func(system *lp.System) error {
		if !s.symmetries.isLeast(s.chosen) {
			return nil
		}
		proof, err := system.Solve(ctx)
		if err != nil || proof.X == nil {
			return err
		}
		if !yield(&Triangulation{lifter, slices.Clone(s.chosen), proof.X}, nil) {
			return errStopped
		}
		return nil
	})
}

// Tally is an exact count.
type Tally struct {
	// Triangulations is the number of 2-face triangulations.
	Triangulations int64
	// Classes is their number up to automorphisms if Options.Classes was set,
	// and otherwise 0.
	Classes int64
}

// Count counts the 2-face triangulations one by one. With an error it returns
// those found so far, which are lower bounds.
func Count(ctx context.Context, c *triangulate.Configuration, opts *Options) (Tally, error) {
	var tally Tally
	s, err := newSearch(ctx, c, opts.orDefault())
	if err != nil {
		return tally, err
	}
	err = s.run(ctx, func(system *lp.System) error {
		extends, err := system.Feasible(ctx)
		if err != nil || !extends {
			return err
		}
		tally.Triangulations++
		if s.Classes && s.symmetries.isLeast(s.chosen) {
			tally.Classes++
		}
		return nil
	})
	return tally, err
}

// search goes depth first through the faces, a triangle at a time, and drops a
// branch once its rows are proved contradictory.
type search struct {
	*skeleton
	Options
	symmetries symmetries
	cache      *rowCache
	empty      []polygon.Partial // of each face
	// chosen has the triangles on the current branch, and systems its linear
	// program at each fork.
	chosen  [][3]int
	systems []*lp.System
	// visit is called for each choice on all faces, whose system is yet undecided.
	visit func(*lp.System) error

	decided int64
	meter   parallel.Meter
	walls   []polygon.Wall
	added   []*lp.Row
}

func newSearch(ctx context.Context, c *triangulate.Configuration, o Options) (*search, error) {
	skeleton, err := newSkeleton(ctx, c)
	if err != nil {
		return nil, err
	}
	s := &search{skeleton: skeleton, Options: o, cache: skeleton.newRowCache(), meter: parallel.Meter{Report: o.Progress}}
	for _, f := range s.faces {
		s.empty = append(s.empty, f.Empty())
	}
	if o.Classes && len(s.faces) > 0 {
		s.symmetries.group, err = c.Symmetries()
	}
	return s, err
}

func (s *search) run(ctx context.Context, visit func(*lp.System) error) error {
	s.visit, s.systems = visit, []*lp.System{s.newSystem()}
	return s.extend(ctx, -1, polygon.Partial{}, 0)
}

// extend completes a partial triangulation of face k in every way, and then the
// later faces. The rows so far are in the system at the given depth.
func (s *search) extend(ctx context.Context, k int, partial polygon.Partial, depth int) error {
	system := s.systems[depth]
	var room [8]polygon.Triangle
	next := partial.AppendNext(room[:0])
	for len(next) < 2 {
		if len(next) == 1 {
			partial = s.add(system, k, partial, next[0])
		} else if k+1 < len(s.faces) {
			k++
			partial = s.empty[k]
		} else {
			return s.decide(ctx, func() error { return s.visit(system) })
		}
		next = partial.AppendNext(room[:0])
	}
	return s.decide(ctx, func() error {
		refuted, err := system.Refuted(ctx)
		if err != nil || refuted {
			return err
		}
		return s.fork(ctx, k, partial, next, depth)
	})
}

func (s *search) fork(ctx context.Context, k int, partial polygon.Partial, next []polygon.Triangle, depth int) error {
	if depth+1 == len(s.systems) {
		s.systems = append(s.systems, lp.New(len(s.config.Points())))
	}
	// The Delaunay triangulations of all faces extend together, so trying their
	// triangles first leads to a first result with no step back.
	f := s.faces[k]
	slices.SortStableFunc(next, func(a, b polygon.Triangle) int { return cmp.Compare(s.spread(f, a), s.spread(f, b)) })
	before := len(s.chosen)
	for i, t := range next {
		at := depth
		if i+1 < len(next) {
			at++
			s.systems[at].CopyFrom(s.systems[depth])
		}
		s.chosen = s.chosen[:before]
		if err := s.extend(ctx, k, s.add(s.systems[at], k, partial, t), at); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) add(system *lp.System, k int, partial polygon.Partial, t polygon.Triangle) polygon.Partial {
	partial, s.walls = partial.With(t, s.walls[:0])
	s.chosen = append(s.chosen, s.faces[k].global(t))
	s.added = s.cache.append(s.added[:0], s.faces[k], s.walls)
	for _, row := range s.added {
		system.Add(row)
	}
	return partial
}

// decide runs a step that solves one linear program, if the budget allows it.
func (s *search) decide(ctx context.Context, step func() error) error {
	const batch = 256
	s.decided++
	if s.Budget > 0 && s.decided > s.Budget {
		return triangulate.ErrBudget
	}
	if s.decided%batch == 0 {
		s.meter.Add(batch)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return step()
}

// spread is the squared distance of a triangle's apex from the midpoint of its
// base, up to a factor, in a metric with no right angles between lattice vectors.
// Over one base, the Delaunay triangle has the least.
func (s *skeleton) spread(f face, t polygon.Triangle) float64 {
	points := s.config.Points()
	a, b, apex := points[f.points[t[0]]], points[f.points[t[1]]], points[f.points[t[2]]]
	var squares, skew float64
	for i := range apex {
		// The conversions forbid fused operations, so all machines agree.
		x := 2*float64(apex[i]) - float64(a[i]) - float64(b[i])
		squares += float64(x * x)
		skew += x / (float64(i) + 1.618033988749895)
	}
	return squares + float64(skew*skew)
}
