package hopper

import (
	"context"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/facetwork/facetwork/hopper/rational"
)

// A Start is a polytope of the user's to search from.
type Start struct {
	// Origin names it, and is passed on to every find that descends from it.
	Origin string
	// Points are the vertices as the game searches them. They are moved into the
	// domain and, if they are not admissible as they are, moved slightly. Both
	// may change the value.
	Points [][]float64
}

// StartAt returns the start that stands for p, which is the polytope of interest
// as [Game.Polytope] gives it, up to a translation or what a [Placer] does.
func (g *Game) StartAt(ctx context.Context, p *rational.Polytope, origin string) (Start, error) {
	start, err := Start{Origin: origin}, error(nil)
	switch {
	case p.Dim() != g.Dim:
		err = fmt.Errorf("it has dimension %d, and the search %d", p.Dim(), g.Dim)
	case g.Polar:
		p, err = p.Centred().Polar(ctx)
	}
	if placer, ok := g.Domain.(Placer); ok && err == nil {
		start.Points, err = placer.Place(p)
	} else if err == nil {
		start.Points = p.Floats()
	}
	if err != nil {
		return Start{}, fmt.Errorf("%s: %w", origin, err)
	}
	return start, nil
}

// admit puts a start into the repository.
func (s *search) admit(ctx context.Context, start Start) (err error) {
	defer catch(&err)
	// The ID depends on the start alone, so that a resumed run does not hold it twice.
	id := fnv.New64a()
	_, _ = fmt.Fprint(id, start) // writing to a hash cannot fail
	checking, release := withGrace(ctx)
	defer release()
	t := s.newTurn(ctx, checking, 0)
	t.origin = start.Origin
	if len(start.Points) == 0 || slices.ContainsFunc(start.Points, func(p []float64) bool {
		return len(p) != s.game.Dim || !(norm(p) < math.Inf(1))
	}) {
		return fmt.Errorf("%s: a start needs finite points of dimension %d", start.Origin, s.game.Dim)
	}
	loaded := false
	for size := 0.0; !loaded && size < 1e-3; size = max(1e-9, size*1.5) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		loaded = t.load(s.game.perturb(start.Points, size, t.Random))
	}
	if !loaded && t.err == nil {
		t.err = fmt.Errorf("%s: a start must be admissible, have the game's symmetry if there is one, "+
			"and have %d vertices at most, all its points among them", start.Origin, MaxVertices)
	}
	t.checkHeld()
	// Rescaling may have lost a coincidence among the points as they were given.
	t.judge(start.Points)
	if t.err != nil {
		return t.err
	}
	entry := t.entry()
	entry.ID, entry.Given = id.Sum64()|1, true
	if t.err != nil {
		return t.err
	}
	return s.collect(context.WithoutCancel(ctx), &job{turn: t, report: Report{Child: entry}})
}

// perturb returns the points, moved at random by about size times the largest. If
// scale does not matter, they are first brought to order 1.
func (g *Game) perturb(points [][]float64, size float64, random *rand.Rand) [][]float64 {
	perturbed, free := clonePoints(points), g.free()
	if g.ScaleFree && g.Rescale == nil {
		g.whiten(perturbed)
	}
	largest := 0.0
	for _, p := range perturbed {
		largest = max(largest, norm(p[:free]))
	}
	for _, p := range perturbed {
		for i := range free {
			p[i] += size * largest * random.NormFloat64()
			if g.ScaleFree {
				p[i] /= largest
			}
		}
	}
	return g.project(perturbed)
}
