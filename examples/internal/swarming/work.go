package swarming

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/errgroup"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/hunt"
	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/swarm"
	"github.com/facetwork/facetwork/internal/broker"
	"github.com/facetwork/facetwork/internal/queue"
	"github.com/facetwork/facetwork/internal/wire"
)

// Skills are the jobs that a worker can do.
type Skills struct {
	// Tasks, if not nil, returns the function that does the tasks of one job.
	Tasks func() wire.Handler
	// Own, if not nil, is the game of the program called Game. Without it, the
	// worker plays the built-in games.
	Own  *hunt.OwnGame
	Game string
}

type worker struct {
	Skills
	*link
	app      *cli.App
	spool    string
	patience time.Duration
}

var errDone, errChanged = errors.New("the job is done"), errors.New("the job has changed")

// Work lends this machine to a swarm, and exits. command names the program in
// messages, and args are its arguments.
func Work(command string, args []string, skills Skills) {
	app := cli.New("work", "[flags]",
		"Works for the job that is served until it is done. A search takes a random seed, not -seed.")
	w := &worker{Skills: skills, link: newLink(app, command, args), app: app}
	app.Flags.StringVar(&w.spool, "spool", "swarm-spool",
		"`directory` where finds wait until the server has them; workers may share it")
	app.Flags.DurationVar(&w.patience, "patience", 10*time.Minute, "give up when the server has been away this long")
	app.Run(w.run)
}

func (w *worker) run(ctx context.Context) error {
	if err := w.Check(); err != nil || len(w.app.Args) > 0 {
		return cli.UsageError("work takes no job or file, and a -name of letters, digits and hyphens")
	}
	conn, err := w.dial(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	w.JetStream = conn.JetStream
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	conn.Conn().SetClosedHandler(func(nc *nats.Conn) { stop(errors.Join(nats.ErrConnectionClosed, nc.LastError())) })
	if _, err := conn.Conn().Subscribe(w.Subject(doneSubject), func(*nats.Msg) { stop(errDone) }); err != nil {
		return err
	}
	for err = errChanged; errors.Is(err, errChanged); {
		err = w.serveJob(ctx)
	}
	if errors.Is(context.Cause(ctx), errDone) {
		return nil
	}
	if last := conn.Conn().LastError(); last != nil && ctx.Err() == nil {
		return fmt.Errorf("%w (the connection's last error: %w)", err, last)
	}
	return err
}

// dial waits for a server through any fault that may pass, such as a name that does
// not resolve yet or a network that is down.
func (w *worker) dial(ctx context.Context) (conn *broker.Conn, err error) {
	impatience := w.await(ctx, func() bool {
		conn, err = broker.Dial(ctx, w.url, w.access)
		return !errors.Is(err, broker.ErrUnreachable)
	})
	if impatience != nil {
		return nil, fmt.Errorf("%w: %w", impatience, err)
	}
	return conn, err
}

// await calls there until it reports true, or patience runs out.
func (w *worker) await(ctx context.Context, there func() bool) error {
	for start := time.Now(); !there(); {
		if time.Since(start) > w.patience {
			return fmt.Errorf("no job of the swarm %q has been served for %v", w.Name, w.patience)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(500 * time.Millisecond):
		}
	}
	return nil
}

// serveJob works until another job is served, or none has been for too long.
func (w *worker) serveJob(ctx context.Context) error {
	var text []byte
	if err := w.await(ctx, func() bool { text = w.notice(ctx); return text != nil }); err != nil {
		return err
	}
	n, err := parseNotice(text)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		for now := text; bytes.Equal(now, text); {
			select {
			case <-ctx.Done():
				return context.Cause(ctx)
			case <-time.After(2 * time.Second):
			}
			if err := w.await(ctx, func() bool { now = w.notice(ctx); return now != nil }); err != nil {
				return err
			}
		}
		return errChanged
	})
	group.Go(func() error {
		if n.Problem != nil {
			return w.search(ctx, n)
		}
		if w.Tasks == nil {
			return errors.New("the job is no search; it needs swarm work")
		}
		return queue.Work(ctx, w.Space, w.app.Workers, w.Tasks())
	})
	return group.Wait()
}

// setup poses the problem of a notice, if it is this program's to play.
func (w *worker) setup(n notice) (*hunt.Setup, error) {
	switch {
	case n.Own && (w.Own == nil || n.Problem.Game != w.Game):
		return nil, fmt.Errorf("the job is a search of the program %q; run that with the word work", n.Problem.Game)
	case n.Own:
		if err := n.Problem.Adopt(w.Own); err != nil {
			return nil, err
		}
	case w.Own != nil:
		return nil, fmt.Errorf("the job is a search of the program %q; it needs swarm work", n.Problem.Game)
	}
	setup, err := n.Problem.Setup(rand.Uint64(), w.app.Workers)
	if err == nil && setup.Game.Name != n.GameName {
		return nil, fmt.Errorf("the job is %q, and this program makes %q of its flags", n.GameName, setup.Game.Name)
	}
	return setup, err
}

func (w *worker) search(ctx context.Context, n notice) error {
	setup, err := w.setup(n)
	if err != nil {
		return err
	}
	client, err := swarm.Join(w.JetStream, setup.Game, w.spool, w.swarmOptions(setup))
	if err != nil {
		return err
	}
	defer client.Close()
	if guide := client.Guide(); guide != nil {
		setup.UseGuide(guide)
	}
	// A find waits for the turns dealt before it, so few are dealt ahead.
	setup.Options.Repository, setup.Options.Starts, setup.Options.Agents = client, n.Starts, 2*w.app.Workers
	_, err = hopper.Search(ctx, setup.Game, &setup.Options)
	return err
}
