package polygon

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/facetwork/facetwork/triangulate/internal/front"
)

func rectangle(width, height int64) (points [][2]int64) {
	for x := range width + 1 {
		for y := range height + 1 {
			points = append(points, [2]int64{x, y})
		}
	}
	return points
}

func triangle(width, height int64) (points [][2]int64) {
	for _, v := range rectangle(width, height) {
		if v[0]*height+v[1]*width <= width*height {
			points = append(points, v)
		}
	}
	return points
}

func TestWidePolygonIsRefusedBeforeAnyWork(t *testing.T) {
	for _, points := range [][][2]int64{rectangle(40, 40), rectangle(9, 9), triangle(7, 84)} {
		_, err := Count(t.Context(), points, front.Limits{Memory: 2 << 30, Progress: func(int64, int64) {
			t.Fatal("the count has begun")
		}})
		assert.ErrorIs(t, err, front.ErrBudget)
		assert.ErrorContains(t, err, "too wide")
	}
}
