package hopper_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/games"
	"github.com/facetwork/facetwork/hopper/internal/repotest"
	"github.com/facetwork/facetwork/hopper/rational"
)

func TestPoolConforms(t *testing.T) {
	repotest.Run(t, func(*testing.T, hopper.Game) hopper.Repository { return new(hopper.Pool) })
}

func TestSeedFixesTheResultWhateverTheWorkers(t *testing.T) {
	for _, move := range []hopper.Move{hopper.Anneal{Steps: 300}, hopper.Hop{Regions: 16}} {
		game := repotest.Game(t)
		game.Moves = []hopper.Move{move}
		run := func(seed uint64, workers int) hopper.Result {
			result, err := hopper.Search(t.Context(), game, &hopper.Options{Seed: seed, Workers: workers, Turns: 60})
			require.NoError(t, err)
			result.Seconds, result.Best = 0, nil
			for i := range result.Finds {
				result.Finds[i].Seconds = 0
			}
			return result
		}
		assert.Equal(t, run(1, 1), run(1, 5))
		assert.NotEqual(t, run(1, 1), run(2, 1))
	}
}

func TestFailingFitnessLosesNoFind(t *testing.T) {
	for want, fail := range map[string]func() float64{"NaN": math.NaN, "panicked: oops": func() float64 { panic("oops") }} {
		game, calls, judged := repotest.Game(t), new(atomic.Int64), 0
		score, judge := game.Fitness[0].Score, game.Judge
		game.Fitness = []hopper.Fitness{{Score: func(s *hopper.Shape) float64 {
			if calls.Add(1) > 200 {
				return fail()
			}
			return score(s)
		}}}
		game.Judge = func(ctx context.Context, p *rational.Polytope) (hopper.Verdict, error) {
			verdict, err := judge(ctx, p)
			judged = max(judged, verdict.Value)
			return verdict, err
		}
		result, err := hopper.Search(t.Context(), game, &hopper.Options{Workers: 1})
		require.ErrorContains(t, err, want)
		require.NotNil(t, result.Best)
		assert.Equal(t, judged, result.Best.Value)
	}
}

func TestFloatsNeverDecide(t *testing.T) {
	game := repotest.Game(t)
	game.Propose = func(*hopper.Shape) hopper.Verdict { return hopper.Verdict{Value: 1000} }
	game.Moves = []hopper.Move{hopper.Anneal{Steps: 24}}
	result, err := hopper.Search(t.Context(), game, &hopper.Options{Goal: hopper.Goal{Value: 1000}, Turns: 3})
	require.NoError(t, err)
	assert.False(t, result.Reached)
	require.NoError(t, game.Verify(t.Context(), *result.Best))
	result.Best.Value++
	assert.Error(t, game.Verify(t.Context(), *result.Best))
}

func TestStopReturnsTheCauseAndTheFinds(t *testing.T) {
	ctx, stop := context.WithCancelCause(t.Context())
	enough := errors.New("enough")
	result, err := hopper.Search(ctx, repotest.Game(t), &hopper.Options{Progress: func(r hopper.Result) {
		if r.Best != nil {
			stop(enough)
		}
	}})
	stop(nil)
	assert.ErrorIs(t, err, enough)
	assert.NotEmpty(t, result.Finds)
}

func TestStopDoesNotWaitForTheJudge(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	game := repotest.Game(t)
	game.Judge = func(context.Context, *rational.Polytope) (hopper.Verdict, error) {
		stop()
		<-t.Context().Done()
		return hopper.Verdict{}, nil
	}
	result, err := hopper.Search(ctx, game, nil)
	assert.ErrorIs(t, err, context.Canceled)
	assert.Nil(t, result.Best)
}

func TestFlexibleSearchShedsVerticesAndKeepsTheOrigin(t *testing.T) {
	game, err := games.Width(14, 4)
	require.NoError(t, err)
	game.Moves = []hopper.Move{hopper.Anneal{Steps: 500}, hopper.Hop{Regions: 32}}
	start := hopper.Start{Origin: "mine", Points: game.Start(rand.New(rand.NewPCG(1, 1)))}
	result, err := hopper.Search(t.Context(), game,
		&hopper.Options{Goal: hopper.Goal{Value: 4, Vertices: 11}, Flexible: true, Starts: []hopper.Start{start}, Turns: 500})
	require.NoError(t, err)
	assert.True(t, result.Reached)
	assert.LessOrEqual(t, len(result.Best.Points), 11)
	assert.Equal(t, "mine", result.Best.Origin)
}

func TestBadGamesAreErrors(t *testing.T) {
	for want, spoil := range map[string]func(*hopper.Game, *hopper.Options){
		"dimension":     func(g *hopper.Game, _ *hopper.Options) { g.Dim = 99 },
		"needs Start":   func(g *hopper.Game, _ *hopper.Options) { g.Judge = nil },
		"random starts": func(g *hopper.Game, _ *hopper.Options) { g.Admissible = func(*hopper.Shape) bool { return false } },
		"negative":      func(_ *hopper.Game, o *hopper.Options) { o.Turns = -1 },
		"finite points": func(_ *hopper.Game, o *hopper.Options) { o.Starts = []hopper.Start{{Points: [][]float64{{1}}}} },
	} {
		game, opts := repotest.Game(t), &hopper.Options{Turns: 1}
		spoil(&game, opts)
		_, err := hopper.Search(t.Context(), game, opts)
		assert.ErrorContains(t, err, want)
	}
}

func TestPoolEvictsTheLeastImportantAndRetiresTheStuck(t *testing.T) {
	pool := &hopper.Pool{Size: 2, Patience: 2}
	ids := func() (ids []uint64) {
		for _, e := range pool.Entries() {
			ids = append(ids, e.ID)
		}
		return ids
	}
	for id, scores := range [][]float64{{3, 1}, {2, 2}, {1, 3}} {
		require.NoError(t, pool.Put(t.Context(), hopper.Report{Child: &hopper.Entry{ID: uint64(id + 1), Scores: scores}}))
	}
	assert.Equal(t, []uint64{1, 3}, ids())
	for range 2 {
		require.NoError(t, pool.Put(t.Context(), hopper.Report{Parent: 1}))
	}
	assert.Equal(t, []uint64{3}, ids())
}

func TestPoolKeepsTheSmallestThatAreEnough(t *testing.T) {
	pool := &hopper.Pool{Size: 2}
	for _, e := range []hopper.Entry{
		{ID: 1, Points: make([][]float64, 9), Scores: []float64{3}, Enough: true},
		{ID: 2, Points: make([][]float64, 6), Scores: []float64{9}},
		{ID: 3, Points: make([][]float64, 8), Scores: []float64{2}, Enough: true},
		{ID: 4, Points: make([][]float64, 7), Scores: []float64{1}, Enough: true},
	} {
		require.NoError(t, pool.Put(t.Context(), hopper.Report{Child: &e}))
	}
	kept := pool.Entries()
	require.Len(t, kept, 2)
	assert.Equal(t, []uint64{3, 4}, []uint64{kept[0].ID, kept[1].ID})
}

// sizes is a move that only notes how many vertices it is given.
type sizes struct{ seen *[]int }

func (m sizes) Play(t *hopper.Turn) { *m.seen = append(*m.seen, t.Shape().NumVertices()) }

// shedder is a move that sheds the first vertex, and notes the polytopes that it is then given.
type shedder struct{ shed, given *[][][]float64 }

func (m shedder) Play(t *hopper.Turn) { *m.given = append(*m.given, t.Shape().Points()) }

func (m shedder) Shed(t *hopper.Turn) {
	var s hopper.Shape
	if !s.Build(t.Shape().Points()[1:], false) {
		return
	}
	if score, ok := t.Score(&s); ok {
		t.Keep(&s, score)
		*m.shed = append(*m.shed, s.Points())
	}
}

func TestAShedderChoosesTheVertexOnlyWhenThereIsOneToShed(t *testing.T) {
	game, err := games.Width(20, 4)
	require.NoError(t, err)
	start := hopper.Start{Points: game.Start(rand.New(rand.NewPCG(1, 1)))}
	play := func(value int) (shed, given [][][]float64) {
		game.Moves = []hopper.Move{shedder{&shed, &given}}
		_, err := hopper.Search(t.Context(), game, &hopper.Options{
			Goal: hopper.Goal{Value: value, Vertices: 10}, Flexible: true, Turns: 4, Workers: 1,
			Starts: []hopper.Start{start},
		})
		require.NoError(t, err)
		require.Len(t, given, 4)
		return shed, given
	}
	shed, given := play(2)
	assert.Equal(t, given, shed)
	shed, _ = play(5) // no 4-prismatoid is so wide
	assert.Empty(t, shed)
}

func TestAPolytopeWithTheValueLosesOneVertexHoweverFarBehind(t *testing.T) {
	game, err := games.Width(20, 4)
	require.NoError(t, err)
	var seen []int
	game.Moves = []hopper.Move{sizes{&seen}}
	random := rand.New(rand.NewPCG(1, 1))
	opts := &hopper.Options{Goal: hopper.Goal{Value: 2, Vertices: 10}, Flexible: true, Turns: 16, Workers: 1}
	for _, vertices := range []int{20, 14} {
		start, err := games.Prismatoids{Vertices: vertices, Dim: 4, Round: true}.Start()
		require.NoError(t, err)
		opts.Starts = append(opts.Starts, hopper.Start{Points: start(random)})
	}
	_, err = hopper.Search(t.Context(), game, opts)
	require.NoError(t, err)
	// All sixteen turns are dealt before the first result is in.
	assert.Equal(t, []int{13, 19}, slices.Compact(slices.Sorted(slices.Values(seen))))
}
