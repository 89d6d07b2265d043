package triangulate

import (
	"context"
	"fmt"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform"
	"github.com/facetwork/facetwork/triangulate/internal/front"
)

// maxGroupCells bounds a group's order times the number of points.
const maxGroupCells = 1 << 22

// Symmetries returns every permutation of the points that comes from an affine
// automorphism of the lattice, the identity first.
func (c *Configuration) Symmetries() ([][]int, error) {
	p, err := c.Hull()
	if err != nil {
		return nil, err
	}
	maps, err := normalform.AffineAutomorphisms(p)
	if err != nil {
		return nil, err
	}
	if len(maps)*len(c.points) > maxGroupCells {
		return nil, fmt.Errorf("%w: the points have %d symmetries", lattice.ErrTooLarge, len(maps))
	}
	var group [][]int
	for _, a := range maps {
		perm := make([]int, 0, len(c.points))
		for _, x := range c.points {
			y, _ := a.Apply(x) // defined, since x lies in p
			if i := c.Index(y); i >= 0 {
				perm = append(perm, i)
			}
		}
		if len(perm) == len(c.points) {
			group = append(group, perm)
		}
	}
	return group, nil
}

// Group returns all the symmetries by which the options form orbits, the
// identity first: those that opts.Symmetries generate, or if it is empty
// [Configuration.Symmetries]; for star triangulations, only those among them
// that fix the origin.
func (c *Configuration) Group(ctx context.Context, opts *Options) ([][]int, error) {
	o := opts.orDefault()
	var group [][]int
	var err error
	if len(o.Symmetries) == 0 {
		if _, err := c.hull(ctx); err != nil { // which Symmetries could not interrupt
			return nil, err
		}
		group, err = c.Symmetries()
	} else {
		group, err = c.generate(ctx, o.Symmetries, o.Regular)
	}
	if o.Star && c.origin >= 0 {
		group = slices.DeleteFunc(group, func(perm []int) bool { return perm[c.origin] != c.origin })
	}
	return group, err
}

// generate checks generators and returns their group. A symmetry of the signs
// of all determinants takes triangulations to triangulations, but only an affine
// one is sure to keep them regular.
func (c *Configuration) generate(ctx context.Context, generators [][]int, needAffine bool) ([][]int, error) {
	identity := upTo(len(c.points))
	group, seen := [][]int{identity}, map[string]bool{setKey(identity): true}
	var needed [][]int
	for _, g := range generators {
		if !slices.Equal(slices.Sorted(slices.Values(g)), identity) {
			return nil, fmt.Errorf("the symmetry %v is not a permutation of the %d distinct points", g, len(identity))
		}
		if seen[setKey(g)] {
			continue
		}
		if err := c.checkSymmetry(ctx, g, needAffine); err != nil {
			return nil, err
		}
		needed = append(needed, g)
		for i := 0; i < len(group); i++ {
			for _, h := range needed {
				product := make([]int, len(h))
				for v, image := range group[i] {
					product[v] = h[image]
				}
				if key := setKey(product); !seen[key] {
					seen[key], group = true, append(group, product)
				}
			}
			if len(group)*len(identity) > maxGroupCells {
				return nil, fmt.Errorf("%w: the symmetries generate more than %d", lattice.ErrTooLarge, len(group)-1)
			}
		}
	}
	return group, nil
}

func (c *Configuration) checkSymmetry(ctx context.Context, perm []int, needAffine bool) error {
	moved := c.vectors.Pick(perm)
	both := make(exact.Matrix, len(perm))
	for i := range both {
		both[i] = slices.Concat(c.vectors[i], moved[i])
	}
	if len(both.Independent()) == c.vectors.Cols() {
		return nil
	}
	if needAffine {
		return fmt.Errorf("the permutation %v is no affine symmetry of the points, so it may not preserve regularity", perm)
	}
	same, err := front.SameOrientedMatroid(ctx, c.vectors, moved)
	if err == nil && !same {
		err = fmt.Errorf("the permutation %v is no symmetry of the points", perm)
	}
	return err
}
