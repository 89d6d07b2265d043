package runner

import (
	"flag"
	"os"

	"github.com/facetwork/facetwork/examples/internal/hunt"
	"github.com/facetwork/facetwork/examples/internal/swarming"
	"github.com/facetwork/facetwork/hopper"
)

// A Problem is what a program makes of its flags.
type Problem struct {
	// Game must have a Name that holds every flag which changes the game, since a
	// run directory or a swarm serves one name.
	Game hopper.Game
	// Goal is the default of -goal. Without either, a search runs until it is stopped.
	Goal hopper.Goal
	// Flexible lets the number of vertices change.
	Flexible bool
	// Quantity names the value on the plot.
	Quantity string
}

// Main parses the command line, calls pose, runs the search and exits. The flags
// that the program has defined with package flag join the runner's own, and must
// have other names. An error from pose is reported as wrong usage.
func Main(name, description string, pose func() (Problem, error)) {
	own := &hunt.OwnGame{Flags: flag.CommandLine, Pose: func() (hunt.Posed, error) {
		problem, err := pose()
		return hunt.Posed(problem), err
	}}
	problem, args := hunt.Problem{Game: name, Own: own}, os.Args[1:]
	switch {
	case len(args) > 0 && args[0] == "serve":
		swarming.ServeSearch(name+" serve", args[1:], problem)
	case len(args) > 0 && args[0] == "work":
		swarming.Work(name+" work", args[1:], swarming.Skills{Own: own, Game: name})
	default:
		problem.Main(description + "\nWith serve or work as its first word, it is one side of a swarm.")
	}
}
