package baseline_test

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/eql/baseline"
)

// grid returns small integers, with many ties, as counts of things have.
func grid(seed uint64, rows int) *eql.Data {
	rng, d := rand.New(rand.NewPCG(seed, 1)), &eql.Data{}
	for range rows {
		x := []float64{float64(rng.IntN(10)), float64(rng.IntN(10)), float64(rng.IntN(3))}
		d.X, d.Y = append(d.X, x), append(d.Y, 2+x[0]+0.5*x[1]+0.1*rng.NormFloat64())
	}
	return d
}

func column(x ...float64) (rows [][]float64) {
	for _, v := range x {
		rows = append(rows, []float64{v})
	}
	return rows
}

func TestEveryLearner(t *testing.T) {
	train, test := grid(1, 600), grid(2, 200)
	for name, learn := range map[string]baseline.Learner{"KNN": baseline.KNN, "CART": baseline.CART,
		"ExtraTrees": baseline.ExtraTrees, "LDA": baseline.LDA, "NaiveBayes": baseline.NaiveBayes, "MLP": baseline.MLP} {
		var errs []eql.Errors
		for _, workers := range []int{1, 3} {
			p, err := learn(t.Context(), train, &baseline.Options{Steps: 1500, Workers: workers})
			require.NoError(t, err, name)
			e, err := eql.Score(p, test)
			require.NoError(t, err)
			errs = append(errs, e)
			require.True(t, math.IsNaN(p.Predict([]float64{1})), name)
			require.True(t, math.IsNaN(p.Predict([]float64{1, math.NaN(), 1})), name)
		}
		require.Equal(t, errs[0], errs[1], name)
		require.Greater(t, errs[0].R2, 0.8, name)

		_, err := learn(t.Context(), &eql.Data{X: column(math.NaN()), Y: []float64{1}}, nil)
		require.ErrorContains(t, err, "NaN", name)
		p, err := learn(t.Context(), &eql.Data{X: column(1), Y: []float64{3}}, &baseline.Options{Steps: 1500})
		require.NoError(t, err, name)
		require.InDelta(t, 3, p.Predict([]float64{1}), 0.01, name)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err = learn(ctx, train, nil)
		require.ErrorIs(t, err, context.Canceled, name)
	}
}

func TestKNNAgainstBruteForce(t *testing.T) {
	d := grid(1, 700)
	p, err := baseline.KNN(t.Context(), d, nil)
	require.NoError(t, err)
	for i, x := range grid(2, 100).X {
		x[0] += float64(i%3) / 2
		rows := make([]int, len(d.X))
		for i := range rows {
			rows[i] = i
		}
		squared := func(r int) float64 {
			diff := floats.SubTo(make([]float64, 3), x, d.X[r])
			return floats.Dot(diff, diff)
		}
		slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(squared(a), squared(b)) })
		require.InDelta(t, floats.Sum(d.Subset(rows[:5]).Y)/5, p.Predict(x), 1e-12)
	}
}

// With leaves of at least 11 of 30 rows, the tree is the best single cut.
func TestCARTAgainstBruteForce(t *testing.T) {
	for seed := range uint64(20) {
		d, least := grid(seed, 30), math.Inf(1)
		for j := range 3 {
			for cut := range 10 {
				sides := map[bool][]float64{}
				for i, x := range d.X {
					sides[x[j] <= float64(cut)] = append(sides[x[j] <= float64(cut)], d.Y[i])
				}
				if a, b := sides[true], sides[false]; min(len(a), len(b)) >= 11 {
					explained := math.Pow(floats.Sum(a), 2)/float64(len(a)) + math.Pow(floats.Sum(b), 2)/float64(len(b))
					least = min(least, floats.Dot(d.Y, d.Y)-explained)
				}
			}
		}
		p, err := baseline.CART(t.Context(), d, &baseline.Options{MinLeaf: 11})
		require.NoError(t, err)
		e, err := eql.Score(p, d)
		require.NoError(t, err)
		require.InDelta(t, least, 30*e.MSE, 1e-9)
	}
}

func TestTreesInterpolate(t *testing.T) {
	d := &eql.Data{X: column(1, math.Nextafter(1, 2), 3, 3, 8), Y: []float64{1, 2, 3, 5, 9}}
	for _, learn := range []baseline.Learner{baseline.CART, baseline.ExtraTrees} {
		p, err := learn(t.Context(), d, nil)
		require.NoError(t, err)
		for i, want := range []float64{1, 2, 4, 4, 9} {
			require.Equal(t, want, p.Predict(d.X[i]))
		}
	}
}

// Class 0 has mean 0 and class 1 mean 10, with twice the rows and thrice the spread.
func TestGaussianBoundaries(t *testing.T) {
	d := &eql.Data{X: column(-1, 1, 7, 13, 7, 13), Y: []float64{0, 0, 1, 1, 1, 1}}
	// The pooled variance is 38/4, and LDA's boundary is 5 - variance·ln 2 / 10.
	// Naive Bayes has x²/2 - (x - 10)²/18 = ln(3/2), or 8x² + 20x - 100 = 18 ln 1.5.
	for boundary, learn := range map[float64]baseline.Learner{
		5 - 0.95*math.Ln2: baseline.LDA,
		(-20 + math.Sqrt(400+32*(100+18*math.Log(1.5)))) / 16: baseline.NaiveBayes,
	} {
		p, err := learn(t.Context(), d, nil)
		require.NoError(t, err)
		require.Equal(t, []float64{0, 1}, []float64{p.Predict([]float64{boundary - 1e-4}), p.Predict([]float64{boundary + 1e-4})})
	}
}

// Leaving one out, the nearest neighbour of a row is never itself.
func ExampleCrossValidate() {
	d := &eql.Data{X: [][]float64{{1}, {2}, {4}, {8}}, Y: []float64{10, 20, 40, 80}}
	v, err := baseline.CrossValidate(context.Background(), d, baseline.KNN, &baseline.Options{Folds: 4, Neighbours: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(v.Predicted, v.Overall.MAPE)
	// Output: [20 10 20 40] 62.5
}

// Trees cannot follow a trend beyond their data.
func ExampleExtraTrees() {
	d := &eql.Data{X: [][]float64{{1}, {2}, {3}}, Y: []float64{10, 20, 30}}
	trees, err := baseline.ExtraTrees(context.Background(), d, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(trees.Predict([]float64{100}))
	// Output: 30
}
