package runner_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"

	"github.com/facetwork/facetwork/examples/runner"
	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/rational"
)

// This is the whole main function of a program that searches for a 4-polytope
// with few facets. A search maximises, so the value is minus their number.
func Example() {
	vertices := flag.Int("vertices", 10, "`number` of vertices")
	runner.Main("fewest", "Searches for a 4-polytope with few facets.", func() (runner.Problem, error) {
		game := hopper.Game{
			Name: fmt.Sprint("fewest facets, vertices ", *vertices), Dim: 4,
			Start:   func(random *rand.Rand) [][]float64 { return hopper.Sphere(random, *vertices, 4) },
			Fitness: []hopper.Fitness{{Score: func(s *hopper.Shape) float64 { return -float64(len(s.Facets())) }}},
			Propose: func(s *hopper.Shape) hopper.Verdict { return hopper.Verdict{Value: -len(s.Facets())} },
			Judge: func(_ context.Context, p *rational.Polytope) (hopper.Verdict, error) {
				return hopper.Verdict{Value: -len(p.Facets())}, nil
			},
		}
		return runner.Problem{Game: game}, hopper.CheckSize(*vertices, 4)
	})
}
