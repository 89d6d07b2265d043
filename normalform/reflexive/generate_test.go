package reflexive

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/normalform"
)

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a long walk")
	}
}

func generate(tb testing.TB, dim, minH11, maxH11 int, opts *Options) *List {
	tb.Helper()
	list, err := Generate(tb.Context(), dim, minH11, maxH11, opts)
	require.NoError(tb, err)
	return list
}

// The long walks are made once, for all tests.
var (
	allOfDimension3 = sync.OnceValues(func() (*List, error) { return Generate(context.Background(), 3, 1, math.MaxInt, nil) })
	upToSeven       = sync.OnceValues(func() (*List, error) { return Generate(context.Background(), 4, 1, 7, nil) })
)

// part returns a range of h11 from a shared list.
func part(tb testing.TB, shared func() (*List, error), minH11, maxH11 int) *List {
	tb.Helper()
	list, err := shared()
	require.NoError(tb, err)
	return &List{dim: list.dim, minH11: minH11, levels: list.levels[minH11-1 : min(maxH11, len(list.levels))]}
}

func text(tb testing.TB, list *List, opts *Options) string {
	tb.Helper()
	var b strings.Builder
	require.NoError(tb, list.WriteKS(tb.Context(), &b, opts))
	return b.String()
}

func formOf(tb testing.TB, points []lattice.Point) normalform.Form {
	tb.Helper()
	p, err := lattice.NewPolytope(points)
	require.NoError(tb, err)
	form, err := normalform.Linear(p)
	require.NoError(tb, err)
	return form
}

// headers returns the list by normal form, and checks that no form repeats.
func headers(tb testing.TB, list *List) map[normalform.Form]polyio.Header {
	tb.Helper()
	all := map[normalform.Form]polyio.Header{}
	for p, err := range list.All(tb.Context(), nil) {
		require.NoError(tb, err)
		all[formOf(tb, p.Vertices)] = p.Header
	}
	require.Equal(tb, list.Len(), len(all))
	return all
}

func TestLowDimensionsAreTheKreuzerSkarkeLists(t *testing.T) {
	for name, list := range map[string]*List{
		"reflexive-2d.txt": generate(t, 2, 1, math.MaxInt, nil), "reflexive-3d.txt": part(t, allOfDimension3, 1, math.MaxInt),
	} {
		path := testenv.Data(t, name)
		ours := headers(t, list)
		for r, err := range polyio.ReadFile(path, nil) {
			require.NoError(t, err)
			form := formOf(t, r.Points)
			_, found := ours[form]
			require.True(t, found, "%s:%d", name, r.Line)
			delete(ours, form)
		}
		assert.Empty(t, ours)
	}
}

func TestRecordsUpToFiveAreTheKreuzerSkarkeRecords(t *testing.T) {
	skipIfShort(t)
	records := func(all func(func(polyio.Record, error) bool)) (list []string) {
		for r, err := range all {
			require.NoError(t, err)
			record, err := polyio.AppendKS(nil, r.Points, *r.Header)
			require.NoError(t, err)
			list = append(list, string(record))
		}
		slices.Sort(list)
		return list
	}
	want := records(polyio.ReadFile(testenv.Data(t, "ks-h11-1-to-5.txt.gz"), nil))
	got := records(polyio.Read(strings.NewReader(text(t, part(t, upToSeven, 1, 5), nil)), "ours", nil))
	require.Len(t, got, 6472)
	for i := range want {
		require.Equal(t, want[i], got[i])
	}
}

// Each bound is a walk of its own, with its own hard cases at the top.
func TestEachBoundReachesItsCount(t *testing.T) {
	skipIfShort(t)
	for maxH11, want := range []int{1: 5, 41, 285, 1482} {
		if maxH11 > 0 {
			assert.Equal(t, want, generate(t, 4, 1, maxH11, nil).Len())
		}
	}
	list := generate(t, 4, 3, 3, nil)
	assert.Equal(t, []int{244, 0, 244, 0}, []int{list.Len(), list.Count(2), list.Count(3), list.Count(4)})
	assert.Zero(t, generate(t, 2, 50, 60, nil).Len())
}

// checkEntries compares each entry with what package lattice computes.
func checkEntries(t *testing.T, list *List) {
	t.Helper()
	last := 0
	for p, err := range list.All(t.Context(), nil) {
		require.NoError(t, err)
		m, err := lattice.NewPolytope(p.Vertices)
		require.NoError(t, err)
		n, err := m.Dual()
		require.NoError(t, err)
		hodge, err := m.Hodge(t.Context(), lattice.M)
		require.NoError(t, err)
		mPoints, errM := m.NumPoints(t.Context())
		nPoints, errN := n.NumPoints(t.Context())
		require.NoError(t, errors.Join(errM, errN))
		h := p.Header
		require.Equal(t, []int{hodge.H11, hodge.H21, mPoints, len(m.Vertices()), nPoints, len(n.Vertices())},
			[]int{p.H11, h.H21, h.MPoints, h.MVertices, h.NPoints, h.NVertices})
		require.GreaterOrEqual(t, p.H11, last)
		last = p.H11
	}
}

func TestEntriesAgreeWithLattice(t *testing.T) {
	skipIfShort(t)
	checkEntries(t, generate(t, 2, 1, 7, nil))
	checkEntries(t, part(t, allOfDimension3, 2, 6))
	checkEntries(t, part(t, upToSeven, 1, 3))
}

func TestHeadersInDimensionThreeArePALPs(t *testing.T) {
	skipIfShort(t)
	palp := exec.CommandContext(t.Context(), testenv.Program(t, "poly.x"), "-fg")
	list := part(t, allOfDimension3, 1, math.MaxInt)
	palp.Stdin = strings.NewReader(text(t, list, nil))
	out, err := palp.Output()
	require.NoError(t, err)
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	require.Len(t, lines, 4319)
	for p, err := range list.All(t.Context(), nil) {
		require.NoError(t, err)
		require.Equal(t, strings.TrimSpace(lines[0]), p.Header.String())
		lines = lines[1:]
	}
}

func TestOrderIsFixed(t *testing.T) {
	one, many := &Options{Workers: 1}, &Options{Workers: 5}
	want := text(t, generate(t, 4, 1, 3, one), one)
	assert.Equal(t, want, text(t, generate(t, 4, 1, 3, many), many))
	assert.True(t, strings.HasPrefix(want, text(t, generate(t, 4, 1, 2, nil), nil)), "a lower bound gives a prefix")
}

func TestVerdict(t *testing.T) {
	counts := make([]int, 50)
	copy(counts, publishedByH11[:])
	require.NoError(t, goal{4, 1, 15}.verdict(counts))

	err := goal{4, 1, 16}.verdict(counts)
	require.ErrorIs(t, err, ErrUnchecked)
	require.NotErrorIs(t, err, ErrShort)

	counts[4]--
	err = goal{4, 1, 5}.verdict(counts)
	require.ErrorIs(t, err, ErrShort)
	require.ErrorContains(t, err, "h11 = 4 has 1196 polytopes of the published 1197")
	require.NoError(t, goal{4, 5, 5}.verdict(counts))

	counts[5]++ // a surplus must not hide the shortfall, though the total is right
	err = goal{4, 1, 5}.verdict(counts)
	require.ErrorIs(t, err, ErrShort)
	require.ErrorContains(t, err, "wrong: h11 = 5 has 4991")

	counts = make([]int, 50)
	counts[3] = 15
	require.ErrorContains(t, goal{2, 1, lowDimensionH11}.verdict(counts),
		"short: dimension 2 has 15 polytopes of the published 16")
}

func TestWalkWithoutItsWideMovesSaysItIsShort(t *testing.T) {
	all := moves
	defer func() { moves = all }()
	for k := 1; k < numMoves; k++ {
		moves[k].reach = 0
	}
	list, err := Generate(t.Context(), 4, 1, 2, nil)
	require.ErrorIs(t, err, ErrShort)
	assert.Less(t, list.Len(), 41)
	checkEntries(t, list)
}

func TestGenerateRefuses(t *testing.T) {
	for _, c := range [][3]int{{1, 1, 1}, {5, 1, 1}, {4, 0, 3}, {4, 3, 2}, {3, 1, -1}, {4, 1, MaxH11 + 1}} {
		list, err := Generate(t.Context(), c[0], c[1], c[2], nil)
		require.Error(t, err, c)
		assert.Nil(t, list)
	}
}

func TestWritingStops(t *testing.T) {
	list := part(t, allOfDimension3, 1, 6)
	r, w := io.Pipe()
	require.NoError(t, r.Close())
	require.ErrorIs(t, list.WriteKS(t.Context(), w, nil), io.ErrClosedPipe)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	require.ErrorIs(t, list.WriteKS(ctx, new(bytes.Buffer), nil), context.Canceled)

	list = generate(t, 4, 1, 2, nil)
	list.levels[1][5].keys[0]++
	require.ErrorContains(t, list.WriteKS(t.Context(), io.Discard, nil), "not what the walk recorded")
}

func BenchmarkGenerate(b *testing.B) {
	for b.Loop() {
		generate(b, 4, 1, 6, nil)
	}
}

func BenchmarkWriteKS(b *testing.B) {
	list := generate(b, 4, 1, 6, nil)
	for b.Loop() {
		require.NoError(b, list.WriteKS(b.Context(), io.Discard, nil))
	}
}

func TestPolytopesWith26VerticesAreFound(t *testing.T) {
	skipIfShort(t)
	path := testenv.Data(t, "v26.gz")
	ours := map[normalform.Form]polyio.Header{}
	for p, err := range part(t, upToSeven, 6, 7).All(t.Context(), nil) {
		require.NoError(t, err)
		if len(p.Vertices) == 26 {
			ours[formOf(t, p.Vertices)] = p.Header
		}
	}
	assert.Len(t, ours, 14)
	for r, err := range polyio.ReadFile(path, nil) {
		require.NoError(t, err)
		if r.Header.H11 <= 7 {
			assert.Equal(t, *r.Header, ours[formOf(t, r.Points)], "line %d", r.Line)
		}
	}
}

func TestRecordsAreTheDualsOfTheList(t *testing.T) {
	list := generate(t, 4, 2, 2, nil)
	want := headers(t, list)
	for r, err := range list.Records() {
		require.NoError(t, err)
		n, err := lattice.NewPolytope(r.Points)
		require.NoError(t, err)
		m, err := n.OnSide(r.Side, lattice.M)
		require.NoError(t, err)
		require.Contains(t, want, formOf(t, m.Vertices()))
		delete(want, formOf(t, m.Vertices()))
	}
	assert.Empty(t, want)
}
