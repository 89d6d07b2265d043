package hopper

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/facetwork/facetwork/hopper/rational"
)

// A Game is a problem about polytopes. Its functions are called concurrently,
// and must neither change nor keep the Shape they are shown. If one panics, the
// search ends with an error.
type Game struct {
	// Name identifies the problem, with the parameters that matter. A stored
	// run is resumed only under the same name.
	Name string
	// Dim is the dimension.
	Dim int
	// Domain is where vertices may lie. With nil, that is anywhere.
	Domain Domain
	// Symmetry, if not nil, holds the search to polytopes that the group maps to
	// themselves. Moves then take whole orbits of vertices.
	Symmetry *Group
	// Simplicial holds the search to simplicial polytopes.
	Simplicial bool
	// ScaleFree says that magnifying a polytope changes nothing that matters to
	// the game. Its finds are then stored with small integer coordinates.
	ScaleFree bool
	// Polar makes the polytope of interest the polar of the one searched, about
	// the origin, which must be interior. So its number of facets is fixed.
	// Judge and Find.Polytope see the polar; everything else sees the Shape.
	Polar bool

	// Start returns random points for a fresh start; see [Sphere]. They are moved
	// into the domain, and with a symmetry replaced by as many that form orbits.
	// It is called again if they are not admissible or, in a search that is not
	// flexible, not all vertices.
	Start func(*rand.Rand) [][]float64
	// Admissible, if not nil, is the constraint that every polytope must meet.
	// A find meets it as it is stored, with its exact facets.
	Admissible func(*Shape) bool
	// Fitness holds at least one function to maximise. Turns take them in
	// rotation, so a polytope stuck under one may be freed by another.
	Fitness []Fitness
	// Propose gives the verdict as the floats see it.
	Propose func(*Shape) Verdict
	// Judge gives the verdict exactly, on the polytope as it is stored. It alone
	// decides what is found. With [ErrInadmissible] it turns a polytope down,
	// and any other error ends the search. A search that is stopped waits only a
	// moment for it.
	Judge func(context.Context, *rational.Polytope) (Verdict, error)

	// Moves are taken at random, one for each turn. The default is [Anneal].
	Moves []Move
	// Uptick and Downtick, if not nil, say whether a move may add or delete a
	// vertex in a flexible search. Without them, it drifts to ever more
	// vertices or to a simplex.
	Uptick, Downtick func(before, after *Shape) bool
	// Rescale returns the vertices of an equivalent, well-proportioned polytope.
	// The default whitens the polytope, wherever that leaves its fitness as it is.
	// A result that is not admissible, in the domain and symmetric goes unused.
	Rescale func(*Shape) [][]float64
	// Hint, if not nil, is a count that a [Guide] may learn to predict.
	Hint func(*Shape) int
}

// A Fitness is a stand-in for the goal, with smaller steps.
type Fitness struct {
	Name string
	// Score is larger for better polytopes. NaN ends the search with an error.
	Score func(*Shape) float64
	// Step is the size of a typical small change in Score, which sets the
	// temperature of [Anneal]. The default is 1.
	Step float64
}

// Sphere returns n points drawn uniformly from the unit sphere of R^dim. They
// are all vertices.
func Sphere(random *rand.Rand, n, dim int) [][]float64 {
	points := make([][]float64, n)
	for v := range points {
		p := make([]float64, dim)
		for i := range p {
			p[i] = random.NormFloat64()
		}
		scale(p, 1/norm(p))
		points[v] = p
	}
	return points
}

// CheckSize returns an error unless a search can have n vertices in dimension dim.
func CheckSize(n, dim int) error {
	if dim < 2 || dim > MaxDim {
		return fmt.Errorf("the dimension must be from 2 to %d", MaxDim)
	}
	if n <= dim || n > MaxVertices {
		return fmt.Errorf("in dimension %d, the number of vertices or facets must be from %d to %d", dim, dim+1, MaxVertices)
	}
	return nil
}

// Check returns an error if a search cannot play the game.
func (g *Game) Check() error {
	if err := CheckSize(MaxVertices, g.Dim); err != nil {
		return err
	}
	switch {
	case g.free() < 1 || g.free() > g.Dim:
		return errors.New("the domain must leave a vertex at least one free coordinate")
	case g.Symmetry != nil && g.Symmetry.dim != g.Dim:
		return fmt.Errorf("the symmetry acts in dimension %d, and the game has dimension %d", g.Symmetry.dim, g.Dim)
	case g.Start == nil || g.Propose == nil || g.Judge == nil || len(g.Fitness) == 0:
		return errors.New("a game needs Start, Fitness, Propose and Judge")
	}
	for _, f := range g.Fitness {
		if f.Score == nil || !(f.Step >= 0) {
			return fmt.Errorf("fitness %q needs a Score, and a Step that is not negative", f.Name)
		}
	}
	return nil
}

func (g *Game) admits(s *Shape) bool {
	return s.dim == g.Dim && (!g.Simplicial || s.Simplicial()) && (g.Admissible == nil || g.Admissible(s))
}
