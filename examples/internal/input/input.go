// Package input has the flags with which the example programs read polytopes: from the
// files named or standard input, in any format, on either side, and through filters.
package input

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/lattice/polyio/ksparquet"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/topcom"
)

// Source is the input of a program.
type Source struct {
	// Options and Filter are set by flags.
	polyio.Options
	Filter lattice.Filter
	// Side is what -lattice puts all the input on, or nil.
	Side *lattice.Side
	// NeedsSide is set where a result depends on the side.
	NeedsSide bool

	app     *cli.App
	builtin string
}

// New adds the flag -homogeneous. builtin is the text read when no file is named.
func New(app *cli.App, builtin string) *Source {
	s := &Source{app: app, builtin: builtin, Options: polyio.Options{Warn: app.Warn}}
	cli.Choice(app.Flags, "homogeneous", "`yes|no`: whether the points carry the extra coordinate 1 of TOPCOM or polymake",
		&s.Homogeneous, map[string]polyio.Homogeneity{"yes": polyio.Yes, "no": polyio.No})
	return s
}

// AddPolytopeFlags adds -lattice and the filters.
func (s *Source) AddPolytopeFlags() *Source {
	flags, all := s.app.Flags, lattice.Range{}
	s.NeedsSide = true
	cli.Choice(flags, "lattice", "`M|N`: the side the input is on (default: what its labels or Hodge numbers show; "+
		"M for weights, N for bare points)", &s.Side, map[string]*lattice.Side{"M": new(lattice.M), "N": new(lattice.N)})
	flags.TextVar(&s.Filter.H11, "h11", all, "keep polytopes with h11 in this `range`, such as 7, 3-10 or 100-")
	flags.TextVar(&s.Filter.H21, "h21", all, "keep polytopes with h21 in this `range`")
	flags.TextVar(&s.Filter.H31, "h31", all, "keep polytopes of dimension 5 with h31 in this `range`")
	flags.TextVar(&s.Filter.Vertices, "num-vertices", all,
		"keep polytopes whose number of vertices, as written, is in this `range`")
	cli.Choice(flags, "favourable", "`yes|no`: keep only the favourable polytopes, or only the others",
		&s.Filter.Favourable, map[string]*bool{"yes": new(true), "no": new(false)})
	return s
}

// Records yields the records of all the input.
func (s *Source) Records() iter.Seq2[polyio.Record, error] {
	if len(s.app.Args) == 0 {
		return s.RecordsOf("")
	}
	return s.RecordsOf(s.app.Args...)
}

// RecordsOf yields the records of some files, with -lattice applied. Without that flag,
// a record whose side is needed and open is an error.
func (s *Source) RecordsOf(names ...string) iter.Seq2[polyio.Record, error] {
	return func(yield func(polyio.Record, error) bool) {
		for _, name := range names {
			for record, err := range s.read(name) {
				if s.Side != nil {
					record.Side, record.SideOpen = *s.Side, nil
				}
				if record.SideOpen != nil && (s.NeedsSide || s.Filter.NeedsSide()) {
					cause := fmt.Errorf("%w; pass -lattice M or -lattice N", record.SideOpen)
					err = &polyio.Error{File: record.File, Line: record.Line, Err: cause}
				}
				if !yield(record, err) || err != nil {
					return
				}
			}
		}
	}
}

func (s *Source) read(name string) iter.Seq2[polyio.Record, error] {
	switch {
	case name == "" && len(s.app.Args) == 0:
		return polyio.Read(strings.NewReader(s.builtin), "built-in", nil)
	case name == "-":
		return polyio.Read(os.Stdin, "stdin", &s.Options)
	case strings.HasSuffix(strings.ToLower(name), ".parquet"):
		return ksparquet.ReadFile(name)
	}
	return polyio.ReadFile(name, &s.Options)
}

// Each calls compute on each record, in parallel, and use on the results in order.
func Each[T any](ctx context.Context, s *Source,
	compute func(context.Context, polyio.Record) (T, error), use func(T) error,
) error {
	return Use(ctx, s.app.Progress("polytopes"), polyio.Map(ctx, s.app.Workers, s.Records(), compute), use)
}

// Use calls use on each result, and tells progress unless that is nil.
func Use[T any](ctx context.Context, progress func(done, total int64), results iter.Seq2[T, error], use func(T) error,
) error {
	var done int64
	for result, err := range results {
		switch {
		case err == nil:
			err = use(result)
		case ctx.Err() != nil:
			return fmt.Errorf("%w; %d finished", context.Cause(ctx), done)
		case errors.Is(err, polyio.ErrMaybeHomogeneous):
			return fmt.Errorf("%w; pass -homogeneous yes for the first, or -homogeneous no", err)
		}
		if err != nil {
			return err
		}
		done++
		if progress != nil {
			progress(done, 0)
		}
	}
	return nil
}

// NewRow returns a row that says where its record is.
func NewRow(table *cli.Table, r polyio.Record) *cli.Row {
	row := table.NewRow()
	row.String("file", r.File)
	row.Int("line", r.Line)
	return row
}

// IsPastLimit reports an error for which a value is left out of its row.
func IsPastLimit(err error) bool {
	return errors.Is(err, lattice.ErrTooLarge) || errors.Is(err, lattice.ErrOverflow)
}

// AddBackendFlag adds -backend, which leaves *backend as it is for the native one.
func AddBackendFlag(app *cli.App, backend *triangulate.Backend) {
	cli.Choice(app.Flags, "backend", "`native|topcom`: what makes the exact counts (default native)", backend,
		map[string]triangulate.Backend{"native": *backend, "topcom": topcom.Backend{}})
}
