package games

import (
	"cmp"
	"math"
	"math/rand/v2"

	"github.com/facetwork/facetwork/hopper"
)

// Torus is a move for 5-prismatoids that anneals with no convex hull at all.
//
// Split the bases' 4-space into two planes, and let each base be wide in one and
// infinitely thin in the other. The facets' normals then gather at two linked
// circles of the 3-sphere, and a path between the bases must cross the torus
// between them, at a ridge made of a side i of the top's polygon and a side j of
// the bottom's. On the top's side of that ridge lies the triangle over i in a
// regular triangulation of the polygon, whose heights depend on the normal of j.
// A path of length 5 arrives there exactly if that triangle changes between j
// and j-1 or j+1, and leaves exactly if the same holds with the bases swapped.
// So the width is 6 if no pair (i, j) has both changes: a condition on two
// planar figures, which costs about a microsecond to check.
//
// Torus reads the two planes off the polytope, anneals the number of such pairs,
// and thickens the bases as far as keeps the result. In any game but a width in
// dimension 5 it does nothing.
type Torus struct {
	// Steps is the number of changes tried in a turn; 400,000 by default.
	Steps int
}

// limit is a prismatoid in the limit, under annealing.
type limit struct {
	bases  [2]thinBase
	saved  [2]thinBase // all but the vertices, as they were before the last change
	slopes [hopper.MaxVertices][2]float64
}

const (
	// The bounds on the squared lengths of a vertex's wide and thin parts.
	wideBound, thinBound = 1.5, 9
	// The temperatures, in crossings: at the start of a new polytope, the most at
	// the start of an old one, and at the end.
	fromScratch, reheat, cold = 0.8, 0.6, 0.2
	// The penalty for a vertex inside a polygon. Small polygons have few
	// crossings, but seldom none.
	insidePenalty = 4
	// The longest steps in the two planes, the share of steps in the wide one, and
	// the logarithm of the ratio of the longest step to the shortest.
	wideStep, thinStep, wideShare, decay = 0.4, 1, 0.3, 4
)

// Play implements [hopper.Move].
func (m Torus) Play(t *hopper.Turn) {
	l := &limit{}
	if !l.read(t.Shape()) {
		return
	}
	hot := fromScratch
	if !t.Fresh {
		hot = cold * math.Pow(reheat/cold, t.Random.Float64())
	}
	steps := cmp.Or(m.Steps, 400_000)
	energy, solved := l.energy()
	best, lowest := l.copyVertices(nil), energy
	var temperature float64
	step := 0
	for ; step < steps && !solved; step++ {
		if step%1024 == 0 {
			if t.Over() {
				break
			}
			temperature = hot * math.Pow(cold/hot, float64(step)/float64(steps))
		}
		base := t.Random.IntN(2)
		k := t.Random.IntN(len(l.bases[base].vertices))
		was := l.bases[base].vertices[k]
		if l.change(base, k, t.Random) {
			next, none := l.energy()
			if next <= energy || next < energy+temperature*t.Random.ExpFloat64() {
				energy, solved = next, none
				if energy < lowest || solved || energy == lowest && step%64 == 0 {
					best, lowest = l.copyVertices(best), energy
				}
				continue
			}
		}
		l.undo()
		l.bases[base].vertices[k] = was
	}
	t.Count(step)
	n := len(l.bases[0].vertices)
	l.bases[0].vertices, l.bases[1].vertices = best[:n], best[n:]
	if l.update() {
		l.thicken(t)
	}
}

func (l *limit) copyVertices(dst []thinVertex) []thinVertex {
	return append(append(dst[:0], l.bases[0].vertices...), l.bases[1].vertices...)
}

func (l *limit) energy() (energy float64, solved bool) {
	ridges, _ := crossings(&l.bases[0], &l.bases[1])
	inside := len(l.bases[0].vertices) - l.bases[0].sides() + len(l.bases[1].vertices) - l.bases[1].sides()
	return float64(ridges) + insidePenalty*float64(inside), ridges == 0
}

func (l *limit) update() bool {
	if !l.bases[0].findPolygon() || !l.bases[1].findPolygon() {
		return false
	}
	l.updateApexes(0)
	l.updateApexes(1)
	return true
}

func (l *limit) updateApexes(base int) {
	d := &l.bases[base]
	for i := range d.sides() {
		d.findApexes(i, l.bases[1-base].normals, &l.slopes)
	}
}

// change moves a vertex at random, in its wide or its thin plane. It reports
// false if the vertex goes out of bounds.
func (l *limit) change(base, k int, random *rand.Rand) bool {
	for i := range l.bases {
		d, s := &l.bases[i], &l.saved[i]
		s.corners, s.normals = append(s.corners[:0], d.corners...), append(s.normals[:0], d.normals...)
		s.changes = append(s.changes[:0], d.changes...)
	}
	d := &l.bases[base]
	s := &d.vertices[k]
	length := math.Exp(-decay * random.Float64())
	a, b := length*random.NormFloat64(), length*random.NormFloat64()
	if random.Float64() < wideShare {
		s.x, s.y = s.x+a*wideStep, s.y+b*wideStep
		if s.x*s.x+s.y*s.y > wideBound || !d.findPolygon() {
			return false
		}
		l.updateApexes(0)
		l.updateApexes(1)
		return true
	}
	s.u, s.v = s.u+a*thinStep, s.v+b*thinStep
	if s.u*s.u+s.v*s.v > thinBound {
		return false
	}
	l.updateApexes(base)
	return true
}

func (l *limit) undo() {
	for i := range l.bases {
		vertices := l.bases[i].vertices
		l.bases[i], l.saved[i] = l.saved[i], l.bases[i]
		l.bases[i].vertices = vertices
	}
}
