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

var errSecond = errors.New("a second polytope starts here; give each a file of its own")

// Read returns the one polytope in r, which may be in any text format of
// docs/formats.md: cddlib's V- or H-format, a table, a list and so on. Integers,
// fractions and decimals are read exactly. A first or last coordinate that is 1
// throughout a list or a table is a homogenising one, and is dropped. An error
// starts with name and, where there is one, the line at fault.
func Read(ctx context.Context, r io.Reader, name string) (*Polytope, error) {
	var hullOf func() (*Polytope, error)
	start := 0
	found := func(line int, f func() (*Polytope, error)) error {
		if hullOf != nil {
			return &textio.Error{File: name, Line: line, Err: errSecond}
		}
		start, hullOf = line, f
		return nil
	}
	options := polyfile.Options{Coordinates: polyfile.Rationals, Inequalities: func(b *cdd.Block) error {
		return found(b.Start, func() (*Polytope, error) { return fromInequalities(ctx, b) })
	}}
	err := polyfile.Read(ctx, r, name, options, func(rec *polyfile.Record) error {
		points := pointsOf(rec.Points)
		return found(rec.Line, func() (*Polytope, error) {
			p, err := New(ctx, points)
			return p, explainFlat(err, points)
		})
	})
	if err != nil {
		return nil, err
	}
	if hullOf == nil { // an empty Kreuzer-Skarke list
		return nil, &textio.Error{File: name, Err: textio.ErrEmpty}
	}
	p, err := hullOf()
	if err != nil {
		return nil, &textio.Error{File: name, Line: start, Err: err}
	}
	return p, nil
}

// explainFlat adds its cause to an [ErrFlat].
func explainFlat(err error, points []Point) error {
	if !errors.Is(err, ErrFlat) {
		return err
	}
	d := len(points[0])
	if len(points) <= d {
		return fmt.Errorf("%w: %d points, one to a line, are too few for dimension %d", err, len(points), d)
	}
	for j := range d {
		if !slices.ContainsFunc(points, func(p Point) bool { return p[j].Cmp(points[0][j]) != 0 }) {
			return fmt.Errorf("%w: coordinate %d is constant; leave it out", err, j+1)
		}
	}
	return fmt.Errorf("%w: they lie in a hyperplane", err)
}

// ReadInequalities returns the rows of a file in cddlib's H-format, in order and
// with their denominators cleared. It computes no hull, and takes no equations.
func ReadInequalities(r io.Reader, name string) ([]Inequality, error) {
	in, err := textio.NewInput(r, name)
	if err != nil {
		return nil, err
	}
	var rows []Inequality
	err = cdd.Read(in, cdd.Limits{NumberBytes: polyfile.MaxRationalBytes, Size: polyfile.CheckSize}, func(b *cdd.Block) error {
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
