package eql

import (
	"math"
	"slices"

	"github.com/facetwork/facetwork/internal/kernel"
)

// normal is a least-squares problem, linearised: the mean squared error after a
// step d in the weights is about mse + 2·grad·d + d·hess·d. Only the lower
// triangle of hess counts.
//
// A search solves a million such systems of ten or twenty unknowns, for which
// LAPACK's calls would cost more than their arithmetic.
type normal struct {
	mse        float64
	grad, hess []float64
	damping    float64

	cholesky, trial []float64
}

func resize(x []float64, n int) []float64 { return slices.Grow(x[:0], n)[:n] }

func (q *normal) resize(k int) {
	q.grad, q.trial = resize(q.grad, k), resize(q.trial, k)
	q.hess, q.cholesky = resize(q.hess, k*k), resize(q.cholesky, k*k)
	clear(q.grad)
	clear(q.hess)
}

// factor finds the Cholesky factor of hess with its diagonal raised by the share
// damping, which does not depend on the data's units. It stores the reciprocals
// of the factor's diagonal.
func (q *normal) factor(damping float64) bool {
	k := len(q.grad)
	for i := range k {
		row := q.cholesky[i*k:][:i+1]
		for j := range row {
			rest, above := q.hess[i*k+j], q.cholesky[j*k:][:j+1]
			for l, v := range above[:j] {
				rest -= v * row[l]
			}
			if j < i {
				row[j] = rest * above[j]
				continue
			}
			rest += damping * q.hess[i*k+i]
			if q.hess[i*k+i] == 0 {
				rest = 1
			}
			if !(rest > 0 && finite(rest)) {
				return false
			}
			row[i] = 1 / math.Sqrt(rest)
		}
	}
	return true
}

// solve divides x by the matrix that was factored.
func (q *normal) solve(x []float64) {
	k := len(x)
	for i := range k {
		row, rest := q.cholesky[i*k:][:i+1], x[i]
		for j, v := range row[:i] {
			rest -= v * x[j]
		}
		x[i] = rest * row[i]
	}
	for i := k - 1; i >= 0; i-- {
		row := q.cholesky[i*k:][:i+1]
		x[i] *= row[i]
		for j, v := range row[:i] {
			x[j] -= v * x[i]
		}
	}
}

// step is one of Levenberg and Marquardt. It raises the damping until a move of w
// brings the objective under target, and returns the value reached, or target if
// no move does. The last call of objective is for the w that it leaves.
func (q *normal) step(w []float64, target float64, objective func(w []float64) float64) float64 {
	for try := 0; try < 8 && len(w) > 0; try++ {
		if q.factor(q.damping) {
			copy(q.trial, q.grad)
			q.solve(q.trial)
			for i, d := range q.trial {
				q.trial[i] = w[i] - d
			}
			if v := objective(q.trial); v < target {
				copy(w, q.trial)
				q.damping = max(q.damping/20, 1e-14)
				return v
			}
		}
		q.damping = max(q.damping*10, 1e-10)
	}
	objective(w)
	return target
}

// surgeon predicts, from the linearised problem, how the other weights should
// follow when one is set to a value: the optimal brain surgeon of Hassibi and
// Stork (1993).
type surgeon struct {
	w   []float64
	inv []float64 // the inverse Hessian, given the weights set so far
	set []bool
}

// surgeon returns nil if there are no weights or the Hessian is not finite.
func (q *normal) surgeon(w []float64) *surgeon {
	k := len(w)
	if k == 0 || !q.factor(1e-11) {
		return nil
	}
	s := &surgeon{slices.Clone(w), make([]float64, k*k), make([]bool, k)}
	for i := range k {
		s.inv[i*k+i] = 1
		q.solve(s.inv[i*k:][:k])
	}
	return s
}

func (s *surgeon) clone() *surgeon {
	return &surgeon{slices.Clone(s.w), slices.Clone(s.inv), slices.Clone(s.set)}
}

// slack is the square of the change in weight i that adds 1 to the mean squared error.
func (s *surgeon) slack(i int) float64 { return max(s.inv[i*len(s.w)+i], math.SmallestNonzeroFloat64) }

// cost is what setting weight i to the value adds to the mean squared error.
func (s *surgeon) cost(i int, value float64) float64 {
	return (s.w[i] - value) * (s.w[i] - value) / s.slack(i)
}

func (s *surgeon) fix(i int, value float64) {
	k := len(s.w)
	s.constrain(slices.Clone(s.inv[i*k:][:k]), s.slack(i), value-s.w[i])
	s.w[i], s.set[i] = value, true
}

// gap returns w[i] - ratio·w[j] and its slack.
func (s *surgeon) gap(i, j int, ratio float64) (gap, slack float64) {
	k := len(s.w)
	return s.w[i] - ratio*s.w[j], s.inv[i*k+i] - 2*ratio*s.inv[i*k+j] + ratio*ratio*s.inv[j*k+j]
}

// tie closes the gap, and keeps it closed while other weights are set.
func (s *surgeon) tie(i, j int, ratio float64) {
	k := len(s.w)
	pivot := slices.Clone(s.inv[i*k:][:k])
	kernel.AddScaled(pivot, -ratio, s.inv[j*k:])
	gap, slack := s.gap(i, j, ratio)
	s.constrain(pivot, slack, -gap)
}

// constrain changes a linear form of the weights and holds it there. The pivot is
// the inverse Hessian times the form.
func (s *surgeon) constrain(pivot []float64, slack, change float64) {
	k := len(s.w)
	for j, set := range s.set {
		if !set {
			s.w[j] += change * pivot[j] / slack
			kernel.AddScaled(s.inv[j*k:][:k], -pivot[j]/slack, pivot)
		}
	}
}
