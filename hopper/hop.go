package hopper

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

// Hop is the [Move] of the Hopper paper, its Algorithm 1. It draws hyperplanes
// through vertices until they bound a simplex, cuts that down until no other
// such plane comes near the centre of its largest ball, and tries each vertex at
// that centre. The fittest result is kept unless it is worse. In a flexible
// search it also tries adding the centre, and deleting a vertex at random. With a
// symmetry, whole orbits follow.
type Hop struct {
	// Guide weighs the hyperplanes. With nil they are equally likely.
	Guide Guide
	// Regions is the number tried in a turn; 256 by default.
	Regions int
	// Batch is the number of hyperplanes, a random sample of them all, that the
	// guide weighs in one call; 128 by default.
	Batch int
	// Rescale has the polytope rescaled after every hop, as in the paper, and not
	// only once a turn. All the hyperplanes are then computed again each time.
	Rescale bool
}

// regionsPerBatch is how many regions are drawn from one weighing.
const regionsPerBatch = 16

// hopper is the state of a turn of hops.
type hopper struct {
	Hop
	*Turn
	arrangement arrangement
	ball        ball
	question    Question
	// deletions[v] is the polytope without vertex v, if known has bit v; usable says
	// that it could be made. They last until the polytope changes.
	deletions     []Deletion
	known, usable uint64
	trial, best   *Shape
}

// Play implements [Move].
func (hop Hop) Play(t *Turn) {
	h := &hopper{Hop: hop, Turn: t, trial: new(Shape), best: new(Shape), deletions: make([]Deletion, MaxVertices)}
	h.findPlanes()
	free := t.game.free()
	chosen, traces := make([]int, free+1), make([][]float64, free+1)
	var sums []float64
	var first, layer int
	for region := 0; region < cmp.Or(hop.Regions, 256) && !t.Over(); region++ {
		if region%regionsPerBatch == 0 || sums == nil {
			if t.flexible {
				h.delete()
			}
			layer = t.Random.IntN(len(h.arrangement.layers))
			first, sums = h.weigh(layer)
		}
		if !draw(chosen, sums, t.Random) {
			continue
		}
		all := h.arrangement.traces[layer]
		for k := range chosen {
			chosen[k] += first
			traces[k] = all[chosen[k]*(free+1):][:free+1]
		}
		outcome, moved := Infeasible, uint64(0)
		if h.ball.inscribe(traces) && norm(h.ball.centre()) < t.reach && refine(&h.ball, all, t.Random) {
			outcome, moved = h.try(h.arrangement.layers[layer])
		}
		t.hops.Tried++
		if outcome == Improved {
			t.hops.Improving++
		}
		if h.Guide != nil && t.err == nil {
			h.ask(chosen)
			h.Guide.Learn(&h.question, outcome)
		}
		if moved != 0 {
			h.accept(moved)
			sums = nil
		}
	}
}

// findPlanes forgets all that was known of the polytope, and finds its hyperplanes.
func (h *hopper) findPlanes() {
	h.known, h.usable = 0, 0
	h.arrangement.build(h.game, &h.shape, h.Random)
}

// weigh returns the running sums of the weights of some planes in a row, and the first of them.
func (h *hopper) weigh(layer int) (first int, sums []float64) {
	count := len(h.arrangement.through)
	sums = make([]float64, min(max(cmp.Or(h.Batch, 128), 2*h.shape.dim), count))
	first = h.Random.IntN(count - len(sums) + 1)
	if h.Guide != nil {
		h.question = Question{Points: h.shape.Points(), Hint: -1}
		if d := h.game.Dim; h.game.free() < d {
			h.question.Layer = -1
			if h.shape.Vertex(nth(h.arrangement.layers[layer], 0))[d-1] > 0 {
				h.question.Layer = 1
			}
		}
		if h.game.Hint != nil {
			h.question.Hint = h.game.Hint(&h.shape)
		}
		batch := make([]int, len(sums))
		for i := range batch {
			batch[i] = first + i
		}
		h.ask(batch)
		h.Guide.Weigh(&h.question, sums)
	}
	total := 0.0
	for i, weight := range sums {
		if h.Guide == nil {
			weight = 1
		} else if !(weight > 0 && weight < math.Inf(1)) {
			h.err = errors.New("the guide gave a weight that is not a positive number")
		}
		total += weight
		sums[i] = total
	}
	return first, sums
}

func (h *hopper) ask(planes []int) {
	q := &h.question
	q.Planes, q.Through = q.Planes[:0], q.Through[:0]
	for _, i := range planes {
		q.Planes, q.Through = append(q.Planes, h.arrangement.plane(i)), append(q.Through, h.arrangement.through[i])
	}
}

func (h *hopper) deletion(v int) *Deletion {
	if h.known>>v&1 == 0 {
		h.known |= 1 << v
		if h.deletions[v].Delete(h.Turn, &h.shape, v) {
			h.usable |= 1 << v
		}
	}
	if h.usable>>v&1 == 0 {
		return nil
	}
	return &h.deletions[v]
}

// try moves each vertex of a layer to the ball's centre. If a result is no worse
// than the polytope, the fittest is left in best, and moved has its new vertices.
func (h *hopper) try(layer uint64) (outcome Outcome, moved uint64) {
	s := &h.shape
	centre := slices.Clone(s.Vertex(nth(layer, 0)))
	copy(centre, h.ball.centre())
	outcome = Infeasible
	best := h.score
	place, tried := make([]float64, len(centre)), uint64(0)
	for v := range members(layer) {
		if tried>>v&1 != 0 || h.deletion(v) == nil {
			continue
		}
		deletion := h.deletion(v)
		tried |= deletion.orbit.mask()
		copy(place, centre)
		if !deletion.Reinsert(h.trial, place) {
			continue
		}
		score, ok := h.Score(h.trial)
		if !ok {
			continue
		}
		outcome = NoBetter
		if score >= best {
			h.best, h.trial, best, moved = h.trial, h.best, score, deletion.orbit.mask()
		}
	}
	if h.flexible && h.grow(centre) {
		if score, ok := h.Score(h.trial); ok && h.mayResize(s, h.trial) {
			outcome = NoBetter
			if score > best {
				h.best, h.trial, best = h.trial, h.best, score
				moved = h.best.present &^ s.present
			}
		}
	}
	if best > h.score {
		outcome = Improved
	}
	return outcome, moved
}

// grow sets trial to the polytope with the orbit of p added.
func (h *hopper) grow(p []float64) bool {
	n := h.shape.NumVertices()
	orbit := h.randomOrbit(p, h.ledger.maxVertices()-n)
	if len(orbit) == 1 {
		return h.trial.Insert(&h.shape, n, orbit[0])
	}
	return orbit != nil && h.trial.Build(append(h.shape.Points(), orbit...), false)
}

// accept makes best the polytope.
func (h *hopper) accept(moved uint64) {
	grown := moved&h.shape.present == 0
	h.Keep(h.best, h.measure(h.fitness, h.best))
	rescaled := h.Rescale && h.load(h.shape.Points())
	if grown || rescaled {
		h.findPlanes()
		return
	}
	h.known, h.usable = 0, 0
	h.arrangement.update(&h.shape, moved)
}

// delete removes a random vertex if the fitness and the downtick allow it.
func (h *hopper) delete() {
	deletion := h.deletion(h.Random.IntN(h.shape.NumVertices()))
	if deletion == nil || !deletion.spans {
		return
	}
	score, ok := h.Score(&deletion.rest)
	if ok && score >= h.score && h.mayResize(&h.shape, &deletion.rest) && h.load(deletion.rest.Points()) {
		h.findPlanes()
	}
}
