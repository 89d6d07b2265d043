package exact

import (
	"math/big"
	"slices"
	"sync"
)

// Scratch does the arithmetic of vectors with large entries without allocating for
// anything but the results. The zero value is ready, and serves one goroutine.
type Scratch struct {
	x, y, product, sum, content, rest big.Int
	entries                           []big.Int
}

var scratches = sync.Pool{New: func() any { return new(Scratch) }}

func largeDot(v, w Vector) Int {
	s := scratches.Get().(*Scratch)
	defer scratches.Put(s)
	return s.Dot(v, w)
}

// in returns x for reading, in room if it has no big.Int of its own.
func (x Int) in(room *big.Int) *big.Int {
	if x.b != nil {
		return x.b
	}
	return room.SetInt64(x.v)
}

func copyOf(b *big.Int) Int {
	if b.IsInt64() {
		return Int{v: b.Int64()}
	}
	return Int{b: new(big.Int).Set(b)}
}

func (s *Scratch) mul(x, y Int) *big.Int { return s.product.Mul(x.in(&s.x), y.in(&s.y)) }

// short reports whether the entries are small enough for the int64 paths of [Vector.Dot] and [Cross].
func (v Vector) short() bool {
	return !slices.ContainsFunc(v, func(x Int) bool { return x.b != nil || spread(x.v)>>26 != 0 })
}

// Dot is [Vector.Dot].
func (s *Scratch) Dot(v, w Vector) Int {
	if v.short() && w.short() {
		return v.Dot(w)
	}
	s.sum.SetInt64(0)
	for i, x := range v {
		if !x.IsZero() && !w[i].IsZero() {
			s.sum.Add(&s.sum, s.mul(x, w[i]))
		}
	}
	return copyOf(&s.sum)
}

// Combine returns a*v - b*w divided by its content.
func (s *Scratch) Combine(a Int, v Vector, b Int, w Vector) Vector {
	// A factor of both costs less to remove now than from every entry.
	if g := GCD(a, b); !g.IsZero() && !g.Is(1) {
		a, b = a.Floor(g), b.Floor(g)
	}
	out := make(Vector, len(v))
	if (Vector{a, b}).short() && v.short() && w.short() {
		for j := range out {
			out[j] = Cross(a, v[j], b, w[j])
		}
		out.MakePrimitive()
		return out
	}
	if len(s.entries) < len(v) {
		s.entries = make([]big.Int, len(v))
	}
	entries, content := s.entries[:len(v)], s.content.SetInt64(0)
	for j := range entries {
		entry := entries[j].Set(s.mul(a, v[j]))
		entry.Sub(entry, s.mul(b, w[j]))
		s.reduceContent(entry)
	}
	for j := range entries {
		entry := &entries[j]
		if content.BitLen() > 1 {
			entry, _ = s.sum.QuoRem(entry, content, &s.rest)
		}
		out[j] = copyOf(entry)
	}
	return out
}

// reduceContent replaces the content by its greatest common divisor with entry.
func (s *Scratch) reduceContent(entry *big.Int) {
	switch s.content.BitLen() {
	case 0:
		s.content.Abs(entry)
	case 1:
	default:
		s.sum.QuoRem(entry, &s.content, &s.rest)
		if s.content.IsInt64() {
			s.content.SetInt64(SmallGCD(s.content.Int64(), s.rest.Int64()))
		} else if s.rest.Sign() != 0 {
			s.content.GCD(nil, nil, &s.content, &s.rest)
		}
	}
}
