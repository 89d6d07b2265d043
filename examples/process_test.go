package examples

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
)

type output struct {
	sync.Mutex
	text strings.Builder
	// lines is kept up to date, since a census prints too much to count at every look.
	lines atomic.Int64
}

func (o *output) Write(data []byte) (int, error) {
	o.Lock()
	defer o.Unlock()
	o.lines.Add(int64(bytes.Count(data, []byte("\n"))))
	o.text.Grow(len(data)) // by doubling
	return o.text.Write(data)
}

// String returns the whole lines.
func (o *output) String() string {
	o.Lock()
	defer o.Unlock()
	text := o.text.String()
	return text[:strings.LastIndexByte(text, '\n')+1]
}

type process struct {
	*exec.Cmd
	out, errs output
	ended     chan struct{}
}

// A site is a desk at which several processes run at once.
type site struct{ desk }

func newSite(t *testing.T) site { return site{deskFor(t, "swarm")} }

// alone returns what a job prints without a swarm.
func (s site) alone(status int, line string) string {
	return s.finish(s.watch(desk{s.T, s.dir, ""}.command(line)), status)
}

// start runs swarm with a line of arguments, under a wrapper if one is given.
func (s site) start(line string, wrapper ...string) *process {
	return s.watch(s.command(line, wrapper...))
}

func (s site) watch(cmd *exec.Cmd) *process {
	p := &process{Cmd: cmd, ended: make(chan struct{})}
	p.Stdout, p.Stderr = &p.out, &p.errs
	require.NoError(s, p.Start())
	go func() {
		_ = p.Wait()
		close(p.ended)
	}()
	s.Cleanup(p.kill)
	return p
}

func (p *process) kill() {
	_ = p.Process.Kill() // it may have ended
	<-p.ended
}

// until waits for a condition, which must come before the process ends.
func (s site) until(p *process, ready func() bool) {
	for deadline := time.After(3 * time.Minute); !ready(); {
		select {
		case <-p.ended:
			require.True(s, ready(), "%v ended early: %s", p.Args, &p.errs)
		case <-deadline:
			require.FailNow(s, "stuck", "%v: %s", p.Args, &p.errs)
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// finish returns the output of a process that ends with the given status.
func (s site) finish(p *process, status int) string {
	s.until(p, p.hasEnded)
	require.Equal(s, status, p.ProcessState.ExitCode(), "%v: %s", p.Args, &p.errs)
	return p.out.String()
}

// cluster starts three nodes, and returns them with their URLs.
func (s site) cluster() (nodes []*process, urls string) {
	var clients, routes []string
	for range 3 {
		clients, routes = append(clients, testenv.Address(s)), append(routes, testenv.Address(s))
	}
	self, err := os.Executable()
	require.NoError(s, err)
	const config = "server_name: n%d\nlisten: %q\njetstream { store_dir: n%[1]d, sync_interval: always }\n" +
		"cluster { name: test, listen: %[3]q, routes: [\"nats://%s\"] }\n"
	for i := range 3 {
		name, node := fmt.Sprint("node", i, ".conf"), s.exec(self)
		s.write(name, fmt.Sprintf(config, i, clients[i], routes[i], strings.Join(routes, `", "nats://`)))
		node.Env = append(node.Env, "NODE_CONFIG="+name)
		nodes = append(nodes, s.watch(node))
	}
	for i, node := range nodes {
		s.until(node, func() bool {
			conn, err := new(net.Dialer).DialContext(s.Context(), "tcp", clients[i])
			return err == nil && conn.Close() == nil
		})
	}
	return nodes, strings.Join(clients, ",")
}
