package eql

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
)

// hypot stands for a user's unit of two arguments.
var hypot = &Unit{Name: "hyp", Arity: 2,
	Value: func(a, b float64) float64 { return math.Sqrt(1 + a*a + 2*b*b) },
	Slope: func(a, b float64) (float64, float64) {
		r := math.Sqrt(1 + a*a + 2*b*b)
		return a / r, 2 * b / r
	},
	SymPy: "sqrt(1 + ({a})**2 + 2*({b})**2)", Go: "math.Sqrt(1 + math.Pow({a}, 2) + 2*math.Pow({b}, 2))",
}

// mixer stands for a user's unit of more arguments.
var mixer = &Unit{Name: "mixer", Arity: 3,
	Func: func(args, slopes []float64) float64 {
		sin, cos := math.Sincos(args[2])
		slopes[0], slopes[1], slopes[2] = sin, cos, args[0]*cos-args[1]*sin
		return args[0]*sin + args[1]*cos
	},
	SymPy: "(({a})*sin({c}) + ({b})*cos({c}))", Go: "(({a})*math.Sin({c}) + ({b})*math.Cos({c}))",
}

// sample draws rows from [lo, hi] in every input.
func sample(seed uint64, rows, inputs int, lo, hi, noise float64, f func(x []float64) float64) *Data {
	rng, d := rand.New(rand.NewPCG(seed, 7)), &Data{}
	for range rows {
		x := make([]float64, inputs)
		for j := range x {
			x[j] = lo + (hi-lo)*rng.Float64()
		}
		d.X, d.Y = append(d.X, x), append(d.Y, f(x)+noise*rng.NormFloat64())
	}
	return d
}

func quadric(x []float64) float64 { return 5 + x[0]*x[1] - 0.5*x[2]*x[2] + x[0] }

// everyUnit returns a layer with count of each unit.
func everyUnit(count int) Layer {
	var l Layer
	for _, u := range append(BuiltinUnits(), hypot, mixer) {
		l.Units = append(l.Units, Group{u, count})
	}
	return l
}

// randomModel returns an untrained model, a share of whose weights is zero.
func randomModel(seed uint64, d *Data, sparsity float64, layers ...Layer) *Model {
	rng := rand.New(rand.NewPCG(seed, 8))
	net := newNetwork(len(d.X[0]), layers)
	net.randomise(rng)
	for i := range net.layers {
		l := &net.layers[i]
		for r := range l.rows {
			row := l.row(net.w, r)
			row[l.in] += 0.3 * rng.Float64()
			for j := range l.in {
				row[j] *= 0.5
				if rng.Float64() < sparsity {
					row[j] = 0
				}
			}
		}
		for _, u := range l.nodes {
			if u.unit == Arcsin || u.unit == Arccos {
				floats.Scale(0.2, l.row(net.w, u.first))
			}
		}
	}
	return &Model{frame: newFrame(d, ScaleAll, net.last().nodes[0].unit), net: net}
}

func saved(tb testing.TB, m *Model) []byte {
	tb.Helper()
	var b bytes.Buffer
	require.NoError(tb, m.Save(&b))
	return b.Bytes()
}
