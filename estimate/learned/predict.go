package learned

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/facetwork/facetwork/eql"
	"github.com/facetwork/facetwork/estimate/learned/internal/calibration"
	"github.com/facetwork/facetwork/normalform"
)

// Confidence is the least share of facets whose labels the intervals are made to hold.
const Confidence = calibration.Confidence

// ErrOutOfRange is returned for a facet larger than those that the model was
// validated on.
var ErrOutOfRange = errors.New("the facet is outside the range on which the model was validated")

// Options adjusts [Predict]. Nil and the zero value are the defaults.
type Options struct {
	// Extrapolate predicts outside the validated range too, up to [MaxPoints].
	Extrapolate bool
}

// Prediction is an estimate of a facet's label N.
type Prediction struct {
	// Ln estimates ln N. Low and High bound it with the stated [Confidence].
	Ln, Low, High float64
	// Extrapolated marks a facet outside the validated range. Nothing is known of
	// the error there, so Low and High are NaN.
	Extrapolated bool
}

// Predict estimates the label of a polygon or 3-polytope, given in affine normal
// form. A facet with over [MaxPoints] points to triangulate is a
// lattice.ErrTooLarge.
func Predict(ctx context.Context, facet normalform.Form, opts *Options) (Prediction, error) {
	s, err := newSkeleton(ctx, facet)
	if err != nil {
		return Prediction{}, err
	}
	m, err := models[s.dim]()
	if err != nil {
		return Prediction{}, err
	}
	size := calibration.Size{Points: len(s.points), Omitted: s.omitted}
	p := Prediction{Low: math.NaN(), High: math.NaN(), Extrapolated: !m.intervals.Covers(size)}
	if p.Extrapolated && (opts == nil || !opts.Extrapolate) {
		return Prediction{}, ErrOutOfRange
	}
	x, err := s.features(ctx)
	if err != nil {
		return Prediction{}, err
	}
	p.Ln = max(0, m.formula.Predict(x))
	if !p.Extrapolated {
		p.Low, p.High = m.intervals.Around(p.Ln, size)
	}
	return p, nil
}

// Formula returns the embedded model of ln N for facets of dimension 2 or 3. Its
// inputs are the [Features].
func Formula(dim int) (*eql.Model, error) {
	load, ok := models[dim]
	if !ok {
		return nil, fmt.Errorf("learned: there is no model for facets of dimension %d", dim)
	}
	m, err := load()
	return m.formula, err
}

type model struct {
	formula   *eql.Model
	intervals calibration.Table
}

//go:embed models
var files embed.FS

var models = map[int]func() (model, error){
	2: sync.OnceValues(func() (model, error) { return load("models/polygons") }),
	3: sync.OnceValues(func() (model, error) { return load("models/facets") }),
}

func load(name string) (m model, err error) {
	formula, err1 := files.ReadFile(name + ".json")
	intervals, err2 := files.ReadFile(name + "-intervals.json")
	if err := errors.Join(err1, err2); err != nil {
		return m, err
	}
	m.formula, err = eql.Load(formula)
	return m, errors.Join(err, json.Unmarshal(intervals, &m.intervals))
}
