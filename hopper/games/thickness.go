package games

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/facetwork/facetwork/hopper"
	"github.com/facetwork/facetwork/hopper/domain"
)

// read takes a prismatoid to the limit. Once it is whitened, the two bases have
// the same principal axes, and the top is widest where the bottom is thinnest.
func (l *limit) read(s *hopper.Shape) bool {
	if s.Dim() != 5 || !isPrismatoid(s) {
		return false
	}
	var rows [2][]float64
	for _, p := range (&hopper.Game{Dim: 5, Domain: domain.Planes{}}).Whiten(s) {
		base := int(1-p[4]) / 2
		rows[base] = append(rows[base], p[:4]...)
	}
	var svd mat.SVD
	if !svd.Factorize(mat.NewDense(len(rows[0])/4, 4, rows[0]), mat.SVDThinV) {
		return false
	}
	var axes mat.Dense
	svd.VTo(&axes)
	for base := range l.bases {
		var turned mat.Dense
		n, wide, thin := len(rows[base])/4, 2*base, 2-2*base
		turned.Mul(mat.NewDense(n, 4, rows[base]), &axes)
		d := &l.bases[base]
		d.changes = make([]uint64, n)
		for v := range n {
			p := turned.RawRowView(v)
			d.vertices = append(d.vertices, thinVertex{p[wide], p[wide+1], p[thin], p[thin+1]})
		}
		d.makePolygon()
	}
	l.update()
	return true
}

// makePolygon orders the vertices, whose mean is 0, anticlockwise. If they are then no convex
// polygon, as in a random start, they become a regular one in that order.
func (d *thinBase) makePolygon() {
	angle := func(s thinVertex) float64 { return math.Atan2(s[wideY], s[wideX]) }
	slices.SortFunc(d.vertices, func(a, b thinVertex) int { return cmp.Compare(angle(a), angle(b)) })
	convex := true
	for k := range d.vertices {
		convex = convex && d.ear(k) > 0
	}
	if convex {
		return
	}
	for k := range d.vertices {
		d.vertices[k][wideY], d.vertices[k][wideX] = math.Sincos(2 * math.Pi * float64(k) / float64(d.sides()))
	}
}

// points returns the prismatoid whose bases have the given thickness.
func (l *limit) points(thickness float64) (points [][]float64) {
	for _, s := range l.bases[0].vertices {
		points = append(points, []float64{s[wideX], s[wideY], thickness * s[thinU], thickness * s[thinV], 1})
	}
	for _, s := range l.bases[1].vertices {
		points = append(points, []float64{thickness * s[thinU], thickness * s[thinV], s[wideX], s[wideY], -1})
	}
	return points
}

// thicken gives the turn the thickest prismatoid that is as good as the limit.
func (l *limit) thicken(t *hopper.Turn) {
	_, want := crossings(&l.bases[0], &l.bases[1])
	var s hopper.Shape
	for thickness := 0.1; thickness > 1e-5; thickness /= 1.5 {
		if !s.Build(l.points(thickness), false) || !isPrismatoid(&s) {
			continue
		}
		if width, paths := measurePaths(&s, false, (*basePaths).shortest); width > 5 || paths <= float64(want) {
			if score, ok := t.Score(&s); ok {
				t.Keep(&s, score)
			}
			return
		}
	}
}
