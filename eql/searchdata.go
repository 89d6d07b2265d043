package eql

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// searchData is the data of a search in the forms that its stages need.
type searchData struct {
	train, validation *Data
	scaled, plain     frame   // as networks and as formulas see it
	vars, positives   []*atom // the variables of formulas, and those that are positive on every row
	// periods is, for each variable, the most periods of a sinusoid that its values resolve.
	periods   []float64
	roundings []rounding // of the inputs, then of the target

	allowed []*Unit   // the functions that formulas may use
	unary   []*Unit   // those of one argument that are not powers
	powers  []float64 // the simple powers that a new bracket may have
	maxSize int

	variance float64 // of the target
	floor    float64 // the squared error that counts as none
	count    float64 // of the rows, up to fewRows
	// heldShare is the weight of the validation error in a formula's error.
	heldShare float64

	samples *samples // train, scaled
	// some, few and all are ever more rows of train; held and allHeld of validation.
	some, few, all, held, allHeld *rows
}

// Formulas are screened on someRows rows, shortened on fewRows, and finally fitted
// on up to manyRows.
const someRows, fewRows, manyRows = 256, 1024, 32768

func newSearchData(d *Data, o *SearchOptions) (*searchData, error) {
	if err := d.Validate(); err != nil {
		return nil, err
	}
	if len(d.X) < MinRows {
		return nil, fmt.Errorf("eql: %d rows are too few to find a formula; it takes at least %d", len(d.X), MinRows)
	}
	s := &searchData{maxSize: o.MaxSize}
	if err := s.split(d, o); err != nil {
		return nil, err
	}
	s.setUnits(o.Units)
	s.scaled = newFrame(s.train, ScaleAll, Identity)
	if o.Dimensions != nil {
		for j := range s.scaled.inputs {
			s.scaled.inputs[j].Origin = 0 // A shift would be a constant with a dimension.
		}
	}
	s.plain, s.samples = s.scaled.unscaled(), newSamples(s.train, s.scaled)
	for j, c := range s.plain.inputs {
		notPositive := func(x []float64) bool { return x[j] <= c.Origin }
		positive := !slices.ContainsFunc(s.train.X, notPositive) && !slices.ContainsFunc(s.validation.X, notPositive)
		s.vars = append(s.vars, variable(j, positive))
		if positive {
			s.positives = append(s.positives, s.vars[j])
		}
	}
	s.all, s.allHeld = newRows(s.train, s.plain, s.vars, manyRows), newRows(s.validation, s.plain, s.vars, manyRows)
	s.some, s.few, s.held = s.all.part(0, someRows), s.all.part(0, fewRows), s.allHeld.part(0, fewRows)
	for j := range s.vars {
		distinct := slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.all.x[j], s.allHeld.x[j]))))
		s.periods = append(s.periods, float64(len(distinct)-1)/2)
		s.roundings = append(s.roundings, roundingOf(s.train.column(j)))
	}
	s.roundings = append(s.roundings, roundingOf(s.few.y))
	mean, spread := moments(s.train.Y)
	s.variance = spread * spread
	s.floor = max(1e-24*s.variance, 1e-28*mean*mean, 1e-300)
	s.count = float64(min(len(s.train.X)+len(s.validation.X), fewRows))
	return s, nil
}

func (s *searchData) split(d *Data, o *SearchOptions) (err error) {
	if o.Validation == nil {
		s.heldShare = heldOut
		s.validation, s.train, err = d.Split(heldOut, o.Seed)
		return err
	}
	if err := d.matches(o.Validation); err != nil {
		return err
	}
	// The first rows stand for all, so they must be in no particular order.
	rng := rand.New(rand.NewPCG(o.Seed, streamSplit))
	s.heldShare = 0.5
	s.train, s.validation = d.Subset(rng.Perm(len(d.X))), o.Validation.Subset(rng.Perm(len(o.Validation.X)))
	return nil
}

func (s *searchData) setUnits(units []*Unit) {
	s.allowed = slices.Clone(units)
	if s.allows(Sin) || s.allows(Cos) {
		s.allowed = append(s.allowed, Sin, Cos)
	}
	for _, u := range s.allowed {
		if u.Arity == 1 && !slices.Contains([]*Unit{Identity, Square, Sqrt}, u) && !slices.Contains(s.unary, u) {
			s.unary = append(s.unary, u)
		}
	}
	for _, p := range []float64{1, -1, 2, -2, 0.5, -0.5} {
		if s.allowsPower(p) {
			s.powers = append(s.powers, p)
		}
	}
}

func (s *searchData) allows(u *Unit) bool { return slices.Contains(s.allowed, u) }

// realPowers reports whether formulas may have any power, as exp(p·log x).
func (s *searchData) realPowers() bool { return s.allows(Exp) && s.allows(Log) }

// maxPower is the largest power in a formula found.
const maxPower = 24

func (s *searchData) allowsPower(p float64) bool {
	sizeAllowed := whole(p) || simplePower(p) && s.allows(Sqrt)
	simple := sizeAllowed && (p > 0 || s.allows(Div))
	return math.Abs(p) <= maxPower && (simple || s.realPowers())
}

// admits reports whether e keeps to the functions allowed.
func (s *searchData) admits(e expr) bool {
	ok := true
	e.eachTerm(func(t term) {
		ok = ok && finite(t.c)
		for _, f := range t.factors {
			ok = ok && s.allowsPower(f.power) && (f.rank() < 2 || s.allows(f.unit))
		}
	})
	return ok
}

// misfit is the nats that it takes to state errors of the given mean square, up to
// a constant. The rows are counted up to fewRows only: on a large table every small
// flaw is significant, and formulas would grow without end.
func (s *searchData) misfit(mse float64) float64 { return s.count / 2 * math.Log(mse+s.floor) }
