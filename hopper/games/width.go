package games

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/domain"
	"github.com/facetwork/facetwork/hopper/prismatoid"
	"github.com/facetwork/facetwork/hopper/rational"
)

// MaxWidthDim is the greatest dimension of [Width].
const MaxWidthDim = 8

// Width is the game of the widest prismatoid. The value is the number of steps
// from one base to the other, from facet to adjacent facet; one that exceeds the
// dimension refutes the Hirsch conjecture. Random starts have the given number
// of vertices; for others, see [Prismatoids]. fitness names some of
// [WidthFitness] or [Branching]; the default is "density". In dimension 5 the
// move is [Torus].
//
// The uptick lets a vertex be added only if the width grows or the number of
// shortest paths falls. The downtick lets one be deleted only if neither the
// width nor the mean distance between the bases' neighbours falls.
func Width(vertices, dim int, fitness ...string) (hopper.Game, error) {
	start, err := Prismatoids{Vertices: vertices, Dim: dim}.Start()
	if err != nil {
		return hopper.Game{}, err
	}
	if len(fitness) == 0 {
		fitness = []string{"density"}
	}
	game := hopper.Game{
		Name: fmt.Sprintf("prismatoid width, dimension %d, by %s", dim, strings.Join(fitness, ",")), Dim: dim,
		Domain: domain.Planes{}, ScaleFree: true,
		Start:      start,
		Admissible: isPrismatoid,
		Propose: func(s *hopper.Shape) hopper.Verdict {
			width, _ := measurePaths(s, false, (*basePaths).shortest)
			return hopper.Verdict{Value: width}
		},
		Judge: func(_ context.Context, p *rational.Polytope) (hopper.Verdict, error) {
			q, err := prismatoid.New(p)
			if err != nil {
				return hopper.Verdict{}, err
			}
			return hopper.Verdict{Value: q.Width()}, nil
		},
		Uptick: func(before, after *hopper.Shape) bool {
			was, paths := measurePaths(before, false, (*basePaths).shortest)
			width, now := measurePaths(after, false, (*basePaths).shortest)
			return width > was || width == was && now < paths
		},
		Downtick: func(before, after *hopper.Shape) bool {
			was, distance := measurePaths(before, true, (*basePaths).meanDistance)
			width, now := measurePaths(after, true, (*basePaths).meanDistance)
			return width >= was && now >= distance
		},
		Hint: func(s *hopper.Shape) int {
			_, paths := measurePaths(s, false, (*basePaths).shortest)
			return int(min(paths, math.MaxInt32))
		},
	}
	for _, name := range fitness {
		f, err := widthFitness(name)
		if err != nil {
			return hopper.Game{}, err
		}
		game.Fitness = append(game.Fitness, f)
	}
	if dim == 5 {
		game.Moves = []hopper.Move{Torus{}}
	}
	return game, nil
}

// Prismatoids describes random starts for [Width]. Each base is drawn from an ellipsoid.
type Prismatoids struct {
	Vertices, Dim int
	// Top is the number of vertices on the top base. By default it has half of
	// them, or one time in four a vertex fewer.
	Top int
	// Round makes the ellipsoids spheres. Otherwise the top is thin in the later
	// half of its coordinates and the bottom in the earlier half, by one random
	// factor, because the known wide prismatoids have such proportions.
	Round bool
}

// Start returns the function for [hopper.Game.Start].
func (p Prismatoids) Start() (func(*rand.Rand) [][]float64, error) {
	least := p.Dim + 1
	switch {
	case p.Dim < 3 || p.Dim > MaxWidthDim:
		return nil, fmt.Errorf("the dimension of a prismatoid must be from 3 to %d", MaxWidthDim)
	case p.Vertices < 2*least || p.Vertices > hopper.MaxVertices:
		return nil, fmt.Errorf("in dimension %d, the number of vertices must be from %d to %d",
			p.Dim, 2*least, hopper.MaxVertices)
	case p.Top != 0 && (p.Top < least || p.Vertices-p.Top < least):
		return nil, fmt.Errorf("in dimension %d, each base needs at least %d vertices", p.Dim, least)
	}
	return p.draw, nil
}

func (p Prismatoids) draw(random *rand.Rand) [][]float64 {
	top := cmp.Or(p.Top, max(p.Dim+1, p.Vertices/2-random.IntN(4)/3))
	thin := 1.0
	if !p.Round {
		thin = math.Pow(10, -1-random.Float64())
	}
	points := hopper.Sphere(random, p.Vertices, p.Dim-1)
	for v, point := range points {
		narrow, level := point[p.Dim/2:], 1.0
		if v >= top {
			narrow, level = point[:p.Dim/2], -1
		}
		for i := range narrow {
			narrow[i] *= thin
		}
		points[v] = append(point, level)
	}
	return points
}
