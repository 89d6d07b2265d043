package polyio

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/lattice"
)

// ErrMaybeHomogeneous is the error of taking the hull of a [Record.MaybeHomogeneous].
var ErrMaybeHomogeneous = errors.New("every point ends in 1, or starts with it: either that is the extra coordinate " +
	"of TOPCOM or polymake, or the polytope is flat")

// Polytope returns the hull of the record's points, or nil if the filter drops it.
func (r Record) Polytope(ctx context.Context, filter lattice.Filter) (*lattice.Polytope, error) {
	if r.MaybeHomogeneous {
		return nil, ErrMaybeHomogeneous
	}
	if r.SideOpen != nil && filter.NeedsSide() {
		return nil, r.SideOpen
	}
	p, err := lattice.Hull(ctx, r.Points)
	if err != nil {
		return nil, err
	}
	if keep, err := filter.Keeps(ctx, p, r.Side); !keep {
		return nil, err
	}
	return p, nil
}

// Reflexive is [Record.Polytope] where a reflexive polytope and its side are needed.
// One that is reflexive only about another point is moved to the origin; that point is
// then returned, and warn is told unless it is nil.
func (r Record) Reflexive(ctx context.Context, filter lattice.Filter, warn func(msg string),
) (*lattice.Polytope, lattice.Point, error) {
	if r.SideOpen != nil {
		return nil, nil, r.SideOpen
	}
	p, err := r.Polytope(ctx, filter)
	if p == nil {
		return nil, nil, err
	}
	centred, centre, err := p.Centred()
	if err != nil || centred == p {
		return centred, nil, err
	}
	if warn != nil {
		warn(fmt.Sprintf("%s:%d: the polytope is reflexive about %v, which is taken as the origin", r.File, r.Line, centre))
	}
	return centred, centre, nil
}

// At puts the record's file and line on an error about it, unless ctx has ended.
func (r Record) At(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return err
	}
	return &Error{File: r.File, Line: r.Line, Err: err}
}

// Placed is a [Record], or a value that embeds the one that it comes from.
type Placed interface {
	At(context.Context, error) error
}

// Map yields f of each record, in order. It works on so many at once (0 is one for each
// processor), in memory that does not grow with the list. The first error follows the
// results before it and ends the sequence; one of f gets the record's place.
func Map[R Placed, T any](ctx context.Context, workers int, records iter.Seq2[R, error],
	f func(context.Context, R) (T, error),
) iter.Seq2[T, error] {
	return parallel.Map(ctx, workers, records, func(ctx context.Context, r R) (T, error) {
		result, err := f(ctx, r)
		return result, r.At(ctx, err)
	})
}
