package label

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/normalform/census"
)

func (p *program) facets(ctx context.Context) ([]features.Facet, error) {
	switch {
	case p.from == "polytopes" || len(p.Args) == 0:
		return p.polytopes(ctx)
	case len(p.Args) > 1:
		return nil, cli.UsageError("name one census file; for files of points, pass -from polytopes")
	}
	file, err := open(p.Args[0])
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // only read
	rows := func(yield func(census.Facet, error) bool) {
		for f, err := range census.ReadCSV(file, p.Args[0]) {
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
		record.MaybeHomogeneous = false // A facet is taken in its own span, which a constant coordinate does not change.
		polytope, err := p.source.Polytope(ctx, record)
		if err == nil {
			facet, err = features.NewFacet(polytope)
		}
		if err != nil {
			return nil, input.At(ctx, record, err)
		}
		facets = append(facets, facet)
	}
	return facets, nil
}

func readLabelled(name string) ([]features.Sample, error) {
	file, err := open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // only read
	samples, err := features.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return samples, nil
}

func open(name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(name)
}
