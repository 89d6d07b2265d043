package hopper

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/facetwork/facetwork/hopper/rational"
)

// ErrInadmissible is wrapped by the error for a polytope that a game does not allow.
var ErrInadmissible = errors.New("the polytope is not admissible")

// A Find is a polytope that has passed the exact check.
type Find struct {
	Verdict
	// Points are the vertices that were searched, rounded as coarsely as keeps
	// their facets and the verdict. [Game.Polytope] reads them as exact numbers.
	Points [][]float64 `json:"points"`
	// Origin says what the search for it started from.
	Origin string `json:"origin"`
	// Seconds and Evaluations are what the run had spent when it was recorded.
	Seconds     float64 `json:"seconds"`
	Evaluations int64   `json:"evaluations"`
}

// Polytope returns the exact polytope that points stand for in this game, such as those of a [Find].
func (g *Game) Polytope(ctx context.Context, points [][]float64) (*rational.Polytope, error) {
	p, err := g.hull(ctx, points)
	if err != nil || !g.Polar {
		return p, err
	}
	return p.Polar(ctx)
}

// hull returns the exact polytope that is searched, which is not yet the polar.
func (g *Game) hull(ctx context.Context, points [][]float64) (*rational.Polytope, error) {
	vertices := make([]rational.Point, len(points))
	for v, p := range points {
		if len(p) != g.Dim {
			return nil, fmt.Errorf("point %d does not have %d coordinates", v+1, g.Dim)
		}
		vertices[v] = g.exact(p)
		if vertices[v] == nil {
			return nil, fmt.Errorf("%w: point %d is outside the domain", ErrInadmissible, v+1)
		}
	}
	p, err := rational.New(ctx, vertices)
	if err == nil && len(p.Vertices()) != len(points) {
		return nil, fmt.Errorf("the points are not the vertices of a polytope of dimension %d", g.Dim)
	}
	return p, err
}

// candidate returns the exact polytope for the judge, if the points are in the
// domain, have the symmetry and meet the constraint.
func (g *Game) candidate(ctx context.Context, points [][]float64) (*rational.Polytope, error) {
	if len(points) > MaxVertices {
		return nil, fmt.Errorf("a find has at most %d vertices", MaxVertices)
	}
	p, err := g.hull(ctx, points)
	if err != nil {
		return nil, err
	}
	if g.Symmetry != nil && !g.Symmetry.Preserves(p.Vertices()) {
		return nil, fmt.Errorf("%w: it lacks the symmetry", ErrInadmissible)
	}
	var s Shape
	if !s.setExact(p) || !g.admits(&s) {
		return nil, fmt.Errorf("%w: it breaks the game's constraint", ErrInadmissible)
	}
	if g.Polar {
		return p.Polar(ctx)
	}
	return p, nil
}

// Write writes a find's polytope in cddlib's V-format, after comments that give
// the game, the value, the origin and any others.
func (g *Game) Write(ctx context.Context, w io.Writer, f Find, comments ...string) error {
	p, err := g.Polytope(ctx, f.Points)
	if err != nil {
		return err
	}
	heading := []string{g.Name + ": value " + f.Decimal(), "origin: " + f.Origin}
	return p.Write(w, append(heading, comments...)...)
}

// Verify checks that a find from elsewhere lies in the domain, has the symmetry,
// meets the constraint and has the verdict it claims. Admissible is shown the
// exact facets, and all the rest is decided in exact arithmetic.
func (g *Game) Verify(ctx context.Context, f Find) (err error) {
	defer catch(&err)
	p, err := g.candidate(ctx, f.Points)
	if err != nil {
		return err
	}
	verdict, err := g.Judge(ctx, p)
	if err == nil && verdict != f.Verdict {
		return errors.New("the find does not have the verdict it claims")
	}
	return err
}
