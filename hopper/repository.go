package hopper

import (
	"context"
	"math/rand/v2"
)

// A Repository is what the agents of a run share: the polytopes they work on,
// the finds, and the work done. [Pool] keeps it in memory. Its methods are safe
// for concurrent use. Neither side changes a value after passing it.
type Repository interface {
	// Take draws a polytope for a turn under the given fitness function, or nil
	// if there is none. The entry stays where it is.
	Take(ctx context.Context, fitness int, random *rand.Rand) (*Entry, error)
	// Put takes in the result of a turn.
	Put(ctx context.Context, report Report) error
	// Record stores a find, unless it holds one of the same verdict and number
	// of vertices. Once it returns, the find is as safe as the repository can
	// make it.
	Record(ctx context.Context, find Find) error
	// State returns the finds and the work done.
	State(ctx context.Context) (State, error)
}

// RandomOrigin is the origin of a polytope that descends from [Game.Start].
const RandomOrigin = "random start"

// An Entry is a polytope in a repository.
type Entry struct {
	// ID is random, and not 0.
	ID     uint64      `json:"id"`
	Points [][]float64 `json:"points"`
	// Scores has a value for each of the game's fitness functions.
	Scores []float64 `json:"scores"`
	// Origin says what its line of descent started from.
	Origin string `json:"origin"`
	// Failures counts the turns on it, and on its equals before it, since the
	// last improvement. The repository sets it.
	Failures int `json:"failures"`
	// Enough says that it has the goal's value, in a search that then sheds vertices.
	Enough bool `json:"enough,omitempty"`
	// Given marks a start from the user, which is never replaced or evicted.
	Given bool `json:"given,omitempty"`
}

// A Report is the result of a turn.
type Report struct {
	// Parent is the ID of the entry that was taken, or 0.
	Parent uint64 `json:"parent,omitempty"`
	// Child is the polytope to store, or nil if the turn made a worse one.
	Child *Entry `json:"child,omitempty"`
	// Replaces says that Child is at least as fit as Parent, with as many
	// vertices, and Improved that it is fitter.
	Replaces bool `json:"replaces,omitempty"`
	Improved bool `json:"improved,omitempty"`
	// Work is what the turn cost.
	Work Work `json:"work"`
}

// Work is an amount of searching.
type Work struct {
	Turns int64 `json:"turns"`
	// Evaluations counts the candidates whose fitness was computed.
	Evaluations int64 `json:"evaluations"`
	// Seconds is time by the clock, summed over the processes of a run.
	Seconds float64  `json:"seconds"`
	Hops    HopCount `json:"hops"`
}

// HopCount counts the regions that [Hop] tried, and those that raised the fitness.
type HopCount struct {
	Tried     int64 `json:"tried"`
	Improving int64 `json:"improving"`
}

func (w *Work) add(more Work) {
	w.Turns += more.Turns
	w.Evaluations += more.Evaluations
	w.Seconds += more.Seconds
	w.Hops.Tried += more.Hops.Tried
	w.Hops.Improving += more.Hops.Improving
}

// State is how far a run has come.
type State struct {
	Work
	// Finds are in the order recorded: a later State only adds to them.
	Finds []Find `json:"finds"`
}
