package polyio

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"

	"github.com/facetwork/facetwork/internal/polyfile"
	"github.com/facetwork/facetwork/lattice"
)

// Read returns the polytopes of r in order. It detects gzip and the format, and
// uses name only in records and messages. An error is an [*Error] and ends the
// sequence. The sequence consumes r, so it can be ranged over once.
//
// A gzip checksum comes at the end of its file: damage that still decompresses
// to well-formed records is reported only there.
func Read(r io.Reader, name string, opts *Options) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		var o Options
		if opts != nil {
			o = *opts
		}
		settings := polyfile.Options{Homogeneous: polyfile.Homogeneity(o.Homogeneous), Warn: o.Warn}
		if o.Fractions {
			settings.Coordinates = polyfile.Fractions
		}
		c := converter{name: name}
		err := polyfile.Read(context.Background(), r, name, settings, func(read *polyfile.Record) error {
			rec, err := c.convert(read)
			if err != nil || rec.Points == nil {
				return err
			}
			if !yield(rec, nil) {
				return errStopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(Record{}, err)
		}
	}
}

// ReadFile is [Read] on a file, which is open while the sequence is ranged over.
func ReadFile(path string, opts *Options) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		f, err := os.Open(path)
		if err != nil {
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
				err = pathErr.Err // Error names the path itself.
			}
			yield(Record{}, &Error{File: path, Err: err})
			return
		}
		defer func() { _ = f.Close() }()
		Read(f, path, opts)(yield)
	}
}

// NPolytopes yields the N polytope of each record of a file of reflexive polytopes: the
// dual of a record on the M side, and else the hull of its points. An error is an [*Error]
// and ends the sequence.
func NPolytopes(path string) iter.Seq2[*lattice.Polytope, error] {
	return func(yield func(*lattice.Polytope, error) bool) {
		for r, err := range ReadFile(path, nil) {
			var p *lattice.Polytope
			if err == nil {
				p, err = r.nPolytope()
			}
			if !yield(p, err) || err != nil {
				return
			}
		}
	}
}

func (r Record) nPolytope() (*lattice.Polytope, error) {
	p, err := lattice.NewPolytope(r.Points)
	if err == nil {
		p, err = p.OnSide(r.Side, lattice.N)
	}
	if err := cmp.Or(r.SideOpen, err); err != nil {
		return nil, &Error{File: r.File, Line: r.Line, Err: err}
	}
	return p, nil
}

// errStopped unwinds a reader whose caller wants no more records.
var errStopped = errors.New("stopped")
