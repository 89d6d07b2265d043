// Command retrain makes the models that package learned embeds, from the
// labelled facets of package dataset, and prints their errors.
//
//	go run ./estimate/learned/retrain [-dir DIR] [-select] [polygons] [facets]
//
// With -select it stops once the formula is chosen. Up to there it reads no
// facet whose first h11 is over 11, so that is the way to try other features.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"path/filepath"
	"slices"

	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/features/dataset"
	"github.com/facetwork/facetwork/internal/outfile"
)

// plan says how one model is made.
type plan struct {
	name string
	dim  int
	load func() ([]features.Sample, error)
	// Constants are fitted up to the first h11 fitTo. From there to lastSeen,
	// facets choose among the formulas.
	fitTo int
	// perBand is the fewest facets behind one width of interval, and support the
	// fewest held-out ones that reach the edge of the validated range.
	perBand, support int
}

const lastSeen = 11

var plans = []plan{
	// The polygons are all that there are, so one of a size is support enough.
	{name: "polygons", dim: 2, load: dataset.Polygons, fitTo: 8, perBand: 40, support: 1},
	{name: "facets", dim: 3, load: dataset.Facets, fitTo: 9, perBand: 200, support: 50},
}

func main() {
	log.SetFlags(0)
	dir := flag.String("dir", filepath.Join("estimate", "learned", "models"), "directory to write the models to")
	selectOnly := flag.Bool("select", false, "only choose the formula: test nothing and write nothing")
	flag.Parse()
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(plans, func(p plan) bool { return p.name == name }) {
			log.Fatalf("%q is neither polygons nor facets", name)
		}
	}
	for _, p := range plans {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), p.name) {
			fmt.Printf("== %s\n", p.name)
			if err := p.run(context.Background(), *dir, *selectOnly); err != nil {
				log.Fatal(err)
			}
		}
	}
}

func (p plan) run(ctx context.Context, dir string, selectOnly bool) error {
	samples, err := p.load()
	if err != nil {
		return err
	}
	parts := p.split(samples)
	model, err := p.choose(ctx, parts)
	if err != nil || selectOnly {
		return err
	}
	table, err := p.test(ctx, model, parts)
	if err != nil {
		return err
	}
	var formula bytes.Buffer
	intervals, err := json.MarshalIndent(table, "", " ")
	if err := errors.Join(err, model.Save(&formula)); err != nil {
		return err
	}
	path := filepath.Join(dir, p.name)
	return errors.Join(outfile.WriteBytes(path+".json", formula.Bytes()),
		outfile.WriteBytes(path+"-intervals.json", append(intervals, '\n')))
}
