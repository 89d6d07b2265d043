package lattice

import (
	"context"
	"errors"
	"math"

	"github.com/facetwork/facetwork/internal/exact"
)

// Hodge holds Hodge numbers of the Calabi-Yau hypersurface of a reflexive
// polytope, by Batyrev's formulas.
//
// Below dimension 4 those say little, so H11 is there the number of lattice
// points of the N polytope less dimension + 1: the Picard number of the
// resolved toric variety, as in Altman, Carifio, Halverson and Nelson. It is
// not PALP's Pic. H21 is then 0.
type Hodge struct {
	H11, H21 int
	// H31 and H22 complete those of a fourfold, whose polytope has dimension 5.
	// They are 0 in any other dimension.
	H31, H22 int
	// Favourable reports whether all of H11 comes from toric divisors.
	Favourable bool
}

// Euler returns the Euler characteristic for a polytope of the given dimension,
// and reports whether the numbers fix it, as they do in dimensions 4 and 5.
func (h Hodge) Euler(dim int) (chi int, known bool) {
	switch dim {
	case 4:
		return 2 * (h.H11 - h.H21), true
	case 5:
		return 6 * (8 + h.H11 - h.H21 + h.H31), true
	}
	return 0, false
}

// Hodge returns the Hodge numbers of a reflexive polytope that is taken to be
// on the given side.
func (p *Polytope) Hodge(ctx context.Context, side Side) (Hodge, error) {
	s := skeletonPool.Get().(*skeletons)
	defer skeletonPool.Put(s)
	if s.load(p) {
		n, m := s.sides(side)
		toric, extra := n.divisors(m)
		mirrorToric, mirrorExtra := m.divisors(n)
		return Hodge{H11: toric + extra, H21: mirrorToric + mirrorExtra, Favourable: extra == 0}, nil
	}
	return p.hodgeByPoints(ctx, side)
}

// H11 is that of [Polytope.Hodge], in about half the time.
func (p *Polytope) H11(ctx context.Context, side Side) (int, error) {
	s := skeletonPool.Get().(*skeletons)
	defer skeletonPool.Put(s)
	if s.load(p) {
		n, m := s.sides(side)
		toric, extra := n.divisors(m)
		return toric + extra, nil
	}
	h, err := p.hodgeByPoints(ctx, side)
	return h.H11, err
}

// hodgeByPoints serves every dimension and size of coordinates.
func (p *Polytope) hodgeByPoints(ctx context.Context, side Side) (Hodge, error) {
	n, m, err := p.dualPair()
	if err != nil {
		return Hodge{}, err
	}
	if side == M {
		n, m = m, n
	}
	if p.dim < 4 {
		points, err := n.NumPoints(ctx)
		return Hodge{H11: points - p.dim - 1, Favourable: true}, err
	}
	toric, extra, err := n.divisors(ctx)
	if err != nil {
		return Hodge{}, err
	}
	h := Hodge{H11: toric + extra, Favourable: extra == 0}
	if p.dim == 4 {
		toric, extra, err = m.divisors(ctx)
		h.H21 = toric + extra
		return h, err
	}
	if h.H21, err = n.higherH21(ctx, m); err != nil || p.dim > 5 {
		return h, err
	}
	// H31 is the mirror's H11, and Riemann-Roch for the forms then gives H22.
	toric, extra, err = m.divisors(ctx)
	h.H31 = toric + extra
	h.H22 = 44 + 4*h.H11 - 2*h.H21 + 4*h.H31
	return h, err
}

// dualPair returns p, perhaps in other coordinates, and its dual.
func (p *Polytope) dualPair() (self, dual *Polytope, err error) {
	if dual, err = p.Dual(); errors.Is(err, ErrOverflow) {
		if p, err = p.Reduced(); err == nil {
			dual, err = p.Dual()
		}
	}
	return p, dual, err
}

// divisors returns the two parts of h11 of an N polytope. A point interior to
// a facet misses the hypersurface. One interior to a ridge cuts it in as many
// pieces as the dual edge is long.
func (p *Polytope) divisors(ctx context.Context) (toric, extra int, err error) {
	if t := p.countByLines(ctx, math.Inf(1)); t != nil && t.pieces < MaxCount {
		return int(t.points-t.inFacets) - p.dim - 1, int(t.pieces), nil
	}
	points, err := p.Points(ctx)
	if err != nil {
		return 0, 0, err
	}
	toric = len(points) - p.dim - 1
	var facets []int
	for i := range points {
		facets = facets[:0]
		p.eachIncidence(points[i:i+1], func(_, f int) { facets = append(facets, f) })
		switch len(facets) {
		case 1:
			toric--
		case 2:
			length := p.inequality(facets[0]).Sub(p.inequality(facets[1])).Content()
			if length.Cmp(exact.New(MaxPoints)) > 0 {
				return 0, 0, ErrTooLarge
			}
			n, _ := length.Int64()
			extra += int(n) - 1
		}
	}
	return toric, extra, nil
}

// higherH21 is h21 from dimension 5 up: the sum over the faces of codimension 3
// of their interior points times those of the dual 2-face.
func (p *Polytope) higherH21(ctx context.Context, dual *Polytope) (int, error) {
	if p.dim == 5 {
		own, theirs := p.countByLines(ctx, math.Inf(1)), dual.countByLines(ctx, math.Inf(1))
		if own != nil && theirs != nil {
			return int(own.pairFaces(theirs)), nil
		}
	}
	own, err := p.PointsByFace(ctx)
	if err != nil {
		return 0, err
	}
	theirs, err := dual.PointsByFace(ctx)
	if err != nil {
		return 0, err
	}
	// A 2-face is fixed by any three of its vertices.
	interior := map[[3]int]int{}
	for _, f := range theirs {
		if f.Dim == 2 {
			interior[[3]int(f.Vertices)] = len(f.Interior)
		}
	}
	h21 := 0
	for _, f := range own {
		if f.Dim == p.dim-3 {
			h21 += len(f.Interior) * interior[[3]int(f.Facets)]
		}
	}
	return h21, nil
}
