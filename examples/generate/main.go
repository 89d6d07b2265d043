// Generate writes the reflexive polytopes of dimension 2, 3 or 4 up to a given
// h11 as a Kreuzer-Skarke list, and checks their number against the published
// one. With -sample it draws polytopes at random instead.
package main

import "github.com/facetwork/facetwork/examples/internal/jobs/generate"

func main() {
	app, job := generate.Program(nil)
	app.Run(job)
}
