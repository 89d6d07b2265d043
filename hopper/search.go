package hopper

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/facetwork/facetwork/internal/parallel"
)

// Options say how to search. The zero value, or nil, searches until the context ends.
type Options struct {
	Goal Goal
	// Seed fixes the result, whatever Workers is, unless a guide learns during
	// the search or other processes share the repository.
	Seed uint64
	// Workers is the number of goroutines; one for each processor by default.
	Workers int
	// Agents is the number of turns under way at once; 16 by default. Workers
	// take whichever is next, so those beyond Agents stay idle.
	Agents int
	// Turns, if not 0, ends the search after that many.
	Turns int64
	// Flexible lets the number of vertices change.
	Flexible bool
	// Starts, if any, take the place of random starts.
	Starts []Start
	// Repository is a new [Pool] by default. With one that has been used, the
	// search goes on where it was.
	Repository Repository
	// Progress, if not nil, is called after each turn and each find, never
	// concurrently. Every find it is shown has been recorded.
	Progress func(Result)
}

// Result is how far a search has come, with any earlier work in its repository.
type Result struct {
	State
	// Best has the greatest value and, at or above the goal's, the fewest
	// vertices. It is nil if nothing has been found yet.
	Best *Find
	// Kinds is the number of different finds that meet the goal.
	Kinds int
	// Reached says that the goal is met.
	Reached bool
	// Fittest has, for each fitness function, the best score that a turn of this
	// call has ended with. It says how near a search came that found nothing better.
	Fittest []float64
}

// restarts is the share of turns that begin at a random start.
const restarts = 0.25

// A job is a turn on its way from the coordinator to a worker and back.
type job struct {
	turn   *Turn
	parent *Entry
	report Report
	err    error
	done   chan struct{}
}

type search struct {
	Options
	game   *Game
	ledger ledger
	state  State
	clock  time.Time
	// fittest is replaced, never changed, since results share it.
	fittest []float64
}

// Search plays a game until the goal is reached, the turns are spent, or ctx
// ends, in which case the error is its cause. The Result is valid with an error
// too, and holds every find made before it.
//
// Turn k is dealt once the result of turn k - Agents is in the repository, and
// results go in in order. That makes the run repeatable without a barrier.
func Search(ctx context.Context, game Game, opts *Options) (Result, error) {
	return begin(ctx, game, opts, func(ctx context.Context, s *search) error { return s.run(ctx) })
}

// Follow is [Search] without turns of its own: it puts the starts into the
// repository, and reports what other processes do there until they reach the goal.
func Follow(ctx context.Context, game Game, opts *Options) (Result, error) {
	return begin(ctx, game, opts, func(ctx context.Context, s *search) (err error) {
		for err == nil && !s.ledger.reached() {
			select {
			case <-ctx.Done():
			case <-time.After(100 * time.Millisecond):
			}
			err = s.refresh(context.WithoutCancel(ctx))
			if err == nil && !s.ledger.reached() {
				err = context.Cause(ctx)
			}
		}
		return err
	})
}

func begin(ctx context.Context, game Game, opts *Options, run func(context.Context, *search) error) (Result, error) {
	s := &search{Options: *cmp.Or(opts, new(Options)), game: &game, clock: time.Now()}
	if err := game.Check(); err != nil {
		return Result{}, err
	}
	if min(s.Agents, s.Goal.Vertices, s.Goal.Kinds) < 0 || s.Turns < 0 {
		return Result{}, errors.New("agents, turns, and the goal's vertices and kinds must not be negative")
	}
	if least, _ := s.Goal.least(); !least.finite() {
		return Result{}, errors.New("the goal must be a finite number")
	}
	if s.Repository == nil {
		s.Repository = new(Pool)
	}
	s.Agents, s.ledger.goal = cmp.Or(s.Agents, 16), s.Goal
	err := s.refresh(context.WithoutCancel(ctx))
	for i := 0; err == nil && i < len(s.Starts); i++ {
		err = s.admit(ctx, s.Starts[i])
	}
	if err == nil {
		err = run(ctx, s)
	}
	return s.result(), err
}

func (s *search) run(ctx context.Context) error {
	var workers sync.WaitGroup
	defer workers.Wait()
	playing, stop := context.WithCancel(ctx)
	defer stop()
	checking, release := withGrace(playing)
	defer release()
	queue := make(chan *job, s.Agents)
	defer close(queue)
	for range min(parallel.Workers(s.Workers), s.Agents) {
		workers.Go(func() {
			for j := range queue {
				if playing.Err() == nil {
					j.report, j.err = j.turn.play(j.parent)
				}
				close(j.done)
			}
		})
	}

	// After a stop, the turns under way are still collected for their finds.
	keeping := context.WithoutCancel(ctx)
	var pending []*job
	var failure error
	first, dealt := s.state.Turns, int64(0)
	for !s.ledger.reached() {
		for len(pending) < s.Agents && playing.Err() == nil && (s.Turns == 0 || dealt < s.Turns) {
			j, err := s.deal(playing, checking, first+dealt)
			if err != nil {
				failure = err
				stop()
				break
			}
			pending, dealt = append(pending, j), dealt+1
			queue <- j
		}
		if len(pending) == 0 {
			return cmp.Or(failure, context.Cause(ctx))
		}
		j := pending[0]
		<-j.done
		pending = pending[1:]
		if err := cmp.Or(s.collect(keeping, j), j.err); err != nil {
			failure = cmp.Or(failure, err)
			stop()
		}
	}
	return failure
}

func (s *search) newTurn(ctx, checking context.Context, number int64) *Turn {
	return &Turn{
		Random: rand.New(rand.NewPCG(s.Seed, uint64(number))), ctx: ctx, checking: checking, game: s.game,
		fitness: int(number % int64(len(s.game.Fitness))), flexible: s.Flexible, ledger: s.ledger,
	}
}

func (s *search) deal(ctx, checking context.Context, number int64) (j *job, err error) {
	j = &job{turn: s.newTurn(ctx, checking, number), done: make(chan struct{})}
	if j.turn.Random.Float64() >= restarts || len(s.Starts) > 0 {
		j.parent, err = s.Repository.Take(context.WithoutCancel(ctx), j.turn.fitness, j.turn.Random)
	}
	return j, err
}

func (s *search) collect(ctx context.Context, j *job) error {
	t := j.turn
	if t.evaluations == 0 {
		return nil
	}
	now := time.Now()
	work := Work{Turns: 1, Evaluations: t.evaluations, Seconds: now.Sub(s.clock).Seconds(), Hops: t.hops}
	s.clock = now
	for _, find := range t.finds {
		if s.ledger.reached() || !s.ledger.wants(find.Verdict, len(find.Points)) {
			continue
		}
		find.Seconds, find.Evaluations = s.state.Seconds+work.Seconds, s.state.Evaluations+work.Evaluations
		if err := s.Repository.Record(ctx, find); err != nil {
			return fmt.Errorf("recording a find: %w", err)
		}
		if err := s.refresh(ctx); err != nil {
			return err
		}
	}
	if j.err != nil {
		j.report = Report{}
	}
	j.report.Work = work
	if child := j.report.Child; child != nil {
		fittest := slices.Clone(child.Scores)
		for i, score := range s.fittest {
			fittest[i] = max(fittest[i], score)
		}
		s.fittest = fittest
	}
	if err := s.Repository.Put(ctx, j.report); err != nil {
		return fmt.Errorf("storing a polytope: %w", err)
	}
	return s.refresh(ctx)
}

// refresh catches up with the repository, which others may be adding to.
func (s *search) refresh(ctx context.Context) error {
	state, err := s.Repository.State(ctx)
	if err != nil {
		return err
	}
	s.ledger.add(state.Finds[len(s.state.Finds):]...)
	s.state = state
	if s.Progress != nil {
		s.Progress(s.result())
	}
	return nil
}

func (s *search) result() Result {
	return Result{
		State: s.state, Best: s.ledger.best, Kinds: len(s.ledger.kinds),
		Reached: s.ledger.reached(), Fittest: s.fittest,
	}
}
