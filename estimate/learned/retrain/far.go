package main

import (
	"context"
	"math/rand/v2"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/estimate/learned/internal/calibration"
	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform"
	"github.com/facetwork/facetwork/normalform/reflexive"
)

// Polytopes far beyond the data set have small facets too, of other shapes, and
// the model is less accurate on them. So the intervals are also calibrated on
// farFacets of those, from farPolytopes at each h11 from farFrom to farTo.
const (
	farFrom, farTo = 16, 30
	farPolytopes   = 200
	farFacets      = 1600
)

// widen calibrates on half of the far facets, and tallies the other half.
func (p plan) widen(
	ctx context.Context, model *eql.Model, near calibration.Table, known []features.Sample,
) (calibration.Table, tally, error) {
	var errs tally
	facets, err := drawFar(ctx, near, known)
	if err != nil {
		return near, errs, err
	}
	var samples []features.Sample
	for sample, err := range features.LabelAll(ctx, facets, nil) {
		if err != nil {
			return near, errs, err
		}
		samples = append(samples, sample)
	}
	cases, err := p.predict(ctx, model, samples)
	if err != nil {
		return near, errs, err
	}
	half := len(cases) / 2
	far, err := calibration.New(cases[:half], near.Largest, p.perBand/2)
	if err != nil {
		return near, errs, err
	}
	table := calibration.Wider(near, far)
	for i, c := range cases {
		errs.add(c, table, i >= half)
	}
	return table, errs, nil
}

// drawFar returns, in random order, far facets that the table covers and that
// are not among those known.
func drawFar(ctx context.Context, table calibration.Table, known []features.Sample) ([]features.Facet, error) {
	seen := map[normalform.Form]bool{}
	for _, sample := range known {
		seen[sample.Form] = true
	}
	list, err := reflexive.Sample(ctx, farPolytopes, farFrom, farTo, &reflexive.Options{Seed: 7})
	if err != nil {
		return nil, err
	}
	var facets []features.Facet
	for record, err := range list.All(ctx, nil) {
		if err != nil {
			return nil, err
		}
		forms, err := facetsOfDual(record.Vertices)
		if err != nil {
			return nil, err
		}
		for _, form := range forms {
			if seen[form] {
				continue
			}
			seen[form] = true
			m, err := features.Measure(ctx, features.Facet{Form: form})
			if err != nil {
				return nil, err
			}
			if table.Covers(sizeOf(m)) {
				facets = append(facets, features.Facet{Form: form})
			}
		}
	}
	rand.New(rand.NewPCG(1, 0)).Shuffle(len(facets), func(i, j int) { facets[i], facets[j] = facets[j], facets[i] })
	return facets[:min(len(facets), farFacets)], nil
}

func facetsOfDual(vertices []lattice.Point) ([]normalform.Form, error) {
	p, err := lattice.NewPolytope(vertices)
	if err == nil {
		p, err = p.Dual()
	}
	if err != nil {
		return nil, err
	}
	return normalform.Facets(p)
}
