package threefold_test

import (
	"context"
	"fmt"
	"log"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/threefold"
	"github.com/facetwork/facetwork/triangulate/twoface"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func familyOf(ctx context.Context, vertices ...lattice.Point) *threefold.Family {
	p := must(lattice.NewPolytope(vertices))
	return must(threefold.NewFamily(ctx, must(triangulate.ToricPoints(ctx, p))))
}

var (
	e1, e2 = lattice.Point{1, 0, 0, 0}, lattice.Point{0, 1, 0, 0}
	e3, e4 = lattice.Point{0, 0, 1, 0}, lattice.Point{0, 0, 0, 1}
)

// The hypersurface of degree 18 in P(1,1,1,6,9), at the tip of its stretched cone.
func Example() {
	ctx := context.Background()
	family := familyOf(ctx, e1, e2, e3, e4, lattice.Point{-1, -1, -6, -9})
	frst, _, err := triangulate.FineRegularStar(ctx, family.Configuration(), nil)
	if err != nil {
		log.Fatal(err)
	}
	ambient := must(family.Ambient(ctx, frst))
	x := ambient.Threefold()
	fmt.Println(must(x.BasisIntersections()), x.BasisC2())

	tip := must(must(ambient.Mori(ctx)).Tip(ctx))
	fmt.Printf("%.6f %.6f\n", tip.Point, must(x.Volumes(tip.Point)).Threefold)
	// Output:
	// [{0 0 1 1} {0 1 1 -3} {1 1 1 9}] [36 -6]
	// [4.000000 1.000000] 3.500000
}

// In P(1,1,3,3,4) one toric divisor meets the hypersurface in four disjoint surfaces.
func ExampleFamily_Components() {
	family := familyOf(context.Background(), e1, e2, e3, e4, lattice.Point{-1, -3, -3, -4})
	fmt.Println(family.Hodge().H11, family.ToricRank(), family.Components())
	// Output: 5 2 [{6 0 4} {6 1 4} {6 2 4} {6 3 4}]
}

// The two threefolds of this polytope have the same invariants.
func ExampleCollection() {
	ctx := context.Background()
	family := familyOf(ctx, e1, e2, e3, e4, lattice.Point{-1, -2, -1, -1}, lattice.Point{-2, -1, -1, -1})
	var collection threefold.Collection
	for faces, err := range twoface.All(ctx, family.Configuration(), nil) {
		if err := collection.Add(must(family.OfTwoFaces(must(faces, err)))); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("%+v\n", must(collection.Distinct(ctx, nil)))
	// Output: [{H11:2 Threefolds:2 All:1 SimplyConnected:1 Favourable:1}]
}
