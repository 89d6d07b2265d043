package eql

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
)

// MaxValue is the largest magnitude accepted in data; sums of squares of larger
// values could overflow.
const MaxValue = 1e100

// Data is a table of samples. Functions of this package never change it.
type Data struct {
	X [][]float64 // the inputs, one row for each sample
	Y []float64   // the value to predict for each row

	Names  []string // of the inputs; nil means x1, x2, ...
	Target string   // name of Y; empty means y
	Groups []int    // optional label of each row, for balanced sampling
	// Weights optionally multiplies each row's loss in fitting: for measurements, by
	// the inverse of its variance. Only their ratios matter. [Errors] are not weighted.
	Weights []float64
}

// Validate reports the first thing that makes the data unfit to learn from. Rows
// in its messages count from 0.
func (d *Data) Validate() error {
	switch {
	case d == nil || len(d.X) == 0:
		return errNoRows
	case len(d.Y) != len(d.X):
		return fmt.Errorf("eql: %d rows of inputs but %d target values", len(d.X), len(d.Y))
	case d.Groups != nil && len(d.Groups) != len(d.X):
		return fmt.Errorf("eql: %d rows but %d group labels", len(d.X), len(d.Groups))
	}
	names := d.names()
	if err := checkNames(names); err != nil {
		return err
	}
	const bad = "eql: row %d: %q is %v; values must be finite and at most %g in size"
	for i, x := range d.X {
		if len(x) != len(names) {
			return fmt.Errorf("eql: row %d has %d inputs, not %d", i, len(x), len(names))
		}
		for j, v := range x {
			if !(math.Abs(v) <= MaxValue) {
				return fmt.Errorf(bad, i, names[j], v, MaxValue)
			}
		}
		if !(math.Abs(d.Y[i]) <= MaxValue) {
			return fmt.Errorf(bad, i, d.target(), d.Y[i], MaxValue)
		}
	}
	return checkWeights(d.Weights, len(d.X))
}

var errNoRows = errors.New("eql: the data has no rows")

func checkWeights(weights []float64, rows int) error {
	if weights != nil && len(weights) != rows {
		return fmt.Errorf("eql: %d rows but %d weights", rows, len(weights))
	}
	for i, w := range weights {
		if !(w >= 1/MaxValue && w <= MaxValue) {
			return fmt.Errorf("eql: row %d: the weight is %v; it must lie between %g and %g", i, w, 1/MaxValue, MaxValue)
		}
	}
	return nil
}

// weightOf returns the weight of a row, which is 1 if there are no weights.
func weightOf(weights []float64, row int) float64 {
	if weights == nil {
		return 1
	}
	return weights[row]
}

func checkNames(names []string) error {
	if err := checkInputCount(len(names)); err != nil {
		return err
	}
	seen := map[string]bool{}
	for j, name := range names {
		if name == "" || seen[name] {
			return fmt.Errorf("eql: the name %q of input %d is empty or repeated", name, j)
		}
		seen[name] = true
	}
	return nil
}

func (d *Data) names() []string { return namesOr(d.Names, len(d.X[0])) }

// namesOr returns a copy of the names or, if they are nil, x1 to xn.
func namesOr(names []string, n int) []string {
	if names != nil {
		return slices.Clone(names)
	}
	for j := range n {
		names = append(names, "x"+strconv.Itoa(j+1))
	}
	return names
}

func (d *Data) target() string { return cmp.Or(d.Target, "y") }

// column returns a copy of input j.
func (d *Data) column(j int) []float64 {
	values := make([]float64, len(d.X))
	for i, x := range d.X {
		values[i] = x[j]
	}
	return values
}

// hasInputs reports whether valid data has these inputs, or as many without names.
func (d *Data) hasInputs(names []string) bool {
	return len(d.X[0]) == len(names) && (d.Names == nil || slices.Equal(d.Names, names))
}

// matches checks that other is valid and has the same inputs as d.
func (d *Data) matches(other *Data) error {
	if err := other.Validate(); err != nil {
		return fmt.Errorf("validation data: %w", err)
	}
	if !other.hasInputs(d.names()) {
		return fmt.Errorf("eql: the validation data has the inputs %q, not %q", other.names(), d.names())
	}
	return nil
}

// Subset returns the given rows of valid data. They share memory with d.
func (d *Data) Subset(rows []int) *Data {
	s := &Data{Names: d.Names, Target: d.Target, X: make([][]float64, len(rows)), Y: make([]float64, len(rows))}
	for i, r := range rows {
		s.X[i], s.Y[i] = d.X[r], d.Y[r]
		if d.Groups != nil {
			s.Groups = append(s.Groups, d.Groups[r])
		}
		if d.Weights != nil {
			s.Weights = append(s.Weights, d.Weights[r])
		}
	}
	return s
}

// Split deals the rows at random into a part with the given share of them and
// the rest. Neither is empty.
func (d *Data) Split(share float64, seed uint64) (part, rest *Data, err error) {
	if err := d.Validate(); err != nil {
		return nil, nil, err
	}
	n := len(d.X)
	if n < 2 || !(share > 0 && share < 1) {
		return nil, nil, fmt.Errorf("eql: cannot split off a share of %v from %d rows", share, n)
	}
	order := rand.New(rand.NewPCG(seed, streamSplit)).Perm(n)
	k := min(max(int(math.Round(share*float64(n))), 1), n-1)
	return d.Subset(order[:k]), d.Subset(order[k:]), nil
}

// SplitBalanced draws perGroup rows at random from every group, and also returns
// the rows not drawn. A group with too few rows is an error.
func (d *Data) SplitBalanced(perGroup int, seed uint64) (part, rest *Data, err error) {
	if err := d.Validate(); err != nil {
		return nil, nil, err
	}
	if d.Groups == nil {
		return nil, nil, errNoGroups
	}
	rng := rand.New(rand.NewPCG(seed, streamSplit))
	var in, out []int
	for _, rows := range d.byGroup() {
		if perGroup < 1 || perGroup > len(rows) {
			group := d.Groups[rows[0]]
			return nil, nil, fmt.Errorf("eql: cannot draw %d rows from the %d of group %d", perGroup, len(rows), group)
		}
		rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		in, out = append(in, rows[:perGroup]...), append(out, rows[perGroup:]...)
	}
	return d.Subset(in), d.Subset(out), nil
}

var errNoGroups = errors.New("eql: balanced sampling needs Data.Groups")

// These streams keep the random numbers of a split and of [Network.Randomise] apart
// from those of the restarts, whose streams count up from 0.
const (
	streamSplit = math.MaxUint64 - iota
	streamWeights
)

// byGroup returns the rows of each group, in order of label.
func (d *Data) byGroup() [][]int {
	rows := map[int][]int{}
	for i, g := range d.Groups {
		rows[g] = append(rows[g], i)
	}
	var groups [][]int
	for _, g := range slices.Sorted(maps.Keys(rows)) {
		groups = append(groups, rows[g])
	}
	return groups
}
