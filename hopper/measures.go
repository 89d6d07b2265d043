package hopper

import (
	"math/bits"
	"slices"
)

// Volume returns the Euclidean volume.
func (s *Shape) Volume() float64 {
	d := s.dim
	apex, sum := bits.TrailingZeros64(s.present), 0.0
	m := make([]float64, d*d)
	// A face is the union of the pyramids from its first vertex over the sides that miss it.
	var pull func(face uint64, dim int, apexes uint64)
	pull = func(face uint64, dim int, apexes uint64) {
		if bits.OnesCount64(face) == dim+1 {
			row := m
			for v := range members(face | apexes) {
				copy(row, s.Vertex(v))
				addScaled(row[:d], -1, s.Vertex(apex))
				row = row[d:]
			}
			sum += absDeterminant(m, d)
			return
		}
		first := face & -face
		for _, side := range s.appendSides(nil, face, dim) {
			if side&first == 0 {
				pull(side, dim-1, apexes|first)
			}
		}
	}
	for _, facet := range s.masks {
		if facet>>apex&1 == 0 {
			pull(facet, d-1, 0)
		}
	}
	for k := 2; k <= d; k++ {
		sum /= float64(k)
	}
	return sum
}

// FVector returns the number of faces of each dimension, from the vertices to the
// facets. Up to dimension 4 it lists no faces.
func (s *Shape) FVector() []int {
	d := s.dim
	f := make([]int, d)
	f[0], f[d-1] = s.NumVertices(), len(s.masks)
	if d > 2 {
		f[d-2] = (len(s.adjacent) + d*(len(s.masks)-s.large)) / 2
	}
	faces := s.masks
	for dim := d - 2; dim >= 2 && d > 4; dim-- {
		var lower []uint64
		for _, face := range faces {
			lower = s.appendSides(lower, face, dim+1)
		}
		slices.Sort(lower)
		faces = slices.Compact(lower)
		f[dim] = len(faces)
	}
	if d > 3 {
		// Euler's relation gives the edges: the alternating sum is 1 - (-1)^d.
		sum := 0
		for dim, count := range f {
			sign := 1 - dim%2*2
			sum += sign * count
		}
		f[1] = sum - d%2*2
	}
	return f
}

// appendSides appends the facets of a face of the given dimension.
func (s *Shape) appendSides(sides []uint64, face uint64, dim int) []uint64 {
	if bits.OnesCount64(face) == dim+1 {
		for v := range members(face) {
			sides = append(sides, face&^(1<<v))
		}
		return sides
	}
	var maximal []uint64
	for _, facet := range s.masks {
		common := face & facet
		if common == face || bits.OnesCount64(common) < dim {
			continue
		}
		if !slices.ContainsFunc(maximal, func(side uint64) bool { return common&^side == 0 }) {
			maximal = slices.DeleteFunc(maximal, func(side uint64) bool { return side&^common == 0 })
			maximal = append(maximal, common)
		}
	}
	return append(sides, maximal...)
}

// Distances returns, for each facet, the fewest steps across ridges that lead to
// it from the given one, and the number of such shortest paths.
func (s *Shape) Distances(from int) (steps []int, paths []float64) {
	n := len(s.masks)
	steps, paths = make([]int, n), make([]float64, n)
	order := append(make([]int32, 0, n), int32(from))
	paths[from] = 1
	for i := 0; i < len(order); i++ {
		f := order[i]
		for _, g := range s.Neighbours(int(f)) {
			if paths[g] == 0 {
				steps[g] = steps[f] + 1
				order = append(order, g)
			}
			if steps[g] == steps[f]+1 {
				paths[g] += paths[f]
			}
		}
	}
	return steps, paths
}

// PolarDiameter returns the greatest distance between two facets, which is the
// diameter of the polar. The searches from 64 facets run at once, one to a bit.
func (s *Shape) PolarDiameter() (diameter int) {
	n := len(s.masks)
	reached, before := make([]uint64, n), make([]uint64, n)
	for first := 0; first < n; first += 64 {
		clear(reached)
		for f := first; f < min(first+64, n); f++ {
			reached[f] = 1 << (f - first)
		}
		for steps := 0; !slices.Equal(reached, before); steps++ {
			diameter = max(diameter, steps)
			copy(before, reached)
			for f := range reached {
				for _, g := range s.Neighbours(f) {
					reached[f] |= before[g]
				}
			}
		}
	}
	return diameter
}
