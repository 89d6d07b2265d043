// Diameter searches for the polytope of greatest diameter with a given number of facets.
package main

import (
	"context"
	"flag"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/facetwork/facetwork/examples/runner"
	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/rational"
)

var (
	facets = flag.Int("facets", 9, "`number` of facets")
	dim    = flag.Int("dim", 4, "`dimension` of the polytope")
)

// known has the greatest diameters by dimension and facets.
var known = map[[2]int]int{{4, 9}: 5, {4, 12}: 7, {5, 12}: 7}

func main() {
	runner.Main("diameter", "Searches for the greatest distance, in edges, between two vertices of a polytope.", pose)
}

// farness looks from one fixed facet for the farthest other, less the vertices that
// they share, and then for the fewest shortest paths to it. The last term keeps the
// search from settling on stacked polytopes, which are long but seldom the longest.
func farness(s *hopper.Shape) float64 {
	from, best := slices.Min(s.Facets()), math.Inf(-1)
	steps, paths := s.Distances(slices.Index(s.Facets(), from))
	for f, to := range s.Facets() {
		best = max(best, 1e6*float64(steps[f]-bits.OnesCount64(from&to))-paths[f])
	}
	return best + 0.4*float64(len(s.Facets()))
}

func pose() (runner.Problem, error) {
	// The search moves the vertices of the polar, so that the number of facets stays fixed.
	game := hopper.Game{
		Name: fmt.Sprintf("diameter, %d facets, dimension %d", *facets, *dim), Dim: *dim, Polar: true, ScaleFree: true,
		Start:   func(random *rand.Rand) [][]float64 { return hopper.Sphere(random, *facets, *dim) },
		Fitness: []hopper.Fitness{{Name: "farness", Score: farness}},
		Propose: func(s *hopper.Shape) hopper.Verdict { return hopper.Verdict{Value: s.PolarDiameter()} },
		Judge: func(ctx context.Context, p *rational.Polytope) (hopper.Verdict, error) {
			diameter, err := p.Diameter(ctx)
			return hopper.Verdict{Value: diameter}, err
		},
	}
	goal := hopper.Goal{Value: known[[2]int{*dim, *facets}]}
	return runner.Problem{Game: game, Goal: goal, Quantity: "diameter"}, hopper.CheckSize(*facets, *dim)
}
