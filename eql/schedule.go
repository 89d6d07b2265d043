package eql

import (
	"cmp"
	"context"
	"slices"

	"github.com/facetwork/facetwork/internal/parallel"
)

// jobWork is the most that one job may spend on fits, and restartWork the most
// that a search may on average for each restart. See tape.work.
const jobWork, restartWork = 400e6, 250e6

// job is a piece of a search that can run beside others.
type job func(*refiner)

// do runs the jobs, adds what they find to the pool, and judges its leader.
func (s *search) do(ctx context.Context, jobs ...job) {
	found, work := make([][]entry, len(jobs)), make([]int64, len(jobs))
	inParallel(ctx, s.Workers, len(jobs), func(i int) {
		r := s.refiner(ctx, s.jobs+uint64(i))
		defer s.release(r)
		r.allowance = jobWork
		jobs[i](r)
		found[i], work[i] = r.judgeFound(), r.tape.work
	})
	for _, w := range work {
		s.work += w
	}
	s.jobs += uint64(len(jobs))
	s.pool.add(slices.Concat(found...))
	s.review(ctx)
}

// done reports whether more work is unlikely to pay. A formula that leaves only
// noise may still have a shorter rival, the more likely the longer it is.
func (s *search) done() bool {
	patience := s.Restarts / 3
	if s.status == WithinNoise && s.leader.mse < s.variance/2 {
		share := (s.leader.length - 0.7*s.leader.idealLength) / 60
		if len(s.leader.e) > 1 || s.leader.e.functions() != nil {
			share += 0.04
		} else if s.leader.e.reals() == 0 {
			share = 0
		}
		patience = min(patience, int(share*float64(s.Restarts)))
	}
	return s.status == Exact || s.status != Approximate && s.idle > max(patience, 1)
}

// growth returns the job that grows the next formula of the pool.
func (s *search) growth(idealLength float64) job {
	parent, explore := s.pool.visit(idealLength, s.floor, s.MaxSize)
	s.idle++
	return func(r *refiner) { r.grow(parent.e, explore) }
}

// open takes the steps that find most laws.
func (s *search) open(ctx context.Context) {
	steps := []func() []job{
		func() []job {
			return []job{s.growth(30), func(r *refiner) { r.grow(expr{r.rounded(r.fittedPowerLaw())}, false) }, regression(0)}
		},
		func() []job { return []job{s.growth(22), s.growth(35)} },
		func() []job {
			return []job{regression(1), regression(2), regression(3), regression(6), regression(7)}
		},
		func() []job { return []job{s.growth(28), s.growth(45)} },
	}
	for _, jobs := range steps {
		if !s.done() && ctx.Err() == nil {
			s.do(ctx, jobs()...)
		}
	}
}

// run goes on in rounds, in which networks are trained and formulas grown side by side.
func (s *search) run(ctx context.Context) {
	// Long sums approximate a smooth law ever better without coming nearer to it, so
	// most steps start from a formula of limited ideal length.
	idealLengths := [][]float64{{17, 27, 37, 52}, {22, 32, 44, 1000}}
	meter, opening := &parallel.Meter{Report: s.Progress, Total: int64(s.Restarts)}, s.work
	for round, begun := 0, 0; begun < s.Restarts && !s.done() && ctx.Err() == nil; round++ {
		if (s.work-opening)/restartWork >= int64(s.Restarts) {
			return
		}
		jobs := s.reduction(ctx)
		if round < 2*len(transforms) {
			jobs = append(jobs, regression(round+4))
		}
		for _, idealLength := range idealLengths[round%2][:min(len(idealLengths[0]), s.Restarts-begun)] {
			leader, onResidual := s.leader, begun%3 == 2
			jobs = append(jobs, s.growth(idealLength), func(r *refiner) {
				r.learn(s.Units, leader, onResidual)
				meter.Add(1)
			})
			begun++
		}
		s.do(ctx, jobs...)
	}
}

// reduction returns a search in fewer variables, if the most accurate formula so far
// suggests one that is new.
func (s *search) reduction(ctx context.Context) []job {
	const most = 5
	r := s.refiner(ctx, 0)
	defer s.release(r)
	c, ok := r.symmetries(slices.MinFunc(s.pool.entries, func(a, b entry) int { return cmp.Compare(a.mse, b.mse) }).e)
	key := append(slices.Concat(c.inputs...), c.scale).hash()
	if !ok || slices.Contains(s.changes, key) || len(s.changes) >= most {
		return nil
	}
	s.changes = append(s.changes, key)
	return []job{func(r *refiner) { r.searchIn(c, s.Units) }}
}

// regression returns stepwise regression number i. They run through the transforms
// of the target, as it is and then divided by more and more of its power law.
func regression(i int) job {
	return func(r *refiner) {
		slack := []float64{0, 0.04, 0.2}[i/len(transforms)%3]
		outer := r.separable(r.fittedPowerLaw(), slack)
		if slack == 0 || outer.factors != nil {
			r.transformed(transforms[i%len(transforms)], outer)
		}
	}
}

// conclude rewrites the leader and takes it apart, to fill the table. A formula
// that only approximates is measured, as its users will, by the plain squared error.
func (s *search) conclude(ctx context.Context) {
	s.settled = true
	if s.status == Approximate && finite(s.noise.floor) {
		s.reweigh(s.refiner(ctx, s.jobs), evenNoise)
	}
	s.do(ctx, func(r *refiner) {
		if d := r.fit(s.leader.e, unnamed); finite(d.mse) {
			r.shorten(d)
		}
	})
	s.do(ctx, func(r *refiner) { r.dropTerms(s.leader.draft) })
}
