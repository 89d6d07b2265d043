package main

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/estimate/learned"
	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/internal/parallel"
)

// parts are disjoint sets of facets.
type parts struct {
	// fit and validate make the formula.
	fit, validate []features.Sample
	// calibrate sets the intervals, and check measures how often they hold.
	calibrate, check []features.Sample
	// all is the data set that they come from.
	all []features.Sample
}

// At each first h11 up to lastSeen, at most perH11 facets make the formula, and
// at most as many others are held out.
const perH11 = 3000

func (p plan) split(samples []features.Sample) (s parts) {
	s.all = samples
	byH11 := map[int][]features.Sample{}
	for _, sample := range samples {
		byH11[sample.FirstH11] = append(byH11[sample.FirstH11], sample)
	}
	for _, h11 := range slices.Sorted(maps.Keys(byH11)) {
		held := byH11[h11]
		rand.New(rand.NewPCG(1, uint64(h11))).Shuffle(len(held), func(i, j int) { held[i], held[j] = held[j], held[i] })
		if h11 <= lastSeen {
			n := min(len(held), perH11)
			if h11 <= p.fitTo {
				s.fit = append(s.fit, held[:n]...)
			} else {
				s.validate = append(s.validate, held[:n]...)
			}
			held = held[n:min(len(held), 2*n)]
		}
		for _, sample := range held {
			if len(s.calibrate) == len(s.check) {
				s.calibrate = append(s.calibrate, sample)
			} else {
				s.check = append(s.check, sample)
			}
		}
	}
	return s
}

func (p plan) table(ctx context.Context, samples []features.Sample) (*eql.Data, error) {
	d := &eql.Data{Names: learned.FeatureNames(p.dim), Target: "lnN"}
	d.X, d.Y = make([][]float64, len(samples)), make([]float64, len(samples))
	return d, parallel.For(ctx, 0, len(samples), func(_, i int) (err error) {
		d.X[i], err = learned.Features(ctx, samples[i].Form)
		d.Y[i] = samples[i].Label.Ln
		return err
	})
}

// choose searches for polynomials and takes the shortest whose MAPE, on larger
// facets than it was fitted to, is within a quarter of the least.
func (p plan) choose(ctx context.Context, s parts) (*eql.Model, error) {
	fit, err := p.table(ctx, s.fit)
	if err != nil {
		return nil, err
	}
	validate, err := p.table(ctx, s.validate)
	if err != nil {
		return nil, err
	}
	options := &eql.SearchOptions{Units: []*eql.Unit{}, Restarts: 32, MaxSize: 24, Validation: validate, Seed: 1}
	result, err := eql.Search(ctx, fit, options)
	if err != nil {
		return nil, err
	}
	fmt.Printf("size  MAPE on %d up to h11 = %d, on %d from there to %d\n", len(s.fit), p.fitTo, len(s.validate), lastSeen)
	least := result.Best.Validation.MAPE
	for _, c := range result.Table {
		least = min(least, c.Validation.MAPE)
		fmt.Printf("%4d  %6.3f  %6.3f  %v\n", c.Formula.Size(), c.Train.MAPE, c.Validation.MAPE, c.Formula)
	}
	nearlyBest := func(c eql.Candidate) bool { return c.Validation.MAPE <= 1.25*least }
	chosen := result.Table[slices.IndexFunc(result.Table, nearlyBest)]
	fmt.Println("chosen:", chosen.Formula)
	return chosen.Model, nil
}
