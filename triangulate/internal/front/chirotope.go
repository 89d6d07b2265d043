package front

import (
	"context"
	"slices"

	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/triangulate/internal/wedge"
)

// chirotope holds the sign of the determinant of every basis-sized subset of a
// cell's vectors. Subsets are increasing lists of positions in the cell.
type chirotope struct {
	n, rank int
	choose  [][]int // choose[k][i] is i choose k+1, as far as subsets need it
	signs   []int8  // in colexicographic order

	vectors exact.Matrix
	// small has the vectors again if they have four short entries, as those of the
	// facets of a 4-polytope do.
	small []wedge.Vec
	minor exact.Matrix
}

// det returns the determinant of a subset of rank vectors.
func (c *chirotope) det(s []int) exact.Int {
	if c.small == nil {
		c.minor = c.minor[:0]
		for _, v := range s {
			c.minor = append(c.minor, c.vectors[v])
		}
		return c.minor.Det()
	}
	return exact.New(wedge.Det(&c.small[s[0]], &c.small[s[1]], &c.small[s[2]], &c.small[s[3]]))
}

func newChirotope(vectors exact.Matrix, poll func() error) (*chirotope, error) {
	c := &chirotope{n: len(vectors), rank: vectors.Cols(), vectors: vectors, small: wedge.Short(vectors)}
	c.choose = make([][]int, c.rank)
	for k := range c.choose {
		c.choose[k] = make([]int, c.n)
		for i := range min(c.n, c.n-c.rank+k+1) {
			if k == 0 {
				c.choose[k][i] = i
			} else if i > 0 {
				c.choose[k][i] = c.choose[k][i-1] + c.choose[k-1][i-1]
			}
		}
	}
	bases, _ := exact.Binomial(exact.New(int64(c.n)), c.rank).Int64() // the callers bound it
	c.signs = make([]int8, 0, bases)
	for s := range bitset.Subsets(c.n, c.rank) {
		if err := poll(); err != nil {
			return nil, err
		}
		c.signs = append(c.signs, int8(c.det(s).Sign()))
	}
	return c, nil
}

// without returns the place in signs of the subset s, of rank+1 elements, less
// its element i.
func (c *chirotope) without(s []int, i int) int {
	at := 0
	for k, v := range s[:i] {
		at += c.choose[k][v]
	}
	for k, v := range s[i+1:] {
		at += c.choose[i+k][v]
	}
	return at
}

// circuit stores the signs of the linear relation among the rank+1 vectors s.
// They are all 0 if the vectors do not span the space.
func (c *chirotope) circuit(s []int, signs []int8) (positive, negative int) {
	at := c.without(s, 0)
	for i := range s {
		if i > 0 {
			at += c.choose[i-1][s[i-1]] - c.choose[i-1][s[i]]
		}
		sign := c.signs[at] * int8(1-2*(i&1))
		signs[i] = sign
		positive += int(sign+1) >> 1
		negative += int(1-sign) >> 1
	}
	return positive, negative
}

// replaced returns the sign of the determinant of the basis s with element i
// replaced by v.
func (c *chirotope) replaced(s []int, i, v int) int8 {
	at, k, place := 0, 0, -1
	for j, w := range s {
		if j == i {
			continue
		}
		if w == v {
			return 0
		}
		if place < 0 && v < w {
			at, place, k = at+c.choose[k][v], k, k+1
		}
		at, k = at+c.choose[k][w], k+1
	}
	if place < 0 {
		at, place = at+c.choose[k][v], k
	}
	return c.signs[at] * int8(1-2*((place^i)&1))
}

// hasPointBeyond reports whether the cell goes on past facet i of the basis s.
func (c *chirotope) hasPointBeyond(s []int, i int) bool {
	own := c.replaced(s, i, s[i])
	for v := range c.n {
		if c.replaced(s, i, v) == -own {
			return true
		}
	}
	return false
}

// holdsGenericPoint reports whether the cone of the basis s contains the point
// v0 + e v1 + e^2 v2 + ... for all small e > 0. That point is interior to the
// cell and on no hyperplane of its vectors, so every triangulation has exactly
// one such cone.
func (c *chirotope) holdsGenericPoint(s []int) bool {
	own := c.replaced(s, 0, s[0])
	for i := range s {
		var sign int8
		for v := 0; sign == 0; v++ {
			sign = c.replaced(s, i, v)
		}
		if sign != own {
			return false
		}
	}
	return true
}

// SameOrientedMatroid reports whether two lists of as many vectors have all their
// determinants of the same signs, or all of opposite signs.
func SameOrientedMatroid(ctx context.Context, a, b exact.Matrix) (bool, error) {
	if exact.Binomial(exact.New(int64(len(a))), a.Cols()).Float() > maxCircuits {
		return false, errTooLarge
	}
	x, err := newChirotope(a, poller(ctx))
	if err != nil {
		return false, err
	}
	y, err := newChirotope(b, poller(ctx))
	if err != nil {
		return false, err
	}
	opposite := func(s, t int8) bool { return s == -t }
	return slices.Equal(x.signs, y.signs) || slices.EqualFunc(x.signs, y.signs, opposite), nil
}

// poller returns a check of ctx that is cheap enough for an inner loop.
func poller(ctx context.Context) func() error {
	calls := 0
	return func() error {
		calls++
		if calls%4096 == 0 {
			return context.Cause(ctx)
		}
		return nil
	}
}
