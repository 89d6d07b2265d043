package reflexive

import "math"

// find is a polytope on its way to the store, which keeps the vertices of the N
// side, a byte a coordinate.
type find struct {
	key              uint64
	h11, numVertices int
	coordinates      [4 * maxVertices]byte
}

// newFind reports false if the vertices, best given in a reduced basis, do not fit.
func newFind(key uint64, h11 int, vertices []vec) (find, bool) {
	f := find{key: key, h11: h11, numVertices: len(vertices)}
	for i := range vertices {
		v := &vertices[i]
		if i == maxVertices || !v.Within(math.MaxInt8) {
			return find{}, false
		}
		*(*[4]byte)(f.coordinates[4*i:]) = [4]byte{byte(v[0]), byte(v[1]), byte(v[2]), byte(v[3])}
	}
	return f, true
}

// bucket holds the polytopes of one h11 and one number of vertices.
type bucket struct {
	h11, numVertices int
	keys             []uint64
	coordinates      []byte
	// done counts, for each move, the leading polytopes that have made it.
	done [numMoves]int
}

func (b *bucket) appendVertices(dst []vec, i int) []vec {
	size := 4 * b.numVertices
	for c := b.coordinates[i*size:][:size]; len(c) >= 4; c = c[4:] {
		dst = append(dst, vec{int32(int8(c[0])), int32(int8(c[1])), int32(int8(c[2])), int32(int8(c[3]))})
	}
	return dst
}

// overshoot says how far past the wanted h11 the walk keeps polytopes with so many
// vertices. Those that contain no other polytope, or only much smaller ones, are
// reached from above, and they have few vertices.
func overshoot(numVertices int) int { return min(max(13-numVertices, 0), maxOvershoot) }

const maxOvershoot = 4

// store holds the distinct polytopes found so far.
type store struct {
	dim, maxH11 int
	keys        keySet
	buckets     [][maxVertices + 1]bucket // by h11 and number of vertices
	counts      []int                     // by h11
}

func newStore(dim, maxH11 int) *store {
	levels := maxH11 + maxOvershoot + 1
	s := &store{dim: dim, maxH11: maxH11, buckets: make([][maxVertices + 1]bucket, levels), counts: make([]int, levels)}
	s.keys.slots = make([]uint64, 1<<10)
	for h11 := range s.buckets {
		for n := range s.buckets[h11] {
			s.buckets[h11][n] = bucket{h11: h11, numVertices: n}
		}
	}
	return s
}

func (s *store) wants(h11, numVertices int) bool {
	return h11 <= s.maxH11+overshoot(numVertices)
}

func (s *store) add(f *find) {
	if !s.keys.add(f.key) {
		return
	}
	b := &s.buckets[f.h11][f.numVertices]
	b.keys = append(b.keys, f.key)
	b.coordinates = append(b.coordinates, f.coordinates[:4*f.numVertices]...)
	s.counts[f.h11]++
}

// keySet is an open-addressed set of non-zero hashes. It takes less room than a
// map and one cache miss a look-up.
type keySet struct {
	slots []uint64
	size  int
}

func (s *keySet) slot(key uint64) *uint64 {
	mask := uint64(len(s.slots) - 1)
	i := key & mask
	for s.slots[i] != key && s.slots[i] != 0 {
		i = (i + 1) & mask
	}
	return &s.slots[i]
}

func (s *keySet) has(key uint64) bool { return *s.slot(key) != 0 }

// add reports whether the key is new.
func (s *keySet) add(key uint64) bool {
	slot := s.slot(key)
	if *slot != 0 {
		return false
	}
	*slot = key
	if s.size++; 2*s.size > len(s.slots) {
		old := s.slots
		s.slots = make([]uint64, 2*len(old))
		for _, key := range old {
			if key != 0 {
				*s.slot(key) = key
			}
		}
	}
	return true
}
