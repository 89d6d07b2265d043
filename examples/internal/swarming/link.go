package swarming

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"time"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/examples/internal/hunt"
	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/swarm"
	"github.com/facetwork/facetwork/internal/broker"
	"github.com/facetwork/facetwork/internal/queue"
)

// A link is either side's way into the swarm.
type link struct {
	queue.Space
	url    string
	access broker.Access
}

func newLink(app *cli.App, name string, args []string) *link {
	app.CommandLine = args
	app.Flags.Init(name, flag.ExitOnError)
	l, flags := &link{Space: queue.Space{Warn: app.Warn}}, app.Flags
	flags.StringVar(&l.url, "url", "",
		"comma-separated `URLs` of NATS servers (default: the one that serve starts, at "+broker.DefaultAddress+")")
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

func (l *link) swarmOptions(s *hunt.Setup) *swarm.Options {
	return &swarm.Options{Name: l.Name, Replicas: l.Replicas, Patience: l.Patience, Guide: s.Guide, Warn: l.Warn}
}

// The subjects on which serve answers with its notice, and says that it is done.
const noticeSubject, doneSubject = "job", "done"

const noticeVersion = 2

// A notice tells workers what to do. Without a Problem, they take tasks from the queue.
type notice struct {
	Version int
	Problem *hunt.Problem
	// Own says that the problem's game is not built in, and GameName is what its flags made of it.
	Own      bool
	GameName string
	Starts   []hopper.Start
}

// notice returns the text of serve's notice, or nil if it does not answer.
func (l *link) notice(ctx context.Context) []byte {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	msg, err := l.JetStream.Conn().RequestWithContext(ctx, l.Subject(noticeSubject), nil)
	if err != nil {
		return nil
	}
	return msg.Data
}

func parseNotice(text []byte) (n notice, err error) {
	if err = json.Unmarshal(text, &n); err == nil && n.Version != noticeVersion {
		err = fmt.Errorf("the server's job has version %d, and this release takes version %d", n.Version, noticeVersion)
	}
	return n, err
}
