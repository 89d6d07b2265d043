package rational

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"

	"github.com/facetwork/facetwork/internal/rational"
	"github.com/facetwork/facetwork/lattice"
)

type (
	// Polytope is the convex hull of rational points that span their space. Its methods
	// are Dim, Vertices, Facets, Edges, Adjacent, FVector, Diameter, Volume, Centred,
	// Polar, Floats and Write. The searches of package hopper use the same type.
	Polytope = rational.Polytope
	// Point is a list of coordinates.
	Point = rational.Point
	// Facet is the inequality Normal.x + Offset >= 0, with the indices of its Vertices.
	Facet = rational.Facet
)

var (
	// ErrFlat is returned for points that lie in a hyperplane.
	ErrFlat = rational.ErrFlat
	// ErrTooLarge is returned for a hull that would take more than about a minute, or 2 GiB.
	ErrTooLarge = rational.ErrTooLarge
	// ErrOriginNotInterior is returned for a polytope that has no polar.
	ErrOriginNotInterior = rational.ErrOriginNotInterior
	// ErrNotLattice is returned by [ToLattice] for a vertex that is no lattice point.
	ErrNotLattice = errors.New("the polytope is not a lattice polytope")
)

// New returns the convex hull of the points. They may repeat, and need not be
// vertices or in general position.
func New(ctx context.Context, points []Point) (*Polytope, error) { return rational.New(ctx, points) }

// Read returns the one polytope in r, which may be in any text format of
// docs/formats.md. Integers, fractions and decimals are read exactly. An error starts
// with name and, where there is one, the line at fault.
func Read(ctx context.Context, r io.Reader, name string) (*Polytope, error) {
	return rational.Read(ctx, r, name)
}

// Convert writes the other description of each polytope in r, in cddlib's format and in
// lexicographic order: the facets for points, and the vertices for inequalities. It
// builds no [Polytope], so it suits results of a million rows. Inequalities may include
// equations, and points must span their space.
func Convert(ctx context.Context, w io.Writer, r io.Reader, name string) error {
	return rational.Convert(ctx, w, r, name)
}

// FromLattice returns p, which must be full-dimensional, with its vertices in the same order.
func FromLattice(ctx context.Context, p *lattice.Polytope) (*Polytope, error) {
	points := make([]Point, len(p.Vertices()))
	for i, vertex := range p.Vertices() {
		for _, x := range vertex {
			points[i] = append(points[i], big.NewRat(x, 1))
		}
	}
	return New(ctx, points)
}

// ToLattice returns p, whose coordinates must be integers of 64 bits, with its vertices
// in the same order.
func ToLattice(ctx context.Context, p *Polytope) (*lattice.Polytope, error) {
	points := make([]lattice.Point, len(p.Vertices()))
	for i, vertex := range p.Vertices() {
		for _, x := range vertex {
			if !x.IsInt() {
				return nil, fmt.Errorf("%w: vertex %d has the coordinate %v", ErrNotLattice, i+1, x)
			}
			if !x.Num().IsInt64() {
				return nil, lattice.ErrOverflow
			}
			points[i] = append(points[i], x.Num().Int64())
		}
	}
	return lattice.Hull(ctx, points)
}
