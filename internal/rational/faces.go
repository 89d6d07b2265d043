package rational

import (
	"context"
	"math/big"
	"slices"

	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/hull"
)

// maxFaces bounds the faces of one dimension that are listed, and maxSimplices
// those of a triangulation.
const maxFaces, maxSimplices = 1 << 20, 1 << 22

// FVector returns the number of faces of each dimension, from the vertices to the
// facets. Past a million faces of one dimension it returns [ErrTooLarge].
func (p *Polytope) FVector(ctx context.Context) ([]int, error) {
	counts, facets := make([]int, p.Dim()), p.facetSets()
	counts[0] = len(p.vertices)
	faces := facets
	for dim := p.Dim() - 1; dim > 0; dim-- {
		counts[dim] = len(faces)
		if dim == 1 {
			break
		}
		var lower []bitset.Set
		seen := map[string]bool{}
		for _, face := range faces {
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			for _, side := range facetsOfFace(face, dim, facets) {
				if key := side.Key(); !seen[key] {
					seen[key], lower = true, append(lower, side)
				}
			}
			if len(lower) > maxFaces {
				return nil, ErrTooLarge
			}
		}
		faces = lower
	}
	return counts, nil
}

func (p *Polytope) facetSets() []bitset.Set {
	sets := bitset.Many(len(p.facets), len(p.vertices))
	for i, f := range p.facets {
		for _, v := range f.Vertices {
			sets[i].Add(v)
		}
	}
	return sets
}

// facetsOfFace is [hull.FacetsOfFace], with a short cut for a simplex.
func facetsOfFace(face bitset.Set, dim int, facets []bitset.Set) []bitset.Set {
	if face.Len() > dim+1 {
		return hull.FacetsOfFace(face, dim, facets)
	}
	var sides []bitset.Set
	for v := range face.All() {
		side := slices.Clone(face)
		side[v/64] &^= 1 << (v % 64)
		sides = append(sides, side)
	}
	return sides
}

// Volume returns the Euclidean volume, in which the unit cube has 1. Past four
// million simplices in its triangulation it returns [ErrTooLarge].
func (p *Polytope) Volume(ctx context.Context) (*big.Rat, error) {
	d, facets := p.Dim(), p.facetSets()
	rays, whole := make(exact.Matrix, len(p.vertices)), bitset.New(len(p.vertices))
	for v, vertex := range p.vertices {
		rays[v] = vertex.homogeneous()
		whole.Add(v)
	}
	volume, simplices := new(big.Rat), 0
	// A face is the union of the pyramids from its first vertex over the sides that miss it.
	var pull func(face bitset.Set, dim int, apexes []int) error
	pull = func(face bitset.Set, dim int, apexes []int) error {
		vertices := face.Elements()
		if len(vertices) == dim+1 {
			simplices++
			if simplices > maxSimplices {
				return ErrTooLarge
			}
			volume.Add(volume, normalisedVolume(rays.Pick(append(vertices, apexes...))))
			return context.Cause(ctx)
		}
		apexes = append(apexes, vertices[0])
		all := facets
		if dim < d {
			all = facetsOfFace(face, dim, facets)
		}
		for _, side := range all {
			if side.Has(vertices[0]) {
				continue
			}
			if err := pull(side, dim-1, apexes); err != nil {
				return err
			}
		}
		return nil
	}
	if err := pull(whole, d, nil); err != nil {
		return nil, err
	}
	factorial := new(big.Int).MulRange(1, int64(d))
	return volume.Quo(volume, new(big.Rat).SetInt(factorial)), nil
}

// normalisedVolume returns d! times the volume of a simplex, given homogeneous
// coordinates of its vertices.
func normalisedVolume(rays exact.Matrix) *big.Rat {
	denominator := exact.New(1)
	for _, ray := range rays {
		denominator = denominator.Mul(ray[len(ray)-1])
	}
	return new(big.Rat).SetFrac(rays.Det().Abs().Big(), denominator.Big())
}

// Diameter returns the greatest distance between two vertices, in edges.
func (p *Polytope) Diameter(ctx context.Context) (int, error) {
	edges, diameter := p.Edges(), 0
	distance := make([]int, len(edges))
	var queue []int
	for from := range edges {
		if ctx.Err() != nil {
			return 0, context.Cause(ctx)
		}
		clear(distance)
		queue = append(queue[:0], from)
		for i := 0; i < len(queue); i++ {
			for _, next := range edges[queue[i]] {
				if distance[next] == 0 && next != from {
					distance[next] = distance[queue[i]] + 1
					queue = append(queue, next)
				}
			}
		}
		diameter = max(diameter, slices.Max(distance))
	}
	return diameter, nil
}
