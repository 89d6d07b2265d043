package eql

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/facetwork/facetwork/internal/kernel"
)

// rows is data by columns, in the variables of formulas.
type rows struct {
	x [][]float64
	y []float64
	// w multiplies the error of each row before it is squared.
	w []float64
	// For each positive variable, log is its logarithm and centred is that less
	// centre, its mean. For the others both are nil.
	log, centred [][]float64
	centre       []float64
}

// newRows takes up to limit rows from the start of d.
func newRows(d *Data, f frame, vars []*atom, limit int) *rows {
	n, width := min(limit, len(d.Y)), len(vars)
	d = &Data{X: d.X[:n], Y: d.Y, Weights: d.Weights}
	r := &rows{x: make([][]float64, width), y: d.Y[:n], w: make([]float64, n),
		log: make([][]float64, width), centred: make([][]float64, width), centre: make([]float64, width)}
	for i := range n {
		r.w[i] = math.Sqrt(weightOf(d.Weights, i))
	}
	kernel.Scale(r.w, 1/rms(r.w), r.w)
	for j, v := range vars {
		r.x[j] = d.column(j)
		shift(r.x[j], -f.inputs[j].Origin)
		if !v.positive {
			continue
		}
		r.log[j] = make([]float64, n)
		kernel.Log(r.log[j], r.x[j])
		r.centre[j] = stat.Mean(r.log[j], nil)
		r.centred[j] = slices.Clone(r.log[j])
		shift(r.centred[j], -r.centre[j])
	}
	return r
}

// part returns up to n rows from the row start on. They share memory with r.
func (r *rows) part(start, n int) *rows {
	end := min(start+n, len(r.y))
	cut := func(columns [][]float64) [][]float64 {
		columns = slices.Clone(columns)
		for j, c := range columns {
			if c != nil {
				columns[j] = c[start:end]
			}
		}
		return columns
	}
	return &rows{cut(r.x), r.y[start:end], r.w[start:end], cut(r.log), cut(r.centred), r.centre}
}

// withOwnColumn returns the same rows with a copy of column j, for the caller to perturb.
func (r *rows) withOwnColumn(j int) *rows {
	other := r.part(0, len(r.y))
	other.x[j] = slices.Clone(r.x[j])
	return other
}

func rms(x []float64) float64 { return math.Sqrt(kernel.Dot(x, x) / float64(len(x))) }

// sign returns 1 or -1 if every x has that sign, and otherwise 0.
func sign(x []float64) float64 {
	s := math.Copysign(1, x[0])
	for _, v := range x {
		if !(s*v > 0) {
			return 0
		}
	}
	return s
}

// raise sets dst to x to the power p. They must not overlap.
func raise(dst, x []float64, p float64) {
	size := math.Abs(p)
	switch {
	case p == 0:
		kernel.Fill(dst, 1)
	case whole(2*p) && size <= 16:
		if whole(p) {
			copy(dst, x)
		} else {
			kernel.Sqrt(dst, x)
		}
		for range int(math.Ceil(size)) - 1 {
			kernel.Mul(dst, dst, x)
		}
		if p < 0 {
			invert(dst, dst)
		}
	case whole(p):
		for i := range dst {
			dst[i] = math.Pow(x[i], p)
		}
	default:
		kernel.Log(dst, x)
		kernel.Scale(dst, p, dst)
		kernel.Exp(dst, dst)
	}
}

var ones = slices.Repeat([]float64{1}, 1024)

// invert sets dst to 1/x.
func invert(dst, x []float64) {
	for part := range slices.Chunk(dst, len(ones)) {
		kernel.Div(part, ones, x)
		x = x[len(part):]
	}
}

// shift adds c to each element of x.
func shift(x []float64, c float64) {
	for part := range slices.Chunk(x, len(ones)) {
		kernel.AddScaled(part, c, ones)
	}
}
