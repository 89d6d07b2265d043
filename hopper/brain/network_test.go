package brain

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"github.com/facetwork/facetwork/hopper"
)

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	for name, l := range everyGuide(t) {
		r := seeded(3)
		for i, c := range []struct{ vertices, planes, base, hint int }{{17, 9, -1, 500}, {5, 2, 0, 7}, {7, 3, 1, -1}} {
			q := randomQuestion(r, c.vertices, 3, c.planes, c.base)
			q.Hint = c.hint
			w := slices.Clone(l.current.Load().weights)
			loss := func() float64 {
				main, side := l.forward(w, q, hopper.Outcome(i))
				return main + side
			}
			clear(l.gradient)
			loss()
			l.work.propagate()
			gradient := slices.Clone(l.gradient)
			require.Greater(t, floats.Norm(gradient, 2), 0.1)
			step := 1
			if testing.Short() {
				step = 7
			}
			for j := 0; j < len(w); j += step {
				const h = 1e-5
				at := w[j]
				w[j] = at + h
				up := loss()
				w[j] = at - h
				down := loss()
				w[j] = at
				require.InDelta(t, (up-down)/(2*h), gradient[j], 1e-8+1e-6*math.Abs(gradient[j]), "%s, %+v, weight %d", name, c, j)
			}
		}
	}
}

// plain is the network of A.11 written token by token, for one plane, with nothing shared.
type plain struct {
	*transformer
	w []float64
}

func (p plain) linear(d dense, x []float64) (y []float64) {
	for row := range slices.Chunk(p.w[d.offset:][:d.size()], d.in+1) {
		y = append(y, floats.Dot(row[:d.in], x)+row[d.in])
	}
	return y
}

func (p plain) feedForward(layers []dense, x []float64) []float64 {
	for i, d := range layers {
		x = p.linear(d, x)
		for j, v := range x {
			if i < len(layers)-1 {
				x[j] = v / 2 * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(v+0.044715*v*v*v)))
			}
		}
	}
	return x
}

func plainNorm(x []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(x)), 1/math.Sqrt(floats.Dot(x, x)/float64(len(x))+normEpsilon), x)
}

func (p plain) stage(s stage, input [][]float64) (x [][]float64) {
	for _, token := range input {
		x = append(x, p.linear(s.embed, token))
	}
	width := s.embed.out
	key := width / p.Heads
	for _, layer := range s.layers {
		var kv [][]float64
		for _, token := range x {
			kv = append(kv, p.linear(layer.keyValue, plainNorm(token)))
		}
		for _, token := range x {
			q, mixed := p.linear(layer.query, plainNorm(token)), make([]float64, width)
			for h := 0; h < width; h += key {
				var scores []float64
				for _, other := range kv {
					scores = append(scores, floats.Dot(q[h:h+key], other[h:h+key])/math.Sqrt(float64(key)))
				}
				for i, other := range kv {
					floats.AddScaled(mixed[h:h+key], math.Exp(scores[i]-floats.LogSumExp(scores)), other[width+h:][:key])
				}
			}
			floats.Add(token, p.linear(layer.out, mixed))
		}
	}
	return x
}

// logits returns those of the outcome and those of the hint.
func (p plain) logits(q *hopper.Question, plane []float64) (outcome, hint []float64) {
	var bases [2][][]float64
	side := 0.
	for _, v := range q.Points {
		base := count(q.Layer != 0 && v[p.Dim-1] < 0)
		bases[base] = append(bases[base], v)
		side += floats.Dot(plane[:p.Dim], v) + plane[p.Dim]
	}
	plane = floats.ScaleTo(make([]float64, len(plane)), -math.Copysign(1, side), plane)
	var vertices [][]float64
	for base, code := range [][]float64{{1, 0}, {0, 1}} {
		for _, x := range p.stage(p.base, bases[base]) {
			floats.Add(x, p.feedForward(p.vertex, plainNorm(x)))
			vertices = append(vertices, append(x, code...))
		}
	}
	tag := func(x []float64, code ...float64) []float64 {
		return slices.Concat(x, make([]float64, p.joint.embed.in-len(x)-7), code)
	}
	top, bottom := float64(count(q.Layer == 1)), float64(count(q.Layer == -1))
	tokens := [][]float64{
		tag(p.feedForward(p.plane, plane), top, bottom, 0, 0, 0, 1, 0),
		tag(append(slices.Clone(plane[:p.Dim]), -plane[p.Dim]), top, bottom, 0, 0, 0, 0, 1),
	}
	mean := make([]float64, p.whole.embed.out)
	for i, x := range p.stage(p.whole, vertices) {
		floats.AddScaled(mean, 1/float64(len(vertices)), x)
		if i < len(bases[0]) {
			tokens = append(tokens, tag(x, 0, 0, 1, 0, 1, 0, 0))
		} else {
			tokens = append(tokens, tag(x, 0, 0, 0, 1, 1, 0, 0))
		}
	}
	return p.feedForward(p.head, p.stage(p.joint, tokens)[0]), p.feedForward(p.hintHead, mean)
}

func TestBatchedNetworkEqualsPlainOne(t *testing.T) {
	r := seeded(4)
	for _, c := range []struct {
		*Options
		vertices, planes, base, hint int
	}{
		{tiny(1, false), 11, 150, 1, 0}, {tiny(1, false), 70, 3, 0, 126}, {tiny(2, false), 4, 20, -1, 127},
		{tiny(3, false), 9, 17, 0, 128}, {Paper(5), 24, 9, -1, 64}, {tiny(1, false), 1, 1, -1, -1},
	} {
		c.Floor = 1e-12
		l := mustNew(t, c.Options)
		p := plain{l.current.Load().model.(*transformer), normal(r, len(l.gradient))}
		floats.Scale(1/math.Sqrt(float64(c.Hidden)), p.w)
		setWeights(l, p.w)
		q := randomQuestion(r, c.vertices, c.Dim, c.planes, c.base)
		q.Hint = c.hint
		if c.vertices == 1 {
			q.Planes[0][c.Dim]++
		}
		wantMain, wantSide := 0., 0.
		for i, got := range weigh(l, q) {
			outcome, hint := p.logits(q, q.Planes[i])
			require.InEpsilon(t, math.Exp(outcome[0]-floats.LogSumExp(outcome)), got, 1e-9, "%+v", c)
			wantMain += (floats.LogSumExp(outcome) - outcome[2]) / float64(c.planes)
			if c.hint >= 0 {
				wantSide = floats.LogSumExp(hint) - hint[min(c.hint, 127)]
			}
		}
		main, side := l.forward(p.w, q, hopper.NoBetter)
		assert.InDelta(t, wantMain, main, 1e-9)
		assert.InDelta(t, wantSide, side, 1e-9)
	}
}

func TestVertexOrderAndPlaneSignDoNotMatter(t *testing.T) {
	for name, l := range everyGuide(t) {
		r := seeded(5)
		for trial := range 30 {
			q := randomQuestion(r, 4+r.IntN(30), 3, 20, trial%3-1)
			// A plane through the centroid has no side to be oriented by.
			centre := make([]float64, 3)
			for _, p := range q.Points {
				floats.AddScaled(centre, 1/float64(len(q.Points)), p)
			}
			q.Planes[0], q.Through[0] = planeThrough(r, [][]float64{centre, q.Points[0], q.Points[1]}), 3

			other := &hopper.Question{Layer: q.Layer, Through: make([]uint64, len(q.Planes))}
			for to, from := range r.Perm(len(q.Points)) {
				other.Points = append(other.Points, q.Points[from])
				for i, through := range q.Through {
					other.Through[i] |= through >> from & 1 << to
				}
			}
			for _, plane := range q.Planes {
				other.Planes = append(other.Planes, floats.ScaleTo(make([]float64, 4), -1, plane))
			}
			want := weigh(l, q)
			require.Greater(t, floats.Max(want), floats.Min(want)*(1+1e-6), name)
			require.InEpsilonSlice(t, want, weigh(l, other), 1e-9, name)
		}
	}
}

func TestFeaturesOfACube(t *testing.T) {
	// The plane x + y + z = 1 cuts the corner (1, 1, 1) off the cube.
	k := 1 / math.Sqrt(3)
	q := &hopper.Question{Layer: 1, Planes: [][]float64{{-k, -k, -k, k}}, Through: []uint64{1<<1 | 1<<2 | 1<<4}}
	for i := range 8 {
		q.Points = append(q.Points, []float64{float64(1 - i&1*2), float64(1 - i&2), float64(1 - i&4/2)})
	}
	var w workspace
	w.scene.set(&w.tape, q)
	m := w.scene.planes(&w.tape, 0, 1, true)
	want := []float64{k, k, k, -k, -0.5, 0, 1, 0, 0, 1, -1, 1, 0.25, 1. / 3, 1. / 9, 0, (k - 1) / (k + 1), -1, 1. / 3, 0}
	require.Len(t, want, m.rows)
	for i := range want {
		assert.InDelta(t, want[i], m.row(i)[0], 1e-12, i)
	}
}
