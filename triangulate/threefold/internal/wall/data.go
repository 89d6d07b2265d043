package wall

import (
	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/internal/exact"
)

// Data is an intersection form and a second Chern class, in a basis.
type Data struct {
	rank int
	// kappa has all rank^3 entries. It and c2 are divided by their contents.
	kappa, c2 exact.Vector
}

// MaxRank is the greatest rank of [Data].
const MaxRank = 12

// New takes the form with all its entries, that of (i, j, k) at (i*rank+j)*rank+k.
// It divides each form by its content, which the caller must compare itself.
func New(kappa, c2 []int64) *Data {
	d := &Data{rank: len(c2), kappa: exact.VectorOf(kappa), c2: exact.VectorOf(c2)}
	d.kappa.MakePrimitive()
	d.c2.MakePrimitive()
	return d
}

// slice returns the linear form kappa(i, j, .).
func (d *Data) slice(i, j int) exact.Vector { return d.kappa[(i*d.rank+j)*d.rank:][:d.rank] }

// Invariant digests a property of data that no change of basis alters.
type Invariant func(*Data) uint64

const (
	// maxOrbitRank limits the invariants whose matrices have rank^2 rows.
	maxOrbitRank = 6
	// maxPoints and maxModulus limit the counts of residues.
	maxPoints, maxModulus = 3000, 256
)

// Invariants returns those that take about a millisecond or less at a rank.
func Invariants(rank int) []Invariant {
	invariants := []Invariant{(*Data).productDivisors}
	for _, prime := range []int64{2, 3, 5, 7, 11, 13} {
		modulus := int64(1)
		for modulus*prime <= maxModulus && projectivePoints(prime, modulus*prime, rank) <= maxPoints {
			modulus *= prime
		}
		if modulus > 1 {
			invariants = append(invariants, func(d *Data) uint64 { return d.residues(prime, modulus) })
		}
	}
	if rank <= maxOrbitRank {
		invariants = append(invariants, (*Data).orbitDivisors, (*Data).polynomialOrbitDivisors)
	}
	return invariants
}

// Digest adds a word to a digest.
func Digest(digest, word uint64) uint64 { return bitset.Mix(digest + word) }
