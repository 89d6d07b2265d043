package rational

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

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
	out := bufio.NewWriterSize(w, 1<<16)
	var stopped error // an error that is not the text's
	finish := func(line int, representation string, rows exact.Matrix, err error) error {
		switch {
		case ctx.Err() != nil:
			stopped = context.Cause(ctx)
		case err != nil:
			return &textio.Error{File: name, Line: line, Err: err}
		default:
			stopped = writeRows(ctx, out, representation, rows)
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
				rays[i] = pointOf(p).homogeneous()
				break
			}
			rays[i][j] = exact.New(x.Int)
		}
	}
	h, err := hull.OfCone(ctx, rays, hull.LongWork)
	if errors.Is(err, ErrFlat) {
		all := make([]Point, len(points))
		for i, p := range points {
			all[i] = pointOf(p)
		}
		return nil, fmt.Errorf("%w: %s", err, whyFlat(all))
	}
	if err != nil {
		return nil, err
	}
	facets := h.Facets() // ours to change, since the hull ends here
	for _, row := range facets {
		offset := row[dim]
		copy(row[1:], row)
		row[0] = offset
	}
	slices.SortFunc(facets, exact.Vector.Compare)
	return facets, nil
}

func pointOf(numbers []polyfile.Number) Point {
	p := make(Point, len(numbers))
	for j, x := range numbers {
		p[j] = x.Big()
	}
	return p
}

// writeRows divides each row of a V-representation by its first entry.
func writeRows(ctx context.Context, out *bufio.Writer, representation string, rows exact.Matrix) error {
	line := appendHead(nil, representation, len(rows), rows.Cols())
	for i, row := range rows {
		if i%1024 == 0 && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		scale := exact.New(1)
		if representation == vRepresentation {
			scale = row[0]
		}
		for _, x := range row {
			line = append(appendFraction(line, x, scale), ' ')
		}
		line[len(line)-1] = '\n'
		if _, err := out.Write(line); err != nil {
			return err
		}
		line = line[:0]
	}
	_, err := out.WriteString("end\n")
	return errors.Join(err, out.Flush())
}

func appendFraction(text []byte, numerator, denominator exact.Int) []byte {
	if denominator.Is(1) {
		return appendInt(text, numerator)
	}
	common := exact.GCD(numerator, denominator)
	text = appendInt(text, numerator.Floor(common))
	if common.Cmp(denominator) == 0 {
		return text
	}
	return appendInt(append(text, '/'), denominator.Floor(common))
}

func appendInt(text []byte, x exact.Int) []byte {
	if small, fits := x.Int64(); fits {
		return strconv.AppendInt(text, small, 10)
	}
	return x.Big().Append(text, 10)
}
