package eql_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/facetwork/facetwork/eql"
)

// Kepler's third law, from the planets' distances in AU and periods in years.
func ExampleSearch() {
	planets := &eql.Data{
		Names: []string{"a"}, X: [][]float64{{0.387}, {0.723}, {1}, {1.524}, {5.203}, {9.537}, {19.19}, {30.07}},
		Target: "period", Y: []float64{0.241, 0.615, 1, 1.881, 11.86, 29.45, 84.02, 164.8},
	}
	result, err := eql.Search(context.Background(), planets, &eql.SearchOptions{Restarts: 8})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Best.Formula)
	fmt.Println(result.Best.Verdict.Explain())
	fmt.Printf("Pluto: %.0f years\n", result.Best.Model.Predict([]float64{39.48}))
	// Output:
	// 0.9995*a^1.5
	// The formula is as good as the noise allows: no structure was found in its residuals.
	// Pluto: 248 years
}

// A network of two products learns x·(x + 2) on [0, 1), and holds at 10.
func ExampleTrain() {
	d := &eql.Data{}
	for x := 0.0; x < 1; x += 0.01 {
		d.X, d.Y = append(d.X, []float64{x}), append(d.Y, x*(x+2))
	}
	options := &eql.Options{Layers: []eql.Layer{eql.Dense(2, eql.Product)}, Steps: 4000}
	model, err := eql.Train(context.Background(), d, options)
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := model.Save(&file); err != nil {
		log.Fatal(err)
	}
	loaded, err := eql.Load(file.Bytes())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", loaded.Predict([]float64{10}))
	// Output: 120.0
}

// A unit of your own takes part in a search like any other.
func ExampleUnit() {
	atan := &eql.Unit{
		Name: "atan", Arity: 1,
		Value: func(a, _ float64) float64 { return math.Atan(a) },
		Slope: func(a, _ float64) (float64, float64) { return 1 / (1 + a*a), 0 },
		LaTeX: `\arctan\left({a}\right)`, Go: "math.Atan({a})",
	}
	d := &eql.Data{Names: []string{"field"}}
	for x := -3.0; x < 3; x += 0.05 {
		d.X, d.Y = append(d.X, []float64{x}), append(d.Y, 1.5*math.Atan(2*x))
	}
	result, err := eql.Search(context.Background(), d, &eql.SearchOptions{Units: []*eql.Unit{atan}, Restarts: 16})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.6f\n", result.Best.Model.Predict([]float64{1000})/math.Atan(2000))
	// Output: 1.500000
}

// A network with two outputs, a unit of three arguments and a loss of its own
// learns x² + 1 and 2x - x² on [0, 1), and holds at 3.
func ExampleMinimize() {
	multiplyAdd := &eql.Unit{Name: "fma", Arity: 3, Func: func(args, slopes []float64) float64 {
		slopes[0], slopes[1], slopes[2] = args[1], args[0], 1
		return args[0]*args[1] + args[2]
	}}
	logCosh := func(slopes, outputs, targets []float64) (loss float64) {
		for k, y := range outputs {
			loss += math.Log(math.Cosh(y - targets[k]))
			slopes[k] = math.Tanh(y - targets[k])
		}
		return loss
	}
	x, y := mat.NewDense(100, 1, nil), mat.NewDense(100, 2, nil)
	for i := range 100 {
		v := float64(i) / 100
		x.Set(i, 0, v)
		y.SetRow(i, []float64{v*v + 1, 2*v - v*v})
	}
	net, err := eql.NewNetwork(1, eql.Dense(2, multiplyAdd), eql.Dense(2, eql.Identity))
	if err != nil {
		log.Fatal(err)
	}
	problem, settings := eql.Problem{X: x, Y: y, Loss: logCosh}, &eql.Settings{Steps: 4000, Rate: 0.02}
	if _, err := eql.Minimize(context.Background(), net, problem, settings, eql.Adam{}); err != nil {
		log.Fatal(err)
	}
	far, err := net.Predict(mat.NewDense(1, 1, []float64{3}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", far.RawRowView(0))
	// Output: [10.00 -3.00]
}

// One layer is set by hand, and run forwards and backwards.
func ExampleNetwork_Forward() {
	layer, err := eql.NewNetwork(2, eql.Dense(1, eql.Product))
	if err != nil {
		log.Fatal(err)
	}
	layer.Weights()[0].Copy(mat.NewDense(2, 3, []float64{1, 0, 0, 0, 1, 5})) // x1·(x2 + 5)
	pass, err := layer.Forward(mat.NewDense(1, 2, []float64{2, 3}))
	if err != nil {
		log.Fatal(err)
	}
	gradient, err := pass.Backward(mat.NewDense(1, 1, []float64{1}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pass.Output().At(0, 0), gradient.Inputs.RawRowView(0))
	// Output: 16 [8 2]
}
