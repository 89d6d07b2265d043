package triangulate

import (
	"context"
	"slices"

	"github.com/facetwork/facetwork/triangulate/internal/front"
)

// search is a configuration prepared for one kind of triangulation.
type search struct {
	config *Configuration
	// table is nil if there is plainly no triangulation of that kind.
	table *front.Table
	// fan is set when the table's simplices leave out the origin.
	fan *fan
}

// subsetsPerFront is how many subsets a table examines in the time that a front
// takes, and freeSubsets how many it may whatever the budget.
const (
	subsetsPerFront = 4
	freeSubsets     = 1 << 15
)

func (c *Configuration) newSearch(ctx context.Context, o Options) (*search, error) {
	if o.Star && c.origin < 0 {
		return nil, errNoOrigin
	}
	s := &search{config: c}
	problem := front.Problem{Vectors: c.vectors, Cells: [][]int{c.sweepOrder()}, Fine: o.Fine, Memory: o.limits().Memory}
	var err error
	if o.Star && c.Dim() > 0 {
		if s.fan, err = c.newFan(ctx, o.Fine); s.fan == nil {
			return s, err
		}
		problem.Vectors, problem.Cells = s.fan.vectors, s.fan.cells
	}
	if o.Budget > 0 && problem.Cost() > float64(o.Budget)*subsetsPerFront+freeSubsets {
		return nil, ErrBudget
	}
	s.table, err = front.NewTable(ctx, problem)
	return s, err
}

// sweepOrder sorts the points along the longest of the reduced axes, so that a
// front is a cut across the configuration where it is thin.
func (c *Configuration) sweepOrder() []int {
	order := upTo(len(c.points))
	slices.SortFunc(order, func(a, b int) int {
		for j := c.Dim() - 1; j >= 0; j-- {
			if by := c.vectors[a][j].Cmp(c.vectors[b][j]); by != 0 {
				return by
			}
		}
		return 0
	})
	return order
}

func (s *search) triangulation(ids []int32) *Triangulation {
	simplices, origin := make([][]int, len(ids)), []int(nil)
	for i, id := range ids {
		simplices[i] = s.table.Simplex(id)
	}
	if s.fan != nil {
		simplices, origin = s.fan.complete(simplices), []int{s.config.origin}
	}
	return s.config.joined(simplices, origin)
}

// joined returns the triangulation by copies of some simplices, each with more points.
func (c *Configuration) joined(simplices [][]int, more []int) *Triangulation {
	size := c.Dim() + 1
	all := make([]int, 0, size*len(simplices))
	for i, s := range simplices {
		all = append(append(all, s...), more...)
		simplices[i] = all[i*size : (i+1)*size : (i+1)*size]
	}
	return newTriangulation(c, simplices)
}
