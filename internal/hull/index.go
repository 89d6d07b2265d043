package hull

import (
	"math/bits"
	"slices"

	"github.com/facetwork/facetwork/internal/bitset"
)

// facetIndex finds the facets that have at least rank-2 inputs in common with a
// negative one, as its neighbours must. It holds only the facets that have that many
// on all the negative ones together, and of each only those inputs.
//
// They are kept in a bit pattern tree, after Terzer and Stelling: a node splits its
// facets by whether they have some input, and a search skips a node when what they
// have between them, or all have, rules them out.
type facetIndex struct {
	// words lists the words of an incidence set in which a negative facet has inputs,
	// and mask has those inputs. A set here has only these words.
	words []int
	mask  []uint64

	facets []int32
	sets   []uint64
	nodes  []node
	// bounds has for each node the union and then the intersection of its sets.
	bounds []uint64

	own     bitset.Set
	common  bitset.Set
	hits    []int32 // places in facets
	holders []uint64
}

type node struct {
	from, to int32 // its places in facets
	// after is the node that follows all those below this one. The first of those is the next.
	after int32
	// most is the size of its largest set.
	most int32
}

const (
	// leafSize is about the number of sets that are compared in the time of a few nodes.
	leafSize = 24
	// minSearches is the number of searches from which a tree repays its making.
	minSearches = 48
)

func (x *facetIndex) set(at int) bitset.Set { return x.sets[at*len(x.words) : (at+1)*len(x.words)] }

func (x *facetIndex) build(b *builder) error {
	x.mask = append(x.mask[:0], make([]uint64, b.words)...)
	simplices := true
	for _, n := range b.negative {
		bitset.Set(x.mask).Include(b.facet(int(n)))
		simplices = simplices && b.facet(int(n)).Len() == b.rank-1
	}
	x.words = x.words[:0]
	for w, inputs := range x.mask {
		if inputs != 0 || w == 0 {
			x.mask[len(x.words)], x.words = inputs, append(x.words, w)
		}
	}
	x.facets, x.sets, x.nodes, x.bounds = x.facets[:0], x.sets[:0], x.nodes[:0], x.bounds[:0]
	for i, sign := range b.signs {
		if simplices && sign <= 0 { // the others serve only as third facets
			continue
		}
		facet, size := b.facet(i), 0
		for k, w := range x.words {
			size += bits.OnesCount64(facet[w] & x.mask[k])
		}
		if size < b.rank-2 {
			continue
		}
		x.facets = append(x.facets, int32(i))
		for k, w := range x.words {
			x.sets = append(x.sets, facet[w]&x.mask[k])
		}
	}
	if err := b.spend(len(b.signs)*(4+2*len(x.words)) + 2*len(b.negative)*b.words); err != nil {
		return err
	}
	return x.grow(b, 0, len(x.facets))
}

// grow appends the tree of the sets at some places, which it reorders.
func (x *facetIndex) grow(b *builder, from, to int) error {
	width, at := len(x.words), len(x.nodes)
	x.bounds = append(x.bounds, make([]uint64, 2*width)...)
	union, meet := bitset.Set(x.bounds[2*at*width:][:width]), bitset.Set(x.bounds[(2*at+1)*width:])
	copy(meet, x.mask)
	least, most := len(b.inserted), 0
	for i := from; i < to; i++ {
		size := 0
		for k, inputs := range x.set(i) {
			union[k] |= inputs
			meet[k] &= inputs
			size += bits.OnesCount64(inputs)
		}
		least, most = min(least, size), max(most, size)
	}
	x.nodes = append(x.nodes, node{from: int32(from), to: int32(to), most: int32(most)})
	err := b.spend((to - from) * (6 + 4*width))

	middle := from
	switch {
	case to-from <= leafSize || len(b.negative) < minSearches:
	case least < b.rank && b.rank <= most: // the bound on the size is tight only for simplices
		middle = x.partition(from, to, func(s bitset.Set) bool { return s.Len() < b.rank })
	default:
		if input, ok := x.evenSplit(from, to, union, meet); ok {
			middle = x.partition(from, to, func(s bitset.Set) bool { return s.Has(input) })
		}
	}
	if middle > from && err == nil {
		if err = x.grow(b, from, middle); err == nil {
			err = x.grow(b, middle, to)
		}
	}
	x.nodes[at].after = int32(len(x.nodes))
	return err
}

// evenSplit returns an input that some of the sets have and some lack: of those in a
// few of them, the one that splits a sample most evenly.
func (x *facetIndex) evenSplit(from, to int, union, meet bitset.Set) (input int, ok bool) {
	const samples = 8
	best := samples + 1
	for _, proposer := range [...]bitset.Set{x.set(from), x.set(to - 1), union} {
		for k, inputs := range proposer {
			for inputs &^= meet[k]; inputs != 0 && best > 0; inputs &= inputs - 1 {
				bit, have := bits.TrailingZeros64(inputs), 0
				for s := range samples {
					have += int(x.set(from + s*(to-from)/samples)[k] >> bit & 1)
				}
				if uneven := max(2*have-samples, samples-2*have); uneven < best {
					input, best = 64*k+bit, uneven
				}
			}
		}
		if best <= samples {
			return input, true
		}
	}
	return 0, false
}

// partition moves the sets that pass a test to the front, and returns where they end.
func (x *facetIndex) partition(from, to int, passes func(bitset.Set) bool) int {
	for i := from; i < to; i++ {
		if s := x.set(i); passes(s) {
			front := x.set(from)
			for k := range s {
				s[k], front[k] = front[k], s[k]
			}
			x.facets[i], x.facets[from] = x.facets[from], x.facets[i]
			from++
		}
	}
	return from
}

// search lists in hits the sets with at least need inputs in own, and returns its work.
func (x *facetIndex) search(need int) (work int) {
	own, width := x.own, len(x.own)
	x.hits = x.hits[:0]
	if width == 1 {
		return x.searchInOneWord(own[0], need)
	}
	for at := 0; at < len(x.nodes); {
		n, bounds := x.nodes[at], x.bounds[2*at*width:][:2*width]
		within, beyond := 0, 0
		for k, inputs := range own {
			within += bits.OnesCount64(bounds[k] & inputs)
			beyond += bits.OnesCount64(bounds[width+k] &^ inputs)
		}
		work += 8 + 2*width
		if within < need || int(n.most)-beyond < need {
			at = int(n.after)
			continue
		}
		at++
		if int(n.after) == at {
			x.scan(n.from, n.to, need)
			work += int(n.to-n.from) * (1 + width)
		}
	}
	return work
}

func (x *facetIndex) searchInOneWord(own uint64, need int) (work int) {
	nodes, bounds := x.nodes, x.bounds
	for at := 0; at < len(nodes); work += 4 {
		n := &nodes[at]
		if min(bits.OnesCount64(bounds[2*at]&own), int(n.most)-bits.OnesCount64(bounds[2*at+1]&^own)) < need {
			at = int(n.after)
			continue
		}
		at++
		if int(n.after) != at {
			continue
		}
		work += int(n.to - n.from)
		for i, inputs := range x.sets[n.from:n.to] {
			if bits.OnesCount64(inputs&own) >= need {
				x.hits = append(x.hits, n.from+int32(i))
			}
		}
	}
	return work
}

func (x *facetIndex) scan(from, to int32, need int) {
	own := x.own
	for i := from; i < to; i++ {
		shared := 0
		for k, inputs := range x.set(int(i))[:len(own)] {
			shared += bits.OnesCount64(inputs & own[k])
		}
		if shared >= need {
			x.hits = append(x.hits, i)
		}
	}
}

// neighbours records the positive facets that share a ridge with facet n, and returns
// its work. The ridges are the maximal ones among the sets that n shares with others.
// Only a set of more than the least size can hold another, and a simplex shares none.
func (x *facetIndex) neighbours(b *builder, n int32) (work int) {
	need, width := b.rank-2, len(x.words)
	x.own, x.common = x.own[:0], slices.Grow(x.common[:0], width)[:width]
	for _, w := range x.words {
		x.own = append(x.own, b.facet(int(n))[w])
	}
	work = x.search(need) + len(x.hits)*(8+2*width)
	x.holders = x.holders[:0]
	if x.own.Len() > need+1 {
		for _, at := range x.hits {
			x.common.Intersect(x.own, x.set(int(at)))
			if x.common.Len() > need && x.facets[at] != n {
				x.holders = append(x.holders, x.common...)
			}
		}
	}
	for _, at := range x.hits {
		if p := x.facets[at]; b.signs[p] > 0 {
			x.common.Intersect(x.own, x.set(int(at)))
			compared, held := properlyHeld(x.common, x.holders)
			work += compared
			if !held {
				b.pairs = append(b.pairs, pair{p, n})
			}
		}
	}
	return work
}

// properlyHeld reports whether s is a proper subset of one of a list of sets, and about
// how many words it compared.
func properlyHeld(s bitset.Set, sets []uint64) (compared int, held bool) {
	for at := 0; at < len(sets); at += len(s) {
		if other := sets[at : at+len(s)]; s.SubsetOf(other) && !slices.Equal(s, other) {
			return at, true
		}
	}
	return len(sets), false
}
