// Facets takes the census of the facets of a list of reflexive polytopes: how
// many there are, how many are distinct, and at which h11 each is first seen.
// With -store the census lives on disk, and can be resumed, merged and queried.
package main

import "github.com/facetwork/facetwork/examples/internal/jobs/facets"

func main() {
	app, job := facets.Program(nil)
	app.Run(job)
}
