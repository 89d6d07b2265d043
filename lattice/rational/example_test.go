package rational_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/rational"
)

func Example() {
	ctx := context.Background()
	p, err := rational.Read(ctx, strings.NewReader("2 0\n0 0.5\n-1 -1/3\n0 0\n"), "triangle")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(p.Vertices()), "vertices")
	polar, err := p.Polar(ctx)
	if err == nil {
		err = polar.Write(os.Stdout)
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// 3 vertices
	// V-representation
	// begin
	// 3 3 rational
	// 1 1/2 2
	// 1 1/2 -9/2
	// 1 -5/3 2
	// end
}

// The triangle x >= 0, y >= 0, 2x + 3y <= 1.
func ExampleConvert() {
	const triangle = "H-representation\nbegin\n3 3 integer\n0 1 0\n0 0 1\n1 -2 -3\nend\n"
	if err := rational.Convert(context.Background(), os.Stdout, strings.NewReader(triangle), "triangle"); err != nil {
		log.Fatal(err)
	}
	// Output:
	// V-representation
	// begin
	// 3 3 rational
	// 1 0 0
	// 1 1/2 0
	// 1 0 1/3
	// end
}

// The polar of a reflexive polygon is a lattice polygon again.
func ExampleToLattice() {
	ctx := context.Background()
	triangle, err := lattice.NewPolytope([]lattice.Point{{1, 0}, {0, 1}, {-1, -1}})
	if err != nil {
		log.Fatal(err)
	}
	p, err := rational.FromLattice(ctx, triangle)
	if err != nil {
		log.Fatal(err)
	}
	polar, err := p.Polar(ctx)
	if err != nil {
		log.Fatal(err)
	}
	back, err := rational.ToLattice(ctx, polar)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(back.Vertices(), back.IsReflexive())
	// Output: [[1 1] [1 -2] [-2 1]] true
}
