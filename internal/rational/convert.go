package rational

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/facetwork/facetwork/internal/cdd"
	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/hull"
	"github.com/facetwork/facetwork/internal/polyfile"
	"github.com/facetwork/facetwork/internal/textio"
)

// Convert writes the other description of each polytope in r, in cddlib's format
// and in lexicographic order: the facets for points, and the vertices for
// inequalities. It reads what [Read] does, but builds no [Polytope], so it suits
// results of a million rows. Inequalities may include equations, and points
// must span their space.
func Convert(ctx context.Context, w io.Writer, r io.Reader, name string) error {
	var stopped error // an error that is not the text's
	finish := func(line int, representation string, rows exact.Matrix, err error) error {
		switch {
		case ctx.Err() != nil:
			stopped = context.Cause(ctx)
		case err != nil:
			return &textio.Error{File: name, Line: line, Err: err}
		default:
			stopped = writeMatrix(ctx, w, representation, rows, nil)
		}
		return stopped
	}
	options := polyfile.Options{Coordinates: polyfile.Rationals, Inequalities: func(b *cdd.Block) error {
		vertices, err := verticesOf(ctx, b)
		return finish(b.Start, vRepresentation, vertices, err)
	}}
	err := polyfile.Read(ctx, r, name, options, func(rec *polyfile.Record) error {
		facets, err := facetsOf(ctx, rec.Points)
		return finish(rec.Line, hRepresentation, facets, err)
	})
	if stopped != nil {
		return stopped
	}
	return err
}

// verticesOf returns a row (t, x) for each vertex x/t.
func verticesOf(ctx context.Context, b *cdd.Block) (exact.Matrix, error) {
	cone, err := b.Cone()
	if err != nil {
		return nil, err
	}
	generators, err := cdd.Generators(ctx, cone, hull.LongWork)
	for _, g := range generators {
		if err := cdd.CheckPoint(g); err != nil {
			return nil, err
		}
	}
	return generators, err
}

// facetsOf returns a row (offset, normal) for each facet.
func facetsOf(ctx context.Context, points [][]polyfile.Number) (exact.Matrix, error) {
	dim := len(points[0])
	rays := exact.NewMatrix(len(points), dim+1)
	for i, p := range points {
		rays[i][dim] = exact.New(1)
		for j, x := range p {
			if x.Rat != nil {
				rays[i] = pointsOf(points[i : i+1])[0].homogeneous()
				break
			}
			rays[i][j] = exact.New(x.Int)
		}
	}
	h, err := hull.OfCone(ctx, rays, hull.LongWork)
	if errors.Is(err, ErrFlat) {
		return nil, explainFlat(err, pointsOf(points))
	}
	if err != nil {
		return nil, err
	}
	facets := h.Facets() // ours to change, since the hull ends here
	for _, row := range facets {
		lastToFront(row)
	}
	slices.SortFunc(facets, exact.Vector.Compare)
	return facets, nil
}

// lastToFront puts a homogeneous vector in cddlib's order.
func lastToFront(row exact.Vector) exact.Vector {
	last := row[len(row)-1]
	copy(row[1:], row)
	row[0] = last
	return row
}

func pointsOf(rows [][]polyfile.Number) []Point {
	points := make([]Point, len(rows))
	for i, row := range rows {
		for _, x := range row {
			points[i] = append(points[i], x.Big())
		}
	}
	return points
}
