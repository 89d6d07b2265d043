package ksparquet_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/lattice/polyio/ksparquet"
)

// The file holds the quintic and its mirror, written by Apache Arrow in the
// data set's schema.
const arrowFile = "testdata/quintic.parquet"

func ExampleReadFile() {
	for rec, err := range ksparquet.ReadFile(arrowFile) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(rec.Line, rec.Side, rec.Header, rec.Points)
	}
	// Output:
	// 1 M M:126 5 N:6 5 H:1,101 [-200] [[1 0 0 0] [1 5 0 0] [1 0 5 0] [1 0 0 5] [-4 -5 -5 -5]]
	// 2 M M:6 5 N:126 5 H:101,1 [200] [[1 0 0 0] [0 1 0 0] [0 0 1 0] [0 0 0 1] [-1 -1 -1 -1]]
}

type row struct {
	Vertices       [][]int64 `parquet:"vertices,list"`
	VertexCount    int       `parquet:"vertex_count"`
	FacetCount     int       `parquet:"facet_count"`
	PointCount     int       `parquet:"point_count"`
	DualPointCount int       `parquet:"dual_point_count"`
	H11            int       `parquet:"h11"`
	H12            int       `parquet:"h12"`
	Euler          int       `parquet:"euler_characteristic"`
}

func encode[Row any](tb testing.TB, rows []Row, opts ...parquet.WriterOption) []byte {
	tb.Helper()
	var buf bytes.Buffer
	require.NoError(tb, parquet.Write(&buf, rows, opts...))
	return buf.Bytes()
}

func read(tb testing.TB, data []byte) (records []polyio.Record, last error) {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "f")
	require.NoError(tb, os.WriteFile(path, data, 0o600))
	for rec, err := range ksparquet.ReadFile(path) {
		require.NoError(tb, last)
		last = err
		if err == nil {
			records = append(records, rec)
		}
	}
	return records, last
}

func TestAgreesWithTheTextList(t *testing.T) {
	var want []polyio.Record
	var rows []row
	for rec, err := range polyio.ReadFile(testenv.Data(t, "ks-h11-1-to-5.txt.gz"), nil) {
		require.NoError(t, err)
		h := rec.Header
		r := row{nil, h.MVertices, h.NVertices, h.MPoints, h.NPoints, h.H11, h.H21, h.Euler}
		for _, p := range rec.Points {
			r.Vertices = append(r.Vertices, p)
		}
		want, rows = append(want, rec), append(rows, r)
	}
	got, err := read(t, encode(t, rows, parquet.MaxRowsPerRowGroup(1000), parquet.PageBufferSize(4096),
		parquet.Compression(&parquet.Zstd)))
	require.NoError(t, err)
	require.Len(t, got, len(want))
	for i, rec := range got {
		want[i].File, want[i].Line = rec.File, i+1
		require.Equal(t, want[i], rec)
	}
}

type bare[T any] struct {
	Vertices T      `parquet:"vertices"`
	Note     string `parquet:"note"`
}

type listed[T any] struct {
	Vertices [][]T  `parquet:"vertices,list"`
	Note     string `parquet:"note"`
}

func TestOnlyTheVerticesAreRequired(t *testing.T) {
	got, err := read(t, encode(t, []listed[int32]{{Vertices: [][]int32{{1}, {-1}}}}))
	require.NoError(t, err)
	assert.Equal(t, []lattice.Point{{1}, {-1}}, got[0].Points)
	assert.Nil(t, got[0].Header)
}

func TestBadFiles(t *testing.T) {
	good := row{Vertices: [][]int64{{1, 0}, {0, 1}}}
	whole := encode(t, []row{good})
	for _, c := range []struct {
		data  []byte
		stand int
		cause string
	}{
		{nil, 0, "not a Parquet file"},
		{whole[:len(whole)-9], 0, "cut-off"},
		{encode(t, []row{}), 0, "no points"},
		{encode(t, []struct{ X int }{{1}}), 0, `no column "vertices"`},
		{encode(t, []bare[[]int32]{{Vertices: []int32{1}}}), 0, "lists of lists"},
		{encode(t, []listed[float64]{{Vertices: [][]float64{{1}}}}), 0, "lists of lists"},
		{encode(t, []row{good, {}}), 1, "f:2: the vertices"},
		{encode(t, []row{good, {Vertices: [][]int64{{1, 0}, {1}, {1, 2, 3}}}}), 1, "f:2: ragged"},
		{encode(t, []row{good, {Vertices: [][]int64{{1, 0}, {1}}}}), 1, "f:2: ragged"},
		{encode(t, []row{{Vertices: good.Vertices, VertexCount: 3}}), 0, "f:1: vertex_count is 3"},
		{encode(t, []row{{Vertices: [][]int64{make([]int64, polyio.MaxDim+1)}}}), 0, "f:1: input too large"},
	} {
		records, err := read(t, c.data)
		assert.Len(t, records, c.stand, c.cause)
		assert.ErrorContains(t, err, c.cause)
	}
	for _, err := range ksparquet.ReadFile(filepath.Join(t.TempDir(), "absent")) {
		assert.ErrorIs(t, err, fs.ErrNotExist)
	}
}

func FuzzReadFile(f *testing.F) {
	arrow, err := os.ReadFile(arrowFile)
	require.NoError(f, err)
	f.Add(arrow)
	f.Add(encode(f, []listed[int32]{{Vertices: [][]int32{{1, 0}, {0, 1}}}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		records, err := read(t, data)
		_, placed := errors.AsType[*polyio.Error](err)
		require.True(t, placed || err == nil && len(records) > 0)
		for _, rec := range records {
			for _, p := range rec.Points {
				require.NotEmpty(t, p)
				require.Len(t, p, len(rec.Points[0]))
			}
		}
	})
}
