package triangulate

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/hull"
	"github.com/facetwork/facetwork/lattice"
)

// MaxPoints is the most points that a configuration may have.
const MaxPoints = 8192

// Configuration is a list of distinct lattice points, which need not span their
// space. It is immutable and safe for concurrent use.
type Configuration struct {
	points []lattice.Point
	index  map[string]int
	// vectors are the points in reduced coordinates on their span, with a 1
	// appended.
	vectors exact.Matrix
	origin  int // the index of the origin, or -1
	// polytope is the hull and onFacets the points on its facets, once they are known.
	polytope atomic.Pointer[lattice.Polytope]
	onFacets atomic.Pointer[[][]int]
}

// NewConfiguration returns the configuration of the given points. Of repeated
// points it keeps the first, so indices refer to [Configuration.Points].
func NewConfiguration(points []lattice.Point) (*Configuration, error) {
	if err := lattice.CheckPoints(points); err != nil {
		return nil, err
	}
	c := &Configuration{index: map[string]int{}}
	for _, x := range points {
		key := pointKey(x)
		if _, repeated := c.index[key]; repeated {
			continue
		}
		if len(c.points) == MaxPoints {
			return nil, fmt.Errorf("%w: there are more than %d points to triangulate", lattice.ErrTooLarge, MaxPoints)
		}
		c.index[key], c.points = len(c.points), append(c.points, slices.Clone(x))
	}
	all := exact.MatrixOf(c.points)
	c.vectors = exact.NewFrame(all).Local(all).Homogenised()
	c.origin = c.Index(make(lattice.Point, len(points[0])))
	return c, nil
}

func pointKey(x lattice.Point) string {
	key := make([]byte, 0, 32)
	for _, v := range x {
		key = binary.AppendVarint(key, v)
	}
	return string(key)
}

// LatticePoints returns the configuration of all lattice points of p.
func LatticePoints(ctx context.Context, p *lattice.Polytope) (*Configuration, error) {
	points, err := p.Points(ctx)
	if err != nil {
		return nil, err
	}
	return NewConfiguration(points)
}

// Skeleton returns the configuration of the lattice points of p that lie on its
// faces of dimension at most k, vertices first.
func Skeleton(ctx context.Context, p *lattice.Polytope, k int) (*Configuration, error) {
	return skeleton(ctx, p, k, nil)
}

func skeleton(ctx context.Context, p *lattice.Polytope, k int, points []lattice.Point) (*Configuration, error) {
	groups, err := p.PointsByFace(ctx)
	if err != nil {
		return nil, err
	}
	facets := make([][]int, p.NumFacets())
	for _, g := range groups {
		if g.Dim > k {
			continue
		}
		for _, x := range g.Interior {
			for _, f := range g.Facets {
				facets[f] = append(facets[f], len(points))
			}
			points = append(points, x)
		}
	}
	c, err := NewConfiguration(points)
	if err != nil {
		return nil, err
	}
	c.polytope.Store(p)
	c.onFacets.Store(&facets)
	return c, nil
}

// ToricPoints returns the points of a reflexive N polytope that are triangulated
// to resolve its Calabi-Yau hypersurface: the origin, which comes first, and the
// boundary points. In dimension 4, and only there, points interior to facets
// are left out, since their divisors miss the hypersurface. Its facets are in p's order.
func ToricPoints(ctx context.Context, p *lattice.Polytope) (*Configuration, error) {
	if !p.IsReflexive() {
		return nil, lattice.ErrNotReflexive
	}
	k := p.Dim() - 1
	if p.Dim() == 4 {
		k = 2
	}
	return skeleton(ctx, p, k, []lattice.Point{make(lattice.Point, p.Dim())})
}

// Points returns the points, which the caller must not change.
func (c *Configuration) Points() []lattice.Point { return c.points }

// Dim returns the dimension of the points' affine span.
func (c *Configuration) Dim() int { return c.vectors.Cols() - 1 }

// Index returns the index of a point, or -1 if it is not in the configuration.
func (c *Configuration) Index(x lattice.Point) int {
	if i, ok := c.index[pointKey(x)]; ok {
		return i
	}
	return -1
}

// Hull returns the convex hull of the points.
func (c *Configuration) Hull() (*lattice.Polytope, error) { return c.keptHull(lattice.NewPolytope) }

func (c *Configuration) hull(ctx context.Context) (*lattice.Polytope, error) {
	return c.keptHull(func(points []lattice.Point) (*lattice.Polytope, error) { return lattice.Hull(ctx, points) })
}

// keptHull keeps no failure, which may be that of a context alone.
func (c *Configuration) keptHull(compute func([]lattice.Point) (*lattice.Polytope, error)) (*lattice.Polytope, error) {
	if c.polytope.Load() == nil {
		p, err := compute(c.points)
		if err != nil {
			return nil, err
		}
		c.polytope.CompareAndSwap(nil, p)
	}
	return c.polytope.Load(), nil
}

// Faces returns for each face of the hull of dimension k the increasing list of
// the points on it. The caller must not change them.
func (c *Configuration) Faces(ctx context.Context, k int) ([][]int, error) {
	if k < 0 || k > c.Dim() {
		return nil, nil
	}
	if k == c.Dim() {
		return [][]int{upTo(len(c.points))}, nil
	}
	faces, err := c.facets(ctx)
	if err != nil {
		return nil, err
	}
	facets := bitset.Many(len(faces), len(c.points))
	for i, facet := range faces {
		for _, v := range facet {
			facets[i].Add(v)
		}
	}
	for dim := c.Dim() - 1; dim > k; dim-- {
		var below [][]int
		for _, face := range faces {
			below = appendFacetsOf(below, face, dim, facets)
			if err := context.Cause(ctx); err != nil {
				return nil, err
			}
			if len(below) > lattice.MaxFaces*c.Dim() {
				return nil, fmt.Errorf("%w: the hull has too many faces", lattice.ErrTooLarge)
			}
		}
		faces = sortSets(below)
	}
	return faces, nil
}

// appendFacetsOf appends the facets of a face of dimension dim: its largest proper
// intersections with the facets of the hull.
func appendFacetsOf(list [][]int, face []int, dim int, facets []bitset.Set) [][]int {
	first := len(list)
	if len(face) == dim+1 {
		for i := range face {
			list = append(list, omitting(face, i))
		}
		return list
	}
	meet := make([]int, 0, len(face))
	for _, facet := range facets {
		meet = meet[:0]
		for _, v := range face {
			if facet.Has(v) {
				meet = append(meet, v)
			}
		}
		holds := func(other []int) bool { return isSubset(meet, other) }
		if len(meet) < dim || len(meet) == len(face) || slices.ContainsFunc(list[first:], holds) {
			continue
		}
		kept := slices.DeleteFunc(list[first:], func(other []int) bool { return isSubset(other, meet) })
		list = append(list[:first+len(kept)], slices.Clone(meet))
	}
	return list
}

func coneFacets(ctx context.Context, vectors exact.Matrix) (exact.Matrix, error) {
	h, err := hull.OfCone(ctx, vectors, hull.DefaultWork)
	if errors.Is(err, hull.ErrTooLarge) {
		err = fmt.Errorf("%w: %w", lattice.ErrTooLarge, err)
	}
	if err != nil {
		return nil, err
	}
	return h.Facets(), nil
}

// facets returns the points on each facet of the hull.
func (c *Configuration) facets(ctx context.Context) ([][]int, error) {
	if known := c.onFacets.Load(); known != nil {
		return *known, nil
	}
	normals, err := coneFacets(ctx, c.vectors)
	if err != nil {
		return nil, err
	}
	facets := make([][]int, len(normals))
	for i, normal := range normals {
		for v, x := range c.vectors {
			if normal.Dot(x).IsZero() {
				facets[i] = append(facets[i], v)
			}
		}
	}
	c.onFacets.Store(&facets)
	return facets, nil
}

func (c *Configuration) pick(indices []int) []lattice.Point {
	points := make([]lattice.Point, len(indices))
	for i, v := range indices {
		points[i] = c.points[v]
	}
	return points
}
