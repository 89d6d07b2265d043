package examples

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	natsserver "github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
)

// programs is the directory of the built programs.
var programs string

// TestMain builds every program once, without the debugging information that takes most
// of the linker's time. If FACETWORK_PROGRAMS names a directory they are kept there, and
// the next run links only those that have changed.
func TestMain(m *testing.M) {
	if config := os.Getenv("NODE_CONFIG"); config != "" {
		serveAsNode(config)
		return
	}
	var err error
	if programs = os.Getenv("FACETWORK_PROGRAMS"); programs == "" {
		if programs, err = os.MkdirTemp("", "programs"); err != nil {
			panic(err)
		}
		defer func() { _ = os.RemoveAll(programs) }()
	}
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", programs+"/",
		"./...", "../eql/internal/laws", "../estimate/learned/retrain")
	if output, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, output))
	}
	// The parallel tests mostly wait, so more of them run at once than there are processors.
	_ = flag.Set("test.parallel", "12") // the flag exists
	m.Run()
}

// serveAsNode makes the test binary a node of a NATS cluster.
func serveAsNode(config string) {
	options, err := natsserver.ProcessConfigFile(config)
	if err != nil {
		panic(err)
	}
	node, err := natsserver.NewServer(options)
	if err != nil {
		panic(err)
	}
	node.Start()
	node.WaitForShutdown()
}

// A desk is a directory in which a user types commands. It is also that user's home.
type desk struct {
	*testing.T
	dir string
	// program, if not empty, is the one whose arguments the lines are.
	program string
}

func newDesk(t *testing.T) desk { return deskFor(t, "") }

func deskFor(t *testing.T, program string) desk { return desk{t, t.TempDir(), program} }

func (d desk) path(name string) string { return filepath.Join(d.dir, name) }

func (d desk) write(name, text string) {
	require.NoError(d, os.WriteFile(d.path(name), []byte(text), 0o600))
}

func (d desk) read(name string) string {
	d.Helper()
	data, err := os.ReadFile(d.path(name))
	require.NoError(d, err)
	return string(data)
}

func (d desk) exec(words ...string) *exec.Cmd {
	finds, err := filepath.Abs("../hopper/finds")
	require.NoError(d, err)
	cmd := exec.CommandContext(d.Context(), words[0], words[1:]...)
	cmd.Dir = d.dir
	cmd.Env = append(os.Environ(), "PATH="+programs+string(filepath.ListSeparator)+os.Getenv("PATH"), "FINDS="+finds)
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "AppData", "LocalAppData"} {
		cmd.Env = append(cmd.Env, name+"="+d.dir)
	}
	return cmd
}

// command starts a program without a shell, under a wrapper if one is given.
func (d desk) command(line string, wrapper ...string) *exec.Cmd {
	words := strings.Fields(d.program + " " + line)
	words[0] = filepath.Join(programs, words[0])
	return d.exec(slices.Concat(wrapper, words)...)
}

// smallDisk returns a wrapper under which a write fails past so many blocks of 512 bytes.
func smallDisk(t testing.TB, blocks int) []string {
	return []string{testenv.Program(t, "sh"), "-c", fmt.Sprintf(`ulimit -f %d && exec "$0" "$@"`, blocks)}
}

func outcome(cmd *exec.Cmd) (stdout, stderr string, status int) {
	var out, messages strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &messages
	_ = cmd.Run() // the status says how it ended
	return out.String(), messages.String(), cmd.ProcessState.ExitCode()
}

// finish runs a command, which must end with the given status. It returns standard
// output if that is 0, and otherwise standard error.
func (d desk) finish(status int, cmd *exec.Cmd) string {
	d.Helper()
	stdout, stderr, got := outcome(cmd)
	require.Equal(d, status, got, "%v: %s", cmd.Args, stderr)
	if status != 0 {
		return stderr
	}
	return stdout
}

func (d desk) run(status int, line string, wrapper ...string) string {
	d.Helper()
	return d.finish(status, d.command(line, wrapper...))
}

func (d desk) shell(line string) *exec.Cmd { return d.exec(testenv.Program(d, "bash"), "-c", line) }

// sh runs a line in a shell, which must end with the given status, and returns all that it prints.
func (d desk) sh(status int, line string) string {
	d.Helper()
	cmd := d.shell(line)
	output, _ := cmd.CombinedOutput()
	require.Equal(d, status, cmd.ProcessState.ExitCode(), "%s: %s", line, output)
	return string(output)
}
