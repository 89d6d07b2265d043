package reflexive

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"slices"
	"sync"

	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/normalform"
)

// List is a list of distinct reflexive polytopes. It is ordered by h11 and then by
// a hash that depends on the polytope alone, so a leading part of one h11 is as
// good as a random sample of it. A List is safe for concurrent use.
type List struct {
	dim, minH11 int
	levels      [][maxVertices + 1]bucket // from minH11 up
}

// Polytope is an entry of a [List].
type Polytope struct {
	// Vertices are those of the M polytope, in the normal form of
	// [normalform.Linear], which is PALP's.
	Vertices []lattice.Point
	// H11 is as [lattice.Hodge] defines it, in every dimension.
	H11 int
	// Header holds what PALP prints about the polytope.
	Header polyio.Header
}

func newList(s *store, minH11, maxH11 int) *List {
	end := min(maxH11, s.maxH11) + 1
	return &List{dim: s.dim, minH11: minH11, levels: slices.Clone(s.buckets[min(minH11, end):end])}
}

// Len returns the number of polytopes.
func (l *List) Len() (n int) {
	for i := range l.levels {
		n += l.Count(l.minH11 + i)
	}
	return n
}

// Count returns the number of polytopes with the given h11.
func (l *List) Count(h11 int) (n int) {
	if h11 < l.minH11 || h11-l.minH11 >= len(l.levels) {
		return 0
	}
	for i := range l.levels[h11-l.minH11] {
		n += len(l.levels[h11-l.minH11][i].keys)
	}
	return n
}

// All yields the polytopes in order. Their normal forms are computed on the way.
// An error ends the sequence.
func (l *List) All(ctx context.Context, opts *Options) iter.Seq2[Polytope, error] {
	return func(yield func(Polytope, error) bool) {
		keep := func(all []Polytope, p Polytope) ([]Polytope, error) { return append(all, p), nil }
		for polytopes, err := range describeAll(ctx, l, opts.orDefaults(), keep) {
			if err != nil {
				yield(Polytope{}, err)
				return
			}
			for _, p := range polytopes {
				if !yield(p, nil) {
					return
				}
			}
		}
	}
}

// Records yields the N polytopes, in the coordinates in which they were found and by h11, but
// otherwise in no useful order. It computes and checks nothing, so it suits a caller that does
// so anyway, as a census does. The error is always nil.
func (l *List) Records() iter.Seq2[polyio.Record, error] {
	return func(yield func(polyio.Record, error) bool) {
		var vertices []vec
		for level := range l.levels {
			for _, b := range &l.levels[level] {
				for i := range b.keys {
					vertices = b.appendVertices(vertices[:0], i)
					if !yield(polyio.Record{Points: toPoints(l.dim, vertices), Side: lattice.N}, nil) {
						return
					}
				}
			}
		}
	}
}

// WriteKS writes the polytopes in order, as records of the Kreuzer-Skarke list.
// Each call of w.Write has whole records.
func (l *List) WriteKS(ctx context.Context, w io.Writer, opts *Options) error {
	format := func(text []byte, p Polytope) ([]byte, error) { return polyio.AppendKS(text, p.Vertices, p.Header) }
	for text, err := range describeAll(ctx, l, opts.orDefaults(), format) {
		if err != nil {
			return err
		}
		if _, err := w.Write(text); err != nil {
			return err
		}
	}
	return nil
}

// entry is the place of a polytope in the store.
type entry struct {
	key        uint64
	index      uint32
	h11, count uint8 // count is of the vertices
}

const runLength = 64

// runs yields the entries in order, a few at a time.
func (l *List) runs(yield func([]entry, error) bool) {
	for i := range l.levels {
		entries := make([]entry, 0, l.Count(l.minH11+i))
		for n := range l.levels[i] {
			for index, key := range l.levels[i][n].keys {
				entries = append(entries, entry{key, uint32(index), uint8(l.minH11 + i), uint8(n)})
			}
		}
		slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
		for run := range slices.Chunk(entries, runLength) {
			if !yield(run, nil) {
				return
			}
		}
	}
}

// describeAll yields, for each run of the list, what add makes of its polytopes.
func describeAll[T Polytope | byte](
	ctx context.Context, l *List, opts Options, add func([]T, Polytope) ([]T, error),
) iter.Seq2[[]T, error] {
	meter := parallel.Meter{Report: opts.Progress, Total: int64(l.Len())}
	describers := sync.Pool{New: func() any { return new(describer) }}
	return parallel.Map(ctx, opts.Workers, l.runs, func(ctx context.Context, run []entry) (out []T, err error) {
		d := describers.Get().(*describer)
		defer describers.Put(d)
		for i, e := range run {
			p, err := d.describe(ctx, l.dim, &l.levels[int(e.h11)-l.minH11][e.count], int(e.index))
			if err == nil {
				out, err = add(out, p)
			}
			if err != nil {
				return nil, err
			}
			if i == 0 {
				out = slices.Grow(out, len(out)*len(run)*5/4)
			}
		}
		meter.Add(int64(len(run)))
		return out, nil
	})
}

// describer holds the buffers for one polytope.
type describer struct {
	n       polytope
	scanner scanner
}

// describe has package lattice rebuild the polytope from its vertices alone, and checks its
// key and h11, so that the counts do not rest on the walk's short cuts.
func (d *describer) describe(ctx context.Context, dim int, b *bucket, index int) (Polytope, error) {
	n := &d.n
	n.dim, n.vertices = dim, b.appendVertices(n.vertices[:0], index)
	wrong := func() (Polytope, error) {
		err := fmt.Errorf("the N polytope %v is not what the walk recorded", toPoints(dim, n.vertices))
		return Polytope{}, cmp.Or(context.Cause(ctx), err)
	}
	m, err := lattice.Hull(ctx, toPoints(dim, n.vertices))
	if err == nil {
		m, err = m.Dual()
	}
	if err != nil || m.NumFacets() != len(n.vertices) || !n.setFacets(m.Vertices()) {
		return wrong()
	}
	hodge, err := m.Hodge(ctx, lattice.M)
	if err != nil || hodge.H11 != b.h11 || !n.scan(1) || n.key() != b.keys[index] || !d.scanner.scan(n.facets, n.vertices, 1) {
		return wrong()
	}
	h := polyio.Header{
		MPoints: len(d.scanner.inside) + 1, MVertices: len(n.facets),
		NPoints: len(n.points) + 1, NVertices: len(n.vertices),
	}
	switch dim {
	case 3:
		n.touch()
		toric, extra := n.divisors()
		h.Picard, h.Correction = toric+extra, extra
	case 4:
		h.H11, h.H21 = hodge.H11, hodge.H21
		h.Euler, _ = hodge.Euler(dim)
	}
	form, err := normalform.Linear(m)
	if err != nil {
		return Polytope{}, err
	}
	vertices, err := form.Vertices()
	return Polytope{Vertices: vertices, H11: b.h11, Header: h}, err
}
