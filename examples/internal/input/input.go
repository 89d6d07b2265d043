package input

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/lattice/polyio/ksparquet"
)

// Source is the input of a program.
type Source struct {
	app     *cli.App
	builtin string
	options polyio.Options
	side    *lattice.Side
	// needsSide is set where a result depends on the side.
	needsSide bool
	// Filter is set by the flags of [Source.AddPolytopeFlags].
	Filter lattice.Filter
}

// New adds the flag -homogeneous. builtin is the text read when no file is named.
func New(app *cli.App, builtin string) *Source {
	s := &Source{app: app, builtin: builtin, options: polyio.Options{Warn: app.Warn}}
	app.Flags.Func("homogeneous", "`yes|no`: whether the points carry the extra coordinate 1 of TOPCOM or polymake", func(v string) error {
		var ok bool
		if s.options.Homogeneous, ok = map[string]polyio.Homogeneity{"yes": polyio.Yes, "no": polyio.No}[v]; !ok {
			return errors.New("want yes or no")
		}
		return nil
	})
	return s
}

// AddSideFlag adds -lattice.
func (s *Source) AddSideFlag() *Source {
	s.needsSide = true
	const usage = "`M|N`: the side the input is on (default: what its labels or Hodge numbers show; M for weights, N for bare points)"
	s.app.Flags.Func("lattice", usage, func(v string) error {
		side, ok := map[string]lattice.Side{"M": lattice.M, "N": lattice.N}[strings.ToUpper(v)]
		if s.side = &side; !ok {
			return errors.New("want M or N")
		}
		return nil
	})
	return s
}

// Forces reports whether -lattice puts all the input on the given side.
func (s *Source) Forces(side lattice.Side) bool { return s.side != nil && *s.side == side }

// AllowFractions lets points such as (1/2, 0) through, scaled up to integers.
func (s *Source) AllowFractions() { s.options.Fractions = true }

// IgnoreSide lets records through whose side is open, for a run in which nothing
// that is printed depends on the side. A filter may still need it.
func (s *Source) IgnoreSide() { s.needsSide = false }

// Records yields the records of all the input, with -lattice applied. Without
// that flag, a record whose side is open is an error.
func (s *Source) Records() iter.Seq2[polyio.Record, error] {
	return func(yield func(polyio.Record, error) bool) {
		for _, file := range s.files() {
			for record, err := range file {
				if s.side != nil {
					record.Side, record.SideOpen = *s.side, nil
				}
				if record.SideOpen != nil && (s.needsSide || s.Filter.NeedsSide()) {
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

func (s *Source) files() []iter.Seq2[polyio.Record, error] {
	if len(s.app.Args) == 0 {
		return []iter.Seq2[polyio.Record, error]{polyio.Read(strings.NewReader(s.builtin), "built-in", nil)}
	}
	var files []iter.Seq2[polyio.Record, error]
	for _, name := range s.app.Args {
		switch {
		case name == "-":
			files = append(files, polyio.Read(os.Stdin, "stdin", &s.options))
		case strings.HasSuffix(strings.ToLower(name), ".parquet"):
			files = append(files, ksparquet.ReadFile(name))
		default:
			files = append(files, polyio.ReadFile(name, &s.options))
		}
	}
	return files
}

// Polytope returns the hull of a record, or nil if the filters drop it.
func (s *Source) Polytope(ctx context.Context, r polyio.Record) (*lattice.Polytope, error) {
	if r.MaybeHomogeneous {
		return nil, errors.New("every point ends in 1, or starts with it: pass -homogeneous yes if that is the extra coordinate " +
			"of TOPCOM or polymake, or -homogeneous no if the polytope is flat")
	}
	p, err := lattice.Hull(ctx, r.Points)
	if err != nil {
		return nil, err
	}
	if keep, err := s.Filter.Keeps(ctx, p, r.Side); !keep {
		return nil, err
	}
	return p, nil
}

// Reflexive is [Source.Polytope] where a reflexive polytope is needed. One that
// is so only about another point is moved, with a warning, and that point is
// returned; otherwise it is nil.
func (s *Source) Reflexive(ctx context.Context, r polyio.Record) (*lattice.Polytope, lattice.Point, error) {
	p, err := s.Polytope(ctx, r)
	if p == nil {
		return nil, nil, err
	}
	centred, centre, err := p.Centred()
	if err != nil || centred == p {
		return centred, nil, err
	}
	s.app.Warn(fmt.Sprintf("%s:%d: the polytope is reflexive about %v, which is taken as the origin", r.File, r.Line, centre))
	return centred, centre, nil
}

// At puts a record's place on an error about it, unless the run was stopped.
func At(ctx context.Context, r polyio.Record, err error) error {
	if err == nil || ctx.Err() != nil {
		return err
	}
	return &polyio.Error{File: r.File, Line: r.Line, Err: err}
}

// Each calls compute on each record, in parallel, and use on the results in order.
func Each[T any](ctx context.Context, s *Source, workers int, compute func(context.Context, polyio.Record) (T, error), use func(T) error) error {
	return Use(ctx, s, parallel.Map(ctx, workers, s.Records(), Placed(compute)), use)
}

// Placed returns compute with the record's place on its errors.
func Placed[T any](compute func(context.Context, polyio.Record) (T, error)) func(context.Context, polyio.Record) (T, error) {
	return func(ctx context.Context, r polyio.Record) (T, error) {
		result, err := compute(ctx, r)
		return result, At(ctx, r, err)
	}
}

// Use calls use on the result of each record, and shows the progress.
func Use[T any](ctx context.Context, s *Source, results iter.Seq2[T, error], use func(T) error) error {
	return useAll(ctx, s.app.Progress("polytopes"), results, use)
}

func useAll[T any](ctx context.Context, progress func(done, total int64), results iter.Seq2[T, error], use func(T) error) error {
	var done int64
	for result, err := range results {
		if err != nil && ctx.Err() != nil {
			return fmt.Errorf("%w; %d finished", context.Cause(ctx), done)
		}
		if err == nil {
			err = use(result)
		}
		if err != nil {
			return err
		}
		done++
		progress(done, 0)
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
