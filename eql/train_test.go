package eql

import (
	"context"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPaperNetworkLearnsAQuadratic(t *testing.T) {
	d := sample(1, 2000, 22, -2, 2, 0.01, quadric)
	o := PaperOptions()
	o.Steps = 6000
	m, err := Train(t.Context(), d, o)
	require.NoError(t, err)
	require.Equal(t, 45, m.net.layers[0].rows)
	q, err := m.Quadratic()
	require.NoError(t, err)
	require.InDelta(t, 1, q.Pairs[1][0], 0.1)
	require.InDelta(t, -0.5, q.Pairs[2][2], 0.1)
	require.InDelta(t, 0, q.Pairs[9][4], 0.02)
	clipped := 0
	for _, x := range sample(2, 200, 22, -6, 6, 0, quadric).X {
		v := q.Constant
		for i := range x {
			v += q.Linear[i] * x[i]
			for j, c := range q.Pairs[i] {
				v += c * x[i] * x[j]
			}
		}
		if v < 0 {
			clipped++
		}
		require.InDelta(t, max(0, v), m.Predict(x), 1e-10)
	}
	require.Positive(t, clipped)
}

func TestPhasedSchedulePrunes(t *testing.T) {
	d := sample(1, 1000, 6, -1, 1, 0.01, quadric)
	m, err := Train(t.Context(), d, &Options{L1: 0.003, Steps: 5000,
		Layers: []Layer{{Units: []Group{{Identity, 2}, {Product, 4}}}}})
	require.NoError(t, err)
	require.Less(t, score(m, sample(2, 500, 6, -2, 2, 0, quadric)).RMSE, 0.03)
	f, err := m.Formula()
	require.NoError(t, err)
	require.NotRegexp(t, "x[456]", f.String())
}

func TestDivisionTrains(t *testing.T) {
	law := func(x []float64) float64 { return x[0] / (x[1] + 1.2) }
	m, err := Train(t.Context(), sample(1, 500, 2, -1, 1, 0, law),
		&Options{Layers: []Layer{}, Output: Div, Steps: 6000, Rate: 0.01})
	require.NoError(t, err)
	require.InDelta(t, law([]float64{5, 3}), m.Predict([]float64{5, 3}), 0.01)
}

func TestTrainIgnoresWorkerCount(t *testing.T) {
	d := sample(1, 200, 3, -1, 1, 0.01, quadric)
	run := func(workers int, seed uint64) []byte {
		var done, total int64
		m, err := Train(t.Context(), d, &Options{Restarts: 4, Steps: 200, L1: 1e-3, Workers: workers, Seed: seed,
			Progress: func(d, t int64) { done, total = d, t }})
		require.NoError(t, err)
		require.Equal(t, [2]int64{800, 800}, [2]int64{done, total})
		return saved(t, m)
	}
	require.Equal(t, run(1, 5), run(3, 5))
	require.NotEqual(t, run(1, 5), run(1, 6))
}

func TestRestartsAreSelectedOnValidation(t *testing.T) {
	d, v := sample(1, 200, 3, -1, 1, 0, quadric), sample(2, 100, 3, -3, 3, 0, quadric)
	var mse []float64
	for restarts := 1; restarts <= 6; restarts++ {
		m, err := Train(t.Context(), d, &Options{Restarts: restarts, Steps: 100, Validation: v})
		require.NoError(t, err)
		mse = append(mse, -score(m, v).MSE)
	}
	require.IsNonDecreasing(t, mse)
	require.Greater(t, mse[5], mse[0])
}

func TestWarmStart(t *testing.T) {
	d := sample(1, 300, 3, -1, 1, 0, quadric)
	first, err := Train(t.Context(), d, &Options{Steps: 1000})
	require.NoError(t, err)
	before := saved(t, first)
	warm, err := Train(t.Context(), d, &Options{Steps: 100, Rate: 1e-3, Start: first})
	require.NoError(t, err)
	require.Less(t, score(warm, d).RMSE, 1.2*score(first, d).RMSE)
	require.NotEqual(t, before, saved(t, warm))
	require.Equal(t, before, saved(t, first))
	_, err = Train(t.Context(), sample(1, 30, 4, -1, 1, 0, quadric), &Options{Start: first})
	require.ErrorContains(t, err, "but the model")
}

func TestBalancedSampling(t *testing.T) {
	d := &Data{}
	for i := range 100 {
		g := min(i/90, 1)
		d.X, d.Y, d.Groups = append(d.X, []float64{1}), append(d.Y, float64(g)), append(d.Groups, g)
	}
	for balance, want := range map[bool]float64{false: 0.1, true: 0.5} {
		m, err := Train(t.Context(), d, &Options{Layers: []Layer{}, Steps: 2000, Balance: balance})
		require.NoError(t, err)
		require.InDelta(t, want, m.Predict([]float64{1}), 0.02)
	}
	part, rest, err := d.SplitBalanced(4, 1)
	require.NoError(t, err)
	require.Equal(t, []float64{0, 0, 0, 0, 1, 1, 1, 1}, part.Y)
	require.Len(t, rest.Y, 92)
	_, _, err = d.SplitBalanced(11, 1)
	require.ErrorContains(t, err, "cannot draw 11 rows from the 10 of group 1")
}

func TestDivergenceIsAnError(t *testing.T) {
	d := sample(1, 100, 3, -1, 1, 0, quadric)
	squares := Dense(4, Square)
	for _, o := range []*Options{
		{Rate: 1e3, Steps: 200},
		{Rate: 1e6, Steps: 200, Layers: []Layer{squares, squares, squares, squares, squares, squares}},
	} {
		m, err := Train(t.Context(), d, o)
		require.ErrorIs(t, err, ErrDiverged)
		require.ErrorContains(t, err, "lower Rate")
		require.Nil(t, m)
	}
}

func TestCancelKeepsTheWork(t *testing.T) {
	d := sample(1, 100, 3, -1, 1, 0, quadric)
	ctx, cancel := context.WithCancel(t.Context())
	m, err := Train(ctx, d, &Options{Steps: 1e9, Progress: func(_, _ int64) { cancel() }})
	require.ErrorIs(t, err, context.Canceled)
	require.Less(t, score(m, d).RMSE, 0.5)
}

func TestBadArguments(t *testing.T) {
	good := sample(1, 10, 3, -1, 1, 0, quadric)
	renamed := *Sin
	for want, c := range map[string]struct {
		d *Data
		o *Options
	}{
		"no rows":                   {nil, nil},
		`row 1: "x1" is NaN`:        {&Data{X: [][]float64{{1}, {math.NaN()}}, Y: []float64{1, 2}}, nil},
		`row 0: "y" is +Inf`:        {&Data{X: [][]float64{{1}}, Y: []float64{math.Inf(1)}}, nil},
		"row 1 has 2 inputs":        {&Data{X: [][]float64{{1}, {1, 2}}, Y: []float64{1, 2}}, nil},
		"but 0 target":              {&Data{X: [][]float64{{1}}}, nil},
		"empty or repeated":         {&Data{X: [][]float64{{1, 2}}, Y: []float64{1}, Names: []string{"a", "a"}}, nil},
		"needs Data.Groups":         {good, &Options{Balance: true}},
		"Batch must":                {good, &Options{Batch: -1}},
		"must be finite":            {good, &Options{Rate: math.NaN()}},
		"dropout 1":                 {good, &Options{Layers: []Layer{{Dropout: 1}}}},
		"unit is nil":               {good, &Options{Layers: []Layer{Dense(1, nil)}}},
		"0 to 4096 units":           {good, &Options{Layers: []Layer{Dense(math.MaxInt, Sin)}}},
		"taken by a built-in":       {good, &Options{Output: &renamed}},
		"validation data has the i": {good, &Options{Validation: sample(1, 10, 4, -1, 1, 0, quadric)}},
	} {
		_, err := Train(t.Context(), c.d, c.o)
		require.ErrorContains(t, err, want)
	}
}

func TestErrorMeasures(t *testing.T) {
	e, err := Compare([]float64{0, 2, 4}, []float64{1, 1, 7})
	require.NoError(t, err)
	require.Equal(t, 1, e.Zeros)
	require.InDeltaSlice(t, []float64{11. / 3, math.Sqrt(11. / 3), 5. / 3, 3, 1 - 11./8, 62.5, 2, 3},
		[]float64{e.MSE, e.RMSE, e.MAE, e.Max, e.R2, e.MAPE, e.MeanActual, e.MeanPredicted}, 1e-12)
}
