package swarm

import (
	"flag"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) {
	// The parallel tests mostly wait, so more of them run at once than there are processors.
	_ = flag.Set("test.parallel", "16") // the flag exists
	m.Run()
}

// external runs a server as an administrator might have set it up, until the test ends.
// It gives JetStream a directory if the configuration turns that on.
func external(tb testing.TB, config string) *server.Server {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "server.conf")
	require.NoError(tb, os.WriteFile(path, []byte("listen: \"127.0.0.1:-1\"\n"+config), 0o600))
	options, err := server.ProcessConfigFile(path)
	require.NoError(tb, err)
	options.StoreDir, options.NoSigs = tb.TempDir(), true
	s, err := server.NewServer(options)
	require.NoError(tb, err)
	s.Start()
	tb.Cleanup(func() {
		s.Shutdown()
		s.WaitForShutdown()
	})
	require.True(tb, s.ReadyForConnections(time.Minute))
	return s
}

// connect connects to a server that asks for no secret, until the test ends.
func connect(tb testing.TB, s *server.Server) *Conn {
	tb.Helper()
	conn, err := Dial(tb.Context(), s.Addr().String(), Access{})
	require.NoError(tb, err)
	tb.Cleanup(conn.Close)
	return conn
}

// limited returns the configuration of a server whose one account has these JetStream limits.
func limited(limits string) string {
	return "jetstream: on\nno_auth_user: u\naccounts { A { users: [{user: u}], jetstream { " + limits + " } } }"
}
