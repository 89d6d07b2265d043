//go:build unix

package examples

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	bolt "go.etcd.io/bbolt"
)

// stored returns the number of results in a store of estimates, and of the commits that made it.
func (d desk) stored(name string) (results, commits int) {
	db, err := bolt.Open(filepath.Join(d.dir, name), 0, &bolt.Options{ReadOnly: true})
	require.NoError(d, err)
	defer func() { require.NoError(d, db.Close()) }()
	require.NoError(d, db.View(func(tx *bolt.Tx) error {
		results, commits = tx.Bucket([]byte("results")).Stats().KeyN, tx.ID()
		return nil
	}))
	return results, commits
}

func TestEstimateResumesAfterAKill(t *testing.T) {
	d := newDesk(t)
	// A low effort leaves some of these sampled, so the rows depend on the seed.
	const estimate = "estimate -workers 1 -effort 0.05 -total -json "
	d.sh(0, "generate -dim 3 -min-h11 10 -max-h11 10 | head -n 160 > list")
	whole := d.sh(0, estimate+"- < list")
	require.Contains(t, whole, `"sampled"`)

	// The input stays open, so the run is killed before its end.
	cmd := d.shell("exec " + estimate + "-out rows -")
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	list := d.read("list")
	_, err = stdin.Write([]byte(list[:len(list)/2]))
	require.NoError(t, err)
	require.Eventually(t, func() bool {
		rows, _ := os.ReadFile(filepath.Join(d.dir, "rows"))
		store, _ := os.ReadFile(filepath.Join(d.dir, "rows.store"))
		return len(rows) > 0 && strings.Contains(string(store), "Lower")
	}, time.Minute, 10*time.Millisecond)
	require.NoError(t, cmd.Process.Kill())
	require.Error(t, cmd.Wait())
	require.True(t, strings.HasPrefix(whole, d.read("rows")))

	assert.Empty(t, d.sh(0, estimate+"-out rows - < list"))
	assert.Equal(t, whole, d.read("rows"))
	results, commits := d.stored("rows.store")
	assert.Equal(t, strings.Count(whole, "\n")-1, results)

	// A file that is cut off inside a row is completed, and nothing is measured again.
	require.NoError(t, os.Truncate(filepath.Join(d.dir, "rows"), int64(len(whole)/2)))
	d.sh(0, estimate+"-out rows - < list")
	assert.Equal(t, whole, d.read("rows"))
	_, after := d.stored("rows.store")
	assert.Equal(t, commits, after)

	for _, other := range []string{"-seed 2 - < list", "-json=false - < list", "-total=false - < list", "-h11 1"} {
		assert.Contains(t, d.sh(1, estimate+"-out rows "+other), "holds other output", other)
	}
	assert.Contains(t, d.sh(2, estimate+"-out list - < list"), "would overwrite")
	assert.Equal(t, whole, d.read("rows"))
	assert.Equal(t, list, d.read("list"))
}

// The store holds the results of the first release that had one, some of them sampled.
func TestAKeptStoreOfEstimatesResumesItsOutput(t *testing.T) {
	d := newDesk(t)
	kept, err := filepath.Abs("testdata")
	require.NoError(t, err)
	d.sh(0, "cp "+kept+"/estimates-v1.* . && gunzip estimates-v1.store.gz && head -n 2 estimates-v1.json > rows")
	_, commits := d.stored("estimates-v1.store")
	d.sh(0, "estimate -effort 0.05 -json -out rows -store estimates-v1.store - < estimates-v1.txt")
	require.Contains(t, d.read("rows"), `"sampled"`)
	assert.Equal(t, d.read("estimates-v1.json"), d.read("rows"))
	_, after := d.stored("estimates-v1.store")
	assert.Equal(t, commits, after, "nothing is measured again")
}
