package swarm

import (
	"context"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// DefaultAddress is where a server listens, and a client looks for one.
const DefaultAddress = "127.0.0.1:4222"

// Access names the files that let a client in, or that a server demands. The zero
// value stands for the user's own secret, which the first server makes.
type Access struct {
	// TokenFile holds a secret that server and clients share.
	TokenFile string
	// CredsFile is a NATS credentials file, for a cluster that uses those.
	CredsFile string
	// CertFile and KeyFile identify this side by TLS.
	CertFile, KeyFile string
	// CAFile holds the authorities that the other side's certificate must come from.
	CAFile string
}

// bySecret reports whether a secret is all that there is to go by.
func (a Access) bySecret() bool { return a == Access{TokenFile: a.TokenFile} }

// A Conn is a connection that comes back after an outage.
type Conn struct {
	jetstream.JetStream
	// Address is where the server that Listen started listens.
	Address string
	// storing ends when that server can store no more, with its reason as the cause.
	storing context.Context
	stop    func()
}

// Close closes the connection, and stops the server that Listen started.
func (c *Conn) Close() {
	if c.Conn().IsConnected() {
		_ = c.Conn().FlushTimeout(time.Second) // what is lost here is sent again
	}
	c.Conn().Close()
	c.stop()
}

// handshake bounds the making of a connection, on both sides. A whole array of
// workers may arrive at once.
const handshake = 10 * time.Second

func newConn(urls string, options ...nats.Option) (*Conn, error) {
	nc, err := nats.Connect(urls, append(options, nats.Name("facetwork"), nats.Timeout(handshake),
		nats.MaxReconnects(-1), nats.ReconnectWait(500*time.Millisecond), nats.PingInterval(10*time.Second),
		nats.ReconnectJitter(100*time.Millisecond, 100*time.Millisecond),
		// Callers try again themselves, so nothing is buffered, and nothing printed.
		nats.ReconnectBufSize(-1), nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))...)
	if err != nil {
		return nil, err
	}
	js, err := jetstream.New(nc)
	return &Conn{JetStream: js, storing: context.Background(), stop: func() {}}, err
}
