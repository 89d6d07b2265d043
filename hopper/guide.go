package hopper

import "encoding"

// A Guide weighs the hyperplanes from which [Hop] builds its regions, and may
// learn from how the hops turn out. Agents call it concurrently. It must not
// change a Question, nor keep one or its slices after the call.
type Guide interface {
	// Weigh sets weights[i] to a positive number, proportional to the chance
	// that q.Planes[i] bounds a region that gives a better polytope.
	Weigh(q *Question, weights []float64)
	// Learn is told that q.Planes bounded a region with this outcome.
	Learn(q *Question, outcome Outcome)
}

// A Learner is a Guide whose state can be saved, or sent to another machine.
type Learner interface {
	Guide
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// A Question shows a Guide a polytope and some hyperplanes through its vertices.
type Question struct {
	// Points are the vertices, rescaled to about unit variance if the game allows.
	Points [][]float64
	// Layer is 0 unless the domain is [Layered]. Then it is 1 if the last
	// coordinate of the region sought is positive, and otherwise -1.
	Layer int
	// Planes each have a unit normal a followed by an offset b, and stand for
	// a.x + b = 0. Their signs are arbitrary.
	Planes [][]float64
	// Through has, for each plane, the set of the vertices on it: bit i is Points[i].
	Through []uint64
	// Hint is the value of [Game.Hint], a count that a guide may learn to
	// predict as a side task, or -1 if the game has none.
	Hint int
}

// Outcome is how a hop turned out.
type Outcome int

// The outcomes, in the order of the classes in the Hopper paper's A.11.4.
const (
	// Improved means that moving some vertex into the region raised the fitness.
	Improved Outcome = iota
	// Infeasible means that the region, or each polytope made from it, was inadmissible.
	Infeasible
	// NoBetter means that there were admissible polytopes, but none was fitter.
	NoBetter
)
