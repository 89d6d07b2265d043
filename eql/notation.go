package eql

import (
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// String returns the formula as plain text, such as 0.7*x^2 + sin(2*pi*t). A name
// that is pi or is not a single word is put in double quotes.
func (f *Formula) String() string {
	return f.write(inline("^", func(u *Unit) string { return u.Text }, func(j int) string {
		if name := f.inputs[j].Name; !word.MatchString(name) || name == "pi" {
			return strconv.Quote(name)
		}
		return f.inputs[j].Name
	}))
}

// SymPy returns an expression for sympy.sympify. Names that could mean something
// else to SymPy are written as Symbol("name").
func (f *Formula) SymPy() string {
	return f.write(inline("**", func(u *Unit) string { return u.SymPy }, func(j int) string {
		if name := f.inputs[j].Name; !plainSymbol.MatchString(name) {
			return "Symbol(" + strconv.QuoteToASCII(name) + ")"
		}
		return f.inputs[j].Name
	}))
}

// inline returns a notation on one line, with the given sign for a power.
func inline(toThe string, template func(*Unit) string, name func(column int) string) notation {
	return notation{
		name: name, template: template, number: decimal, pi: "pi", times: "*",
		call:  func(name, args string) string { return name + "(" + args + ")" },
		power: func(base string, n float64) string { return base + toThe + decimal(n) },
		fraction: func(above string, below []string, powers bool) string {
			// Without a sign for powers, one factor below may be written as a product.
			if len(below) > 1 || powers && toThe == "" {
				return above + "/(" + strings.Join(below, "*") + ")"
			}
			return above + "/" + below[0]
		},
	}
}

// LaTeX returns the formula for math mode, with amsmath.
func (f *Formula) LaTeX() string {
	return f.write(notation{
		name:     func(j int) string { return latexName(f.inputs[j].Name) },
		template: func(u *Unit) string { return u.LaTeX },
		call:     func(name, args string) string { return latexName(name) + `\left(` + args + `\right)` },
		power:    func(base string, n float64) string { return base + "^{" + latexNumber(n) + "}" },
		number:   latexNumber, pi: `\pi`,
		times: ` \, `,
		fraction: func(above string, below []string, _ bool) string {
			return `\frac{` + above + "}{" + strings.Join(below, ` \, `) + "}"
		},
		bareBelow: true,
	})
}

// Go returns the source of a function named predict, with a float64 parameter for
// each input. It may need package math.
func (f *Formula) Go() string {
	names := goNames(f.inputs)
	n := inline("", func(u *Unit) string { return u.Go }, func(j int) string { return names[j] })
	n.pi = ""
	n.power = func(base string, p float64) string {
		if (p == 2 || p == 3) && slices.Contains(names, base) {
			return strings.Repeat(base+"*", int(p)-1) + base
		}
		return fmt.Sprintf("math.Pow(%s, %s)", base, decimal(p))
	}
	return fmt.Sprintf("func predict(%s float64) float64 {\n\treturn %s\n}\n", strings.Join(names, ", "), f.write(n))
}

var (
	word        = regexp.MustCompile(`^[\pL_][\pL\p{Nd}_]*$`)
	plainSymbol = regexp.MustCompile(`^[a-z](_?[0-9]+)?$`)
	subscripted = regexp.MustCompile(`^([A-Za-z])(?:_?([0-9]+))?$`)
	latexEscape = strings.NewReplacer(`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "_", `\_`, "%", `\%`, "$", `\$`,
		"#", `\#`, "&", `\&`, "^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "\n", " ", "\r", " ")
)

func latexNumber(c float64) string {
	digits, exponent, ok := strings.Cut(decimal(c), "e")
	if !ok {
		return digits
	}
	e, _ := strconv.Atoi(exponent)
	return fmt.Sprintf(`%s \cdot 10^{%d}`, digits, e)
}

func latexName(name string) string {
	switch m := subscripted.FindStringSubmatch(name); {
	case m == nil:
		return `\text{` + latexEscape.Replace(name) + "}"
	case m[2] == "":
		return m[1]
	default:
		return m[1] + "_{" + m[2] + "}"
	}
}

// goNames turns column names into distinct identifiers.
func goNames(columns []column) []string {
	names := make([]string, len(columns))
	taken := map[string]bool{"math": true, "float64": true}
	for j, c := range columns {
		parts := strings.FieldsFunc(c.Name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		base := strings.Join(parts, "_")
		if !token.IsIdentifier(base) {
			base = "x_" + base
		}
		names[j] = base
		for n := j + 1; taken[names[j]]; n++ {
			names[j] = base + "_" + strconv.Itoa(n)
		}
		taken[names[j]] = true
	}
	return names
}

// decimal writes the fewest digits that read back as c.
func decimal(c float64) string { return strconv.FormatFloat(c, 'g', -1, 64) }
