package hopper_test

import (
	"context"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/domain"
	"github.com/facetwork/facetwork/hopper/games"
	"github.com/facetwork/facetwork/hopper/rational"
)

// volumeGame maximises the volume of n points, with short turns.
func volumeGame(n, dim int) hopper.Game {
	return hopper.Game{
		Name: "volume", Dim: dim, Moves: []hopper.Move{hopper.Anneal{Steps: 3000}},
		Start:   func(random *rand.Rand) [][]float64 { return hopper.Sphere(random, n, dim) },
		Fitness: []hopper.Fitness{{Score: (*hopper.Shape).Volume, Step: 0.01}},
		Propose: func(s *hopper.Shape) hopper.Verdict { return hopper.Verdict{Real: s.Volume()} },
		Judge: func(ctx context.Context, p *rational.Polytope) (hopper.Verdict, error) {
			volume, err := p.Volume(ctx)
			if err != nil {
				return hopper.Verdict{}, err
			}
			return hopper.Verdict{Real: hopper.RoundDown(volume)}, nil
		},
	}
}

func inBox(points [][]float64) bool {
	return !slices.ContainsFunc(slices.Concat(points...), func(x float64) bool { return math.Abs(x) > 1 })
}

// triangleGame is the largest triangle in [-1,1]², in thousandths, which is 2,000.
func triangleGame() hopper.Game {
	game := volumeGame(3, 2)
	judge := game.Judge
	game.Admissible = func(s *hopper.Shape) bool { return inBox(s.Points()) }
	game.Fitness[0].Step = 0
	game.Propose = func(s *hopper.Shape) hopper.Verdict { return hopper.Verdict{Value: int(1000 * s.Volume())} }
	game.Judge = func(ctx context.Context, p *rational.Polytope) (hopper.Verdict, error) {
		area, err := judge(ctx, p)
		return hopper.Verdict{Value: int(1000 * area.Real)}, err
	}
	return game
}

// search returns the best find of a few turns, all of whose finds pass Verify.
func search(t *testing.T, game hopper.Game, opts hopper.Options) hopper.Result {
	opts.Turns = max(opts.Turns, 4)
	result, err := hopper.Search(t.Context(), game, &opts)
	require.NoError(t, err)
	require.NotNil(t, result.Best)
	for _, find := range result.Finds {
		require.NoError(t, game.Verify(t.Context(), find))
	}
	return result
}

func TestAValueThatDependsOnScaleIsNeverInflated(t *testing.T) {
	for name, pose := range map[string]func(*hopper.Game){
		"default rescaling": func(*hopper.Game) {},
		"no rescaling":      func(g *hopper.Game) { g.Rescale = (*hopper.Shape).Points },
		"box as the domain": func(g *hopper.Game) { g.Admissible, g.Domain = nil, domain.Box{Low: -1, High: 1} },
		"judge checks the box": func(g *hopper.Game) {
			judge := g.Judge
			g.Judge = func(ctx context.Context, p *rational.Polytope) (hopper.Verdict, error) {
				if !inBox(p.Floats()) {
					return hopper.Verdict{}, hopper.ErrInadmissible
				}
				return judge(ctx, p)
			}
		},
	} {
		game := triangleGame()
		pose(&game)
		best := search(t, game, hopper.Options{}).Best
		assert.True(t, inBox(best.Points), name)
		assert.LessOrEqual(t, best.Value, 2000, name)
		assert.GreaterOrEqual(t, best.Value, 1980, name)

		magnified := hopper.Find{Verdict: hopper.Verdict{Value: 8000}, Points: [][]float64{{-2, -2}, {2, -2}, {2, 2}}}
		assert.ErrorIs(t, game.Verify(t.Context(), magnified), hopper.ErrInadmissible, name)
	}
}

func TestDefaultRescalingSparesAGameOnTheBall(t *testing.T) {
	game := volumeGame(6, 3)
	game.Admissible = func(s *hopper.Shape) bool {
		return !slices.ContainsFunc(s.Points(), func(p []float64) bool { return p[0]*p[0]+p[1]*p[1]+p[2]*p[2] > 1 })
	}
	best := search(t, game, hopper.Options{}).Best
	assert.InDelta(t, 1.3, best.Real, 4./3-1.3)
}

func TestSphereVolumesAreTheKnownOnes(t *testing.T) {
	for n, want := range map[int]float64{8: math.Sqrt((475 + 29*math.Sqrt(145)) / 250), 9: 3 * math.Sqrt(2*math.Sqrt(3)-3)} {
		game := volumeGame(n, 3)
		game.Domain, game.Moves = domain.Sphere{}, nil
		best := search(t, game, hopper.Options{}).Best
		assert.LessOrEqual(t, best.Real, want)
		assert.InDelta(t, want, best.Real, 1e-7)
	}
}

func TestValuesAndGoalsMayBeNegativeOrZero(t *testing.T) {
	// A simplicial 4-polytope with 8 vertices has at least 14 facets.
	for offset, goal := range map[int]hopper.Goal{0: {Value: -14}, 14: {Real: new(0.0)}} {
		game := volumeGame(8, 4)
		game.Simplicial = true
		game.Fitness[0] = hopper.Fitness{Score: func(s *hopper.Shape) float64 { return -float64(len(s.Facets())) }}
		game.Propose = func(s *hopper.Shape) hopper.Verdict { return hopper.Verdict{Value: offset - len(s.Facets())} }
		game.Judge = func(_ context.Context, p *rational.Polytope) (hopper.Verdict, error) {
			return hopper.Verdict{Value: offset - len(p.Facets())}, nil
		}
		result := search(t, game, hopper.Options{Goal: goal})
		assert.True(t, result.Reached)
		assert.Equal(t, offset-14, result.Best.Value)
	}
}

func TestASearchReachesTheCube(t *testing.T) {
	for _, place := range []hopper.Domain{domain.Box{Low: -1, High: 1}, domain.Lattice{Low: -1, High: 1}} {
		game := volumeGame(8, 3)
		game.Domain, game.Fitness[0].Step = place, 0.3
		assert.Equal(t, 8.0, search(t, game, hopper.Options{}).Best.Real, "%T", place)
	}
}

func TestADegenerateStartIsJudgedAsItIs(t *testing.T) {
	game := volumeGame(5, 3)
	game.Fitness[0].Score = func(s *hopper.Shape) float64 { return -float64(len(s.Facets())) }
	game.Propose = func(s *hopper.Shape) hopper.Verdict { return hopper.Verdict{Value: -len(s.Facets())} }
	game.Judge = func(_ context.Context, p *rational.Polytope) (hopper.Verdict, error) {
		return hopper.Verdict{Value: -len(p.Facets())}, nil
	}
	pyramid := hopper.Start{Points: [][]float64{{0, 0, 0}, {7, 0, 1}, {0, 3, 2}, {14, 9, 8}, {1, 1, 5}}}
	assert.Equal(t, -5, search(t, game, hopper.Options{Starts: []hopper.Start{pyramid}}).Best.Value)
}

func TestEveryMoveKeepsTheSymmetry(t *testing.T) {
	group := func(generators ...[][]int64) *hopper.Group {
		g, err := hopper.NewGroup(generators...)
		require.NoError(t, err)
		return g
	}
	startFrom := func(game hopper.Game, points [][]float64) error {
		_, err := hopper.Search(t.Context(), game, &hopper.Options{Turns: 1, Starts: []hopper.Start{{Points: points}}})
		return err
	}
	sphere := volumeGame(9, 3)
	sphere.Domain = domain.Sphere{}
	sphere.Symmetry = group(hopper.SignedPermutation(-1, 2, 3), hopper.SignedPermutation(1, -2, 3))
	// This rotation of order 3 is no permutation, so floats do not apply it exactly.
	box := volumeGame(8, 3)
	box.Domain, box.Symmetry = domain.Box{Low: -1, High: 1}, group([][]int64{{0, -1, 0}, {1, -1, 0}, {0, 0, 1}})
	box.Admissible = func(s *hopper.Shape) bool { return inBox(s.Points()) }
	width, err := games.Width(12, 4)
	require.NoError(t, err)
	width.Symmetry = group(hopper.SignedPermutation(3, 2, 1, -4))
	for _, game := range []hopper.Game{sphere, box, width} {
		for _, move := range []hopper.Move{
			hopper.Anneal{Steps: 300, Resize: 0.2, Stretch: 0.5},
			hopper.Hop{Regions: 32}, hopper.Hop{Regions: 32, Rescale: true},
		} {
			game.Moves = []hopper.Move{move}
			pool := new(hopper.Pool)
			search(t, game, hopper.Options{Repository: pool, Flexible: game.Dim == 4})
			for _, entry := range pool.Entries() {
				// A start is refused unless it is symmetric.
				require.NoError(t, startFrom(game, entry.Points))
			}
		}
		lopsided := hopper.Find{Points: game.Start(rand.New(rand.NewPCG(1, 1)))}
		assert.ErrorContains(t, game.Verify(t.Context(), lopsided), "symmetry")
		assert.ErrorContains(t, startFrom(game, lopsided.Points), "symmetry")
	}
}

// If floats split the facets that the symmetry makes flat, they see a greater width than there is.
func TestOrbitsKeepTheirFacetsWhole(t *testing.T) {
	game, err := games.Width(48, 5, "density")
	require.NoError(t, err)
	game.Start, err = games.Prismatoids{Vertices: 48, Dim: 5, Round: true}.Start()
	require.NoError(t, err)
	game.Symmetry, err = hopper.NewGroup(
		hopper.SignedPermutation(-1, 2, 3, 4, 5), hopper.SignedPermutation(1, -2, 3, 4, 5),
		hopper.SignedPermutation(1, 2, -3, 4, 5), hopper.SignedPermutation(1, 2, 3, -4, 5))
	require.NoError(t, err)
	game.Moves = []hopper.Move{hopper.Anneal{Stretch: 0.75, Steps: 2000}}
	result, err := hopper.Search(t.Context(), game, &hopper.Options{Seed: 1, Turns: 1, Goal: hopper.Goal{Value: 6}})
	require.NoError(t, err)
	assert.InDelta(t, result.Best.Value, result.Fittest[0]/1e7, 0.5)
}

func TestGroups(t *testing.T) {
	g, err := hopper.NewGroup(hopper.SignedPermutation(-1, 2, 3), hopper.SignedPermutation(2, 3, 1),
		hopper.SignedPermutation(2, 1, 3))
	require.NoError(t, err)
	assert.Equal(t, 48, g.Order())
	for want, generator := range map[string][][]int64{
		"infinite": {{1, 1}, {0, 1}}, "invertible": hopper.SignedPermutation(1, 1),
		"2 by 2": {{1, 0}, {0}}, "dimension": {{1}},
	} {
		_, err := hopper.NewGroup(generator)
		assert.ErrorContains(t, err, want)
	}
}

func TestRealValuesAreRoundedDown(t *testing.T) {
	for fraction, want := range map[string]string{
		"2/3": "0.666666666666666", "-1/3": "-0.333333333333334", "9/2": "4.5", "0": "0",
	} {
		x, _ := new(big.Rat).SetString(fraction)
		low := hopper.RoundDown(x)
		assert.LessOrEqual(t, new(big.Rat).SetFloat64(low).Cmp(x), 0)
		assert.Positive(t, new(big.Rat).SetFloat64(math.Nextafter(low, 9)).Cmp(x))
		assert.Equal(t, want, hopper.Verdict{Real: low}.Decimal())
	}
}
