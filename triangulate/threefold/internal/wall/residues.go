package wall

import (
	"math"

	"github.com/facetwork/facetwork/internal/exact"
)

// Determinants are dear, so the Hessian is taken on no more points than this.
const maxHessianPoints = 1000

// projectivePoints counts the primitive vectors up to units, modulo a prime power.
func projectivePoints(prime, modulus int64, rank int) float64 {
	p, q, n := float64(prime), float64(modulus), float64(rank)
	return math.Pow(q/p, n-1) * (math.Pow(p, n) - 1) / (p - 1)
}

// values are D^3, c2 D and the determinant of the Hessian kappa(D, ., .), which a
// change of basis multiplies by the square of 1 or -1.
type values struct{ cube, c2, hessian int64 }

// census runs over the classes D modulo a prime power.
type census struct {
	rank           int
	prime, modulus int64
	kappa, c2      []int64
	withHessian    bool

	class, hessian, scratch []int64
	counts                  map[values]uint64
}

// residues digests how many primitive classes modulo a prime power take each values.
func (d *Data) residues(prime, modulus int64) (digest uint64) {
	c := &census{
		rank: d.rank, prime: prime, modulus: modulus, kappa: reduce(d.kappa, modulus), c2: reduce(d.c2, modulus),
		withHessian: projectivePoints(prime, modulus, d.rank) <= maxHessianPoints,
		class:       make([]int64, d.rank), hessian: make([]int64, d.rank*d.rank), scratch: make([]int64, d.rank*d.rank),
		counts: map[values]uint64{},
	}
	c.visit(0, false)
	// The values are homogeneous, so those of a class give those of its multiples.
	for unit := range modulus {
		if unit%prime == 0 {
			continue
		}
		power := int64(1)
		for range d.rank {
			power = power * unit % modulus
		}
		for v, count := range c.counts {
			cube, c2, hessian := v.cube*unit*unit*unit%modulus, v.c2*unit%modulus, v.hessian*power%modulus
			digest += count * Digest(0, uint64((cube*modulus+c2)*modulus+hessian))
		}
	}
	return digest
}

func reduce(v exact.Vector, modulus int64) []int64 {
	residues := make([]int64, len(v))
	for i, x := range v {
		residues[i] = residue(x, modulus)
	}
	return residues
}

func residue(x exact.Int, modulus int64) int64 {
	q := exact.New(modulus)
	r, _ := x.Sub(x.Floor(q).Mul(q)).Int64() // fits, being below the modulus
	return r
}

// visit chooses the coordinates from i on, for the classes whose first unit is 1.
func (c *census) visit(i int, hasUnit bool) {
	if i == c.rank {
		if hasUnit {
			c.counts[c.values()]++
		}
		return
	}
	step := c.kappa[i*len(c.hessian):][:len(c.hessian)]
	for x := range c.modulus {
		c.class[i] = x
		if hasUnit || x == 1 || x%c.prime == 0 {
			c.visit(i+1, hasUnit || x == 1)
		}
		for k, entry := range step {
			c.hessian[k] += entry
		}
	}
	for k, entry := range step {
		c.hessian[k] -= c.modulus * entry
	}
}

func (c *census) values() (v values) {
	for i, x := range c.class {
		var square int64
		for j, entry := range c.hessian[i*c.rank:][:c.rank] {
			square += entry * c.class[j]
		}
		v.cube += square * x
		v.c2 += c.c2[i] * x
	}
	v.cube, v.c2 = v.cube%c.modulus, v.c2%c.modulus
	if c.withHessian {
		v.hessian = residue(c.determinant(), c.modulus)
	}
	return v
}

// determinant returns a number congruent to that of the Hessian.
func (c *census) determinant() exact.Int {
	for k, entry := range c.hessian {
		c.scratch[k] = int64(uint32(entry) % uint32(c.modulus)) // an entry is below rank * maxModulus^2
	}
	if det, ok := exact.SmallDet(c.scratch, c.rank); ok {
		return exact.New(det)
	}
	m := make(exact.Matrix, c.rank)
	for i := range m {
		m[i] = exact.VectorOf(c.hessian[i*c.rank:][:c.rank])
	}
	return m.Det()
}
