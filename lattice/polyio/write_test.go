package polyio_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
)

func TestWrittenPointsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		dim := rapid.IntRange(1, 5).Draw(t, "dim")
		coordinate := rapid.SampledFrom([]*rapid.Generator[int64]{rapid.Int64Range(-2, 2), rapid.Int64Range(-999, 9999),
			rapid.Int64()}).Draw(t, "size")
		point := rapid.Map(rapid.SliceOfN(coordinate, dim, dim), func(p []int64) lattice.Point { return p })
		points := rapid.SliceOfN(point, 1, 8).Draw(t, "points")
		comment := rapid.OneOf(rapid.Just(""), rapid.String(), rapid.StringMatching(`[a-z#<\[,; /Z0-9-]{0,8}`)).Draw(t, "comment")

		readsBack := func(text []byte) polyio.Record {
			records, err := read(string(text)+string(text), nil)
			require.NoError(t, err, "%s", text)
			require.Len(t, records, 2)
			require.Equal(t, points, records[0].Points)
			require.Equal(t, points, records[1].Points)
			return records[0]
		}
		if text, err := polyio.AppendPALP(nil, points, comment); err == nil {
			readsBack(text)
		} else {
			require.True(t, len(points) <= dim || comment != "")
			require.Empty(t, text)
		}
		h := polyio.Header{MPoints: 9, MVertices: len(points), H11: 3, H21: 4, Euler: -2}
		if len(points) > dim {
			text, err := polyio.AppendKS(nil, points, h)
			require.NoError(t, err)
			rec := readsBack(text)
			require.Equal(t, lattice.M, rec.Side)
			require.Equal(t, &h, rec.Header)
		}
		indices := make([]int, len(points))
		for i := range indices {
			indices[i] = i
		}
		symmetries := rapid.SliceOfN(rapid.Permutation(indices), 0, 2).Draw(t, "symmetries")
		text, err := polyio.AppendTOPCOM(nil, points, symmetries)
		require.NoError(t, err)
		require.ElementsMatch(t, symmetries, readsBack(text).Symmetries)
	})
}

func TestWritersRefuse(t *testing.T) {
	good := []lattice.Point{{1, 0}, {0, 1}, {-1, -1}}
	var w bytes.Buffer
	for _, points := range [][]lattice.Point{nil, {{}}, {{1}, {1, 2}, {3}}, good[:2], good[:1]} {
		assert.Error(t, polyio.WritePALP(&w, points, ""), points)
	}
	for _, comment := range []string{"3rd", "a\nb", "a\rb", "M:x", "Equations of P"} {
		assert.Error(t, polyio.WritePALP(&w, good, comment), comment)
	}
	assert.Error(t, polyio.WriteKS(&w, good, polyio.Header{H11: 1}))
	assert.Error(t, polyio.WriteKS(&w, good, polyio.Header{MPoints: 4, MVertices: 3, H11: -1}))
	assert.Error(t, polyio.WriteTOPCOM(&w, good, [][]int{{0, 1, 1}}))
	assert.Error(t, polyio.WriteTOPCOM(&w, good, [][]int{{1, 0}}))
	assert.Zero(t, w.Len())
}

// Kreuzer and Skarke's own file is the oracle for their layout.
func TestKSLayout(t *testing.T) {
	f, err := os.Open(testenv.Data(t, "v26.gz"))
	require.NoError(t, err)
	defer func() { _ = f.Close() }()
	z, err := gzip.NewReader(f)
	require.NoError(t, err)
	want, err := io.ReadAll(io.LimitReader(z, 10000))
	require.NoError(t, err)
	var got []byte
	for rec, err := range polyio.Read(bytes.NewReader(want), "v26", nil) {
		if err == nil {
			got, err = polyio.AppendKS(got, rec.Points, *rec.Header)
			require.NoError(t, err)
		}
	}
	require.Greater(t, len(got), 9000)
	assert.Equal(t, string(want[:len(got)]), string(got))
}
