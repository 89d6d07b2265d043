package rational_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/facetwork/facetwork/hopper/rational"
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
