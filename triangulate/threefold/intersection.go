package threefold

import (
	"cmp"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate/internal/wedge"
)

// Intersection is a nonzero triple intersection number, with I <= J <= K.
type Intersection struct {
	I, J, K int
	Value   int64
}

func (a Intersection) compare(b Intersection) int { return cmp.Or(a.I-b.I, a.J-b.J, a.K-b.K) }

// orderings calls use with each distinct order of the three indices.
func (a Intersection) orderings(use func(i, j, k int)) {
	i, j, k := a.I, a.J, a.K
	use(i, j, k)
	if i != k {
		use(j, k, i)
		use(k, i, j)
	}
	if i != j && j != k {
		use(i, k, j)
		use(j, i, k)
		use(k, j, i)
	}
}

// Intersections returns the nonzero intersection numbers of the points'
// divisors, in lexicographic order. The caller must not change them.
func (x *Threefold) Intersections() []Intersection { return x.toric }

// AllIntersections is [Threefold.Intersections] for the components too.
func (x *Threefold) AllIntersections() []Intersection { return x.all }

// C2 returns the integral of the second Chern class over each divisor: first
// those of the points, with 0 for the origin, and then the components. The
// caller must not change them.
func (x *Threefold) C2() []int64 { return x.c2 }

// triangleLength is the intersection number of three divisors that span a cone.
// Their curve is smooth and meets the hypersurface as often as the dual edge is
// long if they lie in a 2-face, and misses it if they do not.
func (f *Family) triangleLength(t tuple) int64 {
	return f.faceLength(f.facets[t.at(0)] & f.facets[t.at(1)] & f.facets[t.at(2)])
}

// intersections finds the numbers with a repeated divisor from those without.
// For any divisors a and b, the sum over v of D_a D_b D_v times the ray of v is
// zero. On an edge that leaves two unknowns, and then on a point one.
//
// No sum overflows. The lengths around an edge add up to fewer than the 680
// points of the largest dual, so its two numbers are within 2^(10+2*rayBits+1),
// and a point has fewer than 2^10 neighbours.
func (f *Family) intersections(triangles []tuple) []Intersection {
	// Each side of each triangle, with the opposite corner.
	sides := make([]tuple, 0, 3*len(triangles))
	for _, t := range triangles {
		a, b, c := t.at(0), t.at(1), t.at(2)
		sides = append(sides, t, tupleOf(a, c, b, 0), tupleOf(b, c, a, 0))
	}
	slices.Sort(sides)

	type edge struct {
		a, b     int
		aab, abb int64
		sides    []tuple
	}
	edges := make([]edge, 0, len(sides)/2)
	around := make([]ray, len(f.rays)) // for each a, the sum over b of D_a D_a D_b times b
	for len(sides) > 0 {
		e := edge{a: sides[0].at(0), b: sides[0].at(1)}
		var known ray
		n := 0
		for ; n < len(sides) && sides[n].prefix(2) == sides[0].prefix(2); n++ {
			addMultiple(&known, f.triangleLength(sides[n]), &f.rays[sides[n].at(2)])
		}
		e.sides, sides = sides[:n], sides[n:]
		e.aab, e.abb = cancelWithTwo(&known, &f.rays[e.a], &f.rays[e.b])
		addMultiple(&around[e.a], e.aab, &f.rays[e.b])
		addMultiple(&around[e.b], e.abb, &f.rays[e.a])
		edges = append(edges, e)
	}

	numbers := make([]Intersection, 0, len(f.toric)+2*len(edges)+len(triangles))
	add := func(i, j, k int, value int64) {
		if value != 0 {
			numbers = append(numbers, Intersection{i, j, k, value})
		}
	}
	for _, a := range f.toric {
		add(a, a, a, cancelWithOne(&around[a], &f.rays[a]))
		n := 0
		for ; n < len(edges) && edges[n].a == a; n++ {
			add(a, a, edges[n].b, edges[n].aab)
		}
		for _, e := range edges[:n] {
			add(a, e.b, e.b, e.abb)
			for _, side := range e.sides {
				if c := side.at(2); c > e.b {
					add(a, e.b, c, f.triangleLength(side))
				}
			}
		}
		edges = edges[n:]
	}
	return numbers
}

// cancelWithTwo solves sum + x a + y b = 0, for independent a and b.
func cancelWithTwo(sum, a, b *ray) (x, y int64) {
	for i, minor := range wedge.Of(a, b) {
		if minor != 0 {
			return wedge.Of(b, sum)[i] / minor, wedge.Of(sum, a)[i] / minor
		}
	}
	return 0, 0
}

// cancelWithOne solves sum + x a = 0, for a nonzero a.
func cancelWithOne(sum, a *ray) int64 {
	axis := slices.IndexFunc(a[:], func(c int64) bool { return c != 0 })
	return -sum[axis] / a[axis]
}

// secondChernClass uses adjunction: c2 is the sum of D_i D_j over all i < j.
func (f *Family) secondChernClass(numbers []Intersection) []int64 {
	c2 := make([]int64, f.NumDivisors())
	for _, k := range numbers {
		if k.J != k.K {
			c2[k.I] += k.Value
		}
		if k.I != k.J && k.J != k.K {
			c2[k.J] += k.Value
		}
		if k.I != k.J {
			c2[k.K] += k.Value
		}
	}
	for i, c := range f.components {
		c2[len(f.rays)+i] = c2[c.Point] / int64(c.Sheets)
	}
	return c2
}

// BasisIntersections returns the nonzero intersection numbers of the h11 classes
// of [Family.Basis], in lexicographic order. Only a basis of combinations can
// give an error, which is [lattice.ErrOverflow].
func (x *Threefold) BasisIntersections() ([]Intersection, error) {
	holders := x.family.holders
	sums := make(map[tuple]exact.Int, len(x.all))
	for _, number := range x.all {
		number.orderings(func(i, j, k int) {
			for _, a := range holders[i] {
				for _, b := range holders[j] {
					for _, c := range holders[k] {
						if a.Index <= b.Index && b.Index <= c.Index {
							key := tupleOf(a.Index, b.Index, c.Index, 0)
							weight := exact.New(a.Value * b.Value).Mul(exact.New(c.Value))
							sums[key] = sums[key].Add(weight.Mul(exact.New(number.Value)))
						}
					}
				}
			}
		})
	}
	numbers := make([]Intersection, 0, len(sums))
	for key, sum := range sums {
		value, fits := sum.Int64()
		if !fits {
			return nil, lattice.ErrOverflow
		}
		if value != 0 {
			numbers = append(numbers, Intersection{key.at(0), key.at(1), key.at(2), value})
		}
	}
	slices.SortFunc(numbers, Intersection.compare)
	return numbers, nil
}

// BasisC2 returns the integral of the second Chern class over each class of
// [Family.Basis].
func (x *Threefold) BasisC2() []int64 {
	c2 := make([]int64, len(x.family.basis))
	for i, class := range x.family.basis {
		for _, e := range class {
			c2[i] += e.Value * x.c2[e.Index]
		}
	}
	return c2
}
