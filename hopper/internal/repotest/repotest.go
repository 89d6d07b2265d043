// Package repotest is the conformance suite of every [hopper.Repository].
package repotest

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/games"
)

// Game returns a small game with short turns, whose greatest value is 14.
func Game(tb testing.TB) hopper.Game {
	game, err := games.Monotone(7, 4)
	require.NoError(tb, err)
	game.Moves = []hopper.Move{hopper.Anneal{Steps: 1000}}
	return game
}

// Search returns the result of a few turns of a game, in memory.
func Search(tb testing.TB, game hopper.Game) hopper.Result {
	result, err := hopper.Search(tb.Context(), game, &hopper.Options{Turns: 2})
	require.NoError(tb, err)
	require.Greater(tb, len(result.Finds), 1)
	return result
}

// Run tests the empty repositories that open returns. What is put in may take a
// moment to show, as it does over a network.
func Run(t *testing.T, open func(*testing.T, hopper.Game) hopper.Repository) {
	game := Game(t)
	for name, test := range map[string]func(*testing.T, hopper.Game, hopper.Repository){
		"entries": entries, "finds": finds, "work": work, "search": search,
	} {
		t.Run(name, func(t *testing.T) { test(t, game, open(t, game)) })
	}
}

func await(t *testing.T, r hopper.Repository, ready func(hopper.State) bool) (state hopper.State) {
	require.Eventually(t, func() bool {
		var err error
		state, err = r.State(t.Context())
		return err == nil && ready(state)
	}, time.Minute, 5*time.Millisecond)
	return state
}

func entries(t *testing.T, game hopper.Game, r hopper.Repository) {
	random := rand.New(rand.NewPCG(1, 1))
	take := func(turns int64) *hopper.Entry {
		await(t, r, func(s hopper.State) bool { return s.Turns == turns })
		e, err := r.Take(t.Context(), 0, random)
		require.NoError(t, err)
		return e
	}
	assert.Nil(t, take(0))
	one := hopper.Work{Turns: 1}
	first := &hopper.Entry{ID: 1, Points: game.Start(random), Scores: []float64{1, 1}, Origin: "first", Enough: true}
	require.NoError(t, r.Put(t.Context(), hopper.Report{Child: first, Work: one}))
	assert.Equal(t, first, take(1))
	require.NoError(t, r.Put(t.Context(), hopper.Report{Parent: 1, Work: one}))
	assert.Equal(t, 1, take(2).Failures)
	second := &hopper.Entry{ID: 1<<63 | 1, Points: game.Start(random), Scores: []float64{2, 2}, Origin: "first"}
	require.NoError(t, r.Put(t.Context(), hopper.Report{Parent: 1, Child: second, Replaces: true, Improved: true, Work: one}))
	for range 10 {
		assert.Equal(t, second, take(3))
	}
}

func finds(t *testing.T, game hopper.Game, r hopper.Repository) {
	want := Search(t, game).Finds
	for _, f := range append([]hopper.Find{want[0]}, want...) {
		require.NoError(t, r.Record(t.Context(), f))
	}
	got := await(t, r, func(s hopper.State) bool { return len(s.Finds) >= len(want) }).Finds
	require.Len(t, got, len(want))
	for i, f := range got {
		assert.Equal(t, want[i].Verdict, f.Verdict)
		assert.Equal(t, want[i].Points, f.Points)
	}
}

func work(t *testing.T, _ hopper.Game, r hopper.Repository) {
	var agents errgroup.Group
	for range 20 {
		agents.Go(func() error { return r.Put(t.Context(), hopper.Report{Work: hopper.Work{Turns: 1, Evaluations: 7}}) })
	}
	require.NoError(t, agents.Wait())
	assert.EqualValues(t, 140, await(t, r, func(s hopper.State) bool { return s.Turns == 20 }).Evaluations)
}

func search(t *testing.T, game hopper.Game, r hopper.Repository) {
	result, err := hopper.Search(t.Context(), game, &hopper.Options{Goal: hopper.Goal{Value: 14}, Repository: r})
	require.NoError(t, err)
	assert.True(t, result.Reached)
	assert.NoError(t, game.Verify(t.Context(), *result.Best))
}
