package leastnorm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
)

// qr factorises independent rows, which can be added and removed.
type qr struct {
	// axes is an orthonormal basis whose first k members span the first k rows.
	axes [][]float64
	// rows[k] has the first k+1 coordinates of row k in that basis.
	rows [][]float64
	sum  []float64
}

func newQR(n int) *qr {
	f := &qr{axes: slices.Collect(slices.Chunk(make([]float64, n*n), n)), sum: make([]float64, n)}
	for i, axis := range f.axes {
		axis[i] = 1
	}
	return f
}

// coordinates sets d to those of a row in the basis.
func (f *qr) coordinates(d []float64, row Row) {
	for k, axis := range f.axes {
		d[k] = row.dot(axis)
	}
}

// combination turns the first coordinates of a vector into the weights that
// combine the rows to its projection on their span.
func (f *qr) combination(d []float64) {
	for k, row := range slices.Backward(f.rows) {
		d[k] /= row[k]
		floats.AddScaled(d[:k], -d[k], row[:k])
	}
}

// preimage turns values of the rows into the first coordinates of the shortest
// vector on which the rows take them.
func (f *qr) preimage(values []float64) {
	for k, row := range f.rows {
		values[k] = (values[k] - floats.Dot(row[:k], values[:k])) / row[k]
	}
}

// addTo adds to x the multiple of the vector whose coordinates, from the given
// axis on, are d.
func (f *qr) addTo(x []float64, multiple float64, from int, d []float64) {
	for k, c := range d {
		if c != 0 {
			floats.AddScaled(x, multiple*c, f.axes[from+k])
		}
	}
}

// add appends the row with coordinates d, which it overwrites. A Householder
// reflection of the unused axes leaves only the first of them in the row.
func (f *qr) add(d []float64) {
	k := len(f.rows)
	normal := d[k:]
	length := math.Copysign(floats.Norm(normal, 2), normal[0])
	f.rows = append(f.rows, append(d[:k:k], -length))
	normal[0] += length
	clear(f.sum)
	f.addTo(f.sum, 1/(length*normal[0]), k, normal)
	for i, c := range normal {
		if c != 0 {
			floats.AddScaled(f.axes[k+i], -c, f.sum)
		}
	}
}

// remove takes out row k. Each later row then has one coordinate too many, which
// a Givens rotation clears.
func (f *qr) remove(k int) {
	f.rows = slices.Delete(f.rows, k, k+1)
	for ; k < len(f.rows); k++ {
		length := math.Hypot(f.rows[k][k], f.rows[k][k+1])
		cos, sin := f.rows[k][k]/length, f.rows[k][k+1]/length
		for _, row := range f.rows[k:] {
			row[k], row[k+1] = cos*row[k]+sin*row[k+1], cos*row[k+1]-sin*row[k]
		}
		f.rows[k] = f.rows[k][:k+1]
		blas64.Implementation().Drot(len(f.axes), f.axes[k], 1, f.axes[k+1], 1, cos, sin)
	}
}
