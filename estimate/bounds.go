package estimate

import (
	"context"
	"math"
	"reflect"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform"
	"github.com/facetwork/facetwork/triangulate"
)

// face is a face of the polytope being counted.
type face struct {
	dim    int
	points []int
	faceCount
}

// skeleton is the largest dimension of the faces whose points are triangulated.
func (j *job) skeleton() int {
	if j.polytope.Dim() == 4 {
		return 2
	}
	return j.polytope.Dim() - 1
}

// describeFaces counts the faces of dimension k. It takes their normal forms unless
// they are given.
func (j *job) describeFaces(ctx context.Context, k int, forms []normalform.Form) ([]face, error) {
	members, err := j.config.Faces(ctx, k)
	if err != nil {
		return nil, err
	}
	faces := make([]face, len(members))
	for i, points := range members {
		faces[i] = face{k, points, onlyOne()}
		if len(points) == k+1 || k < 2 {
			continue
		}
		own := make([]lattice.Point, len(points))
		for at, v := range points {
			own[at] = j.config.Points()[v]
		}
		key := faceKey{effort: j.Effort, budget: j.faceBudget(k, len(points)), skeleton: min(k, j.skeleton())}
		key.backend = reflect.TypeOf(j.Backend)
		if forms != nil {
			key.form = forms[i]
		} else {
			key.form, err = j.Cache.formOf(own)
		}
		if err == nil {
			faces[i].faceCount, err = j.Cache.counts.get(key, func() (faceCount, error) { return j.countFace(ctx, key) })
		}
		if triangulate.OutOfReach(err) {
			var p *lattice.Polytope
			if p, err = lattice.NewPolytope(own); err == nil {
				faces[i].faceCount, err = uncounted(ctx, p, key.skeleton, len(points))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return faces, nil
}

// faceBudget is that for counting a face. The fronts of a round solid triple with each
// point, so a large one is either thin and cheap, or costs several times as much as the
// quick sampler, for a bound that stays far above its estimate. Then it is left uncounted.
func (j *job) faceBudget(dim, points int) int64 {
	large := float64(points) > roundFacetPoints+math.Log(j.Effort)/math.Log(3)
	if dim > 2 && large && !j.BoundsOnly && len(j.config.Points()) <= sampledPoints {
		return thinFacetBudget
	}
	return facetBudget
}

func membersOf(faces []face) [][]int {
	members := make([][]int, len(faces))
	for i, f := range faces {
		members[i] = f.points
	}
	return members
}

// bounds returns the best bounds that the faces give, and the facet product.
func (j *job) bounds(ctx context.Context) (Number, Bound, error) {
	forms, _ := normalform.Facets(j.polytope) // if one has none, they are taken one by one
	facets, err := j.describeFaces(ctx, j.polytope.Dim()-1, forms)
	if err != nil {
		return Number{}, Bound{}, err
	}
	product := facetProduct(facets)
	gkz, err := gkzBound(ctx, j.polytope, j.skeleton(), true)
	if err != nil {
		return Number{}, Bound{}, err
	}
	upper := least(product, newBound(matchedProduct(facets), ByMatchedFacets), newBound(gkz, ByGKZ))
	lower, err := j.lowerBound(ctx, facets)
	if err != nil {
		return Number{}, Bound{}, err
	}
	return bounded(lower, upper), product, nil
}

func (j *job) lowerBound(ctx context.Context, facets []face) (lower Bound, err error) {
	d, points := j.polytope.Dim(), j.config.Points()
	if d < 3 {
		return newBound(exact.New(1), ByFaces), nil
	}
	j.polygons = facets
	faces := facets
	var solids [][]int
	if d > 3 {
		if j.polygons, err = j.describeFaces(ctx, 2, nil); err != nil {
			return lower, err
		}
		faces, solids = slices.Concat(facets, j.polygons), membersOf(facets)
	}
	if d > 4 {
		if solids, err = j.config.Faces(ctx, 3); err != nil {
			return lower, err
		}
	}
	lines, err := lineBound(ctx, j.polytope, points, membersOf(j.polygons), solids)
	return greatest(
		newBound(independentFaces(points, faces), ByFaces),
		newBound(independentFaces(points, j.polygons), ByFaces),
		newBound(lines, ByStrips),
	), err
}

// twoFaceBounds bounds the 2-face triangulations, given a bound on the FRSTs.
func (j *job) twoFaceBounds(ctx context.Context, frsts Bound) (Number, error) {
	if j.polytope.Dim() < 3 {
		return counted(exact.New(1).Big()), nil
	}
	points, polygons := j.config.Points(), j.polygons
	lines, err := lineBound(ctx, j.polytope, points, membersOf(polygons), nil)
	lower := greatest(newBound(independentFaces(points, polygons), ByFaces), newBound(lines, ByStrips))
	return bounded(lower, least(newBound(matchedProduct(polygons), ByPolygonProduct), frsts)), err
}

// least and greatest prefer the first of equal bounds.
func least(bounds ...Bound) Bound    { return slices.MinFunc(bounds, compareBounds) }
func greatest(bounds ...Bound) Bound { return slices.MaxFunc(bounds, compareBounds) }

func compareBounds(a, b Bound) int { return a.Value.Cmp(b.Value) }
