package bitset

import (
	"encoding/binary"
	"iter"
	"math/bits"
)

// Set is a set of integers below 64 times its length. Sets that meet in one
// operation must have one length.
type Set []uint64

// Words returns the length of a set of integers below n.
func Words(n int) int { return (n + 63) / 64 }

// New returns an empty set of integers below n.
func New(n int) Set { return make(Set, Words(n)) }

// Many returns count empty sets of integers below n.
func Many(count, n int) []Set {
	w := Words(n)
	sets, all := make([]Set, count), make(Set, count*w)
	for i := range sets {
		sets[i] = all[i*w : (i+1)*w : (i+1)*w]
	}
	return sets
}

// Add puts i in s.
func (s Set) Add(i int) { s[uint(i)/64] |= 1 << (uint(i) % 64) }

// Has reports whether i is in s.
func (s Set) Has(i int) bool { return s[uint(i)/64]>>(uint(i)%64)&1 != 0 }

// Len returns the number of elements.
func (s Set) Len() int {
	n := 0
	for _, w := range s {
		n += bits.OnesCount64(w)
	}
	return n
}

// Intersect sets s to the intersection of a and b.
func (s Set) Intersect(a, b Set) {
	a, b = a[:len(s)], b[:len(s)]
	for i := range s {
		s[i] = a[i] & b[i]
	}
}

// Include adds the elements of t to s.
func (s Set) Include(t Set) {
	t = t[:len(s)]
	for i := range s {
		s[i] |= t[i]
	}
}

// SubsetOf reports whether t contains s.
func (s Set) SubsetOf(t Set) bool {
	t = t[:len(s)]
	for i, w := range s {
		if w&^t[i] != 0 {
			return false
		}
	}
	return true
}

// All yields the elements in increasing order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, w := range s {
			for ; w != 0; w &= w - 1 {
				if !yield(i*64 + bits.TrailingZeros64(w)) {
					return
				}
			}
		}
	}
}

// Elements returns the elements in increasing order.
func (s Set) Elements() []int {
	out := make([]int, 0, s.Len())
	for i := range s.All() {
		out = append(out, i)
	}
	return out
}

// Key returns a map key that is equal for equal sets of one length.
func (s Set) Key() string {
	key := make([]byte, 0, 32)
	for _, w := range s {
		key = binary.LittleEndian.AppendUint64(key, w)
	}
	return string(key)
}

// Subsets yields the k-subsets of 0, ..., n-1 as increasing lists, in one reused slice.
// They come in colexicographic order, which is the increasing order of their masks.
func Subsets(n, k int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		if k > n {
			return
		}
		s := make([]int, k+1)
		for i := range k {
			s[i] = i
		}
		s[k] = n
		for yield(s[:k]) {
			i := 0
			for ; i < k && s[i]+1 == s[i+1]; i++ {
				s[i] = i
			}
			if i == k {
				return
			}
			s[i]++
		}
	}
}

// Mask returns a set of integers below 64 as one word.
func Mask(elements []int) (mask uint64) {
	for _, i := range elements {
		mask |= 1 << i
	}
	return mask
}

// Mix hashes a word, by the output function of SplitMix64.
func Mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
