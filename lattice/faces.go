package lattice

import (
	"context"
	"fmt"
	"slices"

	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/hull"
)

// MaxFaces is the most faces that [Polytope.Faces] lists.
const MaxFaces = 500_000

// Face is a non-empty face of a polytope, which may be the polytope itself.
// One face contains another exactly when its Vertices do.
type Face struct {
	Dim int
	// Vertices indexes [Polytope.Vertices], in increasing order.
	Vertices []int
	// Facets lists the facets that contain the face, in increasing order.
	Facets []int
}

// Faces returns the face lattice: element k lists the faces of dimension k,
// from the vertices, in their order, to the facets, in theirs, and the
// polytope itself.
func (p *Polytope) Faces(ctx context.Context) ([][]Face, error) {
	facets := p.incidence(p.vertices)
	levels := make([][]Face, p.dim+1)
	level, total := []bitset.Set{p.allVertices()}, 1
	for k := p.dim; k >= 0; k-- {
		var below []bitset.Set
		seen := map[string]bool{}
		for _, set := range level {
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			levels[k] = append(levels[k], describeFace(k, set, facets))
			for _, sub := range hull.FacetsOfFace(set, k, facets) {
				if key := sub.Key(); !seen[key] {
					seen[key], below = true, append(below, sub)
					if total++; total > MaxFaces {
						return nil, fmt.Errorf("%w: the polytope has more than %d faces", ErrTooLarge, MaxFaces)
					}
				}
			}
		}
		level = below
	}
	if p.dim != 1 { // a segment's vertices are its facets, and keep that order
		slices.SortFunc(levels[0], func(a, b Face) int { return a.Vertices[0] - b.Vertices[0] })
	}
	return levels, nil
}

func (p *Polytope) allVertices() bitset.Set {
	all := bitset.New(len(p.vertices))
	for v := range p.vertices {
		all.Add(v)
	}
	return all
}

func describeFace(dim int, vertices bitset.Set, facets []bitset.Set) Face {
	face := Face{Dim: dim, Vertices: vertices.Elements()}
	for i, f := range facets {
		if vertices.SubsetOf(f) {
			face.Facets = append(face.Facets, i)
		}
	}
	return face
}

// incidence returns for each facet the set of the given points on it. The
// points must lie in the polytope.
func (p *Polytope) incidence(points []Point) []bitset.Set {
	sets := bitset.Many(p.numFacets, len(points))
	p.eachIncidence(points, func(point, facet int) { sets[facet].Add(point) })
	return sets
}

// eachIncidence calls on for each point and each facet through it, in order.
func (p *Polytope) eachIncidence(points []Point, on func(point, facet int)) {
	for i, x := range points {
		if p.small == nil {
			for f, distance := range p.large.Apply(append(p.local(points[i : i+1])[0], exact.New(1))) {
				if distance.IsZero() {
					on(i, f)
				}
			}
			continue
		}
		for f := range p.numFacets {
			row := p.small[f*(p.dim+1):][:len(x)+1]
			distance := row[len(x)]
			for j, c := range x {
				distance += c * row[j]
			}
			if distance == 0 {
				on(i, f)
			}
		}
	}
}

// FacePoints is a face with the lattice points of its relative interior. A
// vertex is its own relative interior.
type FacePoints struct {
	Face
	Interior []Point
}

// PointsByFace splits the lattice points by the smallest face that contains
// them. Faces come by increasing dimension; those without an interior lattice
// point are left out.
func (p *Polytope) PointsByFace(ctx context.Context) ([]FacePoints, error) {
	points, err := p.Points(ctx)
	if err != nil {
		return nil, err
	}
	facets, local := p.incidence(p.vertices), p.local(p.vertices).Homogenised()
	var groups []FacePoints
	index := map[string]int{}
	all, set := p.allVertices(), p.allVertices()
	for i, x := range points {
		copy(set, all)
		p.eachIncidence(points[i:i+1], func(_, f int) { set.Intersect(set, facets[f]) })
		key := set.Key()
		g, ok := index[key]
		if !ok {
			face := describeFace(0, set, facets)
			if face.Dim = len(face.Vertices) - 1; face.Dim > 2 {
				face.Dim = len(local.Pick(face.Vertices).Independent()) - 1
			}
			g, groups = len(groups), append(groups, FacePoints{Face: face})
			index[key] = g
		}
		groups[g].Interior = append(groups[g].Interior, x)
	}
	slices.SortStableFunc(groups, func(a, b FacePoints) int { return a.Dim - b.Dim })
	return groups, nil
}
