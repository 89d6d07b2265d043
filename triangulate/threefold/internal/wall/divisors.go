package wall

import (
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
)

// A map of lattices that is built from the data without a choice of basis has
// invariant elementary divisors.

// productDivisors is of the product of two classes, into the dual lattice.
func (d *Data) productDivisors() uint64 {
	var products exact.Matrix
	for i := range d.rank {
		for j := range i + 1 {
			products = append(products, slices.Clone(d.slice(i, j)))
		}
	}
	return elementaryDivisors(products)
}

// orbitDivisors is of the action of the Lie algebra gl on the trilinear form.
func (d *Data) orbitDivisors() uint64 {
	return elementaryDivisors(d.action(func(_, _, _ int) int64 { return 1 }))
}

// polynomialOrbitDivisors is of its action on the polynomials D^3 and c2 D together.
func (d *Data) polynomialOrbitDivisors() uint64 {
	action := d.action(orderings)
	for a := range d.rank {
		for b := range d.rank {
			linear := make(exact.Vector, d.rank)
			linear[a] = d.c2[b]
			action[a*d.rank+b] = append(action[a*d.rank+b], linear...)
		}
	}
	return elementaryDivisors(action)
}

// orderings counts the distinct orders of sorted indices.
func orderings(i, j, k int) int64 {
	switch {
	case i == k:
		return 1
	case i == j || j == k:
		return 3
	}
	return 6
}

// action has in row a*rank+b the derivative of the form as basis vector a moves
// towards b, with a weighted entry for each i >= j >= k.
func (d *Data) action(weight func(i, j, k int) int64) exact.Matrix {
	rows := make(exact.Matrix, d.rank*d.rank)
	for i := range d.rank {
		for j := range i + 1 {
			for k := range j + 1 {
				for r := range rows {
					a, b := r/d.rank, r%d.rank
					var change exact.Int
					for _, order := range [3][3]int{{i, j, k}, {j, i, k}, {k, i, j}} {
						if order[0] == a {
							change = change.Add(d.slice(order[1], order[2])[b])
						}
					}
					rows[r] = append(rows[r], change.Mul(exact.New(weight(i, j, k))))
				}
			}
		}
	}
	return rows
}

// elementaryDivisors digests the Smith form of m, which it overwrites.
func elementaryDivisors(m exact.Matrix) (digest uint64) {
	for !isDiagonal(m) {
		m = m[:m.Hermite()].Transpose()
	}
	var diagonal exact.Vector
	for i := range min(len(m), m.Cols()) {
		if !m[i][i].IsZero() {
			diagonal = append(diagonal, m[i][i].Abs())
		}
	}
	for i := range diagonal {
		for j := i + 1; j < len(diagonal); j++ {
			common := exact.GCD(diagonal[i], diagonal[j])
			diagonal[i], diagonal[j] = common, diagonal[i].Floor(common).Mul(diagonal[j])
		}
		for _, digit := range diagonal[i].String() + "," {
			digest = Digest(digest, uint64(digit))
		}
	}
	return digest
}

func isDiagonal(m exact.Matrix) bool {
	for i, row := range m {
		for j, entry := range row {
			if i != j && !entry.IsZero() {
				return false
			}
		}
	}
	return true
}
