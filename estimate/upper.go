package estimate

import (
	"context"
	"math/big"

	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
)

// GKZBound returns a proven upper bound on the fine regular triangulations of the lattice
// points on the faces of p up to dimension skeleton, which is 2 for a facet of a 4-polytope.
// It counts the possible GKZ vectors.
func GKZBound(ctx context.Context, p *lattice.Polytope, skeleton int) (*big.Int, error) {
	bound, err := gkzBound(ctx, p, max(skeleton, 0), false)
	return bound.Big(), err
}

// gkzBound bounds the fine regular triangulations of the points on the faces of p
// up to dimension skeleton: those of p itself, or if star is set, of its boundary.
//
// A regular triangulation is fixed by its GKZ vector, which gives each point the
// volume of the simplices at it. A point inside a k-face is in at least k+1
// simplices of each cell that holds it, which gives the entries a floor. Their sum
// and their moments are the same for all triangulations, so those at dim+1
// independent points follow from the rest.
func gkzBound(ctx context.Context, p *lattice.Polytope, skeleton int, star bool) (exact.Int, error) {
	volume, err := p.Volume(ctx)
	if err != nil {
		return exact.Int{}, err
	}
	groups, err := p.PointsByFace(ctx)
	if err != nil {
		return exact.Int{}, err
	}
	perSimplex, points, floors := p.Dim()+1, 0, 0
	if star {
		perSimplex--
	}
	for _, g := range groups {
		if g.Dim > skeleton {
			continue
		}
		cells := 1
		if star {
			cells = len(g.Facets)
		}
		points += len(g.Interior)
		floors += len(g.Interior) * cells * (g.Dim + 1)
	}
	sum := exact.FromBig(volume).Mul(exact.New(int64(perSimplex)))
	free := points - (p.Dim() + 1)
	return exact.Binomial(sum.Add(exact.New(int64(free-floors))), free), nil
}

// uncountedBound bounds the fine regular triangulations of a face of n points that
// is too large to count.
func uncountedBound(ctx context.Context, p *lattice.Polytope, skeleton, n int) (exact.Int, error) {
	bound, err := gkzBound(ctx, p, skeleton, false)
	if err != nil || p.Dim() != 2 {
		return bound, err
	}
	area, err := p.Volume(ctx)
	if err != nil {
		return bound, err
	}
	// Taken in the order of their midpoints, the inner edges of a polygon have at
	// most two choices each (Anclin).
	innerEdges := 2*area.Int64() - int64(n) + 1
	if innerEdges < int64(bound.BitLen()) {
		bound = exact.FromBig(new(big.Int).Lsh(big.NewInt(1), uint(innerEdges)))
	}
	return bound, nil
}

// facetProduct bounds the FRSTs by their restrictions to the facets, which are
// fine and regular and together fix them.
func facetProduct(facets []face) Bound {
	product, proof := exact.New(1), ByFacetProduct
	for _, f := range facets {
		product = product.Mul(f.upper)
		if !f.counted {
			proof = ByBoundedFacets
		}
	}
	return newBound(product, proof)
}

// matchedProduct bounds the ways to choose a regular triangulation of each facet so
// that they agree on the ridges. Each ridge is in two facets, so by the
// Cauchy-Schwarz inequality, once for each ridge, a facet counts only with the
// square root of its pairs. For polygons that is the number of triangulations.
func matchedProduct(facets []face) exact.Int {
	product := exact.New(1)
	for _, f := range facets {
		product = product.Mul(f.pairs)
	}
	return exact.FromBig(new(big.Int).Sqrt(product.Big()))
}

// boundaryHash is equal for triangulations of one configuration that agree on its
// boundary: the hashes of the inner ridges come twice and cancel. A collision can
// only make a number of pairs larger.
func boundaryHash(t *triangulate.Triangulation) (hash uint64) {
	for _, simplex := range t.Simplices() {
		var sum uint64
		for _, v := range simplex {
			sum += bitset.Mix(uint64(v))
		}
		for _, v := range simplex {
			hash ^= bitset.Mix(sum - bitset.Mix(uint64(v)))
		}
	}
	return hash
}
