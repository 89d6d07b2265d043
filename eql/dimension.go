package eql

import (
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Dimension is the physical dimension of a quantity: the power of each base, under
// any name. A force might be {"kg": 1, "m": 1, "s": -2}, and a pure number is empty.
type Dimension map[string]int

// siUnits gives each unit in terms of those above it, or as "" for a base or "1".
// Their sizes do not matter, since a formula's constants absorb them.
var siUnits = map[string]string{
	"m": "", "kg": "", "s": "", "A": "", "K": "", "mol": "", "cd": "",
	"g": "kg", "min": "s", "h": "s", "d": "s", "yr": "s", "au": "m", "pc": "m", "L": "m^3",
	"rad": "1", "sr": "1", "deg": "1", "Hz": "1/s", "N": "kg*m/s^2", "Pa": "N/m^2", "bar": "Pa", "J": "N*m", "eV": "J",
	"W": "J/s", "C": "A*s", "V": "W/A", "F": "C/V", "ohm": "V/A", "Ω": "ohm", "S": "1/ohm", "Wb": "V*s",
	"T": "Wb/m^2", "H": "Wb/A",
}

const siPrefixes = "fpnuµμmcdhkMGT"

// unitToken is an operator, an opening bracket, or a unit or closing bracket with its power.
var unitToken = regexp.MustCompile(`^\s*(?:([*·/(])|(\pL+|1|\))(?:\s*(?:\^|\*\*)\s*([-+]?\d{1,2}))?)`)

// ParseDimension reads the dimension of SI units such as "km/h", "J/(kg*K)" or
// "kg m^-3", or of "1" for a pure number. Brackets must settle what a product after
// a slash means.
func ParseDimension(text string) (Dimension, error) {
	const longest = 200
	if len(text) > longest {
		return nil, fmt.Errorf("eql: a unit may take at most %d bytes", longest)
	}
	d, rest, err := parseProduct(strings.TrimSpace(text))
	if err == nil && rest != "" {
		err = fmt.Errorf("cannot read %q", rest)
	}
	if err != nil {
		return nil, fmt.Errorf("eql: the unit %q: %w", text, err)
	}
	return d, nil
}

// parseProduct reads up to a closing bracket or the end, and returns what is left.
func parseProduct(text string) (Dimension, string, error) {
	product, operator, divided := Dimension{}, "*", false
	for {
		m := unitToken.FindStringSubmatch(text)
		ends := m == nil || m[2] == ")"
		isOperator := !ends && m[1] != "" && m[1] != "("
		switch {
		case ends && operator == "":
			maps.DeleteFunc(product, func(_ string, p int) bool { return p == 0 })
			return product, text, nil
		case ends || isOperator && operator != "":
			return nil, "", fmt.Errorf("a unit is missing before %q", text)
		case isOperator:
			operator, text = m[1], text[len(m[0]):]
			continue
		case divided && operator != "/":
			return nil, "", fmt.Errorf("brackets must say whether %q is above or below the slash", strings.TrimSpace(text))
		}
		d, power, rest, err := parseFactor(m, text[len(m[0]):])
		if err != nil {
			return nil, "", err
		}
		if operator == "/" {
			power, divided = -power, true
		}
		for base, p := range d {
			product[base] += p * power
			if max(product[base], -product[base]) > maxDimension {
				return nil, "", fmt.Errorf("the power of %s is beyond %d", base, maxDimension)
			}
		}
		operator, text = "", rest
	}
}

// maxDimension is the largest power of a base.
const maxDimension = 99

// parseFactor reads the unit or bracket that begins with the token m.
func parseFactor(m []string, text string) (d Dimension, power int, rest string, err error) {
	if m[1] == "(" {
		if d, text, err = parseProduct(text); err != nil {
			return nil, 0, "", err
		}
		if m = unitToken.FindStringSubmatch(text); m == nil {
			return nil, 0, "", fmt.Errorf("a closing bracket is missing before %q", text)
		}
		text = text[len(m[0]):]
	} else if d, err = lookUpUnit(m[2]); err != nil {
		return nil, 0, "", err
	}
	if text != "" && unicode.IsDigit(rune(text[0])) {
		return nil, 0, "", fmt.Errorf("a power is written with ^, before %q", text)
	}
	power = 1
	if m[3] != "" {
		power, err = strconv.Atoi(m[3])
	}
	return d, power, text, err
}

func lookUpUnit(symbol string) (Dimension, error) {
	first, size := utf8.DecodeRuneInString(symbol)
	_, isUnit := siUnits[symbol]
	if _, hasStem := siUnits[symbol[size:]]; !isUnit && hasStem && strings.ContainsRune(siPrefixes, first) {
		symbol = symbol[size:]
	}
	definition, ok := siUnits[symbol]
	switch {
	case symbol == "1":
		return Dimension{}, nil
	case !ok:
		return nil, fmt.Errorf("%q is not an SI unit", symbol)
	case definition == "":
		return Dimension{symbol: 1}, nil
	}
	return ParseDimension(definition)
}
