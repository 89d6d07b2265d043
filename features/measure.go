package features

import (
	"context"

	"github.com/facetwork/facetwork/triangulate"
)

// Measures are the counts from which the features of a facet are made.
type Measures struct {
	// Dim is 2 or 3.
	Dim int
	// Vertices and Edges are numbers of faces of the facet.
	Vertices, Edges int
	// Interior, Boundary and OnEdges are numbers of lattice points. The last two
	// include the vertices.
	Interior, Boundary, OnEdges int
	// ShortestEdge and LongestEdge are lattice lengths: one less than the
	// number of points on the edge.
	ShortestEdge, LongestEdge int
	// Seed is zero for a polygon.
	Seed SeedMeasures
}

// SeedMeasures describe the seed triangulation of a 3-polytope: the placing
// triangulation of the 2-skeleton of its normal form, with the points in
// lexicographic order. That is fine and regular, since each point lies outside
// the hull of those before it.
type SeedMeasures struct {
	Tetrahedra int
	// Flips counts all bistellar flips, those that drop a point included.
	Flips int
	// EdgesIn[k] is the number of edges that lie in exactly k+2 tetrahedra.
	EdgesIn [4]int
}

// Measure returns the measures of a facet.
func Measure(ctx context.Context, f Facet) (Measures, error) {
	s, err := f.shape(ctx)
	if err != nil {
		return Measures{}, err
	}
	m := s.measureFaces()
	if m.Dim == 2 {
		return m, nil
	}
	c, err := s.skeleton()
	if err != nil {
		return Measures{}, err
	}
	m.Seed, err = measureSeed(ctx, c)
	return m, err
}

func (s shape) measureFaces() Measures {
	p := s.polytope
	m := Measures{Dim: p.Dim(), Vertices: len(p.Vertices()), Edges: p.NumFacets()}
	if m.Dim == 3 {
		m.Edges += m.Vertices - 2 // Euler's formula
	}
	longEdges := 0
	for _, face := range s.faces {
		n := len(face.Interior)
		if face.Dim == m.Dim {
			m.Interior += n
			continue
		}
		m.Boundary += n
		if face.Dim <= 1 {
			m.OnEdges += n
		}
		if face.Dim == 1 {
			if longEdges++; longEdges == 1 || n+1 < m.ShortestEdge {
				m.ShortestEdge = n + 1
			}
			m.LongestEdge = max(m.LongestEdge, n+1)
		}
	}
	// Edges with no inner point are not among the faces listed.
	if longEdges < m.Edges {
		m.ShortestEdge, m.LongestEdge = 1, max(m.LongestEdge, 1)
	}
	return m
}

func measureSeed(ctx context.Context, skeleton *triangulate.Configuration) (SeedMeasures, error) {
	t, err := triangulate.Placing(ctx, skeleton, nil)
	if err != nil {
		return SeedMeasures{}, err
	}
	return measureTriangulation(t), nil
}

func measureTriangulation(t *triangulate.Triangulation) SeedMeasures {
	m := SeedMeasures{Tetrahedra: len(t.Simplices()), Flips: len(t.Flips())}
	degrees := map[[2]int]int{}
	for _, s := range t.Simplices() {
		for i, a := range s {
			for _, b := range s[:i] {
				degrees[[2]int{a, b}]++
			}
		}
	}
	for _, degree := range degrees {
		if k := degree - 2; 0 <= k && k < len(m.EdgesIn) {
			m.EdgesIn[k]++
		}
	}
	return m
}

// The seed triangulates a ball with all its n vertices on the boundary sphere,
// which therefore has 2n-4 triangles. Every other triangle lies in two
// tetrahedra, and the Euler characteristic is 1.

func (m Measures) seedInnerTriangles() int { return 2*m.Seed.Tetrahedra - (m.Boundary - 2) }
func (m Measures) seedTriangles() int      { return 2*m.Seed.Tetrahedra + (m.Boundary - 2) }
func (m Measures) seedEdges() int          { return m.Boundary + m.seedTriangles() - m.Seed.Tetrahedra - 1 }
