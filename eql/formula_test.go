package eql

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/facetwork/facetwork/internal/testenv"
)

var xyz = frame{[]column{{Name: "x", Scale: 1}, {Name: "y", Scale: 1}, {Name: "z", Scale: 1}}, column{Name: "f", Scale: 1}}

// built returns the model of an expression in the variables x, y and z, as a search would.
func built(build func(x, y, z expr) expr) *Model {
	f := frame{slices.Clone(xyz.inputs), xyz.target}
	return compile(f, build(variable(0, false).expr(), variable(1, false).expr(), variable(2, false).expr()))
}

// written returns the same model as training would.
func written(build func(x, y, z expr) expr) *Model {
	m := built(build)
	m.factored = false
	return m
}

func of(u *Unit, parts ...expr) expr { return apply(u, sum(parts...)) }

var simplified = map[string]func(x, y, z expr) expr{
	"0":                 func(x, _, _ expr) expr { return sum(x, x.times(-1)) },
	"4*x*y":             func(x, y, _ expr) expr { return sum(of(Square, x, y), of(Square, x, y.times(-1)).times(-1)) },
	"1 - x":             func(x, _, _ expr) expr { return sum(x.times(-1), constant(1)) },
	"-sin(2*x)":         func(x, _, _ expr) expr { return of(Sin, x.times(-2)) },
	"cos(x)":            func(x, _, _ expr) expr { return of(Sin, x, constant(math.Pi/2)) },
	"0.5*y/z^2":         func(x, y, z expr) expr { return apply(Div, mul(x, y), mul(mul(x, z), z).times(2)) },
	"1/(x*y + x*z)":     func(x, y, z expr) expr { return mul(power(x, -1), power(sum(y, z), -1)) },
	"(y + 1)*sin(x)":    func(x, y, _ expr) expr { return mul(of(Sin, x), sum(y, constant(1))) },
	"(x - y)/(z^2 + 1)": func(x, y, z expr) expr { return apply(Div, sum(x, y.times(-1)), sum(mul(z, z), constant(1))) },
	"2*sqrt(x + 0.25)":  func(x, _, _ expr) expr { return of(Sqrt, x.times(4), constant(1)) },
	"sqrt(x^2)":         func(x, _, _ expr) expr { return of(Sqrt, mul(x, x)) },
	"x*sqrt(y)":         func(x, y, _ expr) expr { return of(Exp, of(Log, x), of(Log, y).times(0.5)) },
	"(y + z)^0.3*exp(z)/x^1.4": func(x, y, z expr) expr {
		return of(Exp, of(Log, x).times(-1.4), of(Log, y, z).times(0.3), z)
	},
}

var named = map[string]func(x, y, z expr) expr{
	"x/(4*pi*y^2)":     func(x, y, _ expr) expr { return mul(x, power(y, -2)).times(1 / (4 * math.Pi)) },
	"x*(y + z)/2":      func(x, y, z expr) expr { return mul(x, sum(y, z)).times(0.5) },
	"(x - y)/3":        func(x, y, _ expr) expr { return sum(x, y.times(-1)).over(3) },
	"x/sqrt(2*pi)":     func(x, _, _ expr) expr { return x.over(math.Sqrt(2 * math.Pi)) },
	"2*pi*sqrt(x/y)":   func(x, y, _ expr) expr { return mul(power(x, 0.5), power(y, -0.5)).times(2 * math.Pi) },
	"sqrt(3)*x + 1/3":  func(x, _, _ expr) expr { return sum(x.times(math.Sqrt(3)), constant(1.0/3)) },
	"0.3*x + 3.1416*y": func(x, y, _ expr) expr { return sum(x.times(0.3), y.times(3.1416)) },
}

func TestNamesAndBracketsSurviveSaving(t *testing.T) {
	for want, build := range named {
		m, err := Load(saved(t, built(build)))
		require.NoError(t, err)
		f, err := m.Formula()
		require.NoError(t, err)
		require.Equal(t, want, f.String())
	}
}

func TestSimplification(t *testing.T) {
	for want, build := range simplified {
		f, err := written(build).Formula()
		require.NoError(t, err)
		require.Equal(t, want, f.String())
	}
}

func TestNotations(t *testing.T) {
	m := written(func(x, y, z expr) expr {
		return sum(apply(Div, of(Sin, x), sum(mul(y, y), constant(1))), z.times(-2e-7))
	})
	m.inputs[0].Name, m.inputs[1].Name, m.inputs[2].Name = "x1", "E", "load (%)"
	f, err := m.Formula()
	require.NoError(t, err)
	require.Equal(t, `sin(x1)/(E^2 + 1) - 2e-07*"load (%)"`, f.String())
	require.Equal(t, `sin(x1)/(Symbol("E")**2 + 1) - 2e-07*Symbol("load (%)")`, f.SymPy())
	require.Equal(t, `\frac{\sin\left(x_{1}\right)}{E^{2} + 1} - 2 \cdot 10^{-7} \, \text{load (\%)}`, f.LaTeX())
	require.Equal(t, "func predict(x1, E, load float64) float64 {\n\treturn math.Sin(x1)/(E*E + 1) - 2e-07*load\n}\n",
		f.Go())
	require.Equal(t, 11, f.Size())
	_, err = m.Quadratic()
	require.ErrorContains(t, err, "not a quadratic")
}

func TestUnitWithoutTemplatesIsWrittenAsACall(t *testing.T) {
	u := &Unit{Name: "f1", Arity: 3, Func: mixer.Func}
	f, err := built(func(x, y, z expr) expr { return apply(u, z, x.times(2), y) }).Formula()
	require.NoError(t, err)
	require.Equal(t, "f1(z, 2*x, y)", f.String())
	require.Equal(t, `f_{1}\left(z, 2 \, x, y\right)`, f.LaTeX())
}

func TestOverflowSpoilsOnlyItsOwnTerm(t *testing.T) {
	m := written(func(x, y, _ expr) expr { return sum(power(sum(of(Exp, x), constant(1)), -1), y) })
	require.Equal(t, 3.0, m.Predict([]float64{1000, 3, math.NaN()}))
}

func TestHugeFormulaIsRefused(t *testing.T) {
	wide := Dense(12, Tanh)
	m := randomModel(1, sample(1, 9, 3, 0, 1, 0, quadric), 0, wide, wide, wide, wide, wide, wide, wide, Dense(1, Identity))
	_, err := m.Formula()
	require.ErrorContains(t, err, "too long")
}

// exported is a formula, and what its network gives on some rows.
type exported struct {
	Names []string
	SymPy string
	Rows  [][]float64

	formula *Formula
	want    []float64
}

// exports covers every unit, awkward names, columns far from zero, high degrees,
// a trained network of the paper and every rule of simplification.
func exports(t *testing.T) []exported {
	t.Helper()
	var out []exported
	add := func(m *Model, d *Data) {
		f, err := m.Formula()
		require.NoError(t, err)
		e := exported{Names: m.Inputs(), SymPy: f.SymPy(), Rows: d.X[:8], formula: f}
		for _, x := range e.Rows {
			e.want = append(e.want, m.Predict(x))
		}
		out = append(out, e)
	}
	for seed, box := range [][2]float64{{-1, 1}, {2, 9}, {1e9, 1e9 + 5}, {-3e-8, -2e-8}} {
		d := sample(1, 50, 6, box[0], box[1], 0, func(x []float64) float64 { return x[0] })
		d.Names = []string{"lambda", "math", `a "b"); {b}\`, "a b b", "2π", "I"}
		add(randomModel(uint64(seed), d, 0.3, everyUnit(1), Dense(1, Identity)), d)
		add(randomModel(uint64(seed), d, 0.7, everyUnit(1), everyUnit(1), Dense(1, Identity)), d)
	}
	d := sample(1, 50, 1, 2, 9, 0, func(x []float64) float64 { return x[0] })
	add(randomModel(1, d, 0, Dense(2, Square), Dense(2, Product), Dense(1, Square), Dense(1, Square), Dense(1, Square)), d)
	for _, build := range simplified {
		add(written(build), sample(1, 8, 3, 0.5, 3, 0, quadric))
	}
	for _, build := range named {
		add(built(build), sample(1, 8, 3, 0.5, 3, 0, quadric))
	}
	o := PaperOptions()
	o.Steps, d = 300, sample(1, 100, 22, 0, 2, 0, quadric)
	m, err := Train(t.Context(), d, o)
	require.NoError(t, err)
	add(m, d)
	return out
}

// agree runs cmd, which must print the value of each formula on each of its rows.
func agree(t *testing.T, cmd *exec.Cmd, cases []exported) {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	values, worst := strings.Fields(string(out)), 0.0
	for _, c := range cases {
		for _, want := range c.want {
			got, err := strconv.ParseFloat(values[0], 64)
			require.NoError(t, err)
			require.True(t, finite(want))
			require.InDelta(t, want, got, 1e-9*math.Abs(want), "%.300s", c.formula)
			values = values[1:]
			if want != 0 {
				worst = max(worst, math.Abs(got/want-1))
			}
		}
	}
	t.Logf("%d formulas; largest relative difference %.2g", len(cases), worst)
}

func TestGoFormulaEqualsNetwork(t *testing.T) {
	tool, cases := testenv.Program(t, "go"), exports(t)
	source := "package main\nimport (\"fmt\"; \"math\")\nfunc main() {\n"
	for _, c := range cases {
		source += "{\nf := " + strings.Replace(c.formula.Go(), "predict", "", 1)
		for _, x := range c.Rows {
			source += "fmt.Println(f(" + strings.ReplaceAll(strings.Trim(fmt.Sprint(x), "[]"), " ", ", ") + "))\n"
		}
		source += "}\n"
	}
	path := filepath.Join(t.TempDir(), "main.go")
	require.NoError(t, os.WriteFile(path, []byte(source+"}\n"), 0o600))
	agree(t, exec.Command(tool, "run", path), cases)
}

func TestSymPyFormulaEqualsNetwork(t *testing.T) {
	if testing.Short() {
		t.Skip("SymPy is slow")
	}
	// Debian's python3-sympy installs for the system's Python, whatever is first on the path.
	python := testenv.Program(t, "/usr/bin/python3", "python3")
	if exec.Command(python, "-c", "import importlib.util; assert importlib.util.find_spec('sympy')").Run() != nil {
		testenv.Program(t, "python3-sympy") // no such program: skips, or fails where peers are required
	}
	cases := exports(t)
	input, err := json.Marshal(cases)
	require.NoError(t, err)
	cmd := exec.Command(python, "-c", `
import json, mpmath, sys, sympy
mpmath.mp.dps = 30
for case in json.load(sys.stdin):
    formula = sympy.lambdify([sympy.Symbol(n) for n in case["Names"]], sympy.sympify(case["SymPy"]), "mpmath")
    for row in case["Rows"]:
        print(float(formula(*map(mpmath.mpf, row))))
`)
	cmd.Stdin = bytes.NewReader(input)
	agree(t, cmd, cases)
}
