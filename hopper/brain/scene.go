package brain

import (
	"math"
	"math/bits"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/internal/kernel"
)

const (
	// maxCoordinate is far beyond any polytope of about unit variance.
	maxCoordinate = 1e6
	// flat is the distance from a plane below which a point is on neither side.
	flat = 1e-9
)

// wellFormed reports whether q keeps the contract of hopper.Question, in the given dimension.
func wellFormed(q *hopper.Question, dim int) bool {
	if q == nil || len(q.Points) == 0 || len(q.Through) != len(q.Planes) || q.Layer < -1 || q.Layer > 1 {
		return false
	}
	for _, through := range q.Through {
		if bits.Len64(through) > len(q.Points) {
			return false
		}
	}
	return bounded(q.Points, dim) && bounded(q.Planes, dim+1)
}

func bounded(rows [][]float64, length int) bool {
	for _, row := range rows {
		if len(row) != length || !within(row, -maxCoordinate, maxCoordinate) {
			return false
		}
	}
	return true
}

// within is false for a NaN.
func within(x []float64, low, high float64) bool {
	for _, v := range x {
		if !(v >= low && v <= high) {
			return false
		}
	}
	return true
}

// A scene is a question laid out on a tape.
type scene struct {
	*hopper.Question
	// points has the top base's vertices first. Without bases all count as top.
	points *matrix
	top    int
	column []int // of each vertex in points
	// centre is the centroid, and targetCentre that of the base where the region is sought.
	centre, targetCentre []float64
	// reach is how far each vertex is from the centroid, from 0 to 1.
	reach []float64
	// The transformer's encoding of the polytope: before the joint stage, on
	// entering it, and as its first layer's queries, keys and values.
	polytope, tokens, queries, keyValues *matrix
}

func (s *scene) set(t *tape, q *hopper.Question) {
	n, dim := len(q.Points), len(q.Points[0])
	*s = scene{Question: q, points: t.zeroMatrix(dim, n), column: s.column[:0],
		centre: t.zeros(dim), targetCentre: t.zeros(dim), reach: t.zeros(n)}
	bottom := n
	for _, p := range q.Points {
		j, onTop := s.top, q.Layer == 0 || p[dim-1] > 0
		if onTop {
			s.top++
		} else {
			bottom--
			j = bottom
		}
		s.column = append(s.column, j)
		for i, x := range p {
			s.points.row(i)[j] = x
			s.centre[i] += x
			if onTop == (q.Layer >= 0) {
				s.targetCentre[i] += x
			}
		}
	}
	from, to := s.target()
	kernel.Scale(s.centre, 1/float64(n), s.centre)
	kernel.Scale(s.targetCentre, 1/float64(max(to-from, 1)), s.targetCentre)
	for v, p := range q.Points {
		sum := 0.
		for i, x := range p {
			sum += (x - s.centre[i]) * (x - s.centre[i])
		}
		s.reach[v] = sum / (sum + float64(dim))
	}
}

// target returns the columns of the base where the region is sought.
func (s *scene) target() (from, to int) {
	if s.Layer < 0 {
		return s.top, s.points.cols
	}
	return 0, s.top
}

func height(plane, point []float64) float64 {
	sum := plane[len(point)]
	for i, x := range point {
		sum += plane[i] * x
	}
	return sum
}

// planes returns a column for each of the planes from to to. Its sign puts the
// centroid on the negative side or, if the centroid is on the plane, makes the first
// coefficient that is not zero negative. With describe, the features follow below.
func (s *scene) planes(t *tape, from, to int, describe bool) *matrix {
	rows := s.points.rows + 1
	if describe {
		rows += features
	}
	m := t.zeroMatrix(rows, to-from)
	for j, plane := range s.Planes[from:to] {
		side := height(plane, s.centre)
		for i := 0; math.Abs(side) <= flat && i < len(plane); i++ {
			side = plane[i]
		}
		sign := math.Copysign(1, -side)
		for i, x := range plane {
			m.value[i*m.stride+j] = sign * x
		}
	}
	if describe {
		s.describe(t, m, from)
	}
	return m
}
