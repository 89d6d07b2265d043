package study

import (
	"context"
	"fmt"

	"github.com/facetwork/facetwork/hopper/search"
)

func (s *study) monotone(ctx context.Context) error {
	table := s.Section.Add("Table of section 4.2", "f(n,d) is the most vertices on a monotone path of a d-polytope "+
		"with n facets. The upper bounds are those that the paper quotes; in dimension 5 they are the most vertices "+
		"that such a polytope has. A path that reaches one settles f.",
		"(n,d)", "before the paper", "paper", "ours", "upper bound", "seconds", "evaluations")
	for _, c := range []struct{ facets, dim, before, paper, upper int }{
		{9, 5, 1, 30, 30}, {10, 5, 40, 41, 42}, {11, 5, 32, 55, 56}, {9, 6, 27, 29, 29},
	} {
		problem := search.Problem{Game: search.Monotone, Size: c.facets, Dim: c.dim, Goal: c.upper}
		if c.facets == 11 && !s.Open {
			problem.Goal = c.paper
		}
		_, result, err := s.search(ctx, problem, 0)
		if err != nil {
			return err
		}
		bound := func(value int) string {
			if value == c.upper {
				return fmt.Sprint("= ", value)
			}
			return fmt.Sprint("≥ ", value)
		}
		name := fmt.Sprintf("(%d,%d)", c.facets, c.dim)
		seconds, evaluations := cost(result.Best)
		table.Row(name, bound(c.before), bound(c.paper), bound(result.Best.Value), fmt.Sprint(c.upper), seconds, evaluations)
		s.Headline("Longest monotone path f"+name, bound(c.paper), bound(result.Best.Value))
	}
	return nil
}

func (s *study) neighbourly(ctx context.Context) error {
	table := s.Section.Add("Section 4.3", "The paper finds neighbourly polytopes that are not cyclic for "+
		"(vertices, dimension) from (10,6) to (13,8). It gives no coordinates or counts. Such polytopes were known "+
		"before it.", "(n,d)", "found, and not cyclic", "seconds", "evaluations")
	sizes, found := [][2]int{{10, 6}, {11, 6}, {12, 6}, {13, 6}, {12, 8}, {13, 8}}, 0
	for _, c := range sizes {
		_, result, err := s.search(ctx, search.Problem{Game: search.Neighbourly, Size: c[0], Dim: c[1]}, 0)
		if err != nil {
			return err
		}
		answer := "no"
		if result.Reached {
			answer, found = "yes", found+1
		}
		seconds, evaluations := cost(result.Best)
		table.Row(fmt.Sprintf("(%d,%d)", c[0], c[1]), answer, seconds, evaluations)
	}
	s.Headline("Sizes with a neighbourly polytope that is not cyclic", "(10,6) to (13,8)",
		fmt.Sprintf("%d of %d", found, len(sizes)))
	return nil
}
