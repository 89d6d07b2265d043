package threefold

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/lattice/polyio"
	"github.com/facetwork/facetwork/triangulate"
)

// must turns an error into a panic, which fails the test with its place.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// reference is a threefold as CYTools computed it.
type reference struct {
	H11, H21      int
	Favourable    bool
	Points        []lattice.Point
	Simplices     [][]int
	Intersections [][4]int64
	C2            []int64
}

func references(tb testing.TB) (rows []reference) {
	file := must(os.Open(testenv.Data(tb, "threefolds.jsonl.gz")))
	defer func() { require.NoError(tb, file.Close()) }()
	for decoder := json.NewDecoder(must(gzip.NewReader(file))); decoder.More(); {
		var r reference
		require.NoError(tb, decoder.Decode(&r))
		rows = append(rows, r)
	}
	return rows
}

func familyOfPoints(tb testing.TB, points []lattice.Point) *Family {
	return must(NewFamily(tb.Context(), must(triangulate.NewConfiguration(points))))
}

func familyOf(tb testing.TB, n *lattice.Polytope) *Family {
	return must(NewFamily(tb.Context(), must(triangulate.ToricPoints(tb.Context(), n))))
}

// newton returns the M polytope of a weight system, or nil if it is not reflexive.
func newton(weights string) *lattice.Polytope {
	for r, err := range polyio.Read(strings.NewReader(weights), "weights", nil) {
		if err != nil {
			return nil
		}
		if p := must(lattice.NewPolytope(r.Points)); p.IsReflexive() {
			return p
		}
	}
	return nil
}

func familyOfWeights(tb testing.TB, weights string) *Family {
	return familyOf(tb, must(newton(weights).Dual()))
}

func ambientOf(tb testing.TB, f *Family, simplices [][]int) *Ambient {
	return must(f.Ambient(tb.Context(), must(triangulate.NewTriangulation(tb.Context(), f.config, simplices))))
}

func someAmbient(tb testing.TB, f *Family, seed uint64) *Ambient {
	t, _, err := triangulate.FineRegularStar(tb.Context(), f.config, &triangulate.Options{Seed: seed})
	require.NoError(tb, err)
	return must(f.Ambient(tb.Context(), t))
}

// randomAmbients returns FRSTs of polytopes with h11 up to a limit, from either
// side of random weight systems.
func randomAmbients(tb testing.TB, seed uint64, n, maxH11 int) (ambients []*Ambient) {
	random := rand.New(rand.NewPCG(seed, 0))
	for len(ambients) < n {
		w := [5]int{1 + random.IntN(6)}
		for i := 1; i < len(w); i++ {
			w[i] = w[i-1] + random.IntN(4*i)
		}
		p := newton(fmt.Sprintln(w[0]+w[1]+w[2]+w[3]+w[4], w[0], w[1], w[2], w[3], w[4]))
		if p == nil {
			continue
		}
		if random.IntN(2) == 0 {
			p = must(p.Dual())
		}
		if must(p.Hodge(tb.Context(), lattice.N)).H11 <= maxH11 {
			ambients = append(ambients, someAmbient(tb, familyOf(tb, p), random.Uint64()))
		}
	}
	return ambients
}

// contract returns the nonzero entries of the form with x in its last slot.
func contract(numbers []Intersection, x []int64) map[[2]int]int64 {
	matrix := map[[2]int]int64{}
	for _, number := range numbers {
		number.orderings(func(i, j, k int) {
			key := [2]int{i, j}
			if matrix[key] += number.Value * x[k]; matrix[key] == 0 {
				delete(matrix, key)
			}
		})
	}
	return matrix
}

func cube(numbers []Intersection, x []int64) (sum int64) {
	for key, value := range contract(numbers, x) {
		sum += value * x[key[0]] * x[key[1]]
	}
	return sum
}

func dot(a, b []int64) (sum int64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func randomClass(random *rand.Rand, n int) []int64 {
	return testenv.RandomPoints[[]int64](random, n, 1, 5)[0]
}
