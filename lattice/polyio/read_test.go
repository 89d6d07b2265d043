package polyio_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
)

const quintic = `4 5  M:126 5 N:6 5 H:1,101 [-200]
   1   1   1   1  -4
   0   5   0   0  -5
   0   0   5   0  -5
   0   0   0   5  -5
`

const (
	quinticRead = "M[[1 0 0 0] [1 5 0 0] [1 0 5 0] [1 0 0 5] [-4 -5 -5 -5]]"
	triangle    = "N[[1 0] [0 1] [-1 -1]]"
	tetrahedron = "N[[1 0 0] [0 1 0] [0 0 1] [-1 -1 -1]]"
)

func collect(records iter.Seq2[polyio.Record, error]) (all []polyio.Record, last error) {
	for rec, err := range records {
		if last != nil {
			panic("the sequence went on after an error")
		}
		last = err
		if err == nil {
			all = append(all, rec)
		}
	}
	return all, last
}

func read(text string, opts *polyio.Options) ([]polyio.Record, error) {
	return collect(polyio.Read(strings.NewReader(text), "f", opts))
}

// show sums up records in one line.
func show(records []polyio.Record) string {
	var parts []string
	for _, rec := range records {
		s := fmt.Sprint(rec.Side.String(), "", rec.Points)
		if rec.Homogenised {
			s += " dropped"
		}
		if rec.MaybeHomogeneous {
			s += " maybe"
		}
		if rec.Symmetries != nil {
			s += fmt.Sprint(" ", rec.Symmetries)
		}
		parts = append(parts, s)
	}
	return strings.Join(parts, "; ")
}

// reading is an input and all that must come of it.
type reading struct {
	text, want string
	err, warn  string // parts of the messages; empty for none
	mode       polyio.Homogeneity
}

func check(t *testing.T, readings []reading) {
	t.Helper()
	for _, c := range readings {
		var warnings []string
		records, err := read(c.text, &polyio.Options{Homogeneous: c.mode,
			Warn: func(msg string) { warnings = append(warnings, msg) }})
		assert.Equal(t, c.want, show(records), "%q", c.text)
		if c.err == "" {
			assert.NoError(t, err, "%q", c.text)
		} else {
			assert.ErrorContains(t, err, c.err, "%q", c.text)
		}
		if c.warn == "" {
			assert.Empty(t, warnings, "%q", c.text)
		} else if assert.Len(t, warnings, 1, "%q", c.text) {
			assert.Contains(t, warnings[0], c.warn, "%q", c.text)
		}
	}
}

func gzipped(tb testing.TB, text string) string {
	tb.Helper()
	var buf bytes.Buffer
	w := gzip.NewWriter(&buf)
	_, err := io.WriteString(w, text)
	require.NoError(tb, errors.Join(err, w.Close()))
	return buf.String()
}

// samples holds one clean input for each reader.
var samples = []string{
	quintic + quintic,
	"3 2\n1 0\n0 1\n-1 -1\n",
	"5 1 1 1 1 1 /Z5: 0 1 2 3 4\n3 1 1 1 0 0 0 3 0 0 0 1 1 1\n",
	"[[0,0,1],\n[-1,0,1],\n[0,-1,1]]\n[[0,2,1]]\n",
	"P = Polytope(np.array([[1, 0],\n [0, 1], [-1, -1]], dtype=int))\n",
	"{\"name\": \"a\", \"vertices\": [[1, 0], [0, 1], [-1, -1]]}\n{\"points\": [{\"x\": 1, \"y\": 2}]}\n",
	"name,x,y\na,1,0\nb,0,1.0\nc,-1,-1\n",
	"V-representation\nbegin\n3 3 rational\n1 1 0\n1 0 2/2\n1 -1 -1\nend\n",
	"H-representation\nbegin\n3 3 integer\n1 1 0\n1 0 1\n1 -1 -1\nend\n",
}

func TestWaysOfSaving(t *testing.T) {
	replace := func(old, new string) func(string) string {
		return func(s string) string { return strings.ReplaceAll(s, old, new) }
	}
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(s string) string {
			s, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(replace("\n", "\r\n")(s))
			require.NoError(t, err)
			return s
		}
	}
	ways := map[string]func(string) string{
		"CRLF":           replace("\n", "\r\n"),
		"CR":             replace("\n", "\r"),
		"double spaced":  replace("\n", "\n\n"),
		"trailing blank": replace("\n", " \t\n"),
		"indented":       replace("\n", "\n  "),
		"minus":          replace("-1", "−1"),
		"en dash":        replace("-1", "–1"),
		"no-break space": replace(" ", "\u00a0"),
		"tabs":           replace("  ", "\t"),
		"BOM":            func(s string) string { return "\ufeff" + s },
		"DOS end mark":   func(s string) string { return s + "\x1a" },
		"no last LF":     func(s string) string { return strings.TrimSuffix(s, "\n") },
		"title":          func(s string) string { return "My polytopes (second try), 2024-03-01\n\n" + s },
		"comments":       func(s string) string { return "# one\n" + s + "# two\n" },
		"code fence":     func(s string) string { return "```\n" + s + "```\n" },
		"UTF-16LE":       utf16(unicode.LittleEndian),
		"UTF-16BE":       utf16(unicode.BigEndian),
		"gzip":           func(s string) string { return gzipped(t, s) },
		"gzip members":   func(s string) string { return gzipped(t, s[:9]) + gzipped(t, s[9:]) },
	}
	for _, sample := range samples {
		want, err := read(sample, nil)
		require.NoError(t, err)
		for name, save := range ways {
			got, err := collect(polyio.Read(iotest.OneByteReader(strings.NewReader(save(sample))), "f", nil))
			assert.NoError(t, err, "%s of %q", name, sample)
			assert.Equal(t, show(want), show(got), "%s of %q", name, sample)
		}
	}
}

func TestLinesAreCountedAlike(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		records, err := read(strings.ReplaceAll("# c\n\n"+quintic+"\n"+quintic+"x\n", "\n", end), nil)
		require.Len(t, records, 2)
		assert.Equal(t, []int{3, 9}, []int{records[0].Line, records[1].Line})
		assert.Equal(t, "f", records[1].File)
		assert.ErrorContains(t, err, "f:14: ")
	}
}

func TestNothingToRead(t *testing.T) {
	for _, text := range []string{"", "\n\n", "# only a comment\n", "some words\n", "[]", "[[]]", "{}", "x,y\n", gzipped(t, ""),
		"\ufeff"} {
		_, err := read(text, nil)
		assert.ErrorIs(t, err, polyio.ErrEmpty, "%q", text)
	}
	_, err := read("PAR1\x15\x00", nil)
	assert.ErrorIs(t, err, polyio.ErrParquet)
	_, err = read("PK\x03\x04\x14\x00", nil)
	assert.ErrorContains(t, err, "not a text file")
	_, err = collect(polyio.ReadFile(filepath.Join(t.TempDir(), "absent"), nil))
	assert.ErrorIs(t, err, fs.ErrNotExist)
	_, err = collect(polyio.ReadFile(t.TempDir(), nil))
	assert.Error(t, err)
}

func TestCutOffGzipIsNeverTakenForTheEnd(t *testing.T) {
	for _, sample := range samples {
		whole := gzipped(t, sample)
		for n := 2; n < len(whole); n++ {
			_, err := read(whole[:n], nil)
			require.ErrorContains(t, err, "gzip", "%d bytes of %q", n, sample)
		}
	}
	whole := []byte(gzipped(t, quintic+quintic))
	whole[len(whole)-6] ^= 1
	records, err := read(string(whole), nil)
	assert.Len(t, records, 2)
	assert.ErrorContains(t, err, "f:11: damaged or cut-off gzip")
}

// A reader that fails once read shows that a record did not wait for more input.
func TestRecordsComeAsSoonAsComplete(t *testing.T) {
	for _, text := range []string{quintic, "{\"vertices\": [[1, 0], [0, 1], [-1, -1]]}\n", "[[[1, 0], [0, 1], [-1, -1]],\n"} {
		count := 0
		for _, err := range polyio.Read(io.MultiReader(strings.NewReader(text), tripwire{t}), "f", nil) {
			require.NoError(t, err)
			count++
			break
		}
		assert.Equal(t, 1, count)
	}
}

type tripwire struct{ t *testing.T }

func (w tripwire) Read([]byte) (int, error) {
	w.t.Error("read past the record")
	return 0, io.EOF
}

func TestPointsDoNotOverlap(t *testing.T) {
	for _, sample := range samples {
		records, err := read(sample, nil)
		require.NoError(t, err)
		before := show(records)
		for _, rec := range records {
			for _, p := range rec.Points {
				_ = append(p, 99)
			}
		}
		assert.Equal(t, before, show(records))
	}
}

func TestReferenceFiles(t *testing.T) {
	for name, want := range map[string]int{"reflexive-2d.txt": 16, "reflexive-3d.txt": 4319, "ks-h11-1-to-5.txt.gz": 6472} {
		records, err := collect(polyio.ReadFile(testenv.Data(t, name), &polyio.Options{Warn: func(msg string) { t.Error(msg) }}))
		require.NoError(t, err)
		assert.Len(t, records, want, name)
	}
}

func TestJoinedDownloads(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 70 MB")
	}
	data, err := os.ReadFile(testenv.Data(t, "v26.gz"))
	require.NoError(t, err)
	count := 0
	for rec, err := range polyio.Read(bytes.NewReader(bytes.Repeat(data, 2)), "v26",
		&polyio.Options{Warn: func(msg string) { t.Error(msg) }}) {
		if err != nil || len(rec.Points) != 26 || len(rec.Points[0]) != 4 || rec.Side != lattice.M || rec.Header.MVertices != 26 {
			t.Fatal(rec, err)
		}
		count++
	}
	assert.Equal(t, 2*78468, count)
}

func TestAllocationsPerRecord(t *testing.T) {
	const n = 10000
	text := strings.Repeat(quintic, n)
	allocations := testing.AllocsPerRun(1, func() {
		for _, err := range polyio.Read(strings.NewReader(text), "f", nil) {
			if err != nil {
				t.Fatal(err)
			}
		}
	})
	assert.Less(t, allocations/n, 3.1)
}

func BenchmarkReadV26(b *testing.B) {
	path := testenv.Data(b, "v26.gz")
	b.ReportAllocs()
	for b.Loop() {
		for _, err := range polyio.ReadFile(path, nil) {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}
