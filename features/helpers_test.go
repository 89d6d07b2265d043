package features

import (
	"iter"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform"
)

// paperFacet is the paper's equation 10, without the origin.
var paperFacet = []lattice.Point{{1, 0, 0, 0}, {1, 2, 0, 0}, {0, 0, 1, 0}, {0, 1, 1, 0}, {0, 0, 0, 1}, {3, 3, -1, -1},
	{3, 2, -2, 0}, {0, 1, 0, 1}}

func facetOf(t require.TestingT, points ...lattice.Point) Facet {
	p, err := lattice.NewPolytope(points)
	require.NoError(t, err)
	f, err := NewFacet(p)
	require.NoError(t, err)
	return f
}

func sampleOf(t *testing.T, f Facet, opts *Options) Sample {
	s, err := NewSample(t.Context(), f, opts)
	require.NoError(t, err)
	return s
}

// randomFacets returns n distinct hulls of random points in a box.
func randomFacets(t *testing.T, n, corners int, box ...int64) []Facet {
	random, seen := rand.New(rand.NewPCG(1, 2)), map[normalform.Form]bool{}
	var facets []Facet
	for len(facets) < n {
		points := make([]lattice.Point, corners)
		for i := range points {
			for _, side := range box {
				points[i] = append(points[i], random.Int64N(side+1))
			}
		}
		p, err := lattice.NewPolytope(points)
		require.NoError(t, err)
		if p.Dim() < len(box) {
			continue
		}
		if f := facetOf(t, points...); !seen[f.Form] {
			seen[f.Form], facets = true, append(facets, f)
		}
	}
	return facets
}

func each[T any](items []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}

func collect[T any](t *testing.T, items iter.Seq2[T, error]) (all []T) {
	for item, err := range items {
		require.NoError(t, err)
		all = append(all, item)
	}
	return all
}
