package measure

import (
	"encoding/base64"
	"errors"
	"math/bits"
	"slices"

	"github.com/facetwork/facetwork/hopper/rational"
	"github.com/facetwork/facetwork/internal/bitset"
)

// MaxVertices is the most vertices that a bit mask holds.
const MaxVertices = 64

// ErrTooManyVertices is returned for a polytope with more than MaxVertices.
var ErrTooManyVertices = errors.New("the combinatorial type is found only for at most 64 vertices")

// Type returns the CanonicalForm of the facets of p.
func Type(p *rational.Polytope) (string, error) {
	if len(p.Vertices()) > MaxVertices {
		return "", ErrTooManyVertices
	}
	masks := make([]uint64, len(p.Facets()))
	for i, f := range p.Facets() {
		masks[i] = bitset.Mask(f.Vertices)
	}
	return CanonicalForm(masks), nil
}

// CanonicalForm returns a printable string that is equal for two polytopes
// exactly when they have one combinatorial type. Each facet is the bit mask of
// its vertices; it need not be a simplex, and unused bits are ignored.
//
// The string is the list of facets itself, under a numbering of the vertices
// found by individualisation and refinement (McKay's method).
func CanonicalForm(facets []uint64) string {
	s := newLabelling(facets)
	s.descend(partition{})
	return base64.RawURLEncoding.EncodeToString([]byte(s.least))
}

// partition is an ordered partition of the vertices. It gives each the number
// of vertices in the cells before its own.
type partition [MaxVertices]uint8

// leaf is a partition into single vertices, and the choices that led to it.
type leaf struct {
	place partition
	path  []int
}

type labelling struct {
	n        int
	facets   []uint64
	together []uint64 // n by n: how many facets hold both vertices
	scratch  []uint64

	path       []int
	leaves     map[string]leaf
	symmetries []partition // as permutations
	least      string
}

func newLabelling(facets []uint64) *labelling {
	var used uint64
	for _, f := range facets {
		used |= f
	}
	n := bits.OnesCount64(used)
	s := &labelling{n: n, facets: facets, leaves: map[string]leaf{}}
	s.together, s.scratch = make([]uint64, n*n), make([]uint64, len(facets))
	if used&(used+1) != 0 {
		var packed partition
		for v := range packed {
			packed[v] = uint8(bits.OnesCount64(used & (1<<v - 1)))
		}
		s.facets = slices.Clone(s.renumbered(&packed))
	}
	var holders [MaxVertices]uint64
	for block := range slices.Chunk(s.facets, 64) {
		clear(holders[:n])
		for i, f := range block {
			for ; f != 0; f &= f - 1 {
				holders[bits.TrailingZeros64(f)] |= 1 << i
			}
		}
		for u, a := range holders[:n] {
			for v, b := range holders[:n] {
				s.together[u*n+v] += uint64(bits.OnesCount64(a & b))
			}
		}
	}
	return s
}

func (s *labelling) renumbered(place *partition) []uint64 {
	for i, f := range s.facets {
		var image uint64
		for ; f != 0; f &= f - 1 {
			image |= 1 << place[bits.TrailingZeros64(f)]
		}
		s.scratch[i] = image
	}
	return s.scratch
}

// descend searches below the current path, and returns the depth at which the
// search is to go on.
func (s *labelling) descend(place partition) int {
	cell := s.refine(&place)
	if cell == 0 {
		return s.visit(place)
	}
	depth := len(s.path)
	for rest, done := cell, uint64(0); rest != 0; rest &^= done {
		chosen, finer := bits.TrailingZeros64(rest), place
		for others := cell &^ (1 << chosen); others != 0; others &= others - 1 {
			finer[bits.TrailingZeros64(others)]++
		}
		s.path = append(s.path, chosen)
		resume := s.descend(finer)
		s.path = s.path[:depth]
		if resume < depth {
			return resume
		}
		done = s.orbits(done | 1<<chosen)
	}
	return depth
}

// visit records a numbering. If an earlier one gave the same facets, the two
// differ by a symmetry, which maps the earlier branch onto all of this one.
func (s *labelling) visit(place partition) int {
	facets := s.renumbered(&place)
	slices.Sort(facets)
	code := append(make([]byte, 0, 1+len(facets)*((s.n+7)/8)), byte(s.n))
	for _, f := range facets {
		for shift := 0; shift < s.n; shift += 8 {
			code = append(code, byte(f>>shift))
		}
	}
	key := string(code)
	if s.least == "" || key < s.least {
		s.least = key
	}
	if len(s.path) == 0 {
		return 0
	}
	earlier, ok := s.leaves[key]
	if !ok {
		s.leaves[key] = leaf{place, slices.Clone(s.path)}
		return len(s.path)
	}
	var at, symmetry partition
	for v := range s.n {
		at[place[v]] = uint8(v)
	}
	for v := range s.n {
		symmetry[v] = at[earlier.place[v]]
	}
	s.symmetries = append(s.symmetries, symmetry)
	fork := 0
	for earlier.path[fork] == s.path[fork] {
		fork++
	}
	return fork
}

// orbits closes a set of vertices under the known symmetries that fix the path.
func (s *labelling) orbits(set uint64) uint64 {
	for before := uint64(0); set != before; {
		before = set
		for _, g := range s.symmetries {
			if slices.ContainsFunc(s.path, func(v int) bool { return int(g[v]) != v }) {
				continue
			}
			for rest := set; rest != 0; rest &= rest - 1 {
				set |= 1 << g[bits.TrailingZeros64(rest)]
			}
		}
	}
	return set
}
