package searching

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/facetwork/facetwork/examples/internal/chart"
	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/search"
	"github.com/facetwork/facetwork/lattice/polyio/files"
)

type reporter struct {
	*Program
	setup   *search.Setup
	best    *search.Keeper
	image   *files.File
	table   *cli.Table
	printed int
	// warned says that a failure to save a find has been told.
	warned bool
	drawn  time.Time
}

func (p *Program) newReporter(ctx context.Context, s *search.Setup) (*reporter, error) {
	r := &reporter{Program: p, setup: s, drawn: time.Now()}
	out, err := p.NewFile("-out", p.out)
	if err != nil {
		return nil, err
	}
	if r.best, err = s.NewKeeper(ctx, out, p.out, p.comment()); errors.Is(err, search.ErrOtherSearch) {
		err = cli.Usagef("-out %v; name another file, or delete this one", err)
	}
	if err != nil {
		return nil, err
	}
	columns := []string{"best", s.Points()}
	if p.Own != nil {
		columns[0] = "best:18"
	}
	if p.Is(search.Neighbourly) {
		columns = append(columns, "cyclic", "types")
	}
	r.table = p.NewTable(append(columns, "reached", "seconds:9", "evaluations:13", "origin:-1")...)
	r.image, err = p.NewFile("-plot", p.plot)
	return r, err
}

func (p *Program) comment() string {
	return "command: " + p.Flags.Name() + " " + strings.Join(p.CommandLine, " ")
}

// progress reports nothing until the best find is on disk.
func (r *reporter) progress(ctx context.Context, result hopper.Result) {
	if result.Best == nil {
		return
	}
	if err := r.best.Update(ctx, result.Best); err != nil {
		if !r.warned {
			r.Warn(err.Error() + "; the search goes on, and will try again")
		}
		r.warned = true
		return
	}
	for ; r.live && r.printed < len(result.Finds); r.printed++ {
		find := &result.Finds[r.printed]
		row := r.row(find, find.Seconds, find.Evaluations)
		row.Int("find", r.printed+1)
		_ = r.table.Print(row) // the error is kept, and seen at the last write
	}
	r.Status(fmt.Sprintf("best %s with %d %s, %d finds, %.3g evaluations, %v", result.Best.Decimal(),
		len(result.Best.Points), r.setup.Points(), len(result.Finds),
		float64(result.Evaluations), time.Duration(result.Seconds)*time.Second))
	if time.Since(r.drawn) > time.Minute && !r.image.IsStream() {
		r.drawn = time.Now()
		_ = r.draw(result) // the last drawing reports its error
	}
}

func (r *reporter) row(find *hopper.Find, seconds float64, evaluations int64) *cli.Row {
	row := r.table.NewRow()
	if find != nil {
		row.Raw("best", find.Decimal())
		row.Int(r.setup.Points(), len(find.Points))
		row.String("origin", find.Origin)
		if r.Is(search.Neighbourly) && r.Types == 0 {
			row.Bool("cyclic", find.Trivial)
		}
	}
	row.Float("seconds", seconds, 2, math.Round)
	row.Int("evaluations", int(evaluations))
	return row
}

func (r *reporter) finish(ctx context.Context, result hopper.Result) error {
	row := r.row(result.Best, result.Seconds, result.Evaluations)
	row.Bool("reached", result.Reached)
	if r.Is(search.Neighbourly) {
		row.Int("types", result.Kinds)
	}
	if result.Fittest != nil {
		cli.SetJSON(row, "fittest", result.Fittest)
	}
	if hops := result.Hops; hops.Tried > 0 {
		row.Int("hops", int(hops.Tried))
		row.Int("improving_hops", int(hops.Improving))
	}
	if result.Best == nil {
		return r.table.Print(row)
	}
	err := errors.Join(r.best.Finish(ctx, result), r.draw(result))
	if r.dir != "" || r.out != "" && r.best.Has(result.Best) {
		return errors.Join(err, r.table.Print(row))
	}
	// A find that is in no file goes to the output, so that it is never lost.
	var ext strings.Builder
	err = errors.Join(err, r.setup.Game.Write(ctx, &ext, *result.Best, r.comment()))
	row.String("ext", ext.String())
	err = errors.Join(err, r.table.Print(row))
	if !r.JSON {
		_, _ = fmt.Fprintf(r.Out, "\n%s", &ext) // the error is kept, and seen at exit
	}
	return err
}

func (r *reporter) draw(result hopper.Result) error {
	if r.image == nil {
		return nil
	}
	png, err := chart.PNG(9, History(r.setup, result)...)
	if err != nil {
		return err
	}
	// A run that is resumed draws all that it drew before.
	return r.image.Save(result.Reached || r.dir != "", files.Bytes(png))
}

// History draws the best value against time and, where they are the point of the
// search, the fewest vertices at that value or the number of types.
func History(s *search.Setup, result hopper.Result) []*chart.Panel {
	var best, detail chart.Series
	value, fewest, types := math.Inf(-1), math.MaxInt, s.Options.Goal.Kinds > 0
	for _, f := range result.Finds {
		if f.Number() > value {
			value = f.Number()
			best.At(f.Seconds, value)
		}
		if f.Number() == result.Best.Number() && types {
			detail.At(f.Seconds, float64(len(detail.Points)+1))
		} else if f.Number() == result.Best.Number() && len(f.Points) < fewest {
			fewest = len(f.Points)
			detail.At(f.Seconds, float64(fewest))
		}
	}
	panels := []*chart.Panel{chart.Steps("Best find", "seconds", s.Quantity, best.Points, result.Seconds)}
	if types {
		return append(panels, chart.Steps("Types found", "seconds", "types", detail.Points, result.Seconds))
	}
	if s.Options.Flexible {
		title := fmt.Sprintf("Smallest find of %s %.6g", s.Quantity, value)
		return append(panels, chart.Steps(title, "seconds", "vertices", detail.Points, result.Seconds))
	}
	return panels
}
