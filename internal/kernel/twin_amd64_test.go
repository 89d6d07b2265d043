//go:build !noasm

package kernel

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// everyKernel returns the bits of every kernel's output on fixed inputs.
func everyKernel() []uint64 {
	r := rand.New(rand.NewPCG(6, 6))
	var bits []uint64
	keep := func(x ...float64) {
		for _, v := range x {
			bits = append(bits, math.Float64bits(v))
		}
	}
	for n := range 70 {
		a, b, c, d := random(r, n), random(r, n), random(r, n), random(r, n)
		keep(Dot(a, b))
		AddSign(c, a, b)
		keep(c...)
		Mul(c, a, b)
		keep(c...)
		Scale(c, 77.7, a)
		SinCos(c, d, c)
		keep(c...)
		keep(d...)
		words := make([]uint64, n)
		for i := range words {
			words[i] = r.Uint64()
		}
		Mask(d, words, uint16(r.Uint32()), 1.25)
		keep(d...)
		adam := NewAdam(n, 0.9, 0.99, 1e-8)
		adam.Step(c, a, 0.1)
		adam.Step(c, b, 0.1)
		keep(c...)
		m, k := 1+r.IntN(10), 1+r.IntN(30)
		z := make([]float64, m*n)
		Gemm(m, n, k, Rows(z, n), Rows(random(r, m*k), k), Rows(random(r, k*n), n))
		keep(z...)
		Softmax(m, n, z, 9*r.Float64())
		keep(z...)
		Add(c, a)
		AddMul(c, a, b)
		keep(c...)
		Scale(c, 400, a)
		Exp(d, c)
		keep(d...)
		Log(c, d)
		keep(c...)
		Sqrt(c, d)
		keep(c...)
		Div(c, a, d)
		keep(c...)
		AddScaled(b, 0.3, a)
		keep(b...)
		dots := make([]float64, m)
		Dots(dots, a, z)
		keep(dots...)
		Scale(c, 9*r.Float64(), a)
		GELU(c, d, c)
		keep(c...)
		keep(d...)
	}
	return bits
}

func TestAssemblyEqualsPortableTwin(t *testing.T) {
	if !useAVX2 {
		t.Skip("the processor has no AVX2")
	}
	avx512 := useAVX512
	t.Cleanup(func() { useAVX2, useAVX512 = true, avx512 })
	widest := everyKernel()
	useAVX512 = false
	avx2 := everyKernel()
	useAVX2 = false
	portable := everyKernel()
	require.Equal(t, portable, avx2)
	require.Equal(t, portable, widest)
}
