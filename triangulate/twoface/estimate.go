package twoface

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/triangulate"
)

const (
	defaultStdErr = 0.1
	// A transfer matrix with more chains than this is thinned.
	maxWholeChains     = 1 << 17
	firstRuns, maxRuns = 16, 1 << 16
	// growth is the factor between one round and the next.
	growth = 4
	// Runs whose spread is over maxSpread times their mean are so skewed that the
	// rare large ones have probably not been seen. That is an effective sample
	// size of 40%. Over wideSpread, larger runs are better than more runs.
	maxSpread, wideSpread = 1.22, 0.7
)

// maxSize keeps a run at h11 = 491 to some hundreds of megabytes.
var maxSize = size{width: 1 << 14, draws: 1 << 11}

// EstimateCount estimates the number of 2-face triangulations, as the product of
// the faces' numbers of fine triangulations times the share of those choices that
// extend to an FRST.
//
// It makes rounds of independent runs, each unbiased, and takes the standard error
// from their spread. Each round is about four times the last, until the error is
// opts.StdErr or the next would pass the budget. Only the last round counts. If its
// runs are too uneven to judge their error, the error is a
// [triangulate.ErrUnreliable].
func EstimateCount(ctx context.Context, c *triangulate.Configuration, opts *Options) (triangulate.Estimate, error) {
	e, err := newEstimator(opts.orDefault(), len(c.Points()))
	if err != nil {
		return triangulate.Estimate{}, err
	}
	s, err := newSkeleton(ctx, c)
	if err != nil {
		return triangulate.Estimate{}, err
	}
	if len(s.faces) == 0 {
		return triangulate.Estimate{Runs: 1, Exact: big.NewInt(1)}, nil
	}
	if err := e.prepare(ctx, s); err != nil {
		return triangulate.Estimate{}, err
	}
	for spent := int64(0); ; {
		runs, err := e.round(ctx)
		if err != nil {
			return triangulate.Estimate{}, err
		}
		estimate, spread := summarise(runs, e.size)
		if spread <= maxSpread && estimate.StdErr <= e.StdErr {
			return estimate, nil
		}
		cost := e.decided() - spent
		spent += cost
		affordable := e.Budget == 0 || spent+growth*cost <= e.Budget
		if affordable && e.grow(runs, spread) {
			continue
		}
		if spread > maxSpread {
			return triangulate.Estimate{}, fmt.Errorf("%w: a few of %d runs carry all the weight", triangulate.ErrUnreliable, len(runs))
		}
		return estimate, nil
	}
}

type estimator struct {
	Options
	size    size
	runs    int
	runners []*runner
	// tasks counts the random streams that earlier rounds have used.
	tasks int
}

func newEstimator(o Options, points int) (*estimator, error) {
	scale := min(1+points/200, 16)
	first := size{width: cmp.Or(o.Width, 256*scale), draws: cmp.Or(o.Draws, 32*scale)}
	o.StdErr = cmp.Or(o.StdErr, defaultStdErr)
	switch {
	case o.Classes:
		return nil, errors.New("classes are counted, not estimated")
	case o.Method != Transfer && o.Method != Flips:
		return nil, fmt.Errorf("there is no method %d", o.Method)
	case !(o.StdErr > 0):
		return nil, errors.New("the standard error must be positive")
	case first.width < 1 || first.width > maxSize.width || first.draws < 1 || first.draws > maxSize.draws:
		return nil, fmt.Errorf("the width must be from 1 to %d, and the draws from 1 to %d", maxSize.width, maxSize.draws)
	}
	return &estimator{Options: o, size: first, runs: firstRuns}, nil
}

func (e *estimator) prepare(ctx context.Context, s *skeleton) error {
	shared, err := s.solvedSystem(ctx)
	if err != nil {
		return err
	}
	graphs, err := s.wholeGraphs(ctx, maxWholeChains)
	for range min(parallel.Workers(e.Workers), firstRuns) {
		e.runners = append(e.runners, &runner{drawer: s.newDrawer(), graphs: graphs, shared: shared})
	}
	return err
}

func (e *estimator) round(ctx context.Context) ([]run, error) {
	runs, meter := make([]run, e.runs), parallel.Meter{Report: e.Progress, Total: int64(e.runs)}
	err := parallel.For(ctx, len(e.runners), e.runs, func(worker, i int) (err error) {
		r := e.runners[worker]
		r.restart(e.Seed, e.tasks+i)
		if e.Method == Flips {
			runs[i], err = r.byFlips(ctx, e.size)
		} else {
			runs[i], err = r.byTransfer(ctx, e.size)
		}
		meter.Add(1)
		return err
	})
	e.tasks += e.runs
	return runs, err
}

func (e *estimator) decided() (n int64) {
	for _, r := range e.runners {
		n += r.decided
	}
	return n
}

// grow enlarges whichever part of a run is uneven, or else adds runs. It reports
// false if there is nothing left to try.
func (e *estimator) grow(runs []run, spread float64) bool {
	before := e.size
	if spread > wideSpread {
		var choices, shares []float64
		for _, r := range runs {
			if r != failedRun {
				choices = append(choices, r.choices)
			}
			shares = append(shares, r.share)
		}
		_, ofChoices := meanAndSpread(choices)
		_, ofShares := meanAndSpread(shares)
		if len(choices) > 1 && ofChoices > wideSpread/2 {
			e.size.width = min(growth*e.size.width, maxSize.width)
		}
		if ofShares > wideSpread/2 {
			e.size.draws = min(growth*e.size.draws, maxSize.draws)
		}
	}
	if e.size != before {
		return true
	}
	e.runs *= growth
	return e.runs <= maxRuns && (spread <= maxSpread || e.runs <= growth*growth*firstRuns)
}

// summarise returns the mean of the runs, and their spread relative to it.
func summarise(runs []run, size size) (triangulate.Estimate, float64) {
	n := float64(len(runs))
	values := make([]float64, len(runs))
	// Runs that happen to agree do not make the share certain. The variance is at
	// least that of independent draws, of which one more had failed.
	least := 1 / (n * float64(size.draws*size.draws))
	for i, r := range runs {
		values[i] = r.choices + r.share
		least += r.variance / n
	}
	ln, spread := meanAndSpread(values)
	relative := math.Sqrt(max(spread*spread, least) / n)
	return triangulate.Estimate{Log10: ln / math.Ln10, StdErr: relative / math.Ln10, Runs: len(runs), Skewed: true}, spread
}

// meanAndSpread takes the logarithms of some numbers. It returns that of their
// mean, and their standard deviation over their mean.
func meanAndSpread(logarithms []float64) (ln, spread float64) {
	top := slices.Max(append(slices.Clip(logarithms), math.Inf(-1)))
	if math.IsInf(top, -1) {
		return top, math.Inf(1)
	}
	scaled := make([]float64, len(logarithms))
	for i, x := range logarithms {
		scaled[i] = math.Exp(x - top)
	}
	mean, deviation := stat.MeanStdDev(scaled, nil)
	return top + math.Log(mean), deviation / mean
}
