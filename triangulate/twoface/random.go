package twoface

import (
	"context"
	"iter"
	"slices"

	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/internal/polygon"
)

// Random yields uniformly random 2-face triangulations without end, the same ones
// for one opts.Seed. An error ends the sequence.
//
// It draws on each face, and starts again unless the choices extend together. A
// face with up to about a million chains in its transfer matrix is drawn from
// that, uniformly and independently. A wider one is drawn by a walk of flips, whose
// limit is uniform, and whose successive draws are slightly related.
func Random(ctx context.Context, c *triangulate.Configuration, opts *Options) iter.Seq2[*Triangulation, error] {
	return func(yield func(*Triangulation, error) bool) {
		if err := drawAll(ctx, c, opts.orDefault(), yield); err != nil {
			yield(nil, err)
		}
	}
}

const (
	maxDrawnChains = 1 << 20
	// A walk starts after this many times the sweeps between two draws.
	warmUp = 64
)

func drawAll(ctx context.Context, c *triangulate.Configuration, o Options, yield func(*Triangulation, error) bool) error {
	s, err := newSkeleton(ctx, c)
	if err != nil {
		return err
	}
	lifter, err := s.newLifter(ctx)
	if err != nil {
		return err
	}
	d, err := s.newUniformDrawer(ctx, o.Seed)
	if err != nil {
		return err
	}
	shared, err := s.solvedSystem(ctx)
	if err != nil {
		return err
	}
	system, meter := s.newSystem(), parallel.Meter{Report: o.Progress}
	for ctx.Err() == nil {
		extends, err := d.attempt(ctx, system, shared)
		if err != nil {
			return err
		}
		meter.Add(1)
		if o.Budget > 0 && d.decided > o.Budget {
			return triangulate.ErrBudget
		}
		if !extends {
			continue
		}
		proof, err := system.Solve(ctx)
		if err != nil {
			return err
		}
		if !yield(&Triangulation{lifter, d.chosen(), proof.X}, nil) {
			return nil
		}
		d.decided = 0
	}
	return context.Cause(ctx)
}

func (s *skeleton) newUniformDrawer(ctx context.Context, seed uint64) (*drawer, error) {
	graphs, err := s.wholeGraphs(ctx, maxDrawnChains)
	if err != nil {
		return nil, err
	}
	d := s.newDrawer()
	d.restart(seed, 0)
	for k, f := range s.faces {
		from := &d.sources[k]
		from.graph = graphs[k]
		if from.graph != nil {
			continue
		}
		// A disturbance diffuses along the face in a time that goes as the square
		// of its length.
		from.sweeps = 256 + f.Length()*f.Length()/8
		if _, err := from.mesh.Anneal(ctx, warmUp*from.sweeps, d.bits); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// chosen returns the triangles that the meshes hold.
func (d *drawer) chosen() [][3]int {
	var triangles [][3]int
	for k, f := range d.faces {
		for _, w := range d.sources[k].mesh.AppendWalls(d.walls[:0]) {
			triangles = append(triangles, f.global(polygon.Triangle{w.A, w.B, w.Left}))
			triangles = append(triangles, f.global(polygon.Triangle{w.B, w.A, w.Right}))
		}
	}
	slices.SortFunc(triangles, compareTriangles)
	return slices.Compact(triangles)
}
