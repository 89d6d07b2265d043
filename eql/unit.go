package eql

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/facetwork/facetwork/internal/kernel"
)

// MaxArity is the most arguments that a unit may take.
const MaxArity = MaxWidth

// Unit is a function of some arguments, each an affine combination of the layer
// below. Define your own by filling in the fields; pass it to [Load] too.
// A Unit must not be changed once in use, and its functions are called from
// several goroutines.
type Unit struct {
	// Name identifies the unit in saved models.
	Name string
	// Arity is the number of arguments.
	Arity int
	// Func returns the value at args, and stores the partial derivatives in slopes.
	// It must keep neither slice.
	Func func(args, slopes []float64) float64
	// Value and Slope can stand in for Func if Arity is 1 or 2: the function and its
	// partial derivatives. A unit of one argument ignores b.
	Value func(a, b float64) float64
	Slope func(a, b float64) (da, db float64)
	// Positive says that the last argument must be positive. Training starts it
	// there, and penalises and clamps it when it comes near zero.
	Positive bool
	// Text, LaTeX, SymPy and Go are how the unit is written, with {a}, {b} and so on
	// up to {z} for its arguments. Each must bracket them and read as a single
	// factor, as "sinh({a})" does. An empty one stands for a call of Name.
	Text, LaTeX, SymPy, Go string

	// batch, if set, is a vectorised apply.
	batch func(y, slopes, args []float64)
}

// The built-in units.
var (
	// Identity is a.
	Identity = &Unit{Name: "identity", Arity: 1,
		Value: func(a, _ float64) float64 { return a },
		Slope: func(_, _ float64) (float64, float64) { return 1, 0 },
		Text:  "({a})", LaTeX: `\left({a}\right)`, SymPy: "({a})", Go: "({a})",
		batch: func(y, da, a []float64) { copy(y, a); kernel.Fill(da, 1) }}
	// Square is a².
	Square = &Unit{Name: "square", Arity: 1,
		Value: func(a, _ float64) float64 { return a * a },
		Slope: func(a, _ float64) (float64, float64) { return 2 * a, 0 },
		batch: func(y, da, a []float64) { kernel.Mul(y, a, a); kernel.Scale(da, 2, a) }}
	// Product is a·b.
	Product = &Unit{Name: "product", Arity: 2,
		Value: func(a, b float64) float64 { return a * b },
		Slope: func(a, b float64) (float64, float64) { return b, a },
		batch: func(y, slopes, args []float64) {
			a, b := args[:len(y)], args[len(y):]
			kernel.Mul(y, a, b)
			copy(slopes, b)
			copy(slopes[len(y):], a)
		}}
	// Div is a/b.
	Div = &Unit{Name: "div", Arity: 2, Positive: true,
		Value: func(a, b float64) float64 { return a / b },
		Slope: func(a, b float64) (float64, float64) { return 1 / b, -a / b / b },
		batch: func(y, slopes, args []float64) {
			da, db := slopes[:len(y)], slopes[len(y):]
			invert(da, args[len(y):])
			kernel.Mul(y, args, da)
			kernel.Mul(db, y, da)
			kernel.Scale(db, -1, db)
		}}
	// Sin is sin a.
	Sin = activation(Unit{Name: "sin", LaTeX: `\sin\left({a}\right)`, Go: "math.Sin({a})",
		batch: func(y, da, a []float64) { kernel.SinCos(y, da, a) }},
		math.Sin, func(a, _ float64) float64 { return math.Cos(a) })
	// Cos is cos a.
	Cos = activation(Unit{Name: "cos", LaTeX: `\cos\left({a}\right)`, Go: "math.Cos({a})",
		batch: func(y, da, a []float64) { kernel.SinCos(da, y, a); kernel.Scale(da, -1, da) }},
		math.Cos, func(a, _ float64) float64 { return -math.Sin(a) })
	// Exp is e to the power a.
	Exp = activation(Unit{Name: "exp", LaTeX: `\exp\left({a}\right)`, Go: "math.Exp({a})",
		batch: func(y, da, a []float64) { kernel.Exp(y, a); copy(da, y) }},
		math.Exp, func(_, y float64) float64 { return y })
	// Log is the natural logarithm of a.
	Log = activation(Unit{Name: "log", Positive: true, LaTeX: `\ln\left({a}\right)`, Go: "math.Log({a})",
		batch: func(y, da, a []float64) { kernel.Log(y, a); invert(da, a) }},
		math.Log, func(a, _ float64) float64 { return 1 / a })
	// Sqrt is the square root of a.
	Sqrt = activation(Unit{Name: "sqrt", Positive: true, LaTeX: `\sqrt{{a}}`, Go: "math.Sqrt({a})",
		batch: func(y, da, a []float64) { kernel.Sqrt(y, a); invert(da, y); kernel.Scale(da, 0.5, da) }},
		math.Sqrt, func(_, y float64) float64 { return 0.5 / y })
	// ReLU is max(0, a).
	ReLU = activation(Unit{Name: "relu", Text: "max(0, {a})", LaTeX: `\max\left(0, {a}\right)`,
		SymPy: "Max(0, {a})", Go: "math.Max(0, {a})"},
		func(a float64) float64 { return max(0, a) },
		func(a, _ float64) float64 {
			if a > 0 {
				return 1
			}
			return 0
		})
	// Sigmoid is 1/(1 + exp(-a)).
	Sigmoid = activation(Unit{Name: "sigmoid", SymPy: "(1/(1 + exp(-({a}))))", Go: "(1 / (1 + math.Exp(-({a}))))"},
		func(a float64) float64 { return 1 / (1 + math.Exp(-a)) }, func(_, y float64) float64 { return y * (1 - y) })
	// Tanh is the hyperbolic tangent of a.
	Tanh = activation(Unit{Name: "tanh", LaTeX: `\tanh\left({a}\right)`, Go: "math.Tanh({a})"},
		math.Tanh, func(_, y float64) float64 { return 1 - y*y })
	// Arcsin is the inverse sine of a. Training holds a inside (-1, 1).
	Arcsin = activation(Unit{Name: "arcsin", LaTeX: `\arcsin\left({a}\right)`, SymPy: "asin({a})", Go: "math.Asin({a})"},
		math.Asin, func(a, _ float64) float64 { return 1 / math.Sqrt(1-a*a) })
	// Arccos is the inverse cosine of a. Training holds a inside (-1, 1).
	Arccos = activation(Unit{Name: "arccos", LaTeX: `\arccos\left({a}\right)`, SymPy: "acos({a})", Go: "math.Acos({a})"},
		math.Acos, func(a, _ float64) float64 { return -1 / math.Sqrt(1-a*a) })
	// Arctan is the inverse tangent of a.
	Arctan = activation(Unit{Name: "arctan", LaTeX: `\arctan\left({a}\right)`, SymPy: "atan({a})", Go: "math.Atan({a})"},
		math.Atan, func(a, _ float64) float64 { return 1 / (1 + a*a) })
)

// BuiltinUnits returns the units that this package defines.
func BuiltinUnits() []*Unit { return append(slices.Clone(reserved), Arcsin, Arccos, Arctan) }

// reserved are the built-in units whose names no other unit may take.
var reserved = []*Unit{Identity, Square, Product, Div, Sin, Cos, Exp, Log, Sqrt, ReLU, Sigmoid, Tanh}

// activation completes a unit y = f(a), whose slope may be cheapest to get from y.
func activation(u Unit, f func(float64) float64, slope func(a, y float64) float64) *Unit {
	u.Arity = 1
	u.Value = func(a, _ float64) float64 { return f(a) }
	u.Slope = func(a, _ float64) (float64, float64) { return slope(a, f(a)), 0 }
	if u.batch == nil {
		u.batch = func(y, da, a []float64) {
			for i, x := range a {
				y[i] = f(x)
				da[i] = slope(x, y[i])
			}
		}
	}
	return &u
}

// at returns the unit's value for one set of arguments.
func (u *Unit) at(args []float64) float64 {
	if u.Func != nil {
		return u.Func(args, make([]float64, len(args)))
	}
	return u.Value(args[0], args[len(args)-1])
}

// apply sets y to the unit's values. The arguments, and the slopes by them, are
// laid out one after another, each as long as y.
func (u *Unit) apply(y, slopes, args []float64) {
	n := len(y)
	switch {
	case u.batch != nil && slices.Contains(vectorised, u):
		u.batch(y, slopes, args)
	case u.Func != nil:
		one, slope := make([]float64, u.Arity), make([]float64, u.Arity)
		for i := range y {
			for k := range one {
				one[k] = args[k*n+i]
			}
			clear(slope)
			y[i] = u.Func(one, slope)
			for k, s := range slope {
				slopes[k*n+i] = s
			}
		}
	default:
		last := len(args) - n
		for i := range y {
			a, b := args[i], args[last+i]
			y[i] = u.Value(a, b)
			da, db := u.Slope(a, b)
			slopes[last+i] = db
			slopes[i] = da // over db, if there is one argument
		}
	}
}

// vectorised keeps an altered copy of a built-in unit off the original's kernel.
var vectorised = BuiltinUnits()

func (u *Unit) validate() error {
	switch {
	case u == nil:
		return errors.New("eql: a unit is nil")
	case u.Name == "" || u.Arity < 1 || u.Arity > MaxArity:
		return fmt.Errorf("eql: unit %q needs a Name and an Arity from 1 to %d", u.Name, MaxArity)
	case u.Func == nil && (u.Value == nil || u.Slope == nil || u.Arity > 2):
		return fmt.Errorf("eql: unit %q needs a Func or, for one or two arguments, a Value and a Slope", u.Name)
	}
	for _, b := range reserved {
		if b != u && b.Name == u.Name {
			return fmt.Errorf("eql: the unit name %q is taken by a built-in unit", u.Name)
		}
	}
	return nil
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
