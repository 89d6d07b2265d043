package threefold

import (
	"context"
	"math/big"
	"slices"

	"github.com/facetwork/facetwork/triangulate"
)

// FromHeights returns the triangulation that heights, one for each point, induce
// on the origin and the points of the 2-faces. The heights of points interior to
// facets play no part. [Family.Ambient] then checks that it is fine and star.
func (f *Family) FromHeights(ctx context.Context, heights []*big.Rat) (*triangulate.Triangulation, error) {
	// FromHeights refuses a list of another length, or with a gap.
	if len(heights) == len(f.rays) && !slices.Contains(heights, nil) {
		heights = slices.Clone(heights)
		top := new(big.Rat).Add(slices.MaxFunc(heights, (*big.Rat).Cmp), big.NewRat(1, 1))
		liftFacetPoints(f, heights, top)
	}
	return triangulate.FromHeights(ctx, f.config, heights)
}

// liftFacetPoints gives the points interior to facets a height. One above all
// others keeps them off the lower hull.
func liftFacetPoints[Height any](f *Family, heights []Height, top Height) {
	for v := range heights {
		if v != f.origin && !f.isToric(v) {
			heights[v] = top
		}
	}
}
