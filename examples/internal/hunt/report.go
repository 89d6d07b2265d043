package hunt

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"time"

	"github.com/facetwork/facetwork/examples/internal/chart"
	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/hopper"
)

type reporter struct {
	*Hunt
	setup  *Setup
	best   *keeper
	image  *cli.File
	table  *cli.Table
	status func(string)
	// size is what a find's points are to its polytope.
	size    string
	printed int
	// warned says that a failure to save a find has been told.
	warned bool
	drawn  time.Time
}

func newReporter(ctx context.Context, h *Hunt, s *Setup) (r *reporter, err error) {
	r = &reporter{Hunt: h, setup: s, status: h.app.Status(), size: "vertices", drawn: time.Now()}
	if s.Game.Polar {
		r.size = "facets"
	}
	if h.plot == "" && h.Dir != "" {
		h.plot = filepath.Join(h.Dir, "best.png")
	}
	if r.best, err = newKeeper(ctx, h, s); err != nil {
		return nil, err
	}
	if r.image, err = h.app.NewFile("-plot", h.plot); err != nil {
		return nil, err
	}
	columns := []cli.Column{{Key: "best"}, {Key: r.size}}
	if h.Own != nil {
		columns[0].Width = len("-0.123456789012345")
	}
	if h.is(Neighbourly) {
		columns = append(columns, cli.Column{Key: "cyclic"}, cli.Column{Key: "types"})
	}
	r.table = h.app.NewTable(append(columns, cli.Column{Key: "reached"}, cli.Column{Key: "seconds", Width: 9},
		cli.Column{Key: "evaluations", Width: 13}, cli.Column{Key: "origin", Width: -1})...)
	return r, nil
}

// progress reports nothing until the best find is on disk.
func (r *reporter) progress(ctx context.Context, result hopper.Result) {
	if result.Best == nil {
		return
	}
	if err := r.best.update(ctx, result.Best); err != nil {
		if !r.warned {
			r.app.Warn(err.Error() + "; the search goes on, and will try again")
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
	r.status(fmt.Sprintf("best %s with %d %s, %d finds, %.3g evaluations, %v", result.Best.Decimal(),
		len(result.Best.Points), r.size, len(result.Finds),
		float64(result.Evaluations), time.Duration(result.Seconds)*time.Second))
	if time.Since(r.drawn) > time.Minute && !r.image.IsStream() {
		r.drawn = time.Now()
		_ = r.draw(result) // the last drawing reports its error
	}
}

func (r *reporter) row(find *hopper.Find, seconds float64, evaluations int64) *cli.Row {
	row := r.table.NewRow()
	if find != nil {
		row.Append("best", func(b []byte) []byte { return append(b, find.Decimal()...) })
		row.Int(r.size, len(find.Points))
		row.String("origin", find.Origin)
		if r.is(Neighbourly) && r.Types == 0 {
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
	if r.is(Neighbourly) {
		row.Int("types", result.Kinds)
	}
	if result.Fittest != nil {
		scores, _ := json.Marshal(result.Fittest) // scores are finite
		row.Append("fittest", func(b []byte) []byte { return append(b, scores...) })
	}
	if hops := result.Hops; hops.Tried > 0 {
		row.Int("hops", int(hops.Tried))
		row.Int("improving_hops", int(hops.Improving))
	}
	if result.Best == nil {
		return r.table.Print(row)
	}
	err := errors.Join(r.best.finish(ctx, result), r.draw(result))
	if r.Dir != "" || r.out != "" && r.best.saved == result.Best {
		return errors.Join(err, r.table.Print(row))
	}
	// A find that is in no file goes to the output, so that it is never lost.
	ext, failure := r.best.ext(ctx, result.Best)
	row.String("ext", string(ext))
	err = errors.Join(err, failure, r.table.Print(row))
	if !r.app.JSON {
		_, failure = fmt.Fprintf(r.app.Out, "\n%s", ext)
		err = errors.Join(err, failure)
	}
	return err
}

func (r *reporter) draw(result hopper.Result) error {
	if r.image == nil {
		return nil
	}
	png, err := chart.PNG(9, r.setup.History(result)...)
	if err != nil {
		return err
	}
	// A run that is resumed draws all that it drew before.
	if result.Reached || r.Dir != "" {
		return r.image.Write(cli.Bytes(png))
	}
	return r.image.WritePartial(cli.Bytes(png))
}

// History draws the best value against time and, where they are the point of the
// search, the fewest vertices at that value or the number of types.
func (s *Setup) History(result hopper.Result) []*chart.Panel {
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
	panels := []*chart.Panel{chart.Steps("Best find", "seconds", s.quantity, best.Points, result.Seconds)}
	if types {
		return append(panels, chart.Steps("Types found", "seconds", "types", detail.Points, result.Seconds))
	}
	if s.Options.Flexible {
		title := fmt.Sprintf("Smallest find of %s %.6g", s.quantity, value)
		return append(panels, chart.Steps(title, "seconds", "vertices", detail.Points, result.Seconds))
	}
	return panels
}
