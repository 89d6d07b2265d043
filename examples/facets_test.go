package examples

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	bolt "go.etcd.io/bbolt"

	"github.com/facetwork/facetwork/internal/boltfile"
	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/normalform/census/store"
)

func facetsDesk(t *testing.T) desk {
	w := deskFor(t, "facets")
	w.write("a.txt", "5 1 1 1 1 1\n8 1 1 2 2 2\n")
	w.write("b.txt", "6 1 1 1 1 2\n")
	return w
}

// manyPolytopes returns n simplices in coordinates of their own, five kinds in turn.
func manyPolytopes(n int) string {
	var text strings.Builder
	for i := range n {
		q := [][4]int{{1, 1, 1, 1}, {1, 1, 1, 2}, {1, 2, 2, 2}, {1, 2, 2, 6}, {1, 1, 6, 9}}[i%5]
		a, b := i%100, i/100
		fmt.Fprintf(&text, "5 4\n1 0 0 0\n%d 1 0 0\n0 0 1 0\n0 0 %d 1\n%d %d %d %d\n",
			a, b, -q[0]-a*q[1], -q[1], -q[2]-b*q[3], -q[3])
	}
	return text.String()
}

const summaryOfAB = `{"polytopes":3,"facets":15,"unique":3,"new_by_h11":{"1":2,"2":1},"polytopes_by_h11":{"1":2,"2":1},` +
	`"lattice":"M","complete":true,"repeats":0}` + "\n"

func TestFacetsInMemory(t *testing.T) {
	w := facetsDesk(t)
	require.Contains(t, w.run(0, "-json"), `"polytopes":8,"facets":40,`)
	require.Equal(t, summaryOfAB, w.run(0, "-json a.txt b.txt"))
	require.Contains(t, w.run(0, "-json -lattice N b.txt"), `"new_by_h11":{"103":2},"polytopes_by_h11":{"103":1},"lattice":"N"`)
	require.Contains(t, w.run(0, "-json -h11 2 a.txt"), `"polytopes":1,`)
	require.Equal(t, `{"count":11,"polytopes":3,"first_h11":1,"vertices":[[0,0,0],[1,0,0],[0,1,0],[0,0,1]]}`+"\n",
		w.run(0, "-json -top 1 a.txt b.txt"))

	var entry struct {
		Facets         int
		Multiplicities []int
		Forms          [][][]int
	}
	require.NoError(t, json.Unmarshal([]byte(w.run(0, "-json -each b.txt")), &entry))
	require.Equal(t, 5, entry.Facets)
	require.ElementsMatch(t, []int{4, 1}, entry.Multiplicities)
	require.Len(t, entry.Forms, 2)

	w.write("bad.txt", "3 2\n1 0\n0 1\n-1 -1\n3 2\n5 0\n0 5\n-1 -1\n")
	require.Contains(t, w.run(1, "-csv out.csv bad.txt"), "bad.txt:5: the polytope is not reflexive")
	require.NoFileExists(t, filepath.Join(w.dir, "out.csv"))
}

func TestFacetsStore(t *testing.T) {
	w := facetsDesk(t)
	w.run(0, "-store a.db a.txt")
	w.run(0, "-store b.db b.txt")
	for _, args := range []string{"-merge a.db -merge b.db", "-merge a.db b.txt a.txt", ""} {
		require.Equal(t, summaryOfAB, w.run(0, "-json -store all.db "+args))
	}
	w.run(0, "-store all.db -csv out.csv -parquet out.parquet")
	require.Equal(t, w.run(0, "-csv - a.txt b.txt"), w.read("out.csv"))
	require.Equal(t, w.run(0, "-parquet - a.txt b.txt"), w.read("out.parquet"))

	const facet = "-json -containing [[1,0,0,0],[-1,2,0,0],[0,0,1,0],[0,0,0,1]] "
	for _, args := range []string{"-store all.db", "a.txt b.txt"} {
		out := w.run(0, facet+args)
		require.Contains(t, out, `{"line":2,"lattice":"M","h11":2,"multiplicity":3,`)
		require.Equal(t, 1, strings.Count(out, "\n"))
	}

	w.write("a.txt", "10 1 1 1 2 5\n")
	require.Contains(t, w.run(1, "-store all.db a.txt"), "not the one that was counted before")
	require.Contains(t, w.run(0, "-json -store all.db -remove 1 a.txt -shards"),
		`{"shard":3,"records":1,"polytopes":1,"complete":true`)

	held, err := store.Open(filepath.Join(w.dir, "all.db"))
	require.NoError(t, err)
	require.Contains(t, w.run(1, "-store all.db b.txt"), "all.db: the store is in use by another process")
	require.Contains(t, w.run(1, "-store all.db"), "in use by another process")
	require.NoError(t, held.Close())
}

func TestAPolytopeCountsOnce(t *testing.T) {
	w := facetsDesk(t)
	file, err := os.Open(testenv.Data(t, "ks-h11-1-to-5.txt.gz"))
	require.NoError(t, err)
	defer func() { require.NoError(t, file.Close()) }()
	unpacked, err := gzip.NewReader(file)
	require.NoError(t, err)
	list, err := io.ReadAll(unpacked)
	require.NoError(t, err)
	headers := regexp.MustCompile(`(?m)^.*M:`).FindAllIndex(list, -1)
	w.write("list", string(list))
	w.write("end", string(list[headers[len(headers)-100][0]:]))

	want := w.run(0, "-json list end")
	require.Contains(t, want, `"polytopes":6472,`)
	require.Contains(t, want, `"repeats":100}`)
	w.run(0, "-store s.db list")
	require.Equal(t, want, w.run(0, "-json -store s.db end"))
	require.Equal(t, w.run(0, "-csv - list"), w.run(0, "-csv - -store s.db"))
}

func TestDimensionsAreNotMixed(t *testing.T) {
	w := facetsDesk(t)
	w.write("2d.txt", "3 2\n1 0\n0 1\n-1 -1\n")
	w.write("3d.txt", "4 3\n1 0 0\n0 1 0\n0 0 1\n-1 -1 -1\n")
	for _, args := range []string{"2d.txt 3d.txt", "-store s.db 2d.txt 3d.txt"} {
		require.Contains(t, w.run(1, args), "3d.txt:1: a census holds polytopes of one dimension")
	}
	require.Equal(t, 2, strings.Count(w.run(0, "-json -each 2d.txt 3d.txt"), "\n"))
}

// oldStore writes a store of version 1 whose one shard is that of the file old.txt.
func (w desk) oldStore() {
	packed, err := os.ReadFile("../normalform/census/store/testdata/census-v1.db.gz")
	require.NoError(w, err)
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	require.NoError(w, err)
	content, err := io.ReadAll(unpacked)
	require.NoError(w, err)
	w.write("old.db", string(content))
	w.write("old.txt", "5 1 1 1 1 1\n6 1 1 1 1 2\n8 1 1 2 2 2\n")

	db, err := bolt.Open(filepath.Join(w.dir, "old.db"), 0, nil)
	require.NoError(w, err)
	defer func() { require.NoError(w, db.Close()) }()
	require.NoError(w, db.Update(func(tx *bolt.Tx) error {
		shards := tx.Bucket([]byte("shards"))
		key, sealed := shards.Cursor().First()
		state, err := boltfile.Unseal(sealed)
		require.NoError(w, err)
		name := fmt.Appendf(nil, `"name":%q`, filepath.Join(w.dir, "old.txt"))
		return shards.Put(key, boltfile.Seal(regexp.MustCompile(`"name":"[^"]*"`).ReplaceAllLiteral(state, name)))
	}))
}

func TestAStoreOfVersion1IsCheckedAsItGrows(t *testing.T) {
	w := facetsDesk(t)
	w.oldStore()
	w.write("more.txt", "6 1 1 1 1 2\n10 1 1 1 2 5\n")
	require.Contains(t, w.run(0, "-json -store old.db -shards"), `"checked":false`)
	require.Equal(t, w.run(0, "-json old.txt more.txt"), w.run(0, "-json -store old.db more.txt"))

	w.oldStore()
	require.NoError(t, os.Rename(filepath.Join(w.dir, "old.txt"), filepath.Join(w.dir, "moved.txt")))
	require.Contains(t, w.run(1, "-store old.db more.txt"), "give that shard's list first")
	require.Equal(t, w.run(0, "-json moved.txt more.txt"), w.run(0, "-json -store old.db moved.txt more.txt"))
}

func TestAnUnfinishedCensusReplacesNoExport(t *testing.T) {
	w := facetsDesk(t)
	w.run(0, "-csv out.csv a.txt b.txt")
	whole := w.read("out.csv")
	w.write("bad.txt", w.read("a.txt")+"7 x\n")
	w.run(1, "-store s.db bad.txt")
	w.run(0, "-store s.db -csv out.csv")
	require.Equal(t, w.run(0, "-csv - a.txt"), w.read("out.partial.csv"))

	// The input never ends.
	cmd := w.command("-timeout 50ms -csv out.csv -")
	_, err := cmd.StdinPipe()
	require.NoError(t, err)
	require.Contains(t, w.finish(1, cmd), "out.partial-2.csv")
	require.Equal(t, whole, w.read("out.csv"))
}

func TestFacetsSlipsLoseNothing(t *testing.T) {
	w := facetsDesk(t)
	w.write("old.csv", "kept")
	before := w.read("a.txt")
	for _, args := range []string{
		"-csv a.txt", "-csv a.txt b.txt", "-csv ./a.txt a.txt", "-csv old.csv", "-csv s -store s a.txt",
		"-csv x -parquet x a.txt", "-csv . a.txt",
		"-top 0", "-top 1 -each", "-merge s", "-store s -each a.txt", "-store s -h11 3", "-containing [[1,2],[3]]",
	} {
		w.run(2, args)
	}
	for _, args := range []string{"-store a.txt b.txt", "-store missing.db", "-csv missing/x.csv a.txt", "-store s -merge s"} {
		w.run(1, args)
	}
	require.Equal(t, before, w.read("a.txt"))
	require.Equal(t, "kept", w.read("old.csv"))
	require.NoFileExists(t, filepath.Join(w.dir, "missing.db"))
}
