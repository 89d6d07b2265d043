package leastnorm

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// ErrStuck is returned when the rows seem to have no solution, or rounding keeps
// the method from ending.
var ErrStuck = errors.New("the active-set method is stuck")

// Term is a nonzero entry of a row.
type Term struct {
	Index int
	Value float64
}

// Row is a sparse row of A.
type Row []Term

func (r Row) dot(x []float64) float64 {
	sum := 0.0
	for _, t := range r {
		sum += t.Value * x[t.Index]
	}
	return sum
}

// shortfall returns 1 - r x as if in twice the precision, by keeping the rounding
// error of each product and sum. It also returns the size of the terms.
func (r Row) shortfall(x []float64) (shortfall, size float64) {
	sum, lost := 1.0, 0.0
	for _, t := range r {
		product := float64(-t.Value * x[t.Index])
		next := sum + product
		part := next - sum
		lost += math.FMA(-t.Value, x[t.Index], -product) + (sum - (next - part)) + (product - part)
		sum = next
		size += math.Abs(product)
	}
	return sum + lost, size
}

const (
	// A row counts as violated if it falls short by this much of its terms.
	violation = 0x1p-50
	// A row counts as dependent on the active ones if no more than this much of
	// its length is orthogonal to them.
	dependence = 0x1p-40
	// The method gives up after this many steps for each row and variable.
	stepsEach = 50
)

type solver struct {
	rows    []Row
	lengths []float64
	x       []float64
	// active lists the rows of factors, and y has their multipliers.
	active   []int
	y        []float64
	isActive []bool
	factors  *qr
	d, r     []float64
}

// Solve returns the shortest x of n coordinates on which every row is at least 1,
// and a multiplier y >= 0 for each row, with x = y A.
func Solve(ctx context.Context, rows []Row, n int) (x, y []float64, err error) {
	s := &solver{
		rows: rows, lengths: make([]float64, len(rows)), isActive: make([]bool, len(rows)),
		x: make([]float64, n), d: make([]float64, n), r: make([]float64, n), factors: newQR(n),
	}
	for i, row := range rows {
		for _, t := range row {
			s.lengths[i] = math.Hypot(s.lengths[i], t.Value)
		}
	}
	for range stepsEach * (len(rows) + n) {
		if ctx.Err() != nil {
			return nil, nil, context.Cause(ctx)
		}
		i := s.mostViolated()
		if i < 0 {
			return s.x, s.multipliers(), nil
		}
		if !s.activate(i) {
			break
		}
		s.refine()
	}
	return nil, nil, ErrStuck
}

// mostViolated returns the row whose half-space is furthest from x, or -1.
func (s *solver) mostViolated() int {
	worst, furthest := -1, 0.0
	for i, row := range s.rows {
		if s.isActive[i] || row.dot(s.x) > 2 {
			continue
		}
		shortfall, size := row.shortfall(s.x)
		if distance := shortfall / s.lengths[i]; shortfall > violation*size && distance > furthest {
			worst, furthest = i, distance
		}
	}
	return worst
}

// activate moves x until row i holds with equality, and reports whether it can.
func (s *solver) activate(i int) bool {
	multiplier := 0.0
	for {
		// Row i is the active rows weighted by r, plus a part orthogonal to them.
		// A step moves x along that part, and the multipliers against r.
		k := len(s.active)
		s.factors.coordinates(s.d, s.rows[i])
		r, orthogonal := append(s.r[:0], s.d[:k]...), s.d[k:]
		s.factors.combination(r)

		step, leaving := math.Inf(1), -1
		length := floats.Norm(orthogonal, 2)
		independent := length > dependence*s.lengths[i]
		if independent {
			shortfall, _ := s.rows[i].shortfall(s.x)
			step = max(shortfall, 0) / (length * length)
		}
		for j, weight := range r {
			if weight > 0 && s.y[j] < step*weight {
				step, leaving = s.y[j]/weight, j
			}
		}
		if math.IsInf(step, 1) {
			return false
		}

		if independent {
			s.factors.addTo(s.x, step, k, orthogonal)
		}
		for j, weight := range r {
			s.y[j] = max(s.y[j]-step*weight, 0)
		}
		multiplier += step
		if leaving < 0 {
			s.factors.add(s.d)
			s.active, s.y, s.isActive[i] = append(s.active, i), append(s.y, multiplier), true
			return true
		}
		s.factors.remove(leaving)
		s.isActive[s.active[leaving]] = false
		s.active, s.y = slices.Delete(s.active, leaving, leaving+1), slices.Delete(s.y, leaving, leaving+1)
	}
}

// refine undoes the drift of x from the active rows' hyperplanes. Otherwise a row
// that they make exactly 1 would seem to be violated.
func (s *solver) refine() {
	correction := s.r[:len(s.active)]
	for j, i := range s.active {
		correction[j], _ = s.rows[i].shortfall(s.x)
	}
	s.factors.preimage(correction)
	change := s.d
	clear(change)
	s.factors.addTo(change, 1, 0, correction)
	floats.Add(s.x, change)
}

// multipliers computes y afresh from the active rows, and spreads it over all.
func (s *solver) multipliers() []float64 {
	weights := slices.Repeat([]float64{1}, len(s.active))
	s.factors.preimage(weights)
	s.factors.combination(weights)
	y := make([]float64, len(s.rows))
	for j, i := range s.active {
		y[i] = max(weights[j], 0)
	}
	return y
}
