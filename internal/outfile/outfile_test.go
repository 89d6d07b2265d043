//go:build unix

package outfile_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/outfile"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func names(t *testing.T) []string {
	t.Helper()
	found, err := filepath.Glob("*")
	require.NoError(t, err)
	return found
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, outfile.WriteBytes("a", []byte("old")))
	stopped := errors.New("stopped")
	err := outfile.Write("a", func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<20))
		require.NoError(t, err)
		assert.Equal(t, "old", read(t, "a"), "a kill at this moment would lose nothing")
		return stopped
	})
	assert.ErrorIs(t, err, stopped)
	assert.Equal(t, "old", read(t, "a"))
	assert.Equal(t, []string{"a"}, names(t))
}

func TestLinksAreFollowedAndKept(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("deep/er", 0o700))
	// The ".." is that of deep/er, and the last link leads to no file yet.
	for link, target := range map[string]string{"dir": "deep/er", "first": "dir/second", "deep/er/second": "../target"} {
		require.NoError(t, os.Symlink(target, link))
	}
	for _, text := range []string{"made", "replaced"} {
		require.NoError(t, outfile.WriteBytes("first", []byte(text)))
		assert.Equal(t, text, read(t, "deep/target"))
	}
	target, err := os.Readlink("first")
	require.NoError(t, err)
	assert.Equal(t, "dir/second", target)

	require.NoError(t, os.Symlink("loop", "loop"))
	assert.ErrorContains(t, outfile.Check("loop"), "symbolic links")
}

func TestPermissionsAreKept(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, mode := range []fs.FileMode{0o600, 0o666} {
		require.NoError(t, errors.Join(os.WriteFile("a", nil, 0o600), os.Chmod("a", mode)))
		require.NoError(t, outfile.WriteBytes("a", []byte("new")))
		info, err := os.Stat("a")
		require.NoError(t, err)
		assert.Equal(t, mode, info.Mode())
	}
}

func TestCheckChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	assert.NoError(t, outfile.Check("new"))
	assert.NoError(t, outfile.Check(strings.Repeat("n", 255)))
	assert.ErrorContains(t, outfile.Check("absent/new"), "cannot write absent/new")
	assert.ErrorContains(t, outfile.Check("."), "is a directory")
	assert.Empty(t, names(t))
}

func TestAPipeIsWrittenAsItIs(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, syscall.Mkfifo("pipe", 0o600))
	require.NoError(t, outfile.Check("pipe"), "it must not wait for a reader")
	written := make(chan error)
	go func() { written <- outfile.WriteBytes("pipe", []byte("text")) }()
	assert.Equal(t, "text", read(t, "pipe"))
	assert.NoError(t, <-written)
	assert.True(t, outfile.IsStream("pipe"))
}
