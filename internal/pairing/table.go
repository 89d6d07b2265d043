// Package pairing holds the lattice distances between a polytope's vertices and
// facets as bit sets, so that one word operation reads a whole row or column.
package pairing

import (
	"encoding/binary"
	"math/bits"

	"github.com/facetwork/facetwork/internal/exact"
)

const (
	// MaxSize is the most vertices, and the most facets, of a table.
	MaxSize = 64
	// MaxEntry is the greatest distance that a table holds. Greater ones are cut to it.
	MaxEntry = 1<<numPlanes - 1

	numPlanes = 7
	// Factors within 2^smallBits cannot overflow a distance.
	smallBits = 24
)

// A Line is a row or a column of distances. Word k is the set of the places whose
// distance has bit k. The last word is spare, and makes a Line a cache line.
type Line [numPlanes + 1]uint64

// A Side is the vertices of a table, or its facets.
type Side struct {
	Len int
	// Lines holds the distances of each from those of the other side.
	Lines [MaxSize]Line
	// Incident holds for each the set of those of the other side at distance 0.
	Incident [MaxSize]uint64
}

// A Table is the distances of a polytope.
type Table struct {
	Vertices, Facets Side
	// Depth is the number of bits of the greatest distance.
	Depth int
	// Greatest and Sum are those of each vertex's distances.
	Greatest, Sum [MaxSize]uint16
}

// Exact reports whether no distance was cut to [MaxEntry].
func (t *Table) Exact() bool { return t.Depth <= numPlanes }

// facet is lattice.Facet, which this package cannot import.
type facet[P ~[]int64] = struct {
	Normal P
	Offset int64
}

// Fill takes up a polytope. It returns false if that has too many vertices or facets,
// or numbers that are too large.
func Fill[P ~[]int64, F ~facet[P]](t *Table, vertices []P, facets []F) bool {
	if len(vertices) > MaxSize || len(facets) > MaxSize {
		return false
	}
	t.Vertices.Len, t.Facets.Len = len(vertices), len(facets)
	return fillInLanes(t, vertices, facets) || fillInWords(t, vertices, facets)
}

func fillInWords[P ~[]int64, F ~facet[P]](t *Table, vertices []P, facets []F) bool {
	for _, v := range vertices {
		if !exact.Within(v, smallBits) {
			return false
		}
	}
	var row [MaxSize]byte
	var columns [MaxSize][MaxSize]byte
	var all int64
	t.Greatest, t.Sum = [MaxSize]uint16{}, [MaxSize]uint16{}
	for i := range facets {
		f := facet[P](facets[i])
		if !exact.Within(f.Normal, smallBits) {
			return false
		}
		for j, v := range vertices {
			d := distance(f, v)
			all |= d
			entry := byte(min(d, MaxEntry))
			row[j%MaxSize], columns[j%MaxSize][i%MaxSize] = entry, entry
			t.Greatest[j], t.Sum[j] = max(t.Greatest[j], uint16(entry)), t.Sum[j]+uint16(entry)
		}
		t.Facets.set(i, &row, len(vertices), all)
	}
	for j := range vertices {
		t.Vertices.set(j, &columns[j], len(facets), all)
	}
	t.Depth = bits.Len64(uint64(all))
	return true
}

func distance[P ~[]int64](f facet[P], v P) int64 {
	if a := f.Normal; len(a) == 4 && len(v) == 4 {
		return f.Offset + a[0]*v[0] + a[1]*v[1] + a[2]*v[2] + a[3]*v[3]
	}
	d := f.Offset
	for j, a := range f.Normal {
		d += a * v[j]
	}
	return d
}

// set takes up n entries, which are followed by zeros and have no bit above those of all.
func (s *Side) set(i int, entries *[MaxSize]byte, n int, all int64) {
	// The product moves the lowest bit of each byte into the top byte.
	const lowest, gather = 0x0101010101010101, 0x0102040810204080
	var line Line
	var positive uint64
	for k := range min(bits.Len64(uint64(all)), numPlanes) {
		for at := 0; at < n; at += 8 {
			line[k] |= (binary.LittleEndian.Uint64(entries[at:]) >> k & lowest) * gather >> 56 << at
		}
		positive |= line[k]
	}
	s.Lines[i], s.Incident[i] = line, First(n)&^positive
}

// First returns the set of the first n places.
func First(n int) uint64 { return 1<<n - 1 }

// Greatest returns the greatest of the distances at some places, and those of the
// places that have it. The distances must have at most depth bits.
func (l *Line) Greatest(places uint64, depth int) (distance, at uint64) {
	for k := depth - 1; k >= 0; k-- {
		// This is all ones if a place has the bit. A branch on it could not be predicted.
		higher := places & l[k%len(l)]
		found := uint64(int64(higher|-higher) >> 63)
		places, distance = higher|places&^found, 2*distance-found
	}
	return distance, places
}

// AboveOne returns the places whose distance is over 1.
func (l *Line) AboveOne() uint64 { return l[1] | l[2] | l[3] | l[4] | l[5] | l[6] }

// Adjacent returns for each vertex, or facet, the set of the others with which it
// has three or more incidences in common. In dimension 4 those are the vertices that
// an edge joins to it, or the facets that meet it in a 2-face.
func (s *Side) Adjacent(neighbours *[MaxSize]uint64) {
	if s.adjacentInLanes(neighbours) {
		return
	}
	sets := s.Incident[:s.Len]
	for i, own := range sets {
		var found uint64
		for j := len(sets) - 1; j >= 0; j-- {
			common := own & sets[j]
			common &= common - 1
			common &= common - 1
			found = found<<1 | (common|-common)>>63
		}
		neighbours[i] = found &^ (1 << i)
	}
}
