package flipwalk

import (
	"context"
	"math"
)

// Schedule is a ladder of values of β with the steps to spend on each stage.
// Stage 0 goes from 0 to least, and each later one multiplies β by √2.
type Schedule struct {
	least float64
	steps []int64
}

// FirstSchedule returns the quickest schedule for a walk that is at its start.
// Its stage 0 is so hot that the whole range of the energy hardly matters there.
func (w *Walk) FirstSchedule() Schedule {
	volume, top := 0.0, 0.0
	for _, s := range w.live {
		volume += s.volume
		for _, v := range s.vertices[:w.rank] {
			top = max(top, math.Abs(w.heights[v]))
		}
	}
	return Schedule{least: 4 / (volume * float64(w.rank) * (top + 1))}
}

// stage returns the two ends of a stage.
func (s Schedule) stage(i int) (hot, cold float64) {
	if i == 0 {
		return 0, s.least
	}
	return s.least * math.Exp2(float64(i-1)/2), s.least * math.Exp2(float64(i)/2)
}

// frozen is the product of β and the least excitation beyond which the weight of
// all other triangulations than the start is neglected. That can only lower an
// estimate, and by less than their number times exp(-frozen).
const frozen = 40

// leastSweeps is the fewest sweeps that a stage gets.
const leastSweeps = 2

// Stage is what a walk measured between two values of β.
type Stage struct {
	// Heating and Cooling are the integrals of the energy over β in each direction.
	Heating, Cooling float64
	// Reached is the logarithm of the estimate that the heating would have given
	// by going from the end of this stage straight to β = 0. It is unbiased as
	// well, and is 0 if the heating did not get so far.
	Reached      float64
	Steps, Flips int64
}

// Cycle is the stages of a walk from its start to the uniform distribution and back.
type Cycle []Stage

// Totals returns two measurements of the logarithm of the number of triangulations.
// The exponential of the first is an unbiased estimate, however slowly the walk
// mixes (Jarzynski's equality, or Neal's annealed importance sampling). The first
// itself falls short on average, and the second overshoots, both because the walk
// lags behind its equilibrium.
func (c Cycle) Totals() (heating, cooling float64) {
	for _, s := range c {
		heating += s.Heating
		cooling += s.Cooling
	}
	return heating, cooling
}

// Cost returns what a cycle's steps and flips cost, in steps.
func (c Cycle) Cost(flipCost float64) float64 {
	cost := 0.0
	for _, s := range c {
		cost += float64(s.Steps) + flipCost*float64(s.Flips)
	}
	return cost
}

// leastExcitation returns a lower bound on the energy of every triangulation but
// the start, where the walk must be. The second lowest is a flip away.
func (w *Walk) leastExcitation() float64 {
	least := math.Inf(1)
	for _, s := range w.live {
		for _, z := range s.walls[:w.rank] {
			if z != nil && z.negatives > 1 {
				least = min(least, z.dot(w.heights))
			}
		}
	}
	return least
}

// cross takes the steps of stage i, and returns the integral of the energy.
func (w *Walk) cross(ctx context.Context, s Schedule, i int, from, to float64, record *Stage) (float64, error) {
	steps, before := leastSweeps*w.sweep, w.Flips
	if i < len(s.steps) {
		steps = max(steps, s.steps[i])
	}
	energy, err := w.Run(ctx, steps, from, to)
	record.Steps += steps
	record.Flips += w.Flips - before
	return energy * math.Abs(to-from), err
}

// Heat takes a walk from its start to β = 0. It is the first half of a cycle.
// After an error, the stages that it had finished stand.
func (w *Walk) Heat(ctx context.Context, s Schedule) (c Cycle, err error) {
	for beta, coldest := 0.0, frozen/w.leastExcitation(); beta < coldest; c = append(c, Stage{}) {
		_, beta = s.stage(len(c))
	}
	total := 0.0
	for i := len(c) - 1; i >= 0; i-- {
		hot, cold := s.stage(i)
		if c[i].Heating, err = w.cross(ctx, s, i, cold, hot, &c[i]); err != nil {
			return c, err
		}
		total += c[i].Heating
		c[i].Reached = total + hot*w.energy
	}
	return c, nil
}

// lateStages bounds the further stages given to a walk that is not back at its
// start in time. By then its cooling is so large that it rules out any estimate.
const lateStages = 20

// Cycle heats a walk that is at its start, and cools it until it is there again.
// Among regular triangulations the energy has no other local minimum.
func (w *Walk) Cycle(ctx context.Context, s Schedule) (Cycle, error) {
	excitation := w.leastExcitation()
	c, err := w.Heat(ctx, s)
	stages := len(c)
	for i := 0; err == nil && (i < stages || w.energy > excitation/2 && i < stages+lateStages); i++ {
		if i == len(c) {
			c = append(c, Stage{})
		}
		hot, cold := s.stage(i)
		c[i].Cooling, err = w.cross(ctx, s, i, hot, cold, &c[i])
	}
	return c, err
}
