package backendtest

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
)

type options = triangulate.Options

var (
	// The "mother of all examples": two of its triangulations are not regular.
	mother  = []lattice.Point{{0, 0}, {4, 0}, {0, 4}, {1, 1}, {2, 1}, {1, 2}}
	cube    = []lattice.Point{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}}
	hexagon = []lattice.Point{{1, 0}, {1, 1}, {0, 1}, {-1, 0}, {-1, -1}, {0, -1}}
	// The cube's vertices about its centre.
	centred = []lattice.Point{
		{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1}, {-1, -1, 1}, {1, -1, 1}, {-1, 1, 1}, {1, 1, 1}, {0, 0, 0},
	}
)

var cases = []struct {
	name   string
	points []lattice.Point
	opts   *options
	want   int
}{
	{"point", []lattice.Point{{3, 4}}, nil, 1},
	{"lone simplex", []lattice.Point{{0, 0}, {5, 0}, {0, 7}}, &options{Fine: true, Regular: true}, 1},
	{"line", []lattice.Point{{0, 0}, {3, 3}, {1, 1}, {2, 2}, {7, 7}}, nil, 8},
	{"repeated points", []lattice.Point{{0, 0}, {1, 0}, {0, 0}, {0, 1}, {1, 1}, {1, 0}}, &options{Fine: true}, 2},
	{"flat square", []lattice.Point{{0, 0, 5}, {1, 0, 6}, {0, 1, 6}, {1, 1, 7}}, nil, 2},
	{"huge square", []lattice.Point{{0, 0}, {1 << 62, 1}, {1, 1 << 62}, {1 << 62, 1 << 62}}, &options{Regular: true}, 2},
	{"hexagon", hexagon, nil, 14},
	{"hexagon orbits", hexagon, &options{Orbits: true}, 3},
	{"hexagon orbits of rotations", hexagon, &options{Orbits: true, Symmetries: [][]int{{1, 2, 3, 4, 5, 0}}}, 4},
	{"symmetries without orbits", hexagon, &options{Symmetries: [][]int{{1, 2, 3, 4, 5, 0}}}, 14},
	{"mother", mother, nil, 18},
	{"mother regular", mother, &options{Regular: true}, 16},
	{"mother fine", mother, &options{Fine: true}, 8},
	{"mother fine regular", mother, &options{Fine: true, Regular: true}, 6},
	{"cube", cube, nil, 74},
	{"cube orbits", cube, &options{Orbits: true}, 6},
	{"cube star at a vertex", cube, &options{Star: true}, 8},
	{"cube star at the centre", centred, &options{Fine: true, Star: true}, 64},
}

// Run checks a back end.
func Run(t *testing.T, b triangulate.Backend) {
	t.Run("counts and listings", func(t *testing.T) { countsAndListings(t, b) })
	t.Run("flips and regularity", func(t *testing.T) { flipsAndRegularity(t, b) })
	t.Run("bad options", func(t *testing.T) { badOptions(t, b) })
	t.Run("stopping", func(t *testing.T) { stopping(t, b) })
}

func configuration(t *testing.T, points []lattice.Point) *triangulate.Configuration {
	c, err := triangulate.NewConfiguration(points)
	require.NoError(t, err)
	return c
}

func countsAndListings(t *testing.T, b triangulate.Backend) {
	for _, tc := range cases {
		t.Run(tc.name, func(t *testing.T) {
			c := configuration(t, tc.points)
			n, err := b.Count(t.Context(), c, tc.opts)
			require.NoError(t, err)
			assert.EqualValues(t, tc.want, n.Int64())

			seen := map[string]bool{}
			for tri, err := range b.All(t.Context(), c, tc.opts) {
				require.NoError(t, err)
				_, err = triangulate.NewTriangulation(t.Context(), c, tri.Simplices())
				require.NoError(t, err)
				require.False(t, seen[tri.String()], "listed twice: %v", tri)
				seen[tri.String()] = true
				if tc.opts != nil {
					assert.True(t, !tc.opts.Fine || tri.IsFine())
					assert.True(t, !tc.opts.Star || tri.IsStar())
				}
			}
			assert.Len(t, seen, tc.want)
		})
	}
}

func flipsAndRegularity(t *testing.T, b triangulate.Backend) {
	for _, tc := range []struct {
		points         []lattice.Point
		flips, regular int
	}{
		// Twice the edges of each flip graph.
		{mother, 2 * 30, 16}, {hexagon, 2 * 21, 14}, {cube, 2 * 152, 74}, {mother[:3], 0, 1},
	} {
		flips, regular := 0, 0
		for tri, err := range b.All(t.Context(), configuration(t, tc.points), nil) {
			require.NoError(t, err)
			found, err := b.Flips(t.Context(), tri)
			require.NoError(t, err)
			assert.ElementsMatch(t, tri.Flips(), found)
			flips += len(found)
			ok, err := b.IsRegular(t.Context(), tri)
			require.NoError(t, err)
			if ok {
				regular++
			}
		}
		assert.Equal(t, tc.flips, flips)
		assert.Equal(t, tc.regular, regular)
	}
}

func badOptions(t *testing.T, b triangulate.Backend) {
	for message, opts := range map[string]*options{
		"origin":          {Star: true},
		"not a permuta":   {Orbits: true, Symmetries: [][]int{{0, 1}}},
		"is no symmetry ": {Orbits: true, Symmetries: [][]int{{1, 0, 2, 3, 4, 5}}},
	} {
		_, err := b.Count(t.Context(), configuration(t, hexagon), opts)
		assert.ErrorContains(t, err, message)
	}
}

func stopping(t *testing.T, b triangulate.Backend) {
	var grid []lattice.Point
	for i := range int64(20) {
		grid = append(grid, lattice.Point{i % 4, i / 4})
	}
	c := configuration(t, grid)
	for tri, err := range b.All(t.Context(), c, &options{Fine: true}) {
		require.NoError(t, err)
		assert.Len(t, tri.Simplices(), 24)
		break
	}
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
	defer cancel()
	_, err := b.Count(ctx, c, &options{Regular: true}) // would take minutes
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}
