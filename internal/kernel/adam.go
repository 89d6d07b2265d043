package kernel

import "math"

// Adam is the optimiser of Kingma and Ba (arXiv:1412.6980, Algorithm 1).
type Adam struct {
	beta1, beta2, epsilon float64
	power1, power2        float64 // beta1 and beta2 to the number of steps
	steps                 int
	m, v                  []float64
}

// adamStep holds the factors of one update, in the order the assembly reads them.
type adamStep struct{ beta1, rest1, beta2, rest2, rate, epsilon float64 }

// NewAdam returns an optimiser for n weights.
func NewAdam(n int, beta1, beta2, epsilon float64) *Adam {
	return &Adam{beta1: beta1, beta2: beta2, epsilon: epsilon, power1: 1, power2: 1,
		m: make([]float64, n), v: make([]float64, n)}
}

// State returns the number of steps taken and the optimiser's own slices of first
// and second moments.
func (a *Adam) State() (steps int, m, v []float64) { return a.steps, a.m, a.v }

// Restore copies in what State returned. Later steps give the same bits as they
// would have in the optimiser it came from.
func (a *Adam) Restore(steps int, m, v []float64) {
	copy(a.m, m[:len(a.m)])
	copy(a.v, v[:len(a.v)])
	a.steps, a.power1, a.power2 = steps, 1, 1
	// Step uses only 1 - power, which is exactly 1 for a power this small.
	for i := 0; i < steps && max(a.power1, a.power2) > 1e-20; i++ {
		a.power1 = float64(a.power1 * a.beta1)
		a.power2 = float64(a.power2 * a.beta2)
	}
}

// Step moves the weights w against the gradient g.
func (a *Adam) Step(w, g []float64, rate float64) {
	m, v := a.m, a.v
	w, g = w[:len(m)], g[:len(m)]
	a.power1 = float64(a.power1 * a.beta1)
	a.power2 = float64(a.power2 * a.beta2)
	root := math.Sqrt(1 - a.power2)
	s := adamStep{a.beta1, 1 - a.beta1, a.beta2, 1 - a.beta2, rate * root / (1 - a.power1), a.epsilon * root}
	n := prefix(len(w))
	if n > 0 {
		adamAVX2(&w[0], &g[0], &m[0], &v[0], &s, n)
	}
	for i := n; i < len(w); i++ {
		m[i] = math.FMA(s.beta1, m[i], s.rest1*g[i])
		v[i] = math.FMA(s.beta2, v[i], s.rest2*(g[i]*g[i]))
		w[i] -= s.rate * m[i] / (math.Sqrt(v[i]) + s.epsilon)
	}
	a.steps++
	// The moments of a weight without gradient decay into subnormal numbers,
	// which many processors handle a hundred times slower.
	if a.steps%512 == 0 {
		for i := range m {
			if math.Abs(m[i]) < 1e-200 {
				m[i] = 0
			}
			if v[i] < 1e-200 {
				v[i] = 0
			}
		}
	}
}
