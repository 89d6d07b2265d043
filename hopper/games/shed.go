package games

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/facetwork/facetwork/hopper"
)

const (
	// wanderShare is the share of the turns in which Torus chooses the vertex to shed.
	// The search's own choice is more varied, and costs nothing.
	wanderShare = 0.7
	// fewestWalks and mostWalks bound the number of walks before it chooses.
	fewestWalks, mostWalks = 10.0, 150.0
	// A walk has so many steps, at this temperature.
	walkSteps, walkTemperature = 3000, 0.22
)

// Shed implements [hopper.Shedder]. Where a limit first reached width 6, all its vertices
// tend to be needed. So Shed wanders among the limits of width 6, and removes the vertex
// that was least needed anywhere on the way.
func (Torus) Shed(t *hopper.Turn) {
	l := &limit{}
	if t.Random.Float64() >= wanderShare || !l.read(t.Shape()) || l.ridges > 0 {
		return
	}
	best := l.withoutAVertex()
	walks := fewestWalks * math.Pow(mostWalks/fewestWalks, t.Random.Float64())
	for ; walks > 0 && best.ridges > 0 && !t.Over(); walks-- {
		l.walk(t.Random)
		t.Count(walkSteps)
		if smaller := l.withoutAVertex(); smaller.ridges <= best.ridges {
			best = smaller
		}
	}
	best.thicken(t)
}

// walk takes random steps from a limit of width 6, and ends at the last such limit that it passed.
func (l *limit) walk(random *rand.Rand) {
	last := &limit{}
	last.set(l)
	for step := range walkSteps {
		if step%round == 0 {
			l.update()
		}
		l.stepAt(walkTemperature, random)
		if l.ridges == 0 {
			last.set(l)
		}
	}
	l.set(last)
}

// withoutAVertex returns the limit with fewest ridges among those that lack one vertex of
// the larger base, or of either if they are equal.
func (l *limit) withoutAVertex() *limit {
	best, trial := &limit{ridges: math.MaxInt}, &limit{}
	for base, own := range l.bases {
		if own.sides() < l.bases[1-base].sides() {
			continue
		}
		for k := range own.sides() {
			trial.set(l)
			d := &trial.bases[base]
			d.vertices = slices.Delete(d.vertices, k, k+1)
			d.changes = d.changes[:d.sides()]
			trial.update()
			if trial.ridges < best.ridges {
				best.set(trial)
			}
		}
	}
	return best
}
