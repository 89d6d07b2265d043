package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	bolt "go.etcd.io/bbolt"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/normalform"
	"github.com/facetwork/facetwork/normalform/census"
	"github.com/facetwork/facetwork/normalform/census/internal/testlist"
	"github.com/facetwork/facetwork/normalform/reflexive"
)

var pool = sync.OnceValues(func() (records []string, err error) {
	list, err := reflexive.Generate(context.Background(), 3, 1, 35, &reflexive.Options{Workers: 1})
	if err != nil {
		return nil, err
	}
	for p, err := range list.All(context.Background(), nil) {
		if err != nil {
			return nil, err
		}
		text, err := polyio.AppendPALP(nil, p.Vertices, "")
		if err != nil {
			return nil, err
		}
		records = append(records, string(text))
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	return records, nil
})

// distinct returns n records of different reflexive 3-polytopes, after the first from.
func distinct(t *testing.T, from, n int) []string {
	records, err := pool()
	require.NoError(t, err)
	return slices.Clone(records[from : from+n])
}

// skewed returns the same polytopes in other coordinates.
func skewed(t *testing.T, records []string) (out []string) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, r := range testlist.Collect(t, testlist.Read(strings.Join(records, ""))) {
		p, err := lattice.NewPolytope(r.Points)
		require.NoError(t, err)
		n, err := p.OnSide(r.Side, lattice.N)
		require.NoError(t, err)
		text, err := polyio.AppendPALP(nil, testlist.Skew(rng, n.Vertices(), 6), "")
		require.NoError(t, err)
		out = append(out, string(text))
	}
	return out
}

type fixture struct {
	*Store
	t *testing.T
}

func newFixture(t *testing.T) fixture { return openFixture(t, filepath.Join(t.TempDir(), "s.db")) }

func openFixture(t *testing.T, path string) fixture {
	s, err := Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	return fixture{s, t}
}

func (f fixture) add(name string, records []string, opts *Options) (int64, error) {
	_, added, err := f.Add(f.t.Context(), name, testlist.Read(strings.Join(records, "")), opts)
	return added, err
}

func (f fixture) adds(want int, name string, records []string, every int) {
	f.t.Helper()
	added, err := f.add(name, records, &Options{CommitEvery: every})
	require.NoError(f.t, err)
	require.EqualValues(f.t, want, added)
}

func (f fixture) merges(want int, other fixture) {
	f.t.Helper()
	added, err := f.Merge(f.t.Context(), other.Store)
	require.NoError(f.t, err)
	require.EqualValues(f.t, want, added)
}

// holds compares every query with a census in memory of the given shards.
func (f fixture) holds(shards ...[]string) {
	f.t.Helper()
	var entries []census.Entry
	for _, records := range shards {
		entries = append(entries, testlist.Collect(f.t,
			census.Scan(f.t.Context(), testlist.Read(strings.Join(records, "")), nil))...)
	}
	f.holdsEntries(entries, 1)
}

func (f fixture) holdsEntries(entries []census.Entry, stride int) {
	f.t.Helper()
	ctx, c, places := f.t.Context(), new(census.Census), map[normalform.Form][]Occurrence{}
	for _, e := range entries {
		counted, err := c.Add(e)
		require.NoError(f.t, err)
		if !counted {
			continue
		}
		for _, m := range e.Facets {
			places[m.Form] = append(places[m.Form], Occurrence{Line: e.Record.Line, Side: e.Side, H11: e.H11, Multiplicity: m.Count})
		}
	}
	summary, err := f.Summary(ctx)
	require.NoError(f.t, err)
	require.Equal(f.t, c.Summary(), summary)
	facets := testlist.Collect(f.t, c.Facets())
	require.Equal(f.t, facets, testlist.Collect(f.t, f.Facets(ctx)))
	for some := range slices.Chunk(append(facets, census.Facet{}), stride) {
		got := testlist.Collect(f.t, f.Containing(ctx, some[0].Form))
		for i := range got {
			got[i].Shard = nil
		}
		require.Equal(f.t, places[some[0].Form], got)
	}
}

func (f fixture) complete() (flags []bool) {
	shards, err := f.Shards()
	require.NoError(f.t, err)
	for _, s := range shards {
		flags = append(flags, s.Complete)
	}
	return flags
}

func TestEqualsCensusInMemory(t *testing.T) {
	a, b := testlist.Records(t, 1, 300), []string{"5 1 1 1 1 1\n", "3486 41 42 498 1162 1743\n"}
	for _, every := range []int{0, 7, 100} {
		f := newFixture(t)
		f.holds()
		_, err := f.add("a", a, &Options{CommitEvery: every})
		require.NoError(t, err)
		f.adds(2, "b", b, every)
		f.holds(a, b)
		require.Equal(t, []bool{true, true}, f.complete())
	}
}

// The forms are made up: enough to fill several blocks, and half of them alike for
// longer than a block's key records.
func TestManyBlocks(t *testing.T) {
	f, shard, rng := newFixture(t), shardState{}, rand.New(rand.NewPCG(1, 1))
	var entries []census.Entry
	byID := map[census.ID]census.Entry{}
	first := func(e census.Entry) census.Entry {
		if _, seen := byID[e.ID]; !seen {
			byID[e.ID] = e
		}
		return byID[e.ID]
	}
	for range 3 {
		b := newBuilder()
		for range 6000 {
			x, coordinates := rng.IntN(8000), 2+300*rng.IntN(2)
			key := append(appendNumbers([]byte{1}, 2, int64(2*coordinates)), make([]byte, coordinates-2)...)
			form, err := normalform.ParseKey(string(append(key, byte(x/128), byte(x%128))))
			require.NoError(t, err)
			e := census.Entry{Record: polyio.Record{Line: rng.IntN(1e6)}, H11: rng.IntN(500),
				Facets: []census.Multiplicity{{Form: form, Count: 1 + rng.IntN(300)}}}
			binary.BigEndian.PutUint64(e.ID[:], rng.Uint64N(30_000)*0x9e3779b97f4a7c15) // not unique
			e = first(e)
			b.add(e, mark{})
			entries = append(entries, e)
		}
		require.NoError(t, f.extend(&shard, true, &b.header, b.finish()))
		require.Greater(t, b.header.Blocks, 1)
	}
	f.holdsEntries(entries, 41)
}

func TestResume(t *testing.T) {
	f, list := newFixture(t), distinct(t, 0, 3000)
	added, err := f.add("a", append(list[:25:25], "4 5\n1 2\n"), &Options{CommitEvery: 10})
	require.ErrorContains(t, err, "in:")
	require.EqualValues(t, 25, added)
	require.Equal(t, []bool{false}, f.complete())
	f.holds(list[:25])

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stop := census.Options{Workers: 1, Progress: func(done, _ int64) {
		if done == 60 {
			cancel()
		}
	}}
	shard, _, err := f.Add(ctx, "a", testlist.Read(strings.Join(list, "")), &Options{Options: stop})
	require.ErrorIs(t, err, context.Canceled)
	require.GreaterOrEqual(t, shard.Records, int64(60))
	require.False(t, shard.Complete)

	f.adds(2500-int(shard.Records), "moved", list[:2500], 0)
	f.adds(500, "a", list, 0)
	f.adds(0, "copy", list, 0)
	f.holds(list)
	require.Equal(t, []bool{true}, f.complete())
}

func TestOtherInputUnderAShardsNameIsRefused(t *testing.T) {
	f, list, other := newFixture(t), distinct(t, 0, 250), distinct(t, 250, 40)
	f.adds(250, "a", list, 100)
	for name, records := range map[string][]string{
		"other content":       other,
		"one record replaced": slices.Concat(list[:170], other[:1], list[171:], other),
		"lines moved":         append([]string{"\n"}, list...),
		"shorter":             list[:99],
		"shorter by segments": list[:200],
	} {
		added, err := f.add("a", records, nil)
		require.ErrorIs(t, err, ErrChanged, name)
		require.Zero(t, added, name)
	}
	f.holds(list)

	require.ErrorContains(t, f.Remove(9), "no shard 9")
	require.NoError(t, f.Remove(1))
	f.adds(100, "a", list[1:101], 0)
	f.holds(list[1:101])
}

func TestAPolytopeCountsOnce(t *testing.T) {
	list, other := distinct(t, 0, 250), distinct(t, 250, 40)
	for name, c := range map[string]struct {
		records []string
		added   int
	}{
		"its end":             {list[150:], 0},
		"its start":           {list[:120], 0},
		"its first segments":  {list[:200], 0},
		"more":                {slices.Concat(list, other), 40},
		"one record replaced": {slices.Concat(list[:170], other[:1], list[171:]), 1},
		"other coordinates":   {skewed(t, slices.Concat(other, list)), 40},
		"twice in itself":     {slices.Concat(other, skewed(t, other)), 40},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.adds(250, "a", list, 100)
			f.adds(c.added, "b", c.records, 30)
			f.adds(0, "a", list, 0)
			f.adds(0, "b", c.records, 0)
			f.holds(list, c.records)

			merged := newFixture(t)
			merged.merges(250+c.added, f)
			merged.merges(0, f)
			require.Equal(t, testlist.Collect(t, f.Facets(t.Context())), testlist.Collect(t, merged.Facets(t.Context())))

			require.NoError(t, f.Remove(1))
			f.holds(c.records)
		})
	}
}

func TestAnotherDimensionIsRefused(t *testing.T) {
	f, other, list := newFixture(t), newFixture(t), distinct(t, 0, 5)
	quintic := []string{"5 4\n1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n-1 -1 -1 -1\n"}
	_, err := f.add("a", slices.Concat(list, quintic), nil)
	require.ErrorIs(t, err, census.ErrDimension)
	_, err = f.add("b", quintic, nil)
	require.ErrorIs(t, err, census.ErrDimension)
	other.adds(1, "b", quintic, 0)
	_, err = f.Merge(t.Context(), other.Store)
	require.ErrorIs(t, err, census.ErrDimension)
	f.holds(list)
}

func TestStreams(t *testing.T) {
	f, list := newFixture(t), distinct(t, 0, 30)
	f.adds(10, "", list[:10], 0)
	_, err := f.add("", append(list[10:15:15], "4 5\n"), nil)
	require.Error(t, err)
	_, err = f.add("", list[20:], nil)
	require.ErrorIs(t, err, ErrChanged)
	f.adds(5, "", list[10:20], 0)
	f.holds(list[:10], list[10:20])
}

func TestMerge(t *testing.T) {
	a, b := distinct(t, 0, 100), distinct(t, 100, 100)
	all, one, early := newFixture(t), newFixture(t), newFixture(t)
	all.adds(100, "part", a, 30)
	one.adds(50, "part", b[:50], 20)
	early.merges(50, one)
	all.merges(50, one)
	one.adds(50, "part", b, 20)
	all.merges(50, one)
	all.merges(0, one)
	all.merges(0, early)
	all.adds(0, "again", b, 0)

	all.holds(a, b)
	require.Equal(t, []bool{true, true}, all.complete())

	// These overlap with b, and the first starts like it without ending where a segment does.
	for _, records := range [][]string{b[:33], skewed(t, b[1:])} {
		other := newFixture(t)
		other.adds(len(records), "c", records, 0)
		all.merges(0, other)
		all.merges(0, other)
	}
	all.holds(a, b, b[:33], skewed(t, b[1:]))
}

func TestMergeOfOneListSplitByFilter(t *testing.T) {
	all, list := newFixture(t), distinct(t, 0, 100)
	for _, h11 := range []lattice.Range{lattice.Between(0, 8), lattice.Between(9, 499), lattice.Between(500, 600),
		lattice.Between(5, 20)} {
		part := newFixture(t)
		added, err := part.add("a", list, &Options{Options: census.Options{Filter: lattice.Filter{H11: h11}}, CommitEvery: 3})
		require.NoError(t, err)
		if h11 == lattice.Between(5, 20) {
			added = 0
		}
		all.merges(int(added), part)
	}
	c, err := census.Take(t.Context(), testlist.Read(strings.Join(list, "")), nil)
	require.NoError(t, err)
	require.Equal(t, testlist.Collect(t, c.Facets()), testlist.Collect(t, all.Facets(t.Context())))
}

func fileWith(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "s.db")
	require.NoError(t, os.WriteFile(path, content, 0o600))
	return path
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	for bucket, want := range map[string]string{"other": "not a facet census", "meta": "version 3"} {
		path := fileWith(t, nil)
		db, err := bolt.Open(path, 0o600, nil)
		require.NoError(t, err)
		require.NoError(t, db.Update(func(tx *bolt.Tx) error {
			b, err := tx.CreateBucket([]byte(bucket))
			require.NoError(t, err)
			return b.Put(formatKey, []byte(formatName+"3"))
		}))
		require.NoError(t, db.Close())
		_, err = Open(path)
		require.ErrorIs(t, err, ErrFormat)
		require.ErrorContains(t, err, want)
	}
	for _, n := range []int{1, 10_000} {
		text := bytes.Repeat([]byte("5 1 1 1 1 1\n"), n)
		path := fileWith(t, text)
		_, err := Open(path)
		require.ErrorIs(t, err, ErrFormat)
		after, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, text, after)
	}
}

func TestDamageIsAnErrorOrHarmless(t *testing.T) {
	f := newFixture(t)
	f.adds(1500, "a", distinct(t, 0, 1500), 0)
	want := testlist.Collect(t, f.Facets(t.Context()))
	var whole bytes.Buffer
	require.NoError(t, f.file.View(func(tx *bolt.Tx) error {
		_, err := tx.WriteTo(&whole)
		return err
	}))
	_, err := Open(fileWith(t, whole.Bytes()[:whole.Len()-5000]))
	require.ErrorIs(t, err, ErrDamaged)

	noticed := 0
	for at := 2 * os.Getpagesize(); at < whole.Len(); at += 512 {
		content := slices.Clone(whole.Bytes())
		clear(content[at : at+512])
		s, err := OpenReadOnly(fileWith(t, content))
		if err == nil {
			var got []census.Facet
			if got, err = census.MostCommon(s.Facets(t.Context()), len(want)+1); err == nil {
				require.ElementsMatch(t, want, got, fmt.Sprint("zeros at ", at))
			}
			require.NoError(t, s.Close())
		}
		if err != nil {
			noticed++
		}
	}
	require.Positive(t, noticed)
}
