package features

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/big"

	"github.com/facetwork/facetwork/features/internal/ordered"
	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/triangulate"
)

// Label is the number N of fine triangulations of the lattice points of a
// facet's 2-skeleton, which for a polygon are all its points. It counts them
// all, regular or not, and whether or not flips connect them.
type Label struct {
	// Count is N, or nil if N was sampled.
	Count *big.Int
	// Ln is the natural logarithm of N or of an unbiased estimate of it, and
	// StdErr the standard error of Ln, which is 0 for an exact count.
	Ln, StdErr float64
}

// Exact reports whether the triangulations were counted, not sampled.
func (l Label) Exact() bool { return l.Count != nil }

func exactLabel(n *big.Int) Label {
	if n.IsInt64() {
		return Label{Count: n, Ln: math.Log(float64(n.Int64()))}
	}
	return Label{Count: n, Ln: exact.FromBig(n).Log10() * math.Ln10}
}

// Sample is a labelled facet.
type Sample struct {
	Facet
	Measures Measures
	Label    Label
}

// Defaults of [Options].
const (
	DefaultBudget = 4_000_000
	DefaultWidth  = 1024
)

// runs is the number of independent runs behind a sampled label.
const runs = 32

// Options control labelling. Nil and the zero value mean the defaults.
type Options struct {
	// Budget is the most partial triangulations that an exact count may extend
	// before the facet is sampled instead; 0 is [DefaultBudget], which is of
	// the order of ten seconds' work.
	Budget int64
	// Width is the least [triangulate.Options.Width] of a sampled label; 0 is
	// [DefaultWidth]. The error falls as its square root.
	Width int
	// Seed and the facet's form decide a sampled label; the other facets of a
	// run have no part in it.
	Seed uint64
	// Backend, if not nil, counts the labels in place of [triangulate.Native]. TOPCOM knows
	// no budget, so with it every label is exact, however long that takes. It does not go
	// with Remote, and a store still reuses the exact labels that it has.
	Backend triangulate.Backend

	// Workers is the number of facets labelled at once; 0 is one for each
	// processor. No result depends on it.
	Workers int
	// Progress, if not nil, is told how many facets are done.
	Progress func(done, total int64)
	// Remote, if not nil, has LabelAll's work done on other machines. Workers is then
	// the number of tasks under way. No result depends on it.
	Remote Remote
}

// orDefault returns a copy of the options with the defaults filled in.
func (o *Options) orDefault() Options {
	var own Options
	if o != nil {
		own = *o
	}
	own.Budget, own.Width = cmp.Or(own.Budget, DefaultBudget), cmp.Or(own.Width, DefaultWidth)
	if own.Backend == nil {
		own.Backend = triangulate.Native{}
	}
	return own
}

// NewSample measures and labels one facet, on one goroutine. The label is exact
// if that fits opts.Budget. A facet too large even to sample, such as one with
// 74 points in its 2-skeleton, gives a [triangulate.OutOfReach] error.
func NewSample(ctx context.Context, f Facet, opts *Options) (Sample, error) {
	o := opts.orDefault()
	if o.Budget < 0 || o.Width < 0 {
		return Sample{}, errors.New("the budget and the width must not be negative")
	}
	sample, err := newSample(ctx, f, o)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("the facet %v: %w", f.Form, err)
	}
	return sample, err
}

func newSample(ctx context.Context, f Facet, o Options) (Sample, error) {
	s, err := f.shape(ctx)
	if err != nil {
		return Sample{}, err
	}
	c, err := s.skeleton()
	if err != nil {
		return Sample{}, err
	}
	sample := Sample{Facet: f, Measures: s.measureFaces()}
	search := triangulate.Options{Fine: true, Budget: o.Budget, Width: o.Width, Runs: runs, Seed: hash("label", o.Seed, f.Form),
		Workers: 1}
	if sample.Label, err = label(ctx, o.Backend, c, search); err != nil {
		return Sample{}, err
	}
	if sample.Measures.Dim == 3 {
		sample.Measures.Seed, err = measureSeed(ctx, c)
	}
	return sample, err
}

func label(
	ctx context.Context, backend triangulate.Backend, c *triangulate.Configuration, o triangulate.Options,
) (Label, error) {
	n, err := backend.Count(ctx, c, &o)
	if err == nil {
		return exactLabel(n), nil
	}
	if !errors.Is(err, triangulate.ErrBudget) {
		return Label{}, err
	}
	// Widening ends at the latest when the width outgrows the memory allowed.
	for o.Budget = 0; ; o.Width *= 4 {
		e, err := triangulate.EstimateCount(ctx, c, &o)
		switch {
		case errors.Is(err, triangulate.ErrUnreliable):
		case err != nil:
			return Label{}, err
		case e.Exact != nil:
			return exactLabel(e.Exact), nil
		default:
			return Label{Ln: e.Log10 * math.Ln10, StdErr: e.StdErr * math.Ln10}, nil
		}
	}
}

// LabelAll yields [NewSample] of each facet, in order, working on several at
// once. No facet is skipped: an error ends the sequence.
func LabelAll(ctx context.Context, facets []Facet, opts *Options) iter.Seq2[Sample, error] {
	o := opts.orDefault()
	bulk := o.labelElsewhere
	if o.Remote == nil {
		bulk = nil
	} else if _, native := o.Backend.(triangulate.Native); !native {
		return func(yield func(Sample, error) bool) {
			yield(Sample{}, errors.New("other machines count with the native back end only"))
		}
	}
	return ordered.Map(ctx, o.Workers, o.Progress, facets, bulk, func(ctx context.Context, f Facet) (Sample, error) {
		return NewSample(ctx, f, &o)
	})
}
