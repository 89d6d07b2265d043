package games

import (
	"fmt"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/measure"
)

func checkSize(n int, what string, dim int) error {
	if err := hopper.CheckSize(hopper.MaxVertices, dim); err != nil {
		return err
	}
	if n < dim+2 || n > hopper.MaxVertices {
		return fmt.Errorf("in dimension %d, the number of %s must be from %d to %d", dim, what, dim+2, hopper.MaxVertices)
	}
	if most := measure.UpperBound(n, dim); most > hopper.MaxFacets {
		return fmt.Errorf("%d %s in dimension %d allow a hull of %.0f faces, and the limit is %d",
			n, what, dim, most, hopper.MaxFacets)
	}
	return nil
}
