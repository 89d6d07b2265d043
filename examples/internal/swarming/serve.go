package swarming

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/searching"
	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/search"
	"github.com/facetwork/facetwork/hopper/swarm"
)

type server struct {
	*link
	listen, state string
}

func newServer(app *cli.App, command string, args []string) *server {
	s := &server{link: newLink(app, command, args)}
	app.Flags.StringVar(&s.listen, "listen", "", "`address` of the embedded server (default "+swarm.DefaultAddress+")")
	app.Flags.StringVar(&s.state, "state", "", "`directory` of the embedded server's streams (default swarm-state)")
	app.Flags.IntVar(&s.Replicas, "replicas", 0, "`copies` of each stream (default: 3 on a cluster)")
	app.Flags.DurationVar(&s.Patience, "patience", swarm.DefaultPatience,
		"give up when the server is connected and has failed at one request for this long")
	return s
}

// ServeTasks runs a program whose tasks the workers do, and exits. command names it in
// messages, and args are its arguments.
func ServeTasks[Task, Result any](command string, args []string, job swarm.Job[Task, Result],
	program func(remote func(context.Context, Task, func(Result) error) error) (*cli.App, func(context.Context) error),
) {
	var queue *swarm.Queue
	app, run := program(func(ctx context.Context, task Task, accept func(Result) error) error {
		return job.Remote(queue)(ctx, task, accept)
	})
	s := newServer(app, command, args)
	tasks := app.Flags.Int("tasks", 256, "`number` of tasks under way at once; about twice the swarm's processors")
	app.Run(func(ctx context.Context) error {
		if app.Tasks = *tasks; app.Tasks < 1 || app.Tasks > 1<<16 {
			return cli.UsageError("-tasks must be from 1 to 65536")
		}
		return s.lead(ctx, notice{}, func(ctx context.Context, conn *swarm.Conn, announce func() error) (err error) {
			if queue, err = swarm.OpenQueue(ctx, conn, &s.Options); err != nil {
				return err
			}
			if err := announce(); err != nil {
				return err
			}
			if err := run(ctx); err != nil {
				return err
			}
			return errors.Join(app.Out.Flush(), queue.Clear(ctx))
		})
	})
}

// ServeSearch runs a search whose turns the workers take, and exits.
func ServeSearch(command string, args []string, problem search.Problem) {
	p := searching.New(problem, "Runs the search of the program "+problem.Game+" on the machines of a swarm.")
	s := newServer(p.App, command, args)
	p.Run(func(ctx context.Context) error {
		return p.Search(ctx, func(setup *search.Setup) (hopper.Result, error) { return s.search(ctx, p.Problem, setup) })
	})
}

func (s *server) search(ctx context.Context, problem search.Problem, setup *search.Setup) (result hopper.Result, err error) {
	pool, ok := setup.Options.Repository.(swarm.Pool)
	if !ok {
		pool = new(hopper.Pool)
	}
	s.Guide = setup.Guide
	n := notice{Problem: &problem, Own: problem.Own != nil, GameName: setup.Game.Name, Starts: setup.Options.Starts}
	err = s.lead(ctx, n, func(ctx context.Context, conn *swarm.Conn, announce func() error) error {
		hub, err := swarm.Open(ctx, conn, setup.Game, pool, &s.Options)
		if err != nil {
			return err
		}
		setup.Options.Repository = hub
		if err = announce(); err == nil {
			result, err = hopper.Follow(ctx, setup.Game, &setup.Options)
		}
		return errors.Join(err, hub.Close())
	})
	return result, err
}

// lead connects, and runs a job as [swarm.Lead] does.
func (s *server) lead(ctx context.Context, n notice, job func(context.Context, *swarm.Conn, func() error) error) error {
	n.Version = noticeVersion
	text, err := json.Marshal(n)
	if err != nil {
		return err
	}
	conn, err := s.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx, keepWorkers := context.WithCancel(ctx)
	defer keepWorkers()
	return swarm.Lead(ctx, conn, func(ctx context.Context, announce func([]byte) error) error {
		err := job(ctx, conn, func() error { return announce(text) })
		if _, usage := errors.AsType[cli.UsageError](err); usage {
			keepWorkers() // the command is likely to be corrected
		}
		return err
	}, &s.Options)
}

func (s *server) connect(ctx context.Context) (*swarm.Conn, error) {
	switch err := swarm.CheckName(s.Name); {
	case err != nil:
		return nil, cli.UsageError(err.Error())
	case s.url != "" && s.listen+s.state != "":
		return nil, cli.UsageError("-listen and -state are for the embedded server, and -url takes its place")
	case s.Replicas < 0 || s.Replicas > 5 || s.url == "" && s.Replicas > 1:
		return nil, cli.UsageError("-replicas must be from 1 to 5, and 1 on the embedded server")
	case s.Patience <= 0:
		return nil, cli.UsageError("-patience must be positive")
	case s.url != "":
		return swarm.Dial(ctx, s.url, s.access)
	}
	conn, err := swarm.Listen(s.listen, cmp.Or(s.state, "swarm-state"), s.access)
	if err == nil {
		s.Warn("waiting for swarm work at " + conn.Address)
	}
	return conn, err
}
