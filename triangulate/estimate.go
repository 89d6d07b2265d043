package triangulate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"sync/atomic"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate/internal/front"
)

// ErrUnreliable is returned when a sample is so uneven that it is no guide to
// its own error. A larger Options.Width is the cure.
var ErrUnreliable = errors.New("the sample is too uneven for an honest estimate")

// Estimate is a sampled number of triangulations.
type Estimate struct {
	// Log10 is the logarithm of an unbiased estimate, and StdErr its
	// standard error: the relative one of the estimate, divided by ln 10.
	Log10, StdErr float64
	// Runs is the number of independent runs behind it.
	Runs int
	// Skewed is set if the runs have a long upper tail, as weighted samples do.
	Skewed bool
	// Population, if the search was so small that nothing had to be left out,
	// is the exact number of the triangulations, regular or not.
	Population *big.Int
	// Exact is Population if regularity was not asked for. StdErr is then 0.
	Exact *big.Int
}

// Interval returns a 95% confidence interval for the logarithm of the number. It
// is Student's for the number of runs, and reaches higher if they are skewed.
//
// A sample that lacks the rare large runs has a small mean, a small spread and a
// small skewness, so its own skewness is no guide. The runs are taken to be about
// log-normal instead, which gives a mean of relative error r the skewness 3r.
// Johnson's correction for that, on the logarithm, is (t² + 1) r² / 2.
func (e Estimate) Interval() (low, high float64) {
	t := distuv.StudentsT{Sigma: 1, Nu: float64(max(e.Runs-1, 1))}.Quantile(0.975)
	low, high = e.Log10-t*e.StdErr, e.Log10+t*e.StdErr
	if e.Skewed {
		relative := e.StdErr * math.Ln10
		high += (t*t + 1) * relative * relative / 2 / math.Ln10
	}
	return low, high
}

const (
	minRuns, maxRuns = 8, 1 << 24
	// minHits is the fewest regular draws that give a fraction.
	minHits = 10
	// widening is the factor between the widths that a budget tries.
	widening = 4
	// A draw costs about as much as drawWork fronts for each point.
	drawWork = 4
	// A run holds about as much as frontsPerWidth fronts for each that a layer keeps.
	frontsPerWidth = 32
	// The try at leaving nothing out gets one part in trialShare of the budget, and no more
	// than the runs would cost on trialLayers layers. With s admissible simplices it is
	// hardly ever done in less than s² / squaresPerFront fronts, and is then not made.
	trialShare, trialLayers, squaresPerFront = 64, 55, 80
)

// EstimateCount estimates the number of triangulations that opts selects, where
// [Count] is out of reach.
//
// Each run builds triangulations simplex by simplex as a count does, but keeps
// only a weighted random subset of opts.Width of them at each size. If they must
// be regular, it then draws opts.Draws complete ones and decides them
// exactly. Each run is unbiased, and the standard error comes from their spread.
// There must be at least 8 runs.
//
// With an opts.Budget, it first spends up to a 64th of it on trying to leave
// nothing out, and answers an [ErrUnreliable] with wider runs while the budget
// lasts.
func EstimateCount(ctx context.Context, c *Configuration, opts *Options) (Estimate, error) {
	e := estimator{Options: opts.orDefault()}
	e.Width, e.Runs = cmp.Or(e.Width, 1024), cmp.Or(e.Runs, 32)
	e.Draws = cmp.Or(e.Draws, max(e.Width/4, 1))
	if e.Orbits {
		return Estimate{}, errSampledOrbits
	}
	if e.Width < 1 || e.Draws < 1 || e.Runs < minRuns || e.Runs > maxRuns {
		return Estimate{}, fmt.Errorf("an estimate needs a positive width, some draws and from %d to %d runs", minRuns, maxRuns)
	}
	var err error
	if e.search, err = c.newSearch(ctx, e.Options); err != nil {
		return Estimate{}, err
	}
	if e.search.table == nil {
		return exactEstimate(exact.Int{}), nil
	}
	e.beams = make([]*front.Beam, min(parallel.Workers(e.Workers), e.Runs))
	defer e.release()
	trial := min(e.Budget/trialShare, e.limits().Memory/e.search.table.FrontBytes())
	trial = min(trial, trialLayers*int64(e.Runs)*min(int64(e.Width), trial))
	if s := int64(e.search.table.NumSimplices()); trial > s*s/squaresPerFront {
		pass, err := e.beam(0).Run(ctx, int(trial), nil)
		if err == nil {
			return e.fromWhole(ctx, pass)
		} else if !errors.Is(err, ErrBudget) {
			return Estimate{}, err
		}
	}
	return e.widen(func() (Estimate, error) { return e.fromRuns(ctx) })
}

type estimator struct {
	Options
	search *search
	beams  []*front.Beam
	// work is what the current round has cost, and tasks how many random
	// streams earlier rounds have used.
	work  atomic.Int64
	tasks int
}

func (e *estimator) beam(worker int) *front.Beam {
	if e.beams[worker] == nil {
		e.beams[worker] = e.search.table.NewBeam(e.Regular)
	}
	return e.beams[worker]
}

func (e *estimator) release() {
	for _, b := range e.beams {
		if b != nil {
			b.Release()
		}
	}
}

// widen repeats a round, wider each time, until it is reliable or the next would
// pass the budget. It uses the budget up.
func (e *estimator) widen(round func() (Estimate, error)) (Estimate, error) {
	for ; ; e.Width, e.Draws = widening*e.Width, widening*e.Draws {
		estimate, err := round()
		spent := e.work.Swap(0)
		e.Budget -= spent
		if !errors.Is(err, ErrUnreliable) || e.Budget <= widening*spent {
			e.Budget = 0
			return estimate, err
		}
		e.tasks += e.Runs
	}
}

func (e *estimator) countRegular(ctx context.Context, b *front.Beam, draws int, random *rand.Rand) (int, error) {
	e.work.Add(int64(draws) * drawWork * int64(len(e.search.config.points)))
	return b.CountRegular(ctx, draws, random)
}

// fromWhole finishes an estimate whose first beam has left nothing out.
func (e *estimator) fromWhole(ctx context.Context, pass front.Pass) (Estimate, error) {
	population := exact.New(int64(min(pass.Total, 1<<53))) // sums of whole numbers, none rounded
	if pass.Total >= 1<<53 {
		var err error
		if population, err = e.search.table.Count(ctx, front.Limits{Workers: e.Workers}); err != nil {
			return Estimate{}, err
		}
	}
	if !e.Regular {
		return exactEstimate(population), nil
	}
	return e.widen(func() (Estimate, error) {
		f, result := Fraction{Trials: e.Runs * e.Draws}, Estimate{Population: population.Big()}
		var err error
		if f.Hits, err = e.countRegular(ctx, e.beams[0], f.Trials, stream(e.Seed, e.tasks+1)); err != nil {
			return result, err
		}
		if f.Hits < min(minHits, f.Trials) {
			return result, fmt.Errorf("%w: %d of %d draws were regular", ErrUnreliable, f.Hits, f.Trials)
		}
		result.Log10, result.StdErr, result.Runs = population.Log10()+math.Log10(f.Value()), f.relativeError()/math.Ln10, f.Trials
		return result, nil
	})
}

func (e *estimator) fromRuns(ctx context.Context) (Estimate, error) {
	room := e.limits().Memory / (frontsPerWidth * e.search.table.FrontBytes()) / int64(e.Width)
	if room < 1 {
		return Estimate{}, fmt.Errorf("%w: a width of %d needs more memory than is allowed", ErrBudget, e.Width)
	}
	// Whether anything is left out does not depend on chance.
	firstRandom := stream(e.Seed, e.tasks)
	first, err := e.beam(0).Run(ctx, e.Width, firstRandom)
	if err != nil {
		return Estimate{}, err
	}
	if !first.Thinned {
		return e.fromWhole(ctx, first)
	}
	values, hits := make([]float64, e.Runs), atomic.Int64{}
	meter := parallel.Meter{Report: e.Progress, Total: int64(e.Runs)}
	finish := func(b *front.Beam, run int, pass front.Pass, random *rand.Rand) error {
		defer meter.Add(1)
		e.work.Add(pass.Work)
		values[run] = math.Log(pass.Total)
		if !e.Regular {
			return nil
		}
		n, err := e.countRegular(ctx, b, e.Draws, random)
		hits.Add(int64(n))
		values[run] += math.Log(float64(n) / float64(e.Draws))
		return err
	}
	if err := finish(e.beams[0], 0, first, firstRandom); err != nil {
		return Estimate{}, err
	}
	err = parallel.For(ctx, int(min(int64(len(e.beams)), room)), e.Runs-1, func(worker, i int) error {
		random := stream(e.Seed, e.tasks+i+1)
		pass, err := e.beam(worker).Run(ctx, e.Width, random)
		if err != nil {
			return err
		}
		return finish(e.beams[worker], i+1, pass, random)
	})
	if err != nil {
		return Estimate{}, err
	}
	estimate, err := summarise(values)
	if err == nil && e.Regular { // runs that happen to agree do not make the fraction certain
		f := Fraction{Hits: int(hits.Load()), Trials: e.Runs * e.Draws}
		estimate.StdErr = max(estimate.StdErr, f.relativeError()/math.Ln10)
	}
	return estimate, err
}

func exactEstimate(n exact.Int) Estimate {
	return Estimate{Log10: n.Log10(), Runs: 1, Population: n.Big(), Exact: n.Big()}
}

// summarise takes the natural logarithms of the runs.
func summarise(runs []float64) (Estimate, error) {
	ln, spread := front.MeanAndSpread(runs)
	switch {
	case math.IsNaN(ln):
		return Estimate{}, fmt.Errorf("%w: the estimate passes 10^308", lattice.ErrTooLarge)
	case spread > front.MaxSpread:
		return Estimate{}, fmt.Errorf("%w: a few of %d runs carry all the weight, if any does", ErrUnreliable, len(runs))
	}
	stdErr := spread / math.Sqrt(float64(len(runs))) / math.Ln10
	return Estimate{Log10: ln / math.Ln10, StdErr: stdErr, Runs: len(runs), Skewed: true}, nil
}
