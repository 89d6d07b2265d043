// Package searching has the flags and the output that the search programs share.
package searching

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/rundir"
	"github.com/facetwork/facetwork/hopper/search"
	"github.com/facetwork/facetwork/lattice/rational"
)

// A Program is a search with its flags.
type Program struct {
	search.Problem
	*cli.App
	dir, out, plot string
	live           bool
}

// New returns the program of a problem's game.
func New(problem search.Problem, description string) *Program {
	p := &Program{Problem: problem, App: cli.New(problem.Game, "[flags] [START...]", description)}
	p.AddFlags(p.Flags)
	p.Flags.StringVar(&p.dir, "dir", "", "keep the run and every find in this `directory`, and resume it if it is there")
	p.Flags.StringVar(&p.out, "out", "",
		"keep the best find in this `file`, in cddlib's format; a better one that is there stays")
	p.Flags.StringVar(&p.plot, "plot", "", "draw the best find against time in this PNG `file` (default: best.png in -dir)")
	p.Flags.BoolVar(&p.live, "finds", false, "print a line for each find as it is recorded")
	return p
}

// Main runs the search program of a problem's game, on this machine alone.
func Main(problem search.Problem, description string) {
	p := New(problem, description+"\nIt starts from the polytopes in the files named (- is standard input), or at random.")
	turns := p.Flags.Int64("turns", 0, "stop after this many turns, each a fixed amount of work that depends on -move")
	p.Flags.StringVar(&p.Brain, "brain", "",
		"give the -guide the weights in this `file`, the guide.bin of a run directory; it learns no more")
	p.Run(func(ctx context.Context) error {
		if *turns < 0 {
			return cli.UsageError("-turns must not be negative")
		}
		return p.Search(ctx, func(s *search.Setup) (hopper.Result, error) {
			s.Options.Turns = *turns
			return hopper.Search(ctx, s.Game, &s.Options)
		})
	})
}

// Search sets the problem up, calls run, and gives out the result.
func (p *Program) Search(ctx context.Context, run func(*search.Setup) (hopper.Result, error)) (err error) {
	s, err := p.Setup(p.Seed, p.Workers)
	if err != nil {
		return cli.UsageError(err.Error())
	}
	p.Uses(p.Brain)
	for _, name := range p.Args {
		start, err := cli.ReadContext(ctx, name, rational.Read)
		if err == nil {
			err = s.StartAt(ctx, start, name)
		}
		if err != nil {
			return err
		}
	}
	if p.dir != "" {
		dir, failure := rundir.Open(ctx, p.dir, s.Game, &rundir.Options{Guide: s.Guide, Warn: p.Warn})
		if failure != nil {
			return failure
		}
		defer func() { err = errors.Join(err, dir.Close()) }()
		s.Options.Repository = dir
		p.plot = cmp.Or(p.plot, filepath.Join(p.dir, "best.png"))
	}
	report, err := p.newReporter(ctx, s)
	if err != nil {
		return err
	}
	keeping := context.WithoutCancel(ctx)
	s.Options.Progress = func(result hopper.Result) { report.progress(keeping, result) }
	result, stopped := run(s)
	if result.Best == nil && stopped != nil {
		return stopped
	}
	if goal := s.Options.Goal; stopped == nil && !result.Reached && (goal.Value != 0 || goal.Real != nil) {
		stopped = errors.New("the goal was not reached")
	}
	return errors.Join(stopped, report.finish(keeping, result))
}
