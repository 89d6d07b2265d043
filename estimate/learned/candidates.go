package learned

import (
	"context"
	"fmt"
	"math/bits"
	"slices"

	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform"
)

// MaxPoints is the most points that a facet's 2-skeleton may have.
const MaxPoints = 64

// maxCoordinate keeps every 3 x 3 determinant of differences within int64.
const maxCoordinate = 1 << 18

// skeleton is the points of a facet that are triangulated.
type skeleton struct {
	dim    int
	points []exact.Vec[int64]
	// sides has a bit for each point on each facet of the hull.
	sides []uint64
	// omitted counts the lattice points inside a 3-polytope.
	omitted int
}

func newSkeleton(ctx context.Context, facet normalform.Form) (*skeleton, error) {
	p, err := facet.Polytope()
	if err != nil {
		return nil, err
	}
	s := &skeleton{dim: p.Dim(), sides: make([]uint64, p.NumFacets())}
	if s.dim != 2 && s.dim != 3 || p.AmbientDim() != s.dim {
		return nil, fmt.Errorf("learned: need the affine normal form of a polygon or 3-polytope, "+
			"not dimension %d in %d coordinates", s.dim, p.AmbientDim())
	}
	faces, err := p.PointsByFace(ctx)
	if err != nil {
		return nil, err
	}
	for _, face := range faces {
		if face.Dim == 3 {
			s.omitted = len(face.Interior)
			continue
		}
		for _, x := range face.Interior {
			if len(s.points) == MaxPoints || slices.Max(x) > maxCoordinate || slices.Min(x) < -maxCoordinate {
				return nil, fmt.Errorf("learned: a facet with over %d points to triangulate or a coordinate over %d is %w",
					MaxPoints, maxCoordinate, lattice.ErrTooLarge)
			}
			for _, f := range face.Facets {
				s.sides[f] |= 1 << len(s.points)
			}
			var v exact.Vec[int64]
			copy(v[:], x)
			s.points = append(s.points, v)
		}
	}
	return s, nil
}

// sidesHolding counts the facets of the hull that hold all the given points.
func (s *skeleton) sidesHolding(points uint64) (n int) {
	for _, side := range s.sides {
		if side&points == points {
			n++
		}
	}
	return n
}

// ridge is a simplex of codimension 1.
type ridge struct {
	vertices uint64
	// beyond is the points strictly on each side, and cells the cells there.
	beyond [2]uint64
	cells  [2][]int32
}

func (r *ridge) inner() bool { return r.beyond[0] != 0 && r.beyond[1] != 0 }

// cell is a full-dimensional simplex with no point but its vertices.
type cell struct {
	vertices uint64
	// Ridge k omits the k-th vertex, which lies on its side side[k].
	ridges [4]int32
	side   [4]uint8
}

// candidates holds every simplex that a fine triangulation might use.
type candidates struct {
	*skeleton
	ridges []ridge
	cells  []cell
}

func newCandidates(s *skeleton) *candidates {
	c := &candidates{skeleton: s, ridges: make([]ridge, 0, binomial[s.dim][len(s.points)])}
	for subset := range bitset.Subsets(len(s.points), s.dim) {
		c.ridges = append(c.ridges, s.newRidge(bitset.Mask(subset)))
	}
	all := uint64(1)<<len(s.points) - 1
	for subset := range bitset.Subsets(len(s.points), s.dim+1) {
		vertices := bitset.Mask(subset)
		t, outside := cell{vertices: vertices}, uint64(0)
		for k, rest := 0, vertices; rest != 0; k, rest = k+1, rest&(rest-1) {
			apex := rest & -rest
			t.ridges[k] = rank(vertices &^ apex)
			r := &c.ridges[t.ridges[k]]
			if r.beyond[1]&apex != 0 {
				t.side[k] = 1
			} else if r.beyond[0]&apex == 0 {
				break // flat
			}
			outside |= r.beyond[1-t.side[k]]
		}
		if outside|vertices == all && !c.flat(t) {
			c.cells = append(c.cells, t)
		}
	}
	c.prune()
	for i, t := range c.cells {
		for k := range s.dim + 1 {
			cells := &c.ridges[t.ridges[k]].cells[t.side[k]]
			*cells = append(*cells, int32(i))
		}
	}
	return c
}

func (c *candidates) flat(t cell) bool {
	r := &c.ridges[t.ridges[0]]
	return (r.beyond[0]|r.beyond[1])&t.vertices == 0
}

// newRidge orients a ridge so that side 1 is where the direction (1, ε, ε²)
// leads, which is parallel to no ridge.
func (s *skeleton) newRidge(vertices uint64) ridge {
	origin := s.points[bits.TrailingZeros64(vertices)]
	rest := vertices & (vertices - 1)
	u, v := s.points[bits.TrailingZeros64(rest)].Sub(&origin), exact.Vec[int64]{0, 0, 1}
	if s.dim == 3 {
		v = s.points[bits.Len64(rest)-1].Sub(&origin)
	}
	normal := u.Cross(&v)
	if slices.Compare(normal[:3], []int64{0, 0, 0}) < 0 {
		normal = v.Cross(&u)
	}
	r := ridge{vertices: vertices}
	level := normal.Dot(&origin)
	for i := range s.points {
		if height := normal.Dot(&s.points[i]) - level; height > 0 {
			r.beyond[1] |= 1 << i
		} else if height < 0 {
			r.beyond[0] |= 1 << i
		}
	}
	return r
}

// prune drops the cells that have an inner ridge with no cell behind it.
func (c *candidates) prune() {
	covered := make([][2]bool, len(c.ridges))
	for before := 0; before != len(c.cells); {
		before = len(c.cells)
		clear(covered)
		for _, t := range c.cells {
			for k := range c.dim + 1 {
				covered[t.ridges[k]][t.side[k]] = true
			}
		}
		c.cells = slices.DeleteFunc(c.cells, func(t cell) bool {
			for k := range c.dim + 1 {
				if r := t.ridges[k]; c.ridges[r].inner() && !covered[r][1-t.side[k]] {
					return true
				}
			}
			return false
		})
	}
}

// rank is the place of a subset in the order of [bitset.Subsets].
func rank(set uint64) (r int32) {
	for k := 1; set != 0; k, set = k+1, set&(set-1) {
		r += binomial[k][bits.TrailingZeros64(set)]
	}
	return r
}

// binomial[k][n] is n choose k.
var binomial = func() (b [5][MaxPoints + 1]int32) {
	for n := range MaxPoints + 1 {
		b[0][n] = 1
		for k := 1; k < len(b) && n > 0; k++ {
			b[k][n] = b[k][n-1] + b[k-1][n-1]
		}
	}
	return b
}()
