package estimate

import (
	"context"
	"errors"
	"math"
	"math/big"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/twoface"
)

// Budgets for the 2-face triangulations at effort 1.
const (
	// An exact count is tried when the estimate is at most exactTwoFaces, with
	// this many linear programs.
	exactTwoFaces      = 30_000
	exactTwoFaceBudget = 8 * exactTwoFaces
	// The estimate works towards this standard error, within its linear programs.
	twoFaceStdErr       = 0.1
	twoFaceSampleBudget = 1_000_000
)

// TwoFaceClasses returns the exact number of classes of FRSTs that differ on the
// 2-faces, up to automorphisms of the polytope. For a 4-polytope it bounds from
// above the number of distinct Calabi-Yau threefolds.
//
// It counts them one by one. Past its budget, which at effort 1 is enough for some
// 100,000 2-face triangulations, it returns [triangulate.ErrBudget].
func TwoFaceClasses(ctx context.Context, p *lattice.Polytope, opts *Options) (int, error) {
	j, err := newJob(ctx, p, opts)
	if err != nil {
		return 0, err
	}
	tally, err := j.countTwoFaces(ctx, true)
	if err != nil {
		return 0, err
	}
	return int(tally.Classes), nil
}

func (j *job) countTwoFaces(ctx context.Context, classes bool) (twoface.Tally, error) {
	o := &twoface.Options{Classes: classes, Budget: j.scaled(exactTwoFaceBudget), Progress: j.Progress}
	return twoface.Count(ctx, j.config, o)
}

// twoFaces bounds, estimates or counts the 2-face triangulations, given an upper
// bound on the FRSTs. The classes are nil unless they were counted.
func (j *job) twoFaces(ctx context.Context, frsts Bound) (n Number, classes *big.Int, err error) {
	if n, err = j.twoFaceBounds(ctx, frsts); err != nil || j.BoundsOnly {
		return n, nil, err
	}
	most := math.Log10(float64(j.scaled(exactTwoFaces)))
	if n.Method != Exact && log10(n.Upper.Value) > most {
		e, err := twoface.EstimateCount(ctx, j.config, &twoface.Options{
			StdErr: twoFaceStdErr / math.Sqrt(j.Effort), Budget: j.scaled(twoFaceSampleBudget),
			Seed: j.Seed, Workers: j.Workers, Progress: j.Progress,
		})
		if err == nil {
			n = n.withEstimate(e)
		} else if !triangulate.OutOfReach(err) {
			return n, nil, err
		}
	}
	if n.likely() > most {
		return n, nil, nil
	}
	tally, err := j.countTwoFaces(ctx, true)
	if errors.Is(err, lattice.ErrTooLarge) { // the group is
		tally, err = j.countTwoFaces(ctx, false)
	}
	if triangulate.OutOfReach(err) {
		return n, nil, nil
	}
	if tally.Classes > 0 {
		classes = big.NewInt(tally.Classes)
	}
	return counted(big.NewInt(tally.Triangulations)), classes, err
}
