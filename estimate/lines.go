package estimate

import (
	"context"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
)

// lineBound is a lower bound on the fine regular triangulations of some points of
// p, given those on each 2-face and on each 3-face that is to count. It is the best
// over the directions of the edges with inner points.
//
// Heights that grow steeply away from a direction make each line of points in that
// direction an edge of the lower hull, and the strip between two neighbouring lines
// a cell. A strip's triangulation is the order in which the slopes of the heights
// along its two lines interleave. Take the lines one by one: the c slopes of a new
// line can lie anywhere among the m of its earlier neighbours, in C(m+c, c) ways.
func lineBound(ctx context.Context, p *lattice.Polytope, points []lattice.Point,
	polygons, solids [][]int,
) (exact.Int, error) {
	best := exact.New(1)
	groups, err := p.PointsByFace(ctx)
	if err != nil {
		return best, err
	}
	vectors := exact.MatrixOf(points)
	var tried exact.Matrix
	for _, g := range groups {
		if g.Dim != 1 {
			continue
		}
		if ctx.Err() != nil {
			return best, context.Cause(ctx)
		}
		ends := exact.MatrixOf([]lattice.Point{p.Vertices()[g.Vertices[0]], g.Interior[0]})
		direction := ends[1].Sub(ends[0])
		direction.MakePrimitive()
		if slices.ContainsFunc(tried, func(other exact.Vector) bool { return other.Compare(direction) == 0 }) {
			continue
		}
		tried = append(tried, direction)
		if n := newPencil(vectors, direction, polygons, solids).interleavings(); n.Cmp(best) > 0 {
			best = n
		}
	}
	return best, nil
}

// pencil is the points of the faces, sorted into lines of one direction.
type pencil struct {
	// shadows has the projection of each line along the direction, in increasing
	// order, and lineOf the line of each point.
	shadows exact.Matrix
	lineOf  []int
	// steps is one less than the points on each line. It is 0 for a line that is in
	// no face.
	steps []int
	// beside lists the lines that are next to each in a 2-face.
	beside [][]int
	// sections are the 3-faces that are parallel to the direction.
	sections []section
}

// section is a 3-face seen along the direction: each of its lines is a point of the
// plane.
type section map[int][2]int64

func newPencil(points exact.Matrix, direction exact.Vector, polygons, solids [][]int) *pencil {
	pivot := slices.IndexFunc(direction, func(x exact.Int) bool { return !x.IsZero() })
	shadows := exact.NewMatrix(len(points), len(direction))
	for i, x := range points {
		for j := range direction {
			shadows[i][j] = exact.Cross(x[j], direction[pivot], direction[j], x[pivot])
		}
	}
	p := &pencil{shadows: slices.Clone(shadows), lineOf: make([]int, len(points))}
	slices.SortFunc(p.shadows, exact.Vector.Compare)
	p.shadows = slices.CompactFunc(p.shadows, func(a, b exact.Vector) bool { return a.Compare(b) == 0 })
	for i, shadow := range shadows {
		p.lineOf[i], _ = slices.BinarySearchFunc(p.shadows, shadow, exact.Vector.Compare)
	}
	p.steps, p.beside = make([]int, len(p.shadows)), make([][]int, len(p.shadows))
	for _, polygon := range polygons {
		lines := p.linesOf(polygon)
		for i := 1; i < len(lines); i++ {
			a, b := lines[i-1], lines[i]
			p.beside[a], p.beside[b] = append(p.beside[a], b), append(p.beside[b], a)
		}
	}
	for _, solid := range solids {
		p.addSection(p.linesOf(solid))
	}
	return p
}

// linesOf returns the lines of a face in increasing order, and records their steps.
// It returns nil unless two of them have a step, so the face is parallel to them.
func (p *pencil) linesOf(face []int) []int {
	lines := make([]int, len(face))
	for i, v := range face {
		lines[i] = p.lineOf[v]
	}
	slices.Sort(lines)
	long := 0
	for start, i := 0, 1; i <= len(lines); i++ {
		if i < len(lines) && lines[i] == lines[start] {
			continue
		}
		if steps := i - start - 1; steps > 0 {
			p.steps[lines[start]] = steps
			long++
		}
		start = i
	}
	if long < 2 {
		return nil
	}
	return slices.Compact(lines)
}

func (p *pencil) addSection(lines []int) {
	if lines == nil {
		return
	}
	shadows, plane := p.shadows.Pick(lines), section{}
	for i, v := range exact.NewFrame(shadows).Local(shadows) {
		xy, ok := v.Int64s()
		if !ok || !exact.Within(xy, 29) { // so that an area fits in 64 bits
			return
		}
		plane[lines[i]] = [2]int64(xy)
	}
	p.sections = append(p.sections, plane)
}

// interleavings takes next the longest line that is beside an earlier one, or else
// the longest.
func (p *pencil) interleavings() exact.Int {
	product, taken := exact.New(1), make([]bool, len(p.steps))
	for {
		next, best := -1, 0
		for line, steps := range p.steps {
			priority := steps
			if steps > 0 && slices.ContainsFunc(p.beside[line], func(other int) bool { return taken[other] }) {
				priority += len(p.lineOf)
			}
			if !taken[line] && priority > best {
				next, best = line, priority
			}
		}
		if next < 0 {
			return product
		}
		slopes := p.steps[next]
		for other, isTaken := range taken {
			if isTaken && p.joined(next, other, taken) {
				slopes += p.steps[other]
			}
		}
		product = product.Mul(exact.Binomial(exact.New(int64(slopes)), p.steps[next]))
		taken[next] = true
	}
}

// joined reports whether a new line shares a strip with an earlier one, when the
// shadows are triangulated by placing them in the order in which they are taken.
func (p *pencil) joined(line, earlier int, taken []bool) bool {
	return slices.Contains(p.beside[line], earlier) ||
		slices.ContainsFunc(p.sections, func(s section) bool { return s.sees(line, earlier, taken) })
}

// sees reports whether the segment from an earlier line to a new one passes through
// no line, and leaves the hull of the taken lines at once.
func (s section) sees(line, earlier int, taken []bool) bool {
	to, hasLine := s[line]
	from, hasEarlier := s[earlier]
	if !hasLine || !hasEarlier {
		return false
	}
	relative := func(x [2]int64) [2]int64 { return [2]int64{x[0] - from[0], x[1] - from[1]} }
	cross := func(a, b [2]int64) int64 { return a[0]*b[1] - a[1]*b[0] }
	dot := func(a, b [2]int64) int64 { return a[0]*b[0] + a[1]*b[1] }
	// The taken lines at the least angle from the segment, on each side.
	var left, right, none [2]int64
	segment := relative(to)
	for other, x := range s {
		x = relative(x)
		switch side, along := cross(segment, x), dot(segment, x); {
		case side == 0 && along > 0 && (taken[other] || along < dot(segment, segment)):
			return false
		case !taken[other]:
		case side > 0 && (left == none || cross(x, left) > 0):
			left = x
		case side < 0 && (right == none || cross(right, x) > 0):
			right = x
		}
	}
	return cross(right, left) <= 0
}
