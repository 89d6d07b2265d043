package rational

import (
	"context"
	"io"

	"github.com/facetwork/facetwork/internal/rational"
)

type (
	// Polytope is the convex hull of rational points that span their space.
	Polytope = rational.Polytope
	// Point is a list of coordinates.
	Point = rational.Point
	// Facet is the inequality Normal.x + Offset >= 0, with the indices of its Vertices.
	Facet = rational.Facet
	// Inequality is the condition Normal.x + Offset >= 0.
	Inequality = rational.Inequality
)

// ErrFlat is returned for points that lie in a hyperplane.
var ErrFlat = rational.ErrFlat

// New returns the convex hull of the points.
func New(ctx context.Context, points []Point) (*Polytope, error) { return rational.New(ctx, points) }

// FromFloats is [New] on the exact values of the floats.
func FromFloats(ctx context.Context, points [][]float64) (*Polytope, error) {
	return rational.FromFloats(ctx, points)
}

// PointOf returns the exact value of p, or nil if a coordinate is not finite.
func PointOf(p []float64) Point { return rational.PointOf(p) }

// Read returns the one polytope in r, which may be in any text format of docs/formats.md.
func Read(ctx context.Context, r io.Reader, name string) (*Polytope, error) {
	return rational.Read(ctx, r, name)
}

// Convert writes the facets for the points in r, or the vertices for its inequalities.
func Convert(ctx context.Context, w io.Writer, r io.Reader, name string) error {
	return rational.Convert(ctx, w, r, name)
}

// CheckInequalities returns an error unless the rows are complete and of one positive dimension.
func CheckInequalities(rows []Inequality) error { return rational.CheckInequalities(rows) }

// ReadInequalities returns the rows of a file in cddlib's H-format, in order and with
// their denominators cleared. It computes no hull, and takes no equations.
func ReadInequalities(r io.Reader, name string) ([]Inequality, error) {
	return rational.ReadInequalities(r, name)
}

// WriteInequalities writes the rows in cddlib's H-format, after the comments.
func WriteInequalities(w io.Writer, rows []Inequality, comments ...string) error {
	return rational.WriteInequalities(w, rows, comments...)
}
