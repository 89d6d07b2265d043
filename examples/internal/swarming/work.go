package swarming

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/search"
	"github.com/facetwork/facetwork/hopper/swarm"
)

// Work lends this machine to a swarm, and exits. command names the program in messages,
// and args are its arguments. It plays the problem's own game if that has one, and
// otherwise the built-in games, and it does the tasks of the given jobs.
func Work(command string, args []string, own search.Problem, jobs ...swarm.AnyJob) {
	app := cli.New("work", "[flags]",
		"Works for the job that is served until it is done. A search takes a random seed, not -seed.")
	l := newLink(app, command, args)
	spool := app.Flags.String("spool", "swarm-spool",
		"`directory` where finds wait until the server has them; workers may share it")
	patience := app.Flags.Duration("patience", 10*time.Minute, "give up when the server has been away this long")
	work := func(ctx context.Context, conn *swarm.Conn, text []byte) error {
		var n notice
		switch err := json.Unmarshal(text, &n); {
		case err != nil:
			return err
		case n.Version != noticeVersion:
			return fmt.Errorf("the server's job has version %d, and this release takes version %d", n.Version, noticeVersion)
		case n.Problem == nil && jobs == nil:
			return errors.New("the job is no search; it needs swarm work")
		case n.Problem == nil:
			return swarm.Work(ctx, conn, app.Workers, jobs, &l.Options)
		}
		setup, err := n.setup(own, app.Workers)
		if err != nil {
			return err
		}
		return join(ctx, conn, setup, *spool, l.Options)
	}
	app.Run(func(ctx context.Context) error {
		if swarm.CheckName(l.Name) != nil || len(app.Args) > 0 {
			return cli.UsageError("work takes no job or file, and a -name of letters, digits and hyphens")
		}
		return swarm.Attend(ctx, l.url, l.access, *patience, work, &l.Options)
	})
}

// setup poses the problem of a notice, if it is this program's to play.
func (n notice) setup(own search.Problem, workers int) (*search.Setup, error) {
	switch {
	case n.Own && (own.Own == nil || n.Problem.Game != own.Game):
		return nil, fmt.Errorf("the job is a search of the program %q; run that with the word work", n.Problem.Game)
	case n.Own:
		if err := n.Problem.Adopt(own.Own); err != nil {
			return nil, err
		}
	case own.Own != nil:
		return nil, fmt.Errorf("the job is a search of the program %q; it needs swarm work", n.Problem.Game)
	}
	setup, err := n.Problem.Setup(rand.Uint64(), workers)
	if err != nil {
		return nil, cli.UsageError(err.Error())
	}
	if setup.Game.Name != n.GameName {
		return nil, fmt.Errorf("the job is %q, and this program makes %q of its flags", n.GameName, setup.Game.Name)
	}
	// A find waits for the turns dealt before it, so few are dealt ahead.
	setup.Options.Starts, setup.Options.Agents = n.Starts, 2*workers
	return setup, nil
}

func join(ctx context.Context, conn *swarm.Conn, setup *search.Setup, spool string, options swarm.Options) error {
	options.Guide = setup.Guide
	client, err := swarm.Join(conn, setup.Game, spool, &options)
	if err != nil {
		return err
	}
	defer client.Close()
	if guide := client.Guide(); guide != nil {
		setup.UseGuide(guide)
	}
	setup.Options.Repository = client
	_, err = hopper.Search(ctx, setup.Game, &setup.Options)
	return err
}
