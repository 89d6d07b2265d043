package exact

import (
	"math"
	"math/bits"
)

// SmallGCD returns the non-negative greatest common divisor of a and b, neither
// of which may be the least int64.
func SmallGCD(a, b int64) int64 {
	x, y := magnitude(a), magnitude(b)
	if x == 0 || y == 0 {
		return int64(x | y)
	}
	twos := bits.TrailingZeros64(x | y)
	x >>= uint(bits.TrailingZeros64(x))
	for y != 0 && x != 1 {
		y >>= uint(bits.TrailingZeros64(y))
		x, y = min(x, y), max(x, y)-min(x, y)
	}
	return int64(x << uint(twos))
}

// SmallPrimitive divides v, whose entries exceed the least int64, by its content.
func SmallPrimitive(v []int64) {
	var all uint64
	least := uint64(math.MaxUint64) // one less than the least magnitude but 0
	for _, x := range v {
		all, least = all|magnitude(x), min(least, magnitude(x)-1)
	}
	if all == 0 {
		return
	}
	// Most often the least entry is a power of two, and then so is the content.
	if least&(least+1) == 0 {
		twos := uint(bits.TrailingZeros64(all)) % 64
		for i := range v {
			v[i] >>= twos
		}
		return
	}
	g := int64(least + 1)
	for _, x := range v {
		if r := x % g; r != 0 {
			if g = SmallGCD(g, r); g == 1 {
				return
			}
		}
	}
	for i := range v {
		v[i] /= g
	}
}

// Within reports whether every entry of v lies in [-2^bits, 2^bits).
func Within(v []int64, bits uint) bool {
	var size uint64
	for _, x := range v {
		size |= spread(x)
	}
	return size>>bits == 0
}

// smallBits keeps a*b - c*d inside int64.
const smallBits = 30

// SmallDet returns the determinant of the n by n matrix stored by rows in m,
// which it overwrites.
func SmallDet(m []int64, n int) (int64, bool) {
	if !Within(m, smallBits) {
		return 0, false
	}
	last, sign := int64(1), int64(1)
	for k := range n {
		p := k
		for p < n && m[p*n+k] == 0 {
			p++
		}
		if p == n {
			return 0, true
		}
		top := m[k*n : k*n+n]
		if p != k {
			swapRows(top, m[p*n:p*n+n])
			sign = -sign
		}
		var size uint64
		for i := k + 1; i < n; i++ {
			row := m[i*n : i*n+n]
			for j := k + 1; j < n; j++ {
				x := row[j]*top[k] - row[k]*top[j]
				if last != 1 {
					x /= last
				}
				row[j], size = x, size|spread(x)
			}
		}
		if size>>smallBits != 0 && k < n-2 {
			return 0, false
		}
		last = top[k]
	}
	return sign * last, true
}

// SmallHermite is [Matrix.Hermite] on a matrix stored by rows in m.
func SmallHermite(m []int64, rows, cols int) (rank int, ok bool) {
	if !Within(m, smallBits) {
		return 0, false
	}
	for c := 0; c < cols && rank < rows; c++ {
		top := m[rank*cols+c : (rank+1)*cols]
		for {
			p, nonzero, least := -1, 0, ^uint64(0)
			for i := rank; i < rows; i++ {
				if a := magnitude(m[i*cols+c]); a != 0 {
					nonzero++
					if a < least {
						p, least = i, a
					}
				}
			}
			if p < 0 {
				break
			}
			if p != rank {
				swapRows(top, m[p*cols+c:(p+1)*cols])
			}
			if top[0] < 0 {
				for j := range top {
					top[j] = -top[j]
				}
			}
			// Rows above are reduced only by the final pivot.
			final, from := nonzero == 1 || least == 1, rank+1
			if final {
				from = 0
			}
			var size uint64
			for i := from; i < rows; i++ {
				row := m[i*cols+c:][:len(top)]
				q := row[0]
				if q == 0 || i == rank {
					continue
				}
				if least != 1 {
					q = floorDiv(q, top[0])
				}
				for j, t := range top {
					x := row[j] - q*t
					row[j], size = x, size|spread(x)
				}
			}
			if size>>smallBits != 0 {
				return 0, false
			}
			if final {
				rank++
				break
			}
		}
	}
	return rank, true
}

func swapRows(a, b []int64) {
	b = b[:len(a)]
	for j := range a {
		a[j], b[j] = b[j], a[j]
	}
}
