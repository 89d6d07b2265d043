package census

import (
	"context"
	"errors"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/normalform"
	"github.com/facetwork/facetwork/normalform/census/internal/testlist"
)

func data(tb testing.TB, name string) iter.Seq2[polyio.Record, error] {
	return polyio.ReadFile(testenv.Data(tb, name), nil)
}

func hullOf(t *testing.T, points []lattice.Point) *lattice.Polytope {
	p, err := lattice.NewPolytope(points)
	require.NoError(t, err)
	return p
}

func TestThreeDimensions(t *testing.T) {
	c, err := Take(t.Context(), data(t, "reflexive-3d.txt"), nil)
	require.NoError(t, err)
	s := c.Summary()
	require.Equal(t, []int64{4319, 33658, 344}, []int64{s.Polytopes, s.Facets, s.Unique})
	require.Equal(t, map[int]int64{
		1: 1, 2: 3, 3: 3, 4: 5, 5: 13, 6: 7, 7: 20, 8: 21, 9: 28, 10: 17, 11: 30, 12: 19, 13: 24, 14: 15, 15: 21, 16: 13,
		17: 14, 18: 9, 19: 12, 20: 15, 21: 8, 22: 7, 23: 11, 24: 5, 25: 2, 26: 3, 27: 5, 28: 2, 29: 2, 31: 5, 32: 1, 35: 3,
	}, s.NewByH11)
}

func TestH11EqualsKreuzerAndSkarke(t *testing.T) {
	for _, name := range []string{"ks-h11-1-to-5.txt.gz", "v26.gz"} {
		read := 0
		for r, err := range data(t, name) {
			require.NoError(t, err)
			p := hullOf(t, r.Points)
			for side, want := range map[lattice.Side]int{lattice.M: r.Header.H11, lattice.N: r.Header.H21} {
				if e, err := Describe(t.Context(), p, side); err != nil || e.H11 != want {
					t.Fatalf("%s:%d on side %v: h11 is %d, not %d (error %v)", name, r.Line, side, e.H11, want, err)
				}
			}
			if read++; read == 10_000 || testing.Short() && read == 1000 {
				break
			}
		}
	}
}

// More shears take the coordinates past each fast path's range in turn.
func TestEntriesDoNotDependOnCoordinates(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	records := testlist.Collect(t, testlist.Read(strings.Join(testlist.Records(t, 1, 30), "")))
	records = append(records, testlist.Collect(t, testlist.Read("3486 41 42 498 1162 1743\n84 1 1 12 28 42\n"))...)
	for _, r := range records {
		p := hullOf(t, r.Points)
		hodge, err := p.Hodge(t.Context(), r.Side)
		require.NoError(t, err)
		want, err := Describe(t.Context(), p, r.Side)
		require.NoError(t, err)
		require.Equal(t, hodge.H11, want.H11)
		for _, shears := range []int{5, 40, 70, 100, 160, 240} {
			got, err := Describe(t.Context(), hullOf(t, testlist.Skew(rng, p.Vertices(), shears)), r.Side)
			require.NoError(t, err)
			require.Equal(t, want.H11, got.H11)
			require.Equal(t, want.ID, got.ID)
			require.ElementsMatch(t, want.Facets, got.Facets)
		}
	}
}

func facetPoints(t *testing.T, p *lattice.Polytope) (all [][]lattice.Point) {
	faces, err := p.Faces(t.Context())
	require.NoError(t, err)
	for _, face := range faces[p.Dim()-1] {
		var points []lattice.Point
		for _, v := range face.Vertices {
			points = append(points, p.Vertices()[v])
		}
		all = append(all, points)
	}
	return all
}

func TestFacetsEqualAffineForms(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for i := range 400 {
		d, reach := []int{4, 4, 4, 3, 5}[i%5], []int64{1, 1, 2, 9}[i%4]
		points := make([]lattice.Point, 6+rng.IntN(map[int]int{3: 10, 4: 30, 5: 4}[d]))
		for j := range points {
			for range d {
				points[j] = append(points[j], rng.Int64N(2*reach+1)-reach)
			}
		}
		if i%20 == 0 { // a prism, one of whose facets has a vertex far out in the basis of the others
			points = nil
			for _, p := range [][3]int64{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 3 + 256*int64(i/20)}} {
				points = append(points, lattice.Point{p[0], p[1], p[2], 0}, lattice.Point{p[0], p[1], p[2], 1})
			}
		} else {
			points = testlist.Skew(rng, points, rng.IntN(3)*rng.IntN(50))
		}
		p := hullOf(t, points)
		forms, err := normalform.Facets(p)
		require.NoError(t, err)
		for f, points := range facetPoints(t, p) {
			want, err := normalform.Affine(hullOf(t, points))
			require.NoError(t, err)
			require.Equal(t, want, forms[f], "%v", points)
		}
	}
}

// The paper tells facets apart by the linear normal form of their pyramids.
func TestClassesAreThoseOfPyramids(t *testing.T) {
	byPyramid, byForm := map[normalform.Form]normalform.Form{}, map[normalform.Form]bool{}
	for i, r := range testlist.Collect(t, data(t, "ks-h11-1-to-5.txt.gz")) {
		if i%16 != 0 {
			continue
		}
		n, err := hullOf(t, r.Points).Dual()
		require.NoError(t, err)
		forms, err := normalform.Facets(n)
		require.NoError(t, err)
		for f, points := range facetPoints(t, n) {
			pyramid, err := normalform.Linear(hullOf(t, append(points, make(lattice.Point, 4))))
			require.NoError(t, err)
			if form, seen := byPyramid[pyramid]; seen {
				require.Equal(t, form, forms[f])
			}
			byPyramid[pyramid], byForm[forms[f]] = forms[f], true
		}
	}
	require.Len(t, byForm, len(byPyramid))
}

const quintic = "5 4\n1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n-1 -1 -1 -1\n"

func TestHeadersAreNotTrusted(t *testing.T) {
	lying := strings.Replace(quintic, "5 4", "5 4 M:6 5 N:126 5 H:7,1 [12]", 1)
	e := testlist.Collect(t, Scan(t.Context(), testlist.Read(lying), nil))[0]
	require.Equal(t, 101, e.H11)
	require.Equal(t, "[[0,0,0],[5,0,0],[0,5,0],[0,0,5]]", e.Facets[0].Form.String())
}

func TestAPolytopeCountsOnce(t *testing.T) {
	// The quintic from both sides, its mirror, and its quotient by a group of order 5.
	const mirror = "5 4\n4 -1 -1 -1\n-1 4 -1 -1\n-1 -1 4 -1\n-1 -1 -1 4\n-1 -1 -1 -1\n"
	const quotient = "5 4\n1 0 0 0\n0 1 0 0\n0 0 1 0\n1 2 3 5\n-2 -3 -4 -5\n"
	c := new(Census)
	var counted []bool
	for _, list := range []string{quintic, "5 1 1 1 1 1\n", mirror, quotient} {
		isNew, err := c.Add(testlist.Collect(t, Scan(t.Context(), testlist.Read(list), nil))[0])
		require.NoError(t, err)
		counted = append(counted, isNew)
	}
	require.Equal(t, []bool{true, false, true, true}, counted)
	s := c.Summary()
	require.Equal(t, []int64{3, 15, 1}, []int64{s.Polytopes, s.Facets, s.Repeats})
}

func TestAnotherDimensionIsRefused(t *testing.T) {
	_, err := Take(t.Context(), testlist.Read(quintic+"3 2\n1 0\n0 1\n-1 -1\n"), nil)
	require.ErrorIs(t, err, ErrDimension)
	require.ErrorContains(t, err, "in:7: ")
}

func TestTranslatedAndBadInput(t *testing.T) {
	var warnings []string
	list := "3 2\n1 0\n0 1\n-1 -2\n" + strings.Repeat("3 2\n3 5\n2 6\n1 4\n", 9) + "3 2\n5 0\n0 5\n-1 -1\n" + quintic
	c, err := Take(t.Context(), testlist.Read(list), &Options{Warn: func(msg string) { warnings = append(warnings, msg) }})
	require.ErrorIs(t, err, lattice.ErrNotReflexive)
	require.ErrorContains(t, err, "in:41: ")
	require.EqualValues(t, 2, c.Summary().Polytopes)
	require.EqualValues(t, 8, c.Summary().Repeats)
	require.Len(t, warnings, maxWarnings)
	require.Contains(t, warnings[0], "in:5: the polytope is reflexive only about the point [2 5]")

	_, err = Take(t.Context(), testlist.Read("[[1,0,1],[0,1,1],[-1,-1,1]]"), nil)
	require.ErrorContains(t, err, "extra coordinate")

	open := func(yield func(polyio.Record, error) bool) {
		yield(polyio.Record{Points: []lattice.Point{{1}, {-1}}, SideOpen: errors.New("no side is given")}, nil)
	}
	_, err = Take(t.Context(), open, nil)
	require.ErrorContains(t, err, "no side is given")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Take(ctx, testlist.Read(quintic), nil)
	require.ErrorIs(t, err, context.Canceled)
}

func TestFilterAgreesWithLattice(t *testing.T) {
	list := strings.Join(testlist.Records(t, 2, 80), "")
	for _, filter := range []lattice.Filter{
		{H11: lattice.Between(3, 9)}, {H21: lattice.Between(0, 50)}, {Vertices: lattice.Between(7, 9)}, {Favourable: new(false)},
	} {
		kept := 0
		for _, e := range testlist.Collect(t, Scan(t.Context(), testlist.Read(list), &Options{Filter: filter, Workers: 3})) {
			want, err := filter.Keeps(t.Context(), hullOf(t, e.Record.Points), e.Record.Side)
			require.NoError(t, err)
			require.Equal(t, want, e.Facets != nil)
			if want {
				kept++
			}
		}
		require.True(t, 0 < kept && kept < 80, "%+v keeps %d", filter, kept)
	}
}

func TestMostCommon(t *testing.T) {
	c, err := Take(t.Context(), testlist.Read(strings.Join(testlist.Records(t, 3, 300), "")), nil)
	require.NoError(t, err)
	all := testlist.Collect(t, c.Facets())
	slices.SortStableFunc(all, func(a, b Facet) int { return int(b.Count - a.Count) })
	for _, n := range []int{0, 1, 3, len(all), math.MaxInt} {
		best, err := MostCommon(c.Facets(), n)
		require.NoError(t, err)
		require.Equal(t, all[:min(n, len(all))], best)
	}
}

func BenchmarkTake(b *testing.B) {
	var polytopes int64
	for b.Loop() {
		c, err := Take(b.Context(), data(b, "v26.gz"), &Options{Workers: 1})
		require.NoError(b, err)
		polytopes += c.Summary().Polytopes
	}
	b.ReportMetric(float64(polytopes)/b.Elapsed().Seconds(), "polytopes/s")
}
