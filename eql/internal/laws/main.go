// Command laws measures how well eql.Search, with default options, recovers known
// laws: it learns each from a box of inputs and is tested outside that box.
//
//	go run ./eql/internal/laws [-seeds N] [-csv DIR] [NAME...]
//
// With -csv it only writes the tables, as NAME-train.csv and NAME-test.csv.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/internal/outfile"
)

// law is learnt on [lo, hi] in every input, and tested on the rest of [wideLo, wideHi].
type law struct {
	name                   string
	inputs, rows           int
	lo, hi, wideLo, wideHi float64
	noise                  float64
	f                      func(x []float64) float64
}

const pi = math.Pi

// The first four, with their boxes and noise, are those of Sahoo, Lampert and
// Martius, "Learning Equations for Extrapolation and Control" (2018).
var laws = []law{
	{"F-1", 4, 10000, -1, 1, -2, 2, 0.01, func(x []float64) float64 {
		return (math.Sin(pi*x[0]) + math.Sin(2*pi*x[1]+pi/8) + x[1] - x[2]*x[3]) / 3
	}},
	{"F-2", 4, 10000, -1, 1, -2, 2, 0.01, func(x []float64) float64 {
		return (math.Sin(pi*x[0]) + x[1]*math.Cos(2*pi*x[0]+pi/4) + x[2] - x[3]*x[3]) / 3
	}},
	{"F-3", 4, 10000, -1, 1, -2, 2, 0.01, func(x []float64) float64 {
		return ((1+x[1])*math.Sin(pi*x[0]) + x[1]*x[2]*x[3]) / 3
	}},
	{"Division", 2, 10000, -1, 1, -2, 2, 0.01, func(x []float64) float64 { return math.Sin(pi*x[0]) / (x[1]*x[1] + 1) }},
	{"gravity", 3, 1000, 1, 5, 1, 10, 0.01, func(x []float64) float64 { return 6.674 * x[0] * x[1] / (x[2] * x[2]) }},
	{"pendulum", 2, 200, 1, 10, 1, 20, 0.01, func(x []float64) float64 { return 2 * pi * math.Sqrt(x[0]/x[1]) }},
	{"damped", 1, 300, 0, 6, 0, 12, 0.01, func(x []float64) float64 { return 2 * math.Exp(-0.4*x[0]) * math.Cos(3*x[0]) }},
	{"resistors", 2, 500, 100, 900, 100, 2000, 0, func(x []float64) float64 { return x[0] * x[1] / (x[0] + x[1]) }},
	{"entropy", 3, 500, 1, 5, 1, 10, 0.01, func(x []float64) float64 { return x[0] * math.Log(x[1]/x[2]) }},
	{"gaussian", 1, 300, -2, 2, -4, 4, 0.01, func(x []float64) float64 { return math.Exp(-x[0] * x[0] / 2) }},
	{"adiabat", 2, 200, 1, 5, 1, 10, 0.01, func(x []float64) float64 { return 3 * x[0] * math.Pow(x[1], -1.4) }},
	{"fall", 1, 20, 0, 3, 0, 6, 0.05, func(x []float64) float64 { return 50 + 3*x[0] - 4.905*x[0]*x[0] }},
	{"needle", 20, 1000, -1, 1, -2, 2, 0.01, func(x []float64) float64 { return x[2]*x[11] + 0.5*x[6]*x[6] - x[17] }},
	{"enzyme", 1, 100, 0.1, 10, 0.1, 50, 0.01, func(x []float64) float64 { return 3 * x[0] / (1.7 + x[0]) }},
	{"logistic", 1, 300, -3, 3, -8, 8, 0.01, func(x []float64) float64 { return 2 / (1 + math.Exp(1-1.5*x[0])) }},
	{"distance", 2, 500, -2, 2, -4, 4, 0.01, func(x []float64) float64 { return math.Hypot(x[0], x[1]) }},
	{"arrhenius", 1, 200, 1, 5, 0.5, 10, 0.01, func(x []float64) float64 { return 8 * math.Exp(-3/x[0]) }},
	{"range", 2, 500, 0.1, 1.5, 0.1, 3, 0.01, func(x []float64) float64 { return x[0] * x[0] * math.Sin(2*x[1]) }},
	{"friedman", 5, 1000, 0, 1, 0, 1.5, 0.01, func(x []float64) float64 {
		return math.Sin(pi*x[0]*x[1]) + 2*(x[2]-0.5)*(x[2]-0.5) + x[3] + 0.5*x[4]
	}},
}

func (l *law) draw(rng *rand.Rand, outside bool) *eql.Data {
	d, lo, hi, rows := &eql.Data{}, l.lo, l.hi, l.rows
	if outside {
		lo, hi, rows = l.wideLo, l.wideHi, 5000
	}
	for len(d.X) < rows {
		x := make([]float64, l.inputs)
		for j := range x {
			x[j] = lo + (hi-lo)*rng.Float64()
		}
		if !outside || slices.Min(x) < l.lo || slices.Max(x) > l.hi {
			d.X, d.Y = append(d.X, x), append(d.Y, l.f(x)+l.noise*rng.NormFloat64())
		}
	}
	return d
}

func writeCSV(path string, d *eql.Data) error {
	var b strings.Builder
	for j := range d.X[0] {
		fmt.Fprintf(&b, "x%d,", j+1)
	}
	b.WriteString("y\n")
	for i, x := range d.X {
		for _, v := range x {
			fmt.Fprintf(&b, "%v,", v)
		}
		fmt.Fprintln(&b, d.Y[i])
	}
	return outfile.WriteBytes(path, []byte(b.String()))
}

func (l *law) run(seed uint64, dir string) error {
	rng := rand.New(rand.NewPCG(seed, 1))
	train, test := l.draw(rng, false), l.draw(rng, true)
	if dir != "" {
		stem := filepath.Join(dir, l.name)
		return errors.Join(writeCSV(stem+"-train.csv", train), writeCSV(stem+"-test.csv", test))
	}
	start := time.Now()
	result, err := eql.Search(context.Background(), train, &eql.SearchOptions{Seed: seed})
	if err != nil {
		return err
	}
	e, err := eql.Score(result.Best.Model, test)
	fmt.Printf("%-9s seed %d  %5.1f s  noise %-4g  RMS outside %-8.3g  %v\n",
		l.name, seed, time.Since(start).Seconds(), l.noise, e.RMSE, result.Best.Formula)
	return err
}

func main() {
	first := flag.Uint64("seed", 0, "first seed, for the data and the search")
	seeds := flag.Uint64("seeds", 1, "number of seeds")
	dir := flag.String("csv", "", "write the tables to this `directory` instead")
	flag.Parse()
	for _, l := range laws {
		if flag.NArg() > 0 && !slices.Contains(flag.Args(), l.name) {
			continue
		}
		for i := range *seeds {
			if err := l.run(*first+i, *dir); err != nil {
				log.Fatal(err)
			}
		}
	}
}
