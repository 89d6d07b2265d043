package chart

import (
	"fmt"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/plotter"
)

// grid has its first row on top.
type grid [][]float64

func (g grid) Dims() (c, r int)   { return len(g), len(g) }
func (g grid) Z(c, r int) float64 { return g[len(g)-1-r][c] }
func (g grid) X(c int) float64    { return float64(c) }
func (g grid) Y(r int) float64    { return float64(r) }

func heatColours(low, high float64) palette.ColorMap {
	m := moreland.ExtendedBlackBody()
	m.SetMin(low)
	m.SetMax(high)
	return m
}

// Heat draws a square matrix whose rows and columns stand for 1, x0, x1 and so
// on. Values are clamped to the range, and NaN is grey.
func Heat(title string, z [][]float64, low, high float64) *Panel {
	p := newPanel(title, "", "")
	shades := heatColours(low, high).Palette(255)
	h := plotter.NewHeatMap(grid(z), shades)
	h.Min, h.Max, h.NaN = low, high, color.Gray{Y: 215}
	h.Underflow, h.Overflow = shades.Colors()[0], shades.Colors()[254]
	p.Add(h)
	var across, down plot.ConstantTicks
	for i := range z {
		name := "1"
		if i > 0 {
			name = fmt.Sprint("x", i-1)
		}
		across = append(across, plot.Tick{Value: float64(i), Label: name})
		down = append(down, plot.Tick{Value: float64(len(z) - 1 - i), Label: name})
	}
	p.X.Tick.Marker, p.Y.Tick.Marker = across, down
	p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/2, -1.15, -0.35
	return p
}

// HeatScale draws the colours of [Heat].
func HeatScale(label string, low, high float64) *Panel {
	p := newPanel(" ", "", label)
	p.Add(&plotter.ColorBar{ColorMap: heatColours(low, high), Vertical: true})
	p.HideX()
	p.share = 0.22
	return p
}
