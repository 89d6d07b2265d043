package twoface

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/internal/front"
)

const (
	defaultStdErr = 0.1
	// A transfer matrix with more chains than this is thinned.
	maxWholeChains = 1 << 17
	// The runs start at firstRuns, and double.
	firstRuns, maxUnevenRuns, maxRuns = 16, 256, 1 << 20
	// growth is the factor between one size of the runs and the next.
	growth = 4
	// A part of uneven runs with a spread over partSpread shares the blame.
	partSpread = 0.5
)

// maxSize keeps a run at h11 = 491 to some hundreds of megabytes.
var maxSize = size{width: 1 << 14, draws: 1 << 11}

// EstimateCount estimates the number of 2-face triangulations, as the product of
// the faces' numbers of fine triangulations times the share of those choices that
// extend to an FRST.
//
// It makes independent runs, each unbiased, and takes the standard error from their
// spread. While they are too uneven to judge it, it starts again with runs four times
// as large. Then it adds runs until the error is opts.StdErr. If the budget ends
// first it returns what it has, or if that is uneven, a [triangulate.ErrUnreliable].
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
	return e.estimate(ctx)
}

type estimator struct {
	Options
	size    size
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
	return &estimator{Options: o, size: first}, nil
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

func (e *estimator) estimate(ctx context.Context) (triangulate.Estimate, error) {
	var runs []run
	for next := firstRuns; ; {
		before := e.decided()
		more, err := e.round(ctx, next)
		if err != nil {
			return triangulate.Estimate{}, err
		}
		runs = append(runs, more...)
		costOfRun := (e.decided() - before) / int64(next)
		affords := func(n int) bool { return e.Budget == 0 || e.decided()+int64(n)*costOfRun <= e.Budget }
		estimate, spread := summarise(runs, e.size)
		even := spread <= front.MaxSpread || e.Method == Flips && enoughHits(runs, e.size)
		if even && (estimate.StdErr <= e.StdErr || len(runs) >= maxRuns || !affords(len(runs))) {
			return estimate, nil
		}
		switch {
		case !even && affords(growth*firstRuns) && e.grow(runs):
			runs, next = nil, firstRuns
		case even || affords(len(runs)) && len(runs) < maxUnevenRuns:
			next = len(runs)
		default:
			err := fmt.Errorf("%w: a few of %d runs carry all the weight", triangulate.ErrUnreliable, len(runs))
			return triangulate.Estimate{}, err
		}
	}
}

// round makes n more runs.
func (e *estimator) round(ctx context.Context, n int) ([]run, error) {
	runs, meter := make([]run, n), parallel.Meter{Report: e.Progress, Total: int64(n)}
	err := parallel.For(ctx, len(e.runners), n, func(worker, i int) (err error) {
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
	e.tasks += n
	return runs, err
}

func (e *estimator) decided() (n int64) {
	for _, r := range e.runners {
		n += r.decided
	}
	return n
}

// enoughHits judges runs of plain rejection. The skew of a number of hits is known,
// so a few in all are enough, and only the weights of the annealings must be even.
func enoughHits(runs []run, size size) bool {
	const leastHits = 10
	hits, choices := 0.0, make([]float64, len(runs))
	for i, r := range runs {
		hits += math.Round(math.Exp(r.share) * float64(size.draws))
		choices[i] = r.choices
	}
	_, spread := front.MeanAndSpread(choices)
	return hits >= leastHits && spread <= front.MaxSpread
}

// grow enlarges whichever parts of the runs are uneven, and reports whether it could.
func (e *estimator) grow(runs []run) bool {
	var choices, shares []float64
	for _, r := range runs {
		if r != failedRun {
			choices = append(choices, r.choices)
		}
		shares = append(shares, r.share)
	}
	before := e.size
	if _, spread := front.MeanAndSpread(choices); len(choices) > 1 && spread > partSpread {
		e.size.width = min(growth*e.size.width, maxSize.width)
	}
	if _, spread := front.MeanAndSpread(shares); spread > partSpread {
		e.size.draws = min(growth*e.size.draws, maxSize.draws)
	}
	return e.size != before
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
	ln, spread := front.MeanAndSpread(values)
	relative := math.Sqrt(max(spread*spread, least) / n)
	return triangulate.Estimate{Log10: ln / math.Ln10, StdErr: relative / math.Ln10, Runs: len(runs), Skewed: true}, spread
}
