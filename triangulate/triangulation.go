package triangulate

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"github.com/facetwork/facetwork/internal/exact"
)

// ErrInvalid is returned for simplices that are not a triangulation.
var ErrInvalid = errors.New("not a triangulation")

// Triangulation is a valid triangulation of a configuration. It is immutable.
type Triangulation struct {
	config    *Configuration
	simplices [][]int
}

// NewTriangulation checks exactly that the simplices, given as indices of the
// points, triangulate the configuration. If not, the error is an [ErrInvalid]
// that names the fault.
//
// The check is that each facet of a simplex either lies on the boundary or has
// exactly one simplex on each side, which makes the simplices cover the hull a
// constant number of times, and that the volumes make that number one.
func NewTriangulation(ctx context.Context, c *Configuration, simplices [][]int) (*Triangulation, error) {
	own := make([][]int, len(simplices))
	var volume exact.Int
	for i, s := range simplices {
		if len(s) != c.Dim()+1 || slices.Min(s) < 0 || slices.Max(s) >= len(c.points) {
			return nil, fmt.Errorf("%w: %v is not %d indices below %d", ErrInvalid, s, c.Dim()+1, len(c.points))
		}
		v := c.volume(s)
		if v.IsZero() {
			return nil, fmt.Errorf("%w: the simplex %v is flat", ErrInvalid, s)
		}
		own[i], volume = slices.Clone(s), volume.Add(v)
	}
	t := newTriangulation(c, own)
	if len(t.simplices) != len(simplices) {
		return nil, fmt.Errorf("%w: a simplex is listed twice", ErrInvalid)
	}
	facets, err := c.facets(ctx)
	if err != nil {
		return nil, err
	}
	for _, r := range t.ridges() {
		sign := func(k int) int { return c.vectors.Pick(append(slices.Clip(r.points), r.apexes[k])).Det().Sign() }
		if len(r.apexes) > 2 || len(r.apexes) == 2 && sign(0) == sign(1) {
			return nil, fmt.Errorf("%w: simplices overlap at %v", ErrInvalid, r.points)
		}
		if len(r.apexes) == 1 && !slices.ContainsFunc(facets, func(f []int) bool { return isSubset(r.points, f) }) {
			return nil, fmt.Errorf("%w: %v has a simplex on one side only", ErrInvalid, r.points)
		}
	}
	p, err := c.hull(ctx)
	if err != nil {
		return nil, err
	}
	want, err := p.Volume(ctx)
	if err != nil {
		return nil, err
	}
	if volume.Big().Cmp(want) != 0 {
		return nil, fmt.Errorf("%w: the simplices have volume %v and the hull %v", ErrInvalid, volume, want)
	}
	return t, nil
}

// newTriangulation takes over simplices that are known to be valid.
func newTriangulation(c *Configuration, simplices [][]int) *Triangulation {
	return &Triangulation{config: c, simplices: sortSets(simplices)}
}

func (c *Configuration) volume(simplex []int) exact.Int { return c.vectors.Pick(simplex).Det().Abs() }

// ridge is a facet of a simplex, with the points that complete it to simplices.
type ridge struct{ points, apexes []int }

func (t *Triangulation) ridges() []ridge {
	var ridges []ridge
	index := map[string]int{}
	for _, s := range t.simplices {
		for i, apex := range s {
			points := omitting(s, i)
			key := setKey(points)
			r, ok := index[key]
			if !ok {
				r, ridges = len(ridges), append(ridges, ridge{points: points})
				index[key] = r
			}
			ridges[r].apexes = append(ridges[r].apexes, apex)
		}
	}
	return ridges
}

// Configuration returns the points that are triangulated.
func (t *Triangulation) Configuration() *Configuration { return t.config }

// Simplices returns the maximal simplices as increasing lists of indices, in
// lexicographic order. The caller must not change them.
func (t *Triangulation) Simplices() [][]int { return t.simplices }

// Equal reports whether two triangulations have the same simplices.
func (t *Triangulation) Equal(u *Triangulation) bool {
	return slices.EqualFunc(t.simplices, u.simplices, slices.Equal)
}

// AppendText appends the simplices as a JSON list of lists.
func (t *Triangulation) AppendText(b []byte) ([]byte, error) {
	b = append(b, '[')
	for i, s := range t.simplices {
		if i > 0 {
			b = append(b, ',')
		}
		for j, v := range s {
			b = strconv.AppendInt(append(b, "[,"[min(j, 1)]), int64(v), 10)
		}
		b = append(b, ']')
	}
	return append(b, ']'), nil
}

// String returns the simplices as a JSON list of lists.
func (t *Triangulation) String() string {
	b, _ := t.AppendText(nil)
	return string(b)
}

// stars returns for each point the simplices that have it as a vertex.
func (t *Triangulation) stars() [][][]int {
	stars := make([][][]int, len(t.config.points))
	for _, s := range t.simplices {
		for _, v := range s {
			stars[v] = append(stars[v], s)
		}
	}
	return stars
}

// IsFine reports whether every point is a vertex.
func (t *Triangulation) IsFine() bool {
	return !slices.ContainsFunc(t.stars(), func(star [][]int) bool { return star == nil })
}

// IsStar reports whether the origin is a vertex of every simplex.
func (t *Triangulation) IsStar() bool {
	return !slices.ContainsFunc(t.simplices, func(s []int) bool { return !has(s, t.config.origin) })
}

// GKZVector returns for each point the total normalised volume of the simplices
// that have it as a vertex.
func (t *Triangulation) GKZVector() []*big.Int {
	gkz := make(exact.Vector, len(t.config.points))
	for _, s := range t.simplices {
		volume := t.config.volume(s)
		for _, v := range s {
			gkz[v] = gkz[v].Add(volume)
		}
	}
	return gkz.Bigs()
}
