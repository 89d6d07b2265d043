package eql

import (
	"cmp"
	"math"
	"strconv"
)

// Scaling says which columns are brought to mean 0 and variance 1 for training.
// Predictions and formulas are always in the data's own units.
type Scaling int

const (
	// ScaleAll scales the inputs and the target. Under an output unit other than
	// Identity the target is not shifted, so that its zero stays in place.
	ScaleAll Scaling = iota
	// ScaleInputs scales the inputs only.
	ScaleInputs
	// ScaleNone trains on the data as it is.
	ScaleNone
)

// column says how a column of the data is seen: by the network as
// (x - Shift) / Scale, and in formulas as x - Origin.
type column struct {
	Name   string  `json:"name"`
	Shift  float64 `json:"shift"`
	Scale  float64 `json:"scale"`
	Origin float64 `json:"origin,omitempty"`
}

func (c *column) scaled(x float64) float64 { return (x - c.Shift) / c.Scale }

// farFromZero is the ratio of mean to spread above which formulas use x - Origin
// as their variable. Powers of such an x, a year for example, would cancel.
const farFromZero = 30

// frame is the view of all columns.
type frame struct {
	inputs []column
	target column
}

func newFrame(d *Data, scaling Scaling, output *Unit) frame {
	var f frame
	for j, name := range d.names() {
		mean, spread := moments(d.column(j))
		c := column{Name: name, Scale: 1}
		if scaling != ScaleNone {
			c.Shift, c.Scale = mean, cmp.Or(spread, 1)
		}
		if spread > 0 && math.Abs(mean) > farFromZero*spread {
			c.Origin = roundWithin(mean, 2*spread, 1)
		}
		f.inputs = append(f.inputs, c)
	}
	f.target = column{Name: d.target(), Scale: 1}
	if scaling == ScaleAll {
		mean, spread := moments(d.Y)
		f.target.Scale = cmp.Or(spread, 1)
		if output == Identity {
			f.target.Shift = mean
		}
	}
	return f
}

// unscaled returns the frame in which the network sees the formula's variables.
func (f frame) unscaled() frame {
	u := frame{target: column{Name: f.target.Name, Scale: 1}}
	for _, c := range f.inputs {
		u.inputs = append(u.inputs, column{Name: c.Name, Shift: c.Origin, Scale: 1, Origin: c.Origin})
	}
	return u
}

// moments returns the mean and standard deviation by Welford's method, which
// gives exactly 0 for a constant column.
func moments(values []float64) (mean, spread float64) {
	for i, x := range values {
		d := x - mean
		mean += d / float64(i+1)
		spread += d * (x - mean)
	}
	return mean, math.Sqrt(spread / float64(len(values)))
}

// roundWithin returns x rounded to the fewest significant digits, but no fewer
// than digits, that stay within tolerance of it.
func roundWithin(x, tolerance float64, digits int) float64 {
	for ; digits < 17; digits++ {
		r, err := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
		if err == nil && math.Abs(r-x) <= tolerance {
			return r
		}
	}
	return x
}
