package twoface

import (
	"context"
	"math"

	"github.com/facetwork/facetwork/internal/lp"
	"github.com/facetwork/facetwork/triangulate/internal/polygon"
)

// size is how much one run does, as in Options.Width and Options.Draws.
type size struct{ width, draws int }

// run is one unbiased estimate: choices times share, by their natural logarithms.
type run struct {
	// choices is the product of the faces' numbers of fine triangulations, and
	// share the part of those choices that extend to an FRST.
	choices, share float64
	// variance is the relative variance that the share would have if all draws
	// were independent.
	variance float64
}

var failedRun = run{share: math.Inf(-1)}

// runner makes runs. Each goroutine needs its own.
type runner struct {
	*drawer
	// graphs has the whole transfer matrix of each narrow face, and shared the
	// rows of all choices. Neither is changed.
	graphs     []*polygon.Graph
	shared     *lp.System
	population []*lp.System
}

// byTransfer is sequential Monte Carlo over the faces.
func (r *runner) byTransfer(ctx context.Context, size size) (run, error) {
	for len(r.population) < size.draws {
		r.population = append(r.population, r.newSystem())
	}
	population := r.population[:size.draws]
	for _, system := range population {
		system.CopyFrom(r.shared)
	}
	var result run
	for k, f := range r.faces {
		graph := r.graphs[k]
		if graph == nil {
			var err error
			if graph, err = f.NewGraph(ctx, size.width, r.random); err != nil {
				return run{}, err
			}
		}
		if math.IsInf(graph.Ln, -1) {
			return run{choices: graph.Ln}, nil
		}
		result.choices += graph.Ln
		r.sources[k].graph = graph
		alive := 0
		for i, system := range population {
			extends, err := r.extend(ctx, system, k, k == len(r.faces)-1)
			if err != nil {
				return run{}, err
			}
			if extends {
				population[alive], population[i] = system, population[alive]
				alive++
			}
		}
		r.sources[k].graph = nil
		if alive == 0 {
			return failedRun, nil
		}
		result.keep(alive, size.draws)
		for _, system := range population[alive:] {
			system.CopyFrom(population[r.random.IntN(alive)])
		}
	}
	return result, nil
}

// leastAnnealing is enough sweeps to make the bias of an annealing negligible.
const leastAnnealing = 512

// byFlips anneals each face, and goes on walking to draw choices.
func (r *runner) byFlips(ctx context.Context, size size) (run, error) {
	var result run
	for k := range r.faces {
		from := &r.sources[k]
		sweeps := max(size.width*from.mesh.Walls()/8, leastAnnealing)
		ln, err := from.mesh.Anneal(ctx, sweeps, r.bits)
		if err != nil {
			return run{}, err
		}
		result.choices += ln
		// At the high rate of flips, a small face needs this many to forget.
		const leastSweeps = 32
		from.sweeps = max(sweeps/size.draws, leastSweeps)
	}
	system, hits := r.newSystem(), 0
	for range size.draws {
		extends, err := r.attempt(ctx, system, r.shared)
		if err != nil {
			return run{}, err
		}
		if extends {
			hits++
		}
	}
	result.keep(hits, size.draws)
	return result, nil
}

// keep records a step that some of the draws survived.
func (r *run) keep(alive, draws int) {
	r.share += math.Log(float64(alive) / float64(draws))
	r.variance += 1/float64(max(alive, 1)) - 1/float64(draws)
}
