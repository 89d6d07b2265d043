package twoface_test

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/twoface"
)

// reference is a polytope with its number of 2-face triangulations by CYTools, or 0.
type reference struct {
	H11     int
	Points  []lattice.Point
	TwoFace int64 `json:"two_face,string"`
}

func references(t testing.TB) []reference {
	file, err := os.Open(testenv.Data(t, "threefolds.jsonl.gz"))
	require.NoError(t, err)
	defer func() { require.NoError(t, file.Close()) }()
	text, err := gzip.NewReader(file)
	require.NoError(t, err)
	var rows []reference
	for decoder := json.NewDecoder(text); decoder.More(); {
		var r reference
		require.NoError(t, decoder.Decode(&r))
		rows = append(rows, r)
	}
	return rows
}

func configuration(t testing.TB, points []lattice.Point) *triangulate.Configuration {
	c, err := triangulate.NewConfiguration(points)
	require.NoError(t, err)
	return c
}

func toric(t testing.TB, vertices ...lattice.Point) *triangulate.Configuration {
	p, err := lattice.NewPolytope(vertices)
	require.NoError(t, err)
	c, err := triangulate.ToricPoints(t.Context(), p)
	require.NoError(t, err)
	return c
}

// restriction returns the triangles of a triangulation that lie in the 2-faces.
func restriction(t testing.TB, frst *triangulate.Triangulation) [][3]int {
	faces, err := frst.Configuration().Faces(t.Context(), 2)
	require.NoError(t, err)
	var triangles [][3]int
	for _, s := range frst.Faces(2) {
		holds := func(f []int) bool {
			return slices.Contains(f, s[0]) && slices.Contains(f, s[1]) && slices.Contains(f, s[2])
		}
		if slices.ContainsFunc(faces, holds) {
			triangles = append(triangles, [3]int(s))
		}
	}
	return triangles
}

func checkFRST(t testing.TB, two *twoface.Triangulation) {
	frst, heights, err := two.FRST(t.Context())
	require.NoError(t, err)
	require.True(t, frst.IsFine() && frst.IsStar())
	require.True(t, frst.Verify(triangulate.Certificate{Heights: heights}))
	require.Equal(t, restriction(t, frst), two.Triangles())
	if direct, err := triangulate.FromHeights(t.Context(), two.Configuration(), two.Heights()); err == nil {
		require.True(t, direct.Equal(frst))
	} else {
		require.ErrorIs(t, err, triangulate.ErrNotGeneric)
	}
}

func TestCountsEqualCYTools(t *testing.T) {
	random, compared := rand.New(rand.NewPCG(1, 1)), 0
	for _, r := range references(t) {
		if r.TwoFace == 0 {
			continue
		}
		compared++
		for _, points := range [][]lattice.Point{r.Points, testenv.Scramble(random, r.Points, 40)} {
			tally, err := twoface.Count(t.Context(), configuration(t, points), nil)
			require.NoError(t, err)
			assert.Equal(t, r.TwoFace, tally.Triangulations, "h11 = %d", r.H11)
		}
	}
	assert.Equal(t, 27, compared)
}

func TestClassesSumToGendlerEtAl(t *testing.T) {
	sums := make([]int64, 5)
	for p, err := range polyio.NPolytopes(testenv.Data(t, "ks-h11-1-to-5.txt.gz")) {
		require.NoError(t, err)
		hodge, err := p.Hodge(t.Context(), lattice.N)
		require.NoError(t, err)
		if hodge.H11 == len(sums) {
			break
		}
		tally, err := twoface.Count(t.Context(), toric(t, p.Vertices()...), &twoface.Options{Classes: true})
		require.NoError(t, err)
		sums[hodge.H11] += tally.Classes
	}
	assert.Equal(t, []int64{0, 5, 36, 274 + 1, 1760 + 14}, sums)
}

// leastImage names the orbit of a set of triangles.
func leastImage(triangles [][3]int, group [][]int) string {
	var images []string
	for _, perm := range group {
		var image []string
		for _, corners := range triangles {
			moved := []int{perm[corners[0]], perm[corners[1]], perm[corners[2]]}
			slices.Sort(moved)
			image = append(image, fmt.Sprint(moved))
		}
		slices.Sort(image)
		images = append(images, fmt.Sprint(image))
	}
	return slices.Min(images)
}

func TestListIsTheRestrictionsOfTheFRSTs(t *testing.T) {
	configurations := []*triangulate.Configuration{
		toric(t, lattice.Point{-1, -1}, lattice.Point{2, -1}, lattice.Point{-1, 2}),
		toric(t, lattice.Point{1, 0, 0}, lattice.Point{0, 1, 0}, lattice.Point{0, 0, 1}, lattice.Point{-6, -4, -1}),
		// Dimension 5, with a point inside a 3-face.
		toric(t, lattice.Point{1, 0, 0, 0, 0}, lattice.Point{0, 1, 0, 0, 0}, lattice.Point{0, 0, 1, 0, 0},
			lattice.Point{0, 0, 0, 1, 0}, lattice.Point{0, 0, 0, 0, 1}, lattice.Point{-1, -1, -1, -4, -4}),
	}
	for _, r := range references(t) {
		if r.H11 <= 7 {
			configurations = append(configurations, configuration(t, r.Points))
		}
	}
	for _, c := range configurations {
		symmetries, err := c.Symmetries()
		require.NoError(t, err)
		want, keys := map[string]bool{}, map[string]bool{}
		for frst, err := range triangulate.All(t.Context(), c, &triangulate.Options{Fine: true, Regular: true, Star: true}) {
			require.NoError(t, err)
			triangles := restriction(t, frst)
			want[fmt.Sprint(triangles)], keys[leastImage(triangles, symmetries)] = true, true
		}
		listed, representatives := 0, 0
		for two, err := range twoface.All(t.Context(), c, nil) {
			require.NoError(t, err)
			listed++
			if c.Dim() > 2 {
				require.True(t, want[fmt.Sprint(two.Triangles())])
				checkFRST(t, two)
			}
		}
		for _, err := range twoface.All(t.Context(), c, &twoface.Options{Classes: true}) {
			require.NoError(t, err)
			representatives++
		}
		assert.Equal(t, len(want), listed)
		assert.Equal(t, len(keys), representatives)
	}
}

func TestListingIsLazyAtAnySize(t *testing.T) {
	for _, r := range references(t) {
		if r.H11 < 35 || r.H11 > 100 {
			continue
		}
		listed := 0
		for two, err := range twoface.All(t.Context(), configuration(t, r.Points), &twoface.Options{Budget: 2000}) {
			require.NoError(t, err)
			listed++
			if listed == 3 {
				checkFRST(t, two)
				break
			}
		}
		assert.Equal(t, 3, listed)
	}
}

func TestRefusals(t *testing.T) {
	c := toric(t, lattice.Point{-1, -1, -1}, lattice.Point{3, -1, -1}, lattice.Point{-1, 3, -1}, lattice.Point{-1, -1, 3})
	tally, err := twoface.Count(t.Context(), c, &twoface.Options{Budget: 100})
	require.ErrorIs(t, err, triangulate.ErrBudget)
	assert.Positive(t, tally.Triangulations)

	points := c.Points()
	_, err = twoface.Count(t.Context(), configuration(t, points[:len(points)-1]), nil)
	assert.ErrorContains(t, err, "is missing")
	_, err = twoface.Count(t.Context(), configuration(t, points[1:]), nil)
	assert.ErrorContains(t, err, "need the origin")
	_, err = twoface.Count(t.Context(), configuration(t, []lattice.Point{{0, 0}, {2, 0}, {0, 2}}), nil)
	assert.ErrorIs(t, err, lattice.ErrNotReflexive)
}
