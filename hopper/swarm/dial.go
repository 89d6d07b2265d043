package swarm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats.go"
)

// ErrUnreachable is returned when no server answers, which may pass.
var ErrUnreachable = errors.New("no server answers")

// Dial connects to the servers in a comma-separated list of URLs, which are one
// that [Listen] started or an existing cluster. With no URL it takes only the former,
// at [DefaultAddress]. No secret is sent but over TLS to a server that is verified.
func Dial(ctx context.Context, urls string, access Access) (*Conn, error) {
	if strings.Contains(urls, "@") {
		return nil, errors.New("a URL must hold no user, password or token, since process lists show it; " +
			"name a token or credentials file")
	}
	type outcome struct {
		conn *Conn
		err  error
	}
	// The client library takes no context.
	done := make(chan outcome)
	go func() {
		conn, err := dialAs(cmp.Or(urls, DefaultAddress), access, urls != "")
		select {
		case done <- outcome{conn, err}:
		case <-ctx.Done():
			if err == nil {
				conn.Close()
			}
		}
	}()
	select {
	case o := <-done:
		return o.conn, o.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// dialAs takes a server that does not share our secret only if the user has named it.
// A connection keeps to the kind of server that it first met.
func dialAs(urls string, access Access, named bool) (*Conn, error) {
	options, err := access.clusterOptions()
	if err != nil {
		return nil, err
	}
	if access.bySecret() {
		conn, err := newConn(urls, nats.Secure(mutualTLS(access.certificate)))
		if errors.Is(err, nats.ErrSecureConnWanted) {
			err = errForeign
		}
		// Of a list, only the last server's error is known, and that one may be down.
		mayBeForeign := errors.Is(err, errForeign) || err != nil && strings.Contains(urls, ",")
		if !named || !mayBeForeign {
			return conn, explain(urls, err)
		}
	}
	conn, err := newConn(urls, options...)
	if errors.Is(err, nats.ErrSecureConnWanted) {
		err = errors.New("it does not offer TLS, without which no token is sent and no certificate checked")
	}
	return conn, explain(urls, err)
}

// clusterOptions returns the ordinary ways of NATS to let a client in.
func (a Access) clusterOptions() ([]nats.Option, error) {
	token, err := a.token()
	if err != nil {
		return nil, err
	}
	var options []nats.Option
	if token != "" {
		options = append(options, nats.Token(token), nats.Secure())
	}
	if a.CredsFile != "" {
		options = append(options, nats.UserCredentials(a.CredsFile))
		bearer, err := isBearer(a.CredsFile)
		if err != nil {
			return nil, fmt.Errorf("the credentials file: %w", err)
		}
		if bearer {
			options = append(options, nats.Secure())
		}
	}
	if a.CertFile != "" || a.KeyFile != "" {
		options = append(options, nats.ClientCert(a.CertFile, a.KeyFile))
	}
	if a.CAFile != "" {
		options = append(options, nats.RootCAs(a.CAFile))
	}
	return options, nil
}

// isBearer reports whether credentials admit whoever shows them. Others are shown
// with a signature of the server's challenge, and their key is never sent.
func isBearer(path string) (bool, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return false, err
	}
	signed, err := jwt.ParseDecoratedJWT(text)
	if err != nil {
		return false, err
	}
	claims, err := jwt.DecodeUserClaims(signed)
	return err == nil && claims.BearerToken, err
}

func explain(urls string, err error) error {
	switch {
	case err == nil:
		return nil
	case mayPass(err):
		return fmt.Errorf("%w at %s: %w", ErrUnreachable, urls, err)
	}
	return fmt.Errorf("the server at %s: %w", urls, err)
}

// mayPass tells a fault of the network, or of a server that is not up yet, from a
// mistake in the address and from a refusal by either side.
func mayPass(err error) bool {
	if _, malformed := errors.AsType[*net.AddrError](err); malformed {
		return false
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return failed.Op != "remote error" // which is how crypto/tls reports an alert
	}
	for _, passing := range []error{
		nats.ErrNoServers, nats.ErrTimeout, nats.ErrMaxConnectionsExceeded, io.EOF, io.ErrUnexpectedEOF,
	} {
		if errors.Is(err, passing) {
			return true
		}
	}
	// A full server says so in text that the library does not turn into its error.
	return strings.Contains(err.Error(), nats.MAX_CONNECTIONS_ERR)
}
