package examples

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
)

func last(t *testing.T, line string) row {
	rows := rowsOf(t, line, "")
	return rows[len(rows)-1]
}

func TestVerifyConfirmsWhatASearchWrites(t *testing.T) {
	for _, tc := range []struct {
		game, flags string
		want        row
	}{
		{"monotone", "-facets 9 -dim 6", row{"dim": "6", "facets": "9", "value": "29"}},
		{"monotone", "-facets 8 -dim 4 -guide paper", row{"dim": "4", "facets": "8", "value": "20"}},
		{"neighbourly", "-vertices 10 -dim 6", row{"dim": "6", "vertices": "10", "value": "3", "cyclic": "false"}},
		{"diameter", "-facets 12", row{"dim": "4", "facets": "12", "value": "7"}},
		{"hirsch", "-seed 9", row{"dim": "5", "vertices": "28", "value": "6"}},
	} {
		dir := t.TempDir()
		out := filepath.Join(dir, "best.ext")
		result := last(t, fmt.Sprintf("%s %s -turns 2000 -out %s -dir %s/run", tc.game, tc.flags, out, dir))
		assert.Equal(t, tc.want["value"], result["best"])
		assert.Subset(t, last(t, "verify -game "+tc.game+" "+out), tc.want)
		assert.FileExists(t, filepath.Join(dir, "run", "best.png"))
		assert.Contains(t, last(t, "verify -game "+tc.game), "value", "the built-in case")
	}
}

func TestSearchFailures(t *testing.T) {
	for _, tc := range []struct {
		line, stdin, message string
		status               int
	}{
		{"monotone -facets 11 -turns 1", "", "not reached", 1},
		{"monotone -goal 31", "", "above 30", 2},
		{"monotone -facets 1000", "", "from 7 to 64", 2},
		{"neighbourly -vertices 8", "", "is cyclic", 2},
		{"hirsch -move anneal -guide paper", "", "only -move hop", 2},
		{"hirsch -fitness luck", "", "luck", 2},
		{"hirsch -symmetry 5,2,3,4,1", "", "the bases", 2},
		{"hirsch -symmetry 1,1,3,4,5", "", "each once", 2},
		{"hirsch -top 3", "", "each base", 2},
		{"hirsch -brain none.bin", "", "needs -guide paper", 2},
		{"hirsch -guide linear", "", "none or paper", 2},
		{"sphere -vertices 3", "", "from 4 to 64", 2},
		{"sphere -goal much", "", "not a number", 2},
		{"sphere -goal 1.9 -turns 1", "", "not reached", 1},
		{"verify -goal 7", "", "below -goal", 1},
		{"verify -", "0 0 0\n1 0 0\n0 1 0\n0 0 1\n", "not a prismatoid", 1},
		{"verify -", "0 0\n1 0\n0 x\n", ":3", 1},
	} {
		_, stderr, status := run(t, tc.line, tc.stdin)
		assert.Equal(t, tc.status, status, tc.line)
		assert.Contains(t, stderr, tc.message, tc.line)
	}
}

func TestGamesOnTheRunnerReachKnownValues(t *testing.T) {
	for line, want := range map[string]string{
		"sphere -vertices 12": "2.53615", "diameter -facets 12": "7", "reflexive -dim 2": "6", "fatness": "4.526",
	} {
		dir := t.TempDir()
		result := last(t, fmt.Sprintf("%s -turns 200 -dir %s/run -out %[2]s/best.ext", line, dir))
		assert.True(t, strings.HasPrefix(result["best"], want), "%s: %s", line, result["best"])
		assert.FileExists(t, filepath.Join(dir, "run", "best.png"))
		assert.FileExists(t, filepath.Join(dir, "best.ext"))
		assert.Contains(t, result, "fittest")
		delete(result, "fittest")
		assert.Equal(t, result, last(t, fmt.Sprintf("%s -dir %s/run", line, dir)), "a resumed run is done at once")
	}
}

func TestARealValueIsNeverReplacedByALowerOne(t *testing.T) {
	out := filepath.Join(t.TempDir(), "best.ext")
	last(t, "sphere -out "+out)
	best, err := os.ReadFile(out)
	require.NoError(t, err)
	last(t, "sphere -goal 1 -out "+out)
	kept, err := os.ReadFile(out)
	require.NoError(t, err)
	assert.Equal(t, string(best), string(kept))
}

func TestAGameOnTheRunnerHasASwarm(t *testing.T) {
	d, address := deskFor(t, "sphere"), testenv.Address(t)
	worker := d.command("work -workers 1 -url " + address)
	require.NoError(t, worker.Start())
	result := parseRows(t, d.run(0, "serve -json -vertices 9 -timeout 2m -listen "+address))
	require.Len(t, result, 1)
	assert.Subset(t, result[0], row{"vertices": "9", "reached": "true"})
	assert.NoError(t, worker.Wait())
}

func TestATrainedBrainServesOtherSeedsUnchanged(t *testing.T) {
	dir := t.TempDir()
	line := "hirsch -dim 4 -vertices 12 -rigid -move paper -guide paper -turns 3"
	run(t, line+" -dir "+dir, "")
	line += " -seed 2 -brain " + filepath.Join(dir, "guide.bin")
	one, _, _ := run(t, line+" -workers 1", "")
	two, _, _ := run(t, line+" -workers 2", "")
	require.Len(t, one, 1)
	require.Len(t, two, 1)
	assert.Subset(t, two[0],
		row{"hops": "768", "improving_hops": one[0]["improving_hops"], "evaluations": one[0]["evaluations"]})
}

func TestVerifyConfirmsADStep(t *testing.T) {
	out := filepath.Join(t.TempDir(), "spindle.ine")
	made, checked := last(t, "dstep -steps 2 -out "+out), last(t, "verify -game spindle "+out)
	assert.Subset(t, checked,
		row{"dim": "7", "facets": "26", "value": "8", "vertices": made["vertices"], "non_hirsch": "false"})
}

func TestAKilledSearchResumesWithEveryFindItReported(t *testing.T) {
	type find struct{ Find, Best, Evaluations int }
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	// There are 432 types, so finds keep coming. A run starts by listing those it has.
	line := "neighbourly -vertices 10 -dim 4 -types 433 -finds -dir " + dir
	// Each kill falls at a random moment soon after a new find.
	var reported []find
	for kill := range 20 {
		cmd := command(t, line)
		cmd.Stderr = os.Stderr
		stdout, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		var finds []find
		for lines := bufio.NewReader(stdout); ; {
			text, err := lines.ReadBytes('\n')
			if err != nil {
				break
			}
			var f find
			require.NoError(t, json.Unmarshal(text, &f))
			if finds = append(finds, f); len(finds) == len(reported)+1 {
				time.AfterFunc(time.Duration(random.IntN(30))*time.Millisecond, func() { _ = cmd.Process.Kill() })
			}
		}
		require.Error(t, cmd.Wait())
		require.GreaterOrEqual(t, len(finds), len(reported))
		require.Equal(t, reported, append([]find(nil), finds[:len(reported)]...), "after kill %d", kill)
		reported = finds
	}
	files, err := filepath.Glob(filepath.Join(dir, "finds", "*.ext"))
	require.NoError(t, err)
	require.GreaterOrEqual(t, len(files), len(reported))
	checked := last(t, "verify -game neighbourly "+files[len(reported)-1])
	assert.Equal(t, fmt.Sprint(reported[len(reported)-1].Best), checked["value"])
}
