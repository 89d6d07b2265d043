// Hirsch searches for wide prismatoids, which refute the Hirsch conjecture.
package main

import (
	"github.com/facetwork/facetwork/examples/internal/searching"
	"github.com/facetwork/facetwork/hopper/search"
)

func main() {
	searching.Main(search.Problem{Game: search.Hirsch},
		"Searches for a prismatoid whose width exceeds its dimension, and then for one with\nfewer vertices.")
}
