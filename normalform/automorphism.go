package normalform

import (
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
)

// Automorphism is a symmetry of a polytope that preserves the lattice.
type Automorphism struct {
	// Vertices is the permutation: vertex i goes to vertex Vertices[i].
	Vertices []int
	span     *span
}

// span writes points as affine combinations of some of the vertices.
type span struct {
	vertices exact.Matrix // homogeneous
	basis    []int
	columns  []int // coordinates on which the basis is independent
	adjugate exact.Matrix
	det      exact.Int
}

// Automorphisms returns the group of maps in GL(n,Z) that take p to itself,
// the identity first. Maps that agree on p count as one.
func Automorphisms(p *lattice.Polytope) ([]Automorphism, error) { return automorphisms(p, false) }

// AffineAutomorphisms is [Automorphisms] with translations allowed.
func AffineAutomorphisms(p *lattice.Polytope) ([]Automorphism, error) {
	return automorphisms(p, true)
}

func automorphisms(p *lattice.Polytope, affine bool) ([]Automorphism, error) {
	s := searches.Get().(*search)
	defer searches.Put(s)
	if err := s.findOrders(p); err != nil {
		return nil, err
	}
	s.leastForm(p.Vertices(), affine)

	sp := &span{vertices: exact.MatrixOf(p.Vertices()).Homogenised()}
	sp.basis = sp.vertices.Independent()
	coordinates := sp.vertices.Pick(sp.basis).Transpose()
	sp.columns = coordinates.Independent()
	sp.adjugate, sp.det = coordinates.Pick(sp.columns).Adjugate()

	group, first := make([]Automorphism, len(s.winners)), s.order(s.winners[0])
	for g, w := range s.winners {
		group[g] = Automorphism{Vertices: make([]int, len(first)), span: sp}
		for place, v := range s.order(w) {
			group[g].Vertices[first[place]] = int(v)
		}
	}
	slices.SortFunc(group, func(a, b Automorphism) int { return slices.Compare(a.Vertices, b.Vertices) })
	return group, nil
}

// Apply returns the image of x. It reports false if x is outside the affine
// span of the polytope or its image does not fit in int64. The images of the
// unit vectors are the columns of a linear automorphism's matrix.
func (a Automorphism) Apply(x lattice.Point) (lattice.Point, bool) {
	sp := a.span
	if sp == nil || len(x)+1 != sp.vertices.Cols() {
		return nil, false
	}
	given, picked := append(exact.VectorOf(x), exact.New(1)), make(exact.Vector, len(sp.columns))
	for i, j := range sp.columns {
		picked[i] = given[j]
	}
	same, image := make(exact.Vector, len(given)), make(exact.Vector, len(given))
	for i, weight := range sp.adjugate.Apply(picked) {
		same.SubMultiple(weight.Neg(), sp.vertices[sp.basis[i]])
		image.SubMultiple(weight.Neg(), sp.vertices[a.Vertices[sp.basis[i]]])
	}
	same.SubMultiple(sp.det, given)
	if !same.Content().IsZero() {
		return nil, false
	}
	for j := range image {
		image[j] = image[j].Floor(sp.det)
	}
	return image[:len(x)].Int64s()
}
