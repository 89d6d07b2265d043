package pivot_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/hopper/pivot"
	"github.com/facetwork/facetwork/hopper/rational"
)

// The hull shares no code with the walk, and small grids make vertices degenerate.
func TestWalkAgreesWithTheHull(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 0))
		dim := 2 + random.IntN(4)
		points := make([][]float64, dim+3+random.IntN(5))
		for i := range points {
			for range dim {
				points[i] = append(points[i], float64(random.IntN(3+int(seed%2)*100)))
			}
		}
		p, err := rational.FromFloats(t.Context(), points)
		if err != nil {
			continue
		}
		var rows []rational.Inequality
		on := make([][]int, len(p.Vertices()))
		for i, f := range p.Facets() {
			rows = append(rows, rational.Inequality{Normal: f.Normal, Offset: f.Offset})
			for _, v := range f.Vertices {
				on[v] = append(on[v], i)
			}
		}
		redundant := rational.Inequality{Normal: rows[1].Normal, Offset: new(big.Int).Add(rows[1].Offset, big.NewInt(1))}
		rows = append(rows, rows[0], redundant)
		edges, depth := 0, map[int]int{0: 0}
		for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
			for _, v := range p.Edges()[queue[0]] {
				if _, seen := depth[v]; !seen {
					depth[v], queue = depth[queue[0]]+1, append(queue, v)
				}
				edges++
			}
		}
		last := len(on) - 1
		got, err := pivot.Walk(t.Context(), rows, on[0], on[last], &pivot.Options{Workers: 1 + int(seed%3)})
		require.NoError(t, err)
		assert.Equal(t, []int{len(on), edges / 2, len(p.Facets()), depth[last], depth[last] + 1},
			[]int{got.Vertices, got.Edges, got.Facets, got.Distance, len(got.Path)}, "seed %d", seed)

		_, err = pivot.Walk(t.Context(), rows, on[0], on[last], &pivot.Options{AtLeast: depth[last] + 1})
		assert.ErrorIs(t, err, pivot.ErrTooClose)
		_, err = pivot.Walk(t.Context(), rows, on[0], on[last], &pivot.Options{MaxVertices: last})
		assert.ErrorIs(t, err, pivot.ErrTooLarge)
	}
}

func TestBadSystemsAreErrors(t *testing.T) {
	row := func(offset, x, y int64) rational.Inequality {
		return rational.Inequality{Normal: []*big.Int{big.NewInt(x), big.NewInt(y)}, Offset: big.NewInt(offset)}
	}
	strip := []rational.Inequality{row(0, 1, 0), row(0, 0, 1), row(1, -1, 0)}
	_, err := pivot.Across(t.Context(), strip, nil)
	assert.ErrorIs(t, err, pivot.ErrUnbounded)
	for _, rows := range [][]rational.Inequality{
		nil, {{}}, strip[:1], slices.Concat(strip, strip[:1]), append(strip, row(-1, 0, -1)),
	} {
		_, err := pivot.Across(t.Context(), rows, nil)
		assert.Error(t, err)
	}
}
