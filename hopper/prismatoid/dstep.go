package prismatoid

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/facetwork/facetwork/hopper/pivot"
	"github.com/facetwork/facetwork/hopper/rational"
	"github.com/facetwork/facetwork/internal/exact"
)

// DStepOptions adjusts DStep. Nil and the zero value mean the defaults.
type DStepOptions struct {
	// Steps, if positive, stops the construction after that many.
	Steps int
	// MaxVertices bounds each spindle; the default is pivot.DefaultMaxVertices.
	MaxVertices int
	// Workers defaults to one for each processor. It does not affect the result.
	Workers int
	// Progress, if not nil, is given the polar of the prismatoid, and then each step's result.
	Progress func(*Spindle)
}

// Spindle is the polar of a prismatoid: each facet holds one of two apexes.
type Spindle struct {
	// Inequalities are the facets. In dimension d, the first d meet in one apex
	// and the last d in the other, as pivot.Across expects.
	Inequalities []rational.Inequality
	// Graph is what an exact walk found. Its Distance is between the apexes.
	Graph *pivot.Result
	// Shift says that the step that made this spindle had ε = 2^-Shift.
	Shift int

	rows exact.Matrix // (normal, offset)
	cut  int          // the rows before it hold the first apex
}

// maxShift keeps the numbers within what rational.ReadInequalities takes.
const maxShift = 4096

// DStep applies Santos's strong d-step construction to a prismatoid with n
// vertices in dimension d. Each of its n - 2d steps adds one to the dimension
// and to the vertices, and at least one to the width. The polar of the result
// has dimension n - d and twice as many facets, and breaks the Hirsch bound if
// the prismatoid was wider than d.
//
// If it fails or ctx ends part way, the last finished spindle comes with the error.
func (q *Prismatoid) DStep(ctx context.Context, opts *DStepOptions) (*Spindle, error) {
	opts = cmp.Or(opts, new(DStepOptions))
	s := q.polar()
	if err := s.walk(ctx, q.Width(), opts); err != nil {
		return nil, err
	}
	for done := 0; ; done++ {
		if opts.Progress != nil {
			opts.Progress(s)
		}
		if len(s.rows) == 2*s.Graph.Dim || done == opts.Steps && done > 0 {
			return s, nil
		}
		next, err := s.step(ctx, opts)
		if err != nil {
			return s, fmt.Errorf("step %d: %w", done+1, err)
		}
		s = next
	}
}

// polar is taken about the origin if that is inside, or else the centroid.
func (q *Prismatoid) polar() *Spindle {
	vertices := q.polytope.Centred().Vertices()
	bases := q.Bases()
	s := &Spindle{cut: len(bases[0])}
	for _, v := range slices.Concat(bases[0], bases[1]) {
		var row []*big.Rat
		for _, x := range vertices[v] {
			row = append(row, new(big.Rat).Neg(x))
		}
		s.rows = append(s.rows, exact.Integral(append(row, big.NewRat(1, 1))))
	}
	return s
}

// walk orders the rows and finds the graph, unless the apexes are too close.
func (s *Spindle) walk(ctx context.Context, atLeast int, opts *DStepOptions) (err error) {
	for _, apex := range []exact.Matrix{s.rows[:s.cut], s.rows[s.cut:]} {
		for to, from := range apex.Independent() {
			apex[to], apex[from] = apex[from], apex[to]
		}
	}
	slices.Reverse(s.rows[s.cut:])
	for _, row := range s.rows {
		all, d := row.Bigs(), len(row)-1
		s.Inequalities = append(s.Inequalities, rational.Inequality{Normal: all[:d:d], Offset: all[d]})
	}
	limits := pivot.Options{AtLeast: atLeast, MaxVertices: opts.MaxVertices, Workers: opts.Workers}
	s.Graph, err = pivot.Across(ctx, s.Inequalities, &limits)
	return err
}

// step shrinks ε until the distance grows, which by Santos's theorem it does.
func (s *Spindle) step(ctx context.Context, opts *DStepOptions) (*Spindle, error) {
	split, lifted := s.choose()
	for shift, stride := s.Shift, 4; shift <= maxShift; shift, stride = shift+stride, stride*2 {
		next := s.wedge(split, lifted, shift)
		err := next.walk(ctx, s.Graph.Distance+1, opts)
		if err == nil && next.Graph.Facets == len(next.rows) {
			return next, nil
		}
		if err != nil && !errors.Is(err, pivot.ErrTooClose) && !errors.Is(err, pivot.ErrUnbounded) {
			return nil, err
		}
	}
	return nil, fmt.Errorf("the width does not grow for any ε down to 2^-%d", maxShift)
}

// choose picks the vertices of the prismatoid to split and to lift. Splitting
// one doubles the facets that miss it, so it takes the one on most facets.
func (s *Spindle) choose() (split, lifted int) {
	on, dim := s.Graph.OnRow, s.Graph.Dim
	split = -1
	for v := range s.rows {
		if other := len(s.rows) - s.cut; v < s.cut && other == dim || v >= s.cut && s.cut == dim {
			continue // the other base is a simplex already
		}
		if split < 0 || on[v] > on[split] {
			split = v
		}
	}
	from, to := 0, s.cut
	if split < s.cut {
		from, to = s.cut, len(s.rows)
	}
	lifted = -1
	for a := from; a < to; a++ {
		if (lifted < 0 || on[a] < on[lifted]) && len(slices.Concat(s.rows[from:a], s.rows[a+1:to]).Independent()) == dim {
			lifted = a
		}
	}
	return split, lifted
}

// wedge adds a coordinate, in which the split row has ±2^shift, the lifted row
// 1, and the others 0.
func (s *Spindle) wedge(split, lifted, shift int) *Spindle {
	next := &Spindle{Shift: shift, cut: s.cut}
	if split < s.cut {
		next.cut++
	}
	far := exact.FromBig(new(big.Int).Lsh(big.NewInt(1), uint(shift)))
	for i, row := range s.rows {
		heights := []exact.Int{{}}
		switch i {
		case split:
			heights = []exact.Int{far, far.Neg()}
		case lifted:
			heights[0] = exact.New(1)
		}
		for _, h := range heights {
			next.rows = append(next.rows, slices.Insert(slices.Clone(row), len(row)-1, h))
		}
	}
	return next
}
