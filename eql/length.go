package eql

import (
	"math"
	"slices"
)

// Formulas compete by minimum description length: the nats that it takes to state
// the formula, plus those for its errors. These are the prices of its parts.
const (
	termPrice     = 1
	factorPrice   = 2
	bracketPrice  = 0.5
	functionPrice = 3
	// nestedPrice is for a denominator inside a bracket, which people would rather clear.
	nestedPrice = 0.5
	// realPrice is for a number without a name: half the logarithm of a thousand
	// rows, as in Schwarz's criterion, and 3 for its order of magnitude.
	realPrice = 6.5
	// tiePrice is for a minus sign, or a bracket with no coefficient 1, only to break ties.
	tiePrice = 0.05
	// repeatPrice is for a coefficient as large as an earlier one of the same sum.
	repeatPrice = 1
)

func coefficientPrice(c float64) float64 {
	if n, ok := nameOf(c); ok {
		return min(n.price, realPrice)
	}
	return realPrice
}

// powerPrice is the price of a factor with the power p, beyond what is inside it.
func powerPrice(p float64) float64 {
	size, price := math.Abs(p), float64(factorPrice)
	if p < 0 {
		price += 0.2
	}
	switch {
	case p == 0:
		return 0
	case !simplePower(p):
		return factorPrice + realPrice
	case size == 1:
		return price
	case size == 0.5:
		return price + 1.5
	case whole(p):
		return price + 1.5*math.Log(size)
	}
	return price + 2.5 + 1.5*math.Log(size)
}

// length returns the price of e.
func (e expr) length() float64 {
	return e.priced(powerPrice, func(earlier expr, c float64) float64 {
		price := coefficientPrice(c)
		if slices.ContainsFunc(earlier, func(t term) bool { return math.Abs(t.c) == math.Abs(c) }) {
			return min(price, repeatPrice)
		}
		if c < 0 {
			price += tiePrice
		}
		return price
	})
}

// idealLength returns the length that e would have if all its numbers turned out simple.
// The numbers of a formula that is on the way to a law make up for what is missing.
func (e expr) idealLength() float64 {
	const perUnit = 6 // of the distance from a simple power
	power := func(p float64) float64 { return powerPrice(nearestPower(p)) + perUnit*math.Abs(p-nearestPower(p)) }
	return e.priced(power, func(expr, float64) float64 { return 1.5 })
}

// nearestPower rounds p to a half or, with a wider berth, to a whole number.
func nearestPower(p float64) float64 {
	if n := math.Round(p); math.Abs(p-n) < 0.33 {
		return n
	}
	return math.Round(2*p) / 2
}

func (e expr) priced(power func(float64) float64, coefficient func(earlier expr, c float64) float64) float64 {
	total := 0.0
	var brackets []uint64
	for _, s := range e.sites() {
		if s.isBracket() {
			total += bracketPrice
			if !slices.ContainsFunc(s.sum, func(t term) bool { return math.Abs(t.c) == 1 }) {
				total += tiePrice
			}
		} else if s.owner != nil {
			total += functionPrice
		}
		for i, t := range s.sum {
			total += termPrice + coefficient(s.sum[:i], t.c)
			for _, f := range t.factors {
				price := power(f.power)
				if f.unit != nil {
					price = max(price, factorPrice)
				}
				if f.power < 0 && price > 0 && s.isBracket() {
					price += nestedPrice
				}
				if f.unit == Identity && slices.Contains(brackets, f.hash) {
					price += factorPrice
				}
				total, brackets = total+price, append(brackets, f.hash)
			}
		}
	}
	return total
}

// shape returns a hash of e that ignores its coefficients and rounds its powers.
func (e expr) shape() uint64 {
	var total uint64
	for _, t := range e {
		var product uint64
		for _, f := range t.factors {
			p, h := nearestPower(f.power), f.hash
			if f.unit != nil {
				h = f.unit.hash()
				for _, arg := range f.args {
					h = mix(h, arg.shape())
				}
			}
			if p != 0 || f.unit != nil {
				product += mix(h, uint64(int64(2*p)))
			}
		}
		total += mix(2, product)
	}
	return total
}

// constants counts the numbers of e that are not simple.
func (e expr) constants() int {
	n := e.reals()
	e.eachTerm(func(t term) {
		if !simpleCoefficient(t.c) {
			n++
		}
	})
	return n
}

// reals counts the powers of e that are not simple.
func (e expr) reals() (n int) {
	e.eachTerm(func(t term) {
		for _, f := range t.factors {
			if !simplePower(f.power) {
				n++
			}
		}
	})
	return n
}
