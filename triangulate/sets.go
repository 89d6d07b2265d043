package triangulate

import (
	"encoding/binary"
	"slices"
)

// Sets of points are increasing lists of their indices.

func upTo(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

func has(set []int, v int) bool {
	_, found := slices.BinarySearch(set, v)
	return found
}

// isSubset takes its first argument in any order.
func isSubset(part, set []int) bool {
	return !slices.ContainsFunc(part, func(v int) bool { return !has(set, v) })
}

// shared counts the points of a, in any order, that are in b.
func shared(a, b []int) (n int) {
	for _, v := range a {
		if has(b, v) {
			n++
		}
	}
	return n
}

func intersection(a, b []int) []int {
	return slices.DeleteFunc(slices.Clone(a), func(v int) bool { return !has(b, v) })
}

func difference(a, b []int) []int {
	return slices.DeleteFunc(slices.Clone(a), func(v int) bool { return has(b, v) })
}

func union(a, b []int) []int {
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

func omitting(set []int, place int) []int { return slices.Concat(set[:place], set[place+1:]) }

func appendSet(key []byte, set []int) []byte {
	key = binary.AppendUvarint(key, uint64(len(set)))
	for _, v := range set {
		key = binary.AppendUvarint(key, uint64(v))
	}
	return key
}

func setKey(set []int) string { return string(appendSet(nil, set)) }

// sortSets sorts each set and then the list, and drops repeats.
func sortSets(sets [][]int) [][]int {
	for _, s := range sets {
		slices.Sort(s)
	}
	slices.SortFunc(sets, slices.Compare)
	return slices.CompactFunc(sets, slices.Equal)
}
