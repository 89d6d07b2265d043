package hull

import (
	"math/bits"
	"slices"
)

// neighboursInOneWord records the positive facets that share a ridge with facet n:
// those with enough inputs in common with it that no third facet has them all. If
// either facet is a simplex, the count alone decides. It is the quickest way for few
// facets on at most 64 inputs.
func (b *builder) neighboursInOneWord(n int32) {
	incidence, need := b.incidence, b.rank-2
	own := incidence[n]
	simplex := bits.OnesCount64(own) == need+1
	b.near = slices.Grow(b.near[:0], len(b.positive))[:len(b.positive)]
	for _, p := range b.near[:sharing(b.near, b.positive, incidence, own, need)] {
		if simplex || bits.OnesCount64(incidence[p]) == need+1 || holders(incidence, own&incidence[p]) == 2 {
			b.pairs = append(b.pairs, pair{p, n})
		}
	}
}

// sharing copies to near the facets with at least need inputs in own, and counts
// them. It and holders avoid branches on the data, and are kept apart so that
// their loops run in registers.
//
//go:noinline
func sharing(near, facets []int32, incidence []uint64, own uint64, need int) (count int) {
	if need == 3 { // dimension 4, where clearing two bits is quicker than counting
		for _, p := range facets {
			x := own & incidence[p]
			x &= x - 1
			x &= x - 1
			near[count] = p
			count += int((x | -x) >> 63)
		}
		return count
	}
	for _, p := range facets {
		near[count] = p
		count += int(uint(need-1-bits.OnesCount64(own&incidence[p])) >> (bits.UintSize - 1))
	}
	return count
}

// holders counts the facets that have all of the inputs.
//
//go:noinline
func holders(incidence []uint64, inputs uint64) int {
	var count uint64
	for _, f := range incidence {
		_, borrow := bits.Sub64(inputs&^f, 1, 0)
		count += borrow
	}
	return int(count)
}

// extendInOneWord adds the new input, mask, to the facets that it lies on, and
// appends the facet of each pair.
//
//go:noinline
func extendInOneWord(incidence []uint64, signs []int8, pairs []pair, mask uint64) []uint64 {
	for i, s := range signs[:len(incidence)] {
		incidence[i] |= mask & (uint64(s&1) - 1)
	}
	for _, pr := range pairs {
		incidence = append(incidence, incidence[pr.positive]&incidence[pr.negative]|mask)
	}
	return incidence
}
