package exact

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// ints crowds around the sizes at which a fast path ends.
var ints = rapid.Custom(func(t *rapid.T) Int {
	x := new(big.Int).Lsh(big.NewInt(int64(rapid.IntRange(-2, 2).Draw(t, "lead"))),
		rapid.SampledFrom([]uint{0, 25, 30, 31, 32, 62, 63, 64, 130}).Draw(t, "bits"))
	return FromBig(x.Add(x, big.NewInt(int64(rapid.IntRange(-3, 3).Draw(t, "offset")))))
})

func TestIntAgreesWithBig(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			x, y, z := ints.Draw(t, "x"), ints.Draw(t, "y"), ints.Draw(t, "z")
			same := func(got Int, want *big.Int) {
				require.Equal(t, want.String(), got.String())
				_, small := got.Int64()
				require.Equal(t, want.IsInt64(), small)
			}
			a, b, c := x.Big(), y.Big(), z.Big()
			ab, bc := new(big.Int).Mul(a, b), new(big.Int).Mul(b, c)
			same(x.Add(y), new(big.Int).Add(a, b))
			same(x.Sub(y), new(big.Int).Sub(a, b))
			same(x.Mul(y), ab)
			same(x.Abs(), new(big.Int).Abs(a))
			same(GCD(x, y), new(big.Int).GCD(nil, nil, a, b))
			same(Cross(x, y, y, z), new(big.Int).Sub(ab, bc))
			same(Vector{x, y}.Dot(Vector{y, z}), new(big.Int).Add(ab, bc))
			require.Equal(t, a.Cmp(b), x.Cmp(y))
			require.Equal(t, a.Sign(), x.Sign())
			require.Equal(t, a.BitLen(), x.BitLen())
			if !y.IsZero() {
				r := new(big.Rat).SetFrac(a, b)
				same(x.Floor(y), new(big.Int).Div(r.Num(), r.Denom()))
			}
		}
	})
}

func TestLog10AndBinomial(t *testing.T) {
	assert.InDelta(t, 928.18, Binomial(New(14111), 494).Log10(), 0.005)
	assert.Equal(t, "252", Binomial(New(10), 5).String())
	assert.True(t, Binomial(New(3), 4).IsZero())
	assert.InDelta(t, 100*math.Log10(2), FromBig(new(big.Int).Lsh(big.NewInt(1), 100)).Log10(), 1e-13)
}

func drawMatrix(t *rapid.T, rows, cols int) (Matrix, []int64) {
	radius := int64(1) << rapid.SampledFrom([]int{0, 2, 14, 29, 62}).Draw(t, "bits")
	flat := rapid.SliceOfN(rapid.Int64Range(-radius, radius), rows*cols, rows*cols).Draw(t, "entries")
	return MatrixOf(slices.Collect(slices.Chunk(flat, cols))), flat
}

func laplace(m Matrix) Int {
	if len(m) == 0 {
		return New(1)
	}
	var det Int
	for i := range m {
		var minor Matrix
		for k, row := range m {
			if k != i {
				minor = append(minor, row[1:])
			}
		}
		det = det.Add(m[i][0].Mul(laplace(minor)).Mul(New(int64(1 - 2*(i%2)))))
	}
	return det
}

func TestDetAndAdjugate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 5).Draw(t, "n")
		m, _ := drawMatrix(t, n, n)
		want := laplace(m)
		require.Equal(t, want.String(), m.Det().String())
		require.Equal(t, want.IsZero(), len(m.Independent()) < n)
		adj, det := m.Adjugate()
		require.Equal(t, want.String(), det.String())
		for i, row := range adj {
			unit := make(Vector, n)
			unit[i] = det
			require.Zero(t, m.Transpose().Apply(row).Compare(unit))
		}
	})
}

func TestSmallAgreesWithLarge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, cols := rapid.IntRange(1, 4).Draw(t, "rows"), rapid.IntRange(1, 6).Draw(t, "cols")
		m, flat := drawMatrix(t, rows, cols)
		small, large := slices.Clone(flat), VectorOf(flat)
		SmallPrimitive(small)
		large.MakePrimitive()
		require.Zero(t, large.Compare(VectorOf(small)))

		u := m.withIdentity()
		u.Hermite()
		for i := range u {
			u[i] = u[i][cols:]
		}
		require.True(t, u.Det().Abs().Is(1), "row operations are unimodular")
		want := m.Hermite()
		if rank, ok := SmallHermite(flat, rows, cols); ok {
			require.Equal(t, want, rank)
			require.Zero(t, slices.Concat(m...).Compare(VectorOf(flat)))
		}
	})
}

func TestFrameRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		points, _ := drawMatrix(t, rapid.IntRange(1, 6).Draw(t, "n"), rapid.IntRange(1, 5).Draw(t, "d"))
		f := NewFrame(points)
		require.Equal(t, len(points.Homogenised().Independent())-1, f.Dim())
		require.True(t, slices.Concat(f.Axes, f.Equations).Det().Abs().Is(1), "the coordinates are those of the whole lattice")
		for i, x := range f.Local(points) {
			require.Zero(t, f.Ambient(x).Compare(points[i]))
		}
	})
}
