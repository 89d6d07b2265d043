package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/threefold"
	"github.com/facetwork/facetwork/triangulate/twoface"
)

// largestThreefold times each step at h11 = 491, for FRSTs of three kinds.
func (b *bench) largestThreefold(ctx context.Context) error {
	c, err := largestPoints(ctx)
	if err != nil {
		return err
	}
	t, _, err := triangulate.FineRegularStar(ctx, c, &triangulate.Options{Seed: b.app.Seed})
	if err != nil {
		return err
	}
	if err := b.timeThreefold(ctx, "near Delaunay", t); err != nil {
		return err
	}
	if t, _, err = triangulate.RandomFRST(ctx, c, rand.New(rand.NewPCG(b.app.Seed, 0))); err != nil {
		return err
	}
	if err := b.timeThreefold(ctx, "fast random", t); err != nil {
		return err
	}
	for faces, err := range twoface.Random(ctx, c, &twoface.Options{Seed: b.app.Seed}) {
		if err == nil {
			t, _, err = faces.FRST(ctx)
		}
		if err != nil {
			return err
		}
		break
	}
	return b.timeThreefold(ctx, "uniform 2-faces", t)
}

func (b *bench) timeThreefold(ctx context.Context, kind string, t *triangulate.Triangulation) error {
	var (
		family  *threefold.Family
		ambient *threefold.Ambient
		mori    *threefold.Cone
		tip     threefold.Tip
	)
	steps := []struct {
		name   string
		rounds int
		run    func() error
	}{
		{"divisors and basis", 20, func() (err error) { family, err = threefold.NewFamily(ctx, t.Configuration()); return err }},
		{"intersection numbers and c2", 20, func() (err error) { _, err = family.Threefold(t); return err }},
		{"regularity and heights", 1, func() (err error) { ambient, err = family.Ambient(ctx, t); return err }},
		{"extremal curves", 1, func() (err error) { mori, err = ambient.Mori(ctx); return err }},
		{"tip", 1, func() (err error) { tip, err = mori.Tip(ctx); return err }},
	}
	for _, step := range steps {
		start := cpuSeconds()
		for range step.rounds {
			if err := step.run(); err != nil {
				return err
			}
		}
		b.printf("h11 = 491, %s: %s in %.1f ms of CPU", kind, step.name, 1e3*(cpuSeconds()-start)/float64(step.rounds))
	}
	b.printf("h11 = 491, %s: %d extremal curves, gap %.1g", kind, len(mori.Curves()), tip.Gap)
	return nil
}

// threefoldRate times the whole program, from the list to its rows, on 500
// polytopes with h11 = 10.
func (b *bench) threefoldRate(ctx context.Context) error {
	list := filepath.Join(b.dir, "sample.txt")
	sample := exec.CommandContext(ctx, filepath.Join(b.dir, "generate"),
		"-sample", "500", "-min-h11", "10", "-max-h11", "10", "-out", list)
	if output, err := sample.CombinedOutput(); err != nil {
		return fmt.Errorf("generate: %w\n%s", err, output)
	}
	for _, flags := range [][]string{{"-all", "-only", "intersections,c2"}, {"-random", "10"}} {
		cmd := exec.CommandContext(ctx, filepath.Join(b.dir, "threefold"), append(flags, "-json", list)...)
		cmd.Env = append(os.Environ(), "GOMAXPROCS=1")
		output, err := cmd.Output()
		if err != nil {
			return fmt.Errorf("threefold: %w", err)
		}
		rows := bytes.Count(output, []byte("\n"))
		seconds := (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
		b.printf("h11 = 10, %v: %d rows in %.2f s of CPU, %.0f a second", flags, rows, seconds, float64(rows)/seconds)
	}
	return nil
}
