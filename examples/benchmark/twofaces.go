package main

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/twoface"
)

// eachPolytope calls do with the Hodge numbers and the points to triangulate of each
// polytope of the list.
func (b *bench) eachPolytope(ctx context.Context, do func(lattice.Hodge, *triangulate.Configuration) error) error {
	for p, err := range polyio.NPolytopes(cmp.Or(b.list, b.v26())) {
		if err != nil {
			return err
		}
		hodge, err := p.Hodge(ctx, lattice.N)
		if err != nil {
			return err
		}
		c, err := triangulate.ToricPoints(ctx, p)
		if err != nil {
			return err
		}
		if err := do(hodge, c); err != nil {
			return err
		}
	}
	return nil
}

// largestPoints returns the points to triangulate of the polytope with h11 = 491.
func largestPoints(ctx context.Context) (*triangulate.Configuration, error) {
	p, err := lattice.NewPolytope([]lattice.Point{
		{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {21, 28, 36, 42}, {-63, -56, -48, -42},
	})
	if err != nil {
		return nil, err
	}
	return triangulate.ToricPoints(ctx, p)
}

// twoFaceList times the first 10^5 with their heights, for three polytopes that have
// so many at every fifth h11 up to 40.
func (b *bench) twoFaceList(ctx context.Context) error {
	const wanted, each = 100_000, 3
	times := map[int][]float64{}
	err := b.eachPolytope(ctx, func(hodge lattice.Hodge, c *triangulate.Configuration) error {
		if hodge.H11%5 != 0 || hodge.H11 < 15 || hodge.H11 > 40 || len(times[hodge.H11]) == each {
			return nil
		}
		listed, start := 0, cpuSeconds()
		for t, err := range twoface.All(ctx, c, nil) {
			if err != nil {
				return err
			}
			t.Heights()
			listed++
			if listed == wanted {
				times[hodge.H11] = append(times[hodge.H11], 1e6*(cpuSeconds()-start)/wanted)
				break
			}
		}
		return nil
	})
	for _, h11 := range slices.Sorted(maps.Keys(times)) {
		b.printf("listing with heights, h11 = %d: %.1f µs of CPU each", h11, times[h11])
	}
	return err
}

// twoFaceReach estimates with the defaults for every polytope of the list, and sums
// up by tens of h11.
func (b *bench) twoFaceReach(ctx context.Context) error {
	type band struct {
		refused                int
		logs, stdErrs, seconds []float64
	}
	bands, random := map[int]band{}, rand.New(rand.NewPCG(b.app.Seed, 0))
	err := b.eachPolytope(ctx, func(hodge lattice.Hodge, c *triangulate.Configuration) error {
		start := cpuSeconds()
		e, err := twoface.EstimateCount(ctx, c, &twoface.Options{Seed: random.Uint64(), Workers: 1})
		key := (hodge.H11 - 1) / 10
		s := bands[key]
		if triangulate.OutOfReach(err) {
			s.refused++
		} else if err != nil {
			return err
		} else {
			s.logs, s.stdErrs = append(s.logs, e.Log10), append(s.stdErrs, e.StdErr)
		}
		s.seconds = append(s.seconds, cpuSeconds()-start)
		bands[key] = s
		return nil
	})
	for _, key := range slices.Sorted(maps.Keys(bands)) {
		s := bands[key]
		b.printf("h11 = %d to %d: %d polytopes, %d refused; seconds of CPU: median %.3f, most %.3f",
			10*key+1, 10*key+10, len(s.seconds), s.refused, median(s.seconds), slices.Max(s.seconds))
		if len(s.logs) > 0 {
			b.printf("    median log10 %.1f; standard error: median %.3f, most %.3f",
				median(s.logs), median(s.stdErrs), slices.Max(s.stdErrs))
		}
	}
	return err
}

// twoFaceCoverage holds both methods against exact counts of 10^3 to 10^5, on the
// first 400 polytopes of the list that have one. Counting decides which those are.
func (b *bench) twoFaceCoverage(ctx context.Context) error {
	const cases, fewest, budget = 400, 1000, 200_000
	var results [2]calibration
	random, done := rand.New(rand.NewPCG(b.app.Seed, 0)), 0
	err := b.eachPolytope(ctx, func(_ lattice.Hodge, c *triangulate.Configuration) error {
		if done == cases {
			return nil
		}
		tally, err := twoface.Count(ctx, c, &twoface.Options{Budget: budget})
		if triangulate.OutOfReach(err) || err == nil && tally.Triangulations < fewest {
			return nil
		} else if err != nil {
			return err
		}
		done++
		for _, method := range []twoface.Method{twoface.Transfer, twoface.Flips} {
			start := cpuSeconds()
			e, err := twoface.EstimateCount(ctx, c, &twoface.Options{Method: method, Seed: random.Uint64(), Workers: 1})
			if err != nil {
				return err
			}
			low, high := e.Interval()
			results[method].add(math.Log10(float64(tally.Triangulations)), e.Log10, low, high, cpuSeconds()-start)
		}
		return nil
	})
	b.printf("2-faces by transfer matrices: %v", &results[twoface.Transfer])
	b.printf("2-faces by flips: %v", &results[twoface.Flips])
	return err
}

// twoFaceLargest estimates at h11 = 491, with the given seed and the next by transfer
// matrices, and then by flips.
func (b *bench) twoFaceLargest(ctx context.Context) error {
	c, err := largestPoints(ctx)
	if err != nil {
		return err
	}
	for _, o := range []twoface.Options{
		{Seed: b.app.Seed},
		{Seed: b.app.Seed + 1},
		{Seed: b.app.Seed, Method: twoface.Flips, Width: 16384, Draws: 1024, StdErr: 0.2},
	} {
		o.Workers = b.app.Workers
		start := cpuSeconds()
		e, err := twoface.EstimateCount(ctx, c, &o)
		if err != nil {
			return err
		}
		low, high := e.Interval()
		b.printf("h11 = 491, %v, seed %d: log10 = %.3f ± %.3f, 95%% interval %.2f to %.2f, %.0f s of CPU",
			o.Method, o.Seed, e.Log10, e.StdErr, low, high, cpuSeconds()-start)
	}
	return nil
}
