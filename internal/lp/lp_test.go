package lp

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/exact"
)

// check verifies a certificate from the definition, and returns its verdict.
func check(t *testing.T, s *System, c Certificate) bool {
	require.NotEqual(t, c.X == nil, c.Y == nil)
	for _, v := range append(c.X, c.Y...) {
		require.GreaterOrEqual(t, v.Sign(), 0)
	}
	if c.X != nil {
		for _, r := range s.rows {
			require.Positive(t, r.Dot(c.X).Sign())
		}
		return true
	}
	sum := make(exact.Vector, s.n)
	for i, r := range s.rows {
		for k, j := range r.Index {
			sum[j] = sum[j].Add(c.Y[i].Mul(r.Coef[k]))
		}
	}
	for _, v := range sum {
		require.LessOrEqual(t, v.Sign(), 0)
	}
	require.False(t, c.Y.Content().IsZero())
	return false
}

func TestEveryRouteGivesOneProvedVerdict(t *testing.T) {
	random, verdicts := rand.New(rand.NewPCG(1, 1)), map[bool]int{}
	for range 300 {
		n, radius := 2+random.IntN(10), []int64{1, 3, 1000, 1 << 60}[random.IntN(4)]
		grown := New(n)
		for ok := true; ok && len(grown.rows) < 40; {
			index := random.Perm(n)[:min(n, 2+random.IntN(4))]
			coef := make(exact.Vector, len(index))
			for i := range coef {
				coef[i] = exact.New(random.Int64N(2*radius+1) - radius + int64(1-min(i, 1)))
			}
			grown.Add(NewRow(index, coef))

			cold := New(n)
			for _, r := range grown.rows {
				cold.Add(r)
			}
			x, err := cold.solveExactly(t.Context())
			require.NoError(t, err)
			ok = x != nil
			require.True(t, ok && check(t, cold, Certificate{X: x}) || cold.isRefutation())
			verdicts[ok]++
			c, err := cold.Solve(t.Context())
			require.NoError(t, err)
			require.Equal(t, ok, check(t, cold, c))

			twin := New(n)
			twin.CopyFrom(grown)
			refuted, err := twin.Refuted(t.Context())
			require.NoError(t, err)
			require.False(t, refuted && ok)
			feasible, err := grown.Feasible(t.Context())
			require.NoError(t, err)
			require.Equal(t, ok, feasible)
		}
	}
	assert.Greater(t, min(verdicts[true], verdicts[false]), 200)
}

// x/y must lie between two fractions that floats cannot tell apart.
func TestWhereFloatsFail(t *testing.T) {
	const big = 1 << 60
	for _, gap := range []int64{-1, 0, 1} {
		s := New(2)
		s.Add(NewRow([]int{0, 1}, exact.VectorOf([]int64{big, -big - 1})))
		s.Add(NewRow([]int{0, 1}, exact.VectorOf([]int64{-big, big + 1 + gap})))
		c, err := s.Solve(t.Context())
		require.NoError(t, err)
		assert.Equal(t, gap > 0, check(t, s, c))
		if gap > 0 {
			s.Impatient = true
			_, err = s.Feasible(t.Context())
			assert.ErrorIs(t, err, ErrUndecided)
		}
	}
}

// randomRow has a few small terms among neighbouring variables, as a wall has.
func randomRow(random *rand.Rand, n int) *Row {
	first := random.IntN(n - 7)
	index := random.Perm(8)[:3+random.IntN(4)]
	coef := make(exact.Vector, len(index))
	for i := range index {
		index[i] += first
		coef[i] = exact.New((1 + random.Int64N(3)) * int64(1-2*(i%2)))
	}
	return NewRow(index, coef)
}

func solved(t *testing.T, n int, rows []*Row) bool {
	s := New(n)
	for _, r := range rows {
		s.Add(r)
	}
	c, err := s.Solve(t.Context())
	require.NoError(t, err)
	return check(t, s, c)
}

func TestExchangesAgreeWithFreshCertificates(t *testing.T) {
	random, verdicts := rand.New(rand.NewPCG(2, 2)), map[bool]int{}
	for _, n := range []int{8, 20, 40} {
		s, held := New(n), []int{}
		for range 300 {
			random.Shuffle(len(held), func(i, j int) { held[i], held[j] = held[j], held[i] })
			cut := min(len(held), random.IntN(3))
			added := []*Row{randomRow(random, n), randomRow(random, n)}
			rows := slices.Clone(added)
			for _, slot := range held[cut:] {
				rows = append(rows, s.rows[slot])
			}
			slots, ok, err := s.Exchange(t.Context(), held[:cut], added)
			require.NoError(t, err)
			require.Equal(t, solved(t, n, rows), ok)
			verdicts[ok]++
			if ok {
				held = append(held[cut:], slots...)
				continue
			}
			var conflict []*Row
			for _, slot := range s.Conflict() {
				if i := slices.Index(slots, slot); i >= 0 {
					conflict = append(conflict, added[i])
				} else {
					conflict = append(conflict, s.rows[slot])
				}
			}
			require.False(t, solved(t, n, conflict))
		}
	}
	assert.Greater(t, min(verdicts[true], verdicts[false]), 100)
}

// The factors undo the matrix that they were made from, on both sides.
func TestFactorsInvertTheBasis(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 200 {
		n := 8 + random.IntN(60)
		e := elimination{held: make([]bool, n)}
		for range random.IntN(n) {
			e.rows = append(e.rows, randomRow(random, n).terms)
		}
		e.held[random.IntN(n)] = true
		var precise factors[double]
		var f factors[float64]
		e.factorise(&precise)
		shorten(&f, &precise)
		for r, place := range e.place {
			if place < 0 {
				continue
			}
			require.False(t, e.held[place])
			v, unit := make([]float64, n), make([]float64, n)
			for _, term := range e.rows[r] {
				v[term.index] = term.value
			}
			unit[place] = 1
			express(&f, v)
			require.InDeltaSlice(t, unit, v, 1e-6)
			solve(&f, unit)
			require.InDelta(t, 1, (&Row{terms: e.rows[r]}).floatDot(unit), 1e-6)
		}
	}
}
