package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"slices"

	"github.com/facetwork/facetwork/estimate"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/triangulate"
)

// frstAnnealing compares annealing, at the main job's tolerance, with exact counts
// up to h11 = 10 and with long runs of the front sampler beyond.
func (b *bench) frstAnnealing(ctx context.Context) error {
	var counted, sampled calibration
	seed, broken := b.app.Seed, 0
	err := b.eachPolytope(ctx, func(hodge lattice.Hodge, c *triangulate.Configuration) error {
		seed++
		o := triangulate.Options{Fine: true, Regular: true, Star: true, Workers: b.app.Workers, Seed: seed}
		against, truth := &counted, 0.0
		if hodge.H11 <= 10 {
			n, err := triangulate.Count(ctx, c, &o)
			if err != nil {
				return err
			}
			truth = log10(n)
		} else {
			o.Width, o.Runs, o.Budget = 8*hodge.H11, 12, 20_000_000
			e, err := triangulate.EstimateCount(ctx, c, &o)
			if err != nil {
				return err
			}
			against, truth = &sampled, e.Log10
		}
		o.Runs, o.Budget, o.Tolerance = 0, 0, 0.2
		start := cpuSeconds()
		a, err := triangulate.AnnealCount(ctx, c, &o)
		if errors.Is(err, triangulate.ErrUnreliable) {
			against.refused++
			return nil
		}
		if a.AtLeast > truth {
			broken++
		}
		low, high := a.Interval()
		against.add(truth, a.Log10, low, high, cpuSeconds()-start)
		b.printf("h11 = %d: %.3f ± %.3f against %.3f", hodge.H11, a.Log10, a.StdErr, truth)
		return err
	})
	b.printf("annealing against exact counts: %v", &counted)
	b.printf("annealing against the front sampler: %v", &sampled)
	b.printf("the confident lower bound was too high %d times", broken)
	return err
}

// frstReach runs the main job on each polytope of the list, and times it.
func (b *bench) frstReach(ctx context.Context) error {
	var seconds, errs []float64
	for p, err := range polyio.NPolytopes(cmp.Or(b.list, b.v26())) {
		if err != nil {
			return err
		}
		start := cpuSeconds()
		r, err := estimate.FRST(ctx, p, &estimate.Options{Seed: b.app.Seed, Workers: 1})
		if err != nil {
			return err
		}
		spent := cpuSeconds() - start
		seconds = append(seconds, spent)
		b.printf("h11 = %d, %.1f s, %s, error %.2f: %v", r.Hodge.H11, spent, r.Sampler, r.StdErr, r)
		if r.Method != estimate.Bounds {
			errs = append(errs, r.StdErr)
		}
	}
	if len(errs) == 0 {
		return errors.New("no polytope got a number")
	}
	b.printf("%d of %d got a number; standard error: median %.2f, most %.2f; CPU: median %.1f s, most %.1f s",
		len(errs), len(seconds), median(errs), slices.Max(errs), median(seconds), slices.Max(seconds))
	return nil
}

// highs reads secondary cones, and prints for each whether it has an interior and
// the CPU seconds of the solver alone.
const highs = `
import json, sys, time
import numpy as np
from scipy.optimize import linprog
from scipy.sparse import csr_matrix
for line in sys.stdin:
    cone = json.loads(line)
    ends = np.cumsum([0] + [len(r["Points"]) for r in cone])
    A = csr_matrix(([-float(c) for r in cone for c in r["Coefficients"]], [v for r in cone for v in r["Points"]], ends))
    start = time.process_time()
    result = linprog(np.zeros(A.shape[1]), A_ub=A, b_ub=-np.ones(A.shape[0]), method="highs")
    print(result.status == 0, time.process_time() - start)
`

// regularity decides random fine triangulations of the largest 2-face, beside scipy's HiGHS.
func (b *bench) regularity(ctx context.Context) error {
	const draws = 31
	triangle, err := lattice.NewPolytope([]lattice.Point{{0, 0}, {7, 0}, {0, 84}})
	if err != nil {
		return err
	}
	c, err := triangulate.LatticePoints(ctx, triangle)
	if err != nil {
		return err
	}
	sampler, err := triangulate.NewFairSampler(ctx, c, &triangulate.Options{Fine: true, Seed: b.app.Seed})
	if err != nil {
		return err
	}
	var cones bytes.Buffer
	var ours, theirs []float64
	var verdicts []bool
	for range draws {
		t, err := sampler.Draw(ctx)
		if err != nil {
			return err
		}
		start := cpuSeconds()
		proof, err := t.Regularity(ctx)
		ours, verdicts = append(ours, cpuSeconds()-start), append(verdicts, proof.Regular())
		if err = errors.Join(err, json.NewEncoder(&cones).Encode(t.SecondaryCone())); err != nil {
			return err
		}
	}
	peer := exec.CommandContext(ctx, "/usr/bin/python3", "-c", highs)
	peer.Stdin = &cones
	output, err := peer.Output()
	if err != nil {
		return fmt.Errorf("scipy: %w", err)
	}
	answers, regular := bytes.NewReader(output), 0
	for _, verdict := range verdicts {
		feasible, seconds := false, math.NaN()
		if _, err := fmt.Fscanln(answers, &feasible, &seconds); err != nil {
			return err
		}
		if feasible != verdict {
			return errors.New("HiGHS disagrees on a triangulation")
		}
		if verdict {
			regular++
		}
		theirs = append(theirs, seconds)
	}
	b.printf("regularity of %d random triangulations of 344 points, %d regular: median %.1f ms, HiGHS %.1f ms, ratio %.1f",
		draws, regular, 1e3*median(ours), 1e3*median(theirs), median(theirs)/median(ours))
	return nil
}
