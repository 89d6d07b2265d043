package exact

import "golang.org/x/exp/constraints"

// Vec is a vector of dimension up to 4 in machine integers, padded with zeros. It is for
// inner loops, so nothing is checked: its user bounds the coordinates.
type Vec[T constraints.Signed] [4]T

// Add returns a + b.
func (a *Vec[T]) Add(b *Vec[T]) Vec[T] {
	return Vec[T]{a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]}
}

// Sub returns a - b.
func (a *Vec[T]) Sub(b *Vec[T]) Vec[T] {
	return Vec[T]{a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]}
}

// Dot returns the scalar product.
func (a *Vec[T]) Dot(b *Vec[T]) T { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3] }

// Cross returns the vector product of two vectors of dimension 3.
func (a *Vec[T]) Cross(b *Vec[T]) Vec[T] {
	return Vec[T]{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

// Within reports whether no coordinate is above bound in magnitude.
func (a *Vec[T]) Within(bound T) bool {
	return max(a[0], a[1], a[2], a[3]) <= bound && min(a[0], a[1], a[2], a[3]) >= -bound
}

// LeastEntry returns the least magnitude other than 0 of the coordinates, which must be within
// 2^61, and a coordinate that has it.
//
// Were it inlined where the result serves as an index, the compiler would branch on each
// comparison, and those cannot be predicted.
//
//go:noinline
func (a *Vec[T]) LeastEntry() (magnitude int64, coordinate int) {
	// A zero entry wraps round to the greatest value, and so is never chosen.
	size := func(x T, j uint64) uint64 { return (uint64(max(x, -x))-1)<<2 | j }
	least := min(size(a[0], 0), size(a[1], 1), size(a[2], 2), size(a[3], 3))
	return int64(least>>2) + 1, int(least & 3)
}

// Content returns the greatest common divisor of the coordinates, of which one is not 0.
func (a *Vec[T]) Content() int64 {
	content, _ := a.LeastEntry()
	for j := 0; j < len(a) && content != 1; j++ {
		content = SmallGCD(content, int64(a[j]))
	}
	return content
}
