package twoface

import "slices"

// symmetries picks one 2-face triangulation from each class. The zero value is
// the trivial group.
type symmetries struct {
	// group has the identity first.
	group      [][]int
	own, image []uint64
}

// isLeast reports whether no symmetry takes the triangles to a lesser sorted list.
func (s *symmetries) isLeast(triangles [][3]int) bool {
	if len(s.group) < 2 {
		return true
	}
	s.own = appendKeys(s.own[:0], triangles, s.group[0])
	for _, permutation := range s.group[1:] {
		s.image = appendKeys(s.image[:0], triangles, permutation)
		if slices.Compare(s.image, s.own) < 0 {
			return false
		}
	}
	return true
}

// appendKeys appends the permuted triangles in increasing order, each as one number.
func appendKeys(keys []uint64, triangles [][3]int, permutation []int) []uint64 {
	for _, t := range triangles {
		a, b, c := permutation[t[0]], permutation[t[1]], permutation[t[2]]
		low, high := min(a, b, c), max(a, b, c)
		middle := a + b + c - low - high
		keys = append(keys, uint64(low)<<32|uint64(middle)<<16|uint64(high))
	}
	slices.Sort(keys)
	return keys
}
