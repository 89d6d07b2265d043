package polyio

import (
	"context"
	"errors"
	"fmt"

	"github.com/facetwork/facetwork/internal/polyfile"
	"github.com/facetwork/facetwork/lattice"
)

// settleSide returns the side of the points, or why it is open.
func settleSide(points []lattice.Point, c polyfile.Claims) (side lattice.Side, open error) {
	side, other := lattice.N, lattice.M
	if c.IsM {
		side, other = other, side
	}
	h := Header(c.Header)
	if c.Evidence <= polyfile.Stated || c.Evidence == polyfile.Checked && h == (Header{}) {
		return side, nil
	}
	p, err := lattice.NewPolytope(points)
	if err == nil {
		p, _, err = p.Centred()
	}
	switch {
	case errors.Is(err, lattice.ErrNotReflexive): // Without a dual, nothing depends on the side.
		return side, nil
	case h == Header{}:
		return side, errors.New("PALP prints the same for a polytope of either side, and there is no M: label")
	}
	fits, otherFits := err == nil && h.fits(p, side), false
	if !fits || c.Evidence == polyfile.Open {
		otherFits = err == nil && h.fits(p, other)
	}
	switch {
	case fits && otherFits:
		return side, fmt.Errorf("the stated numbers (%s) fit this polytope on both sides", h.describe())
	case fits, c.Evidence == polyfile.Checked && !otherFits:
		return side, nil
	case c.Evidence == polyfile.Checked:
		return side, fmt.Errorf("the polytope is labelled %v, but the stated numbers (%s) make it %v",
			side, h.describe(), other)
	case otherFits:
		return other, nil
	}
	return side, fmt.Errorf("the stated numbers (%s) fit this polytope on neither side", h.describe())
}

// fits reports whether the header's numbers are those of a reflexive polytope on
// the given side.
func (h Header) fits(p *lattice.Polytope, side lattice.Side) bool {
	agrees := func(stated, found int) bool { return stated == 0 || stated == found }
	stated := h.NPoints
	if side == lattice.M {
		stated = h.MPoints
	}
	if stated != 0 {
		if n, err := p.NumPoints(context.Background()); err != nil || n != stated {
			return false
		}
	}
	if h.H11 == 0 && h.H21 == 0 {
		return true
	}
	hodge, err := p.Hodge(context.Background(), side)
	return err == nil && agrees(h.H11, hodge.H11) && (p.Dim() < 4 || agrees(h.H21, hodge.H21))
}

func (h Header) describe() string {
	if h.H11 == 0 && h.H21 == 0 {
		return h.String()
	}
	if h.H21 == 0 {
		return fmt.Sprintf("h11 = %d", h.H11)
	}
	return fmt.Sprintf("h11 = %d, h21 = %d", h.H11, h.H21)
}

// isRepeat reports whether points that PALP has printed right after others have the
// vertices, facets and volume of those others or of their dual. The text alone
// cannot tell one answer from the output of two runs.
func isRepeat(points, others []lattice.Point) bool {
	p, errP := lattice.NewPolytope(points)
	q, errQ := lattice.NewPolytope(others)
	if errP != nil || errQ != nil {
		return false
	}
	alike := func(q *lattice.Polytope) bool {
		if p.Dim() != q.Dim() || len(p.Vertices()) != len(q.Vertices()) || p.NumFacets() != q.NumFacets() {
			return false
		}
		v, errP := p.Volume(context.Background())
		w, errQ := q.Volume(context.Background())
		return errP != nil || errQ != nil || v.Cmp(w) == 0
	}
	if alike(q) {
		return true
	}
	dual, err := q.Dual()
	return err == nil && alike(dual)
}
