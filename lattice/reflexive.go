package lattice

import (
	"fmt"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/hull"
)

// IsReflexive reports whether the polytope is full-dimensional with every facet
// at lattice distance 1 from the origin, so that its dual is a lattice polytope.
func (p *Polytope) IsReflexive() bool {
	if p.frame != nil {
		return false
	}
	for i := range p.numFacets {
		if !p.offset(i).Is(1) {
			return false
		}
	}
	return true
}

func (p *Polytope) offset(facet int) exact.Int {
	if p.small != nil {
		return exact.New(p.small[facet*(p.dim+1)+p.dim])
	}
	return p.large[facet][p.dim]
}

// whyNotReflexive returns nil, or an ErrNotReflexive that names the cause.
func (p *Polytope) whyNotReflexive() error {
	if p.frame != nil {
		return fmt.Errorf("%w: it has dimension %d in a space of dimension %d", ErrNotReflexive, p.dim, p.AmbientDim())
	}
	var err error
	for i := range p.numFacets {
		if offset := p.offset(i); offset.Sign() <= 0 {
			return fmt.Errorf("%w: the origin is not in its interior", ErrNotReflexive)
		} else if !offset.Is(1) {
			err = fmt.Errorf("%w: a facet lies at lattice distance %v from the origin", ErrNotReflexive, offset)
		}
	}
	return err
}

// Dual returns the dual {y : y.x >= -1 for all x in p} of a reflexive polytope.
// Its vertex i is the normal of facet i of p, and the other way round.
func (p *Polytope) Dual() (*Polytope, error) {
	if err := p.whyNotReflexive(); err != nil {
		return nil, err
	}
	facets, err := p.Facets()
	if err != nil {
		return nil, err
	}
	dual := &Polytope{dim: p.dim, numFacets: len(p.vertices), vertices: make([]Point, len(facets))}
	for i, f := range facets {
		dual.vertices[i] = f.Normal
	}
	if p.small == nil || !exact.Within(p.small, hull.InputBits) {
		dual.large = exact.MatrixOf(p.vertices).Homogenised()
		return dual, nil
	}
	dual.small = make([]int64, 0, len(p.vertices)*(p.dim+1))
	for _, v := range p.vertices {
		dual.small = append(append(dual.small, v...), 1)
	}
	return dual, nil
}

// Centred returns the reflexive translate of p, and the interior point of p
// that was moved to the origin. If p is reflexive, that is p itself and the
// origin. If no translate is, the error is an [ErrNotReflexive].
func (p *Polytope) Centred() (*Polytope, Point, error) {
	cause := p.whyNotReflexive()
	if cause == nil {
		return p, make(Point, p.dim), nil
	}
	if p.frame != nil {
		return nil, nil, cause
	}
	// The centre is at distance 1 from every facet; any dim independent ones fix it.
	normals, gaps := make(exact.Matrix, p.numFacets), make(exact.Matrix, p.numFacets)
	for i, row := range p.inequalities() {
		normals[i], gaps[i] = row[:p.dim], exact.Vector{exact.New(1).Sub(row[p.dim])}
	}
	basis := normals.Independent()
	adj, det := normals.Pick(basis).Adjugate()
	centre := adj.Apply(gaps.Pick(basis).Transpose()[0])
	for j := range centre {
		centre[j] = centre[j].Floor(det)
	}
	if normals.Apply(centre).Compare(gaps.Transpose()[0]) != 0 {
		return nil, nil, cause
	}
	moved := make([]Point, len(p.vertices))
	for i, v := range p.vertices {
		var ok bool
		if moved[i], ok = exact.VectorOf(v).Sub(centre).Int64s(); !ok {
			return nil, nil, ErrOverflow
		}
	}
	at, _ := centre.Int64s() // fits, since it lies in p
	return reflexiveOf(moved, normals), at, nil
}

// reflexiveOf returns the reflexive polytope with the given vertices and facet normals.
func reflexiveOf(vertices []Point, normals exact.Matrix) *Polytope {
	p := &Polytope{vertices: vertices, dim: len(vertices[0]), numFacets: len(normals)}
	inequalities := normals.Homogenised()
	small, fits := slices.Concat(inequalities...).Int64s()
	if fits && exact.Within(small, hull.InputBits) && exact.Within(slices.Concat(vertices...), hull.InputBits) {
		p.small = small
	} else {
		p.large = inequalities
	}
	return p
}

// Reduced returns an image of p under GL(n,Z) that has small
// coordinates, with the vertices in the same order. It is the way to the dual
// of a polytope written in so skewed a basis that the dual overflows.
func (p *Polytope) Reduced() (*Polytope, error) {
	vectors := slices.Insert(exact.MatrixOf(p.vertices), 0, make(exact.Vector, p.AmbientDim()))
	points := make([]Point, len(p.vertices))
	for i, v := range exact.NewFrame(vectors).Local(vectors[1:]) {
		var ok bool
		if points[i], ok = append(v, make(exact.Vector, p.AmbientDim()-len(v))...).Int64s(); !ok {
			return nil, ErrOverflow
		}
	}
	return NewPolytope(points)
}

// OnSide returns the member of p's dual pair that is on side want, given that p
// is on side is. p must be reflexive. A dual that would overflow is taken of
// [Polytope.Reduced], so the result is fixed only up to GL(n,Z).
func (p *Polytope) OnSide(is, want Side) (*Polytope, error) {
	if is == want {
		return p, p.whyNotReflexive()
	}
	_, dual, err := p.dualPair()
	return dual, err
}
