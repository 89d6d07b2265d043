// Swarm spreads a long job over machines, through NATS JetStream. "swarm serve"
// runs the job and prints its results; each "swarm work" lends it a machine.
package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/hunt"
	"github.com/facetwork/facetwork/examples/internal/jobs/estimate"
	"github.com/facetwork/facetwork/examples/internal/jobs/facets"
	"github.com/facetwork/facetwork/examples/internal/jobs/generate"
	"github.com/facetwork/facetwork/examples/internal/jobs/label"
	"github.com/facetwork/facetwork/examples/internal/swarming"
	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/internal/wire"
	"github.com/facetwork/facetwork/normalform/census"
	"github.com/facetwork/facetwork/normalform/reflexive"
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
		swarming.Work("swarm work", args[1:], swarming.Skills{Tasks: tasks})
	}
	fmt.Fprint(os.Stderr, usage)
	if len(args) == 0 || !slices.Contains([]string{"-h", "-help", "--help"}, args[0]) {
		os.Exit(2)
	}
}

var sharded = map[string]func() (*cli.App, func(context.Context) error){
	"estimate": estimate.Program, "facets": facets.Program, "label": label.Program, "generate": generate.Program,
}

func tasks() wire.Handler {
	return wire.Any(estimate.NewWorker(), census.Work, features.Work, reflexive.Work)
}

// serve returns only if the job is unknown.
func serve(args []string) {
	name := "estimate"
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		name, args = args[0], args[1:]
	}
	switch program, ok := sharded[name]; {
	case ok:
		app, job := program()
		swarming.ServeTasks("swarm serve "+name, args, app, job)
	case name == hunt.Hirsch || name == hunt.Monotone || name == hunt.Neighbourly:
		swarming.ServeSearch("swarm serve "+name, args, hunt.Problem{Game: name})
	}
}
