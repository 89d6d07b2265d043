package textio

import (
	"bytes"
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// maxExponent covers every float64.
const maxExponent = 400

// ParseDigits reads a number without a sign that is too short to overflow.
func ParseDigits(text []byte) (v int64, ok bool) {
	for _, c := range text {
		if !IsDigit(c) {
			return 0, false
		}
		v = v*10 + int64(c-'0')
	}
	return v, len(text) > 0 && len(text) <= 18
}

// ParseShort is [ParseDigits] with a minus sign allowed.
func ParseShort(text []byte) (int64, bool) {
	digits, negative := bytes.CutPrefix(text, []byte("-"))
	v, ok := ParseDigits(digits)
	if negative {
		v = -v
	}
	return v, ok
}

// ParseRational reads an integer, a fraction or a decimal exactly. The arithmetic
// is charged as if it were text, so that a bomb of long numbers is refused as
// quickly as one of blanks.
func (in *Input) ParseRational(field []byte, maxBytes int) (*big.Rat, error) {
	if len(field) > maxBytes {
		return nil, OverLimit(maxBytes, "characters in one number")
	}
	v, ok := parseRational(string(field))
	if !ok {
		return nil, fmt.Errorf("%s is not a number", Quote(field))
	}
	in.SpentBytes += (v.Num().BitLen() + v.Denom().BitLen()) / 16
	return v, nil
}

func parseRational(s string) (*big.Rat, bool) {
	// Rat.SetString would read 010/3 as octal, and expand any exponent.
	if top, bottom, ok := strings.Cut(s, "/"); ok {
		p, okP := new(big.Int).SetString(top, 10)
		q, okQ := new(big.Int).SetString(strings.TrimPrefix(bottom, "/"), 10) // Julia writes 1//2
		if !okP || !okQ || q.Sign() <= 0 {
			return nil, false
		}
		return new(big.Rat).SetFrac(p, q), true
	}
	if i := strings.IndexAny(s, "eE"); i >= 0 {
		if e, err := strconv.Atoi(s[i+1:]); err != nil || e < -maxExponent || e > maxExponent {
			return nil, false
		}
	}
	if strings.Trim(s, "0123456789+-.eE") != "" {
		return nil, false
	}
	return new(big.Rat).SetString(s)
}

// MayBeRounded reports a whole number v, written as text, that may have lost
// digits: a spreadsheet's 1.23457E+11, whose digits stop short of the units, or
// any float from 2^53 up.
func MayBeRounded(text []byte, v *big.Int) bool {
	mantissa, exponent, _ := strings.Cut(strings.ToLower(string(text)), "e")
	_, decimals, dotted := strings.Cut(mantissa, ".")
	shift, _ := strconv.Atoi(exponent) // 0 if there is none
	isFloat := dotted || exponent != ""
	stopsShort := dotted && shift > len(decimals) && v.Sign() != 0
	return stopsShort || isFloat && v.BitLen() > 53
}
