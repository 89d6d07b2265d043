// Sphere searches for the polytope of greatest volume with its vertices on the unit sphere.
package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"

	"github.com/facetwork/facetwork/examples/runner"
	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/domain"
	"github.com/facetwork/facetwork/hopper/rational"
)

var (
	vertices = flag.Int("vertices", 8, "`number` of vertices")
	dim      = flag.Int("dim", 3, "`dimension` of the polytope")
)

// known has the greatest volumes known, by vertices and dimension, rounded down.
var known = map[[2]int]*float64{{8, 3}: new(1.815716), {9, 3}: new(2.043750), {12, 3}: new(2.536150)}

func main() {
	runner.Main("sphere", "Searches for the greatest volume of a polytope with its vertices on the unit sphere.", pose)
}

func pose() (runner.Problem, error) {
	game := hopper.Game{
		Name: fmt.Sprintf("volume on the sphere, %d vertices, dimension %d", *vertices, *dim), Dim: *dim,
		Domain:  domain.Sphere{},
		Start:   func(random *rand.Rand) [][]float64 { return hopper.Sphere(random, *vertices, *dim) },
		Fitness: []hopper.Fitness{{Name: "volume", Score: (*hopper.Shape).Volume, Step: 0.005}},
		Propose: func(s *hopper.Shape) hopper.Verdict { return hopper.Verdict{Real: s.Volume()} },
		Judge: func(ctx context.Context, p *rational.Polytope) (hopper.Verdict, error) {
			volume, err := p.Volume(ctx)
			if err != nil {
				return hopper.Verdict{}, err
			}
			return hopper.Verdict{Real: hopper.RoundDown(volume)}, nil
		},
	}
	goal := hopper.Goal{Real: known[[2]int{*vertices, *dim}]}
	return runner.Problem{Game: game, Goal: goal, Quantity: "volume"}, hopper.CheckSize(*vertices, *dim)
}
