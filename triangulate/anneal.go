package triangulate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/triangulate/internal/flipwalk"
)

// Confidence is the least probability with which [Annealed.AtLeast] holds.
const Confidence = 0.99

// Annealed is the outcome of [AnnealCount]. All its logarithms are to base 10.
type Annealed struct {
	// Estimate is the mean of Heating and Cooling. Its StdErr adds a tenth of
	// their difference to the spread of the runs.
	Estimate
	// Heating and Cooling are the mean logarithms measured in each direction. A
	// walk that mixes slowly makes the first too low and the second too high.
	// Cooling is NaN if the budget was too small for an estimate.
	Heating, Cooling float64
	// AtLeast is a lower bound on the logarithm that holds with probability
	// [Confidence], however slowly the walk mixes.
	AtLeast float64
}

const (
	// maxGap is the most by which cooling may exceed heating, in natural
	// logarithms, for their mean to count as an estimate.
	maxGap = 10
	// gapAllowance is the share of that gap which is taken for a bias of the mean.
	gapAllowance = 0.1
	// stepsPerFront is how many steps of a walk cost as much as a unit of the budget.
	stepsPerFront = 50
	// flipsPerSweep is about how many flips the quickest heating makes for each step
	// of a sweep.
	flipsPerSweep = 12

	// Pilot cycles come in rounds, each some times longer than the last, until
	// their gap is small or they have had their share of the budget.
	pilotCycles, pilotGrowth = 4, 3
	pilotShare               = 0.15
	// maxPilotCost is in steps. Longer pilots than this hardly change the schedule.
	maxPilotCost = 2e9
	// The pilot's gaps are raised by this factor for walks that must stay regular.
	regularFriction = 1.3
)

// AnnealCount estimates the number of fine regular triangulations, star if opts
// says so, far beyond the reach of [EstimateCount]. Without opts.Regular it counts
// the fine ones that flips connect to those. For a polygon that is all of them;
// in higher dimensions it may not be.
//
// Each of opts.Runs walks (0 is 8) starts at its own triangulation near the
// Delaunay one, is heated by flips until all triangulations are equally likely,
// and is cooled back. Each direction measures the entropy gained or lost. The
// walks are as long as opts.Tolerance needs and opts.Budget allows.
//
// If the two directions disagree, the walks were too short, and the error is an
// [ErrUnreliable]. The result's AtLeast holds even then, and when that outcome is
// foreseen the whole budget goes into it. If ctx then ends, AtLeast and the error
// give the bound so far. A budget that does not pay for a single walk gives [ErrBudget].
func AnnealCount(ctx context.Context, c *Configuration, opts *Options) (Annealed, error) {
	a := annealer{Options: opts.orDefault(), budget: math.Inf(1)}
	a.Runs, a.Tolerance = cmp.Or(a.Runs, minRuns), cmp.Or(a.Tolerance, 0.1)
	if a.Runs < minRuns || a.Runs > maxRuns || !(a.Tolerance > 0) {
		return Annealed{}, fmt.Errorf("an estimate needs a positive tolerance and from %d to %d runs", minRuns, maxRuns)
	}
	if a.Budget > 0 {
		a.budget = float64(a.Budget) * stepsPerFront
	}
	var err error
	if a.graph, err = c.newFlipGraph(ctx, a.Options); err != nil {
		return Annealed{}, err
	}
	// A gap g gives each run's mean a variance of g/2.
	runs, flipCost := float64(a.Runs), a.graph.problem.FlipCost()
	relative := a.Tolerance * math.Ln10
	wantedGap := min(2*runs*relative*relative, maxGap/4.0)
	friction, err := a.pilot(ctx, pilotGrowth*wantedGap)
	if err != nil {
		return Annealed{}, err
	}
	gapTimesCost := regularFriction * friction.GapTimesCost(flipCost)
	cost := min(gapTimesCost/wantedGap, a.budget/runs)
	if gapTimesCost > 2*maxGap*cost {
		return a.heatOnce(ctx, friction.Schedule(flipCost, 2*a.budget).WithoutRest())
	}
	cycles, err := a.round(ctx, a.graph.problem, a.Runs, friction.Schedule(flipCost, cost), (*flipwalk.Walk).Cycle)
	if err != nil {
		return Annealed{}, err
	}
	return estimateOf(cycles)
}

type annealer struct {
	Options
	graph *flipGraph
	// budget is what is left, in steps, and tasks how many random streams have been used.
	budget float64
	tasks  int
}

type pass func(*flipwalk.Walk, context.Context, flipwalk.Schedule) (flipwalk.Cycle, error)

// round makes independent passes on one schedule.
func (a *annealer) round(
	ctx context.Context, p flipwalk.Problem, n int, s flipwalk.Schedule, do pass,
) ([]flipwalk.Cycle, error) {
	cycles, walks := make([]flipwalk.Cycle, n), make([]*flipwalk.Walk, parallel.Workers(a.Workers))
	meter := parallel.Meter{Report: a.Progress}
	err := parallel.For(ctx, len(walks), n, func(worker, i int) error {
		if walks[worker] == nil {
			walks[worker] = flipwalk.New(p)
			walks[worker].Progress = meter.Add
		}
		err := a.graph.start(ctx, walks[worker], stream(a.Seed, a.tasks+i))
		if err == nil {
			cycles[i], err = do(walks[worker], ctx, s)
		}
		return err
	})
	a.tasks += n
	return cycles, err
}

// heatOnce spends the budget on a lower bound. The stages that were finished give one
// even if the walk is stopped or becomes too steep.
func (a *annealer) heatOnce(ctx context.Context, s flipwalk.Schedule) (Annealed, error) {
	cycles, err := a.round(ctx, a.graph.problem, 1, s, (*flipwalk.Walk).Heat)
	bound := boundOfOne(cycles[0])
	switch {
	case err == nil || errors.Is(err, flipwalk.ErrTooSteep) && len(cycles[0]) > 0:
		return bound, fmt.Errorf("%w: the budget is too small for the walks to mix", ErrUnreliable)
	case ctx.Err() != nil && bound.AtLeast > 0:
		return bound, fmt.Errorf("%w, when a walk had shown at least 10^%.1f triangulations with %.0f%% confidence",
			err, math.Floor(10*bound.AtLeast)/10, 100*Confidence)
	}
	return Annealed{}, err
}

// pilot finds where walks lag, from cycles with about the given gap. It leaves
// regularity out, which makes flips far cheaper and changes the lag little. Only
// the schedule depends on it.
func (a *annealer) pilot(ctx context.Context, gap float64) (flipwalk.Friction, error) {
	free := a.graph.problem
	free.Regular = false
	// There are at least about as many steps in a sweep as points.
	quickest := flipsPerSweep * a.graph.problem.FlipCost()
	if quickest*float64(len(free.Vectors)) > a.budget {
		return flipwalk.Friction{}, ErrBudget
	}
	w := flipwalk.New(free)
	if err := a.graph.start(ctx, w, stream(a.Seed, -1)); err != nil {
		return flipwalk.Friction{}, err
	}
	if quickest*float64(w.Sweep()) > a.budget {
		return flipwalk.Friction{}, ErrBudget
	}
	for schedule, allowed := w.FirstSchedule(), min(pilotShare*a.budget, maxPilotCost); ; {
		cycles, err := a.round(ctx, free, pilotCycles, schedule, (*flipwalk.Walk).Cycle)
		if err != nil {
			return flipwalk.Friction{}, err
		}
		friction, spent := schedule.Friction(cycles), 0.0
		for _, c := range cycles {
			spent += c.Cost(free.FlipCost())
		}
		allowed -= spent
		a.budget = max(a.budget-spent, a.budget/2)
		if friction.Gap <= gap && a.tasks > pilotCycles || pilotGrowth*spent > allowed {
			return friction, nil
		}
		schedule = friction.Schedule(free.FlipCost(), pilotGrowth*spent/pilotCycles)
	}
}

func totalsOf(cycles []flipwalk.Cycle) (heating, cooling []float64) {
	heating, cooling = make([]float64, len(cycles)), make([]float64, len(cycles))
	for i, c := range cycles {
		heating[i], cooling[i] = c.Totals()
	}
	return heating, cooling
}

// atLeast applies Markov's inequality to the natural logarithm of an unbiased
// estimate: it exceeds a hundred times the truth at most once in a hundred.
func atLeast(unbiased float64) float64 { return max(unbiased/math.Ln10+math.Log10(1-Confidence), 0) }

// boundOfOne bounds the number from one heating, which may have ended early. Each
// stage gives an unbiased estimate. Dividing the greatest by their number leaves
// at most their mean, which is unbiased too.
func boundOfOne(c flipwalk.Cycle) Annealed {
	greatest := 0.0
	for _, stage := range c {
		greatest = max(greatest, stage.Reached)
	}
	return Annealed{
		Estimate: Estimate{Log10: math.NaN(), StdErr: math.NaN(), Runs: 1},
		Heating:  greatest / math.Ln10,
		Cooling:  math.NaN(),
		AtLeast:  atLeast(greatest - math.Log(float64(max(len(c), 1)))),
	}
}

func estimateOf(cycles []flipwalk.Cycle) (Annealed, error) {
	heating, cooling := totalsOf(cycles)
	result := Annealed{
		Estimate: Estimate{Log10: math.NaN(), StdErr: math.NaN(), Runs: len(cycles)},
		Heating:  stat.Mean(heating, nil) / math.Ln10,
		AtLeast:  atLeast(floats.LogSumExp(heating) - math.Log(float64(len(cycles)))),
	}
	result.Cooling = stat.Mean(cooling, nil) / math.Ln10
	gap := (result.Cooling - result.Heating) * math.Ln10
	if !(gap <= maxGap) {
		return result, fmt.Errorf("%w: heating gave 10^%.1f and cooling 10^%.1f", ErrUnreliable, result.Heating, result.Cooling)
	}
	floats.Add(heating, cooling)
	floats.Scale(0.5, heating)
	mean, spread := stat.MeanStdDev(heating, nil)
	result.Log10 = mean / math.Ln10
	result.StdErr = math.Hypot(stat.StdErr(spread, float64(len(cycles))), gapAllowance*gap) / math.Ln10
	return result, nil
}
