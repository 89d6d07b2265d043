package swarm

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/facetwork/facetwork/internal/outfile"
)

// Listen starts a server that keeps its streams in the directory state, syncing each
// write, and connects to it. It speaks only TLS, and admits only clients with its
// secret or a certificate from its authority. Port 0 stands for a free one.
func Listen(listen, state string, access Access) (*Conn, error) {
	options, err := serverOptions(cmp.Or(listen, DefaultAddress), access)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(state, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(state, "lock"))
	if ours, err := lock.TryLock(); !ours {
		return nil, fmt.Errorf("%s: %w", state, cmp.Or(outfile.ExplainLock(err), errors.New("another server is using it")))
	}
	options.StoreDir = state
	storing, fail := context.WithCancelCause(context.Background())
	s, err := startWithRoom(storing, options, failureLog{fail, state})
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	stop := func() {
		s.Shutdown()
		s.WaitForShutdown()
		_ = lock.Unlock() // exiting releases it too
	}
	conn, err := newConn("", nats.InProcessServer(s), nats.Token(options.Authorization))
	if err != nil {
		stop()
		return nil, err
	}
	conn.Address, conn.storing, conn.stop = s.Addr().String(), storing, stop
	return conn, nil
}

func serverOptions(listen string, access Access) (*server.Options, error) {
	o := &server.Options{JetStream: true, SyncAlways: true, NoSigs: true, TLS: true, TLSTimeout: handshake.Seconds()}
	host, port, err := net.SplitHostPort(listen)
	if err == nil {
		o.Port, err = strconv.Atoi(port)
	}
	if err != nil || o.Port < 0 || o.Port > 65535 {
		return nil, fmt.Errorf("%q is no address to listen on, such as %s", listen, DefaultAddress)
	}
	o.Host, o.Port = host, cmp.Or(o.Port, server.RANDOM_PORT)
	if host == "localhost" {
		o.Host = "127.0.0.1"
	}
	switch {
	case access.bySecret():
		o.TLSVerify = true
		o.TLSConfig, err = access.serverTLS()
		return o, err
	case access.CredsFile != "":
		return nil, errors.New("a credentials file is for an existing cluster; the embedded server takes a token")
	case access.CertFile == "" || access.KeyFile == "":
		return nil, errors.New("with certificates, the server needs both its own and that one's key")
	case access.TokenFile == "" && access.CAFile == "":
		return nil, errors.New("with its own certificate, the server needs a token file or an authority for its clients")
	}
	if o.Authorization, err = access.token(); err != nil {
		return nil, err
	}
	o.TLSVerify = access.CAFile != ""
	o.TLSConfig, err = server.GenTLSConfig(&server.TLSConfigOpts{
		CertFile: access.CertFile, KeyFile: access.KeyFile, CaFile: access.CAFile, Verify: o.TLSVerify,
	})
	return o, err
}

// serverTLS reads the secret once, and makes the user's own if that is wanted and missing.
func (a Access) serverTLS() (*tls.Config, error) {
	if a.TokenFile == "" {
		if err := makeOwnSecret(); err != nil {
			return nil, err
		}
	}
	own := sync.OnceValues(a.certificate)
	_, err := own()
	return mutualTLS(own), err
}

// startWithRoom is startServer for a disk that may have less room than the streams once
// reserved. The server would then refuse every change, even to reserve less. So it
// is started again with those reservations allowed, and no new one above the room.
func startWithRoom(storing context.Context, options *server.Options, log failureLog) (*server.Server, error) {
	s, err := startServer(storing, options.Clone(), log)
	if err != nil {
		return nil, err
	}
	_, reserved, err := s.JetStreamReservedResources()
	if err == nil && reserved < s.JetStreamConfig().MaxStore {
		return s, nil
	}
	config := s.JetStreamConfig()
	s.Shutdown()
	s.WaitForShutdown()
	if err != nil {
		return nil, err
	}
	room := max(config.MaxStore, 1)
	options.JetStreamMaxStore = reserved + room
	if s, err = startServer(storing, options, log); err != nil {
		return nil, err
	}
	err = s.GlobalAccount().UpdateJetStreamLimits(map[string]server.JetStreamAccountLimits{"": {
		MaxMemory: -1, MaxStore: -1, MaxStreams: -1, MaxConsumers: -1, MaxAckPending: -1, StoreMaxStreamBytes: room,
	}})
	if err != nil {
		s.Shutdown()
		return nil, err
	}
	return s, nil
}

// startServer returns once the server takes clients, or its log has ended storing.
func startServer(storing context.Context, options *server.Options, log failureLog) (*server.Server, error) {
	s, err := server.NewServer(options)
	if err != nil {
		return nil, err
	}
	s.SetLogger(log, false, false)
	s.Start()
	for storing.Err() == nil {
		if s.ReadyForConnections(50 * time.Millisecond) {
			return s, nil
		}
	}
	s.Shutdown()
	return nil, context.Cause(storing)
}

// failureLog passes on the first message after which the server is of no more use. A
// stream that has failed to write answers nothing, so only the log has the reason.
type failureLog struct {
	fail  context.CancelCauseFunc
	state string
}

// lastWords are what nats-server logs when it gives up a stream or all of JetStream.
var lastWords = []string{"critical write error", "will be disabled", "disabling jetstream"}

// Errorf goes by the format alone, since the arguments may quote what a stranger sent.
func (l failureLog) Errorf(format string, args ...any) {
	lower := strings.ToLower(format)
	if slices.ContainsFunc(lastWords, func(words string) bool { return strings.Contains(lower, words) }) {
		l.fail(fmt.Errorf("the server can no longer store in %s: %s", l.state, fmt.Sprintf(format, args...)))
	}
}

func (l failureLog) Warnf(format string, args ...any) { l.Errorf(format, args...) }

func (l failureLog) Fatalf(format string, args ...any) {
	l.fail(fmt.Errorf("the server did not start: "+format, args...))
}

func (failureLog) Noticef(string, ...any) {}
func (failureLog) Debugf(string, ...any)  {}
func (failureLog) Tracef(string, ...any)  {}
