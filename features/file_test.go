package features

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func golden(t require.TestingT) (packed []byte, text string) {
	packed, err := os.ReadFile("testdata/labelled-v1.csv.gz")
	require.NoError(t, err)
	z, err := gzip.NewReader(bytes.NewReader(packed))
	require.NoError(t, err)
	plain, err := io.ReadAll(z)
	require.NoError(t, err)
	return packed, string(plain)
}

func readText(t *testing.T, text string) ([]Sample, error) {
	var b bytes.Buffer
	z := gzip.NewWriter(&b)
	_, err := io.WriteString(z, text)
	require.NoError(t, err)
	require.NoError(t, z.Close())
	return Read(&b)
}

func TestVersion1(t *testing.T) {
	packed, text := golden(t)
	samples, err := Read(bytes.NewReader(packed))
	require.NoError(t, err)
	require.Len(t, samples, 3)
	require.Equal(t, sampleOf(t, facetOf(t, paperFacet...), nil), samples[0])
	require.Equal(t, "761342982944289349099618507228200078481281500600912757801568059775", samples[1].Label.Count.String())
	require.InDelta(t, 151.6979, samples[1].Label.Ln, 1e-4)
	require.False(t, samples[2].Label.Exact())
	require.Positive(t, samples[2].Label.StdErr)
	for _, s := range samples {
		m, err := Measure(t.Context(), s.Facet)
		require.NoError(t, err)
		require.Equal(t, m, s.Measures)
	}
	windows, err := readText(t, strings.ReplaceAll(text, "\n", "\r\n"))
	require.NoError(t, err)
	require.Equal(t, samples, windows)
}

func TestRoundTrip(t *testing.T) {
	facets := append(randomFacets(t, 20, 7, 3, 2, 2), randomFacets(t, 10, 4, 4, 4)...)
	for i := range facets {
		facets[i].FirstH11, facets[i].H11IsBound = i, i%3 == 1
	}
	want := collect(t, LabelAll(t.Context(), facets, &Options{Budget: 100, Width: 8}))
	path := filepath.Join(t.TempDir(), "set.csv.gz")
	require.NoError(t, WriteFile(path, want))
	require.ErrorContains(t, WriteFile(path, []Sample{want[0], {}}), "sample 1")

	packed, err := os.ReadFile(path)
	require.NoError(t, err)
	got, err := Read(bytes.NewReader(packed))
	require.NoError(t, err)
	require.Equal(t, want, got, "the failed write must have left the file alone")
	left, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	require.Len(t, left, 1)
}

func TestUnpackedAndSavedByASpreadsheet(t *testing.T) {
	packed, text := golden(t)
	want, err := Read(bytes.NewReader(packed))
	require.NoError(t, err)
	saved := strings.NewReplacer("version 1", "version 1,,,", "false", "FALSE", "\n", "\r\n").Replace(text)
	got, err := Read(strings.NewReader("\ufeff" + saved))
	require.NoError(t, err)
	require.Equal(t, want, got)
}

func TestDamage(t *testing.T) {
	packed, text := golden(t)
	for n := range packed {
		_, err := Read(bytes.NewReader(packed[:n]))
		require.Error(t, err, "cut to %d bytes", n)
	}
	for _, c := range [][3]string{
		{"version 1", "version 2", "line 1: the file has version 2"},
		{"# facetwork", "# other", "line 1: this is not"},
		{"dim,vertices", "dimension,vertices", `line 2: the header has no column "dim"`},
		{",391,", ",3.91E+2,", "line 3: count"},
		{",391,,", ",391,5.9,", "line 3: count"},
		{",391,,", ",,NaN,1", "line 3: the estimate"},
		{",391,,,3,8,", ",391,,,3,7,", "line 3: normal_form"},
		{",391,,,3,8,16", ",391,,,3,8,-16", "line 3: edges is negative"},
		{"[[0,0,0],[2,0,0]", "[[0,0],[0,2,0,0]", "line 3: normal_form"},
		{",391,", "\n", "line 3: "},
	} {
		require.Contains(t, text, c[0])
		_, err := readText(t, strings.Replace(text, c[0], c[1], 1))
		require.ErrorContains(t, err, c[2])
	}
}

func FuzzSampleText(f *testing.F) {
	_, text := golden(f)
	for _, line := range strings.Split(text, "\n") {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var s, again Sample
		if s.UnmarshalText(line) != nil {
			return
		}
		written, err := s.AppendText(nil)
		require.NoError(t, err)
		require.NoError(t, again.UnmarshalText(written))
		require.Equal(t, s, again)
	})
}
