package store

import (
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform/census"
	"github.com/facetwork/facetwork/normalform/census/internal/testlist"
)

// The stores in testdata were made by the program facets of commit 4a79455.

func unpacked(t *testing.T, name string) []byte {
	file, err := os.Open("testdata/" + name + ".gz")
	require.NoError(t, err)
	defer func() { require.NoError(t, file.Close()) }()
	r, err := gzip.NewReader(file)
	require.NoError(t, err)
	content, err := io.ReadAll(r)
	require.NoError(t, err)
	return content
}

// version1 returns the 285 polytopes with h11 up to 3, and a store with three shards:
// the first 270 in segments of 100, those from 260 to 265 again, and the mirrors with
// h11 from 90 up of those from 3 to 13, which are six.
func version1(t *testing.T) (f fixture, list []string) {
	lines := slices.Collect(strings.Lines(string(unpacked(t, "repeats-v1.txt"))))
	for record := range slices.Chunk(lines, 5) {
		list = append(list, strings.Join(record, ""))
	}
	return openFixture(t, fileWith(t, unpacked(t, "repeats-v1.db"))), list
}

func (f fixture) summary() census.Summary {
	s, err := f.Summary(f.t.Context())
	require.NoError(f.t, err)
	return s
}

func (f fixture) check(shard int, records []string) error {
	return f.Check(f.t.Context(), shard, testlist.Read(strings.Join(records, "")), nil)
}

func TestVersion1OpensWhole(t *testing.T) {
	small := openFixture(t, fileWith(t, unpacked(t, "census-v1.db")))
	weights := []string{"5 1 1 1 1 1\n6 1 1 1 1 2\n8 1 1 2 2 2\n"}
	small.holds(weights)
	small.adds(0, "", weights, 0)
	small.holds(weights)

	f, _ := version1(t)
	export := sha256.New()
	require.NoError(t, census.WriteCSV(export, f.Facets(t.Context())))
	require.Equal(t, "1ca986cd826a8ecd94a5c1d5cc46e713f9a3e41d6282a9ae74ed611fc686d361", fmt.Sprintf("%x", export.Sum(nil)))
	s := f.summary()
	require.Equal(t, []int64{281, 2420, 131, 0}, []int64{s.Polytopes, s.Facets, s.Unique, s.Repeats})
	require.GreaterOrEqual(t, s.Undecided, int64(5), "the bound covers the repeats that are there")

	mixed := openFixture(t, fileWith(t, unpacked(t, "dimensions-v1.db"))).summary()
	require.Equal(t, []int64{24, 105, 8}, []int64{mixed.Polytopes, mixed.Facets, mixed.Unique})
	require.Nil(t, mixed.NewByH11)
}

func TestVersion1IsExactOnceChecked(t *testing.T) {
	f, list := version1(t)
	for _, other := range [][]string{list[1:], list[:150], slices.Concat(list[:250], list[251:])} {
		require.ErrorIs(t, f.check(1, other), ErrChanged)
	}
	require.NoError(t, f.check(3, list[3:]), "with the shard's side and filter, and no further than its end")
	f.adds(0, "", list[260:265], 0)
	require.Positive(t, f.summary().Undecided)
	f.adds(15, "", list, 7)
	f.adds(0, "the end", list[200:], 0)

	entries := testlist.Collect(t, census.Scan(t.Context(), testlist.Read(strings.Join(list, "")), nil))
	mirrors := testlist.Collect(t, testlist.Read(strings.Join(list[3:13], "")))
	c := new(census.Census)
	for _, r := range mirrors {
		p, err := lattice.NewPolytope(r.Points)
		require.NoError(t, err)
		e, err := census.Describe(t.Context(), p, lattice.N)
		require.NoError(t, err)
		if e.H11 >= 90 {
			entries = append(entries, e)
		}
	}
	for _, e := range entries {
		_, err := c.Add(e)
		require.NoError(t, err)
	}
	want := c.Summary()
	want.Repeats = 5 + 85
	require.Equal(t, want, f.summary())
	require.Equal(t, testlist.Collect(t, c.Facets()), testlist.Collect(t, f.Facets(t.Context())))
}

func TestVersion1GrowsWithoutItsLists(t *testing.T) {
	f, list := version1(t)
	before := f.summary()
	// The first is among the remembered records, and the others are only like old ones.
	for _, old := range [][]string{list[100:280], list[266:270], skewed(t, list[:50])} {
		added, err := f.add("again", old, nil)
		require.ErrorIs(t, err, ErrOverlap)
		require.Zero(t, added)
	}
	require.Equal(t, before, f.summary())

	f.adds(1, "new h11", []string{"84 1 1 12 28 42\n"}, 0)
	require.Equal(t, before.Undecided, f.summary().Undecided)

	// Three of these are repeats that cannot be proved so, and the bound takes them in.
	f.adds(18, "the rest", list[267:], 0)
	require.GreaterOrEqual(t, f.summary().Undecided, before.Undecided+3)

	merged := newFixture(t)
	merged.merges(281+1+18, f)
	require.Equal(t, f.summary(), merged.summary())
	require.NoError(t, merged.check(1, list))
	require.NoError(t, merged.check(2, list[260:]))
	require.EqualValues(t, 5+3, merged.summary().Repeats)
}
