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
	// star is set when the table's simplices leave out the origin.
	star bool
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
	s := &search{config: c, star: o.Star && c.Dim() > 0}
	problem := front.Problem{Vectors: c.vectors, Cells: [][]int{c.sweepOrder()}, Fine: o.Fine, Memory: o.limits().Memory}
	if s.star {
		var err error
		if problem.Vectors, problem.Cells, err = c.faceFan(ctx); err != nil {
			return nil, err
		}
		if o.Fine && len(union(slices.Concat(problem.Cells...), nil)) < len(c.points)-1 {
			return s, nil
		}
	}
	if o.Budget > 0 && problem.Cost() > float64(o.Budget)*subsetsPerFront+freeSubsets {
		return nil, ErrBudget
	}
	var err error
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
	size := s.config.Dim() + 1
	simplices, all := make([][]int, len(ids)), make([]int, 0, size*len(ids))
	for i, id := range ids {
		if all = append(all, s.table.Simplex(id)...); s.star {
			all = append(all, s.config.origin)
		}
		simplices[i] = all[i*size : (i+1)*size : (i+1)*size]
	}
	return newTriangulation(s.config, simplices)
}
