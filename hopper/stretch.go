package hopper

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// axes are the principal axes of some vertices, in the free coordinates.
type axes struct {
	centre     []float64
	directions [][]float64 // of length 1
	spreads    []float64   // the standard deviation along each
}

// principalAxes reports false if the decomposition fails.
func principalAxes(s *Shape, vertices uint64, free int) (a axes, ok bool) {
	n := bits.OnesCount64(vertices)
	a.centre = make([]float64, free)
	for v := range members(vertices) {
		addScaled(a.centre, 1/float64(n), s.Vertex(v))
	}
	var rows []float64
	for v := range members(vertices) {
		rows = append(rows, s.Vertex(v)[:free]...)
		addScaled(rows[len(rows)-free:], -1, a.centre)
	}
	var svd mat.SVD
	if !svd.Factorize(mat.NewDense(n, free, rows), mat.SVDThinV) {
		return a, false
	}
	var columns mat.Dense
	svd.VTo(&columns)
	a.spreads = svd.Values(nil)
	scale(a.spreads, 1/math.Sqrt(float64(n)))
	for k := range a.spreads {
		a.directions = append(a.directions, mat.Col(nil, k, &columns))
	}
	return a, true
}

// wholeLayers is the share of the changes along axes that stretch a whole layer.
// Each needs a new hull, and so costs as much as a round of steps.
const wholeLayers = 0.125

// alongAxes makes one round of the changes that Anneal.Stretch asks for.
func (a *annealer) alongAxes() {
	v, free := a.Random.IntN(a.current.NumVertices()), a.game.free()
	layer := a.game.layerOf(a.current, a.current.Vertex(v))
	axes, ok := principalAxes(a.current, layer, free)
	if !ok {
		return
	}
	someAxes := func() uint64 { return 1 + a.Random.Uint64N(1<<len(axes.spreads)-1) }
	if a.Random.Float64() < wholeLayers {
		a.stretch(layer, axes, someAxes())
		return
	}
	a.move(v, func(p []float64) {
		for k := range members(someAxes()) {
			addScaled(p[:free], axes.spreads[k]*a.length(a.decades-1)*a.Random.NormFloat64(), axes.directions[k])
		}
	})
}

// stretch tries a layer stretched or squeezed along the chosen axes, by one random factor.
func (a *annealer) stretch(layer uint64, axes axes, chosen uint64) {
	points, free := a.current.Points(), len(axes.centre)
	orbits, symmetric := a.game.Symmetry.orbits(points)
	if !symmetric {
		return
	}
	factor := math.Exp(a.length(1) * a.Random.NormFloat64())
	for v := range members(layer) {
		offset := slices.Clone(points[v][:free])
		addScaled(offset, -1, axes.centre)
		for k := range members(chosen) {
			addScaled(points[v][:free], (factor-1)*dot(offset, axes.directions[k]), axes.directions[k])
		}
	}
	a.game.resymmetrise(points, orbits)
	tooFar := slices.ContainsFunc(points, func(p []float64) bool { return norm(p) > a.reach })
	if !tooFar && a.game.allows(points) && a.trial.Build(points, false) {
		a.offer()
	}
}
