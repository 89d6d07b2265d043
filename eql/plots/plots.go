package plots

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"io"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	_ "gonum.org/v1/plot/vg/vgimg" // registers png
	_ "gonum.org/v1/plot/vg/vgpdf" // registers pdf
	_ "gonum.org/v1/plot/vg/vgsvg" // registers svg

	"github.com/facetwork/facetwork/eql"
)

// Options sets up [Write].
type Options struct {
	// Format is one of [Formats]; default "png".
	Format string
	// Test is further data to draw, in another colour.
	Test *eql.Data
}

// Formats returns the formats that Write knows.
func Formats() []string { return []string{"png", "svg", "pdf"} }

// maxPoints is the most points drawn of one data set, and maxTitle the most letters of the formula.
const maxPoints, maxTitle = 2000, 140

var (
	blue   = color.NRGBA{0, 114, 178, 255}
	orange = color.NRGBA{230, 130, 0, 255}
	grey   = color.NRGBA{70, 70, 70, 255}
)

// series is a data set as it is drawn.
type series struct {
	name   string
	data   *eql.Data
	colour color.NRGBA
}

// Write draws the best formula of r over three panels: its predictions against
// the data d (or its curve, if it has one input), its residuals, and the error of
// each formula in r's table against its size.
func Write(w io.Writer, r *eql.Result, d *eql.Data, opts *Options) error {
	o := *cmp.Or(opts, new(Options))
	o.Format = cmp.Or(o.Format, "png")
	if !slices.Contains(Formats(), o.Format) {
		return fmt.Errorf("plots: the format %q is not one of %q", o.Format, Formats())
	}
	if r == nil || r.Best.Model == nil || len(r.Table) == 0 {
		return errors.New("plots: there is no result to draw")
	}
	sets := []series{{"data", d, blue}}
	if o.Test != nil {
		sets = []series{{"test", o.Test, orange}, sets[0]}
	}
	for _, s := range sets {
		if _, err := eql.Score(r.Best.Model, s.data); err != nil {
			return err
		}
	}
	canvas, err := draw.NewFormattedCanvas(36*vg.Centimeter, 12.5*vg.Centimeter, o.Format)
	if err != nil {
		return err
	}
	panels := []*plot.Plot{fitPanel(r.Best.Model, sets), residualPanel(r.Best.Model, sets), sizePanel(r)}
	page, heading := draw.New(canvas), panels[0].Title.TextStyle
	heading.Font.Size = 15
	title := r.Best.Model.Target() + " = " + r.Best.Formula.String()
	if letters := []rune(title); len(letters) > maxTitle {
		title = string(letters[:maxTitle]) + " …"
	}
	page.FillText(heading, vg.Point{X: page.Center().X, Y: page.Max.Y - 8}, title)
	tiles := draw.Tiles{Rows: 1, Cols: 3, PadX: 24, PadTop: 38, PadBottom: 8, PadLeft: 8, PadRight: 16}
	for i, panel := range panels {
		panel.Draw(tiles.At(page, i, 0))
	}
	_, err = canvas.WriteTo(w)
	return err
}

func newPanel(title, x, y string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, x, y
	p.Legend.Top, p.Legend.Left = true, true
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(roundTicks), plot.TickerFunc(roundTicks)
	return p
}

// drawable reports whether an axis can hold v.
func drawable(v float64) bool { return math.Abs(v) <= 10*eql.MaxValue }

// scatter adds a point for evenly spaced rows of each set.
func scatter(p *plot.Plot, sets []series, point func(x []float64, y float64) plotter.XY) {
	for _, s := range sets {
		var points plotter.XYs
		for i := 0; i < len(s.data.X); i += (len(s.data.X)-1)/maxPoints + 1 {
			if xy := point(s.data.X[i], s.data.Y[i]); drawable(xy.X) && drawable(xy.Y) {
				points = append(points, xy)
			}
		}
		dots := glyphs(points, s.colour, 2.5, draw.CircleGlyph{})
		key := *dots
		if len(points) > 200 {
			s.colour.A = 130
			dots.Color, dots.Radius = s.colour, 1.4
		}
		p.Add(dots)
		if len(sets) > 1 {
			p.Legend.Add(s.name, &key)
		}
	}
}

func glyphs(points plotter.XYs, colour color.Color, radius vg.Length, shape draw.GlyphDrawer) *plotter.Scatter {
	return &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: colour, Radius: radius, Shape: shape}}
}

// curve adds the graph of f over the panel's range, broken where f is undefined
// or leaves the panel by far.
func curve(p *plot.Plot, f func(float64) float64) {
	const steps = 600
	lo, hi, margin := p.X.Min, p.X.Max, p.Y.Max-p.Y.Min
	bottom, top := p.Y.Min-margin, p.Y.Max+margin
	var piece plotter.XYs
	for i := range steps + 2 {
		x := lo + (hi-lo)*float64(i)/steps
		if y := f(x); i <= steps && y >= bottom && y <= top {
			piece = append(piece, plotter.XY{X: x, Y: y})
		} else if piece != nil {
			p.Add(&plotter.Line{XYs: piece, LineStyle: draw.LineStyle{Color: grey, Width: 0.8}})
			piece = nil
		}
	}
}

func fitPanel(m *eql.Model, sets []series) *plot.Plot {
	if inputs := m.Inputs(); len(inputs) == 1 {
		p := newPanel("Data and formula", inputs[0], m.Target())
		scatter(p, sets, func(x []float64, y float64) plotter.XY { return plotter.XY{X: x[0], Y: y} })
		curve(p, func(x float64) float64 { return m.Predict([]float64{x}) })
		return withRoom(p)
	}
	p := newPanel("Predicted against actual", "actual "+m.Target(), "predicted "+m.Target())
	scatter(p, sets, func(x []float64, y float64) plotter.XY { return plotter.XY{X: y, Y: m.Predict(x)} })
	curve(p, func(y float64) float64 { return y })
	return withRoom(p)
}

func residualPanel(m *eql.Model, sets []series) *plot.Plot {
	p := newPanel("Residuals", "predicted "+m.Target(), "actual − predicted")
	scatter(p, sets, func(x []float64, y float64) plotter.XY {
		predicted := m.Predict(x)
		return plotter.XY{X: predicted, Y: y - predicted}
	})
	curve(p, func(float64) float64 { return 0 })
	return withRoom(p)
}

// withRoom frees the top of a panel for the legend, and widens a range so narrow
// that its ticks could not be told apart.
func withRoom(p *plot.Plot) *plot.Plot {
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		if a.Min > a.Max {
			a.Min, a.Max = 0, 0
		}
		if least := max(1e-9*math.Abs(a.Max), 1e-100); a.Max-a.Min < least {
			a.Min, a.Max = a.Min-least, a.Max+least
		}
	}
	p.Y.Max += 0.12 * (p.Y.Max - p.Y.Min)
	return p
}

func sizePanel(r *eql.Result) *plot.Plot {
	p := newPanel("Error against size", "size of the formula", "RMS error on held-out rows")
	p.Legend.Left = false
	// An exact fit has no place on a logarithmic axis.
	floor := max(1e-16*r.Table[0].Validation.RMSE, 1e-100)
	points := func(candidates ...eql.Candidate) (xys plotter.XYs) {
		for _, c := range candidates {
			if y := math.Log10(max(c.Validation.RMSE, floor)); drawable(y) {
				xys = append(xys, plotter.XY{X: float64(c.Formula.Size()), Y: y})
			}
		}
		return xys
	}
	table, chosen := points(r.Table...), glyphs(points(r.Best), color.Black, 6, draw.RingGlyph{})
	line := &plotter.Line{XYs: table, StepStyle: plotter.PostStep, LineStyle: draw.LineStyle{Color: blue, Width: 1}}
	p.Add(line, glyphs(table, blue, 2.5, draw.CircleGlyph{}), chosen)
	p.Legend.Add("chosen", chosen)
	p.X.Min, p.X.Max = 0, max(p.X.Max+2, 5)
	p.Y.Min, p.Y.Max = p.Y.Min-0.3, p.Y.Max+0.3
	p.Y.Tick.Marker = plot.TickerFunc(logTicks)
	return p
}

// roundTicks labels the multiples of 1, 2 or 5 times a power of ten, so that zero
// is always among them.
func roundTicks(lo, hi float64) []plot.Tick {
	step := math.Pow10(int(math.Floor(math.Log10((hi - lo) / 7))))
	for _, factor := range []float64{2, 2.5, 2} {
		if hi-lo > 7*step {
			step *= factor
		}
	}
	var ticks []plot.Tick
	for k := int64(math.Ceil(lo / step)); float64(k)*step <= hi && len(ticks) < 10; k++ {
		v := float64(k) * step
		ticks = append(ticks, plot.Tick{Value: v, Label: strconv.FormatFloat(v, 'g', 12, 64)})
	}
	return ticks
}

// logTicks labels an axis of logarithms with the powers of ten and, where they are
// few, 2 and 5 times them.
func logTicks(lo, hi float64) []plot.Tick {
	var ticks []plot.Tick
	for e := int(math.Floor(lo)); float64(e) <= hi; e++ {
		for _, m := range []float64{1, 2, 5} {
			if v := math.Log10(m) + float64(e); v >= lo && v <= hi && (m == 1 || hi < lo+3) {
				ticks = append(ticks, plot.Tick{Value: v, Label: strconv.FormatFloat(m*math.Pow10(e), 'g', 3, 64)})
			}
		}
	}
	return ticks
}
