package eql

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
)

// MinRows is the fewest rows that [Search] accepts.
const MinRows = 5

// SearchOptions sets up [Search]. The zero value of a field means its default.
type SearchOptions struct {
	// Units are the functions that a formula may use besides sums and products.
	// The default is Sin (which brings Cos), Div, Exp, Log, Sqrt, Tanh, Arcsin and
	// Arctan; an empty slice gives polynomials.
	Units []*Unit
	// Restarts is the most networks trained; default 64. Beside each, one formula
	// is grown. The search stops sooner at an exact fit, or if its best formula is
	// as good as the noise allows and has stood for a share of this number.
	Restarts int
	// MaxSize is the largest [Formula.Size] returned; default 60.
	MaxSize int
	// Validation is the data that selects among formulas. The default is a fifth
	// of the rows, to which nothing is then fitted.
	Validation *Data
	// Start is a model whose formula is refitted and built upon.
	Start *Model
	// Dimensions, if set, gives the physical dimension of every input and of the
	// target, by name. Only formulas whose dimensions agree are then tried, and their
	// constants are pure numbers.
	Dimensions map[string]Dimension

	// Workers is the number of restarts run at once; default GOMAXPROCS.
	Workers int
	// Seed decides the result, whatever the number of workers.
	Seed uint64
	// Progress is told the restarts done, by one goroutine at a time.
	Progress func(done, total int64)
}

// Candidate is one formula found by [Search].
type Candidate struct {
	Model   *Model
	Formula *Formula
	Verdict Verdict
	// Train is measured on the rows fitted, and Validation on those held out. As
	// they select the formula, the latter flatter it a little too.
	Train, Validation Errors
}

// Result is what [Search] found.
type Result struct {
	// Best is the entry of Table with the best balance of size and error.
	Best Candidate
	// Table sets accuracy against size: each formula in it is longer than the one
	// before, and more accurate on average over training and validation data.
	Table []Candidate
}

// Search finds a short formula for d, and says how far it explains the data.
//
// Formulas come from small networks of random architecture, from power laws, and
// from stepwise regression on the target and on transforms of it. The best of them
// grow, one unit at a time, as sparse networks whose weights include the powers of
// their variables. They compete by the length of their description. Constants end
// up merged, named or rounded to the digits that the data supports, and the models
// returned compute exactly those formulas.
//
// If ctx ends first, Search returns its error along with the result so far.
func Search(ctx context.Context, d *Data, opts *SearchOptions) (*Result, error) {
	s, err := newSearch(d, opts)
	if err != nil {
		return nil, err
	}
	if s.Dimensions != nil {
		return s.searchDimensionless(ctx)
	}
	start, err := s.startingFormula(ctx)
	if err != nil {
		return nil, err
	}
	stopped := s.explore(ctx, start)
	ctx = context.WithoutCancel(ctx)
	result, err := s.result(ctx, s.polished(ctx))
	return result, cmp.Or(err, stopped)
}

// explore fills the pool, and returns the error of ctx if that cut it short.
func (s *search) explore(ctx context.Context, start expr) error {
	s.begin(ctx, start)
	s.open(ctx)
	s.run(ctx)
	s.conclude(ctx)
	return ctx.Err()
}

// search is the state of a Search. It changes only between rounds of jobs.
type search struct {
	SearchOptions
	*searchData
	pool    pool
	noise   noise
	jobs    uint64 // begun so far; each has its own stream of random numbers
	work    int64  // of all jobs
	tapes   sync.Pool
	changes []uint64 // the hashes of the changes of variables that have been searched

	// settled says that the noise is no longer estimated.
	settled bool

	// leader is the best formula, and idle the growth steps for which it has stood.
	leader entry
	status Verdict
	idle   int
}

func newSearch(d *Data, opts *SearchOptions) (*search, error) {
	s := &search{SearchOptions: *cmp.Or(opts, new(SearchOptions)), pool: pool{visits: map[uint64]int{}}, noise: evenNoise}
	s.Restarts, s.MaxSize = cmp.Or(s.Restarts, 64), cmp.Or(s.MaxSize, 60)
	if s.Restarts < 0 || s.MaxSize < 0 || s.Workers < 0 {
		return nil, errors.New("eql: Restarts, MaxSize and Workers must not be negative")
	}
	if s.Units == nil {
		s.Units = []*Unit{Sin, Div, Exp, Log, Sqrt, Tanh, Arcsin, Arctan}
	}
	var all Layer
	for _, u := range s.Units {
		all.add(u)
	}
	err := checkLayers(1, []Layer{all})
	if err != nil {
		return nil, err
	}
	s.searchData, err = newSearchData(d, &s.SearchOptions)
	return s, err
}

func (s *search) refiner(ctx context.Context, stream uint64) *refiner {
	r := &refiner{searchData: s.searchData, ctx: ctx, bestMSE: s.leader.mse, rng: rand.New(rand.NewPCG(s.Seed, stream))}
	// The constants of a mere approximation are unlikely to mean anything.
	r.nameMargin = 0.5
	if s.status == Approximate {
		r.nameMargin = 3.5
	}
	if t, ok := s.tapes.Get().(*tape); ok {
		r.tape = *t
	}
	r.tape.positives, r.tape.work, r.allowance = s.positives, 0, math.MaxInt64
	return r
}

func (s *search) release(r *refiner) { s.tapes.Put(&r.tape) }

// review judges a new leader, and weighs the rows for the noise that it leaves.
func (s *search) review(ctx context.Context) {
	leader := s.pool.leader(s.MaxSize)
	if s.status != Unjudged && leader.cost > s.leader.cost-0.5 {
		return
	}
	r := s.refiner(ctx, s.jobs)
	defer s.release(r)
	s.leader, s.idle = leader, 0
	if r.exact(leader.e, s.few) && r.exact(leader.e, s.held) {
		s.status = Exact
		if leader.e.constants() > fewConstants {
			s.status = WithinNoise // Rounding is noise that a long formula may only imitate.
		}
		return
	}
	if !s.settled && s.train.Weights == nil && !leader.e.isConstant() {
		s.reweigh(r, r.estimateNoise(leader.e))
	}
	s.status = r.verdict(s.leader, nil)
}

// reweigh refits the pool for other noise.
func (s *search) reweigh(r *refiner, n noise) {
	similar := n.floor == s.noise.floor || math.Abs(math.Log(n.floor/s.noise.floor)) < 0.5
	if similar || !r.weigh(n) {
		return
	}
	s.noise = n
	for _, e := range s.pool.entries {
		if finite(r.fitOn(e.e, s.few, unnamed, 4, 1e-3)) {
			e.e = r.tape.read()
		}
		r.keep(e.draft)
	}
	s.pool.entries = nil
	s.pool.add(r.judgeFound())
	s.leader = s.pool.leader(s.MaxSize)
}

// begin enters the constant, the power law and the starting model. So there is
// always a result, and none worse than these.
func (s *search) begin(ctx context.Context, start expr) {
	s.do(context.WithoutCancel(ctx), func(r *refiner) {
		r.keep(draft{e: constant(s.scaled.target.Shift)})
		r.keep(r.fit(constant(s.scaled.target.Shift), freeCoefficients))
	})
	s.do(ctx, func(r *refiner) {
		law := r.fittedPowerLaw()
		r.simplify(r.fit(expr{r.rounded(law)}, freeCoefficients))
		r.simplify(r.fit(expr{law}, freeCoefficients))
		if start != nil {
			r.shorten(r.simplify(r.fit(start, freeCoefficients)))
		}
	})
}

// startingFormula returns the formula of the starting model, whose functions it allows.
func (s *search) startingFormula(ctx context.Context) (expr, error) {
	if s.Start == nil {
		return nil, nil
	}
	if err := s.Start.accepts(s.train); err != nil {
		return nil, err
	}
	start := &Model{frame: frame{slices.Clone(s.Start.inputs), s.Start.target}, net: s.Start.net}
	for j, c := range s.plain.inputs {
		start.inputs[j].Origin = c.Origin
	}
	g := expander{maxTerms: 100}
	if s.Start.factored {
		g.maxTerms = 0
	}
	e, ok := g.expand(start, s.vars)
	if !ok || !finite(s.refiner(context.WithoutCancel(ctx), 0).fitOn(e, s.few, freeCoefficients, 0, 0)) {
		return nil, fmt.Errorf("eql: the starting model is undefined on these rows, or has over %d constants", maxConstants)
	}
	for _, l := range s.Start.net.layers {
		for _, g := range l.Units {
			s.allowed = append(s.allowed, g.Unit)
		}
	}
	return e, nil
}
