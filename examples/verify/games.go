package main

import (
	"context"
	"fmt"
	"math"
	"math/big"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/hopper/measure"
	"github.com/facetwork/facetwork/hopper/pivot"
	"github.com/facetwork/facetwork/hopper/prismatoid"
	"github.com/facetwork/facetwork/hopper/rational"
)

type game struct {
	builtin string
	columns []cli.Column
	measure func(context.Context, *rational.Polytope, *cli.Row) (value int, err error)
}

var games = map[string]game{
	"hirsch": {"prismatoid-24.ext", []cli.Column{{Key: "bases", Width: 7}, {Key: "defect"}, {Key: "closest_pairs"},
		{Key: "nodes", Width: 7}, {Key: "arcs"}, {Key: "two_cycles"}, {Key: "log10_spread"}}, width},
	"monotone":    {"monotone-10-5.ext", nil, monotone},
	"neighbourly": {"neighbourly-13-8.ext", []cli.Column{{Key: "cyclic"}}, neighbourly},
	"diameter": {"diameter-12-5.ext", []cli.Column{{Key: "f_vector", Width: 20},
		{Key: "volume_rounded", Width: 17}}, diameter},
	"spindle": {columns: []cli.Column{{Key: "non_hirsch"}}},
}

func width(_ context.Context, p *rational.Polytope, row *cli.Row) (int, error) {
	q, err := prismatoid.New(p)
	if err != nil {
		return 0, err
	}
	sizes := func(sets [2][]int) []int64 { return []int64{int64(len(sets[0])), int64(len(sets[1]))} }
	digraph := q.Digraph()
	row.Ints("bases", sizes(q.Bases()))
	row.String("defect", q.Defect().String())
	row.Int("closest_pairs", q.ClosestPairs())
	row.Ints("nodes", sizes(digraph.Nodes))
	row.Int("arcs", len(digraph.Arcs))
	row.Int("two_cycles", len(digraph.TwoCycles()))
	if scales, err := q.Scales(); err == nil {
		row.Float("log10_spread", math.Log10(scales[0]/scales[len(scales)-1]), 2, math.Round)
	}
	return q.Width(), nil
}

func monotone(_ context.Context, p *rational.Polytope, row *cli.Row) (int, error) {
	var path []int64
	for _, v := range measure.MonotonePath(p) {
		path = append(path, int64(v))
	}
	row.Ints("path", path)
	return len(path), nil
}

func neighbourly(_ context.Context, p *rational.Polytope, row *cli.Row) (int, error) {
	if cyclic, err := measure.IsCyclic(p); err == nil {
		row.Bool("cyclic", cyclic)
	}
	return measure.Neighbourliness(p), nil
}

func diameter(ctx context.Context, p *rational.Polytope, row *cli.Row) (int, error) {
	faces, err := p.FVector(ctx)
	if err != nil {
		return 0, err
	}
	volume, err := p.Volume(ctx)
	if err != nil {
		return 0, err
	}
	counts := make([]int64, len(faces))
	for dim, count := range faces {
		counts[dim] = int64(count)
	}
	row.Ints("f_vector", counts)
	row.String("volume", volume.RatString())
	row.String("volume_rounded", new(big.Float).SetRat(volume).Text('g', 12))
	return p.Diameter(ctx)
}

func spindle(ctx context.Context, app *cli.App, file string, row *cli.Row) (int, error) {
	rows, err := input.Inequalities(file)
	if err != nil {
		return 0, err
	}
	graph, err := pivot.Across(ctx, rows, &pivot.Options{Workers: app.Workers, Progress: app.Progress("vertices")})
	if err != nil {
		return 0, fmt.Errorf("%s: %w", file, err)
	}
	row.Int("dim", graph.Dim)
	row.Int("vertices", graph.Vertices)
	row.Int("facets", graph.Facets)
	row.Int("value", graph.Distance)
	row.Bool("non_hirsch", graph.BreaksHirsch())
	return graph.Distance, nil
}
