package threefold

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/lp"
	"github.com/facetwork/facetwork/triangulate"
)

// Ambient is the projective toric fourfold of an FRST. Its cones of curves
// depend on the whole triangulation, and not only on the 2-faces. It is
// immutable and safe for concurrent use.
type Ambient struct {
	family        *Family
	triangulation *triangulate.Triangulation
	cones         [][4]int
	circuits      []circuit
	heights       exact.Vector
}

// circuit is the primitive linear relation among the rays of two cones that
// share a wall. It is positive on the two rays off the wall, and is proportional
// to the intersections of the wall's curve with the toric divisors.
type circuit struct {
	curve Vector
	// walls is how many have this relation.
	walls int
}

// Ambient checks exactly that a triangulation of the family's configuration is
// fine, star and regular, and returns its toric variety. If it is not, the error
// is an [ErrNotFine], [ErrNotStar] or [ErrNotRegular] that says why.
func (f *Family) Ambient(ctx context.Context, t *triangulate.Triangulation) (*Ambient, error) {
	cones, err := f.cones(t)
	if err != nil {
		return nil, err
	}
	a := &Ambient{family: f, triangulation: t, cones: cones, circuits: f.circuits(cones)}
	system := lp.New(len(f.rays))
	for _, c := range a.circuits {
		system.Add(f.convexity(c.curve))
	}
	proof, err := system.Solve(ctx)
	if err != nil {
		return nil, err
	}
	if proof.X == nil {
		return nil, a.whyIrregular(proof.Y)
	}
	a.heights = proof.X
	liftFacetPoints(f, a.heights, slices.MaxFunc(a.heights, exact.Int.Cmp).Add(exact.New(1)))
	return a, nil
}

func (f *Family) circuits(cones [][4]int) []circuit {
	sides := make([]tuple, 0, 4*len(cones))
	for _, cone := range cones {
		facets := facetsOf(cone)
		sides = append(sides, facets[:]...)
	}
	// The fan is complete, so sorting pairs the two sides of each wall.
	slices.Sort(sides)
	curves := make([]Vector, 0, len(sides)/2)
	entries := make(Vector, 0, 5*cap(curves))
	for pair := range slices.Chunk(sides, 2) {
		points := [5]int{pair[0].at(0), pair[0].at(1), pair[0].at(2), pair[0].at(3), pair[1].at(3)}
		coefficients := f.relationOf(points)
		exact.SmallPrimitive(coefficients[:])
		start := len(entries)
		for i, c := range coefficients {
			if coefficients[4] < 0 {
				c = -c
			}
			if c != 0 {
				entries = append(entries, Entry{points[i], c})
			}
		}
		curve := slices.Clip(entries[start:])
		curve.sort()
		curves = append(curves, curve)
	}
	slices.SortFunc(curves, Vector.compare)
	var circuits []circuit
	for i, curve := range curves {
		if i == 0 || !slices.Equal(curve, curves[i-1]) {
			circuits = append(circuits, circuit{curve: curve})
		}
		circuits[len(circuits)-1].walls++
	}
	return circuits
}

// convexity returns the form on heights that is positive when they bend upwards
// at a curve's walls. The origin makes its coefficients sum to zero, so it costs
// nothing that the linear program takes heights to be non-negative.
func (f *Family) convexity(curve Vector) *lp.Row {
	affine := append(make(Vector, 0, len(curve)+1), curve...)
	var degree int64
	for _, e := range curve {
		degree += e.Value
	}
	if degree != 0 {
		affine = append(affine, Entry{f.origin, -degree})
		affine.sort()
	}
	return affine.row()
}

// whyIrregular words Farkas's certificate, which has a weight for each circuit.
func (a *Ambient) whyIrregular(weights exact.Vector) error {
	const mostShown = 6
	var circuits [][]int
	for i, weight := range weights {
		if weight.IsZero() {
			continue
		}
		var points []int
		for _, e := range a.circuits[i].curve {
			points = append(points, e.Index)
		}
		circuits = append(circuits, points)
	}
	shown := fmt.Sprint(circuits[:min(len(circuits), mostShown)])
	if len(circuits) > mostShown {
		shown += fmt.Sprintf(" and %d more", len(circuits)-mostShown)
	}
	return fmt.Errorf("%w: no heights are convex on all of the circuits %s", ErrNotRegular, shown)
}

// Triangulation returns the FRST.
func (a *Ambient) Triangulation() *triangulate.Triangulation { return a.triangulation }

// Heights returns small non-negative integers, one for each point, that induce
// the FRST. They are a rounded multiple of a linear program's optimum.
func (a *Ambient) Heights() []*big.Int { return a.heights.Bigs() }

// Threefold returns the Calabi-Yau hypersurface.
func (a *Ambient) Threefold() *Threefold { return a.family.ofCones(a.cones) }
