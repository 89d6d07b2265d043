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

// fan is the cones over the facets that miss the origin, ready to be triangulated.
type fan struct {
	vectors exact.Matrix
	// cells are the cones to search, in a good order to fill them.
	cells [][]int
	// The triangulations of the other cones follow from theirs.
	simplices [][]int
	pyramids  []pyramid
}

// pyramid is a cone with all its points but the apex on one wall.
type pyramid struct {
	base []int
	apex int
}

// newFan returns nil if a fine triangulation is wanted and a point is on no cone.
func (c *Configuration) newFan(ctx context.Context, fine bool) (*fan, error) {
	vectors, cones, err := c.cones(ctx)
	if err != nil {
		return nil, err
	}
	if len(cones) > maxCones {
		return nil, errTooManyCones
	}
	f := &fan{vectors: vectors}
	if fine {
		if len(union(slices.Concat(cones...), nil)) < len(c.points)-1 {
			return nil, nil
		}
		cones = f.setAside(cones)
	}
	sweep, rank, ranked := c.sweepOrder(), make([]int, len(c.points)), 0
	for _, i := range newConeGraph(vectors, cones).bestOrder() {
		for _, v := range sweep {
			if rank[v] == 0 && has(cones[i], v) {
				ranked++
				rank[v] = ranked
			}
		}
		cell := slices.Clone(cones[i])
		slices.SortFunc(cell, func(a, b int) int { return rank[a] - rank[b] })
		f.cells = append(f.cells, cell)
	}
	return f, nil
}

// setAside returns the cones that leave a choice to a fine triangulation, a set that
// every symmetry keeps. A simplex leaves none. Nor does a pyramid over a 2-face whose
// other cone is searched, for its other walls are pyramids over lines of points.
func (f *fan) setAside(cones [][]int) (rest [][]int) {
	d := f.vectors.Cols()
	large := slices.DeleteFunc(slices.Clone(cones), func(cone []int) bool { return len(cone) == d })
	if len(large) == 0 {
		return cones
	}
	f.simplices = slices.DeleteFunc(cones, func(cone []int) bool { return len(cone) > d })
	if d != 4 {
		return large
	}
	// under lists the cones that hold all points but one of each.
	under := make([][]int, len(large))
	for i, cone := range large {
		for j, other := range large {
			if shared(cone, other) == len(cone)-1 {
				under[i] = append(under[i], j)
			}
		}
	}
	for i, cone := range large {
		at := slices.IndexFunc(under[i], func(j int) bool { return under[j] == nil })
		if at < 0 {
			rest = append(rest, cone)
			continue
		}
		other := large[under[i][at]]
		f.pyramids = append(f.pyramids, pyramid{intersection(cone, other), difference(cone, other)[0]})
	}
	return rest
}

// complete appends to the simplices of the cells those of the other cones.
func (f *fan) complete(simplices [][]int) [][]int {
	for _, s := range simplices {
		for _, p := range f.pyramids {
			if shared(s, p.base) == len(s)-1 {
				simplices = append(simplices, append(intersection(s, p.base), p.apex))
			}
		}
	}
	return append(simplices, f.simplices...)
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
	for i, a := range cones {
		g.spare[i] = len(a) - d
		for j, b := range cones[:i] {
			// In dimension 3 a wall is an edge, with one fine triangulation.
			spare := shared(a, b) - (d - 1)
			if d > 3 && spare > 0 && len(vectors.Pick(intersection(a, b)).Independent()) == d-1 {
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
	n := len(g.spare)
	// open and closing are the spare points on a cone's walls with empty and with filled cones.
	done, open, closing := make([]bool, n), make([]int, n), make([]int, n)
	for i, walls := range g.walls {
		for _, w := range walls {
			open[i] += w.spare
		}
	}
	for cut := 0; next >= 0; {
		cost += math.Ldexp(1, cut-closing[next]+g.spare[next])
		cut += open[next] - closing[next]
		order, done[next] = append(order, next), true
		for _, w := range g.walls[next] {
			open[w.cone] -= w.spare
			closing[w.cone] += w.spare
		}
		next = -1
		for i := range n {
			if !done[i] && (next < 0 || open[i]-closing[i] < open[next]-closing[next]) {
				next = i
			}
		}
	}
	return order, cost
}
