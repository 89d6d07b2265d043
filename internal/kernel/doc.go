// Package kernel holds the float64 vector kernels that neural networks are
// trained with: a matrix product, element-wise operations, sine and cosine,
// exponential and logarithm, GELU, softmax, and the Adam update.
//
// On amd64 the kernels use AVX2 and FMA, and the matrix product AVX-512, where
// the processor has them. Elsewhere, and under the noasm build tag, they run in
// portable Go. Every version performs the same roundings in the same order, so
// all of them return the same bits.
//
// No kernel allocates. A slice that is too short is a bug in the caller and
// panics. A destination may be one of the sources of an element-wise kernel,
// but must not overlap it in any other way.
package kernel
