package eql

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/facetwork/facetwork/internal/exact"
)

// name is a positive constant that a person would not write in decimals:
// above/below · sqrt(root) · π^pi. If pi is ±1/2, the root goes where π does.
type name struct {
	value              float64
	above, below, root int
	pi                 float64
	// price is the length of its description, in nats: see expr.length.
	price float64
}

// names lists them by value.
var names = sync.OnceValue(func() []name {
	const most = 256 // for above·below
	irrationals := []name{
		{root: 1}, {root: 1, pi: 1, price: 2}, {root: 1, pi: -1, price: 2},
		{root: 1, pi: 2, price: 4}, {root: 1, pi: -2, price: 4}, {root: 1, pi: 3, price: 6}, {root: 1, pi: -3, price: 6},
		{root: 2, price: 3}, {root: 3, price: 4}, {root: 5, price: 5}, {root: 6, price: 6}, {root: 7, price: 6},
		{root: 1, pi: 0.5, price: 4.5}, {root: 1, pi: -0.5, price: 4.5},
		{root: 2, pi: 0.5, price: 4.5}, {root: 2, pi: -0.5, price: 4.5},
	}
	var all []name
	for _, n := range irrationals {
		value, price := math.Pow(math.Pi, n.pi)*math.Sqrt(float64(n.root)), n.price
		if n.pi == -0.5 {
			value /= float64(n.root)
		}
		for n.above = 1; n.above <= most; n.above++ {
			for n.below = 1; n.above*n.below <= most; n.below++ {
				if exact.SmallGCD(int64(n.above), int64(n.below)) > 1 {
					continue
				}
				n.value = value * float64(n.above) / float64(n.below)
				n.price = 1 + price + 1.5*math.Log(float64(n.above*n.below))
				if n.value == 1 {
					n.price = 0
				}
				all = append(all, n)
			}
		}
	}
	slices.SortFunc(all, func(a, b name) int { return cmp.Compare(a.value, b.value) })
	return all
})

// namesNear returns the names within tolerance of |c|.
func namesNear(c, tolerance float64) []name {
	all := names()
	find := func(x float64) int {
		i, _ := slices.BinarySearchFunc(all, x, func(n name, x float64) int { return cmp.Compare(n.value, x) })
		return i
	}
	if !finite(c) || !(tolerance >= 0) {
		return nil
	}
	return all[find(math.Abs(c)-tolerance):find(math.Nextafter(math.Abs(c)+tolerance, math.Inf(1)))]
}

// maxNamePrice returns the highest price of a name for a constant that is known to
// the given deviation. A name must be shorter than the digits that it stands for, by
// nameMargin, or one would be near by chance. Only 1, 2, 3 and their
// reciprocals need no such evidence.
func maxNamePrice(c, deviation, nameMargin float64) float64 {
	return max(2.7, math.Log(math.Abs(c)/deviation)-nameMargin)
}

// nameOf returns the name of |c|, if it has one up to a few roundings.
func nameOf(c float64) (name, bool) {
	near := namesNear(c, 1e-15*math.Abs(c))
	if len(near) == 0 {
		return name{}, false
	}
	return near[0], true
}
