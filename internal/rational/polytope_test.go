package rational_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/rational"
	"github.com/facetwork/facetwork/internal/testenv"
)

// randomPoints are by turns generic, crowded on a small grid, on two parallel hyperplanes, and
// within 10^-30 of a small grid.
func randomPoints(seed int) []rational.Point {
	random := rand.New(rand.NewPCG(1, uint64(seed)))
	dim := 2 + random.IntN(5)
	points := make([]rational.Point, dim+3+random.IntN(10))
	tiny, _ := new(big.Rat).SetString("1e-30")
	for i := range points {
		for j := range dim {
			x := big.NewRat(random.Int64N(3)-1, 1)
			switch kind := seed % 4; {
			case kind == 0:
				x.SetFrac64(random.Int64N(2e9)-1e9, 1+random.Int64N(1000))
			case kind == 2 && j == 0:
				x.SetInt64(int64(i % 2))
			case kind == 2:
				x.SetFrac64(random.Int64N(9), 3)
			case kind == 3 && random.IntN(8) == 0:
				x.Add(x, tiny)
			}
			points[i] = append(points[i], x)
		}
	}
	return points
}

func primitive(offset *big.Int, normal []*big.Int) string {
	row := exact.FromBigs(append([]*big.Int{offset}, normal...))
	row.MakePrimitive()
	return fmt.Sprint(row)
}

func TestHullAgreesWithLrs(t *testing.T) {
	lrs := testenv.Program(t, "lrs")
	degenerate := 0
	for seed, compared := 0, 0; compared < 1000; seed++ {
		points := randomPoints(seed)
		p, err := rational.New(t.Context(), points)
		if errors.Is(err, rational.ErrFlat) {
			continue
		}
		require.NoError(t, err)
		text := fmt.Appendf(nil, "V-representation\nbegin\n%d %d rational\n", len(points), p.Dim()+1)
		for _, point := range points {
			text = append(text, '1')
			for _, x := range point {
				text = append(text, " "+x.RatString()...)
			}
			text = append(text, '\n')
		}
		cmd := exec.CommandContext(t.Context(), lrs)
		cmd.Stdin = bytes.NewReader(append(text, "end\n"...))
		text, err = cmd.Output()
		require.NoError(t, err)
		// lrs starts again when its numbers overflow, and may print a row twice.
		text = text[bytes.LastIndex(text, []byte("H-representation")):]
		rows, err := rational.ReadInequalities(bytes.NewReader(text), "p.ine")
		require.NoError(t, err)
		var ours, theirs []string
		for _, row := range rows {
			theirs = append(theirs, primitive(row.Offset, row.Normal))
		}
		for _, f := range p.Facets() {
			ours = append(ours, primitive(f.Offset, f.Normal))
		}
		slices.Sort(ours)
		slices.Sort(theirs)
		require.Equal(t, slices.Compact(theirs), ours, "seed %d", seed)
		compared++
		if slices.ContainsFunc(p.Facets(), func(f rational.Facet) bool { return len(f.Vertices) > p.Dim() }) {
			degenerate++
		}
	}
	assert.Greater(t, degenerate, 300)
}

func TestPolarSwapsTheGraphsAndMatchesItsOwnHull(t *testing.T) {
	for seed := range 60 {
		p, err := rational.New(t.Context(), randomPoints(seed))
		if err != nil || p.Dim() > 4 {
			continue
		}
		polar, err := p.Centred().Polar(t.Context())
		require.NoError(t, err)
		assert.Equal(t, p.Adjacent(), polar.Edges())
		hull, err := rational.New(t.Context(), polar.Vertices())
		require.NoError(t, err)
		assert.Equal(t, hull.Edges(), polar.Edges())
		assert.Equal(t, fmt.Sprint(hull.Facets()), fmt.Sprint(slices.SortedFunc(slices.Values(polar.Facets()),
			func(a, b rational.Facet) int { return slices.Compare(a.Vertices, b.Vertices) })))
	}
}

func TestBadPointsAreErrors(t *testing.T) {
	for _, points := range [][][]float64{nil, {{}}, {{0, 0}, {1}}, {{0, 0}, {1, 1}, {2, 2}}, {{0}, {math.NaN()}},
		{{0}, {math.Inf(1)}}} {
		_, err := rational.FromFloats(t.Context(), points)
		assert.Error(t, err, "%v", points)
	}
	p, err := rational.FromFloats(t.Context(), [][]float64{{0, 0}, {1, 0}, {0, 1}})
	require.NoError(t, err)
	_, err = p.Polar(t.Context())
	assert.ErrorIs(t, err, rational.ErrOriginNotInterior)
}
