package measure

import (
	"slices"

	"github.com/facetwork/facetwork/hopper/rational"
	"github.com/facetwork/facetwork/internal/exact"
)

const maxCyclicFacets = 1 << 24

// CyclicFacets returns the facets of the cyclic polytope as increasing bit
// masks, with the vertices in their order along the moment curve. It returns
// nil unless 2 <= dim < vertices <= MaxVertices and there are at most 2^24 facets.
func CyclicFacets(vertices, dim int) []uint64 {
	if dim < 2 || vertices <= dim || vertices > MaxVertices || UpperBound(vertices, dim) > maxCyclicFacets {
		return nil
	}
	// By Gale's evenness condition a facet is made of adjacent pairs and of
	// none, one or both of the end points.
	var facets []uint64
	var pairs func(mask uint64, from, to, left int)
	pairs = func(mask uint64, from, to, left int) {
		if left == 0 {
			facets = append(facets, mask)
			return
		}
		for v := from; v+2*left <= to; v++ {
			pairs(mask|3<<v, v+2, to, left-1)
		}
	}
	last := uint64(1) << (vertices - 1)
	if dim%2 == 0 {
		pairs(0, 0, vertices, dim/2)
		pairs(1|last, 1, vertices-1, dim/2-1)
	} else {
		pairs(1, 1, vertices, dim/2)
		pairs(last, 0, vertices-1, dim/2)
	}
	slices.Sort(facets)
	return facets
}

// UpperBound returns the number of facets of the cyclic d-polytope with n vertices. By
// McMullen's theorem no d-polytope with n vertices has more facets, and none with n
// facets has more vertices. It is exact below 2^53.
func UpperBound(n, d int) float64 {
	choose := func(n, k int) exact.Int { return exact.Binomial(exact.New(int64(n)), k) }
	return choose(n-(d+1)/2, d/2).Add(choose(n-d/2-1, (d+1)/2-1)).Float()
}

// IsCyclic reports whether p has the combinatorial type of a cyclic polytope.
// It fails only with ErrTooManyVertices.
func IsCyclic(p *rational.Polytope) (bool, error) {
	n, d := len(p.Vertices()), p.Dim()
	if d <= 2 {
		return true, nil
	}
	if float64(len(p.Facets())) != UpperBound(n, d) {
		return false, nil
	}
	form, err := Type(p)
	return err == nil && form == CanonicalForm(CyclicFacets(n, d)), err
}
