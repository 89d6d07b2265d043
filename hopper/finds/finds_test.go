package finds

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/hopper/measure"
	"github.com/facetwork/facetwork/hopper/prismatoid"
)

// claims has the dimension, the vertices (facets for a path) and the value of each find.
var claims = map[string][3]int{
	"monotone-9-5.ext": {5, 9, 30}, "monotone-9-6.ext": {6, 9, 29},
	"monotone-10-5.ext": {5, 10, 42}, "monotone-11-5.ext": {5, 11, 56},
	"monotone-12-5.ext": {5, 12, 72}, "monotone-10-6.ext": {6, 10, 48}, "monotone-11-6.ext": {6, 11, 70},
	"monotone-10-7.ext": {7, 10, 40}, "monotone-11-7.ext": {7, 11, 68}, "diameter-12-5.ext": {5, 12, 7},
	"neighbourly-13-8.ext": {8, 13, 4},
	"prismatoid-20.ext":    {5, 20, 6}, "prismatoid-24.ext": {5, 24, 6}, "prismatoid-28.ext": {5, 28, 6},
}

func TestEveryFindIsWhatItClaims(t *testing.T) {
	require.Equal(t, slices.Sorted(maps.Keys(claims)), Names())
	for name, want := range claims {
		p, err := Read(t.Context(), name)
		require.NoError(t, err)
		got := [3]int{p.Dim(), len(p.Vertices())}
		switch game, _, _ := strings.Cut(name, "-"); game {
		case "monotone":
			got[1], got[2] = len(p.Facets()), len(measure.MonotonePath(p))
		case "diameter":
			got[1] = len(p.Facets())
			got[2], err = p.Diameter(t.Context())
			require.NoError(t, err)
		case "neighbourly":
			cyclic, err := measure.IsCyclic(p)
			require.NoError(t, err)
			assert.False(t, cyclic)
			got[2] = measure.Neighbourliness(p)
		default:
			q, err := prismatoid.New(p)
			require.NoError(t, err)
			got[2] = q.Width()
		}
		assert.Equal(t, want, got, name)
		text, err := files.ReadFile(name)
		require.NoError(t, err)
		assert.Regexp(t, `\* origin: .+\n\* command: .+ -seed `, string(text))
	}
}
