package twoface

// Method is a way to estimate. The two share nothing but the linear program, so
// each checks the other.
type Method int

const (
	// Transfer counts and draws the triangulations of each face by a transfer
	// matrix, thinned at random if the face is wide. It then adds one face at a
	// time to a population of choices, and replaces those that no longer extend
	// by copies of those that do. No Markov chain has to mix.
	Transfer Method = iota
	// Flips counts and draws the triangulations of each face by annealing a
	// walk of flips, and tests whole choices by plain rejection. It is slower,
	// and out of reach where few choices extend.
	Flips
)

// String returns "transfer" or "flips".
func (m Method) String() string {
	if m == Flips {
		return "flips"
	}
	return "transfer"
}

// Options adjusts a search. Nil and the zero value are the defaults.
type Options struct {
	// Classes makes [All] list one triangulation of each class under the
	// polytope's automorphisms, and [Count] count the classes too.
	Classes bool
	// Budget is the most linear programs that a call may decide, or [Random] for
	// each triangulation; 0 is no limit. Past it the error is a
	// [triangulate.ErrBudget]. [EstimateCount] always finishes its first round.
	Budget int64
	Seed   uint64

	// StdErr is the standard error, in log10, that [EstimateCount] works towards
	// while its budget lasts; 0 is 0.1.
	StdErr float64
	Method Method
	// Width and Draws are the size of a run in its first round. Width is the chains
	// of each area that a thinned transfer matrix keeps; an annealing takes an eighth
	// as many sweeps for each edge. Draws is the size of the population, or the
	// number of attempts. 0 is 256 and 32, and as many again for each 200 points.
	Width, Draws int
	// Workers is the number of goroutines of [EstimateCount]; 0 is one for each
	// processor. No result depends on it.
	Workers int

	// Progress, if not nil, is told of the work done so far, and of the total
	// if that is known, else 0. Calls do not overlap.
	Progress func(done, total int64)
}

func (o *Options) orDefault() Options {
	if o == nil {
		return Options{}
	}
	return *o
}
