package main

import (
	"context"
	"maps"
	"os"
	"slices"

	"github.com/facetwork/facetwork/examples/internal/chart"
	"github.com/facetwork/facetwork/lattice/polyio/files"
)

// reach sums up a run of estimate by h11, and draws the README's picture as frsts.png.
func (b *bench) reach(context.Context) error {
	text, err := os.ReadFile(b.list)
	if err != nil {
		return err
	}
	rows, err := estimateRows(text)
	if err != nil {
		return err
	}
	type level struct {
		methods              map[string]int
		lower, number, upper []float64
	}
	levels := map[int]*level{}
	for _, row := range rows {
		if levels[row.H11] == nil {
			levels[row.H11] = &level{methods: map[string]int{}}
		}
		l := levels[row.H11]
		l.methods[row.Method]++
		l.lower, l.upper = append(l.lower, row.Lower), append(l.upper, row.Upper)
		if row.Method != "bounds" {
			l.number = append(l.number, row.Number)
		}
	}
	delete(levels, 0) // the total
	upper, lower := chart.Series{Name: "proven upper bound"}, chart.Series{Name: "proven lower bound"}
	number := chart.Series{Name: "exact or sampled"}
	for _, h11 := range slices.Sorted(maps.Keys(levels)) {
		l := levels[h11]
		b.printf("h11 = %d: %d exact, %d sampled, %d with bounds only",
			h11, l.methods["exact"], l.methods["sampled"], l.methods["bounds"])
		upper.Add(h11, median(l.upper))
		lower.Add(h11, median(l.lower))
		// Where many are out of reach, the rest lean to small numbers.
		if 10*len(l.number) >= 9*len(l.lower) {
			number.Add(h11, median(l.number))
		}
	}
	lines := chart.Lines("Triangulations of sampled reflexive 4-polytopes", "median log10 FRSTs", upper, number, lower)
	png, err := chart.PNG(9, lines)
	if err != nil {
		return err
	}
	return files.Write("frsts.png", files.Bytes(png))
}
