package learned

import (
	"context"
	"math"
	"slices"

	"github.com/facetwork/facetwork/internal/bitset"
)

// field is a fractional triangulation: a weight for each cell, which stands for
// the share of the triangulations that use it. Each simplex below the top is
// kept as the list of the cells whose weights add up to its own.
type field struct {
	x []float64
	// inner has the cells on either side of each inner ridge.
	inner [][2][]int32
	// outer has the cell lists of the ridges on the boundary.
	outer [][]int32
	// once are sets of cells of which every triangulation has exactly one.
	once [][]int32
	// In dimension 3, the weights in a list of innerEdges add up to twice that
	// of an inner edge, and in one of faceEdges to that of an edge across a 2-face.
	innerEdges, faceEdges [][]int32
	// boost is the factor that each inner ridge has so far given its cells.
	boost []float64
}

func newField(c *candidates) *field {
	f := &field{x: slices.Repeat([]float64{1}, len(c.cells))}
	places := map[[2]uint64]int{}
	for _, r := range c.ridges {
		cells := r.cells[0]
		if cells == nil {
			cells = r.cells[1]
		}
		if cells == nil {
			continue
		}
		if r.inner() {
			f.inner, f.boost = append(f.inner, r.cells), append(f.boost, 1)
			continue
		}
		f.outer = append(f.outer, cells)
		// A rim where two sides of the hull meet is in one ridge of each.
		for rest := r.vertices; rest != 0; rest &= rest - 1 {
			rim := r.vertices &^ (rest & -rest)
			if c.sidesHolding(rim) < 2 {
				continue
			}
			key := [2]uint64{rim, r.beyond[0] | r.beyond[1]}
			if _, ok := places[key]; !ok {
				places[key], f.once = len(f.once), append(f.once, nil)
			}
			f.once[places[key]] = append(f.once[places[key]], cells...)
		}
	}
	if c.dim == 3 {
		f.findEdges(c)
	}
	return f
}

// findEdges lists for each edge the cells that a generic line through its middle
// enters there. In a triangulation that has the edge, these are two if it is an
// inner edge and one if it lies across a 2-face.
func (f *field) findEdges(c *candidates) {
	entered := make([][]int32, binomial[2][len(c.points)])
	for i, t := range c.cells {
		var vertex [4]uint64
		for k, rest := 0, t.vertices; rest != 0; k, rest = k+1, rest&(rest-1) {
			vertex[k] = rest & -rest
			for l := range k {
				if t.side[k] == t.side[l] {
					e := rank(t.vertices &^ (vertex[k] | vertex[l]))
					entered[e] = append(entered[e], int32(i))
				}
			}
		}
	}
	for ends := range bitset.Subsets(len(c.points), 2) {
		edge := bitset.Mask(ends)
		if cells := entered[rank(edge)]; cells != nil {
			switch c.sidesHolding(edge) {
			case 0:
				f.innerEdges = append(f.innerEdges, cells)
			case 1:
				f.faceEdges = append(f.faceEdges, cells)
			}
		}
	}
}

func (f *field) sum(cells []int32) float64 {
	s := 1e-30 // cells that no triangulation uses tend to 0
	for _, t := range cells {
		s += f.x[t]
	}
	return s
}

func (f *field) scale(cells []int32, by float64) {
	for _, t := range cells {
		f.x[t] *= by
	}
}

const (
	tolerance = 2e-3
	maxSweeps = 400
)

// relax maximises the entropy of the cells less 2·power times that of the inner
// ridges, by iterative scaling. The constraints are that an inner ridge has equal
// weight on both sides and that each set of f.once has weight 1. Up to a power of
// 1/(dimension+1) the objective is a sum of entropies of a cell given one of its
// ridges, so it is concave.
func (f *field) relax(ctx context.Context, power float64) error {
	for range maxSweeps {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		moved := 0.0
		for _, cells := range f.once {
			sum := f.sum(cells)
			f.scale(cells, 1/sum)
			moved = max(moved, math.Abs(sum-1))
		}
		for i, sides := range f.inner {
			left, right := f.sum(sides[0]), f.sum(sides[1])
			weight := math.Sqrt(left * right)
			if power > 0 {
				boost := math.Exp(power * math.Log(min(1, weight)))
				weight, f.boost[i] = weight*boost/f.boost[i], boost
			}
			f.scale(sides[0], weight/left)
			f.scale(sides[1], weight/right)
			moved = max(moved, math.Abs(weight-left), math.Abs(weight-right))
		}
		if moved < tolerance {
			break
		}
	}
	return nil
}

// entropies are the sums of -x ln x over the weights of each kind of simplex.
type entropies struct{ cells, inner, outer, innerEdges, faceEdges float64 }

func (f *field) entropies() (h entropies) {
	for _, x := range f.x {
		h.cells += entropy(x)
	}
	for _, sides := range f.inner {
		h.inner += entropy((f.sum(sides[0]) + f.sum(sides[1])) / 2)
	}
	for _, cells := range f.outer {
		h.outer += entropy(f.sum(cells))
	}
	for _, cells := range f.innerEdges {
		h.innerEdges += entropy(f.sum(cells) / 2)
	}
	for _, cells := range f.faceEdges {
		h.faceEdges += entropy(f.sum(cells))
	}
	return h
}

func entropy(x float64) float64 {
	if x <= 0 || x >= 1 {
		return 0
	}
	return -x * math.Log(x)
}
