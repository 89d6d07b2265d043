package flipwalk

import (
	"math"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/lp"
)

// MaxRank is the most vertices that a simplex may have.
const MaxRank = 7

// pointSet is an increasing list of points, padded with noPoint.
type pointSet [MaxRank + 1]uint16

const noPoint = math.MaxUint16

var emptySet = pointSet{noPoint, noPoint, noPoint, noPoint, noPoint, noPoint, noPoint, noPoint}

func (s pointSet) with(v uint16) pointSet {
	i := MaxRank
	for ; i > 0 && s[i-1] > v; i-- {
		s[i] = s[i-1]
	}
	s[i] = v
	return s
}

// omitting returns the set without its point at place i.
func (s pointSet) omitting(i int) pointSet {
	for ; i < MaxRank; i++ {
		s[i] = s[i+1]
	}
	s[MaxRank] = noPoint
	return s
}

// circuit is a minimal linear relation among the vectors, with one of its two
// signs. Across a wall it is positive on the two apexes, and heights are convex
// there if it is positive on them. Its flip removes the simplex on its negative
// points and adds that on its positive ones.
type circuit struct {
	// walls counts the ridges of the triangulation that have this circuit.
	walls int32
	// slot is the circuit's place in the linear program, or -1.
	slot            int32
	size, negatives uint8
	points          pointSet
	coef            [MaxRank + 1]float64
	opposite        *circuit
	row             *lp.Row
	// conflict, if not empty, is a set of circuits that cannot all be positive.
	// It was the reason why this circuit's flip was last refused.
	conflict []*circuit
}

func (z *circuit) coefficient(v uint16) float64 {
	for i, p := range z.points[:z.size] {
		if p == v {
			return z.coef[i]
		}
	}
	return 0
}

func (z *circuit) dot(heights []float64) float64 {
	sum := 0.0
	for i, p := range z.points[:z.size] {
		sum += z.coef[i] * heights[p]
	}
	return sum
}

// circuits finds the circuits of walls, and keeps one value for each.
type circuits struct {
	vectors exact.Matrix
	rank    int
	// narrow has the vectors row by row, if they fit in int64.
	narrow    []int64
	bySupport map[pointSet]*circuit
	// recent remembers the circuit in a set of rank + 1 points, by its hash.
	recent []spanned
}

type spanned struct {
	points  pointSet
	circuit *circuit
}

func newCircuits(vectors exact.Matrix) circuits {
	c := circuits{vectors: vectors, rank: vectors.Cols(), bySupport: map[pointSet]*circuit{}}
	for _, v := range vectors {
		row, ok := v.Int64s()
		if !ok {
			c.narrow = nil
			break
		}
		c.narrow = append(c.narrow, row...)
	}
	size := 1 << 10
	for size < min(256*len(vectors), maxCircuits) {
		size *= 2
	}
	c.recent = make([]spanned, size)
	return c
}

// maxCircuits is how many circuits are remembered besides those in use.
const maxCircuits = 1 << 15

// det returns the determinant of the vectors of a simplex.
func (c *circuits) det(simplex pointSet) exact.Int {
	if c.narrow != nil {
		var m [MaxRank * MaxRank]int64
		for i, v := range simplex[:c.rank] {
			copy(m[i*c.rank:], c.narrow[int(v)*c.rank:][:c.rank])
		}
		if d, ok := exact.SmallDet(m[:c.rank*c.rank], c.rank); ok {
			return exact.New(d)
		}
	}
	rows := make(exact.Matrix, c.rank)
	for i := range rows {
		rows[i] = c.vectors[simplex[i]]
	}
	return rows.Det()
}

// across returns the circuit in a simplex and a further point, positive on that point.
func (c *circuits) across(simplex pointSet, apex uint16) *circuit {
	points, hash := simplex.with(apex), uint64(0)
	for _, v := range points[:c.rank+1] {
		hash = (hash + uint64(v)) * 0x9e3779b97f4a7c15
	}
	known := &c.recent[int(hash>>40)&(len(c.recent)-1)]
	if known.circuit == nil || known.points != points {
		*known = spanned{points, c.within(points)}
	}
	if known.circuit.coefficient(apex) < 0 {
		return known.circuit.opposite
	}
	return known.circuit
}

// within returns the circuit in rank + 1 points that span, by Cramer's rule.
func (c *circuits) within(points pointSet) *circuit {
	var store [MaxRank + 1]exact.Int
	support, coef := emptySet, exact.Vector(store[:0])
	for i, v := range points[:c.rank+1] {
		minor := c.det(points.omitting(i))
		if i%2 == 1 {
			minor = minor.Neg()
		}
		if !minor.IsZero() {
			support[len(coef)] = v
			coef = append(coef, minor)
		}
	}
	if z := c.bySupport[support]; z != nil {
		return z
	}
	coef.MakePrimitive()
	index := make([]int, len(coef))
	for i := range index {
		index[i] = int(support[i])
	}
	pair := new([2]circuit)
	for side := range pair {
		z := &pair[side]
		*z = circuit{slot: -1, size: uint8(len(coef)), points: support, opposite: &pair[1-side]}
		z.row = lp.NewRow(index, append(exact.Vector(nil), coef...))
		for i, a := range coef {
			z.coef[i] = a.Float()
			if a.Sign() < 0 {
				z.negatives++
			}
		}
		coef.Negate()
	}
	c.bySupport[support] = &pair[0]
	return &pair[0]
}

// prune forgets the circuits of no wall, once they are many.
func (c *circuits) prune() {
	if len(c.bySupport) < maxCircuits+16*len(c.vectors) {
		return
	}
	clear(c.recent)
	for support, z := range c.bySupport {
		z.conflict, z.opposite.conflict = nil, nil
		if z.walls+z.opposite.walls == 0 {
			delete(c.bySupport, support)
		}
	}
}
