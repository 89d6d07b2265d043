package hopper

import (
	"iter"
	"math"
	"math/bits"
)

// nullVector sets x to a unit vector that the len(x)-1 rows of m annihilate,
// destroying m. It reports false if they are dependent.
func nullVector(x, m []float64, tolerance float64) bool {
	n := len(x)
	var pivots [MaxDim + 1]int
	free := uint(1)<<n - 1
	for r := range n - 1 {
		row := m[r*n : (r+1)*n]
		c, largest := 0, 0.0
		for i, a := range row {
			if a = math.Abs(a); a > largest {
				c, largest = i, a
			}
		}
		if !(largest > tolerance) {
			return false
		}
		pivots[r], free = c, free&^(1<<c)
		inverse := 1 / row[c]
		for below := m[(r+1)*n:]; len(below) >= n; below = below[n:] {
			factor := below[c] * inverse
			for i, a := range row {
				below[i] -= factor * a
			}
			below[c] = 0
		}
	}
	clear(x)
	x[bits.TrailingZeros(free)] = 1
	for r := n - 2; r >= 0; r-- {
		row := m[r*n : (r+1)*n]
		x[pivots[r]] = -dot(row, x) / row[pivots[r]]
	}
	scale(x, 1/math.Sqrt(dot(x, x)))
	return true
}

func dot(a, b []float64) float64 {
	sum := 0.0
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

func scale(a []float64, factor float64) {
	for i := range a {
		a[i] *= factor
	}
}

func norm(p []float64) float64 { return math.Sqrt(dot(p, p)) }

// addScaled adds factor times b to a.
func addScaled(a []float64, factor float64, b []float64) {
	for i := range a {
		a[i] += factor * b[i]
	}
}

// members yields the elements of a set, in increasing order.
func members(set uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := set; rest != 0 && yield(bits.TrailingZeros64(rest)); {
			rest &= rest - 1
		}
	}
}

// subsets yields the subsets of k elements of a set.
func subsets(set uint64, k int) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		var choose func(chosen, rest uint64, k int) bool
		choose = func(chosen, rest uint64, k int) bool {
			if k == 0 {
				return yield(chosen)
			}
			for ; bits.OnesCount64(rest) >= k; rest &= rest - 1 {
				if !choose(chosen|rest&-rest, rest&(rest-1), k-1) {
					return false
				}
			}
			return true
		}
		choose(0, set, k)
	}
}

// nth returns the element of a set that has n smaller ones.
func nth(set uint64, n int) int {
	for range n {
		set &= set - 1
	}
	return bits.TrailingZeros64(set)
}
