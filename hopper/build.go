package hopper

import (
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/facetwork/facetwork/hopper/rational"
	"github.com/facetwork/facetwork/internal/bitset"
)

// Build sets s to the hull of at most [MaxVertices] points, in any order and any
// position. It reports false if they are flat or past the limits, or if some are
// not vertices. With prune, those are left out instead, and the rest keep their
// order.
//
// A point is on a facet's plane if its distance from it is below about 1e-13 of
// the largest coordinate, and off it above 1e-11. In between, Build reports false.
func (s *Shape) Build(points [][]float64, prune bool) bool {
	if !s.setPoints(points) || !s.rebuild(s.present, prune) {
		return false
	}
	if s.NumVertices() < len(points) {
		return s.Build(s.Points(), false)
	}
	return true
}

func (s *Shape) setPoints(points [][]float64) bool {
	if len(points) == 0 || len(points) > MaxVertices {
		return false
	}
	s.dim, s.present, s.points = len(points[0]), 1<<len(points)-1, s.points[:0]
	largest := 0.0
	for _, p := range points {
		if len(p) != s.dim {
			return false
		}
		s.points = append(s.points, p...)
		for _, x := range p {
			largest = max(largest, math.Abs(x))
		}
	}
	s.tolerance = flat * largest / 2
	return s.dim >= 2 && s.dim <= MaxDim && largest <= math.MaxFloat64
}

// rebuild makes s the hull of the given ones among its points, by adding them to a simplex.
func (s *Shape) rebuild(wanted uint64, prune bool) bool {
	if !s.startSimplex(wanted) {
		return false
	}
	if s.work.spare == nil {
		s.work.spare = new(Shape)
	}
	from, to := s, s.work.spare
	for v := range members(wanted &^ s.present) {
		p := from.Vertex(v)
		kept, generic := to.work.findVisible(from, p, near*s.tolerance)
		outside := len(to.work.removed) > 0
		if kept == 0 || !prune && (!outside || kept != from.present) {
			return false
		}
		if outside {
			if !to.cone(from, v, p, kept, generic) {
				return false
			}
			from, to = to, from
		}
	}
	if from != s {
		s.Copy(from)
	}
	return true
}

// startSimplex makes s a simplex on some of the wanted points.
func (s *Shape) startSimplex(wanted uint64) bool {
	d, w := s.dim, &s.work
	s.present = s.independent(wanted)
	if s.NumVertices() <= d {
		return false
	}
	w.masks, w.planes = w.masks[:0], w.planes[:0]
	var buffer [MaxDim + 1]float64
	for i := d; i >= 0; i-- {
		opposite := uint64(1) << nth(s.present, i)
		mask := s.present &^ opposite
		if !w.planeThrough(s, buffer[:d+1], mask, opposite) {
			return false
		}
		w.addFacet(mask, buffer[:d+1])
	}
	return s.assemble()
}

// independent returns up to dim+1 affinely independent points among the wanted.
// It takes the first that are well clear of the span of those before, and then
// any that are clear at all.
func (s *Shape) independent(wanted uint64) (chosen uint64) {
	if wanted == 0 {
		return 0
	}
	d, origin := s.dim, s.Vertex(bits.TrailingZeros64(wanted))
	basis := extend(s.work.matrix[:0], d*d)
	s.work.matrix = basis
	chosen, rank := wanted&-wanted, 0
	for _, margin := range []float64{near * s.tolerance, s.tolerance} {
		for v := range members(wanted &^ chosen) {
			if rank == d {
				return chosen
			}
			row := basis[rank*d : (rank+1)*d]
			copy(row, s.Vertex(v))
			addScaled(row, -1, origin)
			for range 2 { // twice is enough to make it orthogonal
				for earlier := range slices.Chunk(basis[:rank*d], d) {
					addScaled(row, -dot(row, earlier), earlier)
				}
			}
			if length := norm(row); length > margin {
				scale(row, 1/length)
				chosen, rank = chosen|1<<v, rank+1
			}
		}
	}
	return chosen
}

// setExact makes s the polytope p, with its true facets whatever the tolerance.
// It reports false past the limits.
func (s *Shape) setExact(p *rational.Polytope) bool {
	if !s.setPoints(p.Floats()) {
		return false
	}
	w := &s.work
	w.masks, w.planes = w.masks[:0], w.planes[:0]
	plane := make([]float64, s.dim+1)
	for _, f := range p.Facets() {
		// The coefficients may be far too large for floats, so they are divided by a power of two.
		shift := slices.MaxFunc(f.Normal, (*big.Int).CmpAbs).BitLen()
		for i, a := range append(slices.Clip(f.Normal), f.Offset) {
			x := new(big.Float).SetInt(a)
			plane[i], _ = x.SetMantExp(x, -shift).Float64()
		}
		scale(plane, 1/norm(plane[:s.dim]))
		w.addFacet(bitset.Mask(f.Vertices), plane)
	}
	return s.assemble()
}

// planeThrough sets plane to the hyperplane through the dim vertices of mask,
// with a unit normal that points to the side of the vertex above, if not 0.
func (w *workspace) planeThrough(s *Shape, plane []float64, mask, above uint64) bool {
	d := s.dim
	origin := s.Vertex(bits.TrailingZeros64(mask))
	m := extend(w.matrix[:0], d*(d-1))
	w.matrix = m
	for row := m; len(row) > 0; row = row[d:] {
		mask &= mask - 1
		for i, x := range s.Vertex(bits.TrailingZeros64(mask)) {
			row[i] = x - origin[i]
		}
	}
	if !nullVector(plane[:d], m, s.tolerance) {
		return false
	}
	plane[d] = 0
	plane[d] = -height(plane, origin)
	if above != 0 && height(plane, s.Vertex(bits.TrailingZeros64(above))) < 0 {
		scale(plane, -1)
	}
	return true
}
