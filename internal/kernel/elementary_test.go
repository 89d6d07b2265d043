package kernel

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestExpAndLogAgainstPackageMath(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	x := []float64{0, 1, -1, 700, 709.7, 710, -745, -800, 5e-324, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	for range 3000 {
		x = append(x, 1400*r.Float64()-700, r.NormFloat64(), 1+r.NormFloat64()*1e-6, math.Exp(100*r.NormFloat64()))
	}
	exp, log := make([]float64, len(x)), make([]float64, len(x))
	Exp(exp, x)
	Log(log, x)
	near := func(got, want, tolerance float64) bool {
		return got == want || math.IsNaN(got) && math.IsNaN(want) || math.Abs(got/want-1) < tolerance
	}
	for i, v := range x {
		require.True(t, near(exp[i], math.Exp(v), 5e-16), "exp(%v) = %v", v, exp[i])
		require.True(t, near(log[i], math.Log(v), 1e-15), "log(%v) = %v", v, log[i])
	}
}

func TestDotsEqualsDot(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for n := range 40 {
		x, dots := random(r, n), make([]float64, r.IntN(11))
		matrix := random(r, n*len(dots))
		Dots(dots, x, matrix)
		for k, got := range dots {
			require.Equal(t, Dot(x, matrix[k*n:]), got)
		}
	}
}
