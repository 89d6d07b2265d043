package hopper

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Whiten returns the vertices of s under the affine map that centres them and
// gives every principal component variance 1. In a [Layered] domain each layer is
// centred on its own, and keeps its last coordinates.
func (g *Game) Whiten(s *Shape) [][]float64 {
	points := s.Points()
	g.whiten(points)
	return points
}

func (g *Game) whiten(points [][]float64) {
	free := g.free()
	centred := mat.NewDense(len(points), free, nil)
	mean := make([]float64, free)
	for v, p := range points {
		clear(mean)
		count := 0.0
		for _, q := range points {
			if slices.Equal(p[free:], q[free:]) {
				addScaled(mean, 1, q)
				count++
			}
		}
		for i, sum := range mean {
			centred.Set(v, i, p[i]-sum/count)
		}
	}
	// The left singular vectors are the principal components, each of length 1.
	var svd mat.SVD
	if len(points) <= free || !svd.Factorize(centred, mat.SVDThin) {
		return
	}
	svd.UTo(centred)
	if g.Symmetry != nil {
		// Turned back to the old axes, the map commutes with every orthogonal symmetry.
		var axes mat.Dense
		svd.VTo(&axes)
		centred.Mul(centred, axes.T())
	}
	for v, p := range points {
		copy(p, centred.RawRowView(v))
		scale(p[:free], math.Sqrt(float64(len(points))))
	}
}

// rescale sets s to the hull of src as the game rescales it. It reports false if
// that leaves the domain or loses the symmetry.
func (g *Game) rescale(s, src *Shape) bool {
	rescale := g.Rescale
	if rescale == nil {
		rescale = g.Whiten
	}
	points := rescale(src)
	if !g.allows(points) {
		return false
	}
	if g.Domain != nil || g.Symmetry != nil {
		orbits, _ := g.Symmetry.orbits(points)
		points = clonePoints(points)
		g.resymmetrise(points, orbits)
	}
	return s.Build(points, false)
}

// resymmetrise puts the first point of each orbit back into the domain and the subspace
// that its stabiliser fixes, and makes the others its images.
func (g *Game) resymmetrise(points [][]float64, orbits []orbit) {
	for _, o := range orbits {
		g.confine(points[o.members[0].vertex], o.stabiliser)
		o.spread(points)
	}
}

// confine moves p to a point of the domain that the given symmetries fix, and
// reports whether it succeeded.
func (g *Game) confine(p []float64, stabiliser []matrix) bool {
	average(p, stabiliser)
	if g.Domain == nil {
		return true
	}
	g.Domain.Project(p)
	return fixes(stabiliser, p)
}
