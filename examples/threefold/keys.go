package main

import (
	"context"
	"math/big"
	"slices"
	"strconv"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate/threefold"
)

// columns has all keys in the order of a row.
var columns = []string{
	"input_lattice", "lattice", "h11:3", "h21:3", "euler", "favourable", "fundamental_group",
	"in_kahler_cone", "volume:22", "tip_gap:22",
	"points:-1", "simplices:-1", "heights:-1", "components:-1", "basis:-1",
	"glsm:-1", "c2:-1", "intersections:-1", "basis_c2:-24", "basis_intersections:-1",
	"sr_ideal:-1", "mori:-1", "kahler_cone:-1", "kahler_rays:-1", "kahler_tip:-1", "kahler_point:-1",
	"divisor_volumes:-1", "component_volumes:-1", "curve_volumes:-1", "edge_volumes:-1",
}

// summary has the keys of the table, which has no room for them all.
var summary = []string{"h11", "h21", "volume", "basis_c2", "basis_intersections"}

func (p *program) wants(name string) bool {
	whole := p.app.JSON && !p.only.Given()
	switch {
	case p.only.Names(name), name == "input_lattice":
		return true
	case name == "lattice":
		return whole || p.only.Names("points")
	case name == "kahler_rays":
		return p.rays
	case name == "kahler_point":
		return whole && p.kahler != nil
	case name == "in_kahler_cone":
		return p.kahler != nil
	}
	return whole || !p.only.Given() && slices.Contains(summary, name)
}

// setFrom sets a cell to a value of an earlier one, unless that failed.
func setFrom[A, B any](c cell, earlier func() (A, error), value func(A) B, write appender[B]) error {
	a, err := earlier()
	if err == nil {
		set(c, value(a), write)
	}
	return err
}

func same[T any](value T) T { return value }

func (d *data) set(ctx context.Context, c cell) error {
	f := d.family
	n := len(f.Configuration().Points())
	switch c.key {
	case "simplices":
		simplices := func(a *threefold.Ambient) [][]int { return a.Triangulation().Simplices() }
		return setFrom(c, d.ambient, simplices, list(indices))
	case "heights":
		return setFrom(c, d.ambient, (*threefold.Ambient).Heights, bigs)
	case "sr_ideal":
		return setFrom(c, d.ambient, (*threefold.Ambient).StanleyReisnerIdeal, list(indices))

	case "intersections":
		return setFrom(c, d.threefold, (*threefold.Threefold).Intersections, intersections)
	case "c2":
		return setFrom(c, d.threefold, func(x *threefold.Threefold) []int64 { return withoutOrigin(f, x.C2(), n) }, int64s)
	case "basis_intersections":
		return setFrom(c, then(d.threefold, (*threefold.Threefold).BasisIntersections), same, intersections)
	case "basis_c2":
		return setFrom(c, d.threefold, (*threefold.Threefold).BasisC2, int64s)

	case "mori":
		return setFrom(c, d.mori, (*threefold.Cone).Curves, matrix(f, n))
	case "kahler_cone":
		inBasis := func(b []byte, v threefold.Vector) []byte { return int64s(b, v.Dense(f.ToricRank())) }
		return setFrom(c, d.mori, (*threefold.Cone).Inequalities, list(inBasis))
	case "kahler_rays":
		rays := then(d.mori, func(mori *threefold.Cone) ([][]*big.Int, error) { return mori.KahlerRays(ctx) })
		return setFrom(c, rays, same, list(bigs))
	case "kahler_tip":
		return setFrom(c, d.tip, func(tip threefold.Tip) []float64 { return tip.Point }, floats)
	case "tip_gap":
		return setFrom(c, d.tip, func(tip threefold.Tip) float64 { return tip.Gap }, float)

	case "kahler_point":
		return setFrom(c, d.point, same, floats)
	case "in_kahler_cone":
		return setFrom(c, atPoint(d, (*threefold.Cone).Contains), same, strconv.AppendBool)
	case "curve_volumes":
		return setFrom(c, atPoint(d, (*threefold.Cone).Volumes), same, floats)
	case "volume":
		return setFrom(c, d.volumes, func(v threefold.Volumes) float64 { return v.Threefold }, float)
	case "divisor_volumes":
		return setFrom(c, d.volumes, func(v threefold.Volumes) []float64 { return withoutOrigin(f, v.Divisors, n) }, floats)
	case "component_volumes":
		return setFrom(c, d.volumes, func(v threefold.Volumes) []float64 { return v.Divisors[n:] }, floats)
	case "edge_volumes":
		return setFrom(c, d.volumes, func(v threefold.Volumes) []threefold.CurveVolume { return v.Curves }, list(curveVolume))
	}
	setOfFamily(d.choice, c)
	return nil
}

// atPoint applies a method of the Mori cone to the Kähler point.
func atPoint[T any](d *data, method func(*threefold.Cone, []float64) (T, error)) func() (T, error) {
	return then(d.point, func(point []float64) (T, error) {
		return then(d.mori, func(mori *threefold.Cone) (T, error) { return method(mori, point) })()
	})
}

// setOfFamily sets a key that depends on no triangulation.
func setOfFamily(of choice, c cell) {
	f := of.family
	points := f.Configuration().Points()
	switch c.key {
	case "input_lattice":
		c.row.String(c.key, of.Side.String())
	case "lattice":
		c.row.String(c.key, lattice.N.String())
	case "h11":
		c.row.Int(c.key, f.Hodge().H11)
	case "h21":
		c.row.Int(c.key, f.Hodge().H21)
	case "euler":
		chi, _ := f.Hodge().Euler(4)
		c.row.Int(c.key, chi)
	case "favourable":
		c.row.Bool(c.key, f.Hodge().Favourable)
	case "fundamental_group":
		c.row.Int(c.key, f.FundamentalGroupOrder())
	case "points":
		set(c, points, list(func(b []byte, x lattice.Point) []byte { return int64s(b, x) }))
	case "components":
		set(c, f.Components(), list(component))
	case "glsm":
		set(c, f.GLSM(), matrix(f, len(points)))
	case "basis":
		setBasis(f, c)
	}
}

// setBasis gives the indices of the basis's divisors or, if it has combinations, a
// row of coefficients for each.
func setBasis(f *threefold.Family, c cell) {
	var divisors []int
	for _, class := range f.Basis() {
		if len(class) != 1 || class[0].Value != 1 {
			set(c, f.Basis(), matrix(f, f.NumDivisors()))
			return
		}
		divisors = append(divisors, class[0].Index)
	}
	set(c, divisors, indices)
}
