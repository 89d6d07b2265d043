package label

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform/census"
)

func (p *program) facets(ctx context.Context) ([]features.Facet, error) {
	switch {
	case p.from == "polytopes" || len(p.Args) == 0:
		return p.polytopes(ctx)
	case len(p.Args) > 1:
		return nil, cli.UsageError("name one census file; for files of points, pass -from polytopes")
	}
	return cli.Read(p.Args[0], func(r io.Reader, name string) ([]features.Facet, error) { return p.drawFrom(ctx, r, name) })
}

func (p *program) drawFrom(ctx context.Context, file io.Reader, name string) ([]features.Facet, error) {
	rows := func(yield func(census.Facet, error) bool) {
		for f, err := range census.ReadCSV(file, name) {
			if err != nil {
				err = fmt.Errorf("%w (for input other than a census, see -from)", err)
			} else {
				err = context.Cause(ctx)
			}
			if !yield(f, err) {
				return
			}
		}
	}
	p.draw.Seed = p.Seed
	return features.Draw(features.FromCensus(rows, p.complete), &p.draw)
}

func (p *program) polytopes(ctx context.Context) ([]features.Facet, error) {
	var facets []features.Facet
	for record, err := range p.source.Records() {
		if err = errors.Join(err, context.Cause(ctx)); err != nil {
			return nil, err
		}
		var facet features.Facet
		// A facet is taken in its own span, which a constant coordinate does not change.
		polytope, err := lattice.Hull(ctx, record.Points)
		if err == nil {
			facet, err = features.NewFacet(polytope)
		}
		if err != nil {
			return nil, record.At(ctx, err)
		}
		facets = append(facets, facet)
	}
	return facets, nil
}

func readLabelled(file io.Reader, name string) ([]features.Sample, error) {
	samples, err := features.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return samples, nil
}
