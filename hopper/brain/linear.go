package brain

// A regression is a logistic regression on the features of a plane. Only a checkpoint
// gives a brain this model.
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
