package games

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/prismatoid"
)

func randomLimit(t testing.TB, vertices int, random *rand.Rand) *limit {
	l := new(limit)
	require.True(t, l.read(start(must(Width(vertices, 5)), random)))
	return l
}

// cool takes steps that never add a ridge.
func (l *limit) cool(steps int, random *rand.Rand) {
	for range steps {
		l.step(l.ridges, random)
	}
}

// thin returns a very thin prismatoid, whose exact hull knows nothing of the limit.
func (l *limit) thin(t *testing.T) *prismatoid.Prismatoid {
	game := must(Width(24, 5))
	p, err := game.Polytope(t.Context(), l.points(1e-12))
	require.NoError(t, err)
	q, err := prismatoid.New(p)
	require.NoError(t, err)
	return q
}

func TestTheLimitCountsThePathsOfAThinPrismatoid(t *testing.T) {
	random, counts := rand.New(rand.NewPCG(4, 1)), map[int]bool{}
	for i := range 12 {
		l := randomLimit(t, 14+i, random)
		l.cool(100*i, random)
		q := l.thin(t)
		_, paths := crossings(&l.bases[0], &l.bases[1])
		require.Equal(t, 5, q.Width())
		assert.EqualValues(t, paths, q.Defect().Int64())
		counts[paths] = true
	}
	assert.Greater(t, len(counts), 6)
}

func TestStepsKeepTheLimitAsANewCountFindsIt(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 1))
	for _, vertices := range []int{12, 21, 40} {
		l, fresh := randomLimit(t, vertices, random), new(limit)
		for range 300 {
			l.step(l.ridges+random.IntN(3), random)
			fresh.set(l)
			fresh.update() // it also normalises, which must change no apex
			require.Equal(t, fresh.ridges, l.ridges)
			for base, d := range l.bases {
				require.Equal(t, fresh.bases[base].changes, d.changes)
				for k := range d.vertices {
					require.Positive(t, d.ear(k))
				}
			}
		}
	}
}

func TestAThickenedLimitReadsBackTheSame(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 1))
	for range 5 {
		l, again, s := randomLimit(t, 22, random), new(limit), new(hopper.Shape)
		l.cool(1000, random)
		l.update()
		require.True(t, s.Build(l.points(0.01), false))
		require.True(t, again.read(s))
		assert.Equal(t, l.ridges, again.ridges)
	}
}

func TestAWalkKeepsTheWidthAndADeletionIsCountedRight(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 1))
	l := randomLimit(t, 28, random)
	for step := 0; l.ridges > 0; step++ {
		require.Less(t, step, 200_000)
		if step%round == 0 {
			l.update()
		}
		l.stepAt(fromScratch, random)
	}
	for range 3 {
		before := l.points(1)
		l.walk(random)
		assert.NotEqual(t, before, l.points(1))
		assert.Equal(t, 6, l.thin(t).Width())

		smaller := l.withoutAVertex()
		_, paths := crossings(&smaller.bases[0], &smaller.bases[1])
		assert.Len(t, smaller.points(1), 27)
		q := smaller.thin(t)
		if paths == 0 {
			assert.Equal(t, 6, q.Width())
		} else {
			assert.EqualValues(t, paths, q.Defect().Int64())
		}
	}
}

func BenchmarkTorusStep(b *testing.B) {
	random := rand.New(rand.NewPCG(7, 1))
	l := randomLimit(b, 22, random)
	for step := 0; b.Loop(); step++ {
		if step%round == 0 {
			l.update()
		}
		l.step(l.ridges, random)
	}
}
