package triangulate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
)

// cones returns the points as vectors from the origin, and the points of each
// facet that misses it. Star triangulations are the triangulations of the fan
// over those facets.
func (c *Configuration) cones(ctx context.Context) (exact.Matrix, [][]int, error) {
	facets, err := c.facets(ctx)
	if err != nil {
		return nil, nil, err
	}
	facets = slices.DeleteFunc(slices.Clone(facets), func(f []int) bool { return has(f, c.origin) })
	vectors := make(exact.Matrix, len(c.points))
	for i, v := range c.vectors {
		vectors[i] = v.Sub(c.vectors[c.origin])[:c.Dim()]
	}
	return vectors, facets, nil
}

// faceFan returns the cones in a good order to fill them.
func (c *Configuration) faceFan(ctx context.Context) (exact.Matrix, [][]int, error) {
	vectors, facets, err := c.cones(ctx)
	if err != nil {
		return nil, nil, err
	}
	if len(facets) > maxCones {
		return nil, nil, errTooManyCones
	}
	var cells [][]int
	sweep, rank, ranked := c.sweepOrder(), make([]int, len(c.points)), 0
	for _, f := range newConeGraph(vectors, facets).bestOrder() {
		for _, v := range sweep {
			if rank[v] == 0 && has(facets[f], v) {
				ranked++
				rank[v] = ranked
			}
		}
		cell := slices.Clone(facets[f])
		slices.SortFunc(cell, func(a, b int) int { return rank[a] - rank[b] })
		cells = append(cells, cell)
	}
	return vectors, cells, nil
}

const maxCones = 4096

var errTooManyCones = fmt.Errorf("%w: star triangulations are searched on at most %d facets", lattice.ErrTooLarge, maxCones)

// coneGraph predicts the number of fronts for an order of the cones. A wall
// between a filled cone and an empty one multiplies them by its own number of
// triangulations, which about doubles with each point beyond a simplex's.
type coneGraph struct {
	spare []int // the points of each cone beyond a simplex's
	walls [][]wall
}

type wall struct{ cone, spare int }

func newConeGraph(vectors exact.Matrix, cones [][]int) coneGraph {
	d := vectors.Cols()
	g := coneGraph{spare: make([]int, len(cones)), walls: make([][]wall, len(cones))}
	var common []int
	for i, a := range cones {
		g.spare[i] = len(a) - d
		for j, b := range cones[:i] {
			common = slices.DeleteFunc(append(common[:0], a...), func(v int) bool { return !has(b, v) })
			if len(common) >= d-1 && len(vectors.Pick(common).Independent()) == d-1 {
				spare := len(common) - (d - 1)
				if d <= 3 { // a wall is an edge, with one fine triangulation
					spare = 0
				}
				g.walls[i], g.walls[j] = append(g.walls[i], wall{j, spare}), append(g.walls[j], wall{i, spare})
			}
		}
	}
	return g
}

// bestOrder grows a ball of cones greedily from several starts.
func (g coneGraph) bestOrder() []int {
	var best []int
	least := math.Inf(1)
	for start := 0; start < len(g.spare); start += 1 + len(g.spare)*len(g.spare)/2048 {
		if order, cost := g.orderFrom(start); best == nil || cost < least {
			best, least = order, cost
		}
	}
	return best
}

func (g coneGraph) orderFrom(next int) (order []int, cost float64) {
	// Each wall weighs a little even if rigid, since it lengthens the front.
	const unit = 8
	n := len(g.spare)
	done, touched, growth, closing := make([]bool, n), make([]bool, n), make([]int, n), make([]int, n)
	for i, walls := range g.walls {
		for _, w := range walls {
			growth[i] += unit*w.spare + 1
		}
	}
	for cut := 0; next >= 0; {
		cost += math.Ldexp(1, cut-closing[next]+g.spare[next])
		order, done[next] = append(order, next), true
		for _, w := range g.walls[next] {
			if done[w.cone] {
				cut -= w.spare
				continue
			}
			cut, touched[w.cone] = cut+w.spare, true
			closing[w.cone] += w.spare
			growth[w.cone] -= 2 * (unit*w.spare + 1)
		}
		next = -1
		for i := range n {
			if touched[i] && !done[i] && (next < 0 || growth[i] < growth[next]) {
				next = i
			}
		}
	}
	return order, cost
}
