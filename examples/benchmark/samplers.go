package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/triangulate"
)

// calibration compares estimates with exact counts.
type calibration struct {
	truths, errors, seconds []float64
	covered, refused        int
}

func (c *calibration) add(t, log10, low, high, seconds float64) {
	if low <= t && t <= high {
		c.covered++
	}
	c.truths, c.errors, c.seconds = append(c.truths, t), append(c.errors, math.Abs(log10/t-1)), append(c.seconds, seconds)
}

func (c *calibration) String() string {
	if len(c.truths) == 0 {
		return "no case"
	}
	return fmt.Sprintf("%d cases from 10^%.1f to 10^%.1f, %d more refused: "+
		"95%% interval covers %.1f%%, median error in ln N %.3f%%, median %.3f s",
		len(c.truths), slices.Min(c.truths), slices.Max(c.truths), c.refused,
		100*float64(c.covered)/float64(len(c.truths)), 100*median(c.errors), median(c.seconds))
}

// forced estimates for about the given time, at a width so narrow that fronts
// are surely dropped. It is told the truth only to score the result. A case too
// small to drop anything even at width 1 is passed over.
func (c *calibration) forced(
	ctx context.Context, config *triangulate.Configuration, o triangulate.Options, seconds float64, truth *big.Int,
) error {
	o.Workers, o.Runs = 1, 32
	for ; o.Width > 0; o.Width /= 4 {
		start := time.Now()
		pilot, err := triangulate.EstimateCount(ctx, config, &o)
		if err != nil && !errors.Is(err, triangulate.ErrUnreliable) {
			return err
		}
		if pilot.Population != nil {
			continue
		}
		o.Runs, o.Seed = max(16, int(float64(o.Runs)*seconds/time.Since(start).Seconds())), o.Seed+1
		start = time.Now()
		e, err := triangulate.EstimateCount(ctx, config, &o)
		if errors.Is(err, triangulate.ErrUnreliable) {
			c.refused++
			return nil
		} else if err == nil {
			low, high := e.Interval()
			c.add(log10(truth), e.Log10, low, high, time.Since(start).Seconds())
		}
		return err
	}
	return nil
}

// facetSampler takes facets of each size in turn, and fewer of the sizes that
// are slow to count exactly.
func (b *bench) facetSampler(ctx context.Context) error {
	bySize, err := b.facetsBySize(ctx)
	if err != nil {
		return err
	}
	var c calibration
	quota, cases := map[int]int{19: 8, 20: 4, 21: 2, 22: 1}, 0
	for i := 0; cases < 200; i++ {
		for size := 22; size >= 10 && cases < 200; size-- {
			if most, ok := quota[size]; ok && i >= most || i >= len(bySize[size]) {
				continue
			}
			o := triangulate.Options{Fine: true, Workers: b.app.Workers, Memory: 8 << 30, Seed: b.app.Seed + 2*uint64(cases)}
			truth, err := triangulate.Count(ctx, bySize[size][i], &o)
			if err != nil {
				return err
			}
			if truth.Cmp(big.NewInt(1000)) < 0 {
				continue
			}
			o.Width = 16 << (max(size-10, 0) / 3)
			if err := c.forced(ctx, bySize[size][i], o, 1, truth); err != nil {
				return err
			}
			cases = len(c.truths) + c.refused
		}
	}
	b.printf("facet sampler: %v", &c)
	return nil
}

// draw returns up to each polytopes of the list at every h11, at random.
func (b *bench) draw(ctx context.Context, path string, each int, random *rand.Rand) (map[int][]*lattice.Polytope, error) {
	chosen, seen := map[int][]*lattice.Polytope{}, map[int]int{}
	for p, err := range polyio.NPolytopes(path) {
		if err != nil {
			return nil, err
		}
		h, err := p.Hodge(ctx, lattice.N)
		if err != nil {
			return nil, err
		}
		seen[h.H11]++
		if len(chosen[h.H11]) < each {
			chosen[h.H11] = append(chosen[h.H11], p)
		} else if at := random.IntN(seen[h.H11]); at < each {
			chosen[h.H11][at] = p
		}
	}
	return chosen, nil
}

// referenceEffort is that of the runs which stand in for the truth.
const referenceEffort = 16

// frstDefault checks the main job's own intervals past the reach of exact counts,
// against far longer runs with other random numbers.
func (b *bench) frstDefault(ctx context.Context) error {
	var all calibration
	bands, cache := map[int]*calibration{}, new(estimate.Cache)
	for p, err := range polyio.NPolytopes(cmp.Or(b.list, b.v26())) {
		if err != nil {
			return err
		}
		start := cpuSeconds()
		r, err := estimate.FRST(ctx, p, &estimate.Options{Seed: b.app.Seed, Workers: 1, Cache: cache})
		if err != nil {
			return err
		}
		seconds := cpuSeconds() - start
		if r.Method != estimate.Sampled {
			b.printf("h11 = %d: %s", r.Hodge.H11, r.Method)
			continue
		}
		long := &estimate.Options{Effort: referenceEffort, Seed: b.app.Seed + 1, Workers: b.app.Workers, Cache: cache}
		reference, err := estimate.FRST(ctx, p, long)
		if err != nil {
			return err
		}
		b.printf("h11 = %d: %.3f (%.3f to %.3f) by %s, against %.3f ± %.3f",
			r.Hodge.H11, r.Log10, r.Low, r.High, r.Sampler, reference.Log10, reference.StdErr)
		band := r.Hodge.H11 / 6 * 6
		if bands[band] == nil {
			bands[band] = new(calibration)
		}
		bands[band].add(reference.Log10, r.Log10, r.Low, r.High, seconds)
		all.add(reference.Log10, r.Log10, r.Low, r.High, seconds)
	}
	for _, band := range slices.Sorted(maps.Keys(bands)) {
		b.printf("h11 = %d to %d: %v", band, band+5, bands[band])
	}
	b.printf("default against %d times the effort: %v", referenceEffort, &all)
	return nil
}

// frstSampler draws 60 polytopes at each h11 from 6 to 10 and samples with
// subsampling forced on; and as many at 11 and 12, where the main job samples of
// its own accord.
func (b *bench) frstSampler(ctx context.Context) error {
	random := rand.New(rand.NewPCG(b.app.Seed, 0))
	chosen, err := b.draw(ctx, cmp.Or(b.list, b.v26()), 60, random)
	if err != nil {
		return err
	}
	var forced, plain calibration
	for h11 := 6; h11 <= 12; h11++ {
		for _, p := range chosen[h11] {
			config, err := triangulate.ToricPoints(ctx, p)
			if err != nil {
				return err
			}
			o := triangulate.Options{Fine: true, Regular: true, Star: true, Workers: b.app.Workers, Seed: random.Uint64(), Width: 4}
			truth, err := triangulate.Count(ctx, config, &o)
			if err == nil && h11 <= 10 {
				err = forced.forced(ctx, config, o, 0.1, truth)
			}
			if err == nil {
				err = plain.byDefault(ctx, p, b.app.Seed, truth)
			}
			if err != nil {
				return err
			}
		}
	}
	b.printf("FRST sampler, forced, h11 = 6 to 10: %v", &forced)
	b.printf("FRST sampler, where estimate samples by default, h11 up to 12: %v", &plain)
	return nil
}

func (c *calibration) byDefault(ctx context.Context, p *lattice.Polytope, seed uint64, truth *big.Int) error {
	start := time.Now()
	r, err := estimate.FRST(ctx, p, &estimate.Options{Seed: seed, Workers: 1})
	switch {
	case err != nil:
		return err
	case r.Lower.Value.Cmp(truth) > 0 || r.Upper.Value.Cmp(truth) < 0:
		return fmt.Errorf("the count %v of %v is outside %v", truth, p.Vertices(), r)
	case r.Method == estimate.Sampled:
		c.add(log10(truth), r.Log10, r.Low, r.High, time.Since(start).Seconds())
	case r.Method == estimate.Bounds:
		c.refused++
	}
	return nil
}
