package main

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	natsserver "github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
)

// The test binary stands in for swarm, for the program of a job run alone, and for
// a node of a cluster.
func TestMain(m *testing.M) {
	if os.Getenv("SWARM_MAIN") == "" {
		os.Exit(m.Run())
	}
	if program, ok := sharded[os.Args[1]]; ok {
		app, job := program()
		app.CommandLine = os.Args[2:]
		app.Run(job)
	}
	if os.Args[1] == "node" {
		options, err := natsserver.ProcessConfigFile(os.Args[2])
		if err != nil {
			panic(err)
		}
		node, err := natsserver.NewServer(options)
		if err != nil {
			panic(err)
		}
		node.Start()
		node.WaitForShutdown()
		return
	}
	main()
}

type output struct {
	sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(data []byte) (int, error) {
	o.Lock()
	defer o.Unlock()
	return o.text.Write(data)
}

// String returns the whole lines.
func (o *output) String() string {
	o.Lock()
	defer o.Unlock()
	return string(o.text.Bytes()[:bytes.LastIndexByte(o.text.Bytes(), '\n')+1])
}

type process struct {
	*exec.Cmd
	out, errs output
	ended     chan struct{}
}

// A site is a directory in which processes run, and the home of their user.
type site struct {
	*testing.T
	dir string
}

func newSite(t *testing.T) site { return site{t, t.TempDir()} }

func (s site) write(name, text string) {
	require.NoError(s, os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600))
}

// start runs the program with a line of arguments, under a wrapper if one is given.
func (s site) start(line string, wrapper ...string) *process {
	self, err := os.Executable()
	require.NoError(s, err)
	words := slices.Concat(wrapper, []string{self}, strings.Fields(line))
	p := &process{Cmd: exec.CommandContext(s.Context(), words[0], words[1:]...), ended: make(chan struct{})}
	p.Dir, p.Stdout, p.Stderr = s.dir, &p.out, &p.errs
	p.Env = append(os.Environ(), "SWARM_MAIN=1", "HOME="+s.dir, "XDG_CONFIG_HOME="+s.dir, "AppData="+s.dir)
	require.NoError(s, p.Start())
	go func() { _ = p.Wait(); close(p.ended) }()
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
	for i := range 3 {
		s.write(fmt.Sprint("node", i, ".conf"), fmt.Sprintf("server_name: n%d\nlisten: %q\njetstream { store_dir: n%d, sync_interval: always }\n"+
			"cluster { name: test, listen: %q, routes: [\"nats://%s\"] }\n", i, clients[i], i, routes[i], strings.Join(routes, `", "nats://`)))
		nodes = append(nodes, s.start(fmt.Sprint("node node", i, ".conf")))
	}
	for i, node := range nodes {
		s.until(node, func() bool {
			conn, err := new(net.Dialer).DialContext(s.Context(), "tcp", clients[i])
			return err == nil && conn.Close() == nil
		})
	}
	return nodes, strings.Join(clients, ",")
}
