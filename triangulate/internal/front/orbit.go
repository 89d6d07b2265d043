package front

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate/internal/listindex"
)

// maxImages bounds the group's order times the number of simplices.
const maxImages = 1 << 26

// Action is a group acting on the simplices of a table. It is immutable.
//
// It picks from each orbit of triangulations the least, comparing first a sum
// of random marks and then, so that the order is exact, the sorted simplices.
type Action struct {
	images [][]int32
	marks  []uint64
}

// NewAction takes all the elements of a group of symmetries of the problem, as
// permutations of its vectors, the identity first.
func (t *Table) NewAction(group [][]int) (*Action, error) {
	n := t.NumSimplices()
	if int64(len(group))*int64(n) > maxImages {
		return nil, fmt.Errorf("%w: %d symmetries of %d simplices", lattice.ErrTooLarge, len(group), n)
	}
	a := &Action{marks: make([]uint64, n)}
	random := rand.NewPCG(1, 2)
	for s := range a.marks {
		a.marks[s] = random.Uint64()
	}
	var names listindex.Index
	name := make([]uint16, t.rank)
	for g, perm := range group {
		image := make([]int32, n)
		for s := range image {
			for i, v := range t.Simplex(int32(s)) {
				name[i] = uint16(perm[v])
			}
			slices.Sort(name)
			at, _ := names.Add(name)
			image[s] = int32(at)
			if at >= n {
				return nil, fmt.Errorf("the permutation %v is no symmetry of these triangulations", perm)
			}
		}
		if g > 0 {
			a.images = append(a.images, image)
		}
	}
	return a, nil
}

// orbitIfLeast returns the size of the triangulation's orbit if it is the
// least in it, and otherwise 0.
func (a *Action) orbitIfLeast(simplices []int32) int {
	if a == nil {
		return 1
	}
	var own uint64
	for _, s := range simplices {
		own += a.marks[s]
	}
	fixing := 1
	for _, image := range a.images {
		var sum uint64
		for _, s := range simplices {
			sum += a.marks[image[s]]
		}
		if sum < own {
			return 0
		}
		if sum == own {
			moved := make([]int32, len(simplices))
			for i, s := range simplices {
				moved[i] = image[s]
			}
			slices.Sort(moved)
			switch slices.Compare(moved, slices.Sorted(slices.Values(simplices))) {
			case -1:
				return 0
			case 0:
				fixing++
			}
		}
	}
	return (len(a.images) + 1) / fixing
}
