package eql

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
)

func randomMatrix(seed uint64, rows, columns int, size float64) *mat.Dense {
	rng, m := rand.New(rand.NewPCG(seed, 9)), mat.NewDense(rows, columns, nil)
	m.Apply(func(_, _ int, _ float64) float64 { return size * (2*rng.Float64() - 1) }, m)
	return m
}

// requireSlopes compares grad with central differences of f by each element of m.
func requireSlopes(t *testing.T, grad, m *mat.Dense, f func() float64, name string) {
	t.Helper()
	const h = 1e-6
	require.Positive(t, mat.Norm(grad, 2), name)
	grad.Apply(func(i, j int, g float64) float64 {
		old := m.At(i, j)
		m.Set(i, j, old+h)
		up := f()
		m.Set(i, j, old-h)
		down := f()
		m.Set(i, j, old)
		require.InDelta(t, (up-down)/(2*h), g, 1e-7+1e-6*math.Abs(g), "%s, element %d, %d", name, i, j)
		return g
	}, grad)
}

func TestEveryLayerAgainstFiniteDifferences(t *testing.T) {
	stacks := map[string][]Layer{"mixed": {everyUnit(1), Dense(3, mixer), Dense(2, Identity)}}
	for _, g := range everyUnit(1).Units {
		stacks[g.Unit.Name] = []Layer{Dense(2, g.Unit)}
		stacks["deep "+g.Unit.Name] = []Layer{Dense(3, Tanh), Dense(2, g.Unit), Dense(1, Identity)}
	}
	for name, layers := range stacks {
		n, err := NewNetwork(3, layers...)
		require.NoError(t, err)
		_, outputs := n.Dims()
		x, slopes := randomMatrix(1, 37, 3, 0.3), randomMatrix(2, 37, outputs, 1)
		loss := func() float64 {
			y, err := n.Predict(x)
			require.NoError(t, err)
			y.MulElem(y, slopes)
			return mat.Sum(y)
		}
		pass, err := n.Forward(x)
		require.NoError(t, err)
		_, err = pass.Backward(randomMatrix(3, 37, outputs, 1))
		require.NoError(t, err)
		grad, err := pass.Backward(slopes)
		require.NoError(t, err)
		requireSlopes(t, grad.Inputs, x, loss, name)
		for i, weights := range n.Weights() {
			requireSlopes(t, grad.Weights[i], weights, loss, name)
		}
	}
}

func TestNetworkAndModelAgree(t *testing.T) {
	d := sample(1, 40, 3, 2, 9, 0, quadric)
	x, y, err := d.Matrices()
	require.NoError(t, err)
	again, err := NewData(x, y)
	require.NoError(t, err)
	require.Equal(t, d, again)

	m := randomModel(1, d, 0.2, everyUnit(1), Dense(1, Identity))
	want, err := PredictRows(m, x)
	require.NoError(t, err)
	n, err := m.Network()
	require.NoError(t, err)
	pass, err := n.Forward(x)
	require.NoError(t, err)
	require.True(t, mat.EqualApprox(want, pass.Output(), 1e-12))
	require.Equal(t, pass.Output(), pass.Activations()[2])

	two, err := NewNetwork(3, Dense(4, mixer), Dense(2, Product))
	require.NoError(t, err)
	both, err := two.Predict(x)
	require.NoError(t, err)
	for k := range 2 {
		one, err := two.Model(k, nil)
		require.NoError(t, err)
		got, err := PredictRows(one, x)
		require.NoError(t, err)
		require.True(t, mat.EqualApprox(both.ColView(k), got, 1e-12))
	}
}

// Each of these has its minimum in closed form, on one input that is always 1 or always ±1.
func TestMinimizeReachesKnownMinima(t *testing.T) {
	ones, signs := mat.NewDense(4, 1, []float64{1, 1, 1, 1}), mat.NewDense(4, 1, []float64{1, -1, 1, -1})
	outlier := mat.NewDense(4, 1, []float64{0, 0, 0, 100})
	for name, c := range map[string]struct {
		problem Problem
		method  Method
		want    float64
	}{
		"weighted mean": {Problem{X: ones, Y: signs, Weights: []float64{3, 1, 3, 1}}, nil, 0.5},
		"Huber":         {Problem{X: ones, Y: outlier, Loss: Huber(0.6)}, nil, 0.2},
		"ridge":         {Problem{X: signs, Y: signs, Penalty: L2(1)}, GradientDescent{Momentum: 0.5}, 0.5},
		"lasso":         {Problem{X: signs, Y: signs, Penalty: L1(0.5)}, Adam{}, 0.75},
		"own penalty":   {Problem{X: signs, Y: signs, Penalty: struct{ Penalty }{L1(0.5)}}, GradientDescent{}, 0.75},
	} {
		n, err := NewNetwork(1, Dense(1, Identity))
		require.NoError(t, err)
		_, err = Minimize(t.Context(), n, c.problem, &Settings{Steps: 2000, Rate: 0.01, Schedule: Constant}, c.method)
		require.NoError(t, err)
		y, err := n.Predict(ones)
		require.NoError(t, err)
		require.InDelta(t, c.want, y.At(0, 0), 0.03, name)
	}
}

func TestTrainTakesTheSamePieces(t *testing.T) {
	d := &Data{X: [][]float64{{1}, {1}, {1}}, Y: []float64{0, 1, 100}, Weights: []float64{1, 8, 1}}
	m, err := Train(t.Context(), d, &Options{Layers: []Layer{}, Steps: 3000, Rate: 0.05, Scaling: ScaleNone,
		Loss: Huber(0.1), Penalty: L2(1e-3), Method: GradientDescent{Momentum: 0.9}})
	require.NoError(t, err)
	require.InDelta(t, 1, m.Predict([]float64{1}), 0.02)
}

func TestRecordStopsMinimize(t *testing.T) {
	n, err := NewNetwork(2, Dense(1, Sin))
	require.NoError(t, err)
	enough, steps := errors.New("enough"), 0
	record := func(step int, _ float64) error {
		steps = step
		if step == 7 {
			return enough
		}
		return nil
	}
	problem := Problem{X: randomMatrix(1, 9, 2, 1), Y: randomMatrix(2, 9, 1, 1)}
	_, err = Minimize(t.Context(), n, problem, &Settings{Record: record}, nil)
	require.ErrorIs(t, err, enough)
	require.Equal(t, 7, steps)
}

func TestBadProblems(t *testing.T) {
	n, err := NewNetwork(2, Dense(2, Sin))
	require.NoError(t, err)
	good, bad := randomMatrix(1, 5, 2, 1), randomMatrix(1, 5, 2, 1)
	bad.Set(3, 1, math.NaN())
	for want, p := range map[string]Problem{
		"no rows":                     {X: &mat.Dense{}, Y: good},
		"no targets":                  {X: good},
		"3 columns, but":              {X: randomMatrix(1, 5, 3, 1), Y: good},
		"but 4 of targets":            {X: good, Y: randomMatrix(1, 4, 2, 1)},
		"has 2 outputs":               {X: good, Y: randomMatrix(1, 5, 1, 1)},
		"need a target for each":      {X: good, Y: randomMatrix(1, 5, 1, 1), Loss: Huber(1)},
		"row 3, column 1 of Y is NaN": {X: good, Y: bad},
		"row 1: the weight is -1":     {X: good, Y: good, Weights: []float64{1, -1, 1, 1, 1}},
		"L1 must":                     {X: good, Y: good, Penalty: L1(-1)},
	} {
		_, err := Minimize(t.Context(), n, p, nil, nil)
		require.ErrorContains(t, err, want)
	}
	_, err = NewNetwork(2, Layer{})
	require.ErrorContains(t, err, "no units")
	_, err = (&Network{}).Forward(good)
	require.ErrorContains(t, err, "no layers")
	_, err = n.Model(2, nil)
	require.ErrorContains(t, err, "no output 2")
}
