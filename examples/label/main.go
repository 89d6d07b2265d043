// Label counts the fine triangulations of facets and computes their features,
// which makes a data set to learn from. It reads the CSV that the facets program
// writes, works in parallel, and resumes where an earlier run stopped.
package main

import "github.com/facetwork/facetwork/examples/internal/jobs/label"

func main() {
	app, job := label.Program(nil)
	app.Run(job)
}
