package triangulate

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"sync/atomic"

	"github.com/facetwork/facetwork/internal/parallel"
	"github.com/facetwork/facetwork/triangulate/internal/front"
)

var errSampledOrbits = errors.New("orbits cannot be sampled")

// Sampler draws exactly uniform triangulations. It is immutable and safe for
// concurrent use.
type Sampler struct {
	search  *search
	graph   *front.Graph
	options Options
}

// NewSampler prepares to draw from the triangulations that opts selects. It
// numbers all of them, regular or not, which takes the time of a count of those
// and some ten times its memory, within Options.Memory.
func NewSampler(ctx context.Context, c *Configuration, opts *Options) (*Sampler, error) {
	o := opts.orDefault()
	if o.Orbits {
		return nil, errSampledOrbits
	}
	s, err := c.newSearch(ctx, o)
	if err != nil {
		return nil, err
	}
	if s.table == nil {
		return nil, errors.New("there is no such triangulation to draw")
	}
	graph, err := s.table.NewGraph(ctx, o.limits())
	if err != nil {
		return nil, err
	}
	return &Sampler{search: s, graph: graph, options: o}, nil
}

// Population returns the exact number of triangulations drawn from, before any
// is rejected as not regular.
func (s *Sampler) Population() *big.Int { return s.graph.Count().Big() }

// Draw returns a uniformly random triangulation. If it must be regular, it draws
// until one is, which takes as many draws as [Sampler.RegularFraction] suggests.
func (s *Sampler) Draw(ctx context.Context, random *rand.Rand) (*Triangulation, error) {
	for ctx.Err() == nil {
		t := s.search.triangulation(s.graph.Draw(random))
		if !s.options.Regular {
			return t, nil
		}
		if c, err := t.Regularity(ctx); err != nil {
			return nil, err
		} else if c.Regular() {
			return t, nil
		}
	}
	return nil, context.Cause(ctx)
}

// Fraction is the outcome of independent trials.
type Fraction struct{ Hits, Trials int }

// Value returns the unbiased estimate of the probability.
func (f Fraction) Value() float64 { return float64(f.Hits) / float64(f.Trials) }

// Interval returns Wilson's 95% interval for it, which stays meaningful when all
// the trials or none were hits.
func (f Fraction) Interval() (low, high float64) {
	const z = 1.959964
	n, p := float64(f.Trials), f.Value()
	centre, half := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	return max(0, (centre-half)/(1+z*z/n)), min(1, (centre+half)/(1+z*z/n))
}

// relativeError is the standard error over the value. It counts one more hit and
// one more miss, so that it is never 0.
func (f Fraction) relativeError() float64 {
	p := float64(f.Hits+1) / float64(f.Trials+2)
	return math.Sqrt((1 - p) / p / float64(f.Trials))
}

// RegularFraction decides regularity for a number of uniform draws from the
// population, made with the sampler's Options.Seed.
func (s *Sampler) RegularFraction(ctx context.Context, draws int) (Fraction, error) {
	if draws < 1 {
		return Fraction{}, errors.New("a fraction needs at least one draw")
	}
	var hits atomic.Int64
	meter := parallel.Meter{Report: s.options.Progress, Total: int64(draws)}
	err := parallel.For(ctx, s.options.Workers, draws, func(_, i int) error {
		c, err := s.search.triangulation(s.graph.Draw(stream(s.options.Seed, i))).Regularity(ctx)
		meter.Add(1)
		if c.Regular() {
			hits.Add(1)
		}
		return err
	})
	return Fraction{Hits: int(hits.Load()), Trials: draws}, err
}

// stream returns the random numbers of one of a seed's independent tasks.
func stream(seed uint64, task int) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(task))
	return rand.New(rand.NewChaCha8(key))
}
