package hunt

import (
	"context"
	"errors"
	"fmt"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/input"
	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/rundir"
)

// A Hunt is a search as a program runs it.
type Hunt struct {
	Problem
	// Dir is the run directory, if any.
	Dir string

	app       *cli.App
	out, plot string
	live      bool
}

// Synopsis is the usage line of a search program.
const Synopsis = "[flags] [START...]"

// Main runs the program of a built-in game.
func Main(game, description string) { Problem{Game: game}.Main(description) }

// Main runs the search program of the problem's game, on this machine alone.
func (p Problem) Main(description string) {
	description += "\nIt starts from the polytopes in the files named (- is standard input), or at random."
	app := cli.New(p.Game, Synopsis, description)
	h := p.Hunt(app)
	turns := app.Flags.Int64("turns", 0, "stop after this many turns, each a fraction of a second's work")
	app.Flags.StringVar(&h.Brain, "brain", "",
		"give the -guide the weights in this `file`, the guide.bin of a run directory; it learns no more")
	app.Run(func(ctx context.Context) error {
		if *turns < 0 {
			return cli.UsageError("-turns must not be negative")
		}
		return h.Run(ctx, func(s *Setup) (hopper.Result, error) {
			s.Options.Turns = *turns
			return hopper.Search(ctx, s.Game, &s.Options)
		})
	})
}

// Hunt adds the flags of the problem's game to a program.
func (p Problem) Hunt(app *cli.App) *Hunt {
	h := &Hunt{Problem: p, app: app}
	h.AddFlags(app.Flags)
	app.Flags.StringVar(&h.Dir, "dir", "", "keep the run and every find in this `directory`, and resume it if it is there")
	app.Flags.StringVar(&h.out, "out", "",
		"keep the best find in this `file`, in cddlib's format; a better one that is there stays")
	app.Flags.StringVar(&h.plot, "plot", "", "draw the best find against time in this PNG `file` (default: best.png in -dir)")
	app.Flags.BoolVar(&h.live, "finds", false, "print a line for each find as it is recorded")
	return h
}

// Run sets the problem up, calls search, and gives out the result.
func (h *Hunt) Run(ctx context.Context, search func(*Setup) (hopper.Result, error)) (err error) {
	s, err := h.Setup(h.app.Seed, h.app.Workers)
	if err != nil {
		return err
	}
	h.app.Uses(h.Brain)
	if err := h.readStarts(ctx, s); err != nil {
		return err
	}
	if h.Dir != "" {
		dir, failure := rundir.Open(ctx, h.Dir, s.Game, &rundir.Options{Guide: s.Guide, Warn: h.app.Warn})
		if failure != nil {
			return failure
		}
		defer func() { err = errors.Join(err, dir.Close()) }()
		s.Options.Repository = dir
	}
	report, err := newReporter(ctx, h, s)
	if err != nil {
		return err
	}
	keeping := context.WithoutCancel(ctx)
	s.Options.Progress = func(result hopper.Result) { report.progress(keeping, result) }
	result, stopped := search(s)
	if result.Best == nil && stopped != nil {
		return stopped
	}
	if goal := s.Options.Goal; stopped == nil && !result.Reached && (goal.Value != 0 || goal.Real != nil) {
		stopped = errors.New("the goal was not reached")
	}
	return errors.Join(stopped, report.finish(keeping, result))
}

func (h *Hunt) readStarts(ctx context.Context, s *Setup) error {
	for _, name := range h.app.Args {
		p, err := input.Rational(ctx, name)
		if err != nil {
			return err
		}
		start, err := s.Game.StartAt(ctx, p, name)
		if err != nil {
			return err
		}
		n, what := len(start.Points), map[bool]string{false: "vertices", true: "facets"}[s.Game.Polar]
		if s.size > 0 && n != s.size || h.Rigid && h.Size > 0 && n > h.Size {
			return fmt.Errorf("%s has %d %s, and the search %d", name, n, what, max(s.size, h.Size))
		}
		s.Options.Starts = append(s.Options.Starts, start)
	}
	return nil
}
