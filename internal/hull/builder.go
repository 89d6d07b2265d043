package hull

import (
	"math/bits"
	"slices"

	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/internal/exact"
)

// builder is the double description method. Only inputs found outside the hull so
// far are inserted and given a bit, so the incidence sets stay short when most
// inputs are interior.
type builder struct {
	budget
	small smallArithmetic
	large *largeArithmetic // nil while small suffices

	rank      int
	words     int      // length of an incidence set
	incidence []uint64 // for each facet, the inserted inputs on it
	inserted  []int    // the input behind each bit
	// dual marks the normals that are dual to an input of the first simplex.
	dual []bool

	signs              []int8
	positive, negative []int32
	near               []int32
	pairs              []pair
	common             bitset.Set
	index              facetIndex
}

// reset starts on inputs of the given rank, one after another.
func (b *builder) reset(limits budget, input []int64, rank int) {
	b.budget, b.large, b.rank, b.words, b.inserted = limits, nil, rank, bitset.Words(rank), b.inserted[:0]
	b.incidence = append(b.incidence[:0], make([]uint64, rank*b.words)...)
	b.dual = append(b.dual[:0], make([]bool, rank)...)
	b.keepInRange(b.small.reset(input, rank))
}

// keepInRange goes over to the large arithmetic unless the small one is still safe.
func (b *builder) keepInRange(safe bool) {
	if !safe && b.large == nil {
		b.large = enlarge(&b.small)
	}
}

// push appends an input.
func (b *builder) push(v exact.Vector) {
	at := len(b.small.input)
	for j := 0; j < len(v) && b.large == nil; j++ {
		x, fits := v[j].Int64()
		b.small.input = append(b.small.input, x)
		if !fits || !exact.Within(b.small.input[at+j:], InputBits) {
			b.small.input = b.small.input[:at]
			b.keepInRange(false)
		}
	}
	if b.large != nil {
		b.large.input.append(v)
	}
}

func (b *builder) numFacets() int { return len(b.incidence) / b.words }

func (b *builder) facet(i int) bitset.Set { return b.incidence[i*b.words : (i+1)*b.words] }

func (b *builder) normal(i int) exact.Vector {
	if b.large != nil {
		return b.large.normals.rows[i]
	}
	return exact.VectorOf(b.small.normal(i))
}

// spans reports whether the first simplex is complete.
func (b *builder) spans() bool { return len(b.inserted) >= b.rank }

// evaluate stores the sign of each normal on input v.
func (b *builder) evaluate(v int) error {
	count := b.numFacets()
	b.signs = slices.Grow(b.signs[:0], count)[:count]
	if b.large == nil {
		b.keepInRange(b.small.evaluate(v, b.signs))
	}
	if b.large != nil {
		return b.large.evaluate(&b.budget, v, b.signs)
	}
	return b.spend(count * (b.rank + 2))
}

// extendSimplex takes input v into the first simplex if it is independent of those
// there. The normals are a dual basis of that simplex, and a basis of the rest.
func (b *builder) extendSimplex(v int) (taken bool, err error) {
	if err := b.evaluate(v); err != nil {
		return false, err
	}
	k := 0
	for k < b.rank && (b.signs[k] == 0 || b.dual[k]) {
		k++
	}
	if k == b.rank {
		return false, nil
	}
	if b.large == nil {
		b.keepInRange(b.small.eliminate(k))
		err = b.spend(b.rank * b.rank * smallCombination)
	} else {
		err = b.large.eliminate(&b.budget, k)
	}
	b.dual[k] = true
	for i := range b.rank {
		if i != k {
			b.facet(i).Add(len(b.inserted))
		}
	}
	b.inserted = append(b.inserted, v)
	return true, err
}

// smallCombination is the work of an entry of a new normal in int64.
const smallCombination = 12

// insert replaces the facets that input v sees by those that join it to their horizon.
func (b *builder) insert(v int) error {
	if err := b.evaluate(v); err != nil {
		return err
	}
	count := len(b.signs)
	positive, negative := slices.Grow(b.positive[:0], count)[:count], slices.Grow(b.negative[:0], count)[:count]
	np, nn := split(b.signs, positive, negative)
	b.positive, b.negative = positive[:np], negative[:nn]
	if nn == 0 {
		return nil
	}
	bit := len(b.inserted)
	b.inserted = append(b.inserted, v)
	if bit == 64*b.words {
		b.widen(count)
	}
	if err := b.findHorizon(); err != nil {
		return err
	}
	if err := b.replaceNormals(); err != nil {
		return err
	}
	b.replaceIncidence(bit)
	return nil
}

// fewFacets is the most facets for which the horizon is found with no index.
const fewFacets = 256

// findHorizon lists the pairs of a positive and a negative facet that share a ridge.
func (b *builder) findHorizon() error {
	b.pairs = b.pairs[:0]
	if b.words == 1 && len(b.signs) <= fewFacets && b.large == nil {
		for _, n := range b.negative {
			b.neighboursInOneWord(n)
		}
		return b.spend(len(b.negative) * len(b.positive))
	}
	if err := b.index.build(b); err != nil {
		return err
	}
	room := b.share(b.memory)/b.bytesPerFacet() - int64(len(b.signs))
	for _, n := range b.negative {
		if err := b.spend(b.index.neighbours(b, n)); err != nil {
			return err
		}
		if int64(len(b.pairs)) > room {
			return b.tooMuchMemory()
		}
	}
	return nil
}

// bytesPerFacet bounds the memory of a facet. A list that grows is there twice, the
// index holds its incidences about twice more, and the result once.
func (b *builder) bytesPerFacet() int64 {
	const lists = 96
	normal := 24 * b.rank
	if b.large != nil {
		normal = b.large.bytesPerNormal()
	}
	return int64(normal + 40*b.words + lists)
}

func (b *builder) replaceNormals() error {
	if b.large != nil {
		if err := b.large.combine(&b.budget, b.pairs); err != nil {
			return err
		}
		b.large.normals.remove(b.negative)
		return nil
	}
	safe := b.small.combine(b.pairs)
	b.small.normals = removeRows(b.small.normals, b.rank, b.negative)
	b.keepInRange(safe)
	return b.spend(len(b.pairs) * (b.rank*smallCombination + 2*b.words))
}

func (b *builder) replaceIncidence(bit int) {
	if b.words == 1 {
		b.incidence = removeRows(extendInOneWord(b.incidence, b.signs, b.pairs, 1<<bit), 1, b.negative)
		return
	}
	word, mask := bit/64, uint64(1)<<(bit%64)
	for i, s := range b.signs {
		if s == 0 {
			b.incidence[i*b.words+word] |= mask
		}
	}
	for _, pr := range b.pairs {
		p, n := int(pr.positive)*b.words, int(pr.negative)*b.words
		for w := range b.words {
			b.incidence = append(b.incidence, b.incidence[p+w]&b.incidence[n+w])
		}
		b.incidence[len(b.incidence)-b.words+word] |= mask
	}
	b.incidence = removeRows(b.incidence, b.words, b.negative)
}

// split lists the places of the positive and of the negative signs, without
// branches, which would be unpredictable.
//
//go:noinline
func split(signs []int8, positive, negative []int32) (np, nn int) {
	for i, s := range signs {
		positive[np], negative[nn] = int32(i), int32(i)
		np += int(s+1) >> 1
		nn += int(1-s) >> 1
	}
	return np, nn
}

func (b *builder) widen(count int) {
	wider := make([]uint64, count*(b.words+1))
	for i := range count {
		copy(wider[i*(b.words+1):], b.facet(i))
	}
	b.incidence = wider
	b.words++
}

// vertices returns the inserted inputs that are all that their facets have in common.
func (b *builder) vertices() ([]int, error) {
	n, w := len(b.inserted), b.words
	if int64(n)*int64(8*w) > b.memory/2 {
		return nil, b.tooMuchMemory()
	}
	meet := slices.Grow(b.common[:0], n*w)[:n*w]
	b.common = meet
	for i := range meet {
		meet[i] = ^uint64(0)
	}
	if w == 1 {
		for _, f := range b.incidence {
			for members := f; members != 0; members &= members - 1 {
				meet[bits.TrailingZeros64(members)] &= f
			}
		}
	}
	for i := 0; w > 1 && i < b.numFacets(); i++ {
		f := b.facet(i)
		for v := range f.All() {
			own := meet[v*w : (v+1)*w]
			own.Intersect(own, f)
		}
		if err := b.spend(f.Len() * w); err != nil {
			return nil, err
		}
	}
	out := make([]int, 0, n)
	for v, input := range b.inserted {
		if n == 1 || meet[v*w:(v+1)*w].Len() == 1 {
			out = append(out, input)
		}
	}
	slices.Sort(out)
	return out, nil
}
