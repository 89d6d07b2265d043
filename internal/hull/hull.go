package hull

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/facetwork/facetwork/internal/bitset"
	"github.com/facetwork/facetwork/internal/exact"
)

var (
	// ErrFlat is returned for input that does not span its space.
	ErrFlat = errors.New("the points do not span their space")
	// ErrTooLarge is returned when the hull needs more work or memory than was allowed.
	ErrTooLarge = errors.New("the convex hull has too many faces")
)

// Hull describes the cone spanned by some vectors. The hull of points p is the
// cone over the vectors (p, 1).
type Hull struct {
	// Vertices lists in increasing order the inputs that are extreme. Of
	// repeated inputs, one is listed. The caller must not change it.
	Vertices []int
	// Small holds the facets one after another when the int64 arithmetic
	// sufficed. Its entries are then within 2^NormalBits, and those of the
	// input within 2^InputBits.
	Small []int64

	width int
	large exact.Matrix
	// incidence has for each facet a set, of so many words, of places in inserted.
	incidence []uint64
	words     int
	inserted  []int
}

// NumFacets returns the number of facets.
func (h *Hull) NumFacets() int { return len(h.Small)/h.width + len(h.large) }

// Facets returns the primitive inner normals. For points, a row (a, b) stands
// for a.x + b >= 0. The caller must not change them.
func (h *Hull) Facets() exact.Matrix {
	if h.Small == nil {
		return h.large
	}
	m := exact.NewMatrix(h.NumFacets(), h.width)
	for i, row := range m {
		for j := range row {
			row[j] = exact.New(h.Small[i*h.width+j])
		}
	}
	return m
}

// Incidences returns for each facet the increasing places in Vertices of those on it.
// It is for a hull from [OfCone], of a cone that contains no line.
func (h *Hull) Incidences() [][]int {
	places := make([]int, len(h.inserted))
	for bit, input := range h.inserted {
		place, isVertex := slices.BinarySearch(h.Vertices, input)
		places[bit] = place
		if !isVertex {
			places[bit] = -1
		}
	}
	out, all := make([][]int, h.NumFacets()), make([]int, 0, bitset.Set(h.incidence).Len())
	for i := range out {
		from := len(all)
		for bit := range bitset.Set(h.incidence[i*h.words : (i+1)*h.words]).All() {
			if places[bit] >= 0 {
				all = append(all, places[bit])
			}
		}
		out[i] = all[from:len(all):len(all)]
		slices.Sort(out[i])
	}
	return out
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// OfPoints returns the hull of points that span their affine space.
func OfPoints[Point ~[]int64](ctx context.Context, points []Point, maxWork int64) (*Hull, error) {
	if h := inLanes(points); h != nil {
		return h, nil
	}
	w := workspaces.Get().(*workspace)
	defer w.release()
	input := w.small.input[:0]
	for _, p := range points {
		input = append(append(input, p...), 1)
	}
	w.reset(newBudget(ctx, maxWork), input, len(points[0])+1)
	w.chooseOrder(len(points))
	return w.run()
}

// OfCone returns the hull of vectors that span their space. Its facets are the
// extreme rays of the dual cone, so it also turns inequalities into vertices.
// Hull.Vertices is empty if the cone contains a line.
func OfCone(ctx context.Context, vectors exact.Matrix, maxWork int64) (*Hull, error) {
	w := workspaces.Get().(*workspace)
	defer w.release()
	w.reset(newBudget(ctx, maxWork), w.small.input[:0], vectors.Cols())
	for _, v := range vectors {
		w.push(v)
	}
	w.chooseOrder(len(vectors))
	w.equationsFirst(vectors)
	h, err := w.run()
	if err == nil && h.inserted == nil {
		h.incidence, h.words, h.inserted = slices.Clone(w.incidence), w.words, slices.Clone(w.inserted)
	}
	return h, err
}
