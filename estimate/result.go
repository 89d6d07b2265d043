package estimate

import (
	"fmt"
	"math"
	"math/big"

	"github.com/facetwork/facetwork/internal/exact"
	"github.com/facetwork/facetwork/lattice"
	"github.com/facetwork/facetwork/triangulate"
)

// Method says what kind of answer a [Result] holds.
type Method string

const (
	// Exact is a count in which every step was decided in integers.
	Exact Method = "exact"
	// Sampled is an estimate with a standard error and an interval.
	Sampled Method = "sampled"
	// Bounds is proven bounds and no estimate, though perhaps a [Number.AtLeast].
	Bounds Method = "bounds"
)

// Sampler names the method behind an estimate of FRSTs.
type Sampler string

const (
	// Fronts is [triangulate.EstimateCount].
	Fronts Sampler = "fronts"
	// Annealing is [triangulate.AnnealCount].
	Annealing Sampler = "annealing"
)

// Proof names the argument behind a bound.
type Proof string

const (
	// ByCount is the exact count itself.
	ByCount Proof = "count"
	// ByFaces is the product of the regular triangulations of faces that can
	// be triangulated independently: a lower bound.
	ByFaces Proof = "independent faces"
	// ByStrips counts the ways to interleave parallel lines of points in the
	// faces: a lower bound.
	ByStrips Proof = "strips"
	// ByFacetProduct is the product of the facets' fine triangulations.
	ByFacetProduct Proof = "facet product"
	// ByBoundedFacets is that product with bounds in place of the counts that
	// were over budget.
	ByBoundedFacets Proof = "bounded facet product"
	// ByMatchedFacets is the product over the facets of what is left of their
	// regular triangulations once they must agree on the faces between them.
	ByMatchedFacets Proof = "matched facets"
	// ByPolygonProduct is the product of the 2-faces' triangulations: an upper
	// bound on the 2-face triangulations.
	ByPolygonProduct Proof = "2-face product"
	// ByGKZ counts the possible GKZ vectors.
	ByGKZ Proof = "GKZ vectors"
	// ByFineStar is the exact number of fine star triangulations, regular or not.
	ByFineStar Proof = "fine star count"
)

// Bound is a proven bound.
type Bound struct {
	Value *big.Int
	Proof Proof
}

func newBound(value exact.Int, proof Proof) Bound { return Bound{Value: value.Big(), Proof: proof} }

// Number is what is known of a number of triangulations.
type Number struct {
	Method Method
	// Exact is the number if Method is Exact, and otherwise nil.
	Exact *big.Int
	// Lower and Upper are both the number itself if it is known.
	Lower, Upper Bound
	// Log10 is the logarithm of the number or of its estimate, and StdErr its
	// standard error. Log10 always lies within the bounds. Both are NaN if
	// Method is Bounds.
	Log10, StdErr float64
	// Low and High are a 95% confidence interval for the logarithm, within the
	// bounds. They are Log10 if Method is Exact, and NaN if it is Bounds.
	Low, High float64
	// AtLeast is a lower bound on the logarithm that is not proven, but holds with
	// probability [triangulate.Confidence]. It is 0 unless Method is Bounds and
	// such a bound was found above the proven one.
	AtLeast float64
	// Sampler is the source of an estimate of FRSTs or of AtLeast, if there is one.
	Sampler Sampler
}

// Result is the number of FRSTs of one polytope.
type Result struct {
	Number
	Hodge lattice.Hodge
	// FacetProduct is the upper bound that the facets alone give.
	FacetProduct Bound
	// TwoFace is the number of distinct restrictions of the FRSTs to the 2-faces.
	// It is nil unless Options.Classes was set.
	TwoFace *Number
	// Classes is their number up to automorphisms, where that was counted exactly,
	// and otherwise nil.
	Classes *big.Int
}

// Log10Bounds returns the logarithms of the bounds, rounded outwards.
func (n Number) Log10Bounds() (lower, upper float64) {
	const slack = 1e-15 // several roundings of a logarithm
	return log10(n.Lower.Value) * (1 - slack), log10(n.Upper.Value) * (1 + slack)
}

func log10(n *big.Int) float64 {
	if n == nil {
		return math.NaN()
	}
	return exact.FromBig(n).Log10()
}

// String gives the number, its bounds and how it was obtained.
func (n Number) String() string {
	if n.Method == Exact {
		return fmt.Sprintf("%v (exact)", n.Exact)
	}
	lower, upper := n.Log10Bounds()
	bounds := fmt.Sprintf("proven between 10^%.2f and 10^%.2f", math.Floor(100*lower)/100, math.Ceil(100*upper)/100)
	switch {
	case n.Method == Sampled:
		low, high := math.Floor(100*n.Low)/100, math.Ceil(100*n.High)/100
		return fmt.Sprintf("about 10^%.2f (sampled; 95%% interval 10^%.2f to 10^%.2f; %s)", n.Log10, low, high, bounds)
	case n.AtLeast > 0:
		atLeast := math.Floor(100*n.AtLeast) / 100
		return fmt.Sprintf("at least 10^%.2f with %v%% confidence (%s)", atLeast, 100*triangulate.Confidence, bounds)
	}
	return bounds
}

func bounded(lower, upper Bound) Number {
	nan := math.NaN()
	n := Number{Method: Bounds, Lower: lower, Upper: upper, Log10: nan, StdErr: nan, Low: nan, High: nan}
	if lower.Value.Cmp(upper.Value) == 0 {
		n.Method, n.Exact, n.Log10, n.StdErr = Exact, lower.Value, log10(lower.Value), 0
		n.Low, n.High = n.Log10, n.Log10
	}
	return n
}

func counted(n *big.Int) Number { return bounded(Bound{n, ByCount}, Bound{n, ByCount}) }

func (n Number) withEstimate(e triangulate.Estimate) Number {
	low, high := e.Interval()
	return n.withInterval(low, e.Log10, high, e.StdErr)
}

// withInterval moves an estimate that chance put outside the bounds to the nearer
// one, which can only bring it closer to the truth. Its interval moves with it, and
// is cut at the bounds.
func (n Number) withInterval(low, log, high, stdErr float64) Number {
	lower, upper := log10(n.Lower.Value), log10(n.Upper.Value)
	n.Method, n.Log10, n.StdErr = Sampled, min(max(log, lower), upper), stdErr
	n.Low, n.High = max(low+n.Log10-log, lower), min(high+n.Log10-log, upper)
	return n
}
