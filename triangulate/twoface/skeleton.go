package twoface

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/internal/lp"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
	"github.com/facetwork/facetwork/triangulate/internal/polygon"
)

// skeleton is the 2-faces of a polytope. It is immutable.
type skeleton struct {
	config *triangulate.Configuration
	hull   *lattice.Polytope
	origin int
	// faces are those with more than one fine triangulation, the largest first.
	faces []face
	// fixed has the triangles of the others.
	fixed [][3]int
	// rows ask for what all choices share: heights that are strictly convex along
	// each edge of the polytope, and induce the fixed triangles.
	rows []*lp.Row
	// along has the row for each three consecutive points of an edge, by the
	// middle one.
	along []*lp.Row
	// onSkeleton marks the points that lie on an edge or a 2-face.
	onSkeleton []bool
}

// face is a 2-face. Point i of its polygon is point points[i] of the configuration.
type face struct {
	points []int
	*polygon.Polygon
}

var errMissingPoints = errors.New("2-face triangulations need the origin and every lattice point of the 2-faces")

func newSkeleton(ctx context.Context, c *triangulate.Configuration) (*skeleton, error) {
	hull, err := c.Hull()
	if err != nil {
		return nil, err
	}
	if !hull.IsReflexive() {
		return nil, lattice.ErrNotReflexive
	}
	n := len(c.Points())
	s := &skeleton{
		config: c, hull: hull, origin: c.Index(make(lattice.Point, c.Dim())),
		along: make([]*lp.Row, n), onSkeleton: make([]bool, n),
	}
	edges, polygons, err := s.findFaces(ctx)
	if err != nil {
		return nil, err
	}
	for _, edge := range edges {
		s.addEdge(edge)
	}
	rows := s.newRowCache()
	for _, points := range polygons {
		if err := s.addFace(points, rows); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(s.faces, func(a, b face) int { return cmp.Compare(len(b.points), len(a.points)) })
	return s, nil
}

// findFaces returns the points on each edge and each 2-face of the boundary.
func (s *skeleton) findFaces(ctx context.Context) (edges, polygons [][]int, err error) {
	groups, err := s.hull.PointsByFace(ctx)
	if err != nil {
		return nil, nil, err
	}
	dim := s.hull.Dim()
	for _, g := range groups {
		if g.Dim > 2 && g.Dim < dim {
			continue
		}
		for _, x := range g.Interior {
			v := s.config.Index(x)
			if v < 0 {
				return nil, nil, fmt.Errorf("%w: %v is missing", errMissingPoints, x)
			}
			s.onSkeleton[v] = g.Dim < dim
		}
	}
	if dim > 1 {
		edges, err = s.config.Faces(ctx, 1)
	}
	if dim > 2 && err == nil {
		polygons, err = s.config.Faces(ctx, 2)
	}
	return edges, polygons, err
}

func (s *skeleton) addEdge(edge []int) {
	points, edge := s.config.Points(), slices.Clone(edge)
	slices.SortFunc(edge, func(a, b int) int { return slices.Compare(points[a], points[b]) })
	for i := 1; i+1 < len(edge); i++ {
		row := lp.NewRow(edge[i-1:i+2], exact.VectorOf([]int64{1, -2, 1}))
		s.rows, s.along[edge[i]] = append(s.rows, row), row
	}
}

func (s *skeleton) addFace(points []int, rows *rowCache) error {
	if len(points) == 3 {
		s.fixed = append(s.fixed, [3]int(points))
		return nil
	}
	ambient := make(exact.Matrix, len(points))
	for i, v := range points {
		ambient[i] = exact.VectorOf(s.config.Points()[v])
	}
	plane := make([][2]int64, len(points))
	for i, v := range exact.NewFrame(ambient).Local(ambient) {
		xy, ok := v.Int64s()
		if !ok || !exact.Within(xy, polygon.CoordinateBits) {
			return fmt.Errorf("%w: a 2-face is over %d steps long", lattice.ErrTooLarge, 1<<polygon.CoordinateBits)
		}
		plane[i] = [2]int64(xy)
	}
	f := face{points, polygon.New(plane)}
	triangles, walls, only := f.First()
	if !only {
		s.faces = append(s.faces, f)
		return nil
	}
	for _, t := range triangles {
		s.fixed = append(s.fixed, f.global(t))
	}
	s.rows = rows.append(s.rows, f, walls)
	return nil
}

// global returns the increasing indices of a triangle's corners in the configuration.
func (f face) global(t polygon.Triangle) [3]int {
	corners := [3]int{f.points[t[0]], f.points[t[1]], f.points[t[2]]}
	slices.Sort(corners[:])
	return corners
}

// newSystem returns the linear program with the rows that all choices share.
func (s *skeleton) newSystem() *lp.System {
	system := lp.New(len(s.config.Points()))
	for _, row := range s.rows {
		system.Add(row)
	}
	return system
}

// rowCache makes the rows of walls. Each goroutine needs its own.
type rowCache struct {
	along []*lp.Row
	rows  map[[4]int16]*lp.Row
}

const maxCachedRows = 1 << 17

func (s *skeleton) newRowCache() *rowCache {
	return &rowCache{along: s.along, rows: map[[4]int16]*lp.Row{}}
}

// append appends the rows that ask for strict convexity across the walls, but for
// those that the edges of the polytope already give.
func (c *rowCache) append(rows []*lp.Row, f face, walls []polygon.Wall) []*lp.Row {
	for _, w := range walls {
		key := [4]int16{int16(f.points[w.A]), int16(f.points[w.B]), int16(f.points[w.Left]), int16(f.points[w.Right])}
		row, ok := c.rows[key]
		if !ok {
			if len(c.rows) == maxCachedRows {
				clear(c.rows)
			}
			row = c.rowOf(f, w)
			c.rows[key] = row
		}
		if row != nil {
			rows = append(rows, row)
		}
	}
	return rows
}

func (c *rowCache) rowOf(f face, w polygon.Wall) *lp.Row {
	index, coefficients := []int{f.points[w.Left], f.points[w.Right]}, []int64{1, 1}
	a, b := f.Relation(w)
	if a != 0 {
		index, coefficients = append(index, f.points[w.A]), append(coefficients, -a)
	}
	if b != 0 {
		index, coefficients = append(index, f.points[w.B]), append(coefficients, -b)
	}
	if len(index) == 3 && c.along[index[2]] != nil {
		return nil
	}
	return lp.NewRow(index, exact.VectorOf(coefficients))
}
