// Monotone searches for polytopes with long monotone paths.
package main

import (
	"github.com/facetwork/facetwork/examples/internal/searching"
	"github.com/facetwork/facetwork/hopper/search"
)

func main() {
	searching.Main(search.Problem{Game: search.Monotone},
		"Searches for a polytope with a long path along its edges on which the first\ncoordinate rises.")
}
