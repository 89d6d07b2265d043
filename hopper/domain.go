package hopper

import (
	"math"
	"slices"

	"github.com/facetwork/facetwork/hopper/rational"
)

// A Domain is where the vertices of a game's polytopes may lie. Package domain
// has a sphere, a box, the lattice and two parallel planes. Agents call it
// concurrently.
type Domain interface {
	// Project moves p, in place, to a point of the domain that is near it.
	Project(p []float64)
	// Exact returns the point of the domain that p stands for, or nil if there is
	// none. A find's vertices are these points, so it must be decided exactly.
	Exact(p []float64) rational.Point
}

// A Layered domain is a union of parallel affine subspaces, its layers, which the
// last coordinates tell apart. Moves keep a vertex in its layer.
type Layered interface {
	Domain
	// Fixed returns the number of those last coordinates.
	Fixed() int
}

// A Placer is a domain that can bring a user's polytope into place, by a map that
// changes nothing that matters. See [Game.StartAt].
type Placer interface {
	Domain
	Place(*rational.Polytope) ([][]float64, error)
}

// free returns the number of coordinates that a move may change.
func (g *Game) free() int {
	if layered, ok := g.Domain.(Layered); ok {
		return g.Dim - layered.Fixed()
	}
	return g.Dim
}

// layerOf returns the vertices of s in the layer of p.
func (g *Game) layerOf(s *Shape, p []float64) (layer uint64) {
	free := g.free()
	if free == g.Dim {
		return s.present
	}
	for v := range members(s.present) {
		if slices.Equal(s.Vertex(v)[free:], p[free:]) {
			layer |= 1 << v
		}
	}
	return layer
}

// layers returns the vertices of s in each layer that has any.
func (g *Game) layers(s *Shape) (layers []uint64) {
	for rest := s.present; rest != 0; rest &^= layers[len(layers)-1] {
		layers = append(layers, g.layerOf(s, s.Vertex(nth(rest, 0))))
	}
	return layers
}

// project moves the points into the domain. It returns nil if they have the wrong dimension.
func (g *Game) project(points [][]float64) [][]float64 {
	if slices.ContainsFunc(points, func(p []float64) bool { return len(p) != g.Dim }) {
		return nil
	}
	if g.Domain != nil {
		points = clonePoints(points)
		for _, p := range points {
			g.Domain.Project(p)
		}
	}
	return points
}

// allows reports whether the points are in the domain and symmetric, as far as floats can tell.
func (g *Game) allows(points [][]float64) bool {
	projected := g.project(points)
	if len(projected) == 0 || len(points) > MaxVertices || !slices.EqualFunc(points, projected, coincide) {
		return false
	}
	if g.Symmetry == nil {
		return true
	}
	_, symmetric := g.Symmetry.orbits(points)
	return symmetric
}

func (g *Game) exact(p []float64) rational.Point {
	if g.Domain != nil {
		return g.Domain.Exact(p)
	}
	return rational.PointOf(p)
}

// coincide reports whether two points differ only by rounding errors.
func coincide(p, q []float64) bool {
	distance, size := 0.0, 0.0
	for i, x := range p {
		distance += math.Abs(x - q[i])
		size += math.Abs(x)
	}
	return distance <= noise*size
}

func clonePoints(points [][]float64) [][]float64 {
	cloned := make([][]float64, len(points))
	for v, p := range points {
		cloned[v] = slices.Clone(p)
	}
	return cloned
}
