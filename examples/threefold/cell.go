package main

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/facetwork/facetwork/examples/internal/cli"
	"github.com/facetwork/facetwork/triangulate/threefold"
)

// cell is the place of one key in a row.
type cell struct {
	row *cli.Row
	key string
}

// appender writes a value as JSON.
type appender[T any] func(b []byte, value T) []byte

func set[T any](c cell, value T, write appender[T]) {
	c.row.Append(c.key, func(b []byte) []byte { return write(b, value) })
}

func list[T any](write appender[T]) appender[[]T] {
	return func(b []byte, values []T) []byte {
		b = append(b, '[')
		for i, value := range values {
			if i > 0 {
				b = append(b, ',')
			}
			b = write(b, value)
		}
		return append(b, ']')
	}
}

// integer has short cuts, since rows are mostly numbers of one or two digits.
func integer[T int | int64](b []byte, value T) []byte {
	switch {
	case value < 0 || value >= 100:
		return strconv.AppendInt(b, int64(value), 10)
	case value < 10:
		return append(b, '0'+byte(value))
	}
	return append(b, '0'+byte(value/10), '0'+byte(value%10))
}

// float writes a point even in a whole number, so that a column has one type.
func float(b []byte, value float64) []byte {
	start := len(b)
	b = strconv.AppendFloat(b, value, 'g', -1, 64)
	if !slices.ContainsFunc(b[start:], func(c byte) bool { return c == '.' || c == 'e' }) {
		b = append(b, ".0"...)
	}
	return b
}

var (
	indices = list(integer[int])
	int64s  = list(integer[int64])
	floats  = list(float)
)

// bigs writes numbers, or decimal strings if any of them passes 2^53.
func bigs(b []byte, values []*big.Int) []byte {
	if slices.ContainsFunc(values, func(x *big.Int) bool { return x.BitLen() > 53 }) {
		return list(func(b []byte, x *big.Int) []byte { return strconv.AppendQuote(b, x.String()) })(b, values)
	}
	return list(func(b []byte, x *big.Int) []byte { return integer(b, x.Int64()) })(b, values)
}

func intersections(b []byte, numbers []threefold.Intersection) []byte {
	const typical = len("[10,11,12,-3],")
	return list(intersection)(slices.Grow(b, typical*len(numbers)), numbers)
}

func intersection(b []byte, k threefold.Intersection) []byte {
	b = append(b, '[')
	for _, index := range [3]int{k.I, k.J, k.K} {
		b = append(integer(b, index), ',')
	}
	return append(integer(b, k.Value), ']')
}

func component(b []byte, c threefold.Component) []byte { return indices(b, []int{c.Point, c.Sheet}) }

func curveVolume(b []byte, c threefold.CurveVolume) []byte {
	b = append(b, '[')
	for _, index := range [2]int{c.I, c.J} {
		b = append(integer(b, index), ',')
	}
	return append(float(b, c.Volume), ']')
}

// withoutOrigin returns the first n values, less that of the origin.
func withoutOrigin[T any](f *threefold.Family, values []T, n int) []T {
	return slices.Concat(values[:f.Origin()], values[f.Origin()+1:n])
}

// matrix writes vectors with a column for each of the first n divisors but the origin.
func matrix(f *threefold.Family, n int) appender[[]threefold.Vector] {
	return list(func(b []byte, v threefold.Vector) []byte { return int64s(b, withoutOrigin(f, v.Dense(n), n)) })
}
