package main

import (
	"cmp"
	"context"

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
	options := &threefold.Options{Workers: p.app.Workers, Progress: p.app.Progress("invariants")}
	bounds, err := collection.Distinct(ctx, options)
	table := p.app.NewTable("h11", "threefolds", "distinct_lower", "favourable_lower", "simply_connected_lower", "published")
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
		_ = table.Print(row) // the error is kept, and seen at exit
	}
	return cmp.Or(stopped, err)
}
