package lattice_test

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
)

func hullOf(tb testing.TB, points ...lattice.Point) *lattice.Polytope {
	p, err := lattice.NewPolytope(points)
	require.NoError(tb, err)
	return p
}

var largest = []lattice.Point{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {21, 28, 36, 42}, {-63, -56, -48, -42}}

// invariants is what no change of coordinates may alter.
type invariants struct {
	Dim, Vertices, Facets, Points int
	Volume                        string
	Faces, PointsByDim            []int
}

func invariantsOf(t *testing.T, p *lattice.Polytope) invariants {
	v := invariants{Dim: p.Dim(), Vertices: len(p.Vertices()), Facets: p.NumFacets(), PointsByDim: make([]int, p.Dim()+1)}
	var err error
	v.Points, err = p.NumPoints(t.Context())
	require.NoError(t, err)
	volume, err := p.Volume(t.Context())
	require.NoError(t, err)
	v.Volume = volume.String()
	levels, err := p.Faces(t.Context())
	require.NoError(t, err)
	euler := 0
	for k, level := range levels {
		v.Faces, euler = append(v.Faces, len(level)), euler+len(level)*(1-2*(k%2))
	}
	require.Equal(t, 1, euler)
	groups, err := p.PointsByFace(t.Context())
	require.NoError(t, err)
	for _, g := range groups {
		v.PointsByDim[g.Dim] += len(g.Interior)
		require.Contains(t, levels[g.Dim], g.Face)
		require.True(t, p.Contains(g.Interior[0]))
	}
	return v
}

func TestLargestPolytope(t *testing.T) {
	for _, bits := range []int{0, 12, 40, 62} {
		p := hullOf(t, testenv.Scramble(rand.New(rand.NewPCG(1, 1)), largest, bits)...)
		v := invariantsOf(t, p)
		assert.Equal(t, 680, v.Points)
		assert.Equal(t, "3528", v.Volume)
		assert.Equal(t, 680-496, v.PointsByDim[3])
		h, err := p.Hodge(t.Context(), lattice.N)
		require.NoError(t, err)
		assert.Equal(t, lattice.Hodge{H11: 491, H21: 11, Favourable: true}, h)
	}
}

// Points are checked against a scan of the bounding box, and the volume against
// Ehrhart's theorem: it is the top finite difference of the dilates' points.
func TestAgainstBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 150 {
		d := 1 + random.IntN(4)
		points := testenv.RandomPoints[lattice.Point](random, d, 1+random.IntN(9), 2)
		p := hullOf(t, points...)
		var want []lattice.Point
		for i := range int(math.Pow(5, float64(d))) {
			x := make(lattice.Point, d)
			for j := range d {
				x[d-1-j], i = int64(i%5-2), i/5
			}
			// x is inside exactly when adding it changes no vertex.
			q := hullOf(t, append(slices.Clone(p.Vertices()), x)...)
			isOld := slices.ContainsFunc(p.Vertices(), func(v lattice.Point) bool { return slices.Equal(v, x) })
			inside := isOld || !slices.ContainsFunc(q.Vertices(), func(v lattice.Point) bool { return slices.Equal(v, x) })
			if inside {
				want = append(want, x)
			}
			require.Equal(t, inside, p.Contains(x))
		}
		got, err := p.Points(t.Context())
		require.NoError(t, err)
		require.Equal(t, want, got)

		counts := make([]int64, p.Dim()+1)
		for k := range counts {
			var dilate []lattice.Point
			for _, v := range points {
				x := slices.Clone(v)
				for j := range x {
					x[j] *= int64(k)
				}
				dilate = append(dilate, x)
			}
			n, err := hullOf(t, dilate...).NumPoints(t.Context())
			require.NoError(t, err)
			counts[k] = int64(n)
		}
		for ; len(counts) > 1; counts = counts[:len(counts)-1] {
			for k := range counts[1:] {
				counts[k] = counts[k+1] - counts[k]
			}
		}
		volume, err := p.Volume(t.Context())
		require.NoError(t, err)
		require.Equal(t, counts[0], volume.Int64(), "%v", points)

		facets, err := p.Facets()
		require.NoError(t, err)
		for _, f := range facets {
			least := int64(math.MaxInt64)
			for _, v := range points {
				distance := f.Offset
				for j := range v {
					distance += f.Normal[j] * v[j]
				}
				least = min(least, distance)
			}
			require.Zero(t, least)
		}
	}
}

func TestInvariantUnderMapsAndEmbeddings(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 100 {
		points := testenv.RandomPoints[lattice.Point](random, 1+random.IntN(4), 1+random.IntN(9), 2)
		want := invariantsOf(t, hullOf(t, points...))
		for _, bits := range []int{10, 30, 62} {
			require.Equal(t, want, invariantsOf(t, hullOf(t, testenv.Scramble(random, points, bits)...)), "%v", points)
			for i := range points {
				points[i] = append(slices.Clip(points[i]), 1)
			}
		}
	}
}

func agreeWithHeaders(t *testing.T, records func(func(polyio.Record, error) bool)) (n, favourable int) {
	for r, err := range records {
		require.NoError(t, err)
		h, err := hullOf(t, r.Points...).Hodge(t.Context(), r.Side)
		if err != nil || h.H11 != r.Header.H11 || h.H21 != r.Header.H21 {
			t.Fatalf("%s:%d: %+v, %v, but the header is %v", r.File, r.Line, h, err, r.Header)
		}
		n++
		if h.Favourable {
			favourable++
		}
	}
	return n, favourable
}

func TestHodgeNumbersOfKreuzerSkarke(t *testing.T) {
	n, favourable := agreeWithHeaders(t, polyio.ReadFile(testenv.Data(t, "ks-h11-1-to-5.txt.gz"), nil))
	assert.Equal(t, 6472, n)
	assert.Equal(t, 5+36+243+1185+4897, favourable)
	if !testing.Short() {
		n, _ = agreeWithHeaders(t, polyio.ReadFile(testenv.Data(t, "v26.gz"), nil))
		assert.Equal(t, 78468, n)
	}
}

func TestFourfoldsAgainstPALP(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "poly.x"), "-fgv")
	cmd.Stdin = strings.NewReader("6 1 1 1 1 1 1\n12 1 1 2 2 2 4\n12 1 1 1 3 3 3\n18 1 2 3 3 3 6\n24 1 1 1 1 8 12\n")
	output, err := cmd.Output()
	require.NoError(t, err)
	var withH21 int
	lines := bytes.Split(output, []byte("\n"))
	for i := 0; i+7 <= len(lines); i += 7 { // the numbers, the matrix's size, and its five rows
		size := bytes.Fields(lines[i+1])
		header := slices.Concat(size[0], []byte(" "), size[1], []byte(" "), lines[i][bytes.Index(lines[i], []byte("M:")):])
		record := bytes.Join(slices.Concat([][]byte{header}, lines[i+2:i+7]), []byte("\n"))
		n, _ := agreeWithHeaders(t, polyio.Read(bytes.NewReader(record), "PALP", nil))
		require.Equal(t, 1, n)
		if !bytes.Contains(header, []byte(",0,")) {
			withH21++
		}
	}
	assert.Positive(t, withH21)
}

func TestDualAndCentre(t *testing.T) {
	p := hullOf(t, largest...)
	dual, err := p.Dual()
	require.NoError(t, err)
	assert.Equal(t, invariantsOf(t, hullOf(t, dual.Vertices()...)), invariantsOf(t, dual))
	back, err := dual.Dual()
	require.NoError(t, err)
	assert.Equal(t, largest, back.Vertices())

	moved := hullOf(t, lattice.Point{0, 0}, lattice.Point{3, 0}, lattice.Point{0, 3})
	_, err = moved.Dual()
	assert.ErrorIs(t, err, lattice.ErrNotReflexive)
	centred, centre, err := moved.Centred()
	require.NoError(t, err)
	assert.True(t, centred.IsReflexive())
	assert.Equal(t, lattice.Point{1, 1}, centre)

	for _, points := range [][]lattice.Point{{{-2, -2}, {2, -2}, {0, 2}}, {{-1, 0}, {1, 0}}, {{0}}, {{0, 0}, {1, 0}, {0, 1}}} {
		_, _, err = hullOf(t, points...).Centred()
		assert.ErrorIs(t, err, lattice.ErrNotReflexive, "%v", points)
	}
}

func TestRefusals(t *testing.T) {
	_, err := lattice.NewPolytope(nil)
	assert.ErrorIs(t, err, lattice.ErrNoPoints)
	_, err = lattice.NewPolytope([]lattice.Point{{1, 2}, {3}})
	assert.ErrorContains(t, err, "point 2")
	_, err = lattice.NewPolytope([]lattice.Point{make(lattice.Point, lattice.MaxDim+1)})
	assert.ErrorIs(t, err, lattice.ErrTooLarge)

	huge := hullOf(t, []lattice.Point{{0, 0, 0}, {2e5, 0, 0}, {0, 2e5, 0}, {0, 0, 2e5}}...)
	_, err = huge.Points(t.Context())
	assert.ErrorIs(t, err, lattice.ErrTooLarge)
	_, err = hullOf(t, lattice.Point{math.MinInt64}, lattice.Point{math.MaxInt64}).NumPoints(t.Context())
	assert.ErrorIs(t, err, lattice.ErrTooLarge)

	// Reeve's tetrahedron is empty however tall.
	reeve := hullOf(t, []lattice.Point{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, math.MaxInt64}}...)
	assert.Equal(t, 4, invariantsOf(t, reeve).Points)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = huge.Faces(ctx)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestFilter(t *testing.T) {
	p := hullOf(t, largest...)
	for text, want := range map[string]bool{"": true, "491": true, "400-": true, "-490": false, "1-491": true, "11": false} {
		var f lattice.Filter
		require.NoError(t, f.H11.UnmarshalText([]byte(text)))
		got, err := f.Keeps(t.Context(), p, lattice.N)
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
	for _, f := range []lattice.Filter{{H21: lattice.Between(11, 11)}, {Vertices: lattice.Between(6, 9)},
		{H11: lattice.Between(11, 11), Favourable: new(false)}} {
		got, err := f.Keeps(t.Context(), p, lattice.M)
		require.NoError(t, err)
		assert.False(t, got)
	}
	for _, bad := range []string{"x", "5-3", "1-2-3", "1.5"} {
		assert.Error(t, new(lattice.Range).UnmarshalText([]byte(bad)), bad)
	}
}

func BenchmarkHodge(b *testing.B) {
	var all []*lattice.Polytope
	for r, err := range polyio.ReadFile(testenv.Data(b, "v26.gz"), nil) {
		require.NoError(b, err)
		if r.Line%50 == 1 {
			all = append(all, hullOf(b, r.Points...))
		}
	}
	for i := 0; b.Loop(); i++ {
		_, err := all[i%len(all)].Hodge(b.Context(), lattice.M)
		require.NoError(b, err)
	}
}
