package estimate

import (
	"context"
	"hash/fnv"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform"
	"github.com/facetwork/facetwork/triangulate"
)

// job is one N polytope being counted.
type job struct {
	Options
	polytope *lattice.Polytope
	config   *triangulate.Configuration
	// polygons are the 2-faces, once the bounds are known.
	polygons []face
}

// newJob puts the N polytope in normal form, so that nothing depends on how it
// was written, and mixes that form into the seed, so that the errors over a list
// are independent.
func newJob(ctx context.Context, p *lattice.Polytope, opts *Options) (*job, error) {
	o, err := opts.checked()
	if err != nil {
		return nil, err
	}
	j := &job{Options: o}
	if j.polytope, err = p.OnSide(o.Side, lattice.N); err != nil {
		return nil, err
	}
	// A polytope too symmetric for a normal form is taken as it is.
	if form, err := normalform.Linear(j.polytope); err == nil {
		if j.polytope, err = form.Polytope(); err != nil {
			return nil, err
		}
		hash := fnv.New64a()
		hash.Write([]byte(form.Key()))
		j.Seed ^= hash.Sum64()
	}
	j.config, err = triangulate.ToricPoints(ctx, j.polytope)
	return j, err
}

// FRST counts, estimates or bounds the fine regular star triangulations of a
// reflexive polytope.
func FRST(ctx context.Context, p *lattice.Polytope, opts *Options) (Result, error) {
	j, err := newJob(ctx, p, opts)
	if err != nil {
		return Result{}, err
	}
	var r Result
	if r.Hodge, err = j.polytope.Hodge(ctx, lattice.N); err != nil {
		return Result{}, err
	}
	if r.Number, r.FacetProduct, err = j.bounds(ctx); err != nil {
		return Result{}, err
	}
	if r.Method != Exact && !j.BoundsOnly {
		if r.Number, err = j.refine(ctx, r.Number); err != nil {
			return Result{}, err
		}
	}
	if j.Classes {
		twoFace, classes, err := j.twoFaces(ctx, r.Upper)
		if err != nil {
			return Result{}, err
		}
		r.TwoFace, r.Classes = &twoFace, classes
	}
	return r, nil
}
