package swarm

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nkeys"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
)

func file(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

func embedded(t *testing.T, state string, access Access) string {
	conn, err := Listen("127.0.0.1:0", state, access)
	require.NoError(t, err)
	t.Cleanup(conn.Close)
	return conn.Address
}

func dial(t *testing.T, address string, access Access) error {
	conn, err := Dial(t.Context(), address, access)
	if err == nil {
		defer conn.Close()
		_, err = conn.AccountInfo(t.Context())
	}
	return err
}

const secret = "a-secret-of-some-length"

func token(t *testing.T, text string) Access { return Access{TokenFile: file(t, []byte(text))} }

// becomeUser gives the test a home of its own, and returns the path of the secret there.
func becomeUser(t *testing.T) string {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	path, err := ownSecretPath()
	require.NoError(t, err)
	return path
}

func TestTheDefaultServerAdmitsOnlyItsOwner(t *testing.T) {
	path := becomeUser(t)
	address := embedded(t, t.TempDir(), Access{})
	assert.NoError(t, dial(t, address, Access{}))

	becomeUser(t)
	assert.ErrorContains(t, dial(t, address, Access{}), "secret is not here")
	require.NoError(t, makeOwnSecret())
	assert.ErrorIs(t, dial(t, address, Access{}), errOtherSecret)
	assert.NoError(t, dial(t, address, Access{TokenFile: path}))

	// The server too must refuse, when a client does not care whose server it is.
	stranger, err := Access{}.certificate()
	require.NoError(t, err)
	for _, shown := range [][]tls.Certificate{nil, {*stranger}} {
		_, err := nats.Connect(address, nats.Secure(&tls.Config{InsecureSkipVerify: true, Certificates: shown}))
		assert.ErrorContains(t, err, "tls")
	}
}

func TestTheOwnSecretIsMadeOnceAndKeptPrivate(t *testing.T) {
	path := becomeUser(t)
	secrets := make([]string, 8)
	var makers sync.WaitGroup
	for i := range secrets {
		makers.Go(func() {
			err := makeOwnSecret()
			if err == nil {
				secrets[i], err = Access{}.secret()
			}
			assert.NoError(t, err)
		})
	}
	makers.Wait()
	assert.Len(t, slices.Compact(secrets), 1)

	require.NoError(t, os.Remove(path))
	require.NoError(t, makeOwnSecret())
	renewed, err := Access{}.secret()
	require.NoError(t, err)
	assert.NotEqual(t, secrets[0], renewed)

	if runtime.GOOS != "windows" {
		require.NoError(t, os.Chmod(path, 0o644))
		_, err = Listen("127.0.0.1:0", t.TempDir(), Access{})
		assert.ErrorContains(t, err, "open to other users")
	}
}

func TestATokenIsDemandedAndNeverShown(t *testing.T) {
	address := embedded(t, t.TempDir(), token(t, secret))
	assert.NoError(t, dial(t, address, token(t, "\ufeff"+secret+"\r\n")))
	for _, err := range []error{
		dial(t, address, token(t, secret+"!")),
		dial(t, address, Access{TokenFile: secret}),
		dial(t, "nats://"+secret+"@"+address, Access{}),
	} {
		require.Error(t, err)
		assert.NotErrorIs(t, err, ErrUnreachable)
		assert.NotContains(t, err.Error(), secret)
	}
}

// accept hands each connection to a loopback port to handle, and returns the address.
func accept(t *testing.T, handle func(net.Conn)) string {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, listener.Close()) })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				handle(conn)
				_ = conn.Close()
			}()
		}
	}()
	return listener.Addr().String()
}

// A relay keeps what clients send through it.
type relay struct {
	sync.Mutex
	sent []byte
}

func (r *relay) Write(data []byte) (int, error) {
	r.Lock()
	defer r.Unlock()
	r.sent = append(r.sent, data...)
	return len(data), nil
}

func (r *relay) String() string {
	r.Lock()
	defer r.Unlock()
	return string(r.sent)
}

func (r *relay) to(t *testing.T, address string) string {
	return accept(t, func(client net.Conn) {
		if far, err := new(net.Dialer).DialContext(t.Context(), "tcp", address); err == nil {
			go func() { _, _ = io.Copy(client, far) }()
			_, _ = io.Copy(far, io.TeeReader(client, r))
			_ = far.Close()
		}
	})
}

// plain starts a server without TLS, as one of an existing cluster may be.
func plain(t *testing.T, token string) string {
	options := &server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, Authorization: token,
		JetStream: true, StoreDir: t.TempDir(),
	}
	storing, fail := context.WithCancelCause(t.Context())
	s, err := startServer(storing, options, failureLog{fail: fail})
	require.NoError(t, err)
	t.Cleanup(s.Shutdown)
	return s.Addr().String()
}

func credentials(t *testing.T, bearer bool) Access {
	account, err := nkeys.CreateAccount()
	require.NoError(t, err)
	user, err := nkeys.CreateUser()
	require.NoError(t, err)
	public, err := user.PublicKey()
	require.NoError(t, err)
	seed, err := user.Seed()
	require.NoError(t, err)
	claims := jwt.NewUserClaims(public)
	claims.BearerToken = bearer
	signed, err := claims.Encode(account)
	require.NoError(t, err)
	text, err := jwt.FormatUserConfig(signed, seed)
	require.NoError(t, err)
	return Access{CredsFile: file(t, text)}
}

func TestNoSecretIsSentInTheClear(t *testing.T) {
	var open, guarded, ours relay
	require.NoError(t, dial(t, open.to(t, plain(t, "")), credentials(t, false)))
	require.Contains(t, open.String(), "CONNECT", "the relay sees what is sent in the clear")

	address := guarded.to(t, plain(t, secret))
	assert.ErrorContains(t, dial(t, address, token(t, secret)), "does not offer TLS")
	assert.ErrorContains(t, dial(t, address, credentials(t, true)), "does not offer TLS")
	assert.Empty(t, guarded.String())

	require.NoError(t, dial(t, ours.to(t, embedded(t, t.TempDir(), token(t, secret))), token(t, secret)))
	assert.NotContains(t, ours.String(), "CONNECT")
	assert.NotContains(t, ours.String(), secret)
}

func TestAnOpenServerIsJoinedOnlyIfItIsNamed(t *testing.T) {
	becomeUser(t)
	address := plain(t, "")
	assert.NoError(t, dial(t, address, Access{}))
	_, err := dialAs(address, Access{}, false)
	assert.ErrorIs(t, err, errForeign)
}

// The client tries a list in random order, and reports only the last error.
func TestAClusterIsJoinedThoughANodeIsDown(t *testing.T) {
	becomeUser(t)
	urls := plain(t, "") + "," + testenv.Address(t)
	for range 12 {
		require.NoError(t, dial(t, urls, Access{}))
	}
}

func TestFaultsOfTheNetworkMayPass(t *testing.T) {
	access := token(t, secret)
	assert.ErrorIs(t, dial(t, testenv.Address(t), access), ErrUnreachable)
	assert.ErrorIs(t, dial(t, accept(t, func(net.Conn) {}), access), ErrUnreachable)
	for _, cause := range []error{
		&net.DNSError{Err: "no such host", IsNotFound: true},
		syscall.EHOSTUNREACH, syscall.ENETUNREACH, os.ErrDeadlineExceeded,
	} {
		assert.True(t, mayPass(&net.OpError{Op: "dial", Err: cause}), "%v", cause)
	}
	err := dial(t, "127.0.0.1:99999", access)
	require.Error(t, err)
	assert.NotErrorIs(t, err, ErrUnreachable)

	ctx, cancel := context.WithCancel(t.Context())
	_, err = Dial(ctx, accept(t, func(net.Conn) { cancel(); <-t.Context().Done() }), access)
	assert.ErrorIs(t, err, context.Canceled)
}

// selfSigned returns an identity that is its own authority.
func selfSigned(t *testing.T) Access {
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	template := &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}}, IsCA: true, BasicConstraintsValid: true,
	}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	require.NoError(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	path := file(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}))
	keyPath := file(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	return Access{CertFile: path, CAFile: path, KeyFile: keyPath}
}

func TestCertificatesAreCheckedBothWays(t *testing.T) {
	ours, other := selfSigned(t), selfSigned(t)
	address := embedded(t, t.TempDir(), ours)
	assert.NoError(t, dial(t, address, ours))
	assert.Error(t, dial(t, address, Access{CAFile: ours.CAFile}))
	assert.Error(t, dial(t, address, Access{CertFile: other.CertFile, KeyFile: other.KeyFile, CAFile: ours.CAFile}))
	assert.Error(t, dial(t, address, Access{CertFile: ours.CertFile, KeyFile: ours.KeyFile, CAFile: other.CAFile}))
}

func TestATokenGoesOnlyToAVerifiedServer(t *testing.T) {
	ours, good := selfSigned(t), token(t, secret).TokenFile
	address := embedded(t, t.TempDir(), Access{CertFile: ours.CertFile, KeyFile: ours.KeyFile, TokenFile: good})
	assert.NoError(t, dial(t, address, Access{CAFile: ours.CAFile, TokenFile: good}))
	assert.ErrorIs(t, dial(t, address, Access{CAFile: ours.CAFile}), nats.ErrAuthorization)
	assert.ErrorAs(t, dial(t, address, Access{TokenFile: good}), new(*tls.CertificateVerificationError))
}

// Only the options are looked at, so nothing listens on these addresses.
func TestNoAddressIsOpenToAll(t *testing.T) {
	becomeUser(t)
	identity := selfSigned(t)
	identity.CAFile = ""
	for _, listen := range []string{DefaultAddress, ":4222", "0.0.0.0:4222", "[::]:4222", "node1:4222"} {
		options, err := serverOptions(listen, Access{})
		require.NoError(t, err)
		assert.False(t, options.AllowNonTLS)
		assert.Equal(t, tls.RequireAnyClientCert, options.TLSConfig.ClientAuth)
		assert.NotNil(t, options.TLSConfig.VerifyConnection)
		_, err = serverOptions(listen, identity)
		assert.ErrorContains(t, err, "needs a token file or an authority")
	}
	_, err := serverOptions(":4222", token(t, "\n"))
	assert.ErrorContains(t, err, "16")
}

func TestASecondServerIsRefused(t *testing.T) {
	becomeUser(t)
	state := t.TempDir()
	address := embedded(t, state, Access{})
	_, err := Listen("127.0.0.1:0", state, Access{})
	assert.ErrorContains(t, err, "another server")
	_, err = Listen(address, t.TempDir(), Access{})
	assert.ErrorContains(t, err, "did not start")
}

func TestAStateThatReservedMoreThanTheDiskHasOpens(t *testing.T) {
	state, ctx := t.TempDir(), t.Context()
	storing, fail := context.WithCancelCause(ctx)
	options := &server.Options{DontListen: true, NoSigs: true, JetStream: true, StoreDir: state, JetStreamMaxStore: 1 << 61}
	roomy, err := startServer(storing, options, failureLog{fail: fail})
	require.NoError(t, err)
	conn, err := newConn("", nats.InProcessServer(roomy))
	require.NoError(t, err)
	large := jetstream.StreamConfig{Name: "large", MaxBytes: 1 << 60}
	_, err = conn.CreateStream(ctx, large)
	require.NoError(t, err)
	_, err = conn.Publish(ctx, "large", []byte("kept"))
	require.NoError(t, err)
	conn.Close()
	roomy.Shutdown()
	roomy.WaitForShutdown()

	conn, err = Listen("127.0.0.1:0", state, token(t, secret))
	require.NoError(t, err)
	defer conn.Close()
	_, err = conn.CreateStream(ctx, jetstream.StreamConfig{Name: "new"})
	assert.NoError(t, err)
	large.MaxBytes /= 2
	_, err = conn.UpdateStream(ctx, large)
	assert.ErrorContains(t, err, "max bytes")
	large.MaxBytes = 1 << 20
	stream, err := conn.UpdateStream(ctx, large)
	require.NoError(t, err)
	assert.EqualValues(t, 1, stream.CachedInfo().State.Msgs)
}
