package search_test

import (
	"context"
	"fmt"
	"log"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/search"
)

// This finds a 4-polytope with 7 facets whose longest monotone path meets all 14 vertices.
func ExampleProblem() {
	setup, err := search.Problem{Game: search.Monotone, Size: 7, Dim: 4}.Setup(1, 1)
	if err != nil {
		log.Fatal(err)
	}
	result, err := hopper.Search(context.Background(), setup.Game, &setup.Options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Best.Value, setup.Quantity)
	// Output: 14 vertices on the path
}
