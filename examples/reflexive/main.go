// Reflexive searches for the reflexive polytope with the most vertices.
package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/facetwork/facetwork/examples/runner"
	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/domain"
	"github.com/facetwork/facetwork/hopper/rational"
	"github.com/facetwork/facetwork/lattice"
)

var dim = flag.Int("dim", 3, "`dimension` of the polytope")

func main() { runner.Main("reflexive", "Searches for a reflexive polytope with many vertices.", pose) }

// verdict gives the number of vertices of a reflexive polytope. Any other gets a
// negative value: minus its number of facets that are not at lattice distance 1.
func verdict(vertices [][]float64) hopper.Verdict {
	points := make([]lattice.Point, len(vertices))
	for v, vertex := range vertices {
		for _, x := range vertex {
			points[v] = append(points[v], int64(x))
		}
	}
	p, _ := lattice.NewPolytope(points) // so few and small points are within every limit
	if p.IsReflexive() {
		return hopper.Verdict{Value: len(points)}
	}
	facets, _ := p.Facets()
	far := slices.DeleteFunc(slices.Clone(facets), func(f lattice.Facet) bool { return f.Offset == 1 })
	return hopper.Verdict{Value: -len(far)}
}

func pose() (runner.Problem, error) {
	cube := domain.Lattice{Low: -1, High: 1}
	score := func(s *hopper.Shape) float64 { return float64(s.NumVertices() + min(verdict(s.Points()).Value, 0)) }
	game := hopper.Game{
		Name: fmt.Sprint("reflexive, most vertices, dimension ", *dim), Dim: *dim, Domain: cube,
		Start:   func(random *rand.Rand) [][]float64 { return cube.Random(random, 3**dim, *dim) },
		Fitness: []hopper.Fitness{{Name: "vertices", Score: score}},
		Moves:   []hopper.Move{hopper.Anneal{Steps: 5000, Resize: 0.7}},
		Propose: func(s *hopper.Shape) hopper.Verdict { return verdict(s.Points()) },
		Judge:   func(_ context.Context, p *rational.Polytope) (hopper.Verdict, error) { return verdict(p.Floats()), nil },
	}
	goal := hopper.Goal{Value: map[int]int{2: 6, 3: 14, 4: 36}[*dim]}
	return runner.Problem{Game: game, Goal: goal, Flexible: true, Quantity: "vertices"}, nil
}
