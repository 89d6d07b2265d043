package lp

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/exact"
)

func (s double) rat() *big.Rat {
	return new(big.Rat).Add(new(big.Rat).SetFloat64(s.high), new(big.Rat).SetFloat64(s.low))
}

func TestDoublesKeepTheirErrorBound(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	draw := func() double {
		high := math.Ldexp(random.NormFloat64(), random.IntN(60)-30)
		high, low := twoSum(high, high*0x1p-53*random.NormFloat64())
		return double{high, low}
	}
	near := func(got double, want *big.Rat, size float64) {
		miss, _ := new(big.Rat).Sub(got.rat(), want).Float64()
		require.LessOrEqual(t, math.Abs(miss), 0x1p-100*size)
	}
	for i := range 2000 {
		s, a, b := draw(), draw(), draw()
		if i%2 == 0 {
			s = double{high: a.high * b.high} // nearly all cancels
		}
		want := new(big.Rat).Sub(s.rat(), new(big.Rat).Mul(a.rat(), b.rat()))
		size := math.Abs(s.high) + math.Abs(a.high*b.high)
		near(s.minusProduct(a, b), want, size)
		near(minusDot(s, []entry[double]{{0, a}}, []double{b}), want, size)
		near(a.reciprocal(), new(big.Rat).Inv(a.rat()), 1/math.Abs(a.high))
	}
}

// The rows x[i+1] > 7 x[i] and 7 x[i] + 2 x[0] > x[i+1] pin each variable to within 2 x[0] of
// seven times the last, which floats cannot see beyond the eighteenth.
func TestSteepSystemsAreDecidedWithoutIntegers(t *testing.T) {
	const n = 25
	row := func(index []int, coef ...int64) *Row { return NewRow(index, exact.VectorOf(coef)) }
	s := New(n)
	s.Impatient = true
	exchange := func(remove []int, add ...*Row) (slot int, feasible bool) {
		slots, feasible, err := s.Exchange(t.Context(), remove, add)
		require.NoError(t, err)
		return slots[0], feasible
	}
	exchange(nil, row([]int{0}, 1), row([]int{1, 0}, 1, -7))
	last := 0
	for i := 1; i < n-1; i++ {
		var feasible bool
		last, feasible = exchange(nil, row([]int{i + 1, i}, 1, -7), row([]int{i + 1, i, 0}, -1, 7, 2))
		require.True(t, feasible)
	}
	proof, err := s.Solve(t.Context())
	require.NoError(t, err)
	require.True(t, check(t, s, proof))
	require.Greater(t, proof.X[n-1].Log10(), 20.0)

	top := []int{n - 1, n - 2, 0}
	_, feasible := exchange([]int{last}, row(top, 1, -7, -2))
	require.False(t, feasible)
	require.Len(t, s.Conflict(), 2)
	_, feasible = exchange([]int{last}, row(top, 1, -7, -1))
	require.True(t, feasible)
}
