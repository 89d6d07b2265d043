package hull

import (
	"slices"

	"github.com/facetwork/facetwork/internal/bitset"
)

// FacetsOfFace returns the facets of a face of some dimension, given the vertex sets of that
// face and of the polytope's facets. They are its maximal proper intersections with those.
func FacetsOfFace(face bitset.Set, dim int, facets []bitset.Set) []bitset.Set {
	var maximal []bitset.Set
	meet, size := make(bitset.Set, len(face)), face.Len()
	for _, f := range facets {
		meet.Intersect(face, f)
		if n := meet.Len(); n < max(dim, 1) || n == size || slices.ContainsFunc(maximal, meet.SubsetOf) {
			continue
		}
		maximal = slices.DeleteFunc(maximal, func(s bitset.Set) bool { return s.SubsetOf(meet) })
		maximal = append(maximal, slices.Clone(meet))
	}
	return maximal
}
