package polyfile

import (
	"errors"
	"math/big"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
)

// emitVectors emits a list or a table, whose rows may carry a homogenising
// coordinate. homogeneous says that the text shows that they do.
func (r *reader) emitVectors(rec Record, homogeneous bool) error {
	marked := r.opts.Homogeneous == Auto && hasOnes(rec.Points)
	switch {
	case r.opts.Homogeneous == No:
	case r.opts.Homogeneous == Yes || homogeneous || marked && r.opts.Coordinates == Rationals:
		if err := dehomogenise(&rec); err != nil {
			return r.Fail(rec.Line, err)
		}
	default:
		rec.MaybeHomogeneous = marked
	}
	return r.emit(rec)
}

// mayKeepOnes reports whether a coordinate that is 1 throughout stays, where the
// text says that the points are as they are meant.
func (o Options) mayKeepOnes() bool { return o.Homogeneous == Auto && o.Coordinates != Rationals }

func isConstant(points [][]Number, j int) bool {
	return !slices.ContainsFunc(points, func(p []Number) bool { return !p[j].equals(points[0][j]) })
}

// hasOnes reports points that all end in 1, as TOPCOM's do, or all start with
// it, as polymake's do.
func hasOnes(points [][]Number) bool {
	last := len(points[0]) - 1
	trailing := points[0][last].is(1) && isConstant(points, last)
	leading := len(points) > 1 && points[0][0].is(1) && isConstant(points, 0)
	return last > 0 && (trailing || leading)
}

// constantColumn returns a coordinate that has one non-zero value in all points,
// or -1. It prefers the value 1, and then the last, the first and the others
// from the end.
func constantColumn(points [][]Number) int {
	found := -1
	for j, x := range slices.Backward(points[0]) {
		if x.is(0) || !isConstant(points, j) {
			continue
		}
		firstBeatsMiddle := j == 0 && found < len(points[0])-1
		if found < 0 || x.is(1) && (!points[0][found].is(1) || firstBeatsMiddle) {
			found = j
		}
	}
	return found
}

// dehomogenise reads rec.Points as TOPCOM does, as vectors. Without a constant
// coordinate to drop they may still lie on a hyperplane off the origin, as the
// hypersimplices do; they are then the right points as they stand.
func dehomogenise(rec *Record) error {
	points := rec.Points
	if j := constantColumn(points); j >= 0 {
		if len(points[0]) == 1 {
			return errors.New("homogeneous points need at least two coordinates")
		}
		for i, p := range points {
			points[i] = slices.Delete(p, j, j+1)
		}
		rec.Homogenised = true
		return nil
	}
	// There is such a hyperplane exactly when appending a 1 to each leaves the rank as it is.
	affine, linear := make(exact.Matrix, len(points)), make(exact.Matrix, len(points))
	for i, p := range points {
		row := []*big.Rat{big.NewRat(1, 1)}
		for _, x := range p {
			row = append(row, x.Big())
		}
		affine[i] = exact.Integral(row)
		linear[i] = affine[i][1:]
	}
	if err := checkElimination(affine); err != nil {
		return err
	}
	if len(linear.Independent()) != len(affine.Independent()) {
		return errors.New("the points are not homogeneous: no hyperplane off the origin holds them all; append a 1 to each")
	}
	return nil
}
