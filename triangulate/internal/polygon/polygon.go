package polygon

import (
	"math"
	"slices"
)

// CoordinateBits bounds the coordinates that [New] takes, so that a column's
// height fits in 16 bits.
const CoordinateBits = 14

// Polygon is the lattice points of a polygon, sliced into columns. It is immutable.
type Polygon struct {
	// points have the number of their column as x.
	points  []point
	columns []column
}

type point struct{ x, y int64 }

// column is the range of the lattice points with one x. It is empty if low > high.
type column struct {
	low, high int64
	// points are their indices, from the lowest up.
	points []int
}

// Triangle is three indices of points, anticlockwise in the polygon's own
// coordinates.
type Triangle [3]int

// Wall is an inner edge from A to B, with the apexes of its two triangles.
type Wall struct{ A, B, Left, Right int }

// New takes all the lattice points of a polygon, in reduced coordinates. It slices
// them in the direction that promises the fewest chains.
func New(points [][2]int64) *Polygon {
	var best *Polygon
	least := math.Inf(1)
	for _, m := range [][4]int64{{1, 0, 0, 1}, {0, 1, 1, 0}, {1, 1, 0, 1}, {1, -1, 0, 1}} {
		p, cost := sliced(points, m), 0.0
		for _, c := range p.columns {
			cost += math.Log(float64(c.size() + 1))
		}
		if cost < least {
			best, least = p, cost
		}
	}
	for x, c := range best.columns {
		best.columns[x].points = make([]int, c.size())
	}
	for i, v := range best.points {
		c := best.columns[v.x]
		c.points[v.y-c.low] = i
	}
	return best
}

// sliced applies the matrix m, given by rows, and finds the range of each column.
func sliced(points [][2]int64, m [4]int64) *Polygon {
	p := &Polygon{points: make([]point, len(points))}
	left, right := int64(math.MaxInt64), int64(math.MinInt64)
	for i, v := range points {
		p.points[i] = point{m[0]*v[0] + m[1]*v[1], m[2]*v[0] + m[3]*v[1]}
		left, right = min(left, p.points[i].x), max(right, p.points[i].x)
	}
	p.columns = slices.Repeat([]column{{low: math.MaxInt32, high: math.MinInt32}}, int(right-left+1))
	for i := range p.points {
		v := &p.points[i]
		v.x -= left
		c := &p.columns[v.x]
		c.low, c.high = min(c.low, v.y), max(c.high, v.y)
	}
	return p
}

func (c column) size() int64 { return max(c.high-c.low+1, 0) }

// turn is twice the signed area of a triangle.
func turn(a, b, c point) int64 { return (b.x-a.x)*(c.y-a.y) - (c.x-a.x)*(b.y-a.y) }

// side returns the points of the lower boundary, with sign 1, or of the upper,
// with sign -1, from left to right.
func (p *Polygon) side(sign int64) []int {
	var hull []int
	for _, c := range p.columns {
		if c.size() == 0 {
			continue
		}
		v := c.points[0]
		if sign < 0 {
			v = c.points[len(c.points)-1]
		}
		for len(hull) >= 2 && sign*turn(p.points[hull[len(hull)-2]], p.points[hull[len(hull)-1]], p.points[v]) < 0 {
			hull = hull[:len(hull)-1]
		}
		hull = append(hull, v)
	}
	return hull
}

// boundary returns the lattice points of the boundary, anticlockwise.
func (p *Polygon) boundary() []int {
	upper, left := p.side(-1), slices.Clone(p.columns[0].points)
	slices.Reverse(upper)
	slices.Reverse(left)
	cycle := slices.Compact(slices.Concat(p.side(1), p.columns[len(p.columns)-1].points, upper, left))
	return cycle[:len(cycle)-1]
}

// Area returns the number of triangles in a fine triangulation, by Pick's theorem.
func (p *Polygon) Area() int { return 2*len(p.points) - len(p.boundary()) - 2 }

// Relation returns the a and b, which sum to 2, with Left + Right = a A + b B.
// Heights are strictly convex across the wall when the left side is the higher.
func (p *Polygon) Relation(w Wall) (a, b int64) {
	// Each triangle has area 1, so an area is a barycentric coordinate.
	left, right := p.points[w.Left], p.points[w.Right]
	return turn(right, p.points[w.B], left), turn(left, p.points[w.A], right)
}

// Length returns the most steps in a column or across the columns.
func (p *Polygon) Length() int {
	length := int64(len(p.columns))
	for _, c := range p.columns {
		length = max(length, c.size())
	}
	return int(length - 1)
}
