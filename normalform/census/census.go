package census

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/normalform"
)

// Facet is one distinct facet of a census.
type Facet struct {
	// Form is its affine normal form, with one coordinate fewer than the
	// polytopes have.
	Form normalform.Form
	// FirstH11 is the least h11 of a polytope that has the facet.
	FirstH11 int
	// Count is how often it occurs, and Polytopes in how many polytopes.
	Count, Polytopes int64
}

// Summary holds the totals of a census.
type Summary struct {
	// Polytopes counts the distinct polytopes, Facets all their facets, and Unique
	// the distinct facets.
	Polytopes, Facets, Unique int64
	// Repeats counts the records that were left out, being polytopes counted already.
	Repeats int64
	// Undecided is 0 unless the census is in a store of version 1. It is then the
	// most of Polytopes that can be repeats which were not left out.
	Undecided int64
	// NewByH11 counts the distinct facets by their first h11.
	NewByH11 map[int]int64
	// PolytopesByH11 counts the polytopes by their h11.
	PolytopesByH11 map[int]int64
	// PolytopesBySide counts them by the side they were given on.
	PolytopesBySide map[lattice.Side]int64
}

// Census adds up entries in memory, about 30 bytes for each polytope and 150 for
// each distinct facet. The zero Census is empty and ready to use.
type Census struct {
	dim     int
	seen    map[ID]struct{}
	repeats int64
	index   map[normalform.Form]int
	facets  []Facet
	byH11   map[int]int64
	bySide  map[lattice.Side]int64
}

// Take returns the census of a list. On an error it also returns the census of
// the records before it.
func Take(ctx context.Context, records iter.Seq2[polyio.Record, error], opts *Options) (*Census, error) {
	c := new(Census)
	for e, err := range Scan(ctx, records, opts) {
		if err == nil {
			_, err = c.Add(e)
		}
		if err != nil {
			return c, err
		}
	}
	return c, nil
}

// ErrDimension is for a polytope of another dimension than those before it. The h11
// of different dimensions have nothing to do with each other.
var ErrDimension = errors.New("a census holds polytopes of one dimension")

// CheckDim returns an [ErrDimension], at the entry's record, unless the entry has
// the given dimension.
func CheckDim(e Entry, dim int) error {
	if e.Dim() == dim {
		return nil
	}
	err := fmt.Errorf("%w: this one has dimension %d, and those before it %d", ErrDimension, e.Dim(), dim)
	return &polyio.Error{File: e.Record.File, Line: e.Record.Line, Err: err}
}

// Add counts an entry of [Scan] or [Describe], and reports whether it did. It does
// not count a polytope that it has counted before, in any coordinates, or one that
// the filter dropped. Its only error is an [ErrDimension].
func (c *Census) Add(e Entry) (counted bool, err error) {
	if e.Facets == nil {
		return false, nil
	}
	if c.index == nil {
		c.dim, c.seen = e.Dim(), map[ID]struct{}{}
		c.index, c.byH11, c.bySide = map[normalform.Form]int{}, map[int]int64{}, map[lattice.Side]int64{}
	}
	if err := CheckDim(e, c.dim); err != nil {
		return false, err
	}
	if _, repeat := c.seen[e.ID]; repeat {
		c.repeats++
		return false, nil
	}
	c.seen[e.ID] = struct{}{}
	c.byH11[e.H11]++
	c.bySide[e.Side]++
	for _, m := range e.Facets {
		i, ok := c.index[m.Form]
		if !ok {
			i, c.facets = len(c.facets), append(c.facets, Facet{Form: m.Form, FirstH11: e.H11})
			c.index[m.Form] = i
		}
		f := &c.facets[i]
		f.FirstH11, f.Count, f.Polytopes = min(f.FirstH11, e.H11), f.Count+int64(m.Count), f.Polytopes+1
	}
	return true, nil
}

// Summary returns the totals.
func (c *Census) Summary() Summary {
	s := Summary{NewByH11: map[int]int64{}, PolytopesByH11: map[int]int64{}, PolytopesBySide: map[lattice.Side]int64{}}
	s.Repeats = c.repeats
	for h, n := range c.byH11 {
		s.Polytopes, s.PolytopesByH11[h] = s.Polytopes+n, n
	}
	for side, n := range c.bySide {
		s.PolytopesBySide[side] = n
	}
	for _, f := range c.facets {
		s.Facets, s.Unique = s.Facets+f.Count, s.Unique+1
		s.NewByH11[f.FirstH11]++
	}
	return s
}

// Facets yields the distinct facets in the order of their forms' keys. The error
// is always nil: the type is that of facets read from a file or a store.
func (c *Census) Facets() iter.Seq2[Facet, error] {
	return func(yield func(Facet, error) bool) {
		for _, f := range slices.SortedFunc(slices.Values(c.facets), byKey) {
			if !yield(f, nil) {
				return
			}
		}
	}
}

func byKey(a, b Facet) int { return cmp.Compare(a.Form.Key(), b.Form.Key()) }

func byFrequency(a, b Facet) int { return cmp.Or(cmp.Compare(b.Count, a.Count), byKey(a, b)) }

// MostCommon returns the n facets with the greatest Count, the greatest first
// and ties in the order of their keys. Its memory grows with n alone.
func MostCommon(facets iter.Seq2[Facet, error], n int) ([]Facet, error) {
	var best []Facet
	for f, err := range facets {
		if err != nil {
			return nil, err
		}
		if best = append(best, f); len(best)/2 > n {
			best = keepMostCommon(best, n)
		}
	}
	return keepMostCommon(best, n), nil
}

func keepMostCommon(facets []Facet, n int) []Facet {
	slices.SortFunc(facets, byFrequency)
	return facets[:min(len(facets), max(n, 0))]
}
