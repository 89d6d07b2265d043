package hopper

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/facetwork/facetwork/hopper/rational"
)

// MaxOrder is the most elements that a [Group] may have.
const MaxOrder = 1 << 12

// maxEntry bounds the entries of a group's matrices, so that floats multiply them exactly.
const maxEntry = 1 << 10

// A Group is a finite group of linear maps with integer matrices. Every linear
// symmetry of a rational polytope has such a matrix in a suitable basis. A Group
// never changes, and is safe for concurrent use.
type Group struct {
	dim        int
	generators []matrix
	elements   []matrix // the identity first
}

// A matrix is square, and stored by rows. Nil stands for the identity.
type matrix []float64

// apply sets dst, which must not be p, to the image of p.
func (m matrix) apply(dst, p []float64) {
	if m == nil {
		copy(dst, p)
		return
	}
	for i := range p {
		dst[i] = dot(p, m[i*len(p):])
	}
}

func (m matrix) times(n matrix, dim int) matrix {
	product := make(matrix, dim*dim)
	for at, x := range m {
		i, k := at/dim, at%dim
		addScaled(product[i*dim:][:dim], x, n[k*dim:])
	}
	return product
}

// SignedPermutation returns the matrix of the map whose i-th coordinate is x_k
// if coordinates[i] is k, and -x_k if it is -k. They count from 1, so (2, -1)
// is a quarter turn of the plane.
func SignedPermutation(coordinates ...int) [][]int64 {
	m := make([][]int64, len(coordinates))
	for i, k := range coordinates {
		m[i] = make([]int64, len(coordinates))
		// Any other k leaves a row of zeros, which NewGroup refuses.
		if k >= 1 && k <= len(m) {
			m[i][k-1] = 1
		} else if k <= -1 && k >= -len(m) {
			m[i][-k-1] = -1
		}
	}
	return m
}

// NewGroup returns the group that the matrices generate. They act on columns.
func NewGroup(generators ...[][]int64) (*Group, error) {
	if len(generators) == 0 || len(generators[0]) < 2 || len(generators[0]) > MaxDim {
		return nil, fmt.Errorf("a group needs a generator, of a dimension from 2 to %d", MaxDim)
	}
	g := &Group{dim: len(generators[0])}
	for i, rows := range generators {
		if len(rows) != g.dim || slices.ContainsFunc(rows, func(row []int64) bool { return len(row) != g.dim }) {
			return nil, fmt.Errorf("generator %d is not a %d by %d matrix", i+1, g.dim, g.dim)
		}
		var m matrix
		for _, x := range slices.Concat(rows...) {
			m = append(m, float64(x))
		}
		g.generators = append(g.generators, m)
	}
	return g.generate()
}

// generate lists the elements, breadth first from the identity.
func (g *Group) generate() (*Group, error) {
	identity := make(matrix, g.dim*g.dim)
	for i := range g.dim {
		identity[i*g.dim+i] = 1
	}
	g.elements = []matrix{identity}
	known := map[string]bool{fmt.Sprint(identity): true}
	inverted := 0
	for i := 0; i < len(g.elements); i++ {
		for _, generator := range g.generators {
			product := generator.times(g.elements[i], g.dim)
			if len(g.elements) > MaxOrder || max(slices.Max(product), -slices.Min(product)) > maxEntry {
				return nil, fmt.Errorf("the group is infinite, or has more than %d elements or an entry past %d",
					MaxOrder, maxEntry)
			}
			if slices.Equal(product, identity) {
				inverted++
			}
			if key := fmt.Sprint(product); !known[key] {
				known[key] = true
				g.elements = append(g.elements, product)
			}
		}
	}
	if inverted < len(g.generators) {
		return nil, errors.New("a generator of the group is not invertible")
	}
	return g, nil
}

// Order returns the number of elements.
func (g *Group) Order() int { return len(g.elements) }

// Preserves reports, in exact arithmetic, whether the group maps a set of points to itself.
func (g *Group) Preserves(points []rational.Point) bool {
	set := map[string]bool{}
	for _, p := range points {
		if len(p) != g.dim {
			return false
		}
		set[fmt.Sprint(p)] = true
	}
	image, term := make(rational.Point, g.dim), new(big.Rat)
	for _, m := range g.generators {
		for _, p := range points {
			for i := range image {
				image[i] = new(big.Rat)
				for k, x := range p {
					image[i].Add(image[i], term.Mul(term.SetFloat64(m[i*g.dim+k]), x))
				}
			}
			if !set[fmt.Sprint(image)] {
				return false
			}
		}
	}
	return true
}
