package eql

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// NewData returns a copy of gonum matrices as data: a row of x for each element of y.
func NewData(x mat.Matrix, y mat.Vector) (*Data, error) {
	if x == nil || y == nil {
		return nil, errNoRows
	}
	rows, _ := x.Dims()
	d := &Data{X: make([][]float64, rows), Y: make([]float64, y.Len())}
	for i := range d.X {
		d.X[i] = mat.Row(nil, i, x)
	}
	for i := range d.Y {
		d.Y[i] = y.AtVec(i)
	}
	if err := d.Validate(); err != nil {
		return nil, err
	}
	return d, nil
}

// Matrices returns a copy of the inputs and the target as gonum matrices.
func (d *Data) Matrices() (*mat.Dense, *mat.VecDense, error) {
	if err := d.Validate(); err != nil {
		return nil, nil, err
	}
	x := mat.NewDense(len(d.X), len(d.X[0]), slices.Concat(d.X...))
	return x, mat.NewVecDense(len(d.Y), slices.Clone(d.Y)), nil
}

// PredictRows returns the prediction of p for each row of x.
func PredictRows(p Predictor, x mat.Matrix) (*mat.VecDense, error) {
	rows, columns := dims(x)
	if rows == 0 {
		return nil, errNoRows
	}
	if m, ok := p.(*Model); ok && columns != len(m.inputs) {
		return nil, fmt.Errorf("eql: the matrix has %d columns, but the model %d inputs", columns, len(m.inputs))
	}
	y, row := mat.NewVecDense(rows, nil), make([]float64, columns)
	for i := range rows {
		y.SetVec(i, p.Predict(mat.Row(row, i, x)))
	}
	return y, nil
}
