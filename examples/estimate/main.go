// Estimate prints, for each reflexive polytope in its input, the Hodge numbers
// and the number of fine regular star triangulations (FRSTs): exact, sampled or
// only bounded, and always with proven bounds. With -learned it predicts their
// facet product instead.
package main

import "github.com/facetwork/facetwork/examples/internal/jobs/estimate"

func main() {
	app, job := estimate.Program(nil)
	app.Run(job)
}
