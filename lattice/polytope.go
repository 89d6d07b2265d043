package lattice

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/hull"
)

var (
	// ErrNoPoints is returned for an empty list of points.
	ErrNoPoints = errors.New("there are no points")
	// ErrOverflow is returned when a result does not fit in int64.
	ErrOverflow = errors.New("a coordinate of the result does not fit in 64 bits")
	// ErrTooLarge is returned, by this package and those built on it, for a
	// job past a stated limit.
	ErrTooLarge = errors.New("too large")
	// ErrNotReflexive is returned where a reflexive polytope is needed.
	ErrNotReflexive = errors.New("the polytope is not reflexive")
)

// MaxDim is the most coordinates that a point may have.
const MaxDim = 256

// Polytope is the convex hull of finitely many lattice points.
type Polytope struct {
	vertices []Point
	dim      int
	// frame gives coordinates on the span of a flat polytope, and is nil for
	// a full-dimensional one. Inequalities are in those coordinates.
	frame *exact.Frame
	// small holds the inequalities, dim+1 numbers each, when they and the
	// vertices are in the range of the hull's int64 arithmetic.
	small     []int64
	numFacets int

	once   sync.Once
	large  exact.Matrix
	counts atomic.Pointer[pointCounts]
}

// Facet is the inequality Normal.x + Offset >= 0 of a facet. Normal is
// primitive, so the left side is the lattice distance of x from the facet.
type Facet struct {
	Normal Point
	Offset int64
}

// NewPolytope returns the convex hull of points. It refuses, with
// [ErrTooLarge], a hull that would take more than a few seconds: in practice,
// one with more than some hundred thousand facets.
func NewPolytope(points []Point) (*Polytope, error) {
	return hullOf(context.Background(), points, hull.DefaultWork)
}

// Hull is [NewPolytope] for points whose hull may take long. It stops when ctx
// ends, and refuses only what takes more than about a minute, or 2 GiB of memory.
func Hull(ctx context.Context, points []Point) (*Polytope, error) {
	return hullOf(ctx, points, hull.LongWork)
}

// WithMemory returns a context under which any convex hull, in this package or
// another, is refused if it needs more than so many bytes.
func WithMemory(ctx context.Context, bytes int64) context.Context { return hull.WithMemory(ctx, bytes) }

func hullOf(ctx context.Context, points []Point, maxWork int64) (*Polytope, error) {
	if err := CheckPoints(points); err != nil {
		return nil, err
	}
	p := &Polytope{dim: len(points[0])}
	h, err := hull.OfPoints(ctx, points, maxWork)
	if errors.Is(err, hull.ErrFlat) {
		all := exact.MatrixOf(points)
		p.frame = exact.NewFrame(all)
		if p.dim = p.frame.Dim(); p.dim == 0 {
			p.vertices = clonePoints(points, []int{0})
			return p, nil
		}
		h, err = hull.OfCone(ctx, p.frame.Local(all).Homogenised(), maxWork)
	}
	if err != nil {
		return nil, hullError(err)
	}
	p.vertices, p.numFacets = clonePoints(points, h.Vertices), h.NumFacets()
	if p.frame == nil && h.Small != nil {
		p.small = h.Small
	} else {
		p.large = h.Facets()
	}
	return p, nil
}

// CheckPoints returns an error unless there are points and they all have the
// same number of coordinates, from 1 to [MaxDim].
func CheckPoints(points []Point) error {
	if len(points) == 0 {
		return ErrNoPoints
	}
	d := len(points[0])
	if d == 0 {
		return errors.New("point 1 has no coordinates")
	}
	if d > MaxDim {
		return fmt.Errorf("%w: points have %d coordinates, and the limit is %d", ErrTooLarge, d, MaxDim)
	}
	for i, x := range points {
		if len(x) != d {
			return fmt.Errorf("point %d has %d coordinates, but point 1 has %d", i+1, len(x), d)
		}
	}
	return nil
}

func hullError(err error) error {
	if errors.Is(err, hull.ErrTooLarge) {
		return fmt.Errorf("%w: %w", ErrTooLarge, err)
	}
	return err
}

func clonePoints(points []Point, which []int) []Point {
	out := splitPoints(make([]int64, len(which)*len(points[0])), len(points[0]))
	for i, j := range which {
		copy(out[i], points[j])
	}
	return out
}

func splitPoints(all []int64, d int) []Point {
	out := make([]Point, len(all)/d)
	for i := range out {
		out[i] = all[i*d : (i+1)*d : (i+1)*d]
	}
	return out
}

// Dim returns the dimension of the polytope itself.
func (p *Polytope) Dim() int { return p.dim }

// AmbientDim returns the number of coordinates of its points.
func (p *Polytope) AmbientDim() int { return len(p.vertices[0]) }

// Vertices returns the vertices, in the order in which they were given.
func (p *Polytope) Vertices() []Point { return p.vertices }

// NumFacets returns the number of facets. A single point has none.
func (p *Polytope) NumFacets() int { return p.numFacets }

// Facets returns the inequalities of the facets, in the order that indices of
// facets refer to. For a flat polytope each is one of the many that agree on
// its span.
func (p *Polytope) Facets() ([]Facet, error) { return p.AppendFacets(make([]Facet, 0, p.numFacets)) }

// AppendFacets is [Polytope.Facets] for loops over long lists: it appends to dst, and
// as a rule allocates nothing.
func (p *Polytope) AppendFacets(dst []Facet) ([]Facet, error) {
	for rows, d := p.small, p.dim; len(rows) > d; rows = rows[d+1:] {
		dst = append(dst, Facet{Normal: rows[:d:d], Offset: rows[d]})
	}
	for i := 0; p.small == nil && i < p.numFacets; i++ {
		row, ok := p.ambientInequality(i).Int64s()
		if !ok {
			return nil, ErrOverflow
		}
		d := len(row) - 1
		dst = append(dst, Facet{Normal: row[:d:d], Offset: row[d]})
	}
	return dst, nil
}

func (p *Polytope) ambientInequality(i int) exact.Vector {
	row := p.inequality(i)
	if p.frame == nil {
		return row
	}
	normal := p.frame.Axes.Transpose().Apply(row)
	return append(normal, row[p.dim].Sub(normal.Dot(p.frame.Origin)))
}

func (p *Polytope) inequality(i int) exact.Vector {
	if p.small != nil {
		return exact.VectorOf(p.small[i*(p.dim+1) : (i+1)*(p.dim+1)])
	}
	return p.large[i]
}

func (p *Polytope) inequalities() exact.Matrix {
	p.once.Do(func() {
		if p.small != nil {
			p.large = exact.MatrixOf(slices.Collect(slices.Chunk(p.small, p.dim+1)))
		}
	})
	return p.large
}

// local returns points of the span in the coordinates of the inequalities.
func (p *Polytope) local(points []Point) exact.Matrix {
	if p.frame == nil {
		return exact.MatrixOf(points)
	}
	return p.frame.Local(exact.MatrixOf(points))
}

// Contains reports whether x lies in the polytope.
func (p *Polytope) Contains(x Point) bool {
	if len(x) != p.AmbientDim() {
		return false
	}
	if p.frame != nil {
		for _, offset := range p.frame.Equations.Apply(exact.VectorOf(x).Sub(p.frame.Origin)) {
			if !offset.IsZero() {
				return false
			}
		}
	}
	distances := p.inequalities().Apply(p.local([]Point{x}).Homogenised()[0])
	return !slices.ContainsFunc(distances, func(d exact.Int) bool { return d.Sign() < 0 })
}
