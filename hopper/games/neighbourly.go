package games

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/measure"
	"github.com/facetwork/facetwork/hopper/rational"
)

// Neighbourly is the game of finding polytopes in which any dim/2 vertices form
// a face. The value is the largest k such that any k do. A neighbourly find's
// kind is a digest of its combinatorial type. The cyclic polytope is trivial,
// unless countCyclic is set, as it should be for a census of types.
//
// The fitness functions are the Hopper paper's, k plus the share of the sets of
// k+1 vertices that are faces, and the number of facets, which by the upper
// bound theorem is greatest exactly for the neighbourly polytopes.
func Neighbourly(vertices, dim int, countCyclic bool) (hopper.Game, error) {
	if err := checkSize(vertices, "vertices", dim); err != nil {
		return hopper.Game{}, err
	}
	if !countCyclic && (vertices <= dim+3-dim%2 || dim == 2) {
		return hopper.Game{}, fmt.Errorf("every simplicial neighbourly polytope with %d vertices in dimension %d is cyclic",
			vertices, dim)
	}
	cyclic := measure.CanonicalForm(measure.CyclicFacets(vertices, dim))
	verdict := func(form string) hopper.Verdict {
		digest := sha256.Sum256([]byte(form))
		return hopper.Verdict{Value: dim / 2, Kind: hex.EncodeToString(digest[:8]), Trivial: form == cyclic && !countCyclic}
	}
	name := fmt.Sprintf("neighbourly, %d vertices, dimension %d", vertices, dim)
	if countCyclic {
		name += ", cyclic too"
	}
	return hopper.Game{
		Name: name, Dim: dim, Simplicial: true, ScaleFree: true,
		Start:      func(random *rand.Rand) [][]float64 { return hopper.Sphere(random, vertices, dim) },
		Admissible: func(s *hopper.Shape) bool { return s.NumVertices() == vertices },
		Fitness: []hopper.Fitness{
			{Name: "facets", Score: func(s *hopper.Shape) float64 { return float64(len(s.Facets())) }},
			{Name: "faces", Score: faceShare, Step: 1 / binomial(vertices, dim/2)},
		},
		Propose: func(s *hopper.Shape) hopper.Verdict {
			if k := int(faceShare(s)); k < dim/2 {
				return hopper.Verdict{Value: k}
			}
			return verdict(measure.CanonicalForm(s.Facets()))
		},
		Judge: func(_ context.Context, p *rational.Polytope) (hopper.Verdict, error) {
			if n := len(p.Vertices()); n != vertices {
				return hopper.Verdict{}, fmt.Errorf("the polytope has %d vertices, not %d", n, vertices)
			}
			if k := measure.Neighbourliness(p); k < dim/2 {
				return hopper.Verdict{Value: k}, nil
			}
			form, err := measure.Type(p)
			return verdict(form), err
		},
	}, nil
}

var heightsPool = sync.Pool{New: func() any { return new([]float64) }}

// faceShare returns the neighbourliness k, plus the share of the sets of k+1
// vertices that are faces if k is short of dim/2. It lists no faces: they are
// counted from the h-vector, which a line through the centroid shells out.
func faceShare(s *hopper.Shape) float64 {
	d, n := s.Dim(), s.NumVertices()
	var centroid, direction [hopper.MaxDim]float64
	for v := range hopper.MaxVertices {
		if s.Has(v) {
			for i, x := range s.Vertex(v) {
				centroid[i] += x / float64(n)
			}
		}
	}
	for i := range d {
		direction[i] = math.Sqrt(float64(i) + math.Pi)
	}
	pooled := heightsPool.Get().(*[]float64)
	defer heightsPool.Put(pooled)
	heights := (*pooled)[:0]
	for f := range s.Facets() {
		plane := s.Plane(f)
		rate, slack := 0.0, plane[d]
		for i, a := range plane[:d] {
			rate += a * direction[i]
			slack += a * centroid[i]
		}
		heights = append(heights, rate/slack)
	}
	*pooled = heights
	var h [hopper.MaxDim + 1]float64
	for f, height := range heights {
		earlier := uint64(0)
		for _, g := range s.Neighbours(f) {
			// The sign bit counts the lower neighbours without a branch, which would be a coin toss.
			earlier += math.Float64bits(heights[g]-height) >> 63
		}
		h[earlier]++
	}
	for k := 2; k <= d/2; k++ {
		faces := 0.0
		for i := range k + 1 {
			faces += binomial(d-i, k-i) * h[i]
		}
		if all := binomial(n, k); faces < all {
			return float64(k-1) + faces/all
		}
	}
	return float64(d / 2)
}

func binomial(n, k int) float64 { return float64(combin.Binomial(n, k)) }
