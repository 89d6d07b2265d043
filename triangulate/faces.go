package triangulate

import (
	"context"
	"errors"
	"slices"
)

// Faces returns the simplices of dimension k, in lexicographic order.
func (t *Triangulation) Faces(k int) [][]int {
	if k < 0 || k > t.config.Dim() {
		return nil
	}
	faces := t.simplices
	for len(faces[0]) > k+1 {
		var below [][]int
		for _, f := range faces {
			for i := range f {
				below = append(below, omitting(f, i))
			}
		}
		faces = sortSets(below)
	}
	return faces
}

// StanleyReisnerIdeal returns the generators of the Stanley-Reisner ideal: the
// minimal sets of points that span no simplex, by size and then in lexicographic
// order. The origin of a star triangulation is in none of them.
func (t *Triangulation) StanleyReisnerIdeal() [][]int {
	var generators [][]int
	faces := [][]int{{}}
	for k := 0; len(faces) > 0; k++ {
		above := t.Faces(k)
		isIn := func(list [][]int, set []int) bool {
			_, found := slices.BinarySearchFunc(list, set, slices.Compare)
			return found
		}
		// A generator is two faces that differ only in their last point.
		var candidates [][]int
		for i, f := range faces {
			if k == 0 {
				candidates = slices.Collect(slices.Chunk(upTo(len(t.config.points)), 1))
			}
			for j := i + 1; j < len(faces) && slices.Equal(faces[j][:k-1], f[:k-1]); j++ {
				candidates = append(candidates, append(slices.Clip(f), faces[j][k-1]))
			}
		}
		for _, set := range candidates {
			minimal := !isIn(above, set)
			for i := 0; minimal && i < len(set); i++ {
				minimal = isIn(faces, omitting(set, i))
			}
			if minimal {
				generators = append(generators, set)
			}
		}
		faces = above
	}
	return generators
}

// Restrict returns the triangulation induced on a face of the hull, given as by
// [Configuration.Faces]. Point i of its configuration is point face[i] of t's.
func (t *Triangulation) Restrict(ctx context.Context, face []int) (*Triangulation, error) {
	errNoFace := errors.New("the points are not, in increasing order, those of a face")
	if len(face) == 0 || !slices.IsSorted(face) || face[0] < 0 || face[len(face)-1] >= len(t.config.points) {
		return nil, errNoFace
	}
	facets, err := t.config.facets(ctx)
	if err != nil {
		return nil, err
	}
	closure := upTo(len(t.config.points))
	for _, f := range facets {
		if isSubset(face, f) {
			closure = intersection(closure, f)
		}
	}
	if !slices.Equal(closure, face) {
		return nil, errNoFace
	}
	c, err := NewConfiguration(t.config.pick(face))
	if err != nil {
		return nil, err
	}
	var simplices [][]int
	for _, whole := range t.simplices {
		s := intersection(whole, face)
		for i, v := range s {
			s[i], _ = slices.BinarySearch(face, v)
		}
		if len(s) == c.Dim()+1 {
			simplices = append(simplices, s)
		}
	}
	return newTriangulation(c, simplices), nil
}
