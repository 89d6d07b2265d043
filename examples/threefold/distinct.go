package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/triangulate/threefold"
)

// published has, by h11, the numbers of distinct simply connected threefolds of the
// whole Kreuzer-Skarke list (Gendler et al., arXiv:2310.06820).
var published = map[int]int{1: 4, 2: 27, 3: 183, 4: 1184, 5: 8036}

// printDistinct prints its bounds also after a stop, since they still hold.
func (p *program) printDistinct(ctx context.Context) error {
	var collection threefold.Collection
	compute := func(ctx context.Context, c choice) (*threefold.Threefold, error) {
		return p.newData(ctx, c).threefold()
	}
	stopped := each(ctx, p, compute, collection.Add)
	if stopped != nil && ctx.Err() == nil {
		return stopped
	}
	bounds, err := collection.Distinct(ctx, &threefold.Options{Workers: p.app.Workers, Progress: p.app.Progress("invariants")})
	err = cmp.Or(stopped, err)
	table := p.app.NewTable(cli.Column{Key: "h11"}, cli.Column{Key: "threefolds"}, cli.Column{Key: "distinct_lower"},
		cli.Column{Key: "favourable_lower"}, cli.Column{Key: "simply_connected_lower"}, cli.Column{Key: "published"})
	for _, b := range bounds {
		row := table.NewRow()
		row.Int("h11", b.H11)
		row.Int("threefolds", b.Threefolds)
		row.Int("distinct_lower", b.All)
		row.Int("favourable_lower", b.Favourable)
		row.Int("simply_connected_lower", b.SimplyConnected)
		if count, known := published[b.H11]; known {
			row.Int("published", count)
		}
		if failed := table.Print(row); failed != nil {
			return errors.Join(err, failed)
		}
	}
	return err
}
