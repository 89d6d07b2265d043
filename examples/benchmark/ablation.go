package main

import (
	"cmp"
	"context"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/games"
	"github.com/facetwork/facetwork/hopper/search"
)

// Every run of the ablation has the same number of turns, and so of hops, because
// early hops improve more often than late ones.
const ablationTurns, ablationSeeds = 64, 4

// densities are the ablation's goals, since hops do not reach width 6: shortest paths
// for each pair of the bases' neighbours.
var densities = []float64{0.01, 0.008, 0.006}

// ablation runs the paper's method on prismatoids, with no guide and with each
// trained one.
func (b *bench) ablation(ctx context.Context) error {
	names, err := fs.Glob(os.DirFS(b.guides), "*/guide.bin")
	if err != nil || len(names) == 0 {
		return cli.UsageError("it needs -guides, with at least one run directory that has a guide.bin")
	}
	problems := []search.Problem{{Game: search.Hirsch, Dim: 5, Round: true, Move: "paper"}}
	for _, name := range names {
		guided := problems[0]
		guided.Guide, guided.Brain = "paper", filepath.Join(b.guides, name)
		problems = append(problems, guided)
	}
	for i := range uint64(ablationSeeds) {
		for _, problem := range problems {
			if err := b.guidedRun(ctx, problem, b.app.Seed+i); err != nil {
				return err
			}
		}
	}
	return nil
}

// guidedRun goes on past the goals, and notes when each was met.
func (b *bench) guidedRun(ctx context.Context, problem search.Problem, seed uint64) error {
	s, err := problem.Setup(seed, b.app.Workers)
	if err != nil {
		return err
	}
	start, toGoal := cpuSeconds(), slices.Repeat([]float64{math.Inf(1)}, len(densities))
	s.Options.Turns = ablationTurns
	s.Options.Progress = func(r hopper.Result) {
		for i, goal := range densities {
			if leastDensity(r) <= goal {
				toGoal[i] = min(toGoal[i], cpuSeconds()-start)
			}
		}
	}
	result, err := hopper.Search(ctx, s.Game, &s.Options)
	if err != nil {
		return err
	}
	improving := 100 * float64(result.Hops.Improving) / float64(result.Hops.Tried)
	b.printf("seed %d, guide %s: %.2f%% of %d hops improved; densities %v after %.0f of %.0f CPU-seconds; least %.4f",
		seed, cmp.Or(problem.Brain, "none"), improving, result.Hops.Tried,
		densities, toGoal, cpuSeconds()-start, leastDensity(result))
	return nil
}

// leastDensity reads the measure off the best score of a prismatoid of width 5.
func leastDensity(r hopper.Result) float64 {
	if r.Fittest == nil {
		return math.Inf(1)
	}
	return 5*games.PerWidth - r.Fittest[slices.Index(games.WidthFitness(), "density")]
}
