package measure

import (
	"math/bits"

	"github.com/facetwork/facetwork/internal/bitset"
)

// signature holds a hash of each vertex's surroundings. It must not depend on
// how the vertices are numbered; a collision then costs only time.
type signature [MaxVertices]uint64

// refine splits cells until no test tells their vertices apart. It returns the
// first cell with several vertices, or 0 if there is none.
func (s *labelling) refine(place *partition) uint64 {
	for {
		cell := s.firstCell(place)
		if cell == 0 || !s.split(place, s.byPairs(place)) && !s.split(place, s.byFacets(place)) {
			return cell
		}
	}
}

func (s *labelling) firstCell(place *partition) uint64 {
	var cells [MaxVertices]uint64
	for v, at := range place[:s.n] {
		cells[at] |= 1 << v
	}
	for _, cell := range cells[:s.n] {
		if cell&(cell-1) != 0 {
			return cell
		}
	}
	return 0
}

// byPairs is the cheap test, and the one that gets started on a neighbourly
// polytope, whose vertices may all lie on equally many facets.
func (s *labelling) byPairs(place *partition) (hash signature) {
	for u := range s.n {
		for v, count := range s.together[u*s.n:][:s.n] {
			hash[u] += bitset.Mix(count<<8 | uint64(place[v]))
		}
	}
	return hash
}

func (s *labelling) byFacets(place *partition) (hash signature) {
	var colour signature
	for v, at := range place[:s.n] {
		colour[v] = bitset.Mix(uint64(at))
	}
	for _, f := range s.facets {
		var sum uint64
		for rest := f; rest != 0; rest &= rest - 1 {
			sum += colour[bits.TrailingZeros64(rest)]
		}
		for sum = bitset.Mix(sum); f != 0; f &= f - 1 {
			hash[bits.TrailingZeros64(f)] += sum
		}
	}
	return hash
}

// split orders each cell by hash, and reports whether any came apart.
func (s *labelling) split(place *partition, hash signature) bool {
	before := *place
	for u := range s.n {
		for v := range s.n {
			if before[v] == before[u] && hash[v] < hash[u] {
				place[u]++
			}
		}
	}
	return *place != before
}
