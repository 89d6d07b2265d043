// Package chart draws the few kinds of figure that the programs need.
package chart

import (
	"bytes"
	"errors"
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// colours can be told apart by the colour-blind (Okabe and Ito).
var colours = []color.Color{
	color.NRGBA{0, 114, 178, 255}, color.NRGBA{213, 94, 0, 255}, color.NRGBA{0, 158, 115, 255}, color.NRGBA{90, 90, 90, 255},
}

// Panel is one plot of a figure. It keeps its error for [PNG] to return.
type Panel struct {
	*plot.Plot
	err error
	// share is the panel's width, relative to the others.
	share float64
}

func newPanel(title, x, y string) *Panel {
	p := &Panel{Plot: plot.New(), share: 1}
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, x, y
	p.Legend.Top, p.Legend.Left, p.Legend.Padding = true, true, 3
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(roundTicks), plot.TickerFunc(roundTicks)
	return p
}

// roundTicks marks multiples of 1, 2 or 5 times a power of ten.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	step := math.Pow(10, math.Floor(math.Log10((high-low)/7)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > 7 {
			step *= factor
		}
	}
	for k := int(math.Ceil(low / step)); float64(k)*step <= high; k++ {
		ticks = append(ticks, plot.Tick{Value: float64(k) * step, Label: strconv.FormatFloat(float64(k)*step, 'g', 6, 64)})
	}
	return ticks
}

// Series is a named curve.
type Series struct {
	Name   string
	Points plotter.XYs
}

// At appends a point.
func (s *Series) At(x, y float64) { s.Points = append(s.Points, plotter.XY{X: x, Y: y}) }

// Add appends a point at a whole number.
func (s *Series) Add(x int, y float64) { s.At(float64(x), y) }

// Lines draws curves against h11.
func Lines(title, y string, series ...Series) *Panel {
	p := Marks(title, "h11", y, true, series...)
	p.Y.Min = min(p.Y.Min, 0)
	p.Y.Max *= 1.1
	return p
}

// Marks draws up to four series of points, joined by lines or not.
func Marks(title, x, y string, joined bool, series ...Series) *Panel {
	p := newPanel(title, x, y)
	glyphs := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.SquareGlyph{}, draw.CrossGlyph{}, draw.TriangleGlyph{}}
	for i, s := range series {
		line, marks, err := plotter.NewLinePoints(s.Points)
		if err != nil {
			p.err = err
			return p
		}
		line.Color, marks.Color, marks.Shape, marks.Radius = colours[i], colours[i], glyphs[i], vg.Length(2.5+0.7*float64(i))
		if !joined {
			line.Color = color.Transparent
		}
		p.Add(line, marks)
		if s.Name != "" {
			p.Legend.Add(s.Name, line, marks)
		}
	}
	return p
}

// Steps draws a number that keeps each value until the next point, and
// the last until end.
func Steps(title, x, y string, points plotter.XYs, end float64) *Panel {
	p := Marks(title, x, y, false, Series{Points: points})
	if len(points) == 0 {
		return p
	}
	line, err := plotter.NewLine(append(slices.Clip(points), plotter.XY{X: end, Y: points[len(points)-1].Y}))
	if err != nil {
		p.err = err
		return p
	}
	line.Color, line.StepStyle = colours[0], plotter.PostStep
	p.Add(line)
	p.X.Min = 0
	whole := !slices.ContainsFunc(points, func(point plotter.XY) bool { return point.Y != math.Round(point.Y) })
	if !whole {
		margin := max(0.05*(p.Y.Max-p.Y.Min), 1e-4*math.Abs(p.Y.Max))
		p.Y.Min, p.Y.Max = p.Y.Min-margin, p.Y.Max+margin
		return p
	}
	p.Y.Min, p.Y.Max = p.Y.Min-1, p.Y.Max+1
	p.Y.Tick.Marker = plot.TickerFunc(func(low, high float64) []plot.Tick {
		return slices.DeleteFunc(roundTicks(low, high), func(t plot.Tick) bool { return t.Value != math.Round(t.Value) })
	})
	return p
}

// Histogram counts values in equal bins from low to high. Those outside count in
// the outermost bins.
func Histogram(title, x string, values []float64, low, high float64, bins int, logCounts bool) *Panel {
	p := newPanel(title, x, "facets")
	h := &plotter.Histogram{Bins: make([]plotter.HistogramBin, bins), Width: (high - low) / float64(bins)}
	for _, v := range values {
		h.Bins[max(0, min(bins-1, int((v-low)/h.Width)))].Weight++
	}
	for i := range h.Bins {
		bin := &h.Bins[i]
		bin.Min, bin.Max = low+float64(i)*h.Width, low+float64(i+1)*h.Width
		if logCounts {
			bin.Weight, p.Y.Label.Text = math.Log10(1+bin.Weight), "log10(1 + facets)"
		}
	}
	h.FillColor, h.LineStyle = colours[0], draw.LineStyle{Color: color.White, Width: 0.3}
	p.Add(h)
	return p
}

// Span is a named range.
type Span struct {
	Name      string
	Low, High float64
}

// Spans draws ranges as bars, the first on top.
func Spans(title, x string, spans ...Span) *Panel {
	p := newPanel(title, x, "")
	var names plot.ConstantTicks
	for i, s := range spans {
		y := -float64(i)
		bar, err := plotter.NewLine(plotter.XYs{{X: s.Low, Y: y}, {X: s.High, Y: y}})
		if err != nil {
			p.err = err
			return p
		}
		bar.Color, bar.Width = colours[i], 16
		p.Add(bar)
		names = append(names, plot.Tick{Value: y, Label: s.Name})
	}
	p.Y.Tick.Marker, p.Y.Min, p.Y.Max = names, 0.5-float64(len(spans)), 0.5
	p.X.Min, p.X.Max = min(0, p.X.Min), 1.03*p.X.Max
	return p
}

// PNG draws panels side by side, on a canvas 26 cm wide and of the given height.
func PNG(centimetres float64, panels ...*Panel) ([]byte, error) {
	var err error
	total := 0.0
	for _, p := range panels {
		err, total = errors.Join(err, p.err), total+p.share
	}
	if err != nil {
		return nil, err
	}
	canvas := vgimg.NewWith(vgimg.UseWH(26*vg.Centimeter, vg.Length(centimetres)*vg.Centimeter), vgimg.UseDPI(150))
	whole, left := draw.New(canvas), vg.Length(0)
	for _, p := range panels {
		right := left + whole.Max.X*vg.Length(p.share/total)
		p.Draw(draw.Crop(whole, left+6, right-whole.Max.X-8, 4, -4))
		left = right
	}
	var b bytes.Buffer
	_, err = vgimg.PngCanvas{Canvas: canvas}.WriteTo(&b)
	return b.Bytes(), err
}
