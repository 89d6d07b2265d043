package hopper

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime/debug"
)

// A Move is a way to improve a polytope. Agents call Play concurrently.
type Move interface {
	// Play works on the turn's polytope for a bounded number of steps, and passes
	// what it makes to Turn.Keep. It should return once Turn.Over reports true.
	// Its effort must not depend on the clock, or the seed no longer fixes the result.
	Play(t *Turn)
}

// A Shedder is a [Move] with its own way to remove a vertex from a polytope that has the
// goal's value. A search uses the first among the game's moves.
type Shedder interface {
	Move
	// Shed may pass Turn.Keep a polytope with one vertex fewer, which a move then
	// repairs. If it does not, the search chooses a vertex to delete.
	Shed(t *Turn)
}

// A Turn is one agent's spell of work on one polytope under one fitness function.
type Turn struct {
	// Random is the source of all the turn's choices.
	Random *rand.Rand
	// Fresh says that the polytope is a new random start.
	Fresh bool

	ctx      context.Context
	checking context.Context // ends a moment after ctx
	game     *Game
	fitness  int
	flexible bool
	ledger   ledger
	origin   string

	shape       Shape
	score       float64
	reach       float64 // how far from the origin a vertex may go
	held        *proposal
	evaluations int64
	hops        HopCount
	finds       []Find
	err         error
}

// Shape returns the polytope as it stands. Keep changes it.
func (t *Turn) Shape() *Shape { return &t.shape }

// Over reports whether the search was stopped, failed or reached its goal.
func (t *Turn) Over() bool { return t.err != nil || t.ledger.reached() || t.ctx.Err() != nil }

// Score returns the fitness of a candidate, and false if it is not admissible.
// It counts as an evaluation.
func (t *Turn) Score(s *Shape) (float64, bool) {
	if !t.game.admits(s) {
		return 0, false
	}
	t.evaluations++
	score := t.measure(t.fitness, s)
	if t.game.Symmetry != nil && score > t.score && !survivesRebuilding(s) {
		return 0, false
	}
	return score, t.err == nil
}

// survivesRebuilding reports whether a new hull of s has as many facets. An orbit near a
// mirror has vertices that almost coincide, and updates may then split a facet. Such a
// hull can score higher than any true one, and would end all progress in its turn.
func survivesRebuilding(s *Shape) bool {
	var clean Shape
	return clean.Build(s.Points(), false) && len(clean.masks) == len(s.masks)
}

// Count adds n evaluations that a move made by means of its own.
func (t *Turn) Count(n int) { t.evaluations += int64(n) }

func (t *Turn) measure(fitness int, s *Shape) float64 {
	f := &t.game.Fitness[fitness]
	score := f.Score(s)
	if math.IsNaN(score) && t.err == nil {
		t.err = fmt.Errorf("fitness function %q returned NaN", f.Name)
	}
	return max(-math.MaxFloat64, min(score, math.MaxFloat64))
}

// Keep makes a candidate, with the fitness that Score gave it, the turn's
// polytope. If it looks like a find, it is rounded and checked exactly.
func (t *Turn) Keep(s *Shape, score float64) {
	t.score = score
	if s != &t.shape {
		t.shape.Copy(s)
	}
	t.consider(s)
}

// renew sets s to the hull of src, built anew, and rescaled if the game allows.
func (t *Turn) renew(s, src *Shape) (score float64, ok bool) {
	if t.game.rescale(s, src) {
		score, ok = t.Score(s)
		// Whitening is not the game's own choice, so it must not change the fitness.
		if ok && (t.game.Rescale != nil || alike(score, t.measure(t.fitness, src))) {
			return score, true
		}
	}
	if !s.Build(src.Points(), false) {
		return 0, false
	}
	return t.Score(s)
}

// load makes the points the turn's polytope, if they are admissible.
func (t *Turn) load(points [][]float64) bool {
	var raw, s Shape
	if !t.game.allows(points) || !raw.Build(points, false) || !t.game.admits(&raw) {
		return false
	}
	score, ok := t.renew(&s, &raw)
	if !ok {
		return false
	}
	t.reach = leastReach
	for v := range s.NumVertices() {
		t.reach = max(t.reach, 3*norm(s.Vertex(v)))
	}
	t.Keep(&s, score)
	return true
}

// leastReach is how far from the origin a vertex of a rescaled polytope may go.
const leastReach = 30

// startAttempts is the most random starts that a turn draws.
const startAttempts = 10_000

func (t *Turn) start() {
	t.Fresh, t.origin = true, RandomOrigin
	for range startAttempts {
		if t.load(t.randomStart()) || t.Over() {
			return
		}
	}
	t.err = fmt.Errorf("none of %d random starts was admissible, full-dimensional, all vertices, "+
		"within %d facets and, if the game has them, in its domain and symmetric", startAttempts, MaxFacets)
}

func (t *Turn) randomStart() [][]float64 {
	points := t.game.project(t.game.Start(t.Random))
	if t.game.Symmetry != nil && points != nil && !t.game.allows(points) {
		points = t.symmetrise(points)
	}
	var s Shape
	if t.flexible && s.Build(points, true) {
		return s.Points()
	}
	return points
}

// enough reports whether the search sheds vertices, and the turn's polytope has the goal's value.
func (t *Turn) enough() bool {
	goal := t.ledger.goal
	if !t.flexible || goal.Vertices == 0 {
		return false
	}
	verdict := t.game.Propose(&t.shape)
	return goal.enough(verdict) && !verdict.Trivial
}

// shed deletes the vertices that the turn's polytope has too many. One that has the
// goal's value loses a single vertex, however far ahead the best find is, because a
// move can seldom repair more.
func (t *Turn) shed() bool {
	if !t.enough() {
		return t.deleteDownTo(t.ledger.maxVertices())
	}
	room := t.shape.NumVertices() - 1
	if room < t.ledger.goal.Vertices {
		return true
	}
	for _, move := range t.game.Moves {
		if shedder, ok := move.(Shedder); ok {
			shedder.Shed(t)
			break
		}
	}
	return t.deleteDownTo(room)
}

// deleteDownTo deletes vertices until there are at most room, each time the least
// harmful of a few.
func (t *Turn) deleteDownTo(room int) bool {
	const choices = 4
	for t.shape.NumVertices() > room {
		var deletion Deletion
		var best [][]float64
		bestScore := math.Inf(-1)
		for _, v := range t.Random.Perm(t.shape.NumVertices())[:min(choices, room)] {
			if deletion.Delete(t, &t.shape, v) && deletion.spans {
				if score, ok := t.Score(&deletion.rest); ok && score > bestScore {
					best, bestScore = deletion.rest.Points(), score
				}
			}
		}
		if best == nil || !t.load(best) {
			return false
		}
	}
	return true
}

// play takes the turn on a stored polytope, or on a random one if parent is nil.
func (t *Turn) play(parent *Entry) (report Report, err error) {
	defer catch(&err)
	changed := parent == nil
	if parent != nil {
		report.Parent, t.origin = parent.ID, parent.Origin
		changed = !t.load(parent.Points) || t.flexible && !t.shed()
	}
	if changed {
		t.start()
	}
	if t.Over() {
		t.checkHeld()
		return Report{}, t.err
	}
	changed = changed || len(parent.Points) != t.shape.NumVertices()
	before := t.score
	var move Move = Anneal{}
	if moves := t.game.Moves; len(moves) > 0 {
		move = moves[t.Random.IntN(len(moves))]
	}
	move.Play(t)
	t.checkHeld()
	if changed || t.score >= before {
		report.Child = t.entry()
		report.Replaces, report.Improved = !changed, !changed && t.score > before
	}
	return report, t.err
}

func (t *Turn) entry() *Entry {
	e := &Entry{ID: t.Random.Uint64() | 1, Points: t.shape.Points(), Origin: t.origin, Enough: t.enough()}
	for i := range t.game.Fitness {
		e.Scores = append(e.Scores, t.measure(i, &t.shape))
	}
	return e
}

// ErrPanic is wrapped by the error for a panic in a game, move or guide.
var ErrPanic = errors.New("a plug-in panicked")

// catch turns a panic into an error. It must be deferred.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%w: %v\n%s", ErrPanic, cause, debug.Stack())
	}
}
