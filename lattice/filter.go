package lattice

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Range is an interval of integers. The zero Range holds them all.
type Range struct {
	low, high int
	bounded   bool
}

// Between returns the range from low to high, both included.
func Between(low, high int) Range { return Range{low, high, true} }

// Contains reports whether n is in the range.
func (r Range) Contains(n int) bool { return !r.bounded || r.low <= n && n <= r.high }

// MarshalText returns what [Range.UnmarshalText] reads.
func (r Range) MarshalText() ([]byte, error) {
	switch {
	case !r.bounded:
		return nil, nil
	case r.high == math.MaxInt:
		return fmt.Appendf(nil, "%d-", r.low), nil
	}
	return fmt.Appendf(nil, "%d-%d", r.low, r.high), nil
}

// UnmarshalText reads "7", "3-10", "100-", "-5", or "" for no bounds.
func (r *Range) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*r = Range{}
		return nil
	}
	from, to, dash := strings.Cut(string(text), "-")
	if !dash {
		to = from
	}
	ends := [2]int{0, math.MaxInt}
	for i, end := range []string{from, to} {
		if end = strings.TrimSpace(end); end != "" {
			var err error
			if ends[i], err = strconv.Atoi(end); err != nil {
				return fmt.Errorf("%q is not a range such as 7, 3-10 or 100-", text)
			}
		}
	}
	if ends[0] > ends[1] {
		return fmt.Errorf("the range %q is empty", text)
	}
	*r = Between(ends[0], ends[1])
	return nil
}

// Filter chooses polytopes. The zero Filter keeps them all.
type Filter struct {
	// Vertices bounds the vertices of the polytope as given.
	Vertices Range
	H11, H21 Range
	// H31, if it has bounds, keeps only polytopes of dimension 5.
	H31 Range
	// Favourable, if not nil, keeps the polytopes with that favourability.
	Favourable *bool
}

// NeedsSide reports whether what passes depends on the side that it is on.
func (f Filter) NeedsSide() bool {
	return f.H11.bounded || f.H21.bounded || f.H31.bounded || f.Favourable != nil
}

// Keeps reports whether p, taken to be on the given side, passes. Hodge numbers
// are computed if the filter asks about them, and then a translate of p must be
// reflexive.
func (f Filter) Keeps(ctx context.Context, p *Polytope, side Side) (bool, error) {
	if !f.Vertices.Contains(len(p.vertices)) || f.H31.bounded && p.dim != 5 {
		return false, nil
	}
	if !f.NeedsSide() {
		return true, nil
	}
	p, _, err := p.Centred()
	if err != nil {
		return false, err
	}
	if !f.H21.bounded && !f.H31.bounded && f.Favourable == nil {
		h11, err := p.H11(ctx, side)
		return err == nil && f.H11.Contains(h11), err
	}
	h, err := p.Hodge(ctx, side)
	if err != nil {
		return false, err
	}
	inRange := f.H11.Contains(h.H11) && f.H21.Contains(h.H21) && f.H31.Contains(h.H31)
	return inRange && (f.Favourable == nil || *f.Favourable == h.Favourable), nil
}
