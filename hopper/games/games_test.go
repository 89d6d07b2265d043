package games

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/prismatoid"
	"github.com/facetwork/facetwork/hopper/rational"
)

func must(game hopper.Game, err error) hopper.Game {
	if err != nil {
		panic(err)
	}
	return game
}

func start(game hopper.Game, random *rand.Rand) *hopper.Shape {
	for s := new(hopper.Shape); ; {
		if s.Build(game.Start(random), false) && (game.Admissible == nil || game.Admissible(s)) {
			return s
		}
	}
}

func TestFloatVerdictsAreTheExactOnesAndSurviveRescaling(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, game := range []hopper.Game{
		must(Monotone(9, 4)), must(Monotone(9, 6)), must(Neighbourly(8, 4, true)), must(Neighbourly(10, 6, false)),
		must(Width(12, 4)), must(Width(16, 5)),
	} {
		rescale := game.Rescale
		if rescale == nil {
			rescale = game.Whiten
		}
		for range 20 {
			s := start(game, random)
			require.NoError(t, game.Verify(t.Context(), hopper.Find{Verdict: game.Propose(s), Points: s.Points()}), game.Name)
			require.NoError(t, game.Verify(t.Context(), hopper.Find{Verdict: game.Propose(s), Points: rescale(s)}), game.Name)
		}
	}
}

func TestAFindOfAnotherSizeIsRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 1))
	for _, pair := range [][2]hopper.Game{
		{must(Monotone(9, 4)), must(Monotone(12, 4))},
		{must(Neighbourly(9, 4, true)), must(Neighbourly(6, 4, true))},
		{must(Width(12, 5)), must(Width(12, 4))},
	} {
		s := start(pair[1], random)
		find := hopper.Find{Verdict: pair[1].Propose(s), Points: s.Points()}
		require.NoError(t, pair[1].Verify(t.Context(), find))
		assert.Error(t, pair[0].Verify(t.Context(), find), pair[0].Name)
	}
}

func TestWidthMeasuresAgreeWithExactCounts(t *testing.T) {
	game, random := must(Width(18, 5, WidthFitness()...)), rand.New(rand.NewPCG(2, 1))
	require.Len(t, game.Fitness, 10)
	for range 20 {
		s := start(game, random)
		p, err := game.Polytope(t.Context(), s.Points())
		require.NoError(t, err)
		q, err := prismatoid.New(p)
		require.NoError(t, err)
		got := map[string]float64{}
		for _, m := range widthMeasures {
			_, got[m.name] = measurePaths(s, m.both, m.of)
		}
		assert.EqualValues(t, q.Defect().Int64(), got["defect"])
		_, got[Branching] = measurePaths(s, branching.both, branching.of)
		assert.Equal(t, got["defect"]-float64(secondNeighbours(p, q))/2, got[Branching])
		assert.EqualValues(t, q.ClosestPairs(), got["pairs"])
		assert.IsNonDecreasing(t, []float64{1, got["bottleneck"], got["ends"], got["facets"]})
		assert.LessOrEqual(t, float64(q.Width()-2), -got["mean-distance"])
	}
}

// secondNeighbours counts the facets two steps from a base. Those of a simplicial side have
// just two vertices off that base, and are next to a facet that has one.
func secondNeighbours(p *rational.Polytope, q *prismatoid.Prismatoid) (count int) {
	for _, base := range q.Bases() {
		off := func(f int) int {
			onBase := func(v int) bool { return slices.Contains(base, v) }
			return len(slices.DeleteFunc(slices.Clone(p.Facets()[f].Vertices), onBase))
		}
		for f, neighbours := range p.Adjacent() {
			if off(f) == 2 && slices.ContainsFunc(neighbours, func(g int) bool { return off(g) == 1 }) {
				count++
			}
		}
	}
	return count
}

// The counts of types are Grünbaum and Sreedharan's, and Altshuler and Steinberg's.
func TestSearchesReachKnownValues(t *testing.T) {
	for _, tc := range []struct {
		game hopper.Game
		goal hopper.Goal
		seed uint64 // any will do, and these are quick
	}{
		{must(Neighbourly(8, 4, true)), hopper.Goal{Value: 2, Kinds: 3}, 0},
		{must(Neighbourly(10, 6, false)), hopper.Goal{Value: 3}, 0},
		{must(Neighbourly(9, 4, true)), hopper.Goal{Value: 2, Kinds: 23}, 2},
		{must(Monotone(9, 5)), hopper.Goal{Value: 30}, 0},
		{must(Width(30, 5)), hopper.Goal{Value: 6}, 2},
	} {
		result, err := hopper.Search(t.Context(), tc.game, &hopper.Options{Goal: tc.goal, Turns: 500, Seed: tc.seed, Workers: 1})
		require.NoError(t, err)
		assert.True(t, result.Reached, tc.game.Name)
		assert.Equal(t, hopper.RandomOrigin, result.Best.Origin)
	}
}

func TestNoFourthNeighbourlyTypeWithEightVertices(t *testing.T) {
	game := must(Neighbourly(8, 4, true))
	game.Moves = []hopper.Move{hopper.Anneal{Steps: 2000}}
	result, err := hopper.Search(t.Context(), game, &hopper.Options{Goal: hopper.Goal{Value: 2, Kinds: 4}, Turns: 40})
	require.NoError(t, err)
	assert.Equal(t, 3, result.Kinds)
}

func TestSizesPastTheLimitsAreRefused(t *testing.T) {
	for _, size := range [][2]int{{5, 5}, {65, 5}, {9, 1}, {30, 17}, {60, 16}} {
		_, err := Monotone(size[0], size[1])
		assert.Error(t, err)
		_, err = Neighbourly(size[0], size[1], true)
		assert.Error(t, err)
		_, err = Width(size[0], size[1])
		assert.Error(t, err)
	}
	_, err := Width(24, 5, "luck")
	assert.ErrorContains(t, err, "luck")
}
