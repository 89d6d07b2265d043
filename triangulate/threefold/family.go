package threefold

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
)

// Family holds what the threefolds of one polytope share: their divisors, and a
// basis of the classes of those. It is immutable and safe for concurrent use.
type Family struct {
	config *triangulate.Configuration
	hodge  lattice.Hodge
	origin int
	// toric lists the points whose divisors meet the threefold.
	toric []int
	// rays are the toric points, in a basis of the lattice that they generate,
	// and zero for the others. That lattice has the given index in N.
	rays  []ray
	index int
	// facets has for each point a bit for each facet through it.
	facets []uint64
	// dualLength[i][j] is the lattice length of the segment between the normals
	// of two facets. If they meet in a 2-face, that is its dual edge.
	dualLength [][]int64
	splitting
	divisorBasis
}

// NewFamily returns the family of a reflexive N polytope of dimension 4. The
// configuration holds its [triangulate.ToricPoints], in any order. It may also
// hold points interior to facets, which keep their indices and play no part.
func NewFamily(ctx context.Context, c *triangulate.Configuration) (*Family, error) {
	p, err := c.Hull()
	if err != nil {
		return nil, err
	}
	if p.Dim() != 4 || p.AmbientDim() != 4 {
		return nil, fmt.Errorf("a threefold needs a polytope of dimension 4 in Z^4, not of dimension %d in Z^%d",
			p.Dim(), p.AmbientDim())
	}
	f := &Family{config: c, origin: c.Index(make(lattice.Point, 4))}
	if f.hodge, err = p.Hodge(ctx, lattice.N); err != nil {
		return nil, err
	}
	if f.origin < 0 {
		return nil, errors.New("the origin is not among the points")
	}
	if err := f.placePoints(); err != nil {
		return nil, err
	}
	f.findComponents()
	if len(f.toric)-4+len(f.components)-f.numSplit != f.hodge.H11 {
		return nil, missingPoint(ctx, c, p)
	}
	if err := f.findRays(); err != nil {
		return nil, err
	}
	return f, f.chooseBasis()
}

// missingPoint names a toric point of p that c lacks.
func missingPoint(ctx context.Context, c *triangulate.Configuration, p *lattice.Polytope) error {
	all, err := triangulate.ToricPoints(ctx, p)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(all.Points(), func(x lattice.Point) bool { return c.Index(x) < 0 })
	return fmt.Errorf("%w: the lattice point %v of a 2-face is not among the points", ErrNotFine, all.Points()[i])
}

// placePoints finds the facets through each point.
func (f *Family) placePoints() error {
	// The dual of a polytope in skewed coordinates may overflow; in these it cannot.
	points, err := reduced(exact.MatrixOf(f.config.Points()), f.origin)
	if err != nil {
		return err
	}
	p, err := lattice.NewPolytope(points)
	if err != nil {
		return err
	}
	facets, err := p.Facets()
	if err != nil {
		return err
	}
	// A word is enough: no reflexive 4-polytope has more than 36 facets.
	f.facets = make([]uint64, len(points))
	f.dualLength = make([][]int64, len(facets))
	for i, facet := range facets {
		m := facet.Normal
		for v, x := range points {
			if m[0]*x[0]+m[1]*x[1]+m[2]*x[2]+m[3]*x[3] == -1 {
				f.facets[v] |= 1 << i
			}
		}
		f.dualLength[i] = make([]int64, len(facets))
		for j, other := range facets {
			for k := range m {
				f.dualLength[i][j] = exact.SmallGCD(f.dualLength[i][j], m[k]-other.Normal[k])
			}
		}
	}
	for v := range points {
		if f.isToric(v) {
			f.toric = append(f.toric, v)
		}
	}
	return nil
}

// reduced returns small images under GL(4,Z) of points, of which the one named
// is zero.
func reduced(points exact.Matrix, zero int) ([]lattice.Point, error) {
	frame := exact.NewFrame(append(exact.Matrix{points[zero]}, points...))
	images := make([]lattice.Point, len(points))
	for i, x := range frame.Local(points) {
		image, fits := x.Int64s()
		if !fits || !exact.Within(image, rayBits) {
			return nil, fmt.Errorf("%w: no coordinates within 2^%d were found for the points", lattice.ErrTooLarge, rayBits)
		}
		images[i] = image
	}
	return images, nil
}

// findRays writes the toric points in the lattice that they generate.
func (f *Family) findRays() error {
	points := exact.MatrixOf(f.config.Points()).Pick(f.toric)
	generators := points.Clone()
	generators.Hermite()
	inverse, index := generators[:4].Transpose().Adjugate()
	for i, x := range points {
		points[i] = inverse.Apply(x)
		for k, c := range points[i] {
			points[i][k] = c.Floor(index)
		}
	}
	images, err := reduced(append(points, make(exact.Vector, 4)), len(points))
	if err != nil {
		return err
	}
	f.rays = make([]ray, len(f.facets))
	for i, v := range f.toric {
		f.rays[v] = ray(images[i])
	}
	order, _ := index.Int64() // fits, since it divides the polytope's volume
	f.index = int(order)
	return nil
}

func (f *Family) isToric(point int) bool { return bits.OnesCount64(f.facets[point]) >= 2 }

// faceLength returns the length of the edge dual to the 2-face in which two
// facets meet, or 0 if the set holds another number of facets.
func (f *Family) faceLength(facets uint64) int64 {
	if bits.OnesCount64(facets) != 2 {
		return 0
	}
	return f.dualLength[bits.TrailingZeros64(facets)][bits.Len64(facets)-1]
}

// Configuration returns the points.
func (f *Family) Configuration() *triangulate.Configuration { return f.config }

// Origin returns the index of the origin, which stands for no divisor.
func (f *Family) Origin() int { return f.origin }

// Hodge returns the Hodge numbers.
func (f *Family) Hodge() lattice.Hodge { return f.hodge }

// FundamentalGroupOrder returns the order of the threefolds' fundamental group,
// which is 1 if they are simply connected. The group is N modulo the lattice
// that the points of the 2-faces generate (Batyrev and Kreuzer).
func (f *Family) FundamentalGroupOrder() int { return f.index }
