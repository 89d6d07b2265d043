package hopper

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// Anneal is the default [Move]: simulated annealing, one vertex or orbit at a
// time. It takes a vertex out, tries it in several places nearby, and accepts a
// loss of fitness with the Metropolis probability while the temperature falls.
//
// A step follows the line between two vertices of a layer, or a random blend of
// such lines, so it adapts to a polytope however flat. Its length is uniform on
// a logarithmic scale, since extremal polytopes have detail at many sizes.
//
// If the fitness varies continuously, as a volume does, the turn ends by cooling
// its best polytope much further, which brings it to a local maximum.
type Anneal struct {
	// Steps is the number of places tried in a turn; 50,000 by default.
	Steps int
	// Hot and Cold are the first and last temperatures, in units of
	// Fitness.Step; 0.6 and 0.1 by default. A turn on a stored polytope starts
	// at a random temperature between them.
	Hot, Cold float64
	// Resize is the share of the steps that, in a flexible search, add, delete or
	// replace a vertex or orbit. A vertex that then falls inside is dropped.
	Resize float64
	// Stretch is the share of the effort that goes to changes at very different
	// scales in different directions. They follow the principal axes of a layer,
	// or of the polytope if the domain has no layers. A vertex moves along some of
	// the axes, each by a length of its own, or the whole layer is stretched along some.
	Stretch float64
}

const (
	// trials is the number of places tried for each removal of a vertex.
	trials = 12
	// renewal is the number of removals after which the hull is rescaled and
	// built anew, before rounding errors gather.
	renewal = 64
	// The ranges of the lengths of steps, in powers of ten, while annealing and while polishing.
	coarseDecades, fineDecades = 3, 7
	// quench is the ratio by which polishing lowers the temperature.
	quench = 1e-12
)

// annealer is the state of a turn of annealing.
type annealer struct {
	Anneal
	*Turn
	current, trial *Shape
	deletion       Deletion
	// level is the fitness of current, and ahead says that the turn does not have it.
	level       float64
	ahead       bool
	temperature float64
	decades     float64
	place       []float64
}

// Play implements [Move].
func (a Anneal) Play(t *Turn) {
	unit := cmp.Or(t.game.Fitness[t.fitness].Step, 1)
	hot, cold := unit*cmp.Or(a.Hot, 0.6), unit*cmp.Or(a.Cold, 0.1)
	if !t.Fresh {
		hot = cold * math.Pow(hot/cold, t.Random.Float64())
	}
	run := &annealer{Anneal: a, Turn: t, current: new(Shape), trial: new(Shape), place: make([]float64, t.game.Dim)}
	rounds := cmp.Or(a.Steps, 50_000) / trials
	run.decades = coarseDecades
	run.cool(hot, cold, rounds)
	if !t.Over() && (run.continuous(0) || run.continuous(t.shape.NumVertices()-1)) {
		run.decades, run.Resize = fineDecades, 0
		run.cool(cold, cold*quench, rounds/2)
	}
}

// cool anneals from the turn's polytope.
func (a *annealer) cool(hot, cold float64, rounds int) {
	a.restart()
	for round := 0; round <= rounds && !a.Over(); round++ {
		a.temperature = hot * math.Pow(cold/hot, float64(round)/float64(max(rounds, 1)))
		if round%renewal == renewal-1 {
			a.refresh()
		}
		a.ahead = false
		switch {
		case a.flexible && a.Resize > 0 && a.Random.Float64() < a.Resize:
			for range trials {
				a.resize()
			}
		case a.Stretch > 0 && a.Random.Float64() < a.Stretch:
			a.alongAxes()
		default:
			v := a.Random.IntN(a.current.NumVertices())
			layer := a.game.layerOf(a.current, a.current.Vertex(v))
			a.move(v, func(p []float64) { a.alongChords(p, v, layer, a.decades) })
		}
		if a.ahead && a.level == a.score {
			a.Keep(a.current, a.level)
		}
	}
}

func (a *annealer) restart() {
	a.current.Copy(&a.shape)
	a.level = a.score
}

func (a *annealer) refresh() {
	level, ok := a.renew(a.trial, a.current)
	if !ok {
		a.restart()
		return
	}
	a.current, a.trial, a.level = a.trial, a.current, level
}

// move tries vertex v in the places that step makes from where it is.
func (a *annealer) move(v int, step func(p []float64)) {
	if !a.deletion.Delete(a.Turn, a.current, v) {
		return
	}
	for range trials {
		if a.leave(v, step) && norm(a.place) <= a.reach && a.deletion.Reinsert(a.trial, a.place) {
			a.offer()
		}
	}
}

// leave sets a.place to a step from vertex v. A discrete domain takes a short
// step back to where it began, so steps are drawn until one leads elsewhere.
func (a *annealer) leave(v int, step func(p []float64)) bool {
	const maxTries = 32
	for range maxTries {
		copy(a.place, a.current.Vertex(v))
		step(a.place)
		if a.game.Domain == nil {
			return true
		}
		a.game.confine(a.place, a.deletion.orbit.stabiliser)
		if !slices.Equal(a.place, a.current.Vertex(v)) {
			return true
		}
	}
	return false
}

// offer makes the trial the current polytope, by the Metropolis rule.
func (a *annealer) offer() {
	next, ok := a.Score(a.trial)
	if !ok || next < a.level && next < a.level-a.temperature*a.Random.ExpFloat64() {
		return
	}
	if !a.mayResize(a.current, a.trial) {
		return
	}
	a.current, a.trial, a.level = a.trial, a.current, next
	a.ahead = next <= a.score
	if !a.ahead {
		a.Keep(a.current, next)
	}
}

// alongChords adds to p a blend of the lines from vertex v to others of its layer.
func (a *annealer) alongChords(p []float64, v int, layer uint64, decades float64) {
	n, from := bits.OnesCount64(layer), a.current.Vertex(v)
	length := a.length(decades)
	for range 1 + a.Random.IntN(3) {
		to := a.current.Vertex(nth(layer, a.Random.IntN(n)))
		weight := length * a.Random.NormFloat64()
		for i := range p {
			p[i] += weight * (to[i] - from[i])
		}
	}
}

// length returns a number up to 1 that is uniform on a logarithmic scale.
func (a *annealer) length(decades float64) float64 {
	return math.Exp(-decades * math.Ln10 * a.Random.Float64())
}

// resize adds an orbit near a random vertex, deletes that vertex's orbit, or does both.
func (a *annealer) resize() {
	points := a.current.Points()
	v := a.Random.IntN(len(points))
	copy(a.place, points[v])
	a.alongChords(a.place, v, a.game.layerOf(a.current, points[v]), 0.5)
	const add, remove, replace = 0, 1, 2
	change := a.Random.IntN(replace + 1)
	if change != add {
		orbit, _ := a.game.Symmetry.orbitOf(points, v)
		for _, m := range orbit.members {
			points[m.vertex] = nil
		}
		points = slices.DeleteFunc(points, func(p []float64) bool { return p == nil })
	}
	if change != remove {
		orbit := a.randomOrbit(a.place, MaxVertices-len(points))
		if orbit == nil || norm(orbit[0]) > a.reach {
			return
		}
		points = append(points, orbit...)
	}
	if a.trial.Build(points, true) {
		a.offer()
	}
}

// continuous reports whether the fitness follows tiny moves of vertex v into the
// polytope. A fitness that counts things hardly ever changes at each of three.
func (a *annealer) continuous(v int) bool {
	s := &a.shape
	if !a.deletion.Delete(a.Turn, s, v) {
		return false
	}
	from, free := s.Vertex(v), a.game.free()
	last := a.score
	for _, length := range []float64{1e-6, 2e-6, 4e-6} {
		copy(a.place, from)
		for to := range members(a.game.layerOf(s, from)) {
			// Unequal weights keep the move from being radial, which a sphere would undo.
			weight := length / float64(to+1)
			addScaled(a.place[:free], weight, s.Vertex(to))
			addScaled(a.place[:free], -weight, from)
		}
		if !a.deletion.Reinsert(a.trial, a.place) || !a.game.admits(a.trial) {
			return false
		}
		score := a.measure(a.fitness, a.trial)
		if math.Abs(score-last) <= 1e-14*math.Abs(last) {
			return false
		}
		last = score
	}
	return true
}
