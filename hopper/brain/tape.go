package brain

import (
	"math"
	"slices"

	"github.com/facetwork/facetwork/internal/kernel"
)

// lanes is the narrowest matrix that kernel.Gemm vectorises.
const lanes = 8

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// A matrix has a column for each token and a row for each feature, so that every
// kernel runs along the tokens, however few the features. Rows are padded to
// whole vectors. The padding holds finite values that no other column depends on,
// and so has zero gradient.
type matrix struct {
	rows, cols, stride int
	// value has room for one more row, where [tape.linear] puts the ones that
	// multiply its bias.
	value []float64
	grad  []float64 // nil unless training
}

func (m *matrix) row(i int) []float64     { return m.value[i*m.stride:][:m.stride] }
func (m *matrix) gradRow(i int) []float64 { return m.grad[i*m.stride:][:m.stride] }

// at and gradAt view the block that starts at row i and column j.
func (m *matrix) at(i, j int) kernel.Matrix     { return kernel.Rows(m.value[i*m.stride+j:], m.stride) }
func (m *matrix) gradAt(i, j int) kernel.Matrix { return kernel.Rows(m.grad[i*m.stride+j:], m.stride) }

// A tape runs a network's operations in memory that it reuses. When it has a
// gradient to add to, it also records each operation's backward pass.
type tape struct {
	weights, gradient []float64
	backward          []func()
	memory            kernel.Arena
	matrices          []*matrix // all ever made, of which the first live are in use
	live              int
}

// A mark is how much of a tape's memory is in use.
type mark struct{ floats, matrices int }

func (t *tape) start(weights, gradient []float64) {
	t.weights, t.gradient, t.backward = weights, gradient, t.backward[:0]
	t.rewind(mark{})
}

func (t *tape) mark() mark { return mark{t.memory.Used, t.live} }

// rewind frees what was made since the mark.
func (t *tape) rewind(m mark) { t.memory.Used, t.live = m.floats, m.matrices }

func (t *tape) training() bool { return t.gradient != nil }

// release rewinds to m, unless a backward pass needs what was made since.
func (t *tape) release(m mark) {
	if !t.training() {
		t.rewind(m)
	}
}

func (t *tape) record(pass func()) { t.backward = append(t.backward, pass) }

// propagate carries the gradients of the outputs back to the weights.
func (t *tape) propagate() {
	for _, pass := range slices.Backward(t.backward) {
		used := t.mark()
		pass()
		t.rewind(used)
	}
}

func (t *tape) zeros(n int) []float64 {
	x := t.memory.Take(n)
	clear(x)
	return x
}

// matrix returns a matrix whose values, padding included, the caller must set.
func (t *tape) matrix(rows, cols int) *matrix {
	if t.live == len(t.matrices) {
		t.matrices = append(t.matrices, new(matrix))
	}
	m := t.matrices[t.live]
	t.live++
	m.rows, m.cols, m.stride, m.grad = rows, cols, roundUp(cols, lanes), nil
	m.value = t.memory.Take((rows + 1) * m.stride)[:rows*m.stride]
	if t.training() {
		m.grad = t.zeros(len(m.value))
	}
	return m
}

func (t *tape) zeroMatrix(rows, cols int) *matrix {
	m := t.matrix(rows, cols)
	clear(m.value)
	return m
}

// transposed copies the transpose of the row-major m×n matrix x.
func (t *tape) transposed(m, n int, x []float64) kernel.Matrix {
	y := t.memory.Take(m * n)
	kernel.Transpose(m, n, y, m, x)
	return kernel.Rows(y, m)
}

// A dense layer is a row-major block of the weights with a row for each output:
// the weights of the inputs and then the bias.
type dense struct{ offset, in, out int }

func (d dense) size() int { return d.out * (d.in + 1) }

func (t *tape) linear(d dense, x *matrix) *matrix {
	y := t.matrix(d.out, x.cols)
	w, input := kernel.Rows(t.weights[d.offset:], d.in+1), x.value[:(d.in+1)*x.stride]
	kernel.Fill(input[len(x.value):], 1)
	kernel.Gemm(d.out, x.stride, d.in+1, y.at(0, 0), w, kernel.Rows(input, x.stride))
	if t.training() {
		t.record(func() {
			dw, dx := t.memory.Take(d.size()), t.memory.Take(len(x.grad))
			kernel.Gemm(d.out, d.in+1, x.cols, kernel.Rows(dw, d.in+1), y.gradAt(0, 0), t.transposed(d.in+1, x.stride, input))
			kernel.Add(t.gradient[d.offset:][:d.size()], dw)
			kernel.Gemm(d.in, x.stride, d.out, kernel.Rows(dx, x.stride), w.T(), y.gradAt(0, 0))
			kernel.Add(x.grad, dx)
		})
	}
	return y
}

// feedForward applies the layers with a GELU between each and the next.
func (t *tape) feedForward(layers []dense, x *matrix) *matrix {
	for _, d := range layers[:len(layers)-1] {
		y := t.linear(d, x)
		slope := t.memory.Take(len(y.value))
		kernel.GELU(y.value, slope, y.value)
		if t.training() {
			t.record(func() { kernel.Mul(y.grad, y.grad, slope) })
		}
		x = y
	}
	return t.linear(layers[len(layers)-1], x)
}

// accumulate adds y to x in place, so no backward pass recorded before may read
// the values of x. Of the operations here, norm and move do not.
func (t *tape) accumulate(x, y *matrix) {
	kernel.Add(x.value, y.value)
	if t.training() {
		t.record(func() { kernel.Add(y.grad, x.grad) })
	}
}

const normEpsilon = 1e-5

// norm divides each column by its root mean square. It has no gain, because a
// dense layer always follows.
func (t *tape) norm(x *matrix) *matrix {
	y, scale, share := t.matrix(x.rows, x.cols), t.zeros(x.stride), 1/float64(x.rows)
	for i := range x.rows {
		kernel.AddMul(scale, x.row(i), x.row(i))
	}
	for j, sum := range scale {
		scale[j] = 1 / math.Sqrt(sum*share+normEpsilon)
	}
	for i := range x.rows {
		kernel.Mul(y.row(i), x.row(i), scale)
	}
	if t.training() {
		t.record(func() {
			along := t.zeros(x.stride)
			for i := range x.rows {
				kernel.AddMul(along, y.gradRow(i), y.row(i))
			}
			kernel.Scale(along, -share, along)
			for i := range x.rows {
				kernel.AddMul(y.gradRow(i), y.row(i), along)
				kernel.AddMul(x.gradRow(i), y.gradRow(i), scale)
			}
		})
	}
	return y
}

// A span picks the columns first, first+step and so on of a matrix.
type span struct {
	*matrix
	first, step int
}

// move copies n columns of src to the top rows of columns of dst not yet written.
func (t *tape) move(dst, src span, n int) {
	for i := range src.rows {
		to, from := dst.row(i)[dst.first:], src.row(i)[src.first:]
		if dst.step == 1 && src.step == 1 {
			copy(to, from[:n])
			continue
		}
		for j := range n {
			to[j*dst.step] = from[j*src.step]
		}
	}
	if t.training() {
		t.record(func() {
			for i := range src.rows {
				to, from := src.gradRow(i)[src.first:], dst.gradRow(i)[dst.first:]
				for j := range n {
					to[j*src.step] += from[j*dst.step]
				}
			}
		})
	}
}

// resize returns the first cols columns of x, above as many zero rows as it takes.
func (t *tape) resize(x *matrix, rows, cols int) *matrix {
	y := t.zeroMatrix(rows, cols)
	t.move(span{y, 0, 1}, span{x, 0, 1}, cols)
	return y
}

// mean returns the mean of the columns.
func (t *tape) mean(x *matrix) *matrix {
	y, share := t.zeroMatrix(x.rows, 1), 1/float64(x.cols)
	for i := range x.rows {
		sum := 0.
		for _, v := range x.row(i)[:x.cols] {
			sum += v
		}
		y.row(i)[0] = sum * share
	}
	if t.training() {
		t.record(func() {
			for i := range x.rows {
				grad, each := x.gradRow(i)[:x.cols], y.gradRow(i)[0]*share
				for j := range grad {
					grad[j] += each
				}
			}
		})
	}
	return y
}

// crossEntropy returns the mean loss of the columns of logits when the truth is
// class, and sets their gradient to that of the loss.
func (t *tape) crossEntropy(logits *matrix, class int) float64 {
	kernel.Softmax(logits.rows, logits.stride, logits.value, 1)
	loss, share := 0., 1/float64(logits.cols)
	for i := range logits.rows {
		kernel.Scale(logits.gradRow(i)[:logits.cols], share, logits.row(i))
	}
	for j, p := range logits.row(class)[:logits.cols] {
		loss -= share * math.Log(p)
		logits.gradRow(class)[j] -= share
	}
	return loss
}
