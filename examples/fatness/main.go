// Fatness searches for fat 4-polytopes. No simplicial one has a fatness of 3, so it
// searches among symmetric lattice polytopes, whose vertices often share a hyperplane.
package main

import (
	"context"
	"flag"
	"fmt"
	"math/big"
	"math/rand/v2"

	"github.com/facetwork/facetwork/examples/runner"
	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/domain"
	"github.com/facetwork/facetwork/hopper/rational"
)

var radius = flag.Int("radius", 4, "the largest `size` of a coordinate")

func main() {
	runner.Main("fatness", "Searches for a 4-polytope of great fatness, (f1 + f2 - 20) / (f0 + f3 - 10).", pose)
}

// fatness gives 0 for the simplex, whose quotient is 0/0.
func fatness(f []int) float64 {
	return hopper.RoundDown(big.NewRat(int64(f[1]+f[2]-20), int64(max(f[0]+f[3]-10, 1))))
}

func pose() (runner.Problem, error) {
	// The default symmetry changes the sign of any coordinates.
	signs, err := hopper.NewGroup(hopper.SignedPermutation(-1, 2, 3, 4), hopper.SignedPermutation(1, -2, 3, 4),
		hopper.SignedPermutation(1, 2, -3, 4), hopper.SignedPermutation(1, 2, 3, -4))
	lattice := domain.Lattice{Low: -*radius, High: *radius}
	score := func(s *hopper.Shape) float64 { return fatness(s.FVector()) }
	game := hopper.Game{
		Name: fmt.Sprint("fatness, coordinates up to ", *radius), Dim: 4, Domain: lattice, Symmetry: signs,
		Start:   func(random *rand.Rand) [][]float64 { return lattice.Random(random, 32, 4) },
		Fitness: []hopper.Fitness{{Name: "fatness", Score: score, Step: 0.3}},
		Moves:   []hopper.Move{hopper.Anneal{Steps: 2000, Resize: 0.5}},
		Propose: func(s *hopper.Shape) hopper.Verdict { return hopper.Verdict{Real: score(s)} },
		Judge: func(ctx context.Context, p *rational.Polytope) (hopper.Verdict, error) {
			f, err := p.FVector(ctx)
			if err != nil {
				return hopper.Verdict{}, err
			}
			return hopper.Verdict{Real: fatness(f)}, nil
		},
	}
	goal := hopper.Goal{Real: new(4.5)}
	return runner.Problem{Game: game, Goal: goal, Flexible: true, Quantity: "fatness"}, err
}
