package polyio

import (
	"errors"
	"math/big"
	"slices"

	"github.com/facetwork/facetwork/internal/polyfile"
	"github.com/facetwork/facetwork/lattice"
)

// converter turns the records of one file into lattice points on a side.
type converter struct {
	name string
	// The record before. Its coordinates are a copy, since the caller may change its own.
	coords   []int64
	dim      int
	side     lattice.Side
	sideOpen error
}

// convert returns a record without points for one that repeats the record before.
func (c *converter) convert(read *polyfile.Record) (Record, error) {
	rec := Record{
		File: c.name, Line: read.Line, Symmetries: read.Symmetries, Simplices: read.Simplices, Heights: read.Heights,
		Homogenised: read.Homogenised, MaybeHomogeneous: read.MaybeHomogeneous,
	}
	coords, scale, err := integers(read.Points)
	if err != nil {
		return rec, &Error{File: c.name, Line: rec.Line, Err: err}
	}
	dim := len(read.Points[0])
	rec.Points, rec.Scale = pointsOf(coords, dim), scale
	claims := read.Claims
	if read.Again {
		if isRepeat(rec.Points, pointsOf(c.coords, c.dim)) {
			return Record{}, nil
		}
		claims = polyfile.Claims{Evidence: polyfile.Open} // The output of another run has been appended.
	}
	if claims.Header != (polyfile.Header{}) {
		rec.Header = new(Header(claims.Header))
	}
	if claims.Evidence != polyfile.AsFirst {
		c.side, c.sideOpen = settleSide(rec.Points, claims)
	}
	rec.Side, rec.SideOpen = c.side, c.sideOpen
	c.coords, c.dim = append(c.coords[:0], coords...), dim
	return rec, nil
}

// pointsOf cuts coords into points whose capacity stops an append to one from
// overwriting the next.
func pointsOf(coords []int64, dim int) []lattice.Point {
	points := make([]lattice.Point, len(coords)/dim)
	for i := range points {
		points[i] = coords[i*dim : (i+1)*dim : (i+1)*dim]
	}
	return points
}

// integers returns the coordinates, point by point. If there are fractions, it
// multiplies all by their least common denominator, and returns that too.
func integers(points [][]polyfile.Number) (coords []int64, scale int64, err error) {
	dim := len(points[0])
	coords = make([]int64, len(points)*dim)
	for i, p := range points {
		point := coords[i*dim:][:len(p)]
		for j, x := range p {
			if x.Rat != nil {
				return clearDenominators(slices.Concat(points...))
			}
			point[j] = x.Int
		}
	}
	return coords, 0, nil
}

var errScale = errors.New("the points do not fit in 64 bits over their common denominator")

func clearDenominators(numbers []polyfile.Number) (coords []int64, scale int64, err error) {
	common := big.NewRat(1, 1)
	for _, x := range numbers {
		missing := new(big.Rat).Mul(x.Big(), common).Denom()
		common.Mul(common, new(big.Rat).SetInt(missing))
		if !common.Num().IsInt64() {
			return nil, 0, errScale
		}
	}
	for _, x := range numbers {
		scaled := new(big.Rat).Mul(x.Big(), common).Num()
		if !scaled.IsInt64() {
			return nil, 0, errScale
		}
		coords = append(coords, scaled.Int64())
	}
	return coords, common.Num().Int64(), nil
}
