package separate

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/facetwork/facetwork/triangulate/threefold/internal/leastnorm"
)

const (
	// A generator counts as separated when its residual pairs with no other by
	// more than this share of what it pairs with the generator itself.
	rivalShare = 0.99
	// It counts as used up when this share of its squared length is left.
	leftShare = 1e-10
	// A projection gives up after this many steps for each generator.
	stepsEach = 3
)

// Cone is a list of generators, ready to be separated.
type Cone struct {
	// duals has the linear form that the metric pairs with each generator, and
	// gram the values of each form on all generators.
	duals, gram [][]float64
}

// New takes generators of n coordinates, scaled so that one linear form is 1 on
// all of them. They must span the coordinates that they use. It returns nil if
// they are too ill-conditioned for floats.
func New(generators []leastnorm.Row, n int) *Cone {
	moments := make([]float64, n*n)
	for _, g := range generators {
		for _, s := range g {
			for _, t := range g {
				moments[s.Index*n+t.Index] += s.Value * t.Value
			}
		}
	}
	for k := range n {
		if moments[k*n+k] == 0 {
			moments[k*n+k] = 1
		}
	}
	var factors mat.Cholesky
	if !factors.Factorize(mat.NewSymDense(n, moments)) {
		return nil
	}
	var inverse mat.SymDense
	_ = factors.InverseTo(&inverse) // an inaccurate metric only makes worse guesses
	metric := mat.DenseCopyOf(&inverse)

	m := len(generators)
	c := &Cone{duals: matrix(m, n), gram: matrix(m, m)}
	for i, g := range generators {
		for _, t := range g {
			floats.AddScaled(c.duals[i], t.Value, metric.RawRowView(t.Index))
		}
		for j, other := range generators {
			c.gram[i][j] = other.Dot(c.duals[i])
		}
	}
	return c
}

func matrix(rows, columns int) [][]float64 {
	return slices.Collect(slices.Chunk(make([]float64, rows*columns), columns))
}

// Guess returns either a linear form that seems greater on generator i than on
// any other, or else generators in whose cone it seems to lie.
func (c *Cone) Guess(i int) (form []float64, support []int) {
	p := projection{gram: c.gram, target: i}
	pairings := make([]float64, len(c.gram))
	for range stepsEach * len(c.gram) {
		p.residual(pairings, c.gram)
		own := pairings[i]
		if own < leftShare*c.gram[i][i] {
			break
		}
		pairings[i] = 0
		if floats.Max(pairings) < rivalShare*own {
			form = make([]float64, len(c.duals[i]))
			p.residual(form, c.duals)
			return form, nil
		}
		if !p.add(c.closest(pairings)) {
			break
		}
	}
	return nil, p.support
}

// closest returns the generator at the least angle to a vector, given their pairings.
func (c *Cone) closest(pairings []float64) int {
	best, most := 0, 0.0
	for j, pairing := range pairings {
		if pairing > 0 && pairing*pairing > most*c.gram[j][j] {
			best, most = j, pairing*pairing/c.gram[j][j]
		}
	}
	return best
}
