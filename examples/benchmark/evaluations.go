package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/facetwork/facetwork/hopper/finds"
)

// scipyHulls prints the median seconds that scipy takes for the hull of the points it reads.
const scipyHulls = `
import json, statistics, sys, timeit, numpy
from scipy.spatial import ConvexHull
points = numpy.array(json.load(sys.stdin))
print(statistics.median(timeit.repeat(lambda: ConvexHull(points), number=20, repeat=25)) / 20)
`

// evaluations divides a whole search's time by its evaluations, so it charges them
// with all else: start-up, removals, and candidates that were not admissible.
func (b *bench) evaluations(ctx context.Context) error {
	p, err := finds.Read(ctx, "prismatoid-24.ext")
	if err != nil {
		return err
	}
	var ext strings.Builder
	points, err := json.Marshal(p.Floats())
	start, list := filepath.Join(b.dir, "start.ext"), filepath.Join(b.dir, "start.json")
	if err := errors.Join(err, p.Write(&ext), os.WriteFile(start, []byte(ext.String()), 0o600),
		os.WriteFile(list, points, 0o600)); err != nil {
		return err
	}
	seconds, outputs, err := b.race(ctx, 5,
		b.ours("0", "hirsch", "-move", "anneal", "-fitness", "defect", "-rigid", "-goal", "7", "-turns", "3", start),
		command{cores: "0", stdin: list, args: []string{"/usr/bin/python3", "-c", scipyHulls}})
	if err != nil {
		return err
	}
	var ours struct{ Evaluations float64 }
	var theirs float64
	if err := errors.Join(json.Unmarshal(outputs[0], &ours), json.Unmarshal(outputs[1], &theirs)); err != nil {
		return err
	}
	each := seconds[0] / ours.Evaluations
	b.printf("hull and width of a changed prismatoid, %.0f times: ours %.1f µs, scipy's ConvexHull %.0f µs, ratio %.0f",
		ours.Evaluations, 1e6*each, 1e6*theirs, theirs/each)
	return nil
}
