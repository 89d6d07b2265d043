package normalform_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/normalform"
)

func hullOf(tb testing.TB, points []lattice.Point) *lattice.Polytope {
	p, err := lattice.NewPolytope(points)
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

func linearOf(tb testing.TB, points []lattice.Point) normalform.Form {
	form, err := normalform.Linear(hullOf(tb, points))
	if err != nil {
		tb.Fatal(err)
	}
	return form
}

func affineOf(tb testing.TB, points []lattice.Point) normalform.Form {
	form, err := normalform.Affine(hullOf(tb, points))
	require.NoError(tb, err)
	return form
}

func readAll(tb testing.TB, name string) (all [][]lattice.Point) {
	for r, err := range polyio.ReadFile(testenv.Data(tb, name), nil) {
		require.NoError(tb, err)
		all = append(all, r.Points)
	}
	return all
}

// agreeWithPALP compares normal forms entry for entry.
func agreeWithPALP(t *testing.T, program string, all [][]lattice.Point) {
	var input bytes.Buffer
	for _, points := range all {
		require.NoError(t, polyio.WritePALP(&input, points, ""))
	}
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, program), "-Nf")
	cmd.Stdin = &input
	output, err := cmd.Output()
	require.NoError(t, err)
	i := 0
	for r, err := range polyio.Read(bytes.NewReader(output), program, nil) {
		require.NoError(t, err)
		ours, err := linearOf(t, all[i]).Vertices()
		if err != nil || !slices.EqualFunc(ours, r.Points, slices.Equal) {
			t.Fatalf("polytope %v: ours %v (%v), PALP's %v", all[i], ours, err, r.Points)
		}
		i++
	}
	assert.Equal(t, len(all), i)
}

func TestKreuzerSkarkeAgainstPALP(t *testing.T) {
	names := []string{"reflexive-2d.txt", "reflexive-3d.txt", "ks-h11-1-to-5.txt.gz"}
	if testing.Short() {
		names = names[:2]
	}
	for _, name := range names {
		agreeWithPALP(t, "poly-4d.x", readAll(t, name))
	}
}

// Kreuzer and Skarke's records are what PALP's poly.x -N prints for them.
func TestTheRecordsWith26VerticesAreTheirOwnForms(t *testing.T) {
	if testing.Short() {
		t.Skip("reads a long list")
	}
	for _, record := range readAll(t, "v26.gz") {
		var image []lattice.Point
		for _, x := range slices.Backward(record) {
			image = append(image, lattice.Point{x[1], x[2] + x[0], -x[3], x[0]})
		}
		ours, err := linearOf(t, image).Vertices()
		if err != nil || !slices.EqualFunc(ours, record, slices.Equal) {
			t.Fatalf("the record %v has the form %v (%v)", record, ours, err)
		}
	}
}

func TestRandomPolytopesAgainstPALP(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var all [][]lattice.Point
	for len(all) < 500 {
		d := 2 + random.IntN(4)
		points := testenv.RandomPoints[lattice.Point](random, d, d+1+random.IntN(7), 1+random.Int64N(3))
		if hullOf(t, points).Dim() == d {
			all = append(all, hullOf(t, points).Vertices())
		}
	}
	agreeWithPALP(t, "poly.x", all)
}

func TestInvariance(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 400 {
		d := 1 + random.IntN(5)
		points := testenv.RandomPoints[lattice.Point](random, d, 1+random.IntN(10), 1+random.Int64N(2))
		for _, bits := range []int{5, 20, 33, 61} {
			image := testenv.Scramble(random, points, bits)
			require.Equal(t, linearOf(t, points), linearOf(t, image), "%v", image)
			for _, x := range image {
				x[0] += 1 << bits
			}
			require.Equal(t, affineOf(t, points), affineOf(t, image), "%v", image)
		}
	}
}

func TestInvarianceOnRealPolytopes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	all := readAll(t, "v26.gz")
	for i := 0; i < len(all); i += 200 {
		for _, bits := range []int{8, 40, 62} {
			require.Equal(t, linearOf(t, all[i]), linearOf(t, testenv.Scramble(random, all[i], bits)))
		}
	}
}

func TestDistinctPolytopesHaveDistinctForms(t *testing.T) {
	all, seen := readAll(t, "ks-h11-1-to-5.txt.gz"), map[normalform.Form]bool{}
	for _, points := range all { // these include free quotients, which share pairing matrices
		seen[linearOf(t, points)] = true
	}
	assert.Len(t, seen, len(all))
}

func TestFlatPolytopes(t *testing.T) {
	square := []lattice.Point{{0, 0}, {1, 0}, {0, 1}, {1, 1}}
	assert.Equal(t, affineOf(t, square), affineOf(t, []lattice.Point{{5, 0, 0}, {7, 3, 0}, {5, 0, 1}, {7, 3, 1}}))
	assert.NotEqual(t, affineOf(t, square), affineOf(t, []lattice.Point{{5, 0, 0}, {7, 4, 0}, {5, 0, 1}, {7, 4, 1}}))
	assert.Equal(t, "[[2,0]]", linearOf(t, []lattice.Point{{4, -6}}).String())
	assert.Equal(t, "[[]]", affineOf(t, []lattice.Point{{4, -6}}).String())
}

func TestFormsPastInt64(t *testing.T) {
	form := affineOf(t, []lattice.Point{{0, 0}, {1 << 62, 1}, {1, 1 << 62}})
	assert.Contains(t, form.String(), "21267647932558653966460912964485513215") // 2^124 - 1, the area
	_, err := form.Vertices()
	assert.ErrorIs(t, err, lattice.ErrOverflow)
	back, err := normalform.ParseKey(form.Key())
	require.NoError(t, err)
	assert.Equal(t, form, back)
	text, err := json.MarshalIndent(form, "", " ")
	require.NoError(t, err)
	var read normalform.Form
	require.NoError(t, json.Unmarshal(text, &read))
	assert.Equal(t, form, read)
	for _, bad := range []string{"", "[]", "[[1,2],[3]]", "[[1,2],[3,4]", "[[1,x]]", "[[1],[2,3,4]]"} {
		assert.Error(t, read.UnmarshalText([]byte(bad)), bad)
	}
}

// Keys may be stored, so these bytes must always read as this triangle.
func TestStoredKey(t *testing.T) {
	const key = "\x01\x04\x06\x02\x00\x00\x02\x01\x01"
	form, err := normalform.ParseKey(key)
	require.NoError(t, err)
	assert.Equal(t, "[[1,0],[0,1],[-1,-1]]", form.String())
	assert.Equal(t, key, linearOf(t, []lattice.Point{{0, 1}, {-1, -1}, {1, 0}}).Key())
	for _, bad := range []string{"", key[:len(key)-1], key + "\x00", "\x02" + key[1:], key[:len(key)-1] + "\x81"} {
		_, err := normalform.ParseKey(bad)
		assert.Error(t, err, "%q", bad)
	}
}

func TestAKeyWithASizePast64BitsIsRefused(t *testing.T) {
	const huge = "\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x01"
	for _, key := range []string{"\x01" + huge + "\x02", "\x01\x00" + huge} {
		_, err := normalform.ParseKey(key)
		assert.ErrorContains(t, err, "damaged")
	}
}

func FuzzParseKey(f *testing.F) {
	f.Add("\x01\x04\x06\x02\x00\x00\x02\x01\x01")
	f.Fuzz(func(t *testing.T, key string) {
		if form, err := normalform.ParseKey(key); err == nil {
			assert.Equal(t, key, form.Key())
			_, _ = form.Vertices()
			var read normalform.Form
			assert.NoError(t, read.UnmarshalText([]byte(form.String())))
		}
	})
}

func TestAutomorphisms(t *testing.T) {
	for _, tc := range []struct {
		points         []lattice.Point
		linear, affine int
	}{
		{[]lattice.Point{{1, 0}, {1, 1}, {0, 1}, {-1, 0}, {-1, -1}, {0, -1}}, 12, 12},
		{[]lattice.Point{{0, 0}, {1, 0}, {0, 1}, {1, 1}}, 2, 8},
		{[]lattice.Point{{0, 0, 3}, {2, 0, 3}, {0, 1, 3}, {2, 1, 3}}, 1, 4},
		{[]lattice.Point{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}, {-1, -1, -1, -1}}, 120, 120},
		// The quintic's free Z5 quotient keeps only the affine group of Z5.
		{[]lattice.Point{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {1, 2, 3, 5}, {-2, -3, -4, -5}}, 20, 20},
	} {
		p := hullOf(t, tc.points)
		linear, err := normalform.Automorphisms(p)
		require.NoError(t, err)
		assert.Len(t, linear, tc.linear)
		affine, err := normalform.AffineAutomorphisms(p)
		require.NoError(t, err)
		assert.Len(t, affine, tc.affine)
		assert.True(t, slices.IsSorted(affine[0].Vertices))
		for _, a := range affine {
			for i, v := range p.Vertices() {
				image, ok := a.Apply(v)
				assert.True(t, ok)
				assert.Equal(t, p.Vertices()[a.Vertices[i]], image)
			}
		}
	}
}

func TestTooSymmetric(t *testing.T) {
	simplex := []lattice.Point{make(lattice.Point, 14)}
	for i := range 14 {
		simplex = append(simplex, make(lattice.Point, 14))
		simplex[i+1][i] = 1
	}
	_, err := normalform.Linear(hullOf(t, simplex))
	assert.ErrorIs(t, err, lattice.ErrTooLarge)
}

func BenchmarkHullAndLinear(b *testing.B) {
	all := readAll(b, "v26.gz")
	for i := 0; b.Loop(); i++ {
		linearOf(b, all[i*7919%len(all)])
	}
}
