// Package broker connects to NATS, or starts a server in this process.
//
// The server and its clients share a secret, from which each derives the same TLS
// key. So each proves to the other that it has the secret, all traffic is
// encrypted, and the secret itself is never sent. Secrets are only ever named by
// their files, so none shows in a process list or a message.
package broker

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
	// Address is where the server that Serve started listens.
	Address string
	// storing ends when that server can store no more, with its reason as the cause.
	storing context.Context
	stop    func()
}

// Watch returns a context that also ends if the server that [Serve] started stops
// storing, as it does for good after one failed write. [Conn.Err] is then the cause.
func (c *Conn) Watch(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	release := context.AfterFunc(c.storing, func() {
		cancel(c.Err())
		c.Conn().Close() // so that nothing waits for answers that will not come
	})
	return ctx, func() { release(); cancel(nil) }
}

// Err returns the reason why the server that [Serve] started has stopped storing, or nil.
func (c *Conn) Err() error { return context.Cause(c.storing) }

// Close closes the connection, and stops the server that Serve started.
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

func connect(urls string, options ...nats.Option) (*Conn, error) {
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
