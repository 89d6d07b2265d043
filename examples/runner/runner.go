package runner

import (
	"flag"
	"os"

	"github.com/facetwork/facetwork/examples/internal/searching"
	"github.com/facetwork/facetwork/examples/internal/swarming"
	"github.com/facetwork/facetwork/hopper/search"
)

// A Problem is what a program makes of its flags: its Game, the default Goal, whether the
// search is Flexible, and the name of its Quantity.
type Problem = search.Posed

// Main parses the command line, calls pose, runs the search and exits. The flags
// that the program has defined with package flag join the runner's own, and must
// have other names. An error from pose is reported as wrong usage.
func Main(name, description string, pose func() (Problem, error)) {
	problem, args := search.Problem{Game: name, Own: &search.OwnGame{Flags: flag.CommandLine, Pose: pose}}, os.Args[1:]
	switch {
	case len(args) > 0 && args[0] == "serve":
		swarming.ServeSearch(name+" serve", args[1:], problem)
	case len(args) > 0 && args[0] == "work":
		swarming.Work(name+" work", args[1:], problem)
	default:
		searching.Main(problem, description+"\nWith serve or work as its first word, it is one side of a swarm.")
	}
}
