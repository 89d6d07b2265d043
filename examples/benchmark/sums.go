package main

import (
	"context"
	"maps"
	"slices"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/twoface"
)

// sums adds up exact numbers with the given names over the list, by h11.
func (b *bench) sums(ctx context.Context, count func(*triangulate.Configuration) ([]int64, error), names ...string) error {
	type sum struct{ favourable, other int64 }
	names = append(names, "polytopes")
	byH11, start := map[int][]sum{}, cpuSeconds()
	err := b.eachPolytope(ctx, func(hodge lattice.Hodge, c *triangulate.Configuration) error {
		numbers, err := count(c)
		if err != nil {
			return err
		}
		if byH11[hodge.H11] == nil {
			byH11[hodge.H11] = make([]sum, len(names))
		}
		for i, n := range append(numbers, 1) {
			if hodge.Favourable {
				byH11[hodge.H11][i].favourable += n
			} else {
				byH11[hodge.H11][i].other += n
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, h11 := range slices.Sorted(maps.Keys(byH11)) {
		for i, s := range byH11[h11] {
			b.printf("h11 = %d: %d %s (%d favourable + %d not)", h11, s.favourable+s.other, names[i], s.favourable, s.other)
		}
	}
	b.printf("%.1f s of CPU", cpuSeconds()-start)
	return nil
}

// frstSums counts the FRSTs one by one, so no sum can pass 2^63.
func (b *bench) frstSums(ctx context.Context) error {
	return b.sums(ctx, func(c *triangulate.Configuration) ([]int64, error) {
		n, err := triangulate.Count(ctx, c, &triangulate.Options{Fine: true, Regular: true, Star: true, Workers: 1})
		if err != nil {
			return nil, err
		}
		return []int64{n.Int64()}, nil
	}, "FRSTs")
}

func (b *bench) twoFaceSums(ctx context.Context) error {
	return b.sums(ctx, func(c *triangulate.Configuration) ([]int64, error) {
		tally, err := twoface.Count(ctx, c, &twoface.Options{Classes: true})
		return []int64{tally.Triangulations, tally.Classes}, err
	}, "2-face triangulations", "classes")
}
