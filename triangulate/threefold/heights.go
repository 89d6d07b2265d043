package threefold

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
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

// CheckHeights returns an error unless the heights, one for each point, induce the
// FRST in the sense of [Family.FromHeights].
func (a *Ambient) CheckHeights(heights []*big.Rat) error {
	if len(heights) != len(a.heights) || slices.Contains(heights, nil) {
		return fmt.Errorf("each of the %d points needs one height", len(a.heights))
	}
	whole := exact.Integral(heights)
	for _, c := range a.circuits {
		if row := a.family.convexity(c.curve); row.Dot(whole).Sign() <= 0 {
			return fmt.Errorf("the heights are not strictly convex on the circuit %v", row.Index)
		}
	}
	return nil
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
