package threefold

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/lp"
	"github.com/facetwork/facetwork/triangulate/threefold/internal/leastnorm"
	"github.com/facetwork/facetwork/triangulate/threefold/internal/separate"
)

// sieve finds the extremal ones among distinct generators of the Mori cone.
type sieve struct {
	family *Family
	curves []Vector
	// volumes are those of the curves under one Kähler class.
	volumes exact.Vector
	// guesses is nil where floats are of no help.
	guesses *separate.Cone
	system  *lp.System
}

func (a *Ambient) newSieve(curves []Vector) *sieve {
	f := a.family
	s := &sieve{family: f, curves: curves, system: lp.New(len(f.rays))}
	kahler := a.heights.Sub(slices.Repeat(exact.Vector{a.heights[f.origin]}, len(f.rays)))
	generators := make([]leastnorm.Row, len(curves))
	for i, curve := range curves {
		s.volumes = append(s.volumes, curve.dot(kahler))
		// A relation is fixed by its entries outside any one cone.
		for _, e := range curve {
			if !slices.Contains(a.cones[0][:], e.Index) {
				scaled := float64(e.Value) / s.volumes[i].Float()
				generators[i] = append(generators[i], leastnorm.Term{Index: e.Index, Value: scaled})
			}
		}
	}
	s.guesses = separate.New(generators, len(f.rays))
	return s
}

func (s *sieve) extremal(ctx context.Context) ([]Vector, error) {
	var rays []Vector
	for i, curve := range s.curves {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		keep, err := s.isExtremal(ctx, i)
		if err != nil {
			return nil, err
		}
		if keep {
			rays = append(rays, curve)
		}
	}
	return rays, nil
}

// isExtremal tries to prove the floats' guess, and else asks the linear program
// of all curves.
func (s *sieve) isExtremal(ctx context.Context, i int) (bool, error) {
	if s.guesses != nil {
		form, support := s.guesses.Guess(i)
		if form != nil && s.isGreatestOn(form, i) {
			return true, nil
		}
		if form == nil {
			outside, err := s.isOutside(ctx, i, support)
			if !outside {
				return false, err
			}
		}
	}
	all := make([]int, len(s.curves))
	for j := range all {
		all[j] = j
	}
	return s.isOutside(ctx, i, all)
}

// isGreatestOn reports whether a form, rounded to integers and taken per unit of
// volume, is greater on curve i than on any other. That makes i a vertex of the
// cone's section at volume 1.
func (s *sieve) isGreatestOn(form []float64, i int) bool {
	scale := 0x1p50 / floats.Norm(form, math.Inf(1))
	whole := make(exact.Vector, len(form))
	for k, c := range form {
		whole[k] = exact.New(int64(c * scale))
	}
	own := s.curves[i].dot(whole)
	for j, curve := range s.curves {
		if j != i && exact.Cross(own, s.volumes[j], curve.dot(whole), s.volumes[i]).Sign() <= 0 {
			return false
		}
	}
	return true
}

// isOutside decides whether curve i is outside the cone of the others listed:
// whether some heights bend downwards at it and upwards at those.
func (s *sieve) isOutside(ctx context.Context, i int, others []int) (bool, error) {
	opposite := slices.Clone(s.curves[i])
	for k := range opposite {
		opposite[k].Value = -opposite[k].Value
	}
	s.system.Reset()
	s.system.Add(s.family.convexity(opposite))
	for _, j := range others {
		if j != i {
			s.system.Add(s.family.convexity(s.curves[j]))
		}
	}
	return s.system.Feasible(ctx)
}
