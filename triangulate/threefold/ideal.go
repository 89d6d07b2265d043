package threefold

import (
	"math/bits"
	"slices"
)

// StanleyReisnerIdeal returns the minimal sets of toric divisors that have no
// common point on the ambient variety, by size and then in lexicographic order.
// It is the triangulation's ideal without the points interior to facets, found
// many times faster because a face fits in a word.
func (a *Ambient) StanleyReisnerIdeal() [][]int {
	faces := a.faces()
	isFace := func(set []int) bool {
		if len(set) > 4 {
			return false
		}
		var padded [4]int
		copy(padded[:], set)
		_, found := slices.BinarySearch(faces[len(set)], tupleOf(padded[0], padded[1], padded[2], padded[3]))
		return found
	}
	var generators [][]int
	var set, part []int
	for size := 1; size <= 4; size++ {
		// A generator is two faces that differ only in their last point.
		for i, face := range faces[size] {
			for _, other := range faces[size][i+1:] {
				if other.prefix(size-1) != face.prefix(size-1) {
					break
				}
				set = set[:0]
				for place := range size {
					set = append(set, face.at(place))
				}
				set = append(set, other.at(size-1))
				minimal := !isFace(set)
				for omitted := 0; minimal && omitted < size-1; omitted++ {
					part = append(append(part[:0], set[:omitted]...), set[omitted+1:]...)
					minimal = isFace(part)
				}
				if minimal {
					generators = append(generators, slices.Clone(set))
				}
			}
		}
	}
	return generators
}

// faces returns for each size from 1 to 4 the sorted cones with that many rays.
func (a *Ambient) faces() (faces [5][]tuple) {
	for _, cone := range a.cones {
		for chosen := uint(1); chosen < 1<<4; chosen++ {
			var rays [4]int
			size := 0
			for rest := chosen; rest != 0; rest &= rest - 1 {
				rays[size] = cone[bits.TrailingZeros(rest)]
				size++
			}
			faces[size] = append(faces[size], tupleOf(rays[0], rays[1], rays[2], rays[3]))
		}
	}
	for size := range faces {
		slices.Sort(faces[size])
		faces[size] = slices.Compact(faces[size])
	}
	return faces
}
