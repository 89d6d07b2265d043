// Package swarming has the flags of a swarm's two sides: one serves a job, and any
// number work for it. The program swarm and the package runner share them.
package swarming

import (
	"flag"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/search"
	"github.com/facetwork/facetwork/hopper/swarm"
)

// A link is either side's way into the swarm.
type link struct {
	swarm.Options
	url    string
	access swarm.Access
}

func newLink(app *cli.App, command string, args []string) *link {
	app.CommandLine = args
	app.Flags.Init(command, flag.ExitOnError)
	l, flags := &link{Options: swarm.Options{Warn: app.Warn}}, app.Flags
	flags.StringVar(&l.url, "url", "",
		"comma-separated `URLs` of NATS servers (default: the one that serve starts, at "+swarm.DefaultAddress+")")
	flags.StringVar(&l.Name, "name", "default", "`name` that keeps this swarm apart from others on the server")
	flags.StringVar(&l.access.TokenFile, "token-file", "",
		"`file` with the swarm's secret (default: one that serve makes, under facetwork in your configuration directory)")
	flags.StringVar(&l.access.CredsFile, "creds", "", "NATS credentials `file` for an existing cluster")
	flags.StringVar(&l.access.CertFile, "tls-cert", "", "this side's TLS certificate `file`")
	flags.StringVar(&l.access.KeyFile, "tls-key", "", "the certificate's key `file`")
	flags.StringVar(&l.access.CAFile, "tls-ca", "",
		"`file` of the authority that the other side's certificate must come from")
	return l
}

const noticeVersion = 3

// A notice tells workers what to do. Without a Problem, they take tasks from the queue.
type notice struct {
	Version int
	Problem *search.Problem
	// Own says that the problem's game is not built in, and GameName is what its flags made of it.
	Own      bool
	GameName string
	Starts   []hopper.Start
}
