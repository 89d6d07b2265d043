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
	simplices := t.within(face, c.Dim())
	for _, s := range simplices {
		for i, v := range s {
			s[i], _ = slices.BinarySearch(face, v)
		}
	}
	return newTriangulation(c, simplices), nil
}

// within returns the simplices of a face's dimension that lie in it, with repeats.
func (t *Triangulation) within(face []int, dim int) [][]int {
	var found [][]int
	for _, s := range t.simplices {
		if shared(s, face) == dim+1 {
			found = append(found, intersection(s, face))
		}
	}
	return found
}

// TwoFaceClasses tells triangulations of one configuration apart by what they
// induce on its 2-faces, up to symmetry. By Wall's theorem, fine regular star
// triangulations of a reflexive 4-polytope that are in one class give
// diffeomorphic Calabi-Yau threefolds.
type TwoFaceClasses struct {
	config *Configuration
	faces  [][]int
	group  [][]int
}

// NewTwoFaceClasses returns the classes up to the group that the given
// permutations generate: [Configuration.Symmetries], or nil for no symmetry.
func NewTwoFaceClasses(ctx context.Context, c *Configuration, symmetries [][]int) (*TwoFaceClasses, error) {
	faces, err := c.Faces(ctx, 2)
	if err != nil {
		return nil, err
	}
	group, err := c.generate(ctx, symmetries, false)
	return &TwoFaceClasses{config: c, faces: faces, group: group}, err
}

// Key returns a map key that two triangulations of the configuration share
// exactly when they are in one class. It is not meant to be stored.
func (e *TwoFaceClasses) Key(t *Triangulation) (string, error) {
	if t.config != e.config {
		return "", errors.New("the triangulation is of another configuration")
	}
	var triangles [][]int
	for _, face := range e.faces {
		if len(face) > 3 {
			triangles = append(triangles, t.within(face, 2)...)
		}
	}
	triangles = sortSets(triangles)
	var least string
	for g, perm := range e.group {
		var key []byte
		for _, s := range sortSets(permuted(triangles, perm)) {
			key = appendSet(key, s)
		}
		if g == 0 || string(key) < least {
			least = string(key)
		}
	}
	return least, nil
}
