package eql

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

// Reseeding holds the batch and the dropout mask fixed.
func TestGradientAgainstFiniteDifferences(t *testing.T) {
	for _, batch := range []int{1, 19, 67} {
		d := sample(1, 50, 3, -1, 1, 0, quadric)
		dropped := everyUnit(1)
		dropped.Dropout = 0.3
		m := randomModel(2, d, 0, everyUnit(2), dropped, Dense(1, Tanh))
		o := &Options{Batch: batch}
		if batch == 67 {
			d.Weights, o.Loss = sample(5, 50, 1, 1, 9, 0, func(x []float64) float64 { return x[0] }).Y, Huber(0.5)
		}
		tr, err := newTrainer(m.net, newSamples(d, m.frame), o.recipe(), rand.NewPCG(3, 3))
		require.NoError(t, err)
		loss := func() float64 {
			tr.rng.Seed(4, 4)
			return tr.batchGradient()
		}
		loss()
		grad := slices.Clone(tr.grad)
		moving := 0
		for i, w := range m.net.w {
			const h = 1e-5
			m.net.w[i] = w + h
			up := loss()
			m.net.w[i] = w - h
			down := loss()
			m.net.w[i] = w
			require.InDelta(t, (up-down)/(2*h), grad[i], 1e-8+1e-6*math.Abs(grad[i]), "weight %d, batch %d", i, batch)
			if math.Abs(grad[i]) > 1e-5 {
				moving++
			}
		}
		require.Greater(t, moving, len(m.net.w)/4)
	}
}

// The errors are computed through Predict, which shares no code with a pass.
func TestSparsifierAgainstFiniteDifferences(t *testing.T) {
	d := sample(1, 150, 3, -1, 1, 0, quadric)
	m := randomModel(2, d, 0, everyUnit(1), Dense(1, Identity))
	var free []weight
	for r := range m.net.layers[0].rows {
		free = append(free, weight{0, r, r % 4}, weight{0, r, (r + 1) % 4})
	}
	free = append(free, weight{1, 0, 2})
	p := newSparsifier(m.net, free, newBlocks(newSamples(d, m.frame), 1000))
	p.linearise()
	k := len(free)
	grad, hess := make([]float64, k), make([]float64, k*k)
	for n, x := range d.X {
		slopes := make([]float64, k)
		for i, at := range free {
			w := m.net.at(at)
			old := *w
			*w = old + 1e-6
			up := m.Predict(x)
			*w = old - 1e-6
			slopes[i] = (up - m.Predict(x)) / 2e-6 / m.target.Scale
			*w = old
			grad[i] += slopes[i] * (m.Predict(x) - d.Y[n]) / m.target.Scale / 150
			for j := range i + 1 {
				hess[i*k+j] += slopes[i] * slopes[j] / 150
			}
		}
	}
	require.InDeltaSlice(t, grad, p.grad, 1e-8)
	require.InDeltaSlice(t, hess, p.hess, 1e-8)
}

func TestDropoutRateAndMean(t *testing.T) {
	mask := make([]float64, 100003)
	drawMask(mask, 0.1, rand.NewPCG(1, 1))
	zeros, sum := 0.0, 0.0
	for _, v := range mask {
		sum += v
		if v == 0 {
			zeros++
		}
	}
	require.InDelta(t, 0.1, zeros/100003, 0.004)
	require.InDelta(t, 1, sum/100003, 0.004)
}

func TestStepAndPredictDoNotAllocate(t *testing.T) {
	d := sample(1, 100, 22, -1, 1, 0, quadric)
	o, err := PaperOptions().withDefaults()
	require.NoError(t, err)
	for _, layers := range [][]Layer{o.allLayers(), {Dense(3, hypot), Dense(2, Div), Dense(1, Identity)}} {
		m := randomModel(1, d, 0, layers...)
		require.Zero(t, testing.AllocsPerRun(20, func() { m.Predict(d.X[0]) }))
		tr, err := newTrainer(m.net, newSamples(d, m.frame), o.recipe(), rand.NewPCG(1, 1))
		require.NoError(t, err)
		require.Zero(t, testing.AllocsPerRun(20, func() { err = tr.scheduledStep(1) }))
		require.NoError(t, err)
	}
}

func TestCompactKeepsTheFunction(t *testing.T) {
	d := sample(1, 30, 3, -1, 1, 0, quadric)
	for seed := range uint64(30) {
		m := randomModel(seed, d, 0.8, everyUnit(2), everyUnit(2), Dense(1, Identity))
		c := &Model{frame: m.frame, net: m.net.compact(0)}
		require.Less(t, len(c.net.w), len(m.net.w))
		for _, x := range d.X {
			require.InDelta(t, m.Predict(x), c.Predict(x), 1e-12)
		}
	}
}

func BenchmarkPredictPaper(b *testing.B) {
	d := sample(1, 100, 22, -1, 1, 0, quadric)
	m := randomModel(1, d, 0, PaperOptions().allLayers()...)
	for b.Loop() {
		m.Predict(d.X[0])
	}
}

func BenchmarkStepPaper(b *testing.B) {
	d := sample(1, 10000, 22, -1, 1, 0, quadric)
	for _, batch := range []int{32, 512} {
		b.Run(strconv.Itoa(batch), func(b *testing.B) {
			o := PaperOptions()
			o.Batch = batch
			m := randomModel(1, d, 0, o.allLayers()...)
			tr, err := newTrainer(m.net, newSamples(d, m.frame), o.recipe(), rand.NewPCG(1, 1))
			require.NoError(b, err)
			for b.Loop() {
				tr.step(o.Rate, true)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*batch), "ns/sample")
		})
	}
}
