package exact

import (
	"math/big"
	"slices"
)

// Vector is a list of integers.
type Vector []Int

// VectorOf converts v.
func VectorOf(v []int64) Vector {
	out := make(Vector, len(v))
	for i, x := range v {
		out[i].v = x
	}
	return out
}

// Int64s returns v as machine integers, and whether they all fit.
func (v Vector) Int64s() ([]int64, bool) {
	out := make([]int64, len(v))
	for i, x := range v {
		if x.b != nil {
			return nil, false
		}
		out[i] = x.v
	}
	return out, true
}

// Bigs returns a fresh copy of v.
func (v Vector) Bigs() []*big.Int {
	out := make([]*big.Int, len(v))
	for i, x := range v {
		out[i] = x.Big()
	}
	return out
}

// Dot returns the scalar product of v with the first len(v) entries of w.
func (v Vector) Dot(w Vector) Int {
	w = w[:len(v)]
	var sum int64
	var size uint64
	for i, x := range v {
		if x.b != nil || w[i].b != nil {
			return largeDot(v, w)
		}
		size |= spread(x.v) | spread(w[i].v)
		sum += x.v * w[i].v
	}
	if size>>26 == 0 && len(v) < 1<<10 {
		return Int{v: sum}
	}
	var s Int
	for i, x := range v {
		if !x.IsZero() {
			s = s.Add(x.Mul(w[i]))
		}
	}
	return s
}

// Sub returns v - w.
func (v Vector) Sub(w Vector) Vector {
	out := make(Vector, len(v))
	for i := range v {
		out[i] = v[i].Sub(w[i])
	}
	return out
}

// SubMultiple replaces v by v - q*w.
func (v Vector) SubMultiple(q Int, w Vector) {
	if q.IsZero() {
		return
	}
	for i := range v {
		v[i] = Cross(v[i], Int{v: 1}, q, w[i])
	}
}

// Negate replaces v by -v.
func (v Vector) Negate() {
	for i := range v {
		v[i] = v[i].Neg()
	}
}

// Content returns the greatest common divisor of the entries.
func (v Vector) Content() Int {
	var g Int
	for _, x := range v {
		if g = GCD(g, x); g.Is(1) {
			break
		}
	}
	return g
}

// MakePrimitive divides v by its content.
func (v Vector) MakePrimitive() {
	if g := v.Content(); !g.IsZero() && !g.Is(1) {
		for i := range v {
			v[i] = v[i].Floor(g)
		}
	}
}

// Compare orders vectors lexicographically.
func (v Vector) Compare(w Vector) int { return slices.CompareFunc(v, w, Int.Cmp) }
