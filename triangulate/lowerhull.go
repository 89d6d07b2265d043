package triangulate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
)

// lifting is the points raised to some heights, seen from one simplex at a time.
type lifting struct {
	vectors exact.Matrix
	heights exact.Vector
	// rounded has the vectors in floats, each followed by its height, and extent
	// the largest absolute value of each of those coordinates.
	rounded, extent []float64

	simplex []int
	// forms give a point's barycentric coordinates in the simplex, and plane the
	// height of the simplex's lift over it, all times the volume.
	forms  exact.Matrix
	plane  exact.Vector
	volume exact.Int
	// roughAbove is above for each point, to within aboveError.
	roughAbove []float64
	aboveError float64

	form, roughWeight []float64
}

func (c *Configuration) newLifting(heights exact.Vector) *lifting {
	n, width := len(c.vectors), c.Dim()+2
	l := &lifting{vectors: c.vectors, heights: heights, extent: make([]float64, width), form: make([]float64, width)}
	l.rounded, l.roughAbove, l.roughWeight = make([]float64, 0, n*width), make([]float64, n), make([]float64, n)
	for v, x := range c.vectors {
		for _, coordinate := range x {
			l.rounded = append(l.rounded, coordinate.Float())
		}
		l.rounded = append(l.rounded, heights[v].Float())
	}
	for i, value := range l.rounded {
		l.extent[i%width] = max(l.extent[i%width], math.Abs(value))
	}
	return l
}

// roundingPerTerm bounds the error of a float product and its addition to a sum,
// relative to the sum of the absolute terms. Converting the two factors,
// multiplying and adding lose 2^-53 each; the rest is room for the few
// operations that later compare such sums.
const roundingPerTerm = 0x1p-48

// evaluate fills values with a linear form in the coordinates and the height of
// each point, and returns a bound on their errors. On overflow the bound is not
// finite, and so rules nothing out.
func (l *lifting) evaluate(values []float64, form exact.Vector, onHeight float64) (bound float64) {
	for j, a := range form {
		l.form[j] = a.Float()
	}
	l.form[len(form)] = onHeight
	for j, a := range l.form {
		bound += math.Abs(a) * l.extent[j]
	}
	for v := range values {
		sum := 0.0
		for j, x := range l.rounded[v*len(l.form):][:len(l.form)] {
			sum += l.form[j] * x
		}
		values[v] = sum
	}
	return bound * float64(len(l.form)) * roundingPerTerm
}

// moveTo makes a simplex the present one.
func (l *lifting) moveTo(simplex []int) {
	l.simplex, l.forms = simplex, barycentric(l.vectors, simplex)
	l.volume, l.plane = l.forms[0].Dot(l.vectors[simplex[0]]), make(exact.Vector, len(simplex))
	for i, v := range simplex {
		l.plane.SubMultiple(l.heights[v], l.forms[i])
	}
	l.aboveError = l.evaluate(l.roughAbove, l.plane, l.volume.Float())
	l.plane.Negate()
}

// above returns how far a point's lift is over the simplex's, times the volume.
func (l *lifting) above(v int) exact.Int {
	return l.heights[v].Mul(l.volume).Sub(l.vectors[v].Dot(l.plane))
}

// firstWithSign returns the first point outside the simplex for which above has
// a sign that is not positive, or -1.
func (l *lifting) firstWithSign(sign int) int {
	for v, rough := range l.roughAbove {
		if !(rough > l.aboveError) && !has(l.simplex, v) && l.above(v).Sign() == sign {
			return v
		}
	}
	return -1
}

// firstBeyond returns the point that the hyperplane meets first when it turns
// about the facet opposite vertex i, or -1 if that facet is on the boundary. It
// has the least ratio of its height above the simplex to its depth beyond the facet.
// Floats rule out the points whose ratio is surely not the least.
func (l *lifting) firstBeyond(i int) int {
	// The weights are whole, so one that is below 0 is at most -1.
	weightError := l.evaluate(l.roughWeight, l.forms[i], 0)
	least := math.Inf(1)
	for v, weight := range l.roughWeight {
		depth, height := -weight-weightError, l.roughAbove[v]+l.aboveError
		if depth > 0 && height < least*depth {
			least = height / depth
		}
	}
	best := -1
	var bestAbove, bestWeight exact.Int
	for v, rough := range l.roughWeight {
		depth := weightError - rough
		if depth < 0.5 || l.roughAbove[v]-l.aboveError > least*depth {
			continue
		}
		above, weight := l.above(v), l.forms[i].Dot(l.vectors[v])
		if weight.Sign() < 0 && (best < 0 || exact.Cross(above, bestWeight, bestAbove, weight).Sign() > 0) {
			best, bestAbove, bestWeight = v, above, weight
		}
	}
	return best
}

// descend moves to a simplex with no point lifted below it. It is the simplex
// method, with Bland's rule, for the lowest lift of one interior point.
func (l *lifting) descend(ctx context.Context) error {
	simplex := l.vectors.Independent()
	target := make(exact.Vector, len(simplex))
	for _, v := range simplex {
		target.SubMultiple(exact.New(-1), l.vectors[v])
	}
	for ctx.Err() == nil {
		l.moveTo(simplex)
		v := l.firstWithSign(-1)
		if v < 0 {
			return nil
		}
		at, w, leave := l.forms.Apply(target), l.forms.Apply(l.vectors[v]), -1
		for i := range simplex {
			if w[i].Sign() > 0 && (leave < 0 || exact.Cross(at[i], w[leave], at[leave], w[i]).Sign() < 0) {
				leave = i
			}
		}
		simplex = union(omitting(simplex, leave), []int{v})
	}
	return context.Cause(ctx)
}

// lowerHull finds one lower facet and wraps the hull from it across each ridge.
func (c *Configuration) lowerHull(ctx context.Context, heights exact.Vector) (*Triangulation, error) {
	l := c.newLifting(heights)
	if err := l.descend(ctx); err != nil {
		return nil, err
	}
	var simplices [][]int
	// sides counts the simplices found at each ridge.
	sides := map[string]int{}
	var ridge []int
	var key []byte
	ridgeKey := func(s []int, i int) []byte {
		ridge = append(append(ridge[:0], s[:i]...), s[i+1:]...)
		key = appendSet(key[:0], ridge)
		return key
	}
	add := func(s []int) {
		simplices = append(simplices, s)
		for i := range s {
			sides[string(ridgeKey(s, i))]++
		}
	}
	add(l.simplex)
	for next := 0; next < len(simplices); next++ {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		s := simplices[next]
		l.moveTo(s)
		if v := l.firstWithSign(0); v >= 0 {
			return nil, fmt.Errorf("%w: point %d is lifted into the hyperplane of the simplex %v", ErrNotGeneric, v, s)
		}
		for i := range s {
			if sides[string(ridgeKey(s, i))] == 2 {
				continue
			}
			if v := l.firstBeyond(i); v >= 0 {
				neighbour := slices.Clone(s)
				neighbour[i] = v
				slices.Sort(neighbour)
				add(neighbour)
			}
		}
	}
	return newTriangulation(c, simplices), nil
}
