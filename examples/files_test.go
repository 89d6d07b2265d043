//go:build unix

package examples

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// start runs one program, and returns it with its standard output.
func (d desk) start(line string) (*exec.Cmd, *bufio.Scanner) {
	cmd := d.shell(line)
	stdout, err := cmd.StdoutPipe()
	require.NoError(d, err)
	require.NoError(d, cmd.Start())
	return cmd, bufio.NewScanner(stdout)
}

func (d desk) files() []string { return strings.Fields(d.sh(0, "LC_ALL=C ls -A")) }

// pathIn returns the length of the monotone path of the polytope in a file.
func (d desk) pathIn(name string) int {
	var verdict struct{ Value int }
	require.NoError(d, json.Unmarshal([]byte(d.sh(0, "verify -json -game monotone "+name)), &verdict))
	return verdict.Value
}

func TestAWorseFindIsKeptBesideABetter(t *testing.T) {
	d := newDesk(t)
	d.sh(0, "cp $FINDS/monotone-10-5.ext m.ext")
	record := d.read("m.ext")
	assert.Contains(t, d.sh(1, "monotone -facets 10 -turns 1 -out m.ext"), "m.partial.ext")
	assert.Less(t, d.pathIn("m.partial.ext"), 42)
	assert.Contains(t, d.sh(0, "monotone -facets 10 -goal 20 -out m.ext"), "m.partial-2.ext", "it reaches its goal")
	assert.Contains(t, d.sh(2, "monotone -facets 11 -turns 1 -out m.ext"), "another search")
	assert.Contains(t, d.sh(2, "monotone -facets 10 -out m.ext - < m.ext"), "would overwrite")
	assert.Equal(t, record, d.read("m.ext"))
}

func TestABetterFindReplacesAWorse(t *testing.T) {
	d := newDesk(t)
	d.sh(0, "monotone -facets 10 -goal 10 -out m.ext")
	require.Less(t, d.pathIn("m.ext"), 42)
	d.sh(0, "monotone -facets 10 -out m.ext $FINDS/monotone-10-5.ext")
	assert.Equal(t, 42, d.pathIn("m.ext"))
	d.sh(0, "monotone -facets 7 -dim 4 -out again.ext && monotone -facets 7 -dim 4 -seed 2 -out again.ext")
	assert.Contains(t, d.read("again.ext"), "-seed 2")
	assert.Equal(t, []string{"again.ext", "m.ext"}, d.files())
}

func TestAReportedFindIsOnDisk(t *testing.T) {
	for signal, status := range map[syscall.Signal]int{syscall.SIGHUP: 1, syscall.SIGKILL: -1} {
		d := newDesk(t)
		cmd, lines := d.start("exec monotone -facets 12 -workers 1 -finds -json -out b.ext")
		var last struct {
			Best    int
			Reached *bool
		}
		for first := true; lines.Scan(); first = false {
			require.NoError(t, json.Unmarshal(lines.Bytes(), &last))
			if first {
				require.NoError(t, cmd.Process.Signal(signal))
				_ = cmd.Process.Signal(signal) // as a closing terminal does
			}
		}
		require.Error(t, cmd.Wait())
		assert.Equal(t, status, cmd.ProcessState.ExitCode())
		assert.Equal(t, signal == syscall.SIGHUP, last.Reached != nil, "a hangup ends with the result's row")
		assert.GreaterOrEqual(t, d.pathIn("b.ext"), max(last.Best, 1))
	}
}

func TestAHangupUnderNohupIsIgnored(t *testing.T) {
	d := newDesk(t)
	cmd, lines := d.start("trap '' HUP; exec monotone -facets 12 -workers 1 -finds -timeout 1s 2>&1")
	require.True(t, lines.Scan())
	require.NoError(t, cmd.Process.Signal(syscall.SIGHUP))
	last := ""
	for lines.Scan() {
		last = lines.Text()
	}
	require.Error(t, cmd.Wait())
	assert.Contains(t, last, "stopped by -timeout")
}

func TestABuiltInCaseReplacesNothing(t *testing.T) {
	d := newDesk(t)
	d.sh(0, "fit -restarts 1 -save m.json -plot p.svg")
	model, plot := d.read("m.json"), d.read("p.svg")
	for _, line := range []string{"fit -save m.json", "fit -plot p.svg", "dstep -out m.json"} {
		assert.Contains(t, d.sh(2, line), "built-in case", line)
	}
	assert.Equal(t, model, d.read("m.json"))
	assert.Equal(t, plot, d.read("p.svg"))
}

const writeLine = `{ echo x,y; for x in {1..40}; do echo $x,$((%d * x + 1)); done; } > d.csv; `

func TestFitKeepsAFinishedModel(t *testing.T) {
	d := newDesk(t)
	d.sh(0, fmt.Sprintf(writeLine, 3)+"fit -restarts 1 -save m.json d.csv")
	model := d.read("m.json")
	d.sh(0, fmt.Sprintf(writeLine, 5))
	assert.Contains(t, d.sh(1, "ulimit -f 0; fit -restarts 1 -start m.json -save m.json d.csv"), "cannot write m.json")
	assert.Equal(t, []string{"d.csv", "m.json"}, d.files())

	// No formula fits these, so the search cannot end early.
	d.sh(0, `{ echo x,y; for x in {1..40}; do echo $x,$((x ** 5 % 101)); done; } > noise.csv`)
	assert.Contains(t, d.sh(1, "fit -restarts 1000000 -workers 1 -timeout 500ms -save m.json noise.csv"), "m.partial.json")
	d.sh(0, "fit -model m.partial.json")
	assert.Equal(t, model, d.read("m.json"))

	d.sh(0, "fit -restarts 1 -start m.json -save m.json d.csv")
	assert.Contains(t, d.sh(0, "fit -model m.json"), "y = 5*x + 1")
}

func TestLabelKeepsItsInput(t *testing.T) {
	d := newDesk(t)
	d.sh(0, "facets -csv c.csv && ln -s c.csv link.csv && ln c.csv hard.csv")
	census := d.read("c.csv")
	assert.Contains(t, d.sh(2, "label -out c.csv"), "built-in case")
	for _, line := range []string{
		"label -out c.csv - < c.csv", "label -out link.csv c.csv", "label -out hard.csv c.csv", "cat c.csv | label -out c.csv -",
		"facets -csv c.csv - < c.csv",
	} {
		assert.Contains(t, d.sh(2, line), "would overwrite", line)
	}
	assert.Equal(t, census, d.read("c.csv"))
	assert.Equal(t, []string{"c.csv", "hard.csv", "link.csv"}, d.files())
}

func TestAStoppedGenerateLeavesTheFinishedList(t *testing.T) {
	d := newDesk(t)
	d.sh(0, "ln -s list.txt link.txt && generate -out link.txt")
	list := d.read("list.txt")
	require.Equal(t, 41, strings.Count(list, "M:"))

	// The first is stopped while it searches, and the second fails while it writes.
	d.sh(1, "generate -workers 1 -max-h11 7 -timeout 50ms -out link.txt")
	assert.Contains(t, d.sh(1, "ulimit -f 8; generate -max-h11 3 -out link.txt"), "cannot write link.txt")
	assert.Equal(t, []string{"link.txt", "list.txt"}, d.files())

	d.sh(1, "generate -sample 1000000 -max-h11 15 -workers 1 -timeout 500ms -out link.txt")
	assert.FileExists(t, filepath.Join(d.dir, "link.partial.txt"))
	assert.Equal(t, list, d.read("list.txt"))
	d.sh(0, "test -L link.txt")
}

func TestStandardOutputAsAFileIsAddedTo(t *testing.T) {
	d := newDesk(t)
	d.sh(0, "echo first > log; generate -dim 2 -out /dev/stdout >> log")
	assert.True(t, strings.HasPrefix(d.read("log"), "first\n"))
	assert.Equal(t, 16, strings.Count(d.read("log"), "M:"))
}
