package lattice

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/hull"
)

const (
	// MaxPoints is the most lattice points that are listed.
	MaxPoints = 5_000_000
	// MaxCount is the most lattice points that are counted, so that any reader of JSON
	// takes the number as it is.
	MaxCount = min(1<<53, math.MaxInt)
)

// maxScanWork bounds the inequalities evaluated in one scan, which matters for
// a polytope that is wide in three directions, or wide with few points.
const maxScanWork = 200_000_000

// NumPoints returns the number of lattice points, which it does not list. The time
// grows with the number of lattice planes that meet the polytope, so a polygon of
// any size is counted at once.
func (p *Polytope) NumPoints(ctx context.Context) (int, error) {
	// With more lines than this, to a plane or in all, whole planes are the quicker way.
	maxLines := math.Ldexp(1, min(10*(p.dim-1), 24))
	if t := p.countByLines(ctx, maxLines); t != nil {
		return int(t.points), nil
	}
	s, err := p.newScan(ctx)
	if err != nil {
		return 0, err
	}
	return s.count(ctx, MaxCount)
}

// Points returns the lattice points in lexicographic order.
func (p *Polytope) Points(ctx context.Context) ([]Point, error) {
	if all, ok := p.fewPoints(ctx); ok {
		return splitPoints(all, p.dim), nil
	}
	s, err := p.newScan(ctx)
	if err != nil {
		return nil, err
	}
	n, err := s.count(ctx, MaxPoints)
	if err != nil {
		return nil, err
	}
	all := make([]int64, 0, n*p.AmbientDim())
	err = s.list(ctx, func(x exact.Vector) {
		if s.frame != nil {
			x = s.frame.Ambient(x)
		}
		for _, c := range x {
			v, _ := c.Int64() // fits, since it lies between those of two vertices
			all = append(all, v)
		}
	})
	if err != nil {
		return nil, err
	}
	points := splitPoints(all, p.AmbientDim())
	if s.frame != nil {
		slices.SortFunc(points, slices.Compare)
	}
	return points, nil
}

// scan visits lattice points coordinate by coordinate. The shadow of the
// polytope on its first k+1 coordinates gives the exact range of coordinate k,
// so no time goes to the empty corners of a bounding box.
type scan struct {
	frame   *exact.Frame
	shadows []exact.Matrix
	x       exact.Vector
	// looked is the block of work in which the context was last looked at.
	work, looked int
}

func (p *Polytope) newScan(ctx context.Context) (*scan, error) {
	s := &scan{frame: p.frame, shadows: make([]exact.Matrix, p.dim), x: make(exact.Vector, p.dim)}
	vertices := p.local(p.vertices)
	known := p.dim - 1
	if p.frame == nil && p.boxIsLarge() {
		s.frame, known = exact.NewFrame(vertices), -1
		vertices = s.frame.Local(vertices)
	}
	for k := range p.dim {
		if k == known {
			s.shadows[k] = p.inequalities()
			continue
		}
		shadow := make(exact.Matrix, len(vertices))
		for i, v := range vertices {
			shadow[i] = v[:k+1]
		}
		h, err := hull.OfCone(ctx, shadow.Homogenised(), hull.DefaultWork)
		if err != nil {
			return nil, hullError(err)
		}
		s.shadows[k] = h.Facets()
	}
	return s, nil
}

// maxBoxLines is the most lines in a bounding box that is scanned as it is.
const maxBoxLines = 1 << 13

// boxIsLarge reports whether a change to reduced coordinates may pay.
func (p *Polytope) boxIsLarge() bool {
	lines := 1.0
	for j := range p.dim - 1 {
		low, high := p.vertices[0][j], p.vertices[0][j]
		for _, v := range p.vertices {
			low, high = min(low, v[j]), max(high, v[j])
		}
		lines *= float64(high) - float64(low) + 1
	}
	return lines > maxBoxLines
}

// count refuses more than most points.
func (s *scan) count(ctx context.Context, most int) (int, error) {
	if len(s.x) == 0 {
		return 1, nil
	}
	var total int64
	add := func(points exact.Int) error {
		n, fits := points.Int64()
		if !fits || n > int64(most)-total {
			return fmt.Errorf("%w: the polytope has more than %d lattice points", ErrTooLarge, most)
		}
		total += n
		return nil
	}
	err := s.descend(ctx, 0, max(len(s.x)-2, 0), func(low, high exact.Int) error {
		if len(s.x) == 1 {
			return add(high.Sub(low).Add(exact.New(1)))
		}
		return add(s.countPlane(low, high))
	})
	return int(total), err
}

func (s *scan) list(ctx context.Context, visit func(exact.Vector)) error {
	last := len(s.x) - 1
	if last < 0 {
		visit(s.x)
		return nil
	}
	s.work = 0
	return s.descend(ctx, 0, last, func(low, high exact.Int) error {
		for s.x[last] = low; s.x[last].Cmp(high) <= 0; s.x[last] = s.x[last].Add(exact.New(1)) {
			visit(s.x)
			if err := s.spend(ctx, 1); err != nil {
				return err
			}
		}
		return nil
	})
}

// descend takes the coordinates from k to before depth through their values, and passes
// each range of the next one to reach.
func (s *scan) descend(ctx context.Context, k, depth int, reach func(low, high exact.Int) error) error {
	if err := s.spend(ctx, len(s.shadows[k])); err != nil {
		return err
	}
	low, high := s.interval(k)
	if low.Cmp(high) > 0 {
		return nil
	}
	if k == depth {
		return reach(low, high)
	}
	for s.x[k] = low; s.x[k].Cmp(high) <= 0; s.x[k] = s.x[k].Add(exact.New(1)) {
		if err := s.descend(ctx, k+1, depth, reach); err != nil {
			return err
		}
	}
	return nil
}

func (s *scan) spend(ctx context.Context, work int) error {
	s.work += work
	if s.work > maxScanWork {
		return fmt.Errorf("%w: the polytope is too wide to search for its lattice points", ErrTooLarge)
	}
	if s.work>>14 == s.looked {
		return nil
	}
	s.looked = s.work >> 14
	return context.Cause(ctx)
}

// interval returns the integer range of coordinate k, given those before it.
func (s *scan) interval(k int) (low, high exact.Int) {
	hasLow, hasHigh := false, false
	for _, row := range s.shadows[k] {
		sign := row[k].Sign()
		if sign == 0 {
			continue
		}
		bound := s.x[:k].Dot(row).Add(row[k+1]).Floor(row[k].Abs())
		if sign < 0 {
			if !hasHigh || bound.Cmp(high) < 0 {
				high, hasHigh = bound, true
			}
		} else if !hasLow || bound.Cmp(low) < 0 {
			low, hasLow = bound, true
		}
	}
	return low.Neg(), high
}
