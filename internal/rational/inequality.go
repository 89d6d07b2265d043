package rational

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"

	"github.com/facetwork/facetwork/internal/cdd"
	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/hull"
)

// Inequality is the condition Normal.x + Offset >= 0.
type Inequality struct {
	Normal []*big.Int
	Offset *big.Int
}

// CheckInequalities returns an error unless the rows are complete and of one
// positive dimension.
func CheckInequalities(rows []Inequality) error {
	if len(rows) == 0 || len(rows[0].Normal) == 0 {
		return errors.New("there are no inequalities, or no variables")
	}
	for i, row := range rows {
		if len(row.Normal) != len(rows[0].Normal) || row.Offset == nil || slices.Contains(row.Normal, nil) {
			return fmt.Errorf("inequality %d needs an offset and %d coefficients", i+1, len(rows[0].Normal))
		}
	}
	return nil
}

// WriteInequalities writes the rows in cddlib's H-format, after the comments.
func WriteInequalities(w io.Writer, rows []Inequality, comments ...string) error {
	if err := CheckInequalities(rows); err != nil {
		return err
	}
	matrix := make(exact.Matrix, len(rows))
	for i, row := range rows {
		matrix[i] = exact.FromBigs(append([]*big.Int{row.Offset}, row.Normal...))
	}
	return writeMatrix(context.Background(), w, hRepresentation, matrix, comments)
}

// fromInequalities returns the polytope of an H-representation. The hull of its rows gives
// the vertices and the incidences at once, so no second hull is taken.
func fromInequalities(ctx context.Context, b *cdd.Block) (*Polytope, error) {
	cone, err := b.Cone()
	if err != nil {
		return nil, err
	}
	h, err := hull.OfCone(ctx, cone, hull.LongWork)
	if err != nil && !errors.Is(err, ErrFlat) {
		return nil, err
	}
	var rays exact.Matrix
	if err == nil {
		rays = h.Facets()
	}
	if err != nil || len(h.Vertices) < cone.Cols() || slices.ContainsFunc(rays, isDirection) {
		_, err := verticesOf(ctx, b) // which says what is empty or unbounded
		return nil, cmp.Or(err, fmt.Errorf("%w: the inequalities hold an equation", ErrFlat))
	}
	facets := make([]Facet, len(h.Vertices))
	for i, row := range cone.Pick(h.Vertices) {
		row = slices.Concat(row[1:], row[:1])
		row.MakePrimitive()
		facets[i] = facetOf(row, nil)
	}
	order := make([]int, len(rays))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return rays[i].Compare(rays[j]) })
	vertices, incidences, shared := make([]Point, len(rays)), h.Incidences(), fractions{}
	for v, i := range order {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		vertices[v] = shared.point(rays[i])
		for _, f := range incidences[i] {
			facets[f].Vertices = append(facets[f].Vertices, v)
		}
	}
	slices.SortFunc(facets, byVertices)
	return assemble(vertices, facets), nil
}

func isDirection(ray exact.Vector) bool { return ray[0].IsZero() }

// fractions shares equal coordinates, which are most of a polytope with a million vertices.
type fractions map[[2]exact.Int]*big.Rat

// point returns x/t for the ray (t, x).
func (known fractions) point(ray exact.Vector) Point {
	p := make(Point, len(ray)-1)
	for j, x := range ray[1:] {
		key := [2]exact.Int{x, ray[0]}
		if known[key] == nil {
			known[key] = new(big.Rat).SetFrac(x.Big(), ray[0].Big())
		}
		p[j] = known[key]
	}
	return p
}
