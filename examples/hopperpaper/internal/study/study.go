// Package study repeats the Hopper paper, section by section. Captions state the
// method and what the paper says; every number of ours is computed in the run.
package study

import (
	"context"
	"fmt"
	"time"

	"github.com/facetwork/facetwork/examples/internal/page"
	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/search"
)

// A Budget says how much work a run does.
type Budget struct {
	// Limit is the longest that one search takes.
	Limit time.Duration
	// Vertices is what the search for a small prismatoid aims at.
	Vertices int
	// Open makes the search for f(11,5) go on past the paper's value.
	Open bool
	// Sample is the number of independent prismatoids of width 6, and Family that
	// of the members of the infinite family.
	Sample, Family int
}

// The two budgets.
var (
	Short = Budget{Limit: time.Minute, Vertices: 24, Sample: 10, Family: 3}
	Full  = Budget{Limit: time.Hour, Vertices: 20, Open: true, Sample: 100, Family: 4}
)

// Options adjusts a run.
type Options struct {
	Budget
	Seed    uint64
	Workers int
	// Progress, if not nil, is told of each section that is done.
	Progress func(done, total int64)
}

type study struct {
	Options
	page.Builder
	// smallest is the best prismatoid of the run.
	smallest specimen
}

// Run makes the report. With an error it returns the sections finished before it.
func Run(ctx context.Context, opts Options) (*page.Report, error) {
	s := &study{Options: opts}
	s.Report.Title = "Multi-agent generation of polytopes, repeated"
	s.Report.Introduction = fmt.Sprintf("The results of Świrszcz, Wagner, Williamson et al., “Advancing Geometry with "+
		"AI: Multi-agent Generation of Polytopes”, beside Facetwork's. Every search starts at random, with seed %d, and "+
		"has at most %v. Every value is that of an explicit polytope, checked exactly, and so a proven lower bound. "+
		"The paper's plots are known here only from its text; its Figures 1, 2 and 4 are sketches of the method and "+
		"hold no data.", s.Seed, s.Limit)
	return &s.Report, s.Fill(ctx, s.Progress, []page.Part{
		{Title: "A small counterexample to the Hirsch conjecture", Fill: s.hirsch},
		{Title: "How the prismatoids differ", Fill: s.features},
		{Title: "The longest monotone path", Fill: s.monotone},
		{Title: "Neighbourly polytopes", Fill: s.neighbourly},
	})
}

// search plays a problem with the run's seed plus an offset. The result has a find.
func (s *study) search(ctx context.Context, p search.Problem, offset int) (*search.Setup, hopper.Result, error) {
	setup, err := p.Setup(s.Seed+uint64(offset), s.Workers)
	if err != nil {
		return nil, hopper.Result{}, err
	}
	result, err := setup.Attempt(ctx, s.Limit)
	if err == nil && result.Best == nil {
		err = fmt.Errorf("%s: nothing was found in %v", setup.Game.Name, s.Limit)
	}
	return setup, result, err
}

// cost returns the seconds and evaluations that a find took.
func cost(f *hopper.Find) (seconds, evaluations string) {
	return fmt.Sprintf("%.1f", f.Seconds), fmt.Sprint(f.Evaluations)
}
