package swarming

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/hunt"
	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/swarm"
	"github.com/facetwork/facetwork/internal/broker"
	"github.com/facetwork/facetwork/internal/queue"
)

type server struct {
	*link
	app           *cli.App
	listen, state string
}

// ServeTasks runs a job whose tasks the workers do, and exits. command names the
// program in messages, and args are its arguments.
func ServeTasks(command string, args []string, app *cli.App, job func(context.Context) error) {
	s := newServer(app, command, args)
	app.Flags.IntVar(&app.RemoteTasks, "tasks", 256,
		"`number` of tasks under way at once; about twice the swarm's processors")
	app.Run(func(ctx context.Context) error {
		if app.RemoteTasks < 1 || app.RemoteTasks > 1<<16 {
			return cli.UsageError("-tasks must be from 1 to 65536")
		}
		return s.connected(ctx, func(ctx context.Context) error { return s.shard(ctx, job) })
	})
}

// ServeSearch runs a search whose turns the workers take, and exits.
func ServeSearch(command string, args []string, problem hunt.Problem) {
	app := cli.New(problem.Game, hunt.Synopsis,
		"Runs the search of the program "+problem.Game+" on the machines of a swarm.")
	h, s := problem.Hunt(app), newServer(app, command, args)
	app.Run(func(ctx context.Context) error {
		return h.Run(ctx, func(setup *hunt.Setup) (result hopper.Result, err error) {
			err = s.connected(ctx, func(ctx context.Context) (err error) {
				result, err = s.search(ctx, h.Problem, setup)
				return err
			})
			return result, err
		})
	})
}

func newServer(app *cli.App, command string, args []string) *server {
	s := &server{link: newLink(app, command, args), app: app}
	app.Flags.StringVar(&s.listen, "listen", "", "`address` of the embedded server (default "+broker.DefaultAddress+")")
	app.Flags.StringVar(&s.state, "state", "", "`directory` of the embedded server's streams (default swarm-state)")
	app.Flags.IntVar(&s.Replicas, "replicas", 0, "`copies` of each stream (default: 3 on a cluster)")
	app.Flags.DurationVar(&s.Patience, "patience", queue.DefaultPatience,
		"give up when the server is connected and has failed at one request for this long")
	return s
}

func (s *server) connect(ctx context.Context) (*broker.Conn, error) {
	if err := s.Check(); err != nil {
		return nil, cli.UsageError(err.Error())
	}
	switch {
	case s.url != "" && s.listen+s.state != "":
		return nil, cli.UsageError("-listen and -state are for the embedded server, and -url takes its place")
	case s.Replicas < 0 || s.Replicas > 5 || s.url == "" && s.Replicas > 1:
		return nil, cli.UsageError("-replicas must be from 1 to 5, and 1 on the embedded server")
	case s.Patience <= 0:
		return nil, cli.UsageError("-patience must be positive")
	case s.url != "":
		return broker.Dial(ctx, s.url, s.access)
	}
	conn, err := broker.Serve(s.listen, cmp.Or(s.state, "swarm-state"), s.access)
	if err == nil {
		s.app.Warn("waiting for swarm work at " + conn.Address)
	}
	return conn, err
}

// connected runs a job on the server, and ends it if that stops storing.
func (s *server) connected(ctx context.Context, job func(context.Context) error) error {
	conn, err := s.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	s.JetStream = conn.JetStream
	if s.notice(ctx) != nil {
		return fmt.Errorf("the swarm %q is being served already; choose another -name", s.Name)
	}
	ctx, stop := conn.Watch(ctx)
	defer stop()
	err = job(ctx)
	if err != nil && (conn.Err() != nil || errors.Is(err, queue.ErrRefused)) {
		return fmt.Errorf("%w; once that is mended, the same command resumes the job", cmp.Or(conn.Err(), err))
	}
	return err
}

// lead tells workers of the job while it runs. It then sends them home, unless a signal,
// wrong usage or the server ended it, after which it is likely to be started again.
func (s *server) lead(ctx context.Context, n notice, job func() error) error {
	n.Version = noticeVersion
	text, err := json.Marshal(n)
	if err != nil {
		return err
	}
	if len(text) > s.MaxMessage() {
		return fmt.Errorf("the starts take %d bytes, and a message at most %d (max_payload)", len(text), s.MaxMessage())
	}
	nc := s.JetStream.Conn()
	asked, err := nc.Subscribe(s.Subject(noticeSubject), func(msg *nats.Msg) { _ = msg.Respond(text) })
	if err != nil {
		return err
	}
	err = job()
	_ = asked.Unsubscribe() // it fails only once the connection is closed
	_, usage := errors.AsType[cli.UsageError](err)
	if !usage && !errors.Is(err, queue.ErrRefused) && !errors.Is(ctx.Err(), context.Canceled) {
		_ = nc.Publish(s.Subject(doneSubject), nil) // a worker that misses this runs out of patience
	}
	return err
}

func (s *server) shard(ctx context.Context, job func(context.Context) error) error {
	q, err := queue.Open(ctx, s.Space)
	if err != nil {
		return err
	}
	s.app.Remote = q.Call
	return s.lead(ctx, notice{}, func() error {
		if err := job(ctx); err != nil {
			return err
		}
		return errors.Join(s.app.Out.Flush(), q.Clear(ctx))
	})
}

func (s *server) search(ctx context.Context, problem hunt.Problem, setup *hunt.Setup) (result hopper.Result, err error) {
	pool, ok := setup.Options.Repository.(swarm.Pool)
	if !ok {
		pool = new(hopper.Pool)
	}
	hub, err := swarm.Open(ctx, s.JetStream, setup.Game, pool, s.swarmOptions(setup))
	if err != nil {
		return result, err
	}
	setup.Options.Repository = hub
	n := notice{Problem: &problem, Own: problem.Own != nil, GameName: setup.Game.Name, Starts: setup.Options.Starts}
	err = s.lead(ctx, n, func() (err error) {
		result, err = hopper.Follow(ctx, setup.Game, &setup.Options)
		return err
	})
	return result, errors.Join(err, hub.Close())
}
