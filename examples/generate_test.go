package examples

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/lattice/polyio"
)

// runGenerate runs the program in dir.
func runGenerate(t *testing.T, dir, args string) (stdout, stderr string, status int) {
	return outcome(desk{t, dir, "generate"}.command(args))
}

func TestGenerateLists(t *testing.T) {
	for args, want := range map[string]int{
		"": 41, "-dim 2": 16, "-dim 3 -max-h11 2": 8, "-min-h11 3": 244, "-sample 20 -max-h11 12": 20,
	} {
		stdout, stderr, status := runGenerate(t, t.TempDir(), args)
		require.Zero(t, status, stderr)
		require.Equal(t, want, strings.Count(stdout, "M:"), args)
	}
}

func TestGenerateOutputFile(t *testing.T) {
	dir := t.TempDir()
	stdout, stderr, status := runGenerate(t, dir, "-out list.txt.gz")
	require.Zero(t, status, stderr)
	require.Empty(t, stdout)
	require.Contains(t, stderr, "41 polytopes, complete")

	_, _, status = runGenerate(t, dir, "-out list.txt.gz -max-h11 7 -timeout 20ms")
	require.Equal(t, 1, status)
	records := 0
	for _, err := range polyio.ReadFile(filepath.Join(dir, "list.txt.gz"), nil) {
		require.NoError(t, err)
		records++
	}
	require.Equal(t, 41, records, "a run that fails leaves the earlier list")
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, files, 1)
}

func TestGenerateLongRunKeepsACheckpointUnasked(t *testing.T) {
	dir := t.TempDir()
	stdout, stderr, status := runGenerate(t, dir, "-max-h11 11 -timeout 200ms")
	require.Equal(t, 1, status)
	require.Empty(t, stdout)
	match := regexp.MustCompile(`stopped by -timeout.*resumes from (.*)`).FindStringSubmatch(stderr)
	require.NotNil(t, match, stderr)
	require.FileExists(t, match[1])
}

func TestGenerateFailures(t *testing.T) {
	for args, want := range map[string]int{
		"-dim 5": 2, "-max-h11 0": 2, "-min-h11 4 -max-h11 3": 2, "-sample 0": 2, "-sample 5 -dim 3": 2, "list.txt": 2,
		"-out a -checkpoint ./a": 2,
		"-max-h11 491":           1, "-sample 37": 1, "-sample 5 -max-h11 1": 1, "-max-h11 11 -out absent/list": 1,
	} {
		_, stderr, status := runGenerate(t, t.TempDir(), args)
		require.Equal(t, want, status, args)
		require.Contains(t, stderr, "generate: ", args)
	}
}

func TestGenerateHelpListsOnlyFlagsThatWork(t *testing.T) {
	_, help, status := runGenerate(t, t.TempDir(), "-h")
	require.Zero(t, status)
	require.NotContains(t, help, "-json")
}
