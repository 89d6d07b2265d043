package hull

import (
	"bytes"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/testenv"
)

func sortedRows(m exact.Matrix) string {
	return fmt.Sprint(slices.SortedFunc(slices.Values(m), exact.Vector.Compare))
}

// lrs is by far the quicker peer on many random points.
var lrs, cddlib = []string{"lrs"}, []string{"cddexec_gmp", "--rep"}

// peerFacets asks a peer, in exact arithmetic, for the primitive inequalities.
func peerFacets(t *testing.T, peer []string, points [][]int64) exact.Matrix {
	var text bytes.Buffer
	fmt.Fprintf(&text, "V-representation\nbegin\n%d %d integer\n", len(points), len(points[0])+1)
	for _, p := range points {
		fmt.Fprintln(&text, 1, strings.Trim(fmt.Sprint(p), "[]"))
	}
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, peer[0]), peer[1:]...)
	cmd.Stdin = strings.NewReader(text.String() + "end\n")
	result, err := cmd.Output()
	require.NoError(t, err)
	// lrs starts again when its numbers overflow, and may print a row twice.
	body, _, _ := strings.Cut(string(result[bytes.LastIndex(result, []byte("begin\n")):]), "\nend")
	var facets exact.Matrix
	for _, line := range strings.Split(body, "\n")[2:] {
		var fractions []*big.Rat
		for _, field := range strings.Fields(line) {
			r, ok := new(big.Rat).SetString(field)
			require.True(t, ok, line)
			fractions = append(fractions, r)
		}
		row := exact.Integral(fractions)
		facets = append(facets, append(row[1:], row[0]))
	}
	slices.SortFunc(facets, exact.Vector.Compare)
	return slices.CompactFunc(facets, func(a, b exact.Vector) bool { return a.Compare(b) == 0 })
}

func TestAgainstPeers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 200 {
		d, n, peer := 1+random.IntN(5), 8+random.IntN(12), cddlib
		if i%20 == 0 { // more than one word of incidences
			d, n, peer = 4, 150, lrs
		}
		points := testenv.RandomPoints[[]int64](random, d, n, []int64{1, 2, 1000, 1 << 20, 1 << 61}[i/20%5])
		h, err := OfPoints(t.Context(), points, DefaultWork)
		if len(exact.MatrixOf(points).Homogenised().Independent()) <= d {
			require.ErrorIs(t, err, ErrFlat)
			continue
		}
		require.NoError(t, err)
		facets := peerFacets(t, peer, points)
		require.Equal(t, sortedRows(facets), sortedRows(h.Facets()), "%v", points)

		// A vertex is a point whose facets have rank d.
		want, got := map[string]bool{}, map[string]bool{}
		for _, x := range exact.MatrixOf(points).Homogenised() {
			through := slices.DeleteFunc(slices.Clone(facets), func(f exact.Vector) bool { return !f.Dot(x).IsZero() })
			if len(through.Independent()) == d {
				want[fmt.Sprint(x[:d])] = true
			}
		}
		for _, v := range h.Vertices {
			got[fmt.Sprint(points[v])] = true
		}
		require.Equal(t, want, got)
		require.Len(t, h.Vertices, len(want))
	}
}

func TestDegenerateWithManyVertices(t *testing.T) {
	var cube [][]int64
	for i := range int64(1 << 8) {
		cube = append(cube, []int64{i & 1, i >> 1 & 1, i >> 2 & 1, i >> 3 & 1, i >> 4 & 1, i >> 5 & 1, i >> 6 & 1, i >> 7})
	}
	h, err := OfPoints(t.Context(), cube, DefaultWork)
	require.NoError(t, err)
	assert.Len(t, h.Vertices, 256)
	assert.Equal(t, 16, h.NumFacets())
}

func TestWorkLimit(t *testing.T) {
	for _, radius := range []int64{1, 1 << 40} {
		_, err := OfPoints(t.Context(), testenv.RandomPoints[[]int64](rand.New(rand.NewPCG(2, 2)), 50, 100, radius),
			DefaultWork/16)
		assert.ErrorIs(t, err, ErrTooLarge)
	}
}
