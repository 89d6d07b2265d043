// Neighbourly searches for neighbourly polytopes that are not cyclic.
package main

import (
	"github.com/facetwork/facetwork/examples/internal/searching"
	"github.com/facetwork/facetwork/hopper/search"
)

func main() {
	searching.Main(search.Problem{Game: search.Neighbourly},
		"Searches for a neighbourly polytope that is not cyclic, or collects their types.")
}
