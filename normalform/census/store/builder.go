package store

import (
	"maps"
	"slices"

	"github.com/facetwork/facetwork/internal/boltfile"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform/census"
)

// A block is closed once it passes blockBytes. Smaller ones would waste more of
// their last page; larger ones would slow the search for one facet.
const blockBytes = 32 << 10

// bytesPerTally is the memory of a facet in a builder, less its key and postings.
const bytesPerTally = 128

// builder gathers a segment in memory.
type builder struct {
	header  header
	tallies map[string]*tally
	places  []byte
	line    int
	bytes   int
	ids     []numberedID
	// seen holds every polytope, to be looked for among the marks of unchecked shards.
	seen []sighting
}

type sighting struct {
	mark mark
	line int
}

type tally struct {
	firstH11, count, polytopes int64
	last                       int64 // the last polytope that has the facet
	postings                   []byte
}

func newBuilder() *builder {
	return &builder{tallies: map[string]*tally{}, header: header{ByH11: map[int]int64{}, BySide: map[lattice.Side]int64{}}}
}

func (b *builder) add(e census.Entry, m mark) {
	h, h11 := &b.header, int64(e.H11)
	for _, facet := range e.Facets {
		key := facet.Form.Key()
		t := b.tallies[key]
		if t == nil {
			t = &tally{firstH11: h11}
			b.tallies[key], b.bytes = t, b.bytes+len(key)+bytesPerTally
		}
		gap := h.Polytopes - t.last
		if facet.Count == 1 {
			t.postings = appendNumbers(t.postings, 2*gap)
		} else {
			t.postings = appendNumbers(t.postings, 2*gap+1, int64(facet.Count))
		}
		t.firstH11, t.count, t.polytopes, t.last = min(t.firstH11, h11), t.count+int64(facet.Count), t.polytopes+1, h.Polytopes
	}
	b.places, b.line = appendNumbers(b.places, int64(e.Record.Line-b.line), 2*h11+int64(e.Side)), e.Record.Line
	b.seen = append(b.seen, sighting{m, e.Record.Line})
	b.ids = append(b.ids, numberID(e.ID, h.Polytopes))
	b.bytes += 48 + 4*len(e.Facets)
	h.Polytopes++
	h.ByH11[e.H11]++
	h.BySide[e.Side]++
}

// finish returns the segment's values in the order of their keys.
func (b *builder) finish() []keyValue {
	var values []keyValue
	var block []byte
	keys, before := slices.Sorted(maps.Keys(b.tallies)), ""
	for i, key := range keys {
		t, shared := b.tallies[key], 0
		for shared < min(len(key), len(before)) && key[shared] == before[shared] {
			shared++
		}
		block = append(appendNumbers(block, int64(shared), int64(len(key)-shared)), key[shared:]...)
		block = append(appendNumbers(block, t.firstH11, t.count, t.polytopes, int64(len(t.postings))), t.postings...)
		before = key
		if len(block) >= blockBytes || i == len(keys)-1 {
			// No form's key is the start of another's, so these sort as the forms do.
			name := slices.Concat([]byte{blockKind}, []byte(key[:min(len(key), maxKeyPrefix)]), numberKey(len(values)))
			values, block, before = append(values, keyValue{name, boltfile.Seal(block)}), nil, ""
		}
	}
	b.header.Blocks = len(values)
	return append(values,
		keyValue{[]byte{headerKind}, sealJSON(b.header)},
		keyValue{[]byte{idsKind}, sealIDs(b.ids)},
		keyValue{[]byte{placesKind}, boltfile.Seal(b.places)})
}
