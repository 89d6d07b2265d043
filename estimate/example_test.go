package estimate_test

import (
	"context"
	"fmt"
	"log"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/lattice"
)

// The polytope with h11 = 491 is far out of reach and gets bounds. Its mirror,
// the same points taken as the M polytope, is counted exactly.
func ExampleFRST() {
	ctx := context.Background()
	p, err := lattice.NewPolytope([]lattice.Point{
		{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {21, 28, 36, 42}, {-63, -56, -48, -42},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, side := range []lattice.Side{lattice.N, lattice.M} {
		n, err := estimate.FRST(ctx, p, &estimate.Options{Side: side})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(n.Hodge.H11, n)
	}
	// Output:
	// 491 proven between 10^354.70 and 10^880.69
	// 11 252 (exact)
}
