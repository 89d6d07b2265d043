// Swarm spreads a long job over machines, through NATS JetStream. "swarm serve"
// runs the job and prints its results; each "swarm work" lends it a machine.
package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/facetwork/facetwork/examples/internal/jobs/estimate"
	"github.com/facetwork/facetwork/examples/internal/jobs/facets"
	"github.com/facetwork/facetwork/examples/internal/jobs/label"
	"github.com/facetwork/facetwork/examples/internal/swarming"
	"github.com/facetwork/facetwork/hopper/search"
)

const usage = `usage: swarm serve [JOB] [flags] [FILE...]
       swarm work [flags]

JOB is estimate (the default), facets, label, generate, hirsch, monotone or
neighbourly, and takes that program's flags and files. Add -h for the flags.
`

func main() {
	args := os.Args[1:]
	switch {
	case len(args) > 0 && args[0] == "serve":
		serve(args[1:])
	case len(args) > 0 && args[0] == "work":
		swarming.Work("swarm work", args[1:], search.Problem{}, estimateJob, censusJob, labelJob, generateJob)
	}
	fmt.Fprint(os.Stderr, usage)
	if len(args) == 0 || !slices.Contains([]string{"-h", "-help", "--help"}, args[0]) {
		os.Exit(2)
	}
}

// serve returns only if the job is unknown.
func serve(args []string) {
	name := "estimate"
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		name, args = args[0], args[1:]
	}
	switch command := "swarm serve " + name; name {
	case "estimate":
		swarming.ServeTasks(command, args, estimateJob, estimate.Program)
	case "facets":
		swarming.ServeTasks(command, args, censusJob, facets.Program)
	case "label":
		swarming.ServeTasks(command, args, labelJob, label.Program)
	case "generate":
		swarming.ServeTasks(command, args, generateJob, generateProgram)
	case search.Hirsch, search.Monotone, search.Neighbourly:
		swarming.ServeSearch(command, args, search.Problem{Game: name})
	}
}
