package twoface

import (
	"context"
	"errors"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/triangulate"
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
	t.lifter.sinkOrigin(heights)
	return heights.Bigs()
}

// FRST returns a fine regular star triangulation with these 2-faces, always the
// same one, and heights that induce it.
func (t *Triangulation) FRST(ctx context.Context) (*triangulate.Triangulation, []*big.Int, error) {
	l, random := t.lifter, rand.New(rand.NewPCG(0, 0))
	for bits := 12; ; bits = min(bits+10, 62) {
		// The noise cannot outweigh a unit of the heights in any circuit.
		noise := int64(1) << bits
		scale := l.circuitBound.Mul(exact.New(noise))
		heights := l.complete(t.solution)
		for v, h := range heights {
			heights[v] = h.Mul(scale).Add(exact.New(random.Int64N(noise)))
		}
		l.sinkOrigin(heights)
		generic := heights.Bigs()
		frst, err := triangulate.FromHeights(ctx, l.config, generic)
		if err == nil {
			return frst, generic, nil
		}
		if !errors.Is(err, triangulate.ErrNotGeneric) {
			return nil, nil, err
		}
	}
}

// lifter extends heights from the 2-faces to all points.
type lifter struct {
	*skeleton
	// circuitBound exceeds the sum of the absolute coefficients of every circuit,
	// since each side of one triangulates a part of the polytope.
	circuitBound exact.Int
	// inner has heights for the points that are on no 2-face.
	inner exact.Vector
}

func (s *skeleton) newLifter(ctx context.Context) (*lifter, error) {
	volume, err := s.hull.Volume(ctx)
	if err != nil {
		return nil, err
	}
	l := &lifter{skeleton: s, circuitBound: exact.FromBig(volume).Mul(exact.New(2)).Add(exact.New(1))}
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

// sinkOrigin lowers the origin until it outweighs the rest of every circuit.
func (l *lifter) sinkOrigin(heights exact.Vector) {
	low, high := slices.MinFunc(heights, exact.Int.Cmp), slices.MaxFunc(heights, exact.Int.Cmp)
	spread := high.Sub(low).Add(exact.New(1))
	heights[l.origin] = low.Sub(spread.Mul(l.circuitBound))
}
