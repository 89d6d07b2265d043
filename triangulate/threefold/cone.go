package threefold

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/hull"
	"github.com/facetwork/facetwork/lattice"
)

// Cone is the toric Mori cone, given by curves that generate it, and with it the
// toric Kähler cone: the toric classes that are positive on all those curves.
// That is a part of the threefold's own Kähler cone. A Cone is immutable and
// safe for concurrent use.
type Cone struct {
	family          *Family
	curves, inBasis []Vector
}

func (f *Family) newCone(curves []Vector) (*Cone, error) {
	c := &Cone{family: f, curves: curves, inBasis: make([]Vector, len(curves))}
	for i, curve := range curves {
		var err error
		if c.inBasis[i], err = f.inBasis(curve); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// Curves returns the generators as primitive linear relations among the points.
// The caller must not change them.
func (c *Cone) Curves() []Vector { return c.curves }

// Inequalities returns the generators' intersections with the toric classes of
// [Family.Basis], which are the inner normals of the Kähler cone. The caller
// must not change them.
func (c *Cone) Inequalities() []Vector { return c.inBasis }

// KahlerRays returns the primitive extremal rays of the closed toric Kähler cone,
// in the toric classes of [Family.Basis] and in lexicographic order. Their number
// can grow exponentially with h11; past a few seconds of work the error is a
// [lattice.ErrTooLarge].
func (c *Cone) KahlerRays(ctx context.Context) ([][]*big.Int, error) {
	rows := make([][]int64, len(c.inBasis))
	for i, curve := range c.inBasis {
		rows[i] = curve.Dense(c.family.ToricRank())
	}
	dual, err := hull.OfCone(ctx, exact.MatrixOf(rows), hull.DefaultWork)
	if errors.Is(err, hull.ErrTooLarge) {
		return nil, fmt.Errorf("%w: the Kähler cone has too many rays to list", lattice.ErrTooLarge)
	}
	if err != nil {
		return nil, err
	}
	var rays [][]*big.Int
	for _, r := range slices.SortedFunc(slices.Values(dual.Facets()), exact.Vector.Compare) {
		rays = append(rays, r.Bigs())
	}
	return rays, nil
}
