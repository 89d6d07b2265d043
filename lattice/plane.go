package lattice

import "github.com/facetwork/facetwork/internal/exact"

// affine is the function (rest + slope*x) / scale, with a positive scale.
type affine struct{ rest, slope, scale exact.Int }

// countPlane returns the number of points on which only the last two coordinates vary,
// the first of them from low to high, in time that grows with their digits alone.
//
// Each facet bounds the last coordinate, or its negative, by an affine function. Over the shadow the
// bounds do not cross, so a line has the sum of their floors, plus one, points.
func (s *scan) countPlane(low, high exact.Int) exact.Int {
	k := len(s.x) - 2
	var below, above []affine
	for _, row := range s.shadows[k+1] {
		r := affine{rest: s.x[:k].Dot(row).Add(row[k+2]), slope: row[k], scale: row[k+1].Abs()}
		if sign := row[k+1].Sign(); sign > 0 {
			below = append(below, r)
		} else if sign < 0 {
			above = append(above, r)
		}
	}
	lines := high.Sub(low).Add(exact.New(1))
	return lines.Add(s.sumLeast(below, low, high)).Add(s.sumLeast(above, low, high))
}

// sumLeast sums the floor of the least of some functions over the integers from low to high.
func (s *scan) sumLeast(bounds []affine, low, high exact.Int) (sum exact.Int) {
	one := exact.New(1)
	for low.Cmp(high) <= 0 {
		least := bounds[0]
		for _, r := range bounds[1:] {
			if gap, _ := r.over(least, low); gap.Sign() < 0 {
				least = r
			}
		}
		// It stays the least until one that falls faster has closed its gap.
		steps := high.Sub(low)
		for _, r := range bounds {
			if gap, growth := r.over(least, low); growth.Sign() < 0 {
				if closed := gap.Floor(growth.Neg()); closed.Cmp(steps) < 0 {
					steps = closed
				}
			}
		}
		sum = sum.Add(floorSum(steps.Add(one), least.scale, least.slope, least.rest.Add(least.slope.Mul(low))))
		low = low.Add(steps).Add(one)
		s.work += 8*len(bounds) + 16*least.scale.BitLen()
	}
	return sum
}

// over returns how far r is above other at x, and what that gains in a step, both times their scales.
func (r affine) over(other affine, x exact.Int) (gap, growth exact.Int) {
	growth = exact.Cross(r.slope, other.scale, other.slope, r.scale)
	return exact.Cross(r.rest, other.scale, other.rest, r.scale).Add(growth.Mul(x)), growth
}

// floorSum returns the sum of floor((a i + b) / m) for i from 0 to n-1, where m > 0. Once a
// and b are reduced modulo m, counting the same points under the line by rows and not by
// columns exchanges a and m, as in Euclid's algorithm.
func floorSum(n, m, a, b exact.Int) (sum exact.Int) {
	for !n.IsZero() {
		wholeA, wholeB := a.Floor(m), b.Floor(m)
		sum = sum.Add(wholeA.Mul(exact.Binomial(n, 2))).Add(wholeB.Mul(n))
		a, b = a.Sub(wholeA.Mul(m)), b.Sub(wholeB.Mul(m))
		top := a.Mul(n).Add(b)
		n = top.Floor(m)
		b = top.Sub(n.Mul(m))
		a, m = m, a
	}
	return sum
}
