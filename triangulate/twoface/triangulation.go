package twoface

import (
	"context"
	"math/big"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/internal/lift"
)

// Triangulation is a fine triangulation of each 2-face, all induced by one FRST.
// It is immutable.
type Triangulation struct {
	lifter *lifter
	// chosen has the triangles of the faces that leave a choice.
	chosen [][3]int
	// solution is non-negative and induces the triangles.
	solution exact.Vector
}

// Configuration returns the points that are triangulated.
func (t *Triangulation) Configuration() *triangulate.Configuration { return t.lifter.config }

// Triangles returns the triangles of all 2-faces, as increasing indices of the
// points, in lexicographic order.
func (t *Triangulation) Triangles() [][3]int {
	triangles := slices.Concat(t.lifter.fixed, t.chosen)
	slices.SortFunc(triangles, compareTriangles)
	return triangles
}

func compareTriangles(a, b [3]int) int { return slices.Compare(a[:], b[:]) }

// Heights returns a height for each point, checked exactly. The lower hull of the
// lifted points is fine and star, and has these triangles on the 2-faces. Inside a
// facet it may have cells that are not simplices; [Triangulation.FRST] cuts them.
func (t *Triangulation) Heights() []*big.Int {
	heights := t.lifter.complete(t.solution)
	lift.SinkOrigin(heights, t.lifter.origin, t.lifter.circuitBound)
	return heights.Bigs()
}

// FRST returns a fine regular star triangulation with these 2-faces, always the
// same one, and heights that induce it.
func (t *Triangulation) FRST(ctx context.Context) (*triangulate.Triangulation, []*big.Int, error) {
	return triangulate.RefineStar(ctx, t.lifter.config, t.lifter.complete(t.solution).Bigs(), nil)
}

// lifter extends heights from the 2-faces to all points.
type lifter struct {
	*skeleton
	circuitBound exact.Int
	// inner has heights for the points that are on no 2-face.
	inner exact.Vector
}

func (s *skeleton) newLifter(ctx context.Context) (*lifter, error) {
	bound, err := lift.CircuitBound(ctx, s.hull)
	if err != nil {
		return nil, err
	}
	l := &lifter{skeleton: s, circuitBound: bound}
	// A paraboloid that is negative on the whole polytope has its tangent planes
	// under the points of the 2-faces, so each point lifted to it is a vertex.
	var top exact.Int
	for _, x := range exact.MatrixOf(s.config.Points()) {
		square := x.Dot(x)
		l.inner = append(l.inner, square)
		if square.Cmp(top) > 0 {
			top = square
		}
	}
	for v, square := range l.inner {
		l.inner[v] = square.Sub(top).Sub(exact.New(1))
	}
	return l, nil
}

// complete returns heights for which every point of the boundary is a vertex.
func (l *lifter) complete(solution exact.Vector) exact.Vector {
	heights := slices.Clone(solution)
	for v, on := range l.onSkeleton {
		if !on && v != l.origin {
			heights[v] = l.inner[v]
		}
	}
	return heights
}
