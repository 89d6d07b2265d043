//go:build unix

package examples

import (
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/features/labelstore"
)

// labelJob has a budget so low that labels are sampled, which makes them depend on
// the seed and take a few milliseconds.
const labelJob = "-budget 1 -width 8 -workers 2 census.csv "

func (w desk) labels(name string) int {
	s, err := labelstore.Open(filepath.Join(w.dir, name))
	require.NoError(w, err)
	n, err := s.Len()
	require.NoError(w, err)
	require.NoError(w, s.Close())
	return n
}

func TestLabelKilledRunsEndLikeAnUnbrokenOne(t *testing.T) {
	facets, kills := 400, 8
	if testing.Short() {
		facets, kills = 60, 3
	}
	w, random := labelDesk(t, facets), rand.New(rand.NewPCG(1, 1))
	want := w.run(0, labelJob+"-out whole.gz")
	for i := range kills {
		cmd := w.command(labelJob + "-out broken.gz")
		require.NoError(t, cmd.Start())
		// The first kills fall about the making of the store, the later among commits.
		time.Sleep(time.Duration(random.Int64N(int64(min(10<<(2*i), 500)) * int64(time.Millisecond))))
		_ = cmd.Process.Kill() // it may have finished
		_ = cmd.Wait()
	}
	require.Equal(t, want, w.run(0, labelJob+"-out broken.gz"))
	require.Equal(t, w.read("whole.gz"), w.read("broken.gz"))
	require.Equal(t, facets, w.labels("broken.gz.store"))
}

func TestLabelFullDisk(t *testing.T) {
	w := labelDesk(t, 200)
	const quick = "-json census.csv "
	want := w.run(0, quick)

	require.Contains(t, w.run(1, quick+"-store s", smallDisk(t, 10)...), "file too large")
	left, err := filepath.Glob(filepath.Join(w.dir, "s*"))
	require.NoError(t, err)
	require.Empty(t, left, "a store that could not be made leaves nothing")

	w.run(0, quick+"-store s -draw 2")
	require.Contains(t, w.run(1, quick+"-store s", smallDisk(t, 64)...), "file too large")
	require.GreaterOrEqual(t, w.labels("s"), 8)
	require.Equal(t, want, w.run(0, quick+"-store s"))

	require.Contains(t, w.run(1, quick+"-store s -out set.gz", smallDisk(t, 1)...), "file too large")
	require.NoFileExists(t, filepath.Join(w.dir, "set.gz"))
}

func TestLabelSecondProcess(t *testing.T) {
	w := labelDesk(t, 4)
	first, err := labelstore.Open(filepath.Join(w.dir, "s"))
	require.NoError(t, err)
	require.Contains(t, w.run(1, "-store s census.csv"), "in use by another process")
	require.NoError(t, first.Close())
	w.run(0, "-store s census.csv")
}
