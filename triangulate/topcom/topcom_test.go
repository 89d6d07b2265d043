package topcom

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/backendtest"
)

func TestConformance(t *testing.T) {
	testenv.Program(t, "topcom-points2nalltriangs", "points2nalltriangs")
	backendtest.Run(t, Backend{})
}

func square(t *testing.T) *triangulate.Configuration {
	c, err := triangulate.NewConfiguration([]lattice.Point{{0, 0}, {1, 0}, {0, 1}, {1, 1}})
	require.NoError(t, err)
	return c
}

// fake makes a shell script the only TOPCOM there is, without Debian's prefix.
func fake(t *testing.T, program, script string) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, program), []byte("#!/bin/sh\nPATH=/bin:/usr/bin\n"+script), 0o755))
	t.Setenv("PATH", dir)
}

func TestMissing(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := Backend{}.Count(t.Context(), square(t), nil)
	assert.ErrorIs(t, err, ErrNotInstalled)
	assert.ErrorContains(t, err, "apt-get install topcom")
}

func TestFailuresAreNotCounts(t *testing.T) {
	for script, message := range map[string]string{
		"echo 'unknown option --regular'; exit 1": "unknown option",
		"echo 2; kill -9 $$":                      "killed",
		"echo 0":                                  "unexpected output",
		"true":                                    "unexpected output",
	} {
		fake(t, "points2nalltriangs", script)
		_, err := Backend{}.Count(t.Context(), square(t), nil)
		assert.ErrorContains(t, err, message)
	}
	fake(t, "points2nalltriangs", "echo noise >&2; echo 2")
	n, err := Backend{}.Count(t.Context(), square(t), nil)
	require.NoError(t, err)
	assert.EqualValues(t, 2, n.Int64())
}

func TestListingFormats(t *testing.T) {
	for _, line := range []string{
		"T[1]:=[0->4,3:{{0,1,2},{1,2,3}}];",
		"T[0] := {{0,1,2},{1,2,3}};",
		"{{0,1,2},{1,2,3}}",
		"T[0,0,7] := {{0,1,2},{1,2,3}};",
		"T[0] := {{0,1,2}, {1,2,3}}; (orbit of size 2)",
	} {
		simplices, err := parseListed(line)
		require.NoError(t, err)
		assert.Equal(t, [][]int{{0, 1, 2}, {1, 2, 3}}, simplices, line)
	}
	fake(t, "points2alltriangs", "echo 'T[0] := {{0,1,2}};'")
	for _, err := range (Backend{}).All(t.Context(), square(t), nil) {
		assert.ErrorIs(t, err, triangulate.ErrInvalid)
	}
}

// house returns a triangulation with flips of both kinds: one turns an edge, and
// one takes the last point, which is interior, out of use.
func house(t *testing.T) *triangulate.Triangulation {
	c, err := triangulate.NewConfiguration([]lattice.Point{{0, 0}, {4, 0}, {0, 4}, {5, 4}, {1, 1}})
	require.NoError(t, err)
	split, err := triangulate.NewTriangulation(t.Context(), c, [][]int{{0, 1, 4}, {0, 2, 4}, {1, 2, 4}, {1, 2, 3}})
	require.NoError(t, err)
	return split
}

func TestTheVerdictOfVersion017IsItsTally(t *testing.T) {
	for script, want := range map[string]bool{
		"echo 'Checked 1 triangulations, 0 non-regular so far.' >&2":                         true,
		"echo 'is non-regular.'; echo 'Checked 1 triangulations, 1 non-regular so far.' >&2": false,
	} {
		fake(t, "checkregularity", script)
		regular, err := Backend{}.IsRegular(t.Context(), house(t))
		require.NoError(t, err)
		assert.Equal(t, want, regular)
	}
	fake(t, "checkregularity", "true") // as when it has read no triangulation
	_, err := Backend{}.IsRegular(t.Context(), house(t))
	assert.ErrorContains(t, err, "unexpected output")
}

func TestFlipFormats(t *testing.T) {
	for _, text := range []string{
		"[5,3:{[{0,1,2},{4}]->0,[{1,2},{3,4}]->0}]",
		"[5,3:[[{4},{0,1,2}]->0,[{3,4},{1,2}]->0]]",
		"{{0,1,2},{1,2,3}}\n{{0,1,4},{0,2,4},{1,3,4},{2,3,4}}",
		"[[0,1,2],[1,2,3]]\n[[0,1,4],[0,2,4],[1,3,4],[2,3,4]]",
	} {
		fake(t, "points2flips", "echo '"+text+"'")
		flips, err := Backend{}.Flips(t.Context(), house(t))
		require.NoError(t, err)
		assert.ElementsMatch(t, house(t).Flips(), flips, text)
	}
	for _, text := range []string{"", "noise", "{{0,1,2}}", "{{0,1,4},{0,2,4},{1,2,4},{1,2,3}}"} {
		fake(t, "points2flips", "echo '"+text+"'")
		_, err := Backend{}.Flips(t.Context(), house(t))
		assert.Error(t, err, text)
	}
}

func TestNeighboursGiveTheirFlips(t *testing.T) {
	points := []lattice.Point{{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {1, 1, 0}, {1, 0, 0}, {0, 0, 1}, {1, 1, -1}}
	c, err := triangulate.NewConfiguration(points)
	require.NoError(t, err)
	for from, err := range (triangulate.Native{}).All(t.Context(), c, nil) {
		require.NoError(t, err)
		for _, flip := range from.Flips() {
			to, err := from.Flip(flip)
			require.NoError(t, err)
			assert.Equal(t, flip, flipBetween(from, to))
		}
	}
}

func FuzzParseListed(f *testing.F) {
	f.Add("T[1]:=[0->4,3:{{0,1,2},{1,2,3}}];")
	f.Fuzz(func(t *testing.T, line string) {
		if simplices, err := parseListed(line); err == nil && strings.HasPrefix(line, "T[") {
			assert.NotEmpty(t, simplices)
		}
	})
}

func TestCancelKillsTheChild(t *testing.T) {
	fake(t, "hang", "echo $$; exec sleep 600")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var pid int
	var last error
	for line, err := range run(ctx, new(tail), "", "hang") {
		last = err
		if err == nil {
			pid, _ = strconv.Atoi(line)
			cancel()
		}
	}
	require.ErrorIs(t, last, context.Canceled)
	require.NotZero(t, pid)
	process, err := os.FindProcess(pid)
	require.NoError(t, err)
	assert.Error(t, process.Signal(syscall.Signal(0)))
}
