package rundir_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/internal/repotest"
	"github.com/facetwork/facetwork/hopper/rundir"
)

func open(t *testing.T, path string, game hopper.Game) *rundir.Dir {
	dir, err := rundir.Open(t.Context(), path, game, nil)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, dir.Close()) })
	return dir
}

func TestConforms(t *testing.T) {
	repotest.Run(t, func(t *testing.T, game hopper.Game) hopper.Repository { return open(t, t.TempDir(), game) })
}

func TestResumesWhole(t *testing.T) {
	path, game := t.TempDir(), repotest.Game(t)
	dir := open(t, path, game)
	result, err := hopper.Search(t.Context(), game, &hopper.Options{Turns: 5, Repository: dir})
	require.NoError(t, err)
	_, err = rundir.Open(t.Context(), path, game, nil)
	require.ErrorIs(t, err, rundir.ErrInUse)
	require.NoError(t, dir.Close())

	again := open(t, path, game)
	state, err := again.State(t.Context())
	require.NoError(t, err)
	assert.Equal(t, result.State, state)
	assert.Equal(t, dir.Entries(), again.Entries())
}

func version1(tb testing.TB) string {
	path := tb.TempDir()
	require.NoError(tb, os.CopyFS(path, os.DirFS("testdata/v1")))
	return path
}

func TestOpensVersion1(t *testing.T) {
	dir := open(t, version1(t), repotest.Game(t))
	state, err := dir.State(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 14, state.Finds[len(state.Finds)-1].Value)
	assert.NotEmpty(t, dir.Entries())
}

func TestRefusesWhatItCannotTrust(t *testing.T) {
	for want, edit := range map[string][3]string{
		"version 2":      {"run.json", `"version":1`, `"version":2`},
		"holds a run of": {"run.json", "7 facets", "8 facets"},
		"run.json":       {"run.json", "}", ""},
		"it claims":      {"finds/000001.json", `"value":`, `"value":1`},
	} {
		path := version1(t)
		name := filepath.Join(path, edit[0])
		data, err := os.ReadFile(name)
		require.NoError(t, err)
		data = bytes.Replace(data, []byte(edit[1]), []byte(edit[2]), 1)
		require.NoError(t, os.WriteFile(name, data, 0o600))
		_, err = rundir.Open(t.Context(), path, repotest.Game(t), nil)
		assert.ErrorContains(t, err, want)
		after, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.Equal(t, data, after)
	}
	_, err := rundir.Open(t.Context(), "testdata", repotest.Game(t), nil)
	assert.ErrorContains(t, err, "other files")
}

func FuzzOpen(f *testing.F) {
	run, err := os.ReadFile("testdata/v1/run.json")
	require.NoError(f, err)
	find, err := os.ReadFile("testdata/v1/finds/000001.json")
	require.NoError(f, err)
	f.Add(run, find)
	game := repotest.Game(f)
	game.Moves = []hopper.Move{hopper.Anneal{Steps: 12}}
	f.Fuzz(func(t *testing.T, run, find []byte) {
		path := t.TempDir()
		require.NoError(t, os.Mkdir(filepath.Join(path, "finds"), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(path, "run.json"), run, 0o600))
		require.NoError(t, os.WriteFile(filepath.Join(path, "finds", "000001.json"), find, 0o600))
		if dir, err := rundir.Open(t.Context(), path, game, nil); err == nil {
			_, err = hopper.Search(t.Context(), game, &hopper.Options{Turns: 3, Repository: dir})
			require.NoError(t, err)
			require.NoError(t, dir.Close())
		}
	})
}

func TestAFindThatBreaksTheConstraintIsLeftOutAndKept(t *testing.T) {
	path, game := t.TempDir(), repotest.Game(t)
	finds := repotest.Search(t, game).Finds
	dir, err := rundir.Open(t.Context(), path, game, nil)
	require.NoError(t, err)
	require.NoError(t, dir.Record(t.Context(), finds[0]))
	require.NoError(t, dir.Close())

	strict := game
	strict.Admissible = func(*hopper.Shape) bool { return false }
	var warnings []string
	warn := func(msg string) { warnings = append(warnings, msg) }
	dir, err = rundir.Open(t.Context(), path, strict, &rundir.Options{Warn: warn})
	require.NoError(t, err)
	assert.False(t, dir.Holds(finds[0]))
	assert.Len(t, warnings, 1)
	require.NoError(t, dir.Record(t.Context(), finds[1]))
	require.NoError(t, dir.Close())

	dir, err = rundir.Open(t.Context(), path, game, nil)
	require.NoError(t, err)
	assert.True(t, dir.Holds(finds[0]) && dir.Holds(finds[1]))
	require.NoError(t, dir.Close())
}
