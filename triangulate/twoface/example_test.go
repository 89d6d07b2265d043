package twoface_test

import (
	"context"
	"fmt"
	"log"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/twoface"
)

// weighted returns the points to triangulate for the weighted projective space
// with the weight 1 and four more.
func weighted(a, b, c, d int64) *triangulate.Configuration {
	p, err := lattice.NewPolytope([]lattice.Point{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}, {-a, -b, -c, -d}})
	if err != nil {
		log.Fatal(err)
	}
	points, err := triangulate.ToricPoints(context.Background(), p)
	if err != nil {
		log.Fatal(err)
	}
	return points
}

func ExampleAll() {
	ctx := context.Background()
	for two, err := range twoface.All(ctx, weighted(2, 3, 12, 18), &twoface.Options{Classes: true}) {
		if err != nil {
			log.Fatal(err)
		}
		frst, _, err := two.FRST(ctx)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(len(two.Triangles()), "triangles; fine and star:", frst.IsFine() && frst.IsStar())
	}
	// Output:
	// 21 triangles; fine and star: true
	// 21 triangles; fine and star: true
	// 21 triangles; fine and star: true
	// 21 triangles; fine and star: true
	// 21 triangles; fine and star: true
}

func ExampleEstimateCount() {
	ctx, points := context.Background(), weighted(2, 9, 24, 36)
	tally, err := twoface.Count(ctx, points, nil)
	if err != nil {
		log.Fatal(err)
	}
	e, err := twoface.EstimateCount(ctx, points, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("exactly %d; sampled 10^%.1f\n", tally.Triangulations, e.Log10)
	// Output: exactly 174; sampled 10^2.2
}
