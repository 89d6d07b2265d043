package brain

import "math/rand/v2"

// Linear is a hopper.Guide that runs a logistic regression on 16 features of a
// plane, such as how it splits each base and how far it is from the centroid. It
// serves any dimension. Make one with [NewLinear]. All its methods may be called
// concurrently.
type Linear struct{ learner }

// NewLinear returns an untrained guide, which weighs all planes alike.
func NewLinear() *Linear {
	l := new(Linear)
	training := Training{Every: 32, Batch: 12, Replay: 4096, Rate: 0.01, Floor: 0.1}
	l.init(regression{}, Options{Training: training}, make([]float64, regressionLayer.size()), rand.New(rand.NewPCG(0, 0)))
	return l
}

type regression struct{}

var regressionLayer = dense{in: features, out: classes}

func (regression) encode(*tape, *scene)           {}
func (regression) sideLoss(*tape, *scene) float64 { return 0 }
func (regression) chunk() int                     { return 8 * lanes }

func (regression) logits(t *tape, s *scene, from, to int) *matrix {
	x := s.planes(t, from, to, true)
	// The equation's coefficients are not invariant, so leave their rows out.
	x.rows, x.value = features, x.value[(x.rows-features)*x.stride:]
	if t.training() {
		x.grad = x.grad[:len(x.value)]
	}
	return t.linear(regressionLayer, x)
}
