package reflexive

import (
	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
)

// vec is a lattice point of dimension up to 4, padded with zeros.
type vec = exact.Vec[int32]

// A point within maxPoint and a ray within maxRay pair without overflow in 32
// bits. Whatever would pass these is refused where it is made, which loses a
// move of the walk and never a polytope's correctness.
const (
	maxPoint = 1 << 10
	maxRay   = 1 << 18
)

// simplex returns the N polytope of projective space, where every walk starts.
func simplex(dim int) []vec {
	vertices := make([]vec, dim+1)
	for i := range dim {
		vertices[i][i], vertices[dim][i] = 1, -1
	}
	return vertices
}

func toPoints(dim int, vs []vec) []lattice.Point {
	points, all := make([]lattice.Point, len(vs)), make([]int64, dim*len(vs))
	for i, v := range vs {
		points[i] = all[i*dim : (i+1)*dim : (i+1)*dim]
		for j := range dim {
			points[i][j] = int64(v[j])
		}
	}
	return points
}

// moments returns the sum of v v^T.
func moments(vs []vec) [4][4]int64 {
	var aa, ab, ac, ad, bb, bc, bd, cc, cd, dd int64
	for i := range vs {
		v := &vs[i]
		a, b, c, d := int64(v[0]), int64(v[1]), int64(v[2]), int64(v[3])
		aa, ab, ac, ad, bb = aa+a*a, ab+a*b, ac+a*c, ad+a*d, bb+b*b
		bc, bd, cc, cd, dd = bc+b*c, bd+b*d, cc+c*c, cd+c*d, dd+d*d
	}
	return [4][4]int64{{aa, ab, ac, ad}, {ab, bb, bc, bd}, {ac, bc, cc, cd}, {ad, bd, cd, dd}}
}

// reduce changes the basis so that the points, which span the space and lie
// within maxPoint, have a small bounding box. Each step shortens a row of
// coordinates, so no coordinate outgrows the length of its first row.
func reduce(dim int, vs []vec) {
	g := moments(vs)
	for again := true; again; {
		again = false
		for i := range dim {
			for j := range dim {
				if i == j || 2*max(g[i][j], -g[i][j]) <= g[j][j] {
					continue
				}
				q := (2*max(g[i][j], -g[i][j]) + g[j][j]) / (2 * g[j][j])
				if g[i][j] < 0 {
					q = -q
				}
				for k := range vs {
					vs[k][i] -= int32(q) * vs[k][j]
				}
				for k := range dim {
					g[i][k] -= q * g[j][k]
				}
				for k := range dim {
					g[k][i] -= q * g[k][j]
				}
				again = true
			}
		}
	}
}
