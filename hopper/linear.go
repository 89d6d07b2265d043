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
		c, largest := largestEntry(row)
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
	scale(x, 1/norm(x))
	return true
}

// absDeterminant destroys the n by n matrix m.
func absDeterminant(m []float64, n int) float64 {
	product := 1.0
	for ; len(m) > 0; m = m[n:] {
		row := m[:n]
		c, largest := largestEntry(row)
		if largest == 0 {
			return 0
		}
		product *= largest
		for below := m[n:]; len(below) > 0; below = below[n:] {
			addScaled(below[:n], -below[c]/row[c], row)
			below[c] = 0
		}
	}
	return product
}

// largestEntry returns the place and the size of the entry on which to pivot.
func largestEntry(row []float64) (at int, largest float64) {
	for i, a := range row {
		if math.Abs(a) > largest {
			at, largest = i, math.Abs(a)
		}
	}
	return at, largest
}

// The vectors here have a few entries, for which these loops are inlined and so
// are quicker than calls of gonum's assembly.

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

// nth returns the element of a set that has n smaller ones.
func nth(set uint64, n int) int {
	for range n {
		set &= set - 1
	}
	return bits.TrailingZeros64(set)
}
