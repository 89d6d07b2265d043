package threefold

import (
	"errors"
	"fmt"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate/internal/wedge"
)

// ErrBasis is returned for divisors that are not an integral basis.
var ErrBasis = errors.New("not an integral basis")

// basisBits bounds the entries of a basis given as a matrix.
const basisBits = 24

type divisorBasis struct {
	// basis has the toric classes first. holders is its transpose: for each
	// divisor, the classes that it is a term of.
	basis, holders []Vector
	glsm           []Vector
}

// Basis returns h11 combinations of divisors that are a basis of H^2(X, Z)
// modulo torsion. The caller must not change them.
//
// The first [Family.ToricRank] are toric. By default they are the divisors of
// all points but four: the first four, in lexicographic order of indices, that
// generate the same lattice as all. If no four do, they are combinations. The
// rest are the components of each split divisor, less its last.
func (f *Family) Basis() []Vector { return f.basis }

// ToricRank returns the rank of the classes of toric divisors. It is h11 exactly
// when the polytope is favourable.
func (f *Family) ToricRank() int { return len(f.toric) - 4 }

// GLSM returns the charge matrix of the gauged linear sigma model. Its rows,
// indexed by points, are the basis of the linear relations among them that is
// dual to the toric part of [Family.Basis]. So its column v is the class of
// divisor v. The caller must not change it.
func (f *Family) GLSM() []Vector { return f.glsm }

// WithBasis returns the family with the given toric part of its basis: as many
// combinations of the points' divisors as [Family.ToricRank]. If they are not an
// integral basis, the error is an [ErrBasis].
func (f *Family) WithBasis(classes []Vector) (*Family, error) {
	if len(classes) != f.ToricRank() {
		return nil, fmt.Errorf("%w: there are %d divisors, and the toric classes have rank %d",
			ErrBasis, len(classes), f.ToricRank())
	}
	own := make([]Vector, len(classes))
	for i, class := range classes {
		own[i] = slices.DeleteFunc(slices.Clone(class), func(e Entry) bool { return e.Value == 0 })
		own[i].sort()
		for j, e := range own[i] {
			switch {
			case e.Index < 0 || e.Index >= len(f.rays) || !f.isToric(e.Index):
				return nil, fmt.Errorf("%w: %d is not the index of a point on a 2-face", ErrBasis, e.Index)
			case j > 0 && own[i][j-1].Index == e.Index:
				return nil, fmt.Errorf("%w: one class names point %d twice", ErrBasis, e.Index)
			case !exact.Within([]int64{e.Value}, basisBits):
				return nil, fmt.Errorf("%w: a basis has entries within 2^%d", lattice.ErrTooLarge, basisBits)
			}
		}
	}
	g := *f
	if err := g.setBasis(own); err != nil {
		return nil, err
	}
	return &g, nil
}

// Divisors returns the divisors with the given indices, for [Family.WithBasis].
func Divisors(indices ...int) []Vector {
	classes := make([]Vector, len(indices))
	for i, v := range indices {
		classes[i] = Vector{{v, 1}}
	}
	return classes
}

func (f *Family) chooseBasis() error {
	omitted := f.extendToGenerators(nil, f.toric)
	if omitted == nil {
		return f.setBasis(f.combinedBasis())
	}
	kept := slices.DeleteFunc(slices.Clone(f.toric), func(v int) bool { return slices.Contains(omitted, v) })
	return f.setBasis(Divisors(kept...))
}

// extendToGenerators adds candidates to the chosen points until four of them
// generate the lattice of the rays, or returns nil.
func (f *Family) extendToGenerators(chosen, candidates []int) []int {
	if len(chosen) == 4 {
		return chosen
	}
	for i, v := range candidates {
		longer := append(slices.Clip(chosen), v)
		if !f.arePartOfBasis(longer) {
			continue
		}
		if found := f.extendToGenerators(longer, candidates[i+1:]); found != nil {
			return found
		}
	}
	return nil
}

// arePartOfBasis reports whether the rays of some points extend to a basis of
// the lattice: whether, as columns, they have the identity as Hermite form.
func (f *Family) arePartOfBasis(points []int) bool {
	columns := f.rayMatrix(points).Transpose()
	columns.Hermite()
	for i := range points {
		if !columns[i][i].Is(1) {
			return false
		}
	}
	return true
}

func (f *Family) rayMatrix(points []int) exact.Matrix {
	rows := make(exact.Matrix, len(points))
	for i, v := range points {
		rows[i] = exact.VectorOf(f.rays[v][:])
	}
	return rows
}

// combinedBasis returns a basis that always exists. If U is unimodular and brings
// the rays to Hermite form, the first four columns of its inverse are the linear
// equivalences, and the others complete them to a basis of all toric divisors.
func (f *Family) combinedBasis() []Vector {
	n := len(f.toric)
	u := f.rayMatrix(f.toric)
	for i := range u {
		u[i] = append(u[i], make(exact.Vector, n)...)
		u[i][4+i] = exact.New(1)
	}
	u.Hermite()
	for i := range u {
		u[i] = u[i][4:]
	}
	inverse, _ := u.Adjugate() // its sign does not matter
	classes := make([]Vector, n-4)
	for i, column := range inverse.Transpose()[4:] {
		for j, c := range column {
			// An entry that does not fit would fail setBasis, which proves the result.
			if value, _ := c.Int64(); value != 0 {
				classes[i] = append(classes[i], Entry{f.toric[j], value})
			}
		}
	}
	return classes
}

func (f *Family) setBasis(toric []Vector) (err error) {
	if omitted := f.omittedBy(toric); omitted != nil {
		f.glsm, err = f.chargesOfDivisors(toric, omitted)
	} else {
		f.glsm, err = f.chargesOfCombinations(toric)
	}
	f.basis = toric
	for i, c := range f.components {
		if c.Sheet < c.Sheets-1 {
			f.basis = append(f.basis, Vector{{len(f.rays) + i, 1}})
		}
	}
	f.holders = transpose(f.basis, f.NumDivisors())
	return err
}

// omittedBy returns the four other toric points if the classes are the divisors
// of distinct points, and nil if not.
func (f *Family) omittedBy(classes []Vector) []int {
	used := make([]bool, len(f.rays))
	for _, class := range classes {
		if len(class) != 1 || class[0].Value != 1 || used[class[0].Index] {
			return nil
		}
		used[class[0].Index] = true
	}
	return slices.DeleteFunc(slices.Clone(f.toric), func(v int) bool { return used[v] })
}

// chargesOfDivisors relates the point of each class to the four omitted ones.
func (f *Family) chargesOfDivisors(classes []Vector, omitted []int) ([]Vector, error) {
	glsm := make([]Vector, len(classes))
	for i, class := range classes {
		points := append(slices.Clip(omitted), class[0].Index)
		charges := f.relationOf([5]int(points))
		if err := checkUnimodular(exact.New(charges[4])); err != nil {
			return nil, err
		}
		for j, v := range points {
			if charges[j] != 0 {
				glsm[i] = append(glsm[i], Entry{v, charges[j] * charges[4]})
			}
		}
		glsm[i].sort()
	}
	return glsm, nil
}

func (f *Family) relationOf(points [5]int) [5]int64 {
	r := f.rays
	return wedge.Relation(&r[points[0]], &r[points[1]], &r[points[2]], &r[points[3]], &r[points[4]])
}

// chargesOfCombinations inverts the matrix whose columns are the classes and the
// four linear equivalences.
func (f *Family) chargesOfCombinations(classes []Vector) ([]Vector, error) {
	holders := transpose(classes, len(f.rays))
	rows := make([][]int64, len(f.toric))
	for i, v := range f.toric {
		rows[i] = append(holders[v].Dense(len(classes)), f.rays[v][:]...)
	}
	inverse, det := exact.MatrixOf(rows).Adjugate()
	if err := checkUnimodular(det); err != nil {
		return nil, err
	}
	glsm := make([]Vector, len(classes))
	for i := range glsm {
		for j, c := range inverse[i] {
			charge, fits := c.Mul(det).Int64()
			if !fits {
				return nil, lattice.ErrOverflow
			}
			if charge != 0 {
				glsm[i] = append(glsm[i], Entry{f.toric[j], charge})
			}
		}
	}
	return glsm, nil
}

func checkUnimodular(det exact.Int) error {
	switch {
	case det.IsZero():
		return fmt.Errorf("%w: the classes of the divisors are linearly dependent", ErrBasis)
	case !det.Abs().Is(1):
		return fmt.Errorf("%w: the divisors generate a sublattice of index %v", ErrBasis, det.Abs())
	}
	return nil
}

// inBasis returns the intersections of a curve with the toric classes of the
// basis, given those with the points' divisors.
func (f *Family) inBasis(curve Vector) (Vector, error) {
	var terms Vector
	for _, e := range curve {
		for _, holder := range f.holders[e.Index] {
			// A curve has at most five entries, so their sum fits if each has 60 bits.
			product := exact.New(e.Value).Mul(exact.New(holder.Value))
			if product.BitLen() > 60 {
				return nil, lattice.ErrOverflow
			}
			terms = append(terms, Entry{holder.Index, e.Value * holder.Value})
		}
	}
	terms.sort()
	sums := terms[:0]
	for _, e := range terms {
		if last := len(sums) - 1; last >= 0 && sums[last].Index == e.Index {
			sums[last].Value += e.Value
		} else {
			sums = append(sums, e)
		}
	}
	return slices.DeleteFunc(sums, func(e Entry) bool { return e.Value == 0 }), nil
}
