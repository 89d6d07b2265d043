package hull

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
)

// filtered is a list of vectors with their nearest floats, which settle most signs.
type filtered struct {
	width  int
	rows   exact.Matrix
	floats []float64
	// bits is the length of the longest entry that there has been.
	bits int
}

func (f *filtered) append(v exact.Vector) {
	f.rows = append(f.rows, v)
	f.floats = append(f.floats, make([]float64, f.width)...)
	f.set(len(f.rows)-1, v)
}

func (f *filtered) set(i int, v exact.Vector) {
	f.rows[i] = v
	for j, x := range v {
		f.floats[i*f.width+j], f.bits = x.Float(), max(f.bits, x.BitLen())
	}
}

func (f *filtered) remove(doomed []int32) {
	f.rows, f.floats = removeRows(f.rows, 1, doomed), removeRows(f.floats, f.width, doomed)
}

func (f *filtered) approximate(i int) []float64 { return f.floats[i*f.width : (i+1)*f.width] }

// floatSign returns the sign of the pairing of two integer vectors from their nearest
// floats, if those settle it. Each term carries three roundings and the sum one more
// for each, so the error is below (len+3) 2^-53 times the sum of the terms' sizes; twice
// that covers the rounding of the bound itself. Below 2^53 nothing is rounded at all.
// An infinity or a NaN fails every comparison.
func floatSign(x, y []float64) (sign int8, settled bool) {
	var sum, size float64
	y = y[:len(x)]
	for j, a := range x {
		term := float64(a * y[j]) // the conversion forbids a fused, machine-dependent rounding
		sum += term
		size += math.Abs(term)
	}
	bound := size * float64(len(x)+3) * 0x1p-52
	if size < 0x1p53 {
		bound = 0
	}
	switch {
	case sum > bound:
		return 1, true
	case sum < -bound:
		return -1, true
	}
	return 0, bound == 0
}

// pairing finds signs and values between two lists, and knows what that costs.
type pairing struct {
	input, normals filtered
	scratch        exact.Scratch
}

// sign returns the sign of normal i on input v, and the work that it took.
func (p *pairing) sign(i, v int) (sign int8, work int) {
	work = 2 * p.input.width
	if p.input.bits+p.normals.bits+bits.Len(uint(p.input.width)) <= 53 { // floats are then exact
		x, y, sum := p.normals.approximate(i), p.input.approximate(v), 0.0
		for j, a := range x[:len(y)] {
			sum += a * y[j]
		}
		return int8(cmp.Compare(sum, 0)), work
	}
	if sign, settled := floatSign(p.normals.approximate(i), p.input.approximate(v)); settled {
		return sign, work
	}
	return int8(p.value(i, v).Sign()), work + p.valueCost()
}

func (p *pairing) value(i, v int) exact.Int { return p.scratch.Dot(p.normals.rows[i], p.input.rows[v]) }

func (p *pairing) valueCost() int {
	return p.input.width * (32 + (1+p.input.bits/64)*(1+p.normals.bits/64))
}

// combinationCost is the work of two values and of the primitive combination of two normals.
func (p *pairing) combinationCost() int {
	words := 1 + (p.input.bits+p.normals.bits)/64
	return 2*p.valueCost() + p.input.width*(160+4*words*words) + words*(400+8*words)
}

// largeArithmetic keeps the list of normals in integers of any size.
type largeArithmetic struct {
	pairing
	// last is the input last evaluated, and values has the normals' values on it
	// that have been needed; none of those is 0.
	last   int
	values exact.Vector
}

func enlarge(small *smallArithmetic) *largeArithmetic {
	a := new(largeArithmetic)
	a.input.width, a.normals.width = small.width, small.width
	for row := range slices.Chunk(small.input, small.width) {
		a.input.append(exact.VectorOf(row))
	}
	for row := range slices.Chunk(small.normals, small.width) {
		a.normals.append(exact.VectorOf(row))
	}
	return a
}

// bytesPerNormal allows for floats in a list that grows, and for the vector.
func (a *largeArithmetic) bytesPerNormal() int {
	entry := 18 + 16
	if a.normals.bits > 63 {
		entry += 72 + a.normals.bits/8
	}
	return 96 + entry*a.normals.width
}

// evaluate stores the sign of each normal on input v.
func (a *largeArithmetic) evaluate(b *budget, v int, signs []int8) error {
	a.last, a.values = v, append(a.values[:0], make(exact.Vector, len(signs))...)
	for i := range signs {
		sign, work := a.sign(i, v)
		signs[i] = sign
		if err := b.spend(work); err != nil {
			return err
		}
	}
	return nil
}

func (a *largeArithmetic) lastValue(i int) exact.Int {
	if a.values[i].IsZero() {
		a.values[i] = a.value(i, a.last)
	}
	return a.values[i]
}

// vanishing adds to a normal the multiple of a positive one that makes it vanish on the last input.
func (a *largeArithmetic) vanishing(positive, other int) exact.Vector {
	return a.scratch.Combine(a.lastValue(positive), a.normals.rows[other], a.lastValue(other), a.normals.rows[positive])
}

// combine appends the vanishing combination of each pair.
func (a *largeArithmetic) combine(b *budget, pairs []pair) error {
	for _, pr := range pairs {
		a.normals.append(a.vanishing(int(pr.positive), int(pr.negative)))
		if err := b.spend(a.combinationCost()); err != nil {
			return err
		}
	}
	return nil
}

// eliminate makes normal k positive on the last input, and every other normal zero on
// it, by adding multiples of normal k.
func (a *largeArithmetic) eliminate(b *budget, k int) error {
	if a.lastValue(k).Sign() < 0 {
		a.values[k] = a.values[k].Neg()
		a.normals.rows[k].Negate()
		a.normals.set(k, a.normals.rows[k])
	}
	for i := range a.values {
		if i == k || a.lastValue(i).IsZero() {
			continue
		}
		a.normals.set(i, a.vanishing(k, i))
		if err := b.spend(a.combinationCost()); err != nil {
			return err
		}
	}
	return nil
}
