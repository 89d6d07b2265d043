package rational

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/facetwork/facetwork/internal/cdd"
	"github.com/facetwork/facetwork/internal/polyfile"
	"github.com/facetwork/facetwork/internal/textio"
)

// Limits on a file. Its text may have 32 MiB.
const (
	// MaxRows bounds the points or inequalities.
	MaxRows = polyfile.MaxInequalities
	// MaxDim bounds the coordinates of a point.
	MaxDim = 64
	// MaxNumberBytes bounds the characters in one number.
	MaxNumberBytes = polyfile.MaxRationalBytes
)

// ErrLimit is the cause of an error for a file past one of the limits.
var ErrLimit = textio.ErrLimit

var errSecond = errors.New("a second polytope starts here; give each a file of its own")

// Read returns the one polytope in r, which may be in any text format of
// docs/formats.md: cddlib's V- or H-format, a table, a list and so on. Integers,
// fractions and decimals are read exactly. A first or last coordinate that is 1
// throughout a list or a table is a homogenising one, and is dropped. An error
// starts with name and, where there is one, the line at fault.
func Read(ctx context.Context, r io.Reader, name string) (*Polytope, error) {
	var points []Point
	start := 0
	err := polyfile.Read(ctx, r, name, polyfile.Options{Coordinates: polyfile.Rationals}, func(rec *polyfile.Record) error {
		err := checkSize(int64(len(rec.Points)), int64(len(rec.Points[0])))
		if points != nil {
			err = errSecond
		}
		if err != nil {
			return &textio.Error{File: name, Line: rec.Line, Err: err}
		}
		points, start = make([]Point, len(rec.Points)), rec.Line
		for i, p := range rec.Points {
			points[i] = pointOf(p)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if points == nil { // an empty Kreuzer-Skarke list
		return nil, &textio.Error{File: name, Err: textio.ErrEmpty}
	}
	p, err := New(ctx, points)
	if errors.Is(err, ErrFlat) {
		err = fmt.Errorf("%w: %s", err, whyFlat(points))
	}
	if err != nil {
		return nil, &textio.Error{File: name, Line: start, Err: err}
	}
	return p, nil
}

func whyFlat(points []Point) string {
	d := len(points[0])
	if len(points) <= d {
		return fmt.Sprintf("%d points, one to a line, are too few for dimension %d", len(points), d)
	}
	for j := range d {
		if !slices.ContainsFunc(points, func(p Point) bool { return p[j].Cmp(points[0][j]) != 0 }) {
			return fmt.Sprintf("coordinate %d is constant; leave it out", j+1)
		}
	}
	return "they lie in a hyperplane"
}

// ReadInequalities returns the rows of a file in cddlib's H-format, in order and
// with their denominators cleared. It computes no hull, and takes no equations.
func ReadInequalities(r io.Reader, name string) ([]Inequality, error) {
	in, err := textio.NewInput(r, name)
	if err != nil {
		return nil, err
	}
	var rows []Inequality
	err = cdd.Read(in, cdd.Limits{NumberBytes: MaxNumberBytes, Size: checkSize}, func(b *cdd.Block) error {
		switch {
		case rows != nil:
			return in.Fail(b.Start, errSecond)
		case b.IsV:
			return in.Failf(b.Start, "expected inequalities in cddlib's H-format, found points")
		case len(b.Linearity) > 0:
			return in.Failf(b.Start, "expected inequalities, but the linearity makes some of them equations")
		}
		for _, row := range b.Rows {
			rows = append(rows, Inequality{Normal: row[1:].Bigs(), Offset: row[0].Big()})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}

func checkSize(rows, dim int64) error {
	switch {
	case rows > MaxRows:
		return textio.OverLimit(MaxRows, "points or inequalities")
	case dim > MaxDim:
		return textio.OverLimit(MaxDim, "coordinates in one point")
	}
	return nil
}
