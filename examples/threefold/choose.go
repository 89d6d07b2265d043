package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/threefold"
	"github.com/facetwork/facetwork/triangulate/twoface"
)

// choice is one threefold of a record. It has faces or an FRST if it was listed or
// drawn, and an ambient variety if the record gave one. With none, any FRST will do.
type choice struct {
	*polyio.Record
	family  *threefold.Family
	faces   *twoface.Triangulation
	frst    *triangulate.Triangulation
	ambient *threefold.Ambient
}

// each calls compute on each threefold, in parallel, and use on the results in order.
func each[T any](ctx context.Context, p *program,
	compute func(context.Context, choice) (T, error), use func(T) error,
) error {
	choices := func(yield func(choice, error) bool) {
		for c, err := range polyio.Map(ctx, p.app.Workers, p.source.Records(), p.prepare) {
			if err != nil {
				yield(c, err)
				return
			}
			if c.family != nil && !p.choose(ctx, c, yield) {
				return
			}
		}
	}
	return input.Use(ctx, p.app.Progress("threefolds"), polyio.Map(ctx, p.app.Workers, choices, compute), use)
}

// drawMethods are the values of -sampler that draw FRSTs, and not 2-face triangulations.
var drawMethods = map[string]triangulate.DrawMethod{"fair": triangulate.DrawFair, "fast": triangulate.DrawFast}

// choose yields the threefolds that the flags ask of a prepared record, and reports
// whether to go on.
func (p *program) choose(ctx context.Context, c choice, yield func(choice, error) bool) bool {
	config := c.family.Configuration()
	if !p.lists() {
		return yield(c, nil)
	}
	if method, ok := drawMethods[p.sampler]; ok {
		options := &triangulate.Options{Fine: true, Regular: true, Star: true, Seed: p.app.Seed}
		for draw, err := range triangulate.Draws(ctx, config, method, p.random, options) {
			c.frst = draw.Triangulation
			if !yield(c, c.At(ctx, err)) || err != nil {
				return false
			}
		}
		return true
	}
	list, count := twoface.Random(ctx, config, &twoface.Options{Seed: p.app.Seed}), 0
	if p.all {
		list = twoface.All(ctx, config, &twoface.Options{Classes: p.classes})
	}
	for faces, err := range list {
		c.faces = faces
		if !yield(c, c.At(ctx, err)) || err != nil {
			return false
		}
		if count++; count == p.random {
			break
		}
	}
	return true
}

// prepare returns what a record's threefolds share: nothing if the filters drop it.
func (p *program) prepare(ctx context.Context, r polyio.Record) (choice, error) {
	config, err := p.configuration(ctx, r)
	if config == nil {
		return choice{}, err
	}
	c := choice{Record: &r}
	if c.family, err = threefold.NewFamily(ctx, config); err != nil {
		return choice{}, err
	}
	if c.family, err = p.basis.apply(c.family); err != nil {
		return choice{}, err
	}
	if isTriangulated(r) && !p.lists() {
		c.ambient, err = givenAmbient(ctx, c.family, r)
	}
	return c, err
}

func isTriangulated(r polyio.Record) bool { return r.Simplices != nil || r.Heights != nil }

// lists reports whether the program chooses the triangulations, whatever a record gives.
func (p *program) lists() bool { return p.all || p.random > 0 }

func (p *program) configuration(ctx context.Context, r polyio.Record) (*triangulate.Configuration, error) {
	if isTriangulated(r) && r.Side != lattice.N {
		return nil, errors.New("the points have a triangulation, which needs them to be the N polytope, " +
			"but they are taken as M")
	}
	polytope, centre, err := r.Reflexive(ctx, p.source.Filter, p.source.Warn)
	if polytope == nil {
		return nil, err
	}
	if polytope.Dim() != 4 {
		return nil, fmt.Errorf("a threefold needs a polytope of dimension 4, not %d", polytope.Dim())
	}
	if polytope, err = polytope.OnSide(r.Side, lattice.N); err != nil {
		return nil, err
	}
	toric, err := triangulate.ToricPoints(ctx, polytope)
	if err != nil || !isTriangulated(r) {
		return toric, err
	}
	var points []lattice.Point
	for _, x := range r.Points {
		x = slices.Clone(x)
		for i, c := range centre {
			x[i] -= c
		}
		if !p.lists() || toric.Index(x) >= 0 {
			points = append(points, x)
		}
	}
	config, err := triangulate.NewConfiguration(points)
	if err == nil && len(config.Points()) < len(points) {
		return nil, errors.New("a point is listed twice, so the indices of the triangulation are ambiguous")
	}
	return config, err
}

// givenAmbient checks the triangulation that a record gives.
func givenAmbient(ctx context.Context, f *threefold.Family, r polyio.Record) (*threefold.Ambient, error) {
	var t *triangulate.Triangulation
	var err error
	if r.Simplices != nil {
		t, err = triangulate.NewTriangulation(ctx, f.Configuration(), r.Simplices)
	} else {
		t, err = f.FromHeights(ctx, r.Heights)
	}
	if err != nil {
		return nil, err
	}
	a, err := f.Ambient(ctx, t)
	if err != nil || r.Simplices == nil || r.Heights == nil {
		return a, err
	}
	if err := a.CheckHeights(r.Heights); err != nil {
		return nil, fmt.Errorf("the simplices and the heights disagree: %w", err)
	}
	return a, nil
}

func (c choice) findAmbient(ctx context.Context, seed uint64) (*threefold.Ambient, error) {
	var t *triangulate.Triangulation
	var err error
	switch {
	case c.ambient != nil:
		return c.ambient, nil
	case c.frst != nil:
		t = c.frst
	case c.faces != nil:
		t, _, err = c.faces.FRST(ctx)
	default:
		t, _, err = triangulate.FineRegularStar(ctx, c.family.Configuration(), &triangulate.Options{Seed: seed})
	}
	if err != nil {
		return nil, err
	}
	return c.family.Ambient(ctx, t)
}
