package twoface

import (
	"context"
	"math/rand/v2"

	"github.com/facetwork/facetwork/internal/lp"
	"github.com/facetwork/facetwork/triangulate/internal/polygon"
)

// drawer draws fine triangulations of each face, and adds their rows to linear
// programs. Each goroutine needs its own.
type drawer struct {
	*skeleton
	sources []source // of each face
	bits    *rand.PCG
	random  *rand.Rand // on bits
	// decided counts the linear programs.
	decided int64

	cache     *rowCache
	triangles []polygon.Triangle
	walls     []polygon.Wall
	added     []*lp.Row
}

// source draws from its graph into its mesh, or with no graph, sweeps the mesh.
type source struct {
	graph  *polygon.Graph
	mesh   *polygon.Mesh
	sweeps int
}

func (s *skeleton) newDrawer() *drawer {
	d := &drawer{skeleton: s, sources: make([]source, len(s.faces)), bits: new(rand.PCG), cache: s.newRowCache()}
	d.random = rand.New(d.bits)
	return d
}

// restart begins the random stream of one task, and forgets all earlier ones.
func (d *drawer) restart(seed uint64, task int) {
	const golden = 0x9e3779b97f4a7c15
	d.bits.Seed(seed*golden+1, uint64(task)*golden)
	for k, f := range d.faces {
		d.sources[k] = source{mesh: f.NewMesh()}
	}
}

// wholeGraphs returns the transfer matrix of each face that has at most so many
// chains, and nil for the others.
func (s *skeleton) wholeGraphs(ctx context.Context, chains float64) ([]*polygon.Graph, error) {
	graphs := make([]*polygon.Graph, len(s.faces))
	for k, f := range s.faces {
		if f.MostChains() > chains {
			continue
		}
		var err error
		if graphs[k], err = f.NewGraph(ctx, 0, nil); err != nil {
			return nil, err
		}
	}
	return graphs, nil
}

// extend draws a triangulation of face k, adds its rows to a system that has those
// of other faces, and reports whether the choices may still extend. A no is
// proved, and so is a yes at the last face.
func (d *drawer) extend(ctx context.Context, system *lp.System, k int, last bool) (bool, error) {
	if ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	from := d.sources[k]
	if from.graph != nil {
		d.triangles = from.graph.AppendDraw(d.triangles[:0], d.random)
		from.mesh.Set(d.triangles)
	}
	for range from.sweeps {
		from.mesh.Sweep(1, d.bits)
	}
	d.walls = from.mesh.AppendWalls(d.walls[:0])
	d.added = d.cache.append(d.added[:0], d.faces[k], d.walls)
	for _, row := range d.added {
		system.Add(row)
	}
	d.decided++
	if last {
		return system.Feasible(ctx)
	}
	refuted, err := system.Refuted(ctx)
	return !refuted, err
}

// attempt draws on one face after another, the small ones first, and reports whether
// the whole choice extends to an FRST. The meshes then hold it.
func (d *drawer) attempt(ctx context.Context, system, shared *lp.System) (bool, error) {
	system.CopyFrom(shared)
	for k := len(d.faces) - 1; k >= 0; k-- {
		if extends, err := d.extend(ctx, system, k, k == 0); err != nil || !extends {
			return false, err
		}
	}
	return true, nil
}

// solvedSystem returns the linear program of the shared rows, solved, so that its
// copies start warm.
func (s *skeleton) solvedSystem(ctx context.Context) (*lp.System, error) {
	system := s.newSystem()
	_, err := system.Refuted(ctx)
	return system, err
}
