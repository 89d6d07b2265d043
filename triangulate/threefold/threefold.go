package threefold

import (
	"errors"
	"fmt"
	"slices"

	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/twoface"
)

// The ways in which a valid triangulation fails to be an FRST.
var (
	ErrNotFine    = errors.New("the triangulation is not fine")
	ErrNotStar    = errors.New("the triangulation is not star")
	ErrNotRegular = errors.New("the triangulation is not regular")
)

var errOtherPoints = errors.New("the triangulation is of another configuration")

// Threefold is the topology of a Calabi-Yau hypersurface: what Wall's theorem
// needs, and what depends only on how the 2-faces are triangulated. It is
// immutable and safe for concurrent use.
type Threefold struct {
	family *Family
	// toric has the numbers of the points' divisors, and all has those of the
	// components too.
	toric, all []Intersection
	c2         []int64
}

// Threefold returns the hypersurface of a fine star triangulation of the
// family's configuration. It does not decide whether that is regular, and so
// whether the hypersurface is projective; [Family.Ambient] does.
func (f *Family) Threefold(t *triangulate.Triangulation) (*Threefold, error) {
	cones, err := f.cones(t)
	if err != nil {
		return nil, err
	}
	return f.ofCones(cones), nil
}

// OfTwoFaces returns the hypersurface of a 2-face triangulation of the family's
// configuration, with no need for an FRST.
func (f *Family) OfTwoFaces(t *twoface.Triangulation) (*Threefold, error) {
	if t.Configuration() != f.config {
		return nil, errOtherPoints
	}
	triangles := t.Triangles()
	tuples := make([]tuple, len(triangles))
	for i, corners := range triangles {
		tuples[i] = tupleOf(corners[0], corners[1], corners[2], 0)
	}
	return f.ofTriangles(tuples), nil
}

// cones returns the simplices of a fine star triangulation without the origin.
func (f *Family) cones(t *triangulate.Triangulation) ([][4]int, error) {
	if t.Configuration() != f.config {
		return nil, errOtherPoints
	}
	cones := make([][4]int, len(t.Simplices()))
	used := make([]bool, len(f.rays))
	for i, simplex := range t.Simplices() {
		place := slices.Index(simplex, f.origin)
		if place < 0 {
			return nil, fmt.Errorf("%w: the simplex %v lacks the origin, point %d", ErrNotStar, simplex, f.origin)
		}
		copy(cones[i][:], simplex[:place])
		copy(cones[i][place:], simplex[place+1:])
		for _, v := range cones[i] {
			used[v] = true
		}
	}
	for v, x := range f.config.Points() {
		if f.isToric(v) && !used[v] {
			return nil, fmt.Errorf("%w: point %d, %v, is in no simplex", ErrNotFine, v, x)
		}
		if used[v] && !f.isToric(v) {
			return nil, fmt.Errorf("point %d, %v, is interior to a facet: its divisor misses the threefold, "+
				"so leave it out of the simplices, or give heights instead", v, x)
		}
	}
	return cones, nil
}

// facetsOf returns the four triples of a cone, each with the point left out.
func facetsOf(cone [4]int) [4]tuple {
	a, b, c, d := cone[0], cone[1], cone[2], cone[3]
	return [4]tuple{tupleOf(a, b, c, d), tupleOf(a, b, d, c), tupleOf(a, c, d, b), tupleOf(b, c, d, a)}
}

func (f *Family) ofCones(cones [][4]int) *Threefold {
	triangles := make([]tuple, 0, 4*len(cones))
	for _, cone := range cones {
		for _, t := range facetsOf(cone) {
			if f.triangleLength(t) > 0 {
				triangles = append(triangles, tupleOf(t.at(0), t.at(1), t.at(2), 0))
			}
		}
	}
	slices.Sort(triangles)
	return f.ofTriangles(slices.Compact(triangles))
}

// ofTriangles takes the sorted triangles of all 2-faces.
func (f *Family) ofTriangles(triangles []tuple) *Threefold {
	x := &Threefold{family: f, toric: f.intersections(triangles)}
	x.all = x.toric
	if len(f.components) > 0 {
		x.all = f.withComponents(x.toric)
	}
	x.c2 = f.secondChernClass(x.toric)
	return x
}

// Family returns the divisors and their basis.
func (x *Threefold) Family() *Family { return x.family }
