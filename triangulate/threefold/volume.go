package threefold

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/facetwork/facetwork/internal/exact"
)

var errVolumeOverflow = errors.New("a volume is too large for a float")

// Volumes are those of a threefold and its subvarieties under a class J. Each is
// the float nearest to its exact value. They are volumes only if J is Kähler, as
// it is where [Cone.Contains] holds.
type Volumes struct {
	// Threefold is J^3 / 6.
	Threefold float64
	// Divisors has J^2 D / 2 for each divisor, indexed as [Threefold.C2] is.
	Divisors []float64
	// Curves has those in which two divisors meet, in lexicographic order.
	Curves []CurveVolume
}

// CurveVolume is the volume J D_I D_J of the curve in which two divisors meet on
// the threefold, with I < J. A split divisor takes part by its components.
type CurveVolume struct {
	I, J   int
	Volume float64
}

// class returns the coefficient of each divisor in the class with the given
// coordinates in the basis.
func (f *Family) class(point []float64) (dyadic, error) {
	if len(point) != len(f.basis) {
		return dyadic{}, fmt.Errorf("the Kähler point has %d coordinates, and h11 is %d", len(point), len(f.basis))
	}
	t, err := newDyadic(point)
	if err != nil {
		return dyadic{}, fmt.Errorf("the Kähler point's %w", err)
	}
	coefficients := make(exact.Vector, len(f.holders))
	for v, holders := range f.holders {
		coefficients[v] = holders.dot(t.whole)
	}
	return dyadic{coefficients, t.scale}, nil
}

// Volumes returns the volumes under the class with the given h11 coordinates in
// [Family.Basis]. The sums are taken in integers: at large h11 a divisor of
// volume 1/2 is a difference of terms near 10^14.
func (x *Threefold) Volumes(point []float64) (Volumes, error) {
	f := x.family
	class, err := f.class(point)
	if err != nil {
		return Volumes{}, err
	}
	pairs := make(map[tuple]exact.Int, len(x.all)) // J D_i D_j for i <= j
	for _, number := range x.all {
		number.orderings(func(i, j, k int) {
			if i <= j {
				key := tupleOf(i, j, 0, 0)
				pairs[key] = pairs[key].Add(exact.New(number.Value).Mul(class.whole[k]))
			}
		})
	}
	v := Volumes{Divisors: make([]float64, f.NumDivisors())}
	overflow := false
	round := func(a, b exact.Int) float64 {
		q := quotient(a, b)
		overflow = overflow || math.IsInf(q, 0)
		return q
	}
	squares := make(exact.Vector, f.NumDivisors()) // J^2 D_i
	for _, key := range slices.Sorted(maps.Keys(pairs)) {
		i, j, pair := key.at(0), key.at(1), pairs[key]
		squares[i] = squares[i].Add(pair.Mul(class.whole[j]))
		if i == j {
			continue
		}
		squares[j] = squares[j].Add(pair.Mul(class.whole[i]))
		if !f.splits(i) && !f.splits(j) {
			v.Curves = append(v.Curves, CurveVolume{i, j, round(pair, class.scale)})
		}
	}
	divisorScale := exact.New(2).Mul(class.scale).Mul(class.scale)
	for i, square := range squares {
		v.Divisors[i] = round(square, divisorScale)
	}
	v.Threefold = round(squares.Dot(class.whole), divisorScale.Mul(exact.New(3)).Mul(class.scale))
	if overflow {
		return Volumes{}, errVolumeOverflow
	}
	return v, nil
}

func (f *Family) splits(divisor int) bool {
	return divisor < len(f.firstSheet) && f.firstSheet[divisor] != 0
}

// toricPart averages a class over the sheets, which makes it toric, and reports
// whether it was toric before.
func (f *Family) toricPart(class dyadic) (average dyadic, wasToric bool) {
	multiple := exact.New(1)
	for _, c := range f.components {
		sheets := exact.New(int64(c.Sheets))
		multiple = multiple.Mul(sheets.Floor(exact.GCD(multiple, sheets)))
	}
	average = dyadic{make(exact.Vector, len(f.rays)), class.scale.Mul(multiple)}
	for v := range average.whole {
		average.whole[v] = class.whole[v].Mul(multiple)
	}
	wasToric = true
	for i, c := range f.components {
		coefficient := class.whole[len(f.rays)+i]
		share := coefficient.Mul(multiple.Floor(exact.New(int64(c.Sheets))))
		average.whole[c.Point] = average.whole[c.Point].Add(share)
		wasToric = wasToric && coefficient.IsZero() // the basis lacks each last sheet
	}
	return average, wasToric
}

// Volumes returns the volume of each of [Cone.Curves] under the class with the
// given h11 coordinates in [Family.Basis], as the float nearest to its exact
// value. A class that is not toric is first averaged over the sheets.
func (c *Cone) Volumes(point []float64) ([]float64, error) {
	class, err := c.family.class(point)
	if err != nil {
		return nil, err
	}
	class, _ = c.family.toricPart(class)
	volumes := make([]float64, len(c.curves))
	for i, curve := range c.curves {
		volumes[i] = quotient(curve.dot(class.whole), class.scale)
		if math.IsInf(volumes[i], 0) {
			return nil, errVolumeOverflow
		}
	}
	return volumes, nil
}

// Contains decides exactly whether the class with the given h11 coordinates in
// [Family.Basis] is toric and inside the open toric Kähler cone. That proves it
// Kähler; a class outside may be Kähler too.
func (c *Cone) Contains(point []float64) (bool, error) {
	class, err := c.family.class(point)
	if err != nil {
		return false, err
	}
	class, toric := c.family.toricPart(class)
	return toric && !slices.ContainsFunc(c.curves, func(curve Vector) bool { return curve.dot(class.whole).Sign() <= 0 }), nil
}
