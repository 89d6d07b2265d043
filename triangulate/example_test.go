package triangulate_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
)

func ExampleCount() {
	ctx := context.Background()
	square, err := lattice.NewPolytope([]lattice.Point{{0, 0}, {5, 0}, {0, 5}, {5, 5}})
	if err != nil {
		log.Fatal(err)
	}
	grid, _ := triangulate.LatticePoints(ctx, square)
	fmt.Println(triangulate.Count(ctx, grid, &triangulate.Options{Fine: true}))
	// Output: 260420548144996 <nil>
}

// Two nested triangles have two triangulations that no heights induce.
func ExampleTriangulation_Regularity() {
	ctx := context.Background()
	c, err := triangulate.NewConfiguration([]lattice.Point{{0, 0}, {4, 0}, {0, 4}, {1, 1}, {2, 1}, {1, 2}})
	if err != nil {
		log.Fatal(err)
	}
	for t, err := range triangulate.All(ctx, c, &triangulate.Options{Orbits: true}) {
		if err != nil {
			log.Fatal(err)
		}
		if proof, _ := t.Regularity(ctx); !proof.Regular() {
			fmt.Println(len(proof.Relations), "inequalities that sum to zero; checked:", t.Verify(proof))
		}
	}
	// Output: 3 inequalities that sum to zero; checked: true
}

// A uniformly random fine regular star triangulation of the cube.
func ExampleSampler() {
	ctx := context.Background()
	c, err := triangulate.NewConfiguration([]lattice.Point{
		{0, 0, 0}, {-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1}, {-1, -1, 1}, {1, -1, 1}, {-1, 1, 1}, {1, 1, 1}})
	if err != nil {
		log.Fatal(err)
	}
	sampler, _ := triangulate.NewSampler(ctx, c, &triangulate.Options{Fine: true, Regular: true, Star: true})
	t, _ := sampler.Draw(ctx, rand.New(rand.NewPCG(1, 2)))
	fmt.Println(sampler.Population(), len(t.Simplices()), t.IsStar())
	// Output: 64 12 true
}

// The triangle has exactly 405,706 fine regular triangulations, which is 10^5.608.
func ExampleAnnealCount() {
	ctx := context.Background()
	p, err := lattice.NewPolytope([]lattice.Point{{0, 0}, {6, 0}, {0, 4}})
	if err != nil {
		log.Fatal(err)
	}
	c, _ := triangulate.LatticePoints(ctx, p)
	n, err := triangulate.AnnealCount(ctx, c, &triangulate.Options{Fine: true, Regular: true, Tolerance: 0.2})
	if err != nil {
		log.Fatal(err)
	}
	low, high := n.Interval()
	fmt.Println(n.AtLeast < 5.608, low < 5.608 && 5.608 < high)
	// Output: true true
}

// Random FRSTs of a cube with all its lattice points.
func ExampleFairSampler() {
	ctx := context.Background()
	p, err := lattice.NewPolytope([]lattice.Point{
		{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1}, {-1, -1, 1}, {1, -1, 1}, {-1, 1, 1}, {1, 1, 1}})
	if err != nil {
		log.Fatal(err)
	}
	c, _ := triangulate.ToricPoints(ctx, p)
	sampler, err := triangulate.NewFairSampler(ctx, c, &triangulate.Options{Fine: true, Regular: true, Star: true})
	if err != nil {
		log.Fatal(err)
	}
	t, _ := sampler.Draw(ctx)
	proof, _ := t.Regularity(ctx)
	fmt.Println(len(t.Simplices()), t.IsFine(), t.IsStar(), proof.Regular())
	// Output: 48 true true true
}
