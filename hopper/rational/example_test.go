package rational_test

import (
	"context"
	"fmt"
	"log"

	"github.com/facetwork/facetwork/hopper/rational"
)

func ExampleFromFloats() {
	p, err := rational.FromFloats(context.Background(), [][]float64{{0, 0}, {1.5, 0}, {0, 0.25}, {0.5, 0.125}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Vertices())
	// Output: [[0/1 0/1] [3/2 0/1] [0/1 1/4]]
}
