package flipwalk

import (
	"math"
	"slices"
)

// Friction says how far a walk lags behind its equilibrium. Crossing a stage in n
// steps each way leaves a gap of about a/n between cooling and heating, and a is
// the stage's friction.
type Friction struct {
	least float64
	// For each stage, the friction and the share of the steps that are flips.
	friction, flipRate []float64
	// Gap is the mean gap of the cycles that were measured.
	Gap float64
}

// Friction measures it from some cycles on the schedule.
func (s Schedule) Friction(cycles []Cycle) Friction {
	stages := 0
	for _, c := range cycles {
		stages = max(stages, len(c))
	}
	gap, scatter := make([]float64, stages), make([]float64, stages)
	steps, flips := make([]float64, stages), make([]float64, stages)
	share := 1 / float64(len(cycles))
	for _, c := range cycles {
		for i, stage := range c {
			// A walk that is stuck while it cools says little about the stage.
			d := min(stage.Cooling-stage.Heating, 1+4*stage.Heating)
			gap[i] += share * d
			scatter[i] += share * min(d*d/2, math.Abs(d))
			steps[i] += share * float64(stage.Steps) / 2
			flips[i] += share * float64(stage.Flips) / 2
		}
	}
	// Near equilibrium the gap and half its square have one mean. The first is
	// noisy, and the second blind to what is slower than a stage, so the greater
	// is taken, after averaging each with its neighbours.
	f := Friction{least: s.least, friction: make([]float64, stages), flipRate: make([]float64, stages)}
	for i := range stages {
		byGap, byScatter := 0.0, 0.0
		for j := max(i-2, 0); j < min(i+3, stages); j++ {
			weight := (3 - math.Abs(float64(i-j))) / 9
			byGap += weight * gap[j] * steps[j]
			byScatter += weight * scatter[j] * steps[j]
		}
		f.friction[i], f.flipRate[i] = max(byGap, byScatter), flips[i]/steps[i]
		f.Gap += max(gap[i], scatter[i])
	}
	return f
}

func (f Friction) stepCost(i int, flipCost float64) float64 { return 1 + flipCost*f.flipRate[i] }

// length is the sum over the stages of the root of friction times cost. By Cauchy
// and Schwarz, the least gap that a cost C each way can buy is its square over C.
func (f Friction) length(flipCost float64) float64 {
	sum := 0.0
	for i, a := range f.friction {
		sum += math.Sqrt(a * f.stepCost(i, flipCost))
	}
	return sum
}

// restShare is the share of the cost that goes to resting at the hot end. What is
// too slow to follow the heating catches up there, and then shows in the cooling.
const restShare = 0.15

// GapTimesCost returns the product of the gap and the cost of a cycle on the best schedule.
func (f Friction) GapTimesCost(flipCost float64) float64 {
	length := f.length(flipCost)
	return 2 * length * length / (1 - restShare)
}

// Schedule returns the schedule with the least gap for the given cost of a cycle.
func (f Friction) Schedule(flipCost, cost float64) Schedule {
	s, length := Schedule{least: f.least, steps: make([]int64, len(f.friction))}, f.length(flipCost)
	for i, a := range f.friction {
		share := 0.0
		if a > 0 {
			share = (1 - restShare) * math.Sqrt(a*f.stepCost(i, flipCost)) / length
		}
		if i == 0 {
			share += restShare
		}
		s.steps[i] = int64(min(share*cost/2/f.stepCost(i, flipCost), 1<<56))
	}
	return s
}

// WithoutRest returns the schedule for a heating that no cooling follows.
func (s Schedule) WithoutRest() Schedule {
	s.steps = slices.Clone(s.steps)
	s.steps[0] = 0
	return s
}
