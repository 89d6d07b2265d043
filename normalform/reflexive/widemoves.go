package reflexive

import (
	"cmp"
	"slices"

	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/lattice"
)

// The moves of this file reach the few polytopes that differ from every other by
// more than a vertex. Each can be made on either side of the dual pair: what
// enlarges the M polytope shrinks the N polytope.

// turnTo puts the parent, which is on the N side, on the given one.
func (m *mover) turnTo(side lattice.Side) bool { return side == lattice.N || m.parent.turn() }

// offerBuilt offers the polytope that has m.built.vertices on the given side.
func (m *mover) offerBuilt(side lattice.Side) {
	b := &m.built
	reduce(b.dim, b.vertices)
	if (side == lattice.N || b.turn()) && b.build(1) {
		m.offer(&b.dualPair)
	}
}

// closure holds the buffers of enclose.
type closure struct {
	scanner scanner
	words   []uint64
	least   []bitset.Set
}

// enclose offers the least reflexive polytopes that contain the parent P and a
// point q of height*P. Such a polytope is dual to the hull of the lattice points
// x of P's dual that have q.x >= -1: up to dimension 4, that hull is reflexive
// whenever the origin is inside it.
func (m *mover) enclose(side lattice.Side, height int32) {
	p, c := &m.parent, &m.closure
	if !m.turnTo(side) || !m.cuts.findNear(p) || !c.scanner.scan(p.facets, p.vertices, 1) {
		return
	}
	m.cuts.findFar(height)
	// Taking long points first spares the hull most of those that are no vertex.
	points := c.scanner.inside
	slices.SortFunc(points, func(a, b vec) int { return cmp.Compare(b.Dot(&b), a.Dot(&a)) })

	size := bitset.Words(len(points))
	c.words, c.least = slices.Grow(c.words[:0], size*(len(m.cuts.near)+len(m.cuts.far))), c.least[:0]
	for _, exterior := range [2][]exteriorPoint{m.cuts.near, m.cuts.far} {
		for i := range exterior {
			c.words = c.words[:len(c.words)+size]
			cutOff := bitset.Set(c.words[len(c.words)-size:])
			clear(cutOff)
			for j := range points {
				if exterior[i].at.Dot(&points[j]) < -1 {
					cutOff.Add(j)
				}
			}
			if !slices.ContainsFunc(c.least, func(s bitset.Set) bool { return s.SubsetOf(cutOff) }) {
				c.least = append(slices.DeleteFunc(c.least, cutOff.SubsetOf), cutOff)
			}
		}
	}
	for _, cutOff := range c.least {
		m.rest = m.rest[:0]
		for j := range points {
			if !cutOff.Has(j) {
				m.rest = append(m.rest, points[j])
			}
		}
		if m.trial.dualOf(p.dim, m.rest) {
			m.built.vertices = m.trial.appendVertices(m.built.vertices[:0])
			m.offerBuilt(side)
		}
	}
}

// coarsen offers the parent in each sublattice of index 2, 3 or 5 that holds its
// vertices. A coarser lattice for M is a finer one for N.
func (m *mover) coarsen(side lattice.Side) {
	p := &m.parent
	if !m.turnTo(side) {
		return
	}
	for _, prime := range [...]int32{2, 3, 5} {
		// The sublattice is c.x = 0 mod prime, where c ends with a 1 at last.
		for last, choices := 0, int32(1); last < p.dim; last, choices = last+1, choices*prime {
			for digits := range choices {
				var c vec
				for j := range last {
					c[j], digits = digits%prime, digits/prime
				}
				c[last] = 1
				if slices.ContainsFunc(p.vertices, func(v vec) bool { return c.Dot(&v)%prime != 0 }) {
					continue
				}
				m.built.vertices = m.built.vertices[:0]
				for _, v := range p.vertices {
					v[last] = c.Dot(&v) / prime
					m.built.vertices = append(m.built.vertices, v)
				}
				m.offerBuilt(side)
			}
		}
	}
}
