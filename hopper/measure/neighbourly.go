package measure

import (
	"slices"

	"github.com/facetwork/facetwork/hopper/rational"
	"github.com/facetwork/facetwork/internal/bitset"
)

// Neighbourliness returns the largest k such that any k vertices are the
// vertex set of a proper face. It is the dimension for a simplex, and otherwise
// at most half the dimension, which is the value of a neighbourly polytope.
//
// It does not list the faces. The work grows as (vertices - dimension)^k at
// worst, which is about the number of facets that such a polytope must have.
func Neighbourliness(p *rational.Polytope) int {
	n, d, facets := len(p.Vertices()), p.Dim(), p.Facets()
	if n == d+1 {
		return d
	}
	s := nonFaceSearch{facets: facets, holders: bitset.Many(n, len(facets)), barred: make([]bool, n)}
	for i, f := range facets {
		for _, v := range f.Vertices {
			s.holders[v].Add(i)
		}
	}
	for k := 2; k <= d/2; k++ {
		s.open = bitset.Many(k+1, len(facets))
		for v := range n {
			if s.captures(v, k) {
				return k - 1
			}
		}
	}
	return d / 2
}

// nonFaceSearch looks for a set of vertices whose least face holds a further
// vertex v. That is so when no facet that misses v holds the whole set.
type nonFaceSearch struct {
	facets  []rational.Facet
	holders []bitset.Set // the facets on each vertex
	open    []bitset.Set // by choices left: the facets that miss v and hold the set so far
	barred  []bool       // v, and the vertices whose branch is taken or done
}

func (s *nonFaceSearch) captures(v, size int) bool {
	clear(s.open[size])
	for i := range s.facets {
		if !s.holders[v].Has(i) {
			s.open[size].Add(i)
		}
	}
	clear(s.barred)
	s.barred[v] = true
	return s.extend(size)
}

// extend branches on one open facet, since the set needs a vertex outside it.
func (s *nonFaceSearch) extend(left int) bool {
	for i := range s.open[left].All() {
		return left > 0 && s.leave(s.facets[i].Vertices, left)
	}
	return true
}

func (s *nonFaceSearch) leave(facet []int, left int) bool {
	var tried []int
	for u, barred := range s.barred {
		if _, inside := slices.BinarySearch(facet, u); inside || barred {
			continue
		}
		s.barred[u], tried = true, append(tried, u)
		s.open[left-1].Intersect(s.open[left], s.holders[u])
		if s.extend(left - 1) {
			return true
		}
	}
	for _, u := range tried {
		s.barred[u] = false
	}
	return false
}
