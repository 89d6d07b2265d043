package rational

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"sync"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/hull"
)

var (
	// ErrFlat is returned for points that lie in a hyperplane.
	ErrFlat = hull.ErrFlat
	// ErrTooLarge is returned for a hull that would take more than about a
	// minute, or 2 GiB of memory.
	ErrTooLarge = hull.ErrTooLarge
	// ErrOriginNotInterior is returned for a polytope that has no polar.
	ErrOriginNotInterior = errors.New("the origin is not in the interior of the polytope")
)

// Point is a list of coordinates.
type Point []*big.Rat

// Facet is the inequality Normal.x + Offset >= 0, whose coefficients have no
// common factor, and the vertices at which it is an equality.
type Facet struct {
	Normal []*big.Int
	Offset *big.Int
	// Vertices holds increasing indices into Polytope.Vertices.
	Vertices []int
}

// Polytope is the convex hull of rational points that span their space.
type Polytope struct {
	vertices        []Point
	facets          []Facet
	adjacent, edges func() [][]int
}

// New returns the convex hull of the points. They may repeat, and need not be
// vertices or in general position.
func New(ctx context.Context, points []Point) (*Polytope, error) {
	if err := checkShape(points); err != nil {
		return nil, err
	}
	if len(points) <= len(points[0]) {
		return nil, ErrFlat
	}
	var distinct []Point
	var rays exact.Matrix
	seen := make(map[string]bool, len(points))
	for _, p := range points {
		ray := p.homogeneous()
		if key := fmt.Sprint(ray); !seen[key] {
			seen[key], distinct, rays = true, append(distinct, p), append(rays, ray)
		}
	}
	h, err := hull.OfCone(ctx, rays, hull.LongWork)
	if err != nil {
		return nil, err
	}
	vertices := make([]Point, len(h.Vertices))
	for i, v := range h.Vertices {
		for _, x := range distinct[v] {
			vertices[i] = append(vertices[i], new(big.Rat).Set(x))
		}
	}
	facets := make([]Facet, h.NumFacets())
	incidences := h.Incidences()
	for i, row := range h.Facets() {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		facets[i] = facetOf(row, incidences[i])
	}
	slices.SortFunc(facets, byVertices)
	return assemble(vertices, facets), nil
}

func byVertices(a, b Facet) int { return slices.Compare(a.Vertices, b.Vertices) }

// FromFloats is New on the exact values of the floats.
func FromFloats(ctx context.Context, points [][]float64) (*Polytope, error) {
	exactly := make([]Point, len(points))
	for i, p := range points {
		exactly[i] = PointOf(p)
		if exactly[i] == nil {
			return nil, fmt.Errorf("point %d has a coordinate that is not finite: %v", i+1, p)
		}
	}
	return New(ctx, exactly)
}

// PointOf returns the exact value of p, or nil if a coordinate is not finite.
func PointOf(p []float64) Point {
	point := make(Point, len(p))
	for i, x := range p {
		point[i] = new(big.Rat).SetFloat64(x)
		if point[i] == nil {
			return nil
		}
	}
	return point
}

func checkShape(points []Point) error {
	if len(points) == 0 {
		return errors.New("there are no points")
	}
	for i, p := range points {
		switch {
		case len(p) == 0:
			return fmt.Errorf("point %d has no coordinates", i+1)
		case len(p) != len(points[0]):
			return fmt.Errorf("point %d has %d coordinates, and the first has %d", i+1, len(p), len(points[0]))
		case slices.Contains(p, nil):
			return fmt.Errorf("point %d has a nil coordinate", i+1)
		}
	}
	return nil
}

// homogeneous returns the least integer vector in the direction of (p, 1).
func (p Point) homogeneous() exact.Vector {
	return exact.Integral(append(slices.Clip(p), big.NewRat(1, 1)))
}

func facetOf(row exact.Vector, vertices []int) Facet {
	all, d := row.Bigs(), len(row)-1
	return Facet{Normal: all[:d:d], Offset: all[d], Vertices: vertices}
}

func assemble(vertices []Point, facets []Facet) *Polytope {
	p := &Polytope{vertices: vertices, facets: facets}
	p.adjacent = sync.OnceValue(func() [][]int { return graph(p.facetVertices(), p.vertexFacets(), p.Dim()) })
	p.edges = sync.OnceValue(func() [][]int { return graph(p.vertexFacets(), p.facetVertices(), p.Dim()) })
	return p
}

// Dim returns the dimension.
func (p *Polytope) Dim() int { return len(p.vertices[0]) }

// Vertices returns the vertices, in the order in which they were first given.
func (p *Polytope) Vertices() []Point { return p.vertices }

// Facets returns the facets. New orders them by their lists of vertices.
func (p *Polytope) Facets() []Facet { return p.facets }

// Floats returns the vertices rounded to the nearest floats.
func (p *Polytope) Floats() [][]float64 {
	out := make([][]float64, len(p.vertices))
	for i, v := range p.vertices {
		out[i] = make([]float64, len(v))
		for j, x := range v {
			out[i][j], _ = x.Float64()
		}
	}
	return out
}

// Centred returns p if the origin is in its interior, and otherwise p moved so
// that the mean of its vertices is the origin.
func (p *Polytope) Centred() *Polytope {
	if !slices.ContainsFunc(p.facets, func(f Facet) bool { return f.Offset.Sign() <= 0 }) {
		return p
	}
	vertices, facets := make([]Point, len(p.vertices)), make([]Facet, len(p.facets))
	for j := range p.Dim() {
		mean := new(big.Rat)
		for _, v := range p.vertices {
			mean.Add(mean, v[j])
		}
		mean.Quo(mean, big.NewRat(int64(len(vertices)), 1))
		for i, v := range p.vertices {
			vertices[i] = append(vertices[i], new(big.Rat).Sub(v[j], mean))
		}
	}
	for i, f := range p.facets {
		row, offset := make([]*big.Rat, p.Dim()), new(big.Rat)
		for j, a := range f.Normal {
			row[j] = new(big.Rat).SetInt(a)
			offset.Sub(offset, new(big.Rat).Mul(row[j], vertices[f.Vertices[0]][j]))
		}
		facets[i] = facetOf(exact.Integral(append(row, offset)), f.Vertices)
	}
	return assemble(vertices, facets)
}

// Polar returns {y : x.y <= 1 for all x in p}. Its vertex i belongs to facet i
// of p, and its facet j to vertex j. No hull is computed.
func (p *Polytope) Polar(ctx context.Context) (*Polytope, error) {
	vertices := make([]Point, len(p.facets))
	for i, f := range p.facets {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if f.Offset.Sign() <= 0 {
			return nil, ErrOriginNotInterior
		}
		vertices[i] = make(Point, len(f.Normal))
		for j, a := range f.Normal {
			y := new(big.Rat).SetFrac(a, f.Offset)
			vertices[i][j] = y.Neg(y)
		}
	}
	facets := make([]Facet, len(p.vertices))
	for j, on := range p.vertexFacets() {
		row := p.vertices[j].homogeneous()
		row[:p.Dim()].Negate()
		facets[j] = facetOf(row, on)
	}
	return assemble(vertices, facets), nil
}
