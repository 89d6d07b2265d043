package triangulate

import (
	"context"
	"errors"
	"iter"
	"math/big"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate/internal/front"
	"github.com/facetwork/facetwork/triangulate/internal/polygon"
)

// Count returns the exact number of triangulations that opts selects.
//
// Regular triangulations and orbits are counted one by one, some hundred thousand a
// second on a core. The rest are counted far faster than they could be listed:
// fine ones up to about 22 points in dimension 3, and of a lattice polygon with
// all its points up to a width of about 6, or hundreds of points if narrower.
func Count(ctx context.Context, c *Configuration, opts *Options) (*big.Int, error) {
	n, err := c.count(ctx, opts.orDefault())
	if err != nil {
		return nil, err
	}
	return n.Big(), nil
}

func (c *Configuration) count(ctx context.Context, o Options) (exact.Int, error) {
	if !o.Star && !o.Orbits {
		// On a line, any choice of the inner points is a regular triangulation.
		if c.Dim() <= 1 && !o.Fine {
			return exact.FromBig(new(big.Int).Lsh(big.NewInt(1), uint(max(len(c.points)-2, 0)))), nil
		} else if c.Dim() <= 1 {
			return exact.New(1), nil
		}
		if o.Fine && !o.Regular {
			if points := c.asLatticePolygon(ctx); points != nil {
				return polygon.Count(ctx, points, o.limits())
			}
		}
	}
	s, err := c.newSearch(ctx, o)
	if err != nil || s.table == nil {
		return exact.Int{}, err
	}
	if !o.Regular && !o.Orbits {
		return s.table.Count(ctx, o.limits())
	}
	filter, err := s.filter(ctx, o)
	if err != nil {
		return exact.Int{}, err
	}
	if !o.Orbits {
		// Regularity need be decided only once an orbit. Without the group,
		// if it is too large, the count is slower and the same.
		if shortcut, err := s.filter(ctx, Options{Regular: true, Star: o.Star, Orbits: true}); err == nil {
			filter = shortcut
		}
	}
	tally, err := s.table.Tally(ctx, filter, o.limits())
	if o.Orbits {
		return exact.New(tally.Orbits), err
	}
	return exact.New(tally.Total), err
}

// asLatticePolygon returns the points in the plane if they are all the lattice
// points of a polygon, and otherwise nil.
func (c *Configuration) asLatticePolygon(ctx context.Context) [][2]int64 {
	if c.Dim() != 2 {
		return nil
	}
	p, err := c.hull(ctx)
	if err != nil {
		return nil
	}
	if n, err := p.NumPoints(ctx); err != nil || n != len(c.points) {
		return nil
	}
	points := make([][2]int64, len(c.points))
	for i, v := range c.vectors {
		xy, ok := v.Int64s()
		if !ok || !exact.Within(xy, polygon.CoordinateBits) {
			return nil
		}
		points[i] = [2]int64(xy)
	}
	return points
}

func (s *search) filter(ctx context.Context, o Options) (front.Filter, error) {
	filter := front.Filter{Regular: o.Regular}
	if !o.Orbits {
		return filter, nil
	}
	group, err := s.config.Group(ctx, &o)
	if err == nil {
		filter.Action, err = s.table.NewAction(group)
	}
	return filter, err
}

// All lists the triangulations that opts selects, lazily, in a fixed order and
// in memory that does not grow. An error ends the sequence.
func All(ctx context.Context, c *Configuration, opts *Options) iter.Seq2[*Triangulation, error] {
	return func(yield func(*Triangulation, error) bool) {
		if err := c.list(ctx, opts.orDefault(), yield); err != nil {
			yield(nil, err)
		}
	}
}

func (c *Configuration) list(ctx context.Context, o Options, yield func(*Triangulation, error) bool) error {
	s, err := c.newSearch(ctx, o)
	if err != nil || s.table == nil {
		return err
	}
	filter, err := s.filter(ctx, o)
	if err != nil {
		return err
	}
	return s.table.List(ctx, filter, o.limits(), func(ids []int32) bool { return yield(s.triangulation(ids), nil) })
}

// OutOfReach reports whether an error only says that a job is too large: an
// [ErrBudget], an [ErrUnreliable] or a [lattice.ErrTooLarge].
func OutOfReach(err error) bool {
	return errors.Is(err, ErrBudget) || errors.Is(err, ErrUnreliable) || errors.Is(err, lattice.ErrTooLarge)
}
