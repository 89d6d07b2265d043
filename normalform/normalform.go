package normalform

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/hull"
	"github.com/facetwork/facetwork/internal/pairing"
	"github.com/facetwork/facetwork/lattice"
)

// Linear returns the normal form of p under GL(n,Z), in the coordinates of the
// ambient space.
func Linear(p *lattice.Polytope) (Form, error) { return formOf(p, false) }

// Affine returns the normal form of p under GL(n,Z) and translations. It has
// p.Dim() coordinates, and its first vertex is the origin.
func Affine(p *lattice.Polytope) (Form, error) { return formOf(p, true) }

func formOf(p *lattice.Polytope, affine bool) (Form, error) {
	s := searches.Get().(*search)
	defer searches.Put(s)
	if err := s.findOrders(p); err != nil {
		return Form{}, err
	}
	return s.leastForm(p.Vertices(), affine), nil
}

// search holds the buffers of one normal form.
type search struct {
	maximiser
	pairing, weight []int64
	hermite, least  []int64
	table           pairing.Table
	facets          []lattice.Facet
	key             []byte
	// winners are the orders that gave the last form.
	winners []int
}

var searches = sync.Pool{New: func() any { return new(search) }}

// Factors within 2^smallBits cannot overflow a pairing. Distances within it let
// the greatest entry and the sum of a column pack into one weight.
const (
	smallBits    = 24
	maxPairing   = 1 << 26
	weightOffset = 36
)

// findOrders leaves in the maximiser the orders of p's vertices over which the
// normal form is taken.
func (s *search) findOrders(p *lattice.Polytope) error {
	vertices := p.Vertices()
	if p.Dim() == 0 {
		return s.runWide(nil, 0, 1)
	}
	if len(vertices)*p.NumFacets() > maxPairing {
		return errTooSymmetric
	}
	facets, err := s.facetsOf(p)
	if err == nil && pairing.Fill(&s.table, vertices, facets) && s.orderNarrow(vertices) {
		return nil
	}
	if err != nil || !s.pairSmall(vertices, facets) {
		if err := s.pairLarge(vertices); err != nil {
			return err
		}
	}
	return s.orderWide(len(vertices))
}

// facetsOf returns a slice that is valid until the next call.
func (s *search) facetsOf(p *lattice.Polytope) (_ []lattice.Facet, err error) {
	s.facets, err = p.AppendFacets(s.facets[:0])
	return s.facets, err
}

// orderNarrow is findOrders for the polytope in the table.
func (s *search) orderNarrow(vertices []lattice.Point) bool {
	t := &s.table
	if !t.Exact() || !s.runNarrow(t, func() bool { return s.symmetric(vertices) }) {
		return false
	}
	s.weight = s.weight[:0]
	for v := range vertices {
		s.weight = append(s.weight, int64(t.Greatest[v])<<16|int64(t.Sum[v]))
	}
	s.reorder(s.weight)
	return true
}

// symmetric reports whether affine lattice maps take the first order of the vertices
// to all the others.
func (s *search) symmetric(vertices []lattice.Point) bool {
	s.leastForm(vertices, true)
	return len(s.winners) == s.numOrders()
}

// orderWide is findOrders once the distances of n vertices are paired.
func (s *search) orderWide(n int) error {
	if err := s.runWide(s.pairing, len(s.pairing)/n, n); err != nil {
		return err
	}
	s.reorder(ranks(s.weight, cmp.Compare))
	return nil
}

// pairSmall fills in the lattice distances of vertices from facets, and for each
// vertex a weight that orders by greatest distance and then by their sum.
func (s *search) pairSmall(vertices []lattice.Point, facets []lattice.Facet) bool {
	n := len(vertices)
	for _, v := range vertices {
		if !exact.Within(v, smallBits) {
			return false
		}
	}
	if len(facets) > 1<<(weightOffset-smallBits) {
		return false
	}
	for _, f := range facets {
		if !exact.Within(f.Normal, smallBits) {
			return false
		}
	}
	s.pairing, s.weight = slices.Grow(s.pairing[:0], n*len(facets))[:n*len(facets)], slices.Grow(s.weight[:0], n)[:n]
	for i, v := range vertices {
		top, sum := distances(s.pairing[i:], n, v, facets)
		s.weight[i] = top<<weightOffset | sum
		if top >= 1<<smallBits {
			return false
		}
	}
	return true
}

// distances stores a vertex's distance from each facet at every nth place of out,
// and returns the greatest and the sum.
func distances(out []int64, n int, v lattice.Point, facets []lattice.Facet) (top, sum int64) {
	for i, f := range facets {
		d := f.Offset
		for j, a := range f.Normal {
			d += a * v[j]
		}
		out[i*n], top, sum = d, max(top, d), sum+d
	}
	return top, sum
}

// pairLarge is pairSmall for numbers of any size. Only their order matters, so
// it stores their ranks.
func (s *search) pairLarge(vertices []lattice.Point) error {
	all := exact.MatrixOf(vertices)
	vectors := exact.NewFrame(all).Local(all).Homogenised()
	h, err := hull.OfCone(context.Background(), vectors, hull.DefaultWork)
	if err != nil {
		return fmt.Errorf("%w: %w", lattice.ErrTooLarge, err)
	}
	var entries exact.Vector
	weights := exact.NewMatrix(len(vertices), 2)
	for _, f := range h.Facets() {
		for v, d := range vectors.Apply(f) {
			if d.Cmp(weights[v][0]) > 0 {
				weights[v][0] = d
			}
			entries, weights[v][1] = append(entries, d), weights[v][1].Add(d)
		}
	}
	s.pairing, s.weight = ranks(entries, exact.Int.Cmp), ranks(weights, exact.Vector.Compare)
	return nil
}

func ranks[T int64 | exact.Int | exact.Vector](values []T, compare func(a, b T) int) []int64 {
	sorted := slices.SortedFunc(slices.Values(values), compare)
	out := make([]int64, len(values))
	for i, x := range values {
		rank, _ := slices.BinarySearchFunc(sorted, x, compare)
		out[i] = int64(rank)
	}
	return out
}

// leastForm returns the least Hermite form of the vertex matrix over the orders
// found.
func (s *search) leastForm(vertices []lattice.Point, affine bool) Form {
	d, n := len(vertices[0]), len(vertices)
	s.hermite, s.least = slices.Grow(s.hermite[:0], d*n)[:d*n], slices.Grow(s.least[:0], d*n)[:d*n]
	for _, v := range vertices {
		if !exact.Within(v, 62) { // differences could wrap
			return s.leastLargeForm(vertices, affine)
		}
	}
	rank := 0
	for i := range s.numOrders() {
		order := s.order(i)
		fillColumns(s.hermite, vertices, order, affine)
		var ok bool
		if rank, ok = exact.SmallHermite(s.hermite, d, n); !ok {
			return s.leastLargeForm(vertices, affine)
		}
		verdict := -1
		if i > 0 {
			verdict = slices.Compare(s.hermite, s.least)
		}
		if verdict < 0 {
			s.hermite, s.least = s.least, s.hermite
		}
		s.record(i, verdict)
	}
	if affine {
		d = rank
	}
	s.key = appendSmall(s.key[:0], s.least, d, n)
	return Form{string(s.key)}
}

// fillColumns stores the chosen vertices as the columns of m, less the first of
// them if affine.
func fillColumns(m []int64, vertices []lattice.Point, chosen []int32, affine bool) {
	n := len(chosen)
	for j, base := range vertices[chosen[0]] {
		if !affine {
			base = 0
		}
		row := m[j*n:][:n]
		for c, v := range chosen {
			row[c] = vertices[v][j] - base
		}
	}
}

func (s *search) leastLargeForm(vertices []lattice.Point, affine bool) Form {
	all := exact.MatrixOf(vertices)
	var least exact.Matrix
	for i := range s.numOrders() {
		order, columns := s.order(i), make(exact.Matrix, len(all))
		for c, v := range order {
			columns[c] = all[v]
			if affine {
				columns[c] = all[v].Sub(all[order[0]])
			}
		}
		m := columns.Transpose()
		rank := m.Hermite()
		if affine {
			m = m[:rank]
		}
		verdict := -1
		if i > 0 {
			verdict = slices.CompareFunc(m, least, exact.Vector.Compare)
		}
		if verdict < 0 {
			least = m
		}
		s.record(i, verdict)
	}
	if len(least) == 0 {
		return Form{string(appendShape(nil, 0, 1))}
	}
	return Form{string(appendLarge(nil, least))}
}

// record notes how the form of an order compared with the least before it.
func (s *search) record(order, verdict int) {
	if verdict < 0 {
		s.winners = s.winners[:0]
	}
	if verdict <= 0 {
		s.winners = append(s.winners, order)
	}
}
