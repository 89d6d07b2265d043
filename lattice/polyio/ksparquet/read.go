package ksparquet

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
)

// ReadFile returns the polytopes of a Parquet file in order, holding one page of
// each column in memory. A record's Line is its row, counted from 1. An error is
// a [*polyio.Error] and ends the sequence.
func ReadFile(path string) iter.Seq2[polyio.Record, error] {
	return func(yield func(polyio.Record, error) bool) {
		fail := func(row int, err error) {
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
				err = pathErr.Err // Error names the path itself.
			}
			yield(polyio.Record{}, &polyio.Error{File: path, Line: row, Err: err})
		}
		f, err := os.Open(path)
		if err != nil {
			fail(0, err)
			return
		}
		defer func() { _ = f.Close() }()
		r, err := open(f)
		if err != nil {
			fail(0, err)
			return
		}
		defer r.closeGroup()
		for row := 1; int64(row) <= r.file.NumRows(); row++ {
			rec, err := r.next()
			if err != nil {
				fail(row, err)
				return
			}
			rec.File, rec.Line = path, row
			if !yield(rec, nil) {
				return
			}
		}
	}
}

// The data set's point and vertex counts are those of the stored polytope, M,
// whose facets are the vertices of N.
var headerColumns = []struct {
	name  string
	field func(*polyio.Header) *int
}{
	{"point_count", func(h *polyio.Header) *int { return &h.MPoints }},
	{"vertex_count", func(h *polyio.Header) *int { return &h.MVertices }},
	{"dual_point_count", func(h *polyio.Header) *int { return &h.NPoints }},
	{"facet_count", func(h *polyio.Header) *int { return &h.NVertices }},
	{"h11", func(h *polyio.Header) *int { return &h.H11 }},
	{"h12", func(h *polyio.Header) *int { return &h.H21 }},
	{"euler_characteristic", func(h *polyio.Header) *int { return &h.Euler }},
}

type reader struct {
	file     *parquet.File
	vertices *cursor
	claims   []*cursor // as headerColumns; nil for an absent one
	group    int       // the next to open
	left     int64     // rows in the open group
	coords   []int64
}

// damaged turns a panic of the Parquet decoder on a corrupt file into an error.
func damaged(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("damaged Parquet data: %v", cause)
	}
}

func open(f *os.File) (r *reader, err error) {
	defer damaged(&err)
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(f, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, fmt.Errorf("not a Parquet file, or a damaged or cut-off one: %w", err)
	}
	r = &reader{file: file}
	if r.vertices, err = newCursor(file, "vertices", 2); err != nil {
		return nil, err
	}
	if r.vertices == nil {
		return nil, errors.New(`there is no column "vertices"`)
	}
	for _, column := range headerColumns {
		c, err := newCursor(file, column.name, 0)
		if err != nil {
			return nil, err
		}
		r.claims = append(r.claims, c)
	}
	if file.NumRows() <= 0 {
		return nil, polyio.ErrEmpty
	}
	return r, nil
}

func (r *reader) cursors() []*cursor {
	return slices.DeleteFunc(append([]*cursor{r.vertices}, r.claims...), func(c *cursor) bool { return c == nil })
}

func (r *reader) closeGroup() {
	for _, c := range r.cursors() {
		c.close()
	}
}

func (r *reader) next() (rec polyio.Record, err error) {
	defer damaged(&err)
	for ; r.left <= 0; r.group++ {
		if r.group == len(r.file.RowGroups()) {
			return rec, errors.New("damaged Parquet data: the file has fewer rows than it claims")
		}
		r.closeGroup()
		for _, c := range r.cursors() {
			if err := c.open(r.file, r.group); err != nil {
				return rec, err
			}
		}
		r.left = r.file.RowGroups()[r.group].NumRows()
	}
	r.left--

	rec.Side = lattice.M
	if rec.Points, err = r.points(); err != nil {
		return rec, err
	}
	var h polyio.Header
	for i, c := range r.claims {
		if c == nil {
			continue
		}
		v, err := c.peek()
		if err != nil {
			return rec, c.fault(err)
		}
		c.advance()
		*headerColumns[i].field(&h) = int(integer(v))
	}
	if h.MVertices != 0 && h.MVertices != len(rec.Points) {
		return rec, fmt.Errorf("vertex_count is %d, but the row has %d vertices", h.MVertices, len(rec.Points))
	}
	if h != (polyio.Header{}) {
		rec.Header = new(h)
	}
	return rec, nil
}

// points reads one row of the vertices. A value's repetition level is 0 at the
// start of a row, 1 at the start of a point and 2 within one.
func (r *reader) points() ([]lattice.Point, error) {
	r.coords = r.coords[:0]
	dim, count := 0, 0
	for {
		v, err := r.vertices.peek()
		ended := count > 0 && (errors.Is(err, errEnd) || err == nil && v.RepetitionLevel() == 0)
		if err != nil && !ended {
			return nil, r.vertices.fault(err)
		}
		if ended || v.RepetitionLevel() < 2 || count == 0 {
			if count == 1 {
				dim = len(r.coords)
			}
			if len(r.coords) != count*dim {
				return nil, fmt.Errorf("ragged vertices: vertex %d does not have the %d coordinates of the first", count, dim)
			}
			if ended {
				break
			}
			count++
		}
		if v.IsNull() {
			return nil, errors.New("the vertices, one of them or a coordinate are missing")
		}
		if count > polyio.MaxPoints || len(r.coords) == polyio.MaxCoordinates || count == 1 && len(r.coords) == polyio.MaxDim {
			return nil, fmt.Errorf("%w: more than %d points, %d coordinates each or %d in all", polyio.ErrLimit, polyio.MaxPoints,
				polyio.MaxDim, polyio.MaxCoordinates)
		}
		r.coords = append(r.coords, integer(v))
		r.vertices.advance()
	}
	coords := slices.Clone(r.coords)
	points := make([]lattice.Point, count)
	for i := range points {
		points[i] = coords[i*dim : (i+1)*dim : (i+1)*dim]
	}
	return points, nil
}
