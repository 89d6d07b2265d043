package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/facetwork/facetwork/examples/internal/cli"
)

// estimateRow is a line of the output of estimate -json.
type estimateRow struct {
	H11           int
	Method, Exact string
	Lower         float64 `json:"log10_lower"`
	Number        float64 `json:"log10_estimate"`
	StdErr        float64 `json:"log10_stderr"`
	Upper         float64 `json:"log10_upper"`
}

func estimateRows(text []byte) (rows []estimateRow, _ error) {
	for line := range bytes.Lines(text) {
		var row estimateRow
		if err := json.Unmarshal(line, &row); err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// mainJob runs estimate on the list beside another build of it, and compares their CPU
// times, their standard errors and their upper bounds.
func (b *bench) mainJob(ctx context.Context) error {
	if b.baseline == "" {
		return cli.UsageError("this part needs -baseline")
	}
	ours := b.ours("", "estimate", "-workers", "1", "-seed", fmt.Sprint(b.app.Seed), cmp.Or(b.list, b.v26()))
	theirs := command{args: slices.Concat([]string{b.baseline}, ours.args[1:])}
	var seconds [2]float64
	var rows [2][]estimateRow
	for i, c := range []command{ours, theirs} {
		t, output, err := b.run(ctx, c, "GOMAXPROCS=1")
		if err != nil {
			return err
		}
		if rows[i], err = estimateRows(output); err != nil {
			return err
		}
		seconds[i] = t.cpu
		methods := map[string]int{}
		for _, row := range rows[i] {
			methods[row.Method]++
		}
		b.printf("%s: %.2f ms of CPU a polytope; %d exact, %d sampled, %d with bounds only", [...]string{"ours", "baseline"}[i],
			1e3*t.cpu/float64(len(rows[i])), methods["exact"], methods["sampled"], methods["bounds"])
	}
	b.printf("%.2f times as fast", seconds[1]/seconds[0])
	return b.compareEstimates(rows[0], rows[1])
}

func (b *bench) compareEstimates(ours, theirs []estimateRow) error {
	if len(ours) != len(theirs) {
		return fmt.Errorf("%d rows against %d", len(ours), len(theirs))
	}
	var ourErrors, theirErrors []float64
	higher, lower := 0, 0
	for i, x := range ours {
		y := theirs[i]
		if x.Lower > y.Upper || y.Lower > x.Upper || x.Exact != "" && y.Exact != "" && x.Exact != y.Exact {
			return fmt.Errorf("polytope %d has %+v against %+v", i+1, x, y)
		}
		if x.Method == "sampled" && y.Method == "sampled" {
			ourErrors, theirErrors = append(ourErrors, x.StdErr), append(theirErrors, y.StdErr)
		}
		if x.Upper > y.Upper {
			higher++
		} else if x.Upper < y.Upper {
			lower++
		}
	}
	b.printf("proven upper bounds: %d higher than the baseline's, %d lower", higher, lower)
	if len(ourErrors) > 0 {
		b.printf("standard errors where both sample: mean %.4f against %.4f, median %.4f against %.4f",
			stat.Mean(ourErrors, nil), stat.Mean(theirErrors, nil), median(ourErrors), median(theirErrors))
	}
	return nil
}
