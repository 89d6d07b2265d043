package examples

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
)

// text returns what a program, run without -json unless line has it, prints.
func text(t *testing.T, line, stdin string) string {
	words := strings.Fields(line)
	if !filepath.IsAbs(words[0]) {
		words[0] = filepath.Join(programs, words[0])
	}
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	output, err := cmd.Output()
	require.NoError(t, err, "%s: %s", line, &stderr)
	return string(output)
}

// lines turns each " / " into a line end.
func lines(s string) string { return strings.ReplaceAll(s, " / ", "\n") + "\n" }

// A quotient of the quintic has the Hodge numbers (1, 21), so both its sides are quick.
const quotient = "5 1 1 1 1 1 /Z5: 0 1 2 3 4\n"

func TestEveryPrintedPolytopeReadsBackOnItsSide(t *testing.T) {
	writers := []string{"polytope -out -", "threefold -json"}
	for _, line := range []string{
		"polytope", "polytope -only normal_form", "polytope -only affine_normal_form", "count -frst -one",
		"threefold -only points,simplices", "threefold -only points,heights",
	} {
		writers = append(writers, line, line+" -json")
	}
	outputs := map[string][2]string{} // what was printed, and its Hodge numbers
	for side, want := range map[string]string{"M": "1,21", "N": "21,1"} {
		for _, line := range writers {
			outputs[line+" on "+side] = [2]string{text(t, line+" -lattice "+side+" -", quotient), want}
		}
	}
	// The list is sorted by Hodge numbers, and its first record has five lines.
	generated := strings.Join(strings.SplitAfter(text(t, "generate -max-h11 1", ""), "\n")[:5], "")
	outputs["generate"] = [2]string{generated, "1,21"}
	for _, line := range []string{"count -list", "count -list -json", "count -frst -draw 1", "count -frst -list -json"} {
		outputs[line] = [2]string{text(t, line+" -", generated), "1,21"}
	}

	for writer, output := range outputs {
		for _, reader := range []string{
			"polytope -only h11,h21", "estimate -bounds", "facets -each", "count -frst -one", "threefold -only h11,h21",
		} {
			stdin := output[0]
			switch {
			case reader == "count -frst -one": // It prints no Hodge numbers, but its points have them.
				stdin, reader = text(t, reader+" -", stdin), "polytope -only h11,h21"
			case strings.HasPrefix(reader, "threefold") && strings.HasPrefix(writer, "count -list"):
				continue // That is a triangulation of the M polytope, which gives no threefold.
			case strings.Contains(writer, "affine") && strings.HasPrefix(reader, "polytope"):
				continue // It describes a polytope as written, and this one has been moved.
			}
			rows, stderr, status := run(t, reader+" -", stdin)
			require.Zero(t, status, "%s | %s: %s", writer, reader, stderr)
			require.Len(t, rows, 1, "%s | %s", writer, reader)
			h11, h21, _ := strings.Cut(output[1], ",")
			want := row{"h11": h11, "h21": h21}
			if strings.HasPrefix(reader, "facets") {
				delete(want, "h21")
			}
			assert.Subset(t, rows[0], want, "%s | %s", writer, reader)
		}
	}
}

func TestResultsWithoutPointsAreNotTakenForPoints(t *testing.T) {
	for _, line := range []string{
		"count", "count -json", "estimate -bounds", "polytope -only dim,volume", "threefold -only h11",
	} {
		rows, _, status := run(t, "polytope -", text(t, line+" -", quintic))
		assert.Empty(t, rows, line)
		assert.Equal(t, 1, status, line)
	}
}

func TestEveryProgramHonoursOrRefusesTheSide(t *testing.T) {
	for _, line := range []string{"polytope", "estimate -bounds", "estimate -learned", "facets -each"} {
		for side, h11 := range map[string]string{"M": "1", "N": "21"} {
			rows, stderr, status := run(t, line+" -lattice "+side+" -", quotient)
			require.Zero(t, status, "%s: %s", line, stderr)
			assert.Subset(t, rows[0], row{"lattice": `"` + side + `"`, "h11": h11}, line)
		}
	}
	for side, h11 := range map[string]string{"M": "1", "N": "21"} {
		rows, stderr, status := run(t, "threefold -lattice "+side+" -", quotient)
		require.Zero(t, status, stderr)
		assert.Subset(t, rows[0], row{"input_lattice": `"` + side + `"`, "lattice": `"N"`, "h11": h11})
	}
	for _, program := range strings.Fields("count label verify fit generate dstep hirsch monotone neighbourly") {
		_, stderr, status := run(t, program+" -lattice M", "")
		assert.Equal(t, 2, status, program)
		assert.Contains(t, stderr, "-lattice", program)
	}
}

func TestPALPsAnswers(t *testing.T) {
	poly := testenv.Program(t, "poly.x")
	const weights = "5 1 1 1 1 1\n"
	for _, options := range []string{"-fgv", "-gv", "-fgve"} {
		rows, stderr, _ := run(t, "estimate -total -", text(t, poly+" "+options, weights))
		require.Len(t, rows, 2, "%s: %s", options, stderr)
		assert.Subset(t, rows[0], row{"h11": "1", "h21": "101"}, options)
		assert.Subset(t, rows[1], row{"total": "true", "exact": `"1"`}, options)
	}
	for _, options := range []string{"-fN", "-fv"} {
		answer := text(t, poly+" "+options, weights)
		for _, line := range []string{"estimate", "polytope", "facets", "count -frst", "count -list"} {
			rows, stderr, status := run(t, line+" -", answer)
			assert.Equal(t, 1, status, line)
			assert.Contains(t, stderr, "stdin:1: PALP prints the same for a polytope of either side", line)
			assert.Contains(t, stderr, "-lattice M", line)
			assert.NotContains(t, fmt.Sprint(rows), "101", line)
		}
		for line, want := range map[string]row{
			"estimate -lattice M": {"h11": "1"}, "count": {"count": `"1"`}, "polytope -only volume": {"volume": `"625"`},
		} {
			rows, stderr, status := run(t, line+" -", answer)
			require.Zero(t, status, "%s: %s", line, stderr)
			assert.Subset(t, rows[0], want, line)
		}
	}
}

func TestInputsAsPeopleKeepThem(t *testing.T) {
	const (
		newton  = "1 1 1 1 -4 / 0 5 0 0 -5 / 0 0 5 0 -5 / 0 0 0 5 -5"
		simplex = "1,0,0,a / 0,1,0,b / 0,0,1,c / -1,-1,-1,d"
		halves  = "[[0,0,1],[1/2,0,1],[0,1/2,1],[1/2,1/2,1],[1/4,1/4,1]]"
	)
	for _, tc := range []struct {
		line, stdin string
		want        row
	}{
		{"estimate", "4 5 H:1,101 [-200] / " + newton, row{"h11": "1", "lattice": `"M"`}},
		{"estimate", "M:126 5 N:6 5 H:1,101 [-200] / 4 5 / " + newton, row{"h11": "1", "lattice": `"M"`}},
		{"estimate", `{"vertices": [[1,0,0,0],[1,5,0,0],[1,0,5,0],[1,0,0,5],[-4,-5,-5,-5]], "h11": 1, "h21": 101}`,
			row{"h11": "1"}},
		{"polytope", "nonnegative / H-representation / begin / 3 3 integer / 1 1 0 / 1 0 1 / 2 -1 -1 / end",
			row{"points": "6"}},
		{"polytope", "begin / 3 3 integer / 1 1 0 / 1 0 1 / 1 -1 -1 / end / hull", row{"points": "4"}},
		{"polytope -homogeneous yes", "1 1 0 / 1 0 1 / 1 -1 -1", row{"reflexive": "true"}},
		{"polytope", "row,col / 0,0 / 1,2 / 2,1 / 3,3", row{"dim": "2"}},
		{"count", "[[0,0,1],[1,0,1],[0,1,1],[1,1,1]] / [] / {{0,1,2},{1,2,3}} / {{0,1,3},{0,2,3}}", row{"count": `"2"`}},
		{"count", halves, row{"count": `"3"`}},
		{"count -fine -list", halves + "[]",
			row{"coordinates": `[["0","0"],["1/2","0"],["0","1/2"],["1/2","1/2"],["1/4","1/4"]]`}},
		{"label -from polytopes", "[[1,0,0],[1,1,0],[1,0,1],[1,1,1]]", row{"count": `"2"`}},
		{"verify -game neighbourly", "[[0,0],[1/2,0],[0,0.25]]", row{"dim": "2", "vertices": "3"}},
		{"verify -game neighbourly", "x,y,z,note / " + simplex, row{"dim": "3", "vertices": "4"}},
		{"verify -game neighbourly", "x,y,id / 1,0,1 / 0,1,2 / -1,-1,3 / 1,1,5", row{"dim": "2", "vertices": "4"}},
	} {
		rows, stderr, status := run(t, tc.line+" -", lines(tc.stdin))
		require.Zero(t, status, "%s: %s", tc.stdin, stderr)
		require.Len(t, rows, 1, tc.stdin)
		assert.Subset(t, rows[0], tc.want, tc.stdin)
	}
	for _, tc := range [][3]string{
		{"polytope", "1 1 0 / 1 0 1 / 1 -1 -1", "-homogeneous"},
		{"polytope", "amb_space 2 / inhom_inequalities 4 / 1 0 0 / 0 1 0 / -1 0 3 / 0 -1 2", "Normaliz"},
		{"count -lattice-points", halves, `"1/2" is not an integer`},
		{"polytope", "0,1,2,3 / 1,0,0,0 / 0,1,0,0 / 0,0,1,0 / 0,0,0,1 / -1,-1,-1,-1", "stdin:1: ambiguous"},
		{"verify", "0,1,2,3 / 1,0,0,0 / 0,1,0,0 / 0,0,1,0 / 0,0,0,1 / -1,-1,-1,-1", "stdin:1: ambiguous"},
		{"verify", "V-representation / begin / ***** 2 rational / 1 0 / 1 1 / end / *Tree truncated at depth 1",
			"only a part"},
	} {
		rows, stderr, status := run(t, tc[0]+" -", lines(tc[1]))
		assert.Empty(t, rows, tc[1])
		assert.Equal(t, 1, status, tc[1])
		assert.Contains(t, stderr, tc[2], tc[1])
	}
}

func TestFitReadsAGzippedTableUnderProse(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	table := strings.Repeat("Certified values are on line 41.\n", 60) + "Data:  y  x\n#-----\n# 99 1\n"
	for x := range 20 {
		table += fmt.Sprintf("  %d  %d\n", 3*x, x)
	}
	_, err := io.WriteString(w, table)
	require.NoError(t, errors.Join(err, w.Close()))
	rows, stderr, status := run(t, "fit -target y -restarts 1 -functions none -", packed.String())
	require.Zero(t, status, stderr)
	assert.Subset(t, rows[0], row{"inputs": `["x"]`, "train_rows": "16", "validation_rows": "4"})
}

func TestListsStandUnderTheirHeadings(t *testing.T) {
	table := strings.Split(text(t, "count -frst -one -", quintic), "\n")
	require.Len(t, table, 3)
	starts := map[string]string{"coordinates": "[[0,0,0,0],", "simplices": "[[0,1,2,3,4],", "heights": `["`}
	for heading, start := range starts {
		assert.Equal(t, strings.Index(table[0], heading), strings.Index(table[1], start), heading)
	}
}
