//go:build unix

package files

import (
	"io"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestSameFollowsLinksToAFileNotYetMade(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("deep/er", 0o700))
	// The ".." is that of deep/er.
	for link, target := range map[string]string{"dir": "deep/er", "first": "dir/second", "deep/er/second": "../target"} {
		require.NoError(t, os.Symlink(target, link))
	}
	for range 2 {
		assert.True(t, Same("first", "dir/../target"))
		assert.False(t, Same("first", "target"))
		require.NoError(t, Write("first", Bytes(nil)))
	}
}

func TestBesideTakesAnUnusedName(t *testing.T) {
	t.Chdir(t.TempDir())
	assert.Equal(t, "a.b/list.partial", unusedName("a.b/list"))
	for _, want := range []string{"list.partial.txt.gz", "list.partial-2.txt.gz", "list.partial-3.txt.gz"} {
		file := File{Path: "list.txt.gz"}
		require.NoError(t, file.WriteBeside(Bytes(nil)))
		require.Equal(t, want, file.Name())
	}
}

func TestContinueOnlyAdds(t *testing.T) {
	t.Chdir(t.TempDir())
	const whole = "one\ntwo\nthree\n"
	write := func(held string) error {
		require.NoError(t, os.WriteFile("a", []byte(held), 0o600))
		return (&File{Path: "a"}).Continue(func(w io.Writer) error {
			if _, err := io.WriteString(w, whole[:6]); err != nil {
				return err
			}
			return Bytes([]byte(whole[6:]))(w)
		})
	}
	for cut := range len(whole) + 1 {
		require.NoError(t, write(whole[:cut]))
		assert.Equal(t, whole, read(t, "a"))
	}
	for held, place := range map[string]string{"x": "a:1:", "one\ntwo!\n": "a:2:", whole + "four\n": "a:4:"} {
		err := write(held)
		assert.ErrorIs(t, err, ErrOtherOutput)
		assert.ErrorContains(t, err, place)
		assert.Equal(t, held, read(t, "a"))
	}
}

func TestARunThatFailsBeforeItPrintsMakesNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("old", nil, 0o600))
	for _, name := range []string{"old", "new"} {
		assert.ErrorIs(t, (&File{Path: name}).Continue(func(io.Writer) error { return io.EOF }), io.EOF)
	}
	assert.FileExists(t, "old")
	assert.NoFileExists(t, "new")
}
