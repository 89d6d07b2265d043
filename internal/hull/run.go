package hull

import (
	"cmp"
	"errors"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
)

// workspace is a builder with the order of its inputs.
type workspace struct {
	builder
	order []int
	// next is the place in order of the input to insert next.
	next int
}

// maxKept is the most incidence words in a workspace that is kept for the next hull.
const maxKept = 1 << 14

func (w *workspace) release() {
	if cap(w.incidence)+cap(w.common) <= maxKept {
		w.ctx, w.large = nil, nil
		workspaces.Put(w)
	}
}

// fewInputs is the most inputs that are simply inserted as they come.
const fewInputs = 64

// chooseOrder puts the inputs farthest from the centroid first when there are
// many, since those are the likeliest vertices.
func (w *workspace) chooseOrder(n int) {
	w.order = w.order[:0]
	for v := range n {
		w.order = append(w.order, v)
	}
	if n <= fewInputs {
		return
	}
	approximate := func(v, j int) float64 {
		if w.large != nil {
			return w.large.input.approximate(v)[j]
		}
		return float64(w.small.input[v*w.rank+j])
	}
	distance := make([]float64, n)
	for j := range w.rank {
		mean := 0.0
		for v := range n {
			mean += approximate(v, j)
		}
		for v := range n {
			d := approximate(v, j) - mean/float64(n)
			distance[v] += float64(d * d) // the conversion forbids a fused, machine-dependent rounding
		}
	}
	slices.SortFunc(w.order, func(u, v int) int { return cmp.Or(cmp.Compare(distance[v], distance[u]), u-v) })
}

// equationsFirst moves pairs of opposite vectors to the front. Each is an equation of
// the dual cone, so all that follows happens in a smaller dimension.
func (w *workspace) equationsFirst(vectors exact.Matrix) {
	if !slices.ContainsFunc(vectors, func(v exact.Vector) bool { return v[len(v)-1].Sign() <= 0 }) {
		return
	}
	sorted := slices.SortedFunc(slices.Values(vectors), exact.Vector.Compare)
	var equations, others []int
	opposite := make(exact.Vector, w.rank)
	for _, v := range w.order {
		copy(opposite, vectors[v])
		opposite.Negate()
		if _, found := slices.BinarySearchFunc(sorted, opposite, exact.Vector.Compare); found {
			equations = append(equations, v)
		} else {
			others = append(others, v)
		}
	}
	w.order = append(equations, others...)
}

// headStart is the work that the double description method does before it gets a rival.
const headStart = 1 << 19

// run inserts the inputs in their order. If that proves slow with many of them, the
// primal-dual method gets an equal share of the work, and the first to finish wins.
// Which does depends on the input alone.
func (w *workspace) run() (*Hull, error) {
	if err := w.startSimplex(); err != nil {
		return nil, err
	}
	for w.next < len(w.order) {
		growing := len(w.inserted) > fewInputs || w.numFacets() > fewFacets
		if w.spent > headStart && len(w.order) > fewInputs && growing {
			return w.race()
		}
		if err := w.insertNext(); err != nil {
			return nil, err
		}
	}
	return w.hull()
}

// startSimplex takes a basis out of the order.
func (w *workspace) startSimplex() error {
	left := w.order[:0]
	for at, v := range w.order {
		taken, err := w.extendSimplex(v)
		if err != nil {
			return err
		}
		if !taken {
			left = append(left, v)
		}
		if w.spans() {
			w.order = append(left, w.order[at+1:]...)
			w.next = 0
			return nil
		}
	}
	return ErrFlat
}

func (w *workspace) insertNext() error {
	w.next++
	return w.insert(w.order[w.next-1])
}

// race shares the limits between the two methods for as long as both run.
func (w *workspace) race() (*Hull, error) {
	w.shared = true
	half := w.budget
	half.spent, half.check = 0, 0
	rival, rivalErr := newPrimalDual(half, w.vectors())
	var ownErr error
	for ownErr == nil || rivalErr == nil {
		switch {
		case ownErr == nil && w.next == len(w.order):
			w.shared = false
			return w.hull()
		case rivalErr != nil:
			rival, w.shared = nil, false
			ownErr = w.insertNext()
		case ownErr == nil && w.spent <= rival.spent:
			ownErr = w.insertNext()
		default:
			var more bool
			if more, rivalErr = rival.step(); !more && rivalErr == nil {
				return rival.hull(), nil
			}
		}
	}
	if !errors.Is(rivalErr, errUnsuited) && !errors.Is(rivalErr, ErrTooLarge) {
		return nil, rivalErr
	}
	return nil, ownErr
}

func (w *workspace) vectors() exact.Matrix {
	if w.large != nil {
		return w.large.input.rows
	}
	return exact.MatrixOf(slices.Collect(slices.Chunk(w.small.input, w.rank)))
}

func (w *workspace) hull() (*Hull, error) {
	vertices, err := w.vertices()
	if err != nil {
		return nil, err
	}
	if w.large != nil {
		return &Hull{Vertices: vertices, large: w.large.normals.rows, width: w.rank}, nil
	}
	return &Hull{Vertices: vertices, Small: append([]int64{}, w.small.normals...), width: w.rank}, nil
}
