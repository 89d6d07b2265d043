package brain

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/facetwork/facetwork/hopper"
)

// A rule says whether the only plane of a question is a good one.
type rule func(q *hopper.Question) bool

// cutsLittle holds if at most one vertex is on the plane's smaller side.
func cutsLittle(q *hopper.Question) bool {
	var sides [2]int
	for v, p := range q.Points {
		if q.Through[0]>>v&1 == 0 {
			sides[count(height(q.Planes[0], p) > 0)]++
		}
	}
	return min(sides[0], sides[1]) <= 1
}

// facesTheSpike holds if the normal that points away from the centroid makes an acute
// angle with the last vertex. Neither the plane alone nor the polytope alone says so.
func facesTheSpike(q *hopper.Question) bool {
	side, spike := 0., q.Points[len(q.Points)-1]
	for _, p := range q.Points {
		side += height(q.Planes[0], p)
	}
	return side*floats.Dot(spike, q.Planes[0][:len(spike)]) < 0
}

func onTargetBase(q *hopper.Question) bool {
	const evens = 0x5555555555555555
	return (bits.OnesCount64(q.Through[0]&evens) >= 2) == (q.Layer == 1)
}

func one(q *hopper.Question, i int) *hopper.Question {
	return &hopper.Question{Points: q.Points, Layer: q.Layer, Hint: q.Hint,
		Planes: q.Planes[i : i+1], Through: q.Through[i : i+1]}
}

// plant makes the polytopes for a rule, with from 8 to 12 vertices.
type plant struct {
	rule
	bases, spike bool
}

func (p plant) question(seed uint64, planes int) *hopper.Question {
	r := seeded(seed)
	q := randomQuestion(r, 8+r.IntN(5), 3, planes, count(p.bases)*(1-2*r.IntN(2)))
	if p.spike {
		v := normal(r, 3)
		q.Points = append(q.Points, floats.ScaleTo(v, 5/floats.Norm(v, 2), v))
	}
	return q
}

// teach shows g each polytope once, with its good planes and with its bad ones.
func (p plant) teach(g hopper.Guide, polytopes int) {
	for i := range polytopes {
		q := p.question(uint64(i), 12)
		for _, outcome := range []hopper.Outcome{hopper.Improved, hopper.NoBetter} {
			part := &hopper.Question{Points: q.Points, Layer: q.Layer, Hint: -1}
			for j := range q.Planes {
				if p.rule(one(q, j)) == (outcome == hopper.Improved) && len(part.Planes) < lanes {
					part.Planes, part.Through = append(part.Planes, q.Planes[j]), append(part.Through, q.Through[j])
				}
			}
			g.Learn(part, outcome)
		}
	}
}

// auc is the chance that g weighs a good plane above a bad one of the same polytope,
// on polytopes that teach never makes.
func (p plant) auc(g hopper.Guide) float64 {
	wins, pairs := 0., 0.
	for i := range 100 {
		q := p.question(1<<40+uint64(i), 40)
		var by [2][]float64
		for j, w := range weigh(g, q) {
			good := count(p.rule(one(q, j)))
			by[good] = append(by[good], w)
		}
		for _, good := range by[1] {
			for _, bad := range by[0] {
				wins, pairs = wins+float64(cmp.Compare(good, bad)+1)/2, pairs+1
			}
		}
	}
	return wins / pairs
}

func TestLearnsPlantedRules(t *testing.T) {
	changed := func(change func(*Options)) hopper.Guide {
		s := small(3)
		s.Every, s.Floor = 12, 1e-6
		change(s)
		return mustNew(t, s)
	}
	bare := func(s *Options) { s.Features = false }
	for _, c := range []struct {
		name string
		hopper.Guide
		plant
		polytopes int
		least     float64
	}{
		{"linear, sides", linear(t), plant{rule: cutsLittle}, 3000, 0.95},
		{"linear, bases", linear(t), plant{rule: onTargetBase, bases: true}, 3000, 0.95},
		{"small, sides", changed(func(*Options) {}), plant{rule: cutsLittle}, 1000, 0.95},
		{"no features, directions", changed(bare), plant{rule: facesTheSpike, spike: true}, 10000, 0.9},
		{"no features, bases", changed(bare), plant{rule: onTargetBase, bases: true}, 3000, 0.7},
		{"two joint layers, directions", changed(func(s *Options) { s.Features, s.Joint.Layers = false, 2 }),
			plant{rule: facesTheSpike, spike: true}, 6000, 0.9},
	} {
		t.Run(c.name, func(t *testing.T) {
			if testing.Short() && c.polytopes > 3000 {
				t.Skip("takes a second or more")
			}
			require.InDelta(t, 0.5, c.auc(c.Guide), 1e-12)
			c.teach(c.Guide, c.polytopes)
			auc := c.auc(c.Guide)
			assert.GreaterOrEqual(t, auc, c.least)
		})
	}
}

func TestLearnsTheHint(t *testing.T) {
	s := small(3)
	s.Every = 6
	l, r := mustNew(t, s), seeded(6)
	question := func() *hopper.Question {
		q := randomQuestion(r, 8, 3, 1, 0)
		q.Hint = 3
		if r.IntN(2) == 0 {
			q.Hint = 127 + r.IntN(1000)
			for _, p := range q.Points {
				p[0] *= 0.05
			}
		}
		return q
	}
	for i := range 6000 {
		l.Learn(question(), hopper.Outcome(i%classes))
	}
	loss := 0.
	for range 200 {
		_, side := l.forward(l.current.Load().weights, question(), hopper.Improved)
		loss += side / 200
	}
	assert.Less(t, loss, math.Ln2/2, "knowing only the two classes gives ln 2")
}

func TestWeightsAreChancesDespiteEvenBatches(t *testing.T) {
	g, r := linear(t), seeded(7)
	for range 60000 {
		q, outcome := randomQuestion(r, 8, 3, 1, 0), hopper.Infeasible+hopper.Outcome(count(r.IntN(5) == 0))
		if cutsLittle(q) && r.IntN(50) == 0 {
			outcome = hopper.Improved
		}
		g.Learn(q, outcome)
	}
	var by [2][]float64
	for range 500 {
		q := randomQuestion(r, 8, 3, 1, 0)
		good := count(cutsLittle(q))
		by[good] = append(by[good], weigh(g, q)...)
	}
	assert.InEpsilon(t, 0.02, stat.Mean(by[1], nil), 0.25)
	assert.InEpsilon(t, 0.1*float64(g.Stats().Samples[hopper.Improved])/60000, floats.Min(by[0]), 0.02, "the floor")
}

func TestReplayKeepsRareSamplesAndItsBound(t *testing.T) {
	s := tiny(1, true)
	s.Every, s.Batch, s.Replay = 100, 4, 10
	l, q := mustNew(t, s), randomQuestion(seeded(8), 6, 3, 100, 1)
	learn := func(n int, outcome hopper.Outcome) {
		for i := range n {
			q.Hint = i
			l.Learn(q, outcome)
		}
	}
	learn(3, hopper.Improved)
	learn(1000, hopper.NoBetter)
	require.Zero(t, l.Stats().Steps, "too few samples have improved")
	learn(1, hopper.Improved)
	learn(1000, hopper.NoBetter)
	assert.Equal(t, 11, l.Stats().Steps)
	assert.Equal(t, [3]uint64{4, 0, 2000}, l.Stats().Samples)
	assert.Len(t, l.replay.rings[hopper.Improved], 4)
	assert.Len(t, l.replay.rings[hopper.NoBetter], 10)

	first := q.Points[0][0]
	q.Points[0][0]++
	for _, kept := range l.replay.rings[hopper.NoBetter] {
		assert.GreaterOrEqual(t, kept.hint, 990)
		assert.Len(t, kept.through, maxPlanes)
		assert.Equal(t, first, kept.points[0], "a sample is a copy")
	}
	var drawn [classes]int
	for _, s := range l.batch {
		drawn[s.outcome]++
	}
	assert.Equal(t, [classes]int{2, 0, 2}, drawn)
}

// feed teaches g n samples that depend only on the seed.
func feed(g hopper.Guide, seed uint64, n int) {
	r := seeded(seed)
	for i := range n {
		q := randomQuestion(r, 4+r.IntN(9), 3, 1+r.IntN(9), r.IntN(3)-1)
		q.Hint = r.IntN(200) - 1
		g.Learn(q, hopper.Outcome(i%classes))
	}
}

func TestASeedFixesTheResult(t *testing.T) {
	run := func(seed uint64) []byte {
		s := small(3)
		s.Seed = seed
		b, err := New(s)
		require.NoError(t, err)
		feed(b, 9, 400)
		require.Positive(t, b.Stats().Steps)
		return checkpoint(t, b)
	}
	assert.Equal(t, run(1), run(1))
	assert.NotEqual(t, run(1), run(2))
}

func TestAgentsShareAGuide(t *testing.T) {
	for name, l := range everyGuide(t) {
		l.training.Every = 8
		before := l.current.Load()
		weights := slices.Clone(before.weights)
		var agents sync.WaitGroup
		for agent := range uint64(4) {
			agents.Go(func() {
				for i := range uint64(8) {
					feed(l, 100*agent+i, 15)
					assert.True(t, within(weigh(l, randomQuestion(seeded(i), 9, 3, 20, 1)), 1e-20, 1), name)
					data, err := l.MarshalBinary()
					assert.NoError(t, err)
					if agent == 0 && i < 4 {
						assert.NoError(t, l.UnmarshalBinary(data))
					}
				}
			})
		}
		agents.Wait()
		assert.Positive(t, l.Stats().Steps, name)
		assert.Equal(t, weights, before.weights, "training changed a published snapshot")
	}
}

func TestConcurrentAnswersEqualSerialOnes(t *testing.T) {
	for name, l := range everyGuide(t) {
		var agents sync.WaitGroup
		for agent := range 4 {
			q := randomQuestion(seeded(10), 5+7*agent, 3, 70, agent%2)
			want := weigh(l, q)
			agents.Go(func() {
				for range 5 {
					assert.Equal(t, want, weigh(l, q), name)
				}
			})
		}
		agents.Wait()
	}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	q, weights := randomQuestion(seeded(11), 12, 3, 70, 1), make([]float64, 70)
	for name, l := range everyGuide(t) {
		// The race detector makes a pool drop items at random, so take the best try.
		least := math.Inf(1)
		for range 20 {
			least = min(least, testing.AllocsPerRun(1, func() { l.Weigh(q, weights) }))
		}
		assert.Zero(t, least, name)
		l.replay.capacity = 1
		assert.Zero(t, testing.AllocsPerRun(10, func() { l.Learn(q, hopper.NoBetter) }), name)
	}
}

func TestMalformedQuestionsAreCountedAndIgnored(t *testing.T) {
	for name, damage := range map[string]func(*hopper.Question){
		"no points":      func(q *hopper.Question) { q.Points = nil },
		"no coordinates": func(q *hopper.Question) { q.Points[0] = nil },
		"ragged points":  func(q *hopper.Question) { q.Points[2] = q.Points[2][1:] },
		"short plane":    func(q *hopper.Question) { q.Planes[1] = q.Planes[1][1:] },
		"NaN":            func(q *hopper.Question) { q.Planes[1][3] = math.NaN() },
		"infinity":       func(q *hopper.Question) { q.Points[1][0] = math.Inf(-1) },
		"base":           func(q *hopper.Question) { q.Layer = 2 },
		"short Through":  func(q *hopper.Question) { q.Through = nil },
		"missing vertex": func(q *hopper.Question) { q.Through[0] = 1 << 6 },
	} {
		for _, l := range everyGuide(t) {
			q := randomQuestion(seeded(12), 6, 3, 2, 1)
			damage(q)
			assert.Equal(t, []float64{1, 1}, weigh(l, q), name)
			l.Learn(q, hopper.Improved)
			assert.Equal(t, Stats{Weights: len(l.gradient), Malformed: 2}, l.Stats(), name)
		}
	}
	l, r := mustNew(t, small(3)), seeded(13)
	l.Learn(randomQuestion(r, 6, 4, 2, 0), hopper.Improved)
	l.Learn(randomQuestion(r, 6, 3, 2, 0), 3)
	l.Learn(nil, hopper.Improved)
	l.Weigh(randomQuestion(r, 6, 3, 2, 0), nil)
	l.Weigh(randomQuestion(r, 6, 3, 0, 0), nil)
	l.Learn(randomQuestion(r, 6, 3, 0, 0), hopper.Infeasible)
	assert.Equal(t, Stats{Weights: len(l.gradient), Malformed: 4}, l.Stats())
}

func TestOptions(t *testing.T) {
	for want, change := range map[string]func(*Options){
		"Dim is 0":          func(s *Options) { *s = Options{} },
		"Joint.Layers is 0": func(s *Options) { s.Joint.Layers = 0 },
		"Replay is 5":       func(s *Options) { s.Replay = 5 },
		"Rate and Floor":    func(s *Options) { s.Rate = math.NaN() },
		"the limit is":      func(s *Options) { s.Heads, s.Joint = 8, Stage{16, 512} },
	} {
		s := small(5)
		change(s)
		_, err := New(s)
		assert.ErrorContains(t, err, want)
	}
	_, err := Paper(64).network()
	assert.NoError(t, err)

	// The least network has a plane wider than its tokens.
	s := small(3)
	s.Sizes, s.Every = Sizes{Dim: 3, Heads: 1, Base: Stage{0, 1}, Whole: Stage{0, 1}, Joint: Stage{1, 1}, Hidden: 1}, 1
	l := mustNew(t, s)
	feed(l, 14, 50)
	assert.Positive(t, l.Stats().Steps)

	s.Every = 0
	l = mustNew(t, s)
	feed(l, 14, 50)
	assert.Zero(t, l.Stats().Steps)
	assert.Empty(t, l.replay.rings[hopper.Improved])
}
