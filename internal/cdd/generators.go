package cdd

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/hull"
	"github.com/facetwork/facetwork/internal/textio"
)

// CheckPoint refuses a generator (b, a) that is not a point a/b.
func CheckPoint(g exact.Vector) error {
	if g[0].Sign() < 0 {
		return errors.New("a row of a V-representation starts with 1 for a point")
	}
	if g[0].IsZero() {
		return errors.New("not a polytope: it is unbounded along a ray")
	}
	return nil
}

// Cone returns the inequalities on (t, x) of the cone over an H-representation:
// its rows, t >= 0, and the opposite of each equation.
func (b *Block) Cone() (exact.Matrix, error) {
	cone := append(slices.Clone(b.Rows), make(exact.Vector, b.Rows.Cols()))
	cone[len(b.Rows)][0] = exact.New(1)
	for _, i := range b.Linearity {
		if i < 1 || i > int64(len(b.Rows)) {
			return nil, fmt.Errorf("the linearity names row %d of %d", i, len(b.Rows))
		}
		opposite := slices.Clone(b.Rows[i-1])
		opposite.Negate()
		cone = append(cone, opposite)
	}
	return cone, nil
}

// Generators returns the extreme rays (t, x) of such a cone. They are the facet
// normals of the cone spanned by its inequalities.
func Generators(ctx context.Context, cone exact.Matrix, maxWork int64) (exact.Matrix, error) {
	h, err := hull.OfCone(ctx, cone, maxWork)
	switch {
	case errors.Is(err, hull.ErrFlat):
		return nil, errors.New("not a polytope: the inequalities leave it unbounded or empty")
	case errors.Is(err, hull.ErrTooLarge):
		return nil, fmt.Errorf("%w: the inequalities have too many vertices to find: %w", textio.ErrLimit, err)
	case err != nil:
		return nil, err
	}
	rays := slices.Clone(h.Facets())
	if !slices.ContainsFunc(rays, func(g exact.Vector) bool { return g[0].Sign() > 0 }) {
		return nil, fmt.Errorf("%w: the inequalities have no solution", textio.ErrEmpty)
	}
	slices.SortFunc(rays, exact.Vector.Compare)
	return rays, nil
}
