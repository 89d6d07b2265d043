package normalform

import (
	"context"

	"github.com/facetwork/facetwork/lattice"
)

// Invariants are what sorts a list of reflexive polytopes: the h11 of each, and the
// forms of its N polytope and of that one's facets.
type Invariants struct {
	// H11 is as in [lattice.Hodge].
	H11 int
	// Form is as [Linear] gives it, and Facets as [Facets] does, with equal ones
	// counted together.
	Form   Form
	Facets []Multiplicity
}

// Multiplicity says how many of one polytope's facets have an affine normal form.
type Multiplicity struct {
	Form  Form
	Count int
}

// OfReflexive returns the invariants of a reflexive polytope on the given side. In
// dimension 4 it takes the forms from one table of distances, and so is much quicker than
// the calls it stands for.
func OfReflexive(ctx context.Context, p *lattice.Polytope, side lattice.Side) (Invariants, error) {
	h11, err := p.H11(ctx, side)
	inv := Invariants{H11: h11}
	if err != nil {
		return inv, err
	}
	s := newFacetSearch()
	defer facetSearches.Put(s)
	vertices, facets, tabled := s.loadN(p, side)
	if tabled && s.parent.orderNarrow(vertices) {
		inv.Form = s.parent.leastForm(vertices, false)
		err = s.classifySolids(vertices, facets)
	} else {
		inv.Form, err = s.classifyN(p, side)
	}
	if err == nil {
		inv.Facets = s.multiplicities()
	}
	return inv, err
}

// loadN is loadSolids for the N polytope of a reflexive p, without building a dual.
func (s *facetSearch) loadN(p *lattice.Polytope, side lattice.Side) ([]lattice.Point, []lattice.Facet, bool) {
	vertices := p.Vertices()
	facets, err := s.parent.facetsOf(p)
	if err != nil {
		return nil, nil, false
	}
	if side == lattice.M {
		s.dualVertices, s.dualFacets = s.dualVertices[:0], s.dualFacets[:0]
		for _, f := range facets {
			s.dualVertices = append(s.dualVertices, f.Normal)
		}
		for _, v := range vertices {
			s.dualFacets = append(s.dualFacets, lattice.Facet{Normal: v, Offset: 1})
		}
		vertices, facets = s.dualVertices, s.dualFacets
	}
	return vertices, facets, s.loadSolids(p, vertices, facets)
}

// classifyN finds the classes of the facets of any N polytope, and returns its form.
func (s *facetSearch) classifyN(p *lattice.Polytope, side lattice.Side) (Form, error) {
	n, err := p.OnSide(side, lattice.N)
	if err != nil {
		return Form{}, err
	}
	if err := s.classify(n); err != nil {
		return Form{}, err
	}
	return Linear(n)
}

// multiplicities counts the classes found, in the order of their first facets.
func (s *facetSearch) multiplicities() []Multiplicity {
	distinct := 0
	for _, c := range s.found {
		s.found[distinct] = c
		distinct += 1 - min(c.count, 1)
		c.count++
	}
	all := make([]Multiplicity, distinct)
	for i, c := range s.found[:distinct] {
		all[i], c.count = Multiplicity{c.form, c.count}, 0
	}
	return all
}
