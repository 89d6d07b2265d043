package brain

import (
	"math/rand/v2"

	"github.com/facetwork/facetwork/hopper"
)

// classes is the number of values of hopper.Outcome.
const classes = 3

// maxPlanes bounds the memory and the training time of one sample.
const maxPlanes = 32

// A sample is a copy of a question, with its outcome.
type sample struct {
	outcome        hopper.Outcome
	base, hint     int
	dim            int
	points, planes []float64
	through        []uint64
}

// set copies q into the memory that s has. Of too many planes it keeps an even spread.
func (s *sample) set(q *hopper.Question, outcome hopper.Outcome) {
	*s = sample{outcome, q.Layer, q.Hint, len(q.Points[0]), s.points[:0], s.planes[:0], s.through[:0]}
	for _, p := range q.Points {
		s.points = append(s.points, p...)
	}
	n := min(len(q.Planes), maxPlanes)
	for i := range n {
		j := i * len(q.Planes) / n
		s.planes, s.through = append(s.planes, q.Planes[j]...), append(s.through, q.Through[j])
	}
}

// view makes q show s.
func (s *sample) view(q *hopper.Question) {
	split := func(rows [][]float64, data []float64, length int) [][]float64 {
		for rows = rows[:0]; len(data) > 0; data = data[length:] {
			rows = append(rows, data[:length])
		}
		return rows
	}
	*q = hopper.Question{Points: split(q.Points, s.points, s.dim), Planes: split(q.Planes, s.planes, s.dim+1),
		Through: s.through, Layer: s.base, Hint: s.hint}
}

// A replay buffer keeps the latest samples of each outcome in a ring of its own, so
// that common outcomes do not push out rare ones.
type replay struct {
	capacity int
	rings    [classes][]sample
	next     [classes]int
	turn     int // the outcome drawn last
	random   *rand.Rand
}

func (r *replay) add(q *hopper.Question, outcome hopper.Outcome) {
	i := r.next[outcome]
	if i == len(r.rings[outcome]) {
		r.rings[outcome] = append(r.rings[outcome], sample{})
	}
	r.rings[outcome][i].set(q, outcome)
	r.next[outcome] = (i + 1) % r.capacity
}

// holds reports whether there are n samples that improved and n that did not.
func (r *replay) holds(n int) bool {
	return len(r.rings[hopper.Improved]) >= n && len(r.rings[hopper.Infeasible])+len(r.rings[hopper.NoBetter]) >= n
}

// draw copies random samples into batch, taking in turn the outcomes that have any.
// It uses q as scratch.
func (r *replay) draw(batch []sample, q *hopper.Question) {
	for i := 0; i < len(batch); {
		r.turn = (r.turn + 1) % classes
		if ring := r.rings[r.turn]; len(ring) > 0 {
			ring[r.random.IntN(len(ring))].view(q)
			batch[i].set(q, hopper.Outcome(r.turn))
			i++
		}
	}
}
