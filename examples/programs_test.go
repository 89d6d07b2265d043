package examples

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
)

// row maps each key of a line of output to its value as JSON text.
type row map[string]string

func command(t *testing.T, line string) *exec.Cmd {
	words := strings.Fields(line)
	return exec.CommandContext(t.Context(), filepath.Join(programs, words[0]), append(words[1:], "-json")...)
}

func run(t *testing.T, line, stdin string) (rows []row, stderr string, status int) {
	cmd := command(t, line)
	cmd.Stdin = strings.NewReader(stdin)
	stdout, stderr, status := outcome(cmd)
	return parseRows(t, stdout), stderr, status
}

func parseRows(t *testing.T, output string) (rows []row) {
	for text := range bytes.Lines([]byte(output)) {
		var raw map[string]json.RawMessage
		require.NoError(t, json.Unmarshal(text, &raw), "%s", text)
		r := row{}
		for key, value := range raw {
			r[key] = string(value)
		}
		rows = append(rows, r)
	}
	return rows
}

const (
	quintic  = "4 5\n1 0 0 0 -1\n0 1 0 0 -1\n0 0 1 0 -1\n0 0 0 1 -1\n"
	hexagon  = "[[1,0,1],[1,1,1],[0,1,1],[-1,0,1],[-1,-1,1],[0,-1,1]]"
	rotation = hexagon + "\n[[1,2,3,4,5,0]]"
)

func TestResults(t *testing.T) {
	for _, tc := range []struct {
		line, stdin string
		rows        int
		last        row
	}{
		{"estimate -", quintic, 1, row{"h11": "1", "h21": "101", "lattice": `"N"`, "method": `"exact"`,
			"exact": `"1"`, "log10_lower": "0", "log10_upper": "0"}},
		{"estimate -lattice M -bounds -", quintic, 1, row{"h11": "101", "lattice": `"M"`, "method": `"bounds"`}},
		{"estimate -total -classes -h11 -3", "", 4, row{"total": "true", "exact": `"6"`, "classes": `"3"`}},
		{"estimate -h11 400-", "", 1, row{"h11": "491", "upper_by": `"GKZ vectors"`, "lower_by": `"strips"`}},
		{"estimate -", "[[0,0],[3,0],[0,3]]", 1, row{"h11": "7", "exact": `"1"`, "reflexive_about": "[1,1]"}},
		{"estimate -learned -", "23 2 3 5 6 7\n", 1, row{"h11": "10", "learned": `"validated"`}},
		{"estimate -learned -h11 400-", "", 1, row{"learned": `"out of range"`, "method": `"bounds"`}},
		{"polytope", "", 1, row{"dim": "4", "vertices": "5", "facets": "5", "points": "6",
			"volume": `"5"`, "reflexive": "true", "h21": "101"}},
		{"polytope -", "[[0,0],[3,0],[0,3],[1,1],[3,0]]", 1,
			row{"vertices": "3", "reflexive": "false", "affine_normal_form": "[[0,0],[3,0],[0,3]]"}},
		{"polytope -", "[[2,5]]", 1, row{"dim": "0", "facets": "0", "points": "1", "volume": `"1"`}},
		{"polytope -homogeneous yes -", hexagon, 1, row{"reflexive": "true", "h11": "4"}},
		{"polytope -homogeneous no -", hexagon, 1, row{"reflexive": "false", "dim": "2", "volume": `"6"`}},
		{"count", "", 1, row{"count": `"18"`}},
		{"count -fine -regular", "", 1, row{"count": `"6"`}},
		{"count -", rotation, 1, row{"count": `"14"`}},
		{"count -orbits -", rotation, 1, row{"count": `"4"`, "symmetries": "6"}},
		{"count -orbits -", hexagon, 1, row{"count": `"3"`, "symmetries": "12"}},
		{"count -fine -lattice-points -", "[[0,0],[0,4],[6,0]]", 1, row{"count": `"408826"`, "points": "19"}},
		{"count -fine -sample", "", 1, row{"count": `"8"`, "log10_stderr": "0"}},
		{"count -fine -list", "", 8, row{}},
		{"count -regular -draw 5", "", 5, row{}},
		{"count -frst -", "84 1 1 12 28 42\n", 1, row{"count": `"252"`, "lattice": `"M"`}},
		{"count -frst -one -", quintic, 1, row{"simplices": "[[0,1,2,3,4],[0,1,2,3,5],[0,1,2,4,5],[0,1,3,4,5],[0,2,3,4,5]]"}},
	} {
		rows, stderr, status := run(t, tc.line, tc.stdin)
		require.Zero(t, status, "%s: %s", tc.line, stderr)
		require.Len(t, rows, tc.rows, tc.line)
		assert.Subset(t, rows[len(rows)-1], tc.last, tc.line)
	}
}

func TestOnlyComputesWhatIsNamed(t *testing.T) {
	// Its lattice points are far past the limit.
	rows, _, status := run(t, "polytope -only volume -", "[[0,0],[4000000000,0],[0,4000000000]]")
	require.Zero(t, status)
	assert.Equal(t, []row{{"file": `"stdin"`, "line": "1", "volume": `"16000000000000000000"`}}, rows)
}

func TestTOPCOMBackend(t *testing.T) {
	testenv.Program(t, "topcom-points2nalltriangs", "points2nalltriangs")
	rows, _, status := run(t, "count -backend topcom -regular", "")
	require.Zero(t, status)
	assert.Equal(t, `"16"`, rows[0]["count"])
	assert.Equal(t, `"391"`, rowsOf(t, "label -backend topcom", "")[0]["count"])
	assert.Equal(t, `"2"`, rowsOf(t, "estimate -backend topcom -", "{"+twoPhases+"}")[0]["exact"])

	// Without TOPCOM on the path the flag must fail, even where the store has native results.
	d := newDesk(t)
	d.write("p.json", "{"+twoPhases+"}")
	d.sh(0, "estimate -store s p.json")
	for _, line := range []string{"estimate -store s p.json", "label"} {
		assert.Contains(t, d.sh(1, "PATH="+programs+" "+line+" -backend topcom"), "TOPCOM is not installed")
	}
	for _, job := range []string{"estimate", "label"} {
		assert.Contains(t, d.sh(2, "swarm serve "+job+" -backend topcom -listen 127.0.0.1:0"), "one machine")
	}
}

func TestFailures(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, quintic)
	require.NoError(t, errors.Join(err, w.Close()))
	for _, tc := range []struct {
		line, stdin  string
		rows, status int
		message      string
	}{
		{"estimate -", quintic + "4 5\n1 0 0 0 -1\n0 1 0\n", 1, 1, "stdin:8"},
		{"estimate -", quintic + "2 3\n1 0 -1\n0 1 -0.5\n", 1, 1, "stdin:8"},
		{"estimate -", quintic + "2 3\n2 0 -2\n0 2 -2\n" + quintic, 1, 1, "stdin:6: the polytope is not reflexive"},
		{"polytope -", packed.String()[:packed.Len()/2], 0, 1, "gzip"},
		{"polytope -", hexagon, 0, 1, "-homogeneous"},
		{"polytope -", "[]", 0, 1, "no points"},
		{"polytope -", "[[0,0],[1000000000,0],[0,1000000000]]", 1, 1, "lattice points"},
		{"polytope no-such-file", "", 0, 1, "no-such-file"},
		{"count -regular -lattice-points -timeout 50ms -", "[[0,0],[5,0],[0,5],[5,5]]", 0, 1, "-timeout"},
		{"count -fine -lattice-points -memory 1 -", "[[0,0],[9,0],[0,9],[9,9]]", 0, 1, "-sample"},
		{"polytope -only colour", "", 0, 2, "colour"},
		{"estimate -lattice X", "", 0, 2, "M or N"},
		{"estimate -effort 0", "", 0, 2, "-effort"},
		{"count -backend other", "", 0, 2, "-backend"},
		{"count -lattice M", "", 0, 2, "-frst"},
		{"count -sample -orbits", "", 0, 2, "-orbits"},
	} {
		rows, stderr, status := run(t, tc.line, tc.stdin)
		assert.Len(t, rows, tc.rows, tc.line)
		assert.Equal(t, tc.status, status, tc.line)
		assert.Contains(t, stderr, tc.message, tc.line)
	}
}

func TestStreamsAndStopsOnInterrupt(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs signals")
	}
	cmd := command(t, "estimate -")
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	_, err = io.WriteString(stdin, quintic+quintic)
	require.NoError(t, err)
	first, err := bufio.NewReader(stdout).ReadString('\n') // while the input is still open
	require.NoError(t, err)
	assert.Contains(t, first, `"h21":101`)
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	assert.Error(t, cmd.Wait())
	assert.Equal(t, 1, cmd.ProcessState.ExitCode())
}
