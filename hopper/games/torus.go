package games

import (
	"cmp"
	"math"
	"math/bits"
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
// and thickens the bases as far as keeps the result. Every vertex stays a corner of
// its polygon. In any game but a width in dimension 5 it does nothing.
type Torus struct {
	// Steps is the number of changes tried in a turn; 40,000 by default.
	Steps int
}

// limit is a prismatoid in the limit, under annealing.
type limit struct {
	bases, trial [2]thinBase
	// ridges is the energy: the number of ridges that a path of length 5 crosses.
	ridges int
	slopes slopes
	sides  [hopper.MaxVertices]uint64
}

const (
	// The temperatures, in ridges: at the start of a new polytope, the most at the
	// start of an old one, and at the end.
	fromScratch, reheat, cold = 0.3, 0.45, 0.2
	// round is the number of steps between two normalisations.
	round = 200
	// The shares of the steps that slide a vertex and that fold a base. The others lift a vertex.
	slideShare, foldShare = 0.3, 0.3
	// The longest slide and fold, as multiples of the longest lift.
	slideLength, foldLength = 0.7, 0.5
	// decay is the logarithm of the ratio of the longest step to the shortest.
	decay = 2.5
	// leastEar keeps a polygon from degenerating, so that floats can still build its
	// prismatoid.
	leastEar = 1e-4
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
	steps := cmp.Or(m.Steps, 40_000)
	best := &limit{}
	best.set(l)
	var temperature float64
	step := 0
	for ; step < steps && l.ridges > 0; step++ {
		if step%round == 0 {
			if t.Over() {
				break
			}
			if l.ridges == best.ridges {
				best.set(l)
			}
			l.update()
			temperature = hot * math.Pow(cold/hot, float64(step)/float64(steps))
		}
		l.stepAt(temperature, t.Random)
		if l.ridges < best.ridges {
			best.set(l)
		}
	}
	t.Count(step)
	best.update()
	best.thicken(t)
}

func (l *limit) set(from *limit) {
	l.bases[0].set(&from.bases[0])
	l.bases[1].set(&from.bases[1])
	l.ridges = from.ridges
}

// update normalises the vertices, and finds all the rest from them.
func (l *limit) update() {
	l.normalise()
	for base := range l.bases {
		own, other := &l.bases[base], &l.bases[1-base]
		l.turnNormals(own, other)
	}
	l.ridges, _ = crossings(&l.bases[0], &l.bases[1])
}

// turnNormals finds the normals of a polygon that has moved, and the other base's
// changes, which depend on them.
func (l *limit) turnNormals(own, other *thinBase) {
	own.findNormals()
	for j := range other.sides() {
		other.findChanges(j, own.normals, &l.slopes)
	}
}

// stepAt takes a step by Metropolis's rule at the given temperature.
func (l *limit) stepAt(temperature float64, random *rand.Rand) {
	l.step(l.ridges+int(temperature*random.ExpFloat64()), random)
}

// step changes one base at random, unless that leaves more ridges than are allowed.
func (l *limit) step(allowed int, random *rand.Rand) {
	base := random.IntN(2)
	own, other := &l.trial[base], &l.bases[1-base]
	own.set(&l.bases[base])
	k, length := random.IntN(own.sides()), math.Exp(-decay*random.Float64())
	a, b := length*random.NormFloat64(), length*random.NormFloat64()
	kind := random.Float64()
	switch {
	case kind < slideShare:
		if !own.slide(k, slideLength*a, slideLength*b) {
			return
		}
		other = &l.trial[1-base]
		other.set(&l.bases[1-base])
		l.turnNormals(own, other)
	case kind < slideShare+foldShare:
		own.fold(k, 2+random.IntN(own.sides()-3), foldLength*a, foldLength*b)
	default:
		own.vertices[k][thinU] += a
		own.vertices[k][thinV] += b
	}

	// The sides at vertex k come first, since they are the likeliest to end the count early.
	near, ridges := l.sides[:own.sides()], 0
	other.nearByNormal(near)
	for n := range own.sides() {
		i := own.wrap(k - 1 + n)
		own.findChanges(i, other.normals, &l.slopes)
		ridges += bits.OnesCount64(own.near(i, other.sides()) & near[i])
		if ridges > allowed {
			return
		}
	}
	l.bases[base], *own = *own, l.bases[base]
	l.bases[1-base], *other = *other, l.bases[1-base]
	l.ridges = ridges
}

// slide moves vertex k by the given multiples of the edges to its two neighbours, in all four
// coordinates. Such steps shrink with the edges, so they serve a polygon whose sides differ
// a hundredfold in length, as those of the smallest prismatoids do. It reports false if an
// ear becomes too small.
func (d *thinBase) slide(k int, back, forth float64) bool {
	previous, s, next := d.vertex(k-1), d.vertex(k), d.vertex(k+1)
	for axis, x := range s {
		s[axis] += back*(previous[axis]-x) + forth*(next[axis]-x)
	}
	return min(d.ear(k-1), d.ear(k), d.ear(k+1)) >= leastEar
}

// fold bends the base along the diagonal from vertex k to vertex k+span. The vertices between
// them move in the thin plane by (u, v) times their distance from it.
func (d *thinBase) fold(k, span int, u, v float64) {
	for i := k + 1; i < k+span; i++ {
		s := d.vertex(i)
		distance := leftOf(d.vertex(k), s, d.vertex(k+span))
		s[thinU] += u * distance
		s[thinV] += v * distance
	}
}
