package domain_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/domain"
	"github.com/facetwork/facetwork/hopper/rational"
)

// The largest tetrahedron in the unit cube has a third of its volume.
func ExampleBox() {
	game := hopper.Game{
		Name: "tetrahedron in a cube", Dim: 3, Domain: domain.Box{Low: 0, High: 1},
		Start:   func(random *rand.Rand) [][]float64 { return hopper.Sphere(random, 4, 3) },
		Fitness: []hopper.Fitness{{Name: "volume", Score: (*hopper.Shape).Volume, Step: 0.01}},
		Propose: func(s *hopper.Shape) hopper.Verdict { return hopper.Verdict{Real: s.Volume()} },
		Judge: func(ctx context.Context, p *rational.Polytope) (hopper.Verdict, error) {
			volume, err := p.Volume(ctx)
			if err != nil {
				return hopper.Verdict{}, err
			}
			return hopper.Verdict{Real: hopper.RoundDown(volume)}, nil
		},
	}
	result, err := hopper.Search(context.Background(), game, &hopper.Options{Turns: 2})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.9f\n", result.Best.Real)
	// Output: 0.333333333
}
