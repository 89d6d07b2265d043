package threefold

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/triangulate/threefold/internal/leastnorm"
)

// MaxGap is the largest [Tip.Gap] of a tip that is returned.
const MaxGap = 1e-4

// ErrTip is returned when floating point could not find the tip to within [MaxGap].
var ErrTip = errors.New("the tip of the stretched Kähler cone failed its check")

// Tip is the shortest Kähler class that gives each generator of a [Cone] a volume
// of at least 1. Length is Euclidean in the coordinates of [Family.Basis], so the
// tip depends on the basis. For a least volume of c, multiply it by c.
type Tip struct {
	// Point has h11 coordinates, of which those past the toric classes are 0.
	// Taken at the exact values of its floats, it is proven to be feasible.
	Point []float64
	// Gap is proven to be at least 1 - |true tip| / |Point|.
	Gap float64
}

// Tip returns the tip of the stretched Kähler cone. A dual active-set method
// finds it in floating point, and integers check its feasibility and its gap.
func (c *Cone) Tip(ctx context.Context) (Tip, error) {
	rows := make([]leastnorm.Row, len(c.inBasis))
	for i, curve := range c.inBasis {
		rows[i] = make(leastnorm.Row, len(curve))
		for j, e := range curve {
			rows[i][j] = leastnorm.Term{Index: e.Index, Value: float64(e.Value)}
		}
	}
	point, multipliers, err := leastnorm.Solve(ctx, rows, c.family.ToricRank())
	if errors.Is(err, leastnorm.ErrStuck) {
		err = fmt.Errorf("%w: %w", ErrTip, err)
	}
	if err != nil {
		return Tip{}, err
	}
	return c.certify(point, multipliers)
}

// certify makes a proposed optimum feasible, and bounds its gap.
func (c *Cone) certify(point, multipliers []float64) (Tip, error) {
	t, err := c.stretch(point)
	if err != nil {
		return Tip{}, err
	}
	y, err := newDyadic(multipliers)
	if err != nil || slices.Min(multipliers) < 0 {
		return Tip{}, fmt.Errorf("%w: its multipliers are not all non-negative numbers", ErrTip)
	}
	// For y >= 0 and a feasible s, sum y <= y A s <= |y A| |s|.
	var sum exact.Int
	combination := make(exact.Vector, len(point))
	for i, weight := range y.whole {
		sum = sum.Add(weight)
		for _, e := range c.inBasis[i] {
			combination[e.Index] = combination[e.Index].Add(weight.Mul(exact.New(e.Value)))
		}
	}
	// So r = |true tip| / |t| has r^2 >= least / most, and 1 - r <= 1 - r^2.
	least := sum.Mul(t.scale).Mul(sum.Mul(t.scale))
	most := combination.Dot(combination).Mul(t.whole.Dot(t.whole))
	if most.IsZero() {
		return Tip{}, fmt.Errorf("%w: its multipliers bound nothing", ErrTip)
	}
	gap := quotient(most.Sub(least), most)
	if gap > MaxGap {
		return Tip{}, fmt.Errorf("%w: its relative gap is %.2g", ErrTip, gap)
	}
	if gap > 0 {
		gap = math.Nextafter(gap, 1)
	}
	padding := make([]float64, len(c.family.basis)-len(point))
	return Tip{Point: append(point, padding...), Gap: gap}, nil
}

// stretch changes point, which rounding may have left just outside the stretched
// cone, into one that is exactly inside. It returns the exact value of that.
func (c *Cone) stretch(point []float64) (dyadic, error) {
	for margin := 0x1p-52; margin < MaxGap; margin *= 2 {
		t, err := newDyadic(point)
		if err != nil {
			break
		}
		least := t.scale
		for _, curve := range c.inBasis {
			if volume := curve.dot(t.whole); volume.Cmp(least) < 0 {
				least = volume
			}
		}
		if least.Cmp(t.scale) == 0 {
			return t, nil
		}
		if least.Sign() <= 0 {
			break
		}
		factor := quotient(t.scale, least) * (1 + margin)
		for i := range point {
			point[i] *= factor
		}
	}
	return dyadic{}, fmt.Errorf("%w: it is not feasible", ErrTip)
}
