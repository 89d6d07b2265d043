package domain

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/prismatoid"
	"github.com/facetwork/facetwork/hopper/rational"
)

var (
	_ hopper.Domain  = Sphere{}
	_ hopper.Domain  = Box{}
	_ hopper.Domain  = Lattice{}
	_ hopper.Layered = Planes{}
	_ hopper.Placer  = Planes{}
)

// Box is the points whose coordinates are all from Low to High. A step that
// leaves it stops at its boundary, so facets often lie in its sides.
type Box struct{ Low, High float64 }

// Project implements [hopper.Domain].
func (b Box) Project(p []float64) {
	for i, x := range p {
		p[i] = max(b.Low, min(x, b.High))
	}
}

// Exact implements [hopper.Domain].
func (b Box) Exact(p []float64) rational.Point { return unmoved(b, p) }

// Lattice is the integer points whose coordinates are all from Low to High.
type Lattice struct{ Low, High int }

// Project implements [hopper.Domain].
func (l Lattice) Project(p []float64) {
	for i, x := range p {
		p[i] = max(float64(l.Low), min(math.Round(x), float64(l.High)))
	}
}

// Exact implements [hopper.Domain].
func (l Lattice) Exact(p []float64) rational.Point { return unmoved(l, p) }

// Random returns n of its points in dimension dim, drawn uniformly. They may
// repeat, and are seldom all vertices, which a flexible search does not mind.
func (l Lattice) Random(random *rand.Rand, n, dim int) [][]float64 {
	points, count := make([][]float64, n), float64(l.High)-float64(l.Low)+1
	for v := range points {
		for range dim {
			points[v] = append(points[v], float64(l.Low)+math.Floor(count*random.Float64()))
		}
	}
	return points
}

// Planes is the two hyperplanes on which the last coordinate is 1 or -1. Up to an
// affine map, it holds the vertices of every prismatoid.
type Planes struct{}

// Project implements [hopper.Domain].
func (Planes) Project(p []float64) { p[len(p)-1] = math.Copysign(1, p[len(p)-1]) }

// Exact implements [hopper.Domain].
func (d Planes) Exact(p []float64) rational.Point { return unmoved(d, p) }

// Fixed implements [hopper.Layered].
func (Planes) Fixed() int { return 1 }

// Place implements [hopper.Placer]. It maps the bases of a prismatoid to the planes.
func (Planes) Place(p *rational.Polytope) ([][]float64, error) {
	q, err := prismatoid.New(p)
	if err != nil {
		return nil, err
	}
	return q.Upright(), nil
}

// unmoved is Exact for a domain whose projection makes no rounding error.
func unmoved(d hopper.Domain, p []float64) rational.Point {
	projected := slices.Clone(p)
	d.Project(projected)
	if !slices.Equal(p, projected) {
		return nil
	}
	return rational.PointOf(p)
}

// Sphere is the unit sphere about the origin. Hardly any point of it has float
// coordinates, so floats within 1e-12 of it stand for a rational point that is
// exactly on it.
type Sphere struct{}

// Project implements [hopper.Domain].
func (Sphere) Project(p []float64) {
	length := floats.Norm(p, 2)
	if length == 0 {
		p[0], length = 1, 1
	}
	floats.Scale(1/length, p)
}

// Exact implements [hopper.Domain]. It projects p stereographically, in floats,
// and back again exactly. Floats divide alike on every machine, so a stored find
// always stands for the same polytope.
func (Sphere) Exact(p []float64) rational.Point {
	exact := rational.PointOf(p)
	if exact == nil || math.Abs(floats.Norm(p, 2)-1) > 1e-12 {
		return nil
	}
	one := big.NewRat(1, 1)
	if squaredNorm(exact).Cmp(one) == 0 {
		return exact
	}
	axis := pole(p)
	image := make([]float64, len(p))
	for i, x := range p {
		if i != axis {
			image[i] = x / (1 + math.Abs(p[axis]))
		}
	}
	// The image t comes from the point (2t, 1 - |t|²) / (1 + |t|²).
	exact = rational.PointOf(image)
	square := squaredNorm(exact)
	denominator := new(big.Rat).Add(one, square)
	for _, x := range exact {
		x.Add(x, x)
	}
	exact[axis].Sub(one, square)
	if p[axis] < 0 {
		exact[axis].Neg(exact[axis])
	}
	for _, x := range exact {
		x.Quo(x, denominator)
	}
	return exact
}

// pole returns the axis along which to project p: that of its largest coordinate
// which no other equals in size, or failing that of its largest. So Exact commutes
// with permutations and changes of sign wherever such a coordinate exists.
func pole(p []float64) int {
	sizes := make([]float64, len(p))
	for i, x := range p {
		sizes[i] = math.Abs(x)
	}
	axis, largest := floats.MaxIdx(sizes), 0.0
	for i, size := range sizes {
		if size > largest && floats.Count(func(x float64) bool { return x == size }, sizes) == 1 {
			axis, largest = i, size
		}
	}
	return axis
}

func squaredNorm(p rational.Point) *big.Rat {
	sum, square := new(big.Rat), new(big.Rat)
	for _, x := range p {
		sum.Add(sum, square.Mul(x, x))
	}
	return sum
}
