package triangulate

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/triangulate/internal/lift"
)

// ErrNotGeneric is returned for heights that induce a subdivision but no
// triangulation, because some lower facet holds too many points.
var ErrNotGeneric = errors.New("the heights are not generic")

// Height is a type of heights that [FromHeights] takes.
type Height interface {
	int | int64 | float64 | *big.Int | *big.Rat
}

// FromHeights returns the regular triangulation that heights induce: the lower
// hull of the points lifted to them. A float64 stands for its exact value, and
// no step rounds, so heights may differ by any number of orders of magnitude.
func FromHeights[H Height](ctx context.Context, c *Configuration, heights []H) (*Triangulation, error) {
	if len(heights) != len(c.points) {
		return nil, fmt.Errorf("there are %d heights for %d points", len(heights), len(c.points))
	}
	rationals, common := make([]*big.Rat, len(heights)), exact.New(1)
	for i, h := range heights {
		if rationals[i] = rationalOf(h); rationals[i] == nil {
			return nil, fmt.Errorf("height %d is %v", i, h)
		}
		d := exact.FromBig(rationals[i].Denom())
		common = common.Mul(d.Floor(exact.GCD(common, d)))
	}
	whole := make(exact.Vector, len(heights))
	for i, r := range rationals {
		whole[i] = exact.FromBig(r.Num()).Mul(common.Floor(exact.FromBig(r.Denom())))
	}
	return c.lowerHull(ctx, whole)
}

func rationalOf[H Height](height H) *big.Rat {
	switch h := any(height).(type) {
	case int:
		return big.NewRat(int64(h), 1)
	case int64:
		return big.NewRat(h, 1)
	case float64:
		return new(big.Rat).SetFloat64(h)
	case *big.Int:
		if h != nil {
			return new(big.Rat).SetInt(h)
		}
	case *big.Rat:
		return h
	}
	return nil
}

func (c *Configuration) circuitBound(ctx context.Context) (exact.Int, error) {
	p, err := c.hull(ctx)
	if err != nil {
		return exact.Int{}, err
	}
	return lift.CircuitBound(ctx, p)
}

// FineRegularStar returns a fine regular star triangulation and heights that
// induce it. They are the squared lengths of the points, slightly perturbed by
// opts.Seed, with the origin far below. This is one triangulation near the
// Delaunay one and no fair sample; for that see [NewFairSampler].
func FineRegularStar(ctx context.Context, c *Configuration, opts *Options) (*Triangulation, []*big.Int, error) {
	return RefineStar(ctx, c, c.squaredLengths().Bigs(), opts)
}

// RefineStar returns a fine regular star triangulation and heights that induce it, from
// heights for which every point but the origin is a vertex of the lower hull. It sinks the
// origin, and breaks the ties by opts.Seed.
func RefineStar(
	ctx context.Context, c *Configuration, heights []*big.Int, opts *Options,
) (*Triangulation, []*big.Int, error) {
	if c.origin < 0 {
		return nil, nil, errNoOrigin
	}
	convex, ok := fromBigs(heights)
	if !ok || len(convex) != len(c.points) {
		return nil, nil, fmt.Errorf("each of the %d points needs one height", len(c.points))
	}
	bound, err := c.circuitBound(ctx)
	if err != nil {
		return nil, nil, err
	}
	// Noise below 1 cannot outweigh a unit of the given heights in any circuit.
	for i := range convex {
		convex[i] = convex[i].Mul(bound)
	}
	t, generic, err := c.perturbed(ctx, convex, true, rand.New(rand.NewPCG(opts.orDefault().Seed, 0)))
	return t, generic.Bigs(), err
}

// squaredLengths measures the points from the origin, or else from the first.
func (c *Configuration) squaredLengths() exact.Vector {
	lengths := make(exact.Vector, len(c.points))
	for i, v := range c.vectors {
		x := v.Sub(c.vectors[max(c.origin, 0)])
		lengths[i] = x.Dot(x)
	}
	return lengths
}

var errHidden = errors.New("no star triangulation is fine: a point is hidden between the origin and the boundary")

// perturbed adds noise between 0 and 1 to the values of a positive definite
// integer quadratic form, and returns the fine triangulation that they induce,
// with whole heights. It is fine because every other point lies at least 1 above
// the tangent plane at a point.
func (c *Configuration) perturbed(
	ctx context.Context, convex exact.Vector, star bool, random *rand.Rand,
) (*Triangulation, exact.Vector, error) {
	heights := make(exact.Vector, len(c.points))
	for scale := exact.New(1 << 20); ; scale = scale.Mul(exact.New(1 << 8)) {
		for i, h := range convex {
			noise := exact.New(random.Int64N(1 << 62)).Mul(scale).Floor(exact.New(1 << 62))
			heights[i] = h.Mul(scale).Add(noise)
		}
		if star {
			bound, err := c.circuitBound(ctx)
			if err != nil {
				return nil, nil, err
			}
			lift.SinkOrigin(heights, c.origin, bound)
		}
		t, err := c.lowerHull(ctx, heights)
		switch {
		case errors.Is(err, ErrNotGeneric):
		case err != nil:
			return nil, nil, err
		case !t.IsFine():
			return nil, nil, errHidden
		default:
			return t, heights, nil
		}
	}
}
