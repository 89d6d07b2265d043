package main

import (
	"context"
	"math/big"
	"path/filepath"
	"time"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform/census"
	"github.com/facetwork/facetwork/triangulate"
)

func (b *bench) polygons(ctx context.Context) error {
	start, n, largest := time.Now(), 0, new(big.Int)
	for facet, err := range census.DistinctFacets(ctx, filepath.Join(b.data, "reflexive-3d.txt")) {
		if err != nil {
			return err
		}
		c, err := triangulate.LatticePoints(ctx, facet)
		if err != nil {
			return err
		}
		count, err := triangulate.Count(ctx, c, &triangulate.Options{Fine: true, Workers: 1})
		if err != nil {
			return err
		}
		n++
		if count.Cmp(largest) > 0 {
			largest = count
		}
	}
	b.printf("fine counts of all %d facets of the 3d polytopes: %.2f s, the largest %v",
		n, time.Since(start).Seconds(), largest)
	return nil
}

// box counts on the lattice points of a cube.
func (b *bench) box(ctx context.Context, label string, dim int, side int64, options triangulate.Options) error {
	points := []lattice.Point{{}}
	for range dim {
		var next []lattice.Point
		for _, p := range points {
			for x := range side + 1 {
				next = append(next, append(lattice.Point{x}, p...))
			}
		}
		points = next
	}
	c, err := triangulate.NewConfiguration(points)
	if err != nil {
		return err
	}
	start := time.Now()
	options.Workers, options.Progress = b.app.Workers, b.app.Progress(label)
	count, err := triangulate.Count(ctx, c, &options)
	if err == nil {
		b.printf("%s: %v in %.1f s on %d workers", label, count, time.Since(start).Seconds(), b.app.Workers)
	}
	return err
}

func (b *bench) cube(ctx context.Context) error {
	if err := b.box(ctx, "4-cube, all", 4, 1, triangulate.Options{}); err != nil {
		return err
	}
	return b.box(ctx, "4-cube, orbits", 4, 1, triangulate.Options{Orbits: true})
}

func (b *bench) grid(ctx context.Context) error {
	return b.box(ctx, "4 x 4 grid, fine regular", 2, 4, triangulate.Options{Fine: true, Regular: true})
}
