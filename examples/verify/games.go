package main

import (
	"context"
	"fmt"
	"math"
	"math/big"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/hopper/measure"
	"github.com/facetwork/facetwork/hopper/pivot"
	"github.com/facetwork/facetwork/hopper/prismatoid"
	"github.com/facetwork/facetwork/hopper/rational"
)

type game struct {
	builtin string
	columns []string
	measure func(context.Context, *rational.Polytope, *cli.Row) (value int, err error)
}

var games = map[string]game{
	"hirsch": {"prismatoid-24.ext",
		[]string{"bases:7", "defect", "closest_pairs", "nodes:7", "arcs", "two_cycles", "log10_spread"}, width},
	"monotone":    {"monotone-10-5.ext", nil, monotone},
	"neighbourly": {"neighbourly-13-8.ext", []string{"cyclic"}, neighbourly},
	"diameter":    {"diameter-12-5.ext", []string{"f_vector:20", "volume_rounded:17"}, diameter},
	"spindle":     {columns: []string{"non_hirsch"}},
}

func width(_ context.Context, p *rational.Polytope, row *cli.Row) (int, error) {
	q, err := prismatoid.New(p)
	if err != nil {
		return 0, err
	}
	sizes := func(sets [2][]int) []int { return []int{len(sets[0]), len(sets[1])} }
	digraph := q.Digraph()
	cli.SetJSON(row, "bases", sizes(q.Bases()))
	row.String("defect", q.Defect().String())
	row.Int("closest_pairs", q.ClosestPairs())
	cli.SetJSON(row, "nodes", sizes(digraph.Nodes))
	row.Int("arcs", len(digraph.Arcs))
	row.Int("two_cycles", len(digraph.TwoCycles()))
	if scales, err := q.Scales(); err == nil {
		row.Float("log10_spread", math.Log10(scales[0]/scales[len(scales)-1]), 2, math.Round)
	}
	return q.Width(), nil
}

func monotone(_ context.Context, p *rational.Polytope, row *cli.Row) (int, error) {
	path := measure.MonotonePath(p)
	cli.SetJSON(row, "path", path)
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
	cli.SetJSON(row, "f_vector", faces)
	row.String("volume", volume.RatString())
	row.String("volume_rounded", new(big.Float).SetRat(volume).Text('g', 12))
	return p.Diameter(ctx)
}

func spindle(ctx context.Context, app *cli.App, file string, row *cli.Row) (int, error) {
	rows, err := cli.Read(file, rational.ReadInequalities)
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
