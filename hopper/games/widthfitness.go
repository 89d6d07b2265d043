package games

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/facetwork/facetwork/hopper"
)

// PerWidth is what a step in width adds to every fitness of [Width]. It outweighs any measure.
const PerWidth = 1e7

// A widthMeasure tells prismatoids of one width apart: less is better.
type widthMeasure struct {
	name string
	both bool // it needs the searches from both bases
	step float64
	of   func(*basePaths) float64
}

var widthMeasures = []widthMeasure{
	{"defect", false, 2, (*basePaths).shortest},
	{"density", true, 1e-3, func(v *basePaths) float64 { return v.shortest() / float64(v.down.degree*v.up.degree) }},
	{"pairs", true, 2, func(v *basePaths) float64 { return floats.Sum(v.pairs(v.down.width - 2)) }},
	{"facets", true, 3, func(v *basePaths) float64 { return floats.Sum(v.layers()) }},
	{"ends", true, 1, func(v *basePaths) float64 {
		layers := v.layers()
		return layers[0] + layers[len(layers)-1]
	}},
	{"bottleneck", true, 1, func(v *basePaths) float64 { return slices.Min(v.layers()) }},
	{"ridges", true, 3, func(v *basePaths) (count float64) {
		v.steps(func(_, _, detour int32) {
			if detour == 0 {
				count++
			}
		})
		return count
	}},
	{"near-paths", true, 2, func(v *basePaths) float64 {
		// A path one step too long has exactly one step that does not go deeper.
		longer := 0.0
		v.steps(func(f, g, detour int32) {
			if detour == 1 && v.down.depth[f] == v.down.depth[g] {
				longer += v.down.paths[f] * v.up.paths[g]
			}
		})
		return v.shortest() + longer/50
	}},
	{"mean-distance", true, 5e-3, func(v *basePaths) float64 { return -v.meanDistance() }},
	{"mean-depth", true, 1e-2, func(v *basePaths) float64 {
		mean := func(from, to *bfs) (sum float64) {
			for _, f := range to.order[:to.degree] {
				sum += float64(from.depth[f]) / float64(to.degree)
			}
			return sum
		}
		return -mean(&v.down, &v.up) - mean(&v.up, &v.down)
	}},
}

// Branching names an eleventh fitness function of [Width], made for annealing. Its
// measure is the defect, less a half for each facet two steps from a base.
//
// The defect alone is least, short of zero, where a few facets are the only way on
// from a base's neighbours. No small change leads from there to a greater width.
// The reward for such facets keeps a search away from those bottlenecks.
const Branching = "branching"

var branching = widthMeasure{Branching, true, 1.5, func(v *basePaths) float64 {
	return v.shortest() - float64(v.down.count(2)+v.up.count(2))/2
}}

// WidthFitness returns the names of the ten fitness functions of [Width] that
// stand for the Hopper paper's. Each ranks by width first: its score is [PerWidth] times
// the width, less its measure. Then, with "neighbours" for the facets next to a
// base, they prefer:
//
//   - defect: fewer shortest paths between the bases
//   - density: fewer of them for each pair of a neighbour of each base
//   - pairs: fewer such pairs that a shortest path joins
//   - facets: fewer facets on shortest paths
//   - ends: fewer neighbours on shortest paths
//   - bottleneck: fewer facets on shortest paths at the depth that has fewest
//   - ridges: fewer ridges crossed by shortest paths
//   - near-paths: the defect, with 1/50 for each path that is one step longer
//   - mean-distance: a greater mean distance between the two bases' neighbours
//   - mean-depth: a greater mean distance from each base's neighbours to the other base
func WidthFitness() []string {
	var names []string
	for _, m := range widthMeasures {
		names = append(names, m.name)
	}
	return names
}

// widthFitness returns the fitness function of the given name.
func widthFitness(name string) (hopper.Fitness, error) {
	if name == Branching {
		return branching.fitness(), nil
	}
	i := slices.Index(WidthFitness(), name)
	if i < 0 {
		return hopper.Fitness{}, fmt.Errorf("no fitness function is called %q; there are %s and %s",
			name, strings.Join(WidthFitness(), ", "), Branching)
	}
	return widthMeasures[i].fitness(), nil
}

func (m widthMeasure) fitness() hopper.Fitness {
	return hopper.Fitness{Name: m.name, Step: m.step, Score: func(s *hopper.Shape) float64 {
		width, value := measurePaths(s, m.both, m.of)
		return PerWidth*float64(width) - min(value, PerWidth/2)
	}}
}
