package estimate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/facetwork/facetwork/estimate/learned"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/normalform"
	"github.com/facetwork/facetwork/triangulate"
)

// Validity says how far a [Prediction] can be trusted.
type Validity string

// The values, from best to worst.
const (
	// Validated means that every facet is of a size that the model was tested on.
	Validated Validity = "validated"
	// Extrapolated means that some facet is larger, and the error is unknown.
	Extrapolated Validity = "extrapolated"
	// OutOfRange means that some facet is larger, and nothing was predicted.
	OutOfRange Validity = "out of range"
)

// Prediction is a learned estimate of a polytope's facet product: the product of
// the numbers of fine triangulations of its facets. That product is an upper
// bound on the FRSTs, often by many orders of magnitude, and never their number.
// The prediction of it proves nothing.
type Prediction struct {
	Hodge    lattice.Hodge
	Validity Validity
	// Log10FacetProduct is NaN if Validity is OutOfRange.
	Log10FacetProduct float64
	// Low and High are an interval for it, and NaN unless Validity is Validated.
	// They add up the ends of the facets' 95% intervals, since errors need not
	// cancel: a polytope often has the same facet several times.
	Low, High float64
	// Proven holds proven bounds on the FRSTs. It is nil if Validity is Validated.
	Proven *Number
}

// PredictOptions adjusts [Predict]. Nil and the zero value are the defaults.
type PredictOptions struct {
	// Side is as in [Options].
	Side lattice.Side
	// Extrapolate uses the model outside its validated range, on facets of up to
	// [learned.MaxPoints] points.
	Extrapolate bool
	// Cache, if not nil, shares work on facets between calls. It changes no result.
	Cache *PredictCache
}

// PredictCache remembers facets by their normal form, in bounded memory. The zero
// value is ready, and is safe for concurrent use.
type PredictCache struct {
	labels memo[normalform.Form, learned.Prediction]
	counts Cache
}

// countedPoints is the size up to which a facet is counted as quickly as it is
// predicted. Most facets of most polytopes are so small.
const countedPoints = 8

// Predict estimates the facet product of a reflexive polytope of dimension 3 or
// 4 with the model of package learned. For the number of FRSTs, use [FRST].
func Predict(ctx context.Context, p *lattice.Polytope, opts *PredictOptions) (Prediction, error) {
	var o PredictOptions
	if opts != nil {
		o = *opts
	}
	if o.Cache == nil {
		o.Cache = new(PredictCache)
	}
	if d := p.Dim(); d != 3 && d != 4 {
		return Prediction{}, fmt.Errorf("the learned model is for polytopes of dimension 3 or 4, and this has dimension %d", d)
	}
	p, err := p.OnSide(o.Side, lattice.N)
	if err != nil {
		return Prediction{}, err
	}
	r, err := o.multiply(ctx, p)
	if errors.Is(err, learned.ErrOutOfRange) || errors.Is(err, lattice.ErrTooLarge) {
		r = Prediction{Validity: OutOfRange, Log10FacetProduct: math.NaN(), Low: math.NaN(), High: math.NaN()}
	} else if err != nil {
		return Prediction{}, err
	}
	if r.Validity == Validated {
		r.Hodge, err = p.Hodge(ctx, lattice.N)
		return r, err
	}
	proven, err := FRST(ctx, p, &Options{BoundsOnly: true, Cache: &o.Cache.counts, Workers: 1})
	r.Hodge, r.Proven = proven.Hodge, &proven.Number
	return r, err
}

func (o PredictOptions) multiply(ctx context.Context, p *lattice.Polytope) (Prediction, error) {
	facets, err := normalform.Facets(p)
	if err != nil {
		return Prediction{}, err
	}
	// A fixed order keeps even the rounding independent of the coordinates.
	slices.SortFunc(facets, func(a, b normalform.Form) int { return strings.Compare(a.Key(), b.Key()) })
	r := Prediction{Validity: Validated}
	for _, facet := range facets {
		label, err := o.Cache.labels.get(facet, func() (learned.Prediction, error) { return o.label(ctx, facet) })
		if err != nil {
			return r, err
		}
		if label.Extrapolated {
			if !o.Extrapolate {
				return r, learned.ErrOutOfRange
			}
			r.Validity = Extrapolated
		}
		r.Log10FacetProduct += label.Ln / math.Ln10
		r.Low += label.Low / math.Ln10
		r.High += label.High / math.Ln10
	}
	return r, nil
}

func (o PredictOptions) label(ctx context.Context, facet normalform.Form) (learned.Prediction, error) {
	p, err := facet.Polytope()
	if err != nil {
		return learned.Prediction{}, err
	}
	c, err := triangulate.Skeleton(ctx, p, 2)
	if err != nil {
		return learned.Prediction{}, err
	}
	if len(c.Points()) > countedPoints {
		return learned.Predict(ctx, facet, &learned.Options{Extrapolate: o.Extrapolate})
	}
	n, err := triangulate.Count(ctx, c, &triangulate.Options{Fine: true, Workers: 1})
	if err != nil {
		return learned.Prediction{}, err
	}
	ln := math.Log(float64(n.Int64()))
	return learned.Prediction{Ln: ln, Low: ln, High: ln}, nil
}
