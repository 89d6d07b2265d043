package lattice

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/hull"
)

// lineScan is [scan] in plain int64, for polytopes such as the reflexive ones, whose
// vertices and whose facets each fit in a word as a set. It visits the lattice lines
// along the last coordinate, and not each point.
//
// Its sums are pairings of points within 2^hull.InputBits with rows within
// 2^hull.NormalBits, which cannot overflow.
type lineScan struct {
	dim      int
	vertices []int64
	// shadows[k] is that on the coordinates up to k. The last is the polytope.
	shadows []shadow
	// low and high bound the first coordinate.
	low, high int64

	x []int64
	// below, above and beside are the facets that bound the last coordinate from below,
	// from above, and not at all.
	below, above, beside []bound
	work                 int64
	spread               []float64 // room for compact
}

// A shadow has a row of a normal and an offset for each of its facets, and the set of
// the vertices that lie over it.
type shadow struct {
	rows     []int64
	vertices []uint64
}

// A bound is a facet seen from a line, on which its distance is rest + or - slope * x.
type bound struct {
	rest, slope int64
	// step is what rest gains from one line to the next.
	step  int64
	facet uint64 // as a set
}

// A line is the lattice points from low to high in the last coordinate, with the sets of
// facets through the first of them, through the last, and through all.
type line struct {
	low, high            int64
	atLow, atHigh, along uint64
}

var lineScans = sync.Pool{New: func() any { return new(lineScan) }}

// newLineScan returns nil if the polytope does not suit one.
func (p *Polytope) newLineScan() *lineScan {
	if p.small == nil || p.dim < 2 || len(p.vertices) > 64 || p.numFacets > 64 {
		return nil
	}
	s := lineScans.Get().(*lineScan)
	s.dim, s.work, s.vertices = p.dim, 0, s.vertices[:0]
	for _, v := range p.vertices {
		s.vertices = append(s.vertices, v...)
	}
	s.x = slices.Grow(s.x[:0], p.dim)[:p.dim]
	s.shadows = slices.Grow(s.shadows[:0], p.dim)[:p.dim]
	top := &s.shadows[p.dim-1]
	top.rows, top.vertices = append(top.rows[:0], p.small...), top.vertices[:0]
	for row := range slices.Chunk(p.small, p.dim+1) {
		top.vertices = append(top.vertices, zerosOf(row, s.vertices))
	}
	return s
}

// zerosOf returns the set of the points, given one after another, at which a row is 0.
func zerosOf(row, points []int64) (set uint64) {
	dim := len(row) - 1
	for at := len(points) - dim; at >= 0; at -= dim {
		var distance int64
		x := points[at : at+dim]
		if dim == 4 {
			distance = row[4] + row[0]*x[0] + row[1]*x[1] + row[2]*x[2] + row[3]*x[3]
		} else {
			distance = pair(row, x) + row[dim]
		}
		set = set<<1 | isZero(distance)&1
	}
	return set
}

func pair(row, x []int64) (sum int64) {
	row = row[:len(x)]
	for j, c := range x {
		sum += row[j] * c
	}
	return sum
}

// isZero returns all ones for a distance of 0, and no ones for a positive one.
func isZero(distance int64) uint64 { return uint64((distance - 1) >> 63) }

// floorDiv needs b > 0.
func floorDiv(a, b int64) int64 { return a/b + a%b>>63 }

// extent returns the least and the greatest of a coordinate.
func (s *lineScan) extent(j int) (low, high int64) {
	low, high = math.MaxInt64, math.MinInt64
	for at := j; at < len(s.vertices); at += s.dim {
		low, high = min(low, s.vertices[at]), max(high, s.vertices[at])
	}
	return low, high
}

// boxLines returns the number of lines in the bounding box.
func (s *lineScan) boxLines() float64 {
	lines := 1.0
	for j := range s.dim - 1 {
		low, high := s.extent(j)
		lines *= float64(high - low + 1)
	}
	return lines
}

// maxShadowRows is far more than a shadow has in the dimensions that can be scanned.
const maxShadowRows = 1 << 11

// project finds the shadows, and reports whether their numbers are in range.
func (s *lineScan) project() bool {
	for k := s.dim - 2; k > 0; k-- {
		if !s.shadows[k].castBy(&s.shadows[k+1], k+1) {
			return false
		}
	}
	s.low, s.high = s.extent(0)
	s.below, s.above, s.beside = s.below[:0], s.above[:0], s.beside[:0]
	for f := range s.shadows[s.dim-1].vertices {
		row := s.row(f)
		b := bound{slope: row[s.dim-1], step: row[s.dim-2], facet: 1 << f}
		switch {
		case b.slope > 0:
			s.below = append(s.below, b)
		case b.slope < 0:
			b.slope = -b.slope
			s.above = append(s.above, b)
		default:
			s.beside = append(s.beside, b)
		}
	}
	return true
}

func (s *lineScan) row(facet int) []int64 { return s.shadows[s.dim-1].rows[facet*(s.dim+1):][:s.dim+1] }

// castBy eliminates the last coordinate, k, of another shadow. A facet of the result is
// under a facet that is parallel to that axis, or under a ridge between two that face
// opposite ways.
func (s *shadow) castBy(other *shadow, k int) bool {
	s.rows, s.vertices = s.rows[:0], s.vertices[:0]
	width := k + 2
	for i, own := range other.vertices {
		up := other.rows[i*width:][:width]
		if up[k] == 0 {
			s.rows, s.vertices = append(append(s.rows, up[:k]...), up[k+1]), append(s.vertices, own)
		}
		if up[k] <= 0 {
			continue
		}
		for j, theirs := range other.vertices {
			ridge := own & theirs
			if bits.OnesCount64(ridge) < k || other.rows[j*width+k] >= 0 || other.holders(ridge) > 2 {
				continue
			}
			down, start := other.rows[j*width:][:width], len(s.rows)
			for c := range width {
				if c != k {
					s.rows = append(s.rows, up[k]*down[c]-down[k]*up[c])
				}
			}
			s.vertices = append(s.vertices, ridge)
			if row := s.rows[start:]; !exact.Within(row, hull.NormalBits/2) {
				exact.SmallPrimitive(row)
			}
		}
	}
	return len(s.vertices) <= maxShadowRows && exact.Within(s.rows, hull.NormalBits)
}

// holders counts the facets that have all of a set of vertices.
func (s *shadow) holders(set uint64) int {
	var count uint64
	for _, facet := range s.vertices {
		_, borrow := bits.Sub64(set&^facet, 1, 0)
		count += borrow
	}
	return int(count)
}

// maxLineWork bounds the rows that one scan evaluates: some seconds' worth.
const maxLineWork = 1 << 31

// run calls visit, with x set, for each line that has a point, in lexicographic order. It
// reports false if it gave up, or ctx ended, or visit returned false.
func (s *lineScan) run(ctx context.Context, visit func(line) bool) bool {
	return s.project() && s.descend(ctx, 0, s.low, s.high, visit)
}

// descend takes coordinate k from low to high.
func (s *lineScan) descend(ctx context.Context, k int, low, high int64, visit func(line) bool) bool {
	before := s.work
	s.work += (high - low + 1) * int64(len(s.shadows[k+1].vertices))
	if s.work > maxLineWork || before>>20 != s.work>>20 && ctx.Err() != nil {
		return false
	}
	if k == s.dim-2 {
		return s.plane(low, high, visit)
	}
	for s.x[k] = low; s.x[k] <= high; s.x[k]++ {
		if from, to := s.interval(k + 1); from <= to && !s.descend(ctx, k+1, from, to, visit) {
			return false
		}
	}
	return true
}

// interval returns the integer range of coordinate k, given those before it.
func (s *lineScan) interval(k int) (low, high int64) {
	low, high = math.MinInt64, math.MaxInt64
	for rows := s.shadows[k].rows; len(rows) > 0; rows = rows[k+2:] {
		slope, rest := rows[k], rows[k+1]+pair(rows, s.x[:k])
		if slope > 0 {
			low = max(low, -floorDiv(rest, slope))
		} else if slope < 0 {
			high = min(high, floorDiv(rest, -slope))
		}
	}
	return low, high
}

// plane visits the lines on which only the last coordinate but one varies.
func (s *lineScan) plane(low, high int64, visit func(line) bool) bool {
	k := s.dim - 2
	s.x[k] = low - 1
	for _, bounds := range [...][]bound{s.below, s.above, s.beside} {
		for i := range bounds {
			row := s.row(bits.TrailingZeros64(bounds[i].facet))
			bounds[i].rest = row[s.dim] + pair(row, s.x[:k+1])
		}
	}
	for s.x[k] = low; s.x[k] <= high; s.x[k]++ {
		l := line{low: -advance(s.below), high: advance(s.above)}
		for i := range s.beside {
			b := &s.beside[i]
			b.rest += b.step
			l.along |= b.facet & isZero(b.rest)
		}
		if l.low > l.high {
			continue
		}
		l.atLow, l.atHigh = l.along|through(s.below, -l.low), l.along|through(s.above, l.high)
		if !visit(l) {
			return false
		}
	}
	return true
}

// advance moves the bounds to the next line, and returns how far along it they all allow.
func advance(bounds []bound) int64 {
	reach := int64(math.MaxInt64)
	for i := range bounds {
		b := &bounds[i]
		b.rest += b.step
		if b.slope == 1 {
			reach = min(reach, b.rest)
		} else {
			reach = min(reach, floorDiv(b.rest, b.slope))
		}
	}
	return reach
}

// through returns the facets through the point that far along the line.
func through(bounds []bound, reach int64) (facets uint64) {
	for i := range bounds {
		b := &bounds[i]
		facets |= b.facet & isZero(b.rest-b.slope*reach)
	}
	return facets
}

// maxFewPoints is where listing at once gives way to counting first.
const maxFewPoints = 1 << 14

// fewPoints returns the coordinates of the lattice points one after another, or
// false if the polytope is not small.
func (p *Polytope) fewPoints(ctx context.Context) ([]int64, bool) {
	s := p.newLineScan()
	if s == nil {
		return nil, false
	}
	defer lineScans.Put(s)
	all := make([]int64, 0, 64*p.dim)
	done := s.boxLines() <= maxBoxLines && s.run(ctx, func(l line) bool {
		if int64(len(all)/p.dim)+l.high-l.low >= maxFewPoints {
			return false
		}
		for x := l.low; x <= l.high; x++ {
			all = append(append(all, s.x[:p.dim-1]...), x)
		}
		return true
	})
	return all, done
}
