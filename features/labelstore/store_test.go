package labelstore

import (
	"bytes"
	"context"
	"iter"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"go.etcd.io/bbolt"

	"github.com/facetwork/facetwork/features"
	"github.com/facetwork/facetwork/lattice"
)

// rough leaves the larger of the wedges sampled.
var rough = features.Options{Budget: 100, Width: 8, Seed: 1}

func wedges(t *testing.T) (facets []features.Facet) {
	for i := range int64(9) {
		p, err := lattice.NewPolytope([]lattice.Point{{0, 0, 0}, {1 + i/3, 0, 0}, {0, 1 + i%3, 0}, {0, 0, 1}, {1, 1, 2},
			{1, -1, 1}})
		require.NoError(t, err)
		f, err := features.NewFacet(p)
		require.NoError(t, err)
		f.FirstH11 = int(i)
		facets = append(facets, f)
	}
	return facets
}

func collect(samples iter.Seq2[features.Sample, error]) (all []features.Sample, err error) {
	for s, err := range samples {
		if err != nil {
			return all, err
		}
		all = append(all, s)
	}
	return all, nil
}

func open(t *testing.T, path string) *Store {
	s, err := Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	return s
}

func label(t *testing.T, s *Store, facets []features.Facet, o features.Options) []features.Sample {
	samples, err := collect(s.LabelAll(t.Context(), facets, &o))
	require.NoError(t, err)
	return samples
}

func unstored(t *testing.T, facets []features.Facet, o features.Options) []features.Sample {
	samples, err := collect(features.LabelAll(t.Context(), facets, &o))
	require.NoError(t, err)
	return samples
}

func writes(s *Store) int64 {
	stats := s.file.DB.Stats()
	return stats.TxStats.GetWrite()
}

func TestResume(t *testing.T) {
	path, facets := filepath.Join(t.TempDir(), "store"), wedges(t)
	s := open(t, path)
	for _, err := range s.LabelAll(t.Context(), facets[:4], &rough) {
		require.NoError(t, err)
		break
	}
	require.NoError(t, s.Close())

	s = open(t, path)
	n, err := s.Len()
	require.NoError(t, err)
	require.True(t, 1 <= n && n <= 4, "leaving the loop keeps what was finished, yet %d are stored", n)
	require.Equal(t, unstored(t, facets, rough), label(t, s, facets, rough))

	// Another census gives the same facets other h11, and needs no new label.
	facets[0].FirstH11, facets[0].H11IsBound = 40, true
	before := writes(s)
	require.Equal(t, unstored(t, facets, rough), label(t, s, facets, rough))
	require.Equal(t, before, writes(s))
}

func TestOtherOptions(t *testing.T) {
	s, facets := open(t, filepath.Join(t.TempDir(), "store")), wedges(t)
	first, reseeded := label(t, s, facets, rough), rough
	reseeded.Seed++
	second := label(t, s, facets, reseeded)
	require.NotEqual(t, first, second)
	require.Equal(t, unstored(t, facets, reseeded), second)

	exact := unstored(t, facets, features.Options{})
	require.Equal(t, exact, label(t, s, facets, features.Options{}))
	require.Equal(t, exact, label(t, s, facets, rough), "an exact label is never given up")
}

func TestCancelKeepsWork(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "store"))
	cube, err := lattice.NewPolytope([]lattice.Point{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 4}})
	require.NoError(t, err)
	endless, err := features.NewFacet(cube)
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	samples, err := collect(s.LabelAll(ctx, append(wedges(t)[:1], endless),
		&features.Options{Budget: 1 << 60, Progress: func(int64, int64) { cancel() }}))
	require.ErrorIs(t, err, context.Canceled)
	require.Len(t, samples, 1)
	n, err := s.Len()
	require.NoError(t, err)
	require.Equal(t, 1, n)
}

func TestInUse(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store")
	s := open(t, path)
	_, err := Open(path)
	require.ErrorIs(t, err, ErrInUse)
	require.NoError(t, s.Close())
	open(t, path)
}

func copyOf(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "store")
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return path
}

func golden(t *testing.T) []byte {
	content, err := os.ReadFile("testdata/labels-v1.store")
	require.NoError(t, err)
	return content
}

func TestVersion1(t *testing.T) {
	s, facets := open(t, copyOf(t, golden(t))), wedges(t)
	before, sampled := writes(s), 0
	truths := unstored(t, facets, features.Options{})
	for i, got := range label(t, s, facets, rough) {
		if !got.Label.Exact() {
			sampled++
			require.InDelta(t, truths[i].Label.Ln, got.Label.Ln, 5*got.Label.StdErr)
			got.Label = truths[i].Label
		}
		require.Equal(t, truths[i], got)
	}
	require.Positive(t, sampled)
	require.Equal(t, before, writes(s), "every label must come from the file")
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	metaBucket, versionKey := []byte("facetwork labels"), []byte("version")
	edited := func(edit func(*bbolt.Tx) error) []byte {
		path := copyOf(t, golden(t))
		db, err := bbolt.Open(path, 0o600, nil)
		require.NoError(t, err)
		require.NoError(t, db.Update(edit))
		require.NoError(t, db.Close())
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		return content
	}
	for _, c := range []struct {
		want    string
		content []byte
	}{
		{"other kind of file", []byte("first_h11,count\n")},
		{"other kind of file", bytes.Repeat([]byte("first_h11,count\n"), 9000)},
		{"other kind of file", edited(func(tx *bbolt.Tx) error { return tx.DeleteBucket(metaBucket) })},
		{"has version 2", edited(func(tx *bbolt.Tx) error { return tx.Bucket(metaBucket).Put(versionKey, []byte("2")) })},
		{"damaged", golden(t)[:4*4096]},
	} {
		path := copyOf(t, c.content)
		_, err := Open(path)
		require.ErrorContains(t, err, c.want)
		after, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, c.content, after)
	}
}

func TestAlteredRecord(t *testing.T) {
	s := open(t, copyOf(t, bytes.ReplaceAll(golden(t), []byte("false,"), []byte("true,1"))))
	_, err := collect(s.LabelAll(t.Context(), wedges(t), &rough))
	require.ErrorIs(t, err, ErrDamaged)
}
