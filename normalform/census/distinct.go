package census

import (
	"context"
	"errors"
	"iter"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/normalform"
)

// DistinctFacets yields the distinct facets of the N polytopes of a file as they first
// appear, each in affine normal form. Unlike [Take] it counts nothing, and reads only as
// far as its caller asks. An error ends the sequence.
func DistinctFacets(ctx context.Context, path string) iter.Seq2[*lattice.Polytope, error] {
	return func(yield func(*lattice.Polytope, error) bool) {
		seen := map[normalform.Form]bool{}
		for p, err := range polyio.NPolytopes(path) {
			var forms []normalform.Form
			if err == nil {
				forms, err = normalform.Facets(p)
			}
			if err := errors.Join(err, ctx.Err()); err != nil {
				yield(nil, err)
				return
			}
			for _, form := range forms {
				if !seen[form] && !yield(form.Polytope()) {
					return
				}
				seen[form] = true
			}
		}
	}
}
