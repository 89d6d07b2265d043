package brain

import (
	"math"

	"github.com/facetwork/facetwork/internal/kernel"
)

// In this file q has a block of rows for each head, and a matrix of keys and values
// has the keys of every head above their values. A block of shares has a row for
// each key and a column for each query.

// attend mixes the values within each group of columns. The first group has lead
// columns, and each later one has size.
func (t *tape) attend(heads int, q, kv *matrix, lead, size int) *matrix {
	out := t.zeroMatrix(q.rows, q.cols)
	for first, n := 0, lead; first < q.cols; first, n = first+n, size {
		for head := range heads {
			if n > 0 {
				t.attendGroup(out, q, kv, head*q.rows/heads, q.rows/heads, first, n)
			}
		}
	}
	return out
}

// attendGroup does the head in rows top to top+key, for n columns from first.
func (t *tape) attendGroup(out, q, kv *matrix, top, key, first, n int) {
	used, stride, scale := t.mark(), roundUp(n, 4), 1/math.Sqrt(float64(key))
	shares := t.zeros(n * stride)
	keys, values := kv.at(top, first), kv.at(q.rows+top, first)
	kernel.Gemm(n, n, key, kernel.Rows(shares, stride), keys.T(), q.at(top, first))
	kernel.Softmax(n, stride, shares, scale)
	kernel.Gemm(key, n, n, out.at(top, first), values, kernel.Rows(shares, stride))
	t.release(used)
	if t.training() {
		t.record(func() {
			grad, scores := out.gradAt(top, first), t.zeros(len(shares))
			kernel.Gemm(n, n, key, kernel.Rows(scores, stride), values.T(), grad)
			t.softmaxBackward(scores, shares, stride, scale)
			kernel.Gemm(key, n, n, q.gradAt(top, first), keys, kernel.Rows(scores, stride))
			kernel.Gemm(key, n, n, kv.gradAt(top, first), q.at(top, first), t.transposed(n, stride, scores))
			kernel.Gemm(key, n, n, kv.gradAt(q.rows+top, first), grad, t.transposed(n, stride, shares))
		})
	}
}

// softmaxBackward turns the gradient of the shares into that of the scores.
func (t *tape) softmaxBackward(grad, shares []float64, stride int, scale float64) {
	kernel.Scale(grad, scale, grad)
	kernel.Mul(grad, grad, shares)
	sum := t.zeros(stride)
	for i := 0; i < len(grad); i += stride {
		kernel.Add(sum, grad[i:])
	}
	kernel.Scale(sum, -1, sum)
	for i := 0; i < len(grad); i += stride {
		kernel.AddMul(grad[i:i+stride], shares[i:], sum)
	}
}

// attendPerPlane is attention with one query for each plane, vectorised across the planes.
// Query j sees its own tokens, which are columns j, j+q.stride and so on of own,
// and every column of common, which may be nil.
//
// Like attend, it overwrites gradients, so each argument must feed nothing else.
func (t *tape) attendPerPlane(heads int, q, own, common *matrix) *matrix {
	out := t.zeroMatrix(q.rows, q.cols)
	for head := range heads {
		t.perPlaneHead(out, q, own, common, head*q.rows/heads, q.rows/heads)
	}
	return out
}

func (t *tape) perPlaneHead(out, q, own, common *matrix, top, key int) {
	used, stride, scale := t.mark(), q.stride, 1/math.Sqrt(float64(key))
	// Own token k of every query starts at offset k·stride, both in a row of own
	// and in the shares, where the n common tokens follow.
	split, n := own.stride, 0
	if common != nil {
		n = common.cols
	}
	shares := t.zeros(split + n*stride)
	ofCommon := kernel.Rows(shares[split:], stride)
	for i := top; i < top+key; i++ {
		for k := 0; k < split; k += stride {
			kernel.AddMul(shares[k:k+stride], q.row(i), own.row(i)[k:])
		}
	}
	if common != nil {
		kernel.Gemm(n, stride, key, ofCommon, common.at(top, 0).T(), q.at(top, 0))
	}
	kernel.Softmax(len(shares)/stride, stride, shares, scale)
	if common != nil {
		kernel.Gemm(key, stride, n, out.at(top, 0), common.at(q.rows+top, 0), ofCommon)
	}
	for i := top; i < top+key; i++ {
		for k := 0; k < split; k += stride {
			kernel.AddMul(out.row(i), shares[k:], own.row(q.rows + i)[k:])
		}
	}
	t.release(used)
	if t.training() {
		t.record(func() { t.perPlaneBackward(out, q, own, common, top, key, shares, scale) })
	}
}

func (t *tape) perPlaneBackward(out, q, own, common *matrix, top, key int, shares []float64, scale float64) {
	stride, split, scores := q.stride, own.stride, t.zeros(len(shares))
	ofCommon := kernel.Rows(scores[split:], stride)
	for i := top; i < top+key; i++ {
		for k := 0; k < split; k += stride {
			kernel.AddMul(scores[k:k+stride], out.gradRow(i), own.row(q.rows + i)[k:])
			kernel.Mul(own.gradRow(q.rows + i)[k:k+stride], out.gradRow(i), shares[k:])
		}
	}
	if common != nil {
		kernel.Gemm(common.cols, stride, key, ofCommon, common.at(q.rows+top, 0).T(), out.gradAt(top, 0))
	}
	t.softmaxBackward(scores, shares, stride, scale)
	if common != nil {
		n := common.cols
		kernel.Gemm(key, stride, n, q.gradAt(top, 0), common.at(top, 0), ofCommon)
		kernel.Gemm(key, n, q.cols, common.gradAt(top, 0), q.at(top, 0), t.transposed(n, stride, scores[split:]))
		kernel.Gemm(key, n, q.cols, common.gradAt(q.rows+top, 0), out.gradAt(top, 0), t.transposed(n, stride, shares[split:]))
	}
	for i := top; i < top+key; i++ {
		for k := 0; k < split; k += stride {
			kernel.AddMul(q.gradRow(i), scores[k:], own.row(i)[k:])
			kernel.Mul(own.gradRow(i)[k:k+stride], q.row(i), scores[k:])
		}
	}
}
