package threefold

import (
	"context"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/lp"
)

// WallCurves returns the toric Mori cone with a generator for each distinct
// curve in which three toric divisors meet. Most of those are sums of others.
func (a *Ambient) WallCurves() (*Cone, error) {
	curves := make([]Vector, len(a.circuits))
	for i, c := range a.circuits {
		curves[i] = c.curve
	}
	return a.family.newCone(curves)
}

// Mori returns the toric Mori cone with a generator for each extremal ray. Each
// choice to keep or drop a curve is proven in integers.
func (a *Ambient) Mori(ctx context.Context) (*Cone, error) {
	curves := a.flippable()
	if len(curves) == a.family.ToricRank() {
		return a.family.newCone(curves) // the cone is full-dimensional, so it needs them all
	}
	curves, err := a.family.extremal(ctx, curves, a.firstToVanish(curves))
	if err != nil {
		return nil, err
	}
	return a.family.newCone(curves)
}

// flippable returns the curves that pass a test that every extremal one does.
// An extremal ray is a facet of the secondary cone, and so a flip: the circuit's
// k cells, each without one of its positive points, all have the same link. Then
// each cone of that link gives a wall for each pair of the cells.
func (a *Ambient) flippable() []Vector {
	stars := make([][]int, len(a.family.rays))
	for i, cone := range a.cones {
		for _, v := range cone {
			stars[v] = append(stars[v], i)
		}
	}
	var curves []Vector
	var cell []int
	for _, c := range a.circuits {
		k := 0
		for _, e := range c.curve {
			if e.Value > 0 {
				k++
			}
		}
		hasOtherLink := func(omitted Entry) bool {
			if omitted.Value < 0 {
				return false
			}
			cell = cell[:0]
			for _, e := range c.curve {
				if e != omitted {
					cell = append(cell, e.Index)
				}
			}
			return a.conesAround(cell, stars)*k*(k-1)/2 != c.walls
		}
		if !slices.ContainsFunc(c.curve, hasOtherLink) {
			curves = append(curves, c.curve)
		}
	}
	return curves
}

// conesAround counts the maximal cones that hold all points of a cell.
func (a *Ambient) conesAround(cell []int, stars [][]int) int {
	rarest := slices.MinFunc(cell, func(v, w int) int { return len(stars[v]) - len(stars[w]) })
	n := 0
	for _, i := range stars[rarest] {
		if !slices.ContainsFunc(cell, func(v int) bool { return !slices.Contains(a.cones[i][:], v) }) {
			n++
		}
	}
	return n
}

// firstToVanish marks some of the extremal generators at little cost: each that is
// alone the first to lose its volume as the height of one point rises or falls.
func (a *Ambient) firstToVanish(curves []Vector) []bool {
	n := len(a.heights)
	kahler := a.heights.Sub(slices.Repeat(exact.Vector{a.heights[a.family.origin]}, n))
	volumes := make(exact.Vector, len(curves))
	for i, curve := range curves {
		volumes[i] = curve.dot(kahler)
	}
	sooner := func(c, d Entry) int {
		return exact.Cross(volumes[c.Index], exact.New(d.Value).Abs(), volumes[d.Index], exact.New(c.Value).Abs()).Sign()
	}
	marked := make([]bool, len(curves))
	for _, rates := range transpose(curves, n) {
		for _, rising := range []bool{false, true} {
			shrinking := slices.DeleteFunc(slices.Clone(rates), func(e Entry) bool { return (e.Value > 0) == rising })
			slices.SortFunc(shrinking, sooner)
			if len(shrinking) == 1 || len(shrinking) > 1 && sooner(shrinking[0], shrinking[1]) < 0 {
				marked[shrinking[0].Index] = true
			}
		}
	}
	return marked
}

// extremal drops those of the distinct generators that are in the cone of the
// others, given some that are known not to be. A curve is not if some heights bend
// downwards at it and upwards at all others. Each such system is a few pivots away
// from that of the Kähler cone.
func (f *Family) extremal(ctx context.Context, curves []Vector, known []bool) ([]Vector, error) {
	kahler, flipped := lp.New(len(f.rays)), lp.New(len(f.rays))
	slots := make([]int, len(curves))
	for i, curve := range curves {
		slots[i] = kahler.Add(f.convexity(curve))
	}
	if _, err := kahler.Feasible(ctx); err != nil {
		return nil, err
	}
	var rays []Vector
	for i, curve := range curves {
		if known[i] {
			rays = append(rays, curve)
			continue
		}
		opposite := slices.Clone(curve)
		for k := range opposite {
			opposite[k].Value = -opposite[k].Value
		}
		flipped.CopyFrom(kahler)
		_, feasible, err := flipped.Exchange(ctx, slots[i:i+1], []*lp.Row{f.convexity(opposite)})
		if err != nil {
			return nil, err
		}
		if feasible {
			rays = append(rays, curve)
		}
	}
	return rays, nil
}
