package polyfile

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/facetwork/facetwork/internal/textio"
)

// Number is a coordinate. It is Int unless Rat is set, which it is only for a
// number that is no int64.
type Number struct {
	Int int64
	Rat *big.Rat
}

// Big returns the number as a fraction.
func (x Number) Big() *big.Rat {
	if x.Rat != nil {
		return x.Rat
	}
	return new(big.Rat).SetInt64(x.Int)
}

func (x Number) is(v int64) bool { return x == Number{Int: v} }

func (x Number) equals(y Number) bool {
	return x == y || x.Rat != nil && y.Rat != nil && x.Rat.Cmp(y.Rat) == 0
}

var (
	errNotInteger = errors.New("is not an integer")
	errRange      = errors.New("does not fit in 64 bits")
	errRounded    = errors.New("may have been rounded; write it as an integer with all its digits")
)

// number reads a number of the given kind.
func (r *reader) number(text []byte, kind Coordinates) (Number, error) {
	whole, decimals, dotted := bytes.Cut(text, []byte("."))
	if v, ok := textio.ParseShort(whole); ok && (!dotted || len(whole) < 16 && isZeros(decimals)) {
		return Number{Int: v}, nil
	}
	x, err := r.ParseRational(text, kind.maxBytes())
	var n Number
	switch {
	case err != nil && (kind == Rationals || errors.Is(err, textio.ErrLimit)):
		return n, err
	case err != nil, kind == Fractions && !x.IsInt() && !bytes.Contains(text, []byte("/")):
		err = errNotInteger
	case kind != Rationals && x.IsInt() && textio.MayBeRounded(text, x.Num()):
		err = errRounded
	default:
		n, err = numberOf(x, kind)
	}
	if err != nil {
		return n, fmt.Errorf("%s %w", textio.Quote(text), err)
	}
	return n, nil
}

// maxBytes returns the most characters in a number of this kind.
func (kind Coordinates) maxBytes() int {
	if kind == Rationals {
		return MaxRationalBytes
	}
	return maxNumberBytes
}

// isZeros reports the decimals of a whole number as numpy writes them.
func isZeros(decimals []byte) bool {
	return len(bytes.TrimLeft(bytes.TrimSuffix(decimals, []byte("e+00")), "0")) == 0
}

func numberOf(x *big.Rat, kind Coordinates) (Number, error) {
	switch {
	case x.IsInt() && x.Num().IsInt64():
		return Number{Int: x.Num().Int64()}, nil
	case x.IsInt() && kind != Rationals:
		return Number{}, errRange
	case kind == Integers:
		return Number{}, errNotInteger
	}
	return Number{Rat: x}, nil
}

// pointsOf cuts coordinates into points.
func pointsOf(coords []Number, dim int) [][]Number {
	return slices.AppendSeq(make([][]Number, 0, len(coords)/dim), slices.Chunk(coords, dim))
}

// indices returns rows of natural numbers below n as ints, and nil for any others.
func indices(rows [][]Number, n int) [][]int {
	all := make([][]int, len(rows))
	for i, row := range rows {
		for _, x := range row {
			if x.Rat != nil || x.Int < 0 || x.Int >= int64(n) {
				return nil
			}
			all[i] = append(all[i], int(x.Int))
		}
	}
	return all
}
