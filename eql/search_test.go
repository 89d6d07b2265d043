package eql

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSearchExtrapolates(t *testing.T) {
	for name, law := range map[string]func(x []float64) float64{
		"F-3":      func(x []float64) float64 { return ((1+x[1])*math.Sin(math.Pi*x[0]) + x[1]*x[2]*x[3]) / 3 },
		"Division": func(x []float64) float64 { return math.Sin(math.Pi*x[0]) / (x[1]*x[1] + 1) },
	} {
		r, err := Search(t.Context(), sample(1, 3000, 4, -1, 1, 0.01, law), &SearchOptions{Restarts: 8})
		require.NoError(t, err)
		require.Less(t, score(r.Best.Model, sample(2, 1000, 4, -2, 2, 0.01, law)).RMSE, 0.02, "%s: %v", name, r.Best.Formula)
		require.Less(t, len(r.Best.Formula.String()), 80, name)
		for i, c := range r.Table[1:] {
			require.Greater(t, c.Formula.Size(), r.Table[i].Formula.Size())
			require.Less(t, c.Train.MSE+c.Validation.MSE, r.Table[i].Train.MSE+r.Table[i].Validation.MSE)
		}
	}
}

func TestSearchFindsExactConstants(t *testing.T) {
	gravity := func(x []float64) float64 { return 6.674e-11 * x[0] * x[1] / x[2] / x[2] }
	parabola := func(x []float64) float64 { return (x[0] - 2000) * (x[0] - 2000) / 4 }
	for want, d := range map[string]*Data{
		"x1*x2 - x3^2/2 + x1 + 5": sample(1, 100, 3, -1, 1, 0, quadric),
		"6.674e-11*x1*x2/x3^2":    sample(1, 100, 3, 1e20, 5e20, 0, gravity),
		"3*x1^1.4":                sample(1, 100, 1, 1, 9, 0, func(x []float64) float64 { return 3 * math.Pow(x[0], 1.4) }),
		"(x1 - 2000)^2/4":         sample(1, 100, 1, 1990, 2020, 0, parabola),
		"2*x1 + 1":                {X: [][]float64{{1, 7}, {2, 7}, {3, 7}, {4, 7}, {5, 7}}, Y: []float64{3, 5, 7, 9, 11}},
		"0.1":                     sample(1, 20, 2, 0, 1, 0, func([]float64) float64 { return 0.1 }),
		"0":                       sample(1, 20, 2, 0, 1, 0, func([]float64) float64 { return 0 }),
	} {
		r, err := Search(t.Context(), d, &SearchOptions{Restarts: 2})
		require.NoError(t, err)
		assert.Equal(t, want, r.Best.Formula.String())
		assert.Equal(t, Exact, r.Best.Verdict, want)
	}
}

func TestSearchFindsNoLawInNoise(t *testing.T) {
	d := sample(1, 100, 3, -1, 1, 1, func([]float64) float64 { return 4 })
	r, err := Search(t.Context(), d, &SearchOptions{Restarts: 6})
	require.NoError(t, err)
	require.Equal(t, 1, r.Best.Formula.Size(), r.Best.Formula)
	require.Equal(t, NothingFound, r.Best.Verdict)
}

func TestSearchWritesLawsAsPeopleDo(t *testing.T) {
	for want, law := range map[string]func(x []float64) float64{
		"x1*x2*x3*log(x5/x4)":       func(x []float64) float64 { return x[0] * x[1] * x[2] * math.Log(x[4]/x[3]) },
		"x1/sqrt(1 - x2^2/x5^2)":    func(x []float64) float64 { return x[0] / math.Sqrt(1-x[1]*x[1]/(x[4]*x[4])) },
		"x1*(x2^2 + x3^2 + x4^2)/2": func(x []float64) float64 { return x[0] * (x[1]*x[1] + x[2]*x[2] + x[3]*x[3]) / 2 },
		"x1*x2/(4*pi*x3^2)":         func(x []float64) float64 { return x[0] * x[1] / (4 * math.Pi * x[2] * x[2]) },
		"arcsin(x1/x5)":             func(x []float64) float64 { return math.Asin(x[0] / x[4]) },
		"exp(-x1^2/(2*x2^2))/(sqrt(2*pi)*x2)": func(x []float64) float64 {
			return math.Exp(-x[0]*x[0]/(2*x[1]*x[1])) / (math.Sqrt(2*math.Pi) * x[1])
		},
	} {
		for noise, verdict := range map[float64]Verdict{0: Exact, 0.001: WithinNoise} {
			d := sample(1, 300, 5, 1, 3, noise, func(x []float64) float64 {
				x[4] += 2.5
				return law(x)
			})
			r, err := Search(t.Context(), d, &SearchOptions{Restarts: 4})
			require.NoError(t, err)
			assert.Equal(t, want, r.Best.Formula.String(), "noise %v", noise)
			assert.Equal(t, verdict, r.Best.Verdict, want)
		}
	}
}

func TestSearchFindsFastSines(t *testing.T) {
	for _, frequency := range []int{1, 3, 10} {
		d := &Data{}
		for i := range 1000 {
			x := float64(i) / 50
			d.X, d.Y = append(d.X, []float64{x}), append(d.Y, math.Sin(2*math.Pi*float64(frequency)*x))
		}
		wentOn := func(_, _ int64) { t.Error("it went on after an exact fit") }
		r, err := Search(t.Context(), d, &SearchOptions{Progress: wentOn})
		require.NoError(t, err)
		assert.Equal(t, fmt.Sprintf("sin(%d*pi*x1)", 2*frequency), r.Best.Formula.String())
		assert.Equal(t, Exact, r.Best.Verdict)
	}
}

func TestSearchFindsAPowerLawBelowZero(t *testing.T) {
	d := sample(1, 1000, 4, 1, 5, 2, func(x []float64) float64 { return 3 * math.Pow(x[0], 1.5) / math.Sqrt(x[1]) })
	require.Negative(t, slices.Min(d.Y))
	r, err := Search(t.Context(), d, &SearchOptions{Restarts: 8})
	require.NoError(t, err)
	require.Equal(t, "3*x1^1.5/sqrt(x2)", r.Best.Formula.String())
}

func TestSearchHeedsWeights(t *testing.T) {
	d := sample(1, 100, 2, 1, 5, 0, func(x []float64) float64 { return 1.37 * x[0] / x[1] })
	for i := range d.Y {
		d.Weights = append(d.Weights, 1)
		if i%5 == 0 {
			d.Y[i], d.Weights[i] = float64(i), 1e-20
		}
	}
	r, err := Search(t.Context(), d, &SearchOptions{Restarts: 2})
	require.NoError(t, err)
	require.Equal(t, "1.37*x1/x2", r.Best.Formula.String())
}

func TestSearchAdmitsToApproximating(t *testing.T) {
	d := sample(1, 300, 1, 0.2, 4, 0, func(x []float64) float64 { return math.Gamma(x[0]) })
	r, err := Search(t.Context(), d, &SearchOptions{Restarts: 2})
	require.NoError(t, err)
	require.Greater(t, r.Best.Validation.R2, 0.9999)
	require.Equal(t, Approximate, r.Best.Verdict)
}

func wavy(x []float64) float64 { return math.Sin(2*x[0]) + math.Abs(x[1]) }

func TestSearchIgnoresWorkerCount(t *testing.T) {
	d := sample(1, 100, 2, -2, 2, 0, wavy)
	run := func(workers int) (files [][]byte) {
		r, err := Search(t.Context(), d, &SearchOptions{Restarts: 6, Workers: workers, MaxSize: 12, Units: []*Unit{Sin}})
		require.NoError(t, err)
		for _, c := range r.Table {
			require.LessOrEqual(t, c.Formula.Size(), 12)
			files = append(files, saved(t, c.Model))
		}
		return files
	}
	require.Equal(t, run(1), run(3))
}

func TestSearchRefitsAStart(t *testing.T) {
	start := written(func(x, _, _ expr) expr { return of(Sigmoid, x) })
	d := sample(1, 100, 3, -2, 2, 0, func(x []float64) float64 { return 2 / (1 + math.Exp(-3*x[0])) })
	r, err := Search(t.Context(), d, &SearchOptions{Start: start, Restarts: 1})
	require.NoError(t, err)
	require.Equal(t, "2*sigmoid(3*x1)", r.Best.Formula.String())
}

func TestSearchCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	d := sample(1, 100, 1, 0.2, 4, 0, func(x []float64) float64 { return math.Gamma(x[0]) })
	r, err := Search(ctx, d, &SearchOptions{Restarts: 1e9, Progress: func(_, _ int64) { cancel() }})
	require.ErrorIs(t, err, context.Canceled)
	require.Less(t, r.Best.Validation.RMSE, 0.01)
	r, err = Search(ctx, sample(1, 100, 3, -1, 1, 0, quadric), nil)
	require.ErrorIs(t, err, context.Canceled)
	require.Equal(t, 1, r.Best.Formula.Size())
}

// Whatever the data, a search must end with a formula that is no worse than the mean.
func TestSearchOnAwkwardData(t *testing.T) {
	for i, d := range []*Data{
		sample(1, 30, 2, -1e100, 1e100, 0, func(x []float64) float64 { return x[0] }),
		sample(1, 30, 2, 0, 1e-300, 0, func(x []float64) float64 { return x[0] }),
		sample(1, 30, 2, 0, 1e-150, 1e99, func([]float64) float64 { return 0 }),
		sample(1, 30, 2, 3, 3, 1, func([]float64) float64 { return 1e12 }),
		sample(1, 6, 200, 0, 1, 1, quadric),
		sample(1, 30, 2, 0, 1, 0, func(x []float64) float64 { return math.Floor(2 * x[0]) }),
	} {
		r, err := Search(t.Context(), d, &SearchOptions{Restarts: 2})
		require.NoError(t, err, i)
		require.LessOrEqual(t, r.Best.Train.MSE, r.Table[0].Train.MSE, i)
	}
	_, err := Search(t.Context(), sample(1, 4, 3, 0, 1, 0, quadric), nil)
	require.ErrorContains(t, err, "at least 5")
}
