package separate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A generator counts as dependent on those before it if no more than this share
// of its squared length is orthogonal to them.
const dependence = 1e-13

// projection is the point nearest to the target in the cone of a few generators.
type projection struct {
	gram   [][]float64
	target int
	// The point combines the support with the weights, which are positive.
	support []int
	weights []float64
	// lower has the rows of the Cholesky factor of the support's Gram matrix.
	lower [][]float64
}

// residual sets dst to the image of the target less its projection, given the
// image of each generator under a linear map.
func (p *projection) residual(dst []float64, images [][]float64) {
	copy(dst, images[p.target])
	for k, j := range p.support {
		floats.AddScaled(dst, -p.weights[k], images[j])
	}
}

// coordinates returns those of generator j along the orthonormal axes that the
// factor has so far.
func (p *projection) coordinates(j int) []float64 {
	x := make([]float64, len(p.lower), len(p.lower)+1)
	for k, row := range p.lower {
		x[k] = (p.gram[j][p.support[k]] - floats.Dot(row[:k], x[:k])) / row[k]
	}
	return x
}

// factorise extends the factor to the whole support, and reports whether it can.
func (p *projection) factorise() bool {
	for _, j := range p.support[len(p.lower):] {
		row := p.coordinates(j)
		orthogonal := p.gram[j][j] - floats.Dot(row, row)
		if orthogonal <= dependence*p.gram[j][j] {
			return false
		}
		p.lower = append(p.lower, append(row, math.Sqrt(orthogonal)))
	}
	return true
}

// add puts generator j into the support and moves towards the projection on its
// span, dropping each generator whose weight reaches zero on the way. It reports
// false if rounding has made the support dependent.
func (p *projection) add(j int) bool {
	p.support, p.weights = append(p.support, j), append(p.weights, 0)
	for p.factorise() {
		best := p.coordinates(p.target)
		for k, row := range slices.Backward(p.lower) {
			best[k] /= row[k]
			floats.AddScaled(best[:k], -best[k], row[:k])
		}
		step, leaving := 1.0, -1
		for k, weight := range p.weights {
			if best[k] < 0 && weight < step*(weight-best[k]) {
				step, leaving = weight/(weight-best[k]), k
			}
		}
		for k, weight := range p.weights {
			p.weights[k] = max(weight+step*(best[k]-weight), 0)
		}
		if leaving < 0 {
			return true
		}
		p.support = slices.Delete(p.support, leaving, leaving+1)
		p.weights = slices.Delete(p.weights, leaving, leaving+1)
		p.lower = p.lower[:leaving]
	}
	return false
}
