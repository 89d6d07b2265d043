package polygon

import (
	"context"
	"math"
	"math/rand/v2"
)

// Mesh is a fine triangulation that flips change in place.
//
// Every fine triangulation has exactly one edge through each point of the half
// lattice, and a flip keeps that midpoint. So a point is named here by a code that
// is linear in its coordinates, and an edge by the sum of the codes of its ends.
type Mesh struct {
	codes []int32 // of each point
	index []int   // of the point with each code
	edges []edge  // by the sum of the ends
	inner []int32 // the edges that are not on the boundary
	// norms has the squared length of a vector at the difference of the codes of
	// its ends. The metric is the hexagonal one, in which no parallelogram of
	// area 2 has equal diagonals.
	norms []int64
}

// edge runs from the lesser code to the greater. Its left apex comes first.
type edge struct {
	from, to int32
	apexes   [2]int32
}

// NewMesh returns the mesh of some triangulation.
func (p *Polygon) NewMesh() *Mesh {
	bottom, top := p.points[0].y, p.points[0].y
	for _, v := range p.points {
		bottom, top = min(bottom, v.y), max(top, v.y)
	}
	// The stride leaves room for sums and differences of heights.
	stride := 2*(top-bottom) + 1
	size := stride * int64(len(p.columns))
	m := &Mesh{
		codes: make([]int32, len(p.points)), index: make([]int, size),
		edges: make([]edge, 2*size), norms: make([]int64, size),
	}
	for i, v := range p.points {
		m.codes[i] = int32(v.x*stride + v.y - bottom)
		m.index[m.codes[i]] = i
	}
	for code := range size {
		x := (code + top - bottom) / stride
		y := code - x*stride
		m.norms[code] = x*x + x*y + y*y
	}
	triangles, walls, _ := p.First()
	for _, w := range walls {
		m.inner = append(m.inner, m.codes[w.A]+m.codes[w.B])
	}
	m.Set(triangles)
	return m
}

// Set makes the mesh the given triangulation.
func (m *Mesh) Set(triangles []Triangle) {
	for _, t := range triangles {
		for i := range t {
			from, to, apex := m.codes[t[i]], m.codes[t[(i+1)%3]], m.codes[t[(i+2)%3]]
			e := &m.edges[from+to]
			e.from, e.to = min(from, to), max(from, to)
			m.setApex(from, to, apex)
		}
	}
}

// setApex puts apex on the left of an edge.
func (m *Mesh) setApex(from, to, apex int32) {
	side := uint32(to-from) >> 31
	m.edges[from+to].apexes[side] = apex
}

// AppendWalls appends the inner edges.
func (m *Mesh) AppendWalls(walls []Wall) []Wall {
	for _, k := range m.inner {
		e := m.edges[k]
		walls = append(walls, Wall{m.index[e.from], m.index[e.to], m.index[e.apexes[0]], m.index[e.apexes[1]]})
	}
	return walls
}

// Walls returns the number of inner edges.
func (m *Mesh) Walls() int { return len(m.inner) }

// flipRate is the probability of a flip that shortens its edge. Near 1, a
// disturbance keeps its direction from sweep to sweep, and so spreads faster than
// by diffusion; at 1 a sweep of the uniform distribution would have no randomness.
const flipRate = 0.97

// Sweep offers each edge a flip. It leaves unchanged the distribution that weighs a
// triangulation by fugacity^depth, where the depth is the number of flips that
// separate it from the Delaunay triangulation, and returns the change of depth.
func (m *Mesh) Sweep(fugacity float64, random *rand.PCG) (change int) {
	// Indexed by whether the flip lengthens the edge.
	thresholds := [2]uint64{threshold(flipRate), threshold(flipRate * fugacity)}
	for _, k := range m.inner {
		e := &m.edges[k]
		left, right := e.apexes[0], e.apexes[1]
		if left+right != k { // only a parallelogram can be flipped
			continue
		}
		from, to := e.from, e.to
		low, high := min(left, right), max(left, right)
		longer := uint64(m.norms[to-from]-m.norms[high-low]) >> 63
		if random.Uint64() >= thresholds[longer] {
			continue
		}
		change += 2*int(longer) - 1
		e.from, e.to = low, high
		m.setApex(left, right, to)
		m.setApex(right, left, from)
		m.setApex(from, right, left)
		m.setApex(right, to, left)
		m.setApex(to, left, right)
		m.setApex(left, from, right)
	}
	return change
}

// Anneal returns the natural logarithm of an estimate of the number of fine
// triangulations, by Neal's annealed importance sampling. It starts at the Delaunay
// triangulation, the only one of depth 0, and raises the fugacity to 1 over the
// given number of sweeps. With the estimate as its weight, the mesh is then a
// uniform draw.
//
// The estimate is unbiased but for the triangulations that the first fugacity,
// 2.5 / sweeps^2, already allows, whose share is at most that times the walls.
func (m *Mesh) Anneal(ctx context.Context, sweeps int, random *rand.PCG) (float64, error) {
	for m.canShorten() {
		m.Sweep(0, random)
	}
	depth, logWeight, previous := 0, 0.0, 0.0
	for t := 1; t <= sweeps; t++ {
		// The steps are short at the start, where the logarithm is steep, and at
		// the end, where the walk is slowest.
		sine := math.Sin(math.Pi / 2 * float64(t) / float64(sweeps))
		fugacity := sine * sine
		if depth > 0 {
			logWeight += float64(depth) * math.Log(fugacity/previous)
		}
		depth += m.Sweep(fugacity, random)
		previous = fugacity
		if t%1024 == 0 && ctx.Err() != nil {
			return 0, context.Cause(ctx)
		}
	}
	return logWeight, nil
}

func (m *Mesh) canShorten() bool {
	for _, k := range m.inner {
		e := m.edges[k]
		low, high := min(e.apexes[0], e.apexes[1]), max(e.apexes[0], e.apexes[1])
		if low+high == k && m.norms[high-low] < m.norms[e.to-e.from] {
			return true
		}
	}
	return false
}

// threshold returns the bound that 64 random bits stay under with a probability
// that is less than 1.
func threshold(probability float64) uint64 { return uint64(probability * 0x1p64) }
